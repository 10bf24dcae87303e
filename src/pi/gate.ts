// The way of a call: judge it, have an ask answered, record the end.

import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { GATE_ERROR, outcomeOf } from "../audit/outcome.ts";
import { type Answer, isAllowed, type Request } from "../authority/request.ts";
import type { Intent } from "../intent/effects.ts";
import { REFUSAL, refusalOf } from "./refusal.ts";
import { announceDecision } from "./service/events.ts";
import { keepRecent, type Session, situationOf } from "./session.ts";
import { type Judging, settle } from "./settle.ts";
import { publish, shared } from "./subagents/shared.ts";
import { verdictOn } from "./verdict.ts";

/** Gives the reason for a refusal, or nothing if the call may run. `intent` is for what is not a tool's call. */
export async function checkCall(
  { call, toolCallId, source, intent }: Pick<Request, "call" | "toolCallId" | "source"> & { intent?: Intent },
  session: Session,
  ctx: ExtensionContext,
): Promise<string | undefined> {
  const id = toolCallId ?? crypto.randomUUID();
  const cwd = session.host.project.absolute;
  const judging: Judging = (change) => verdictOn(call, session, Object.assign(situationOf(session), change), intent);
  try {
    const request: Request = { id, source, toolCallId, call, cwd, agent: session.agent(), verdict: judging() };
    const answer = request.verdict.action === "ask" ? await settle(request, judging, session, ctx.signal) : undefined;
    record(request, answer, session);
    if (answer?.kind === "deny" && answer.stopRun) ctx.abort();
    if (!isAllowed(request, answer)) return refusalOf(request, answer);
    // Any Pi that the call starts is this session's subagent.
    publish(shared.members.get(session.id), request.agent);
    return undefined;
  } catch (error) {
    const known = { id, source, toolCallId, call, cwd };
    session.log.failed(known, error);
    announceDecision(session, { ...known, verdict: { action: "deny", findings: [], grants: [] } }, GATE_ERROR);
    return `${REFUSAL} The permission gate failed with an internal error, so the call did not run: ${error}`;
  }
}

export function record(request: Request, answer: Answer | undefined, session: Session): void {
  session.log.settled(request, answer);
  keepRecent(session, request, answer);
  announceDecision(session, request, outcomeOf(request, answer));
}
