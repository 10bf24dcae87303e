// Who answers an ask: the parent session, then the chain's links, then `--auto-approve`, then the user.

import { once } from "node:events";
import { unavailable } from "../authority/message.ts";
import { asksMore } from "../authority/parts.ts";
import { type Answer, isAllowed, type Lifetime, type Request } from "../authority/request.ts";
import type { Config } from "../config/load.ts";
import type { Situation } from "../policy/context.ts";
import type { Grant, Verdict } from "../policy/types.ts";
import { askUser } from "./ask/ask.ts";
import { UNANSWERED } from "./ask/prompt.ts";
import { announcePrompt } from "./service/events.ts";
import { askLinks } from "./service/links.ts";
import { previewOf } from "./service/registry.ts";
import type { Session } from "./session.ts";
import { askParent } from "./subagents/child.ts";

/** Judges the call afresh, as things are now. */
export type Judging = (change?: Partial<Situation>) => Verdict;

type Asking = { request: Request; again: Judging; session: Session; config: Config; signal: AbortSignal };

const MAX_ROUNDS = 3;
/** A verdict this fresh is no older than any other by the time that the tool runs. */
const INSTANT_MS = 1;
const CHANGED: Answer = { kind: "deny", by: "unanswered", reason: "The call changed while it waited for approval" };

/** Has an ask answered. With no answer, `request.verdict` has been replaced by one that needs none. */
export async function settle(request: Request, again: Judging, session: Session, cancelled?: AbortSignal) {
  const signal = cancelled ? AbortSignal.any([cancelled, session.closed.signal]) : session.closed.signal;
  // Other extensions hold the input too, and a yes is for the input as it was shown.
  const { input } = request.call;
  const shown = JSON.stringify(input);
  request.call = { ...request.call, input: JSON.parse(shown) };

  const answer = await lastingAnswer({ request, again, session, signal }, MAX_ROUNDS);
  if (!isAllowed(request, answer)) return answer;
  if (signal.aborted) return UNANSWERED;
  return JSON.stringify(input) === shown ? answer : CHANGED;
}

/** The config or the disk may change while an ask waits. Then a new deny wins, and a new ask is put again. */
async function lastingAnswer(given: Omit<Asking, "config">, rounds: number): Promise<Answer | undefined> {
  const { request, again, session } = given;
  const asked = request.verdict;
  const config = session.config();
  const start = performance.now();
  const answer = await answerOf({ ...given, config });
  if (!isAllowed(request, answer)) return answer;
  if (performance.now() - start < INSTANT_MS && session.config() === config) return answer;
  const now = again();
  if (now.action !== "deny" && !asksMore(now, asked, request.verdict)) return answer;
  request.verdict = now;
  if (now.action === "deny") return undefined;
  return rounds > 1 ? lastingAnswer(given, rounds - 1) : CHANGED;
}

async function answerOf(asking: Asking): Promise<Answer | undefined> {
  const { request, again, session, config, signal } = asking;
  const reply = await askParent(request, session, signal);
  if (reply && "answer" in reply) return reply.answer;
  if (reply) {
    request.verdict = reply.verdict;
    return undefined;
  }
  const linked = await askLinks(request, session, config, signal);
  if (linked) return linked;
  if (signal.aborted) return UNANSWERED;
  if (session.autoApprove) request.verdict = again({ autoApprove: true });
  if (request.verdict.action !== "ask") return undefined;
  if (session.ctx.hasUI) return inTurn(asking);
  return session.family.isSubagent
    ? unavailable("No parent session is there to ask")
    : { kind: "deny", by: "unavailable" };
}

/** Pi stacks dialogs, so asks wait for each other. */
async function inTurn(asking: Asking): Promise<Answer | undefined> {
  const { request, again, session, signal } = asking;
  const before = session.queue;
  const { promise: turn, resolve } = Promise.withResolvers<void>();
  session.queue = turn;
  const passOn = () => {
    if (session.queue === turn) session.queue = undefined;
    resolve();
  };
  try {
    if (before) await Promise.race([before, once(signal, "abort")]);
    if (signal.aborted) return UNANSWERED;
    // An answer given meanwhile may cover this call too.
    if (before) request.verdict = again({ autoApprove: session.autoApprove });
    return request.verdict.action === "ask" ? await prompt(asking) : undefined;
  } finally {
    // An ask that leaves the line early lets nobody pass the open dialog.
    if (before) void before.then(passOn);
    else passOn();
  }
}

async function prompt({ request, again, session, config, signal }: Asking): Promise<Answer> {
  session.log.waiting(request);
  announcePrompt(session, request);
  const answer = await askUser(withPreview(request, session), {
    ctx: session.ctx,
    host: session.piHost,
    settings: config.settings,
    signal,
    covers: (grants) => isCovered(grants, again({ grants: () => [grants] })),
  });
  if (answer.kind === "allow" && answer.remember) await remember(answer.remember, request, session);
  return answer;
}

/** A registered formatter's text comes before the arguments, and hides none of them. */
function withPreview(request: Request, { registry }: Session): Request {
  const { call } = request;
  const preview = previewOf(registry, call);
  return preview ? { ...request, call: { ...call, input: { preview, ...call.input } } } : request;
}

const isCovered = (grants: Grant[], { findings }: Verdict) =>
  grants.every((grant) => findings.some((finding) => finding.answeredBy === "grant" && finding.grant === grant));

async function remember(
  { grants, lifetime }: { grants: Grant[]; lifetime: Lifetime },
  { subagent }: Request,
  session: Session,
) {
  try {
    if (lifetime === "project" || lifetime === "everywhere") {
      await session.approvals.save(grants, lifetime === "project" ? session.host.project.real : undefined);
      return;
    }
  } catch (error) {
    session.notify(`The approval was not saved, and holds for this session only. ${(error as Error).message}`);
  }
  const { subagentGrants } = session;
  if (lifetime !== "subagent" || !subagent) session.grants = [...session.grants, ...grants];
  else subagentGrants.set(subagent.sessionId, [...(subagentGrants.get(subagent.sessionId) ?? []), ...grants]);
}
