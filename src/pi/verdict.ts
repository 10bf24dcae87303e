import type { Intent, ToolCall } from "../intent/effects.ts";
import type { Situation } from "../policy/context.ts";
import { decide } from "../policy/decide.ts";
import type { Verdict } from "../policy/types.ts";
import type { Session } from "./session.ts";
import { boundByAncestors } from "./subagents/child.ts";

/** What the gate would say of a call, with nobody asked and nothing recorded. */
export function verdictOn(call: ToolCall, session: Session, situation: Situation, intent?: Intent): Verdict {
  const verdictIn = (each: Situation, placed = call) => (intent ? decide(intent, each) : session.judge(placed, each));
  const own = verdictIn(situation);
  if (session.superiors.length === 0 || own.action === "deny") return own;
  // An ancestor has its own project, so the call must say where it is made.
  const cwd = session.host.flavour.path.resolve(session.host.project.absolute, call.cwd ?? "");
  return boundByAncestors(own, (above) => verdictIn(above, { ...call, cwd }), situation, session);
}
