import type { Intent, ToolCall } from "../intent/effects.ts";
import type { Situation } from "../policy/context.ts";
import { decide, judge } from "../policy/decide.ts";
import type { Verdict } from "../policy/types.ts";
import type { Session } from "./session.ts";
import { boundByAncestors } from "./subagents/child.ts";

/** What the gate would say of a call, with nobody asked and nothing recorded. */
export function verdictOn(call: ToolCall, session: Session, situation: Situation, intent?: Intent): Verdict {
  const own = intent ? decide(intent, situation) : judge(call, situation);
  return boundByAncestors(own, { call, intent, situation }, session);
}
