// The subagent's side: its ancestors' denies, and asking through its parent.

import { bindingFindings } from "../../authority/inherit.ts";
import { questionOf, type Reply, unavailable } from "../../authority/message.ts";
import { partKey, withFindings } from "../../authority/parts.ts";
import type { Request } from "../../authority/request.ts";
import { send } from "../../authority/socket.ts";
import type { Situation } from "../../policy/context.ts";
import type { Finding, Verdict } from "../../policy/types.ts";
import type { Session } from "../session.ts";
import { shared } from "./shared.ts";

/** A session's own verdict, made stricter by what the sessions above it deny. */
export function boundByAncestors(
  own: Verdict,
  verdictIn: (above: Situation) => Verdict,
  situation: Situation,
  session: Session,
): Verdict {
  const found = session.superiors.flatMap((superior) =>
    bindingFindings(superior, session.agent(), situation, verdictIn),
  );
  const keyOf = (finding: Finding) => `${finding.action} ${finding.mayHideDeny} ${partKey(finding)}`;
  const added = new Map(found.map((finding) => [keyOf(finding), finding]));
  for (const finding of own.findings) added.delete(keyOf(finding));
  return withFindings(own, [...added.values()]);
}

/** Gives nothing if there is no parent to ask. */
export async function askParent(
  request: Request,
  session: Session,
  cancelled: AbortSignal,
): Promise<Reply | undefined> {
  const { answerer, ancestors } = session.family;
  if (!answerer) return undefined;
  const { sessionId: to, folder } = answerer;
  const subagent = { sessionId: session.id, parents: ancestors.map(({ sessionId }) => sessionId) };
  const question = questionOf(request, { to, subagent, env: { ...session.host.env } });
  const fields = { requestId: request.id, requesterAgentName: request.agent ?? null, requesterSessionId: session.id };
  const log = (event: string) =>
    session.log.review(`forwarded_permission.${event}`, { ...fields, targetSessionId: to });

  const limit = session.config().settings.forwardingTimeoutMs;
  const clock = new AbortController();
  const timer = setTimeout(() => clock.abort(), limit);
  const signal = AbortSignal.any([cancelled, clock.signal]);
  const serve = shared.members.get(to)?.serve;
  log("request_created");
  try {
    const reply = serve ? await serve(question, signal) : folder ? await send(folder, question, signal) : undefined;
    if (cancelled.aborted) return { answer: { kind: "deny", by: "unanswered" } };
    if (reply) log(clock.signal.aborted ? "response_timed_out" : "response_received");
    return clock.signal.aborted ? { answer: unavailable(`The parent session did not answer in ${limit} ms`) } : reply;
  } finally {
    clearTimeout(timer);
  }
}
