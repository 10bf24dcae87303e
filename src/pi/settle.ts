// Who answers an ask: the parent session, then the chain's links, then `--auto-approve`, then the user.

import { once } from "node:events";
import { unavailable } from "../authority/message.ts";
import { asksMore } from "../authority/parts.ts";
import { type Answer, isAllowed, type Lifetime, type Request } from "../authority/request.ts";
import type { Config } from "../config/load.ts";
import { remembered } from "../intent/memo.ts";
import type { Situation } from "../policy/context.ts";
import type { Finding, Grant, Verdict } from "../policy/types.ts";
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
const CHANGED: Answer = { kind: "deny", by: "unanswered", reason: "The call changed while it waited for approval" };

/** Fires when a run is aborted or its session closes. One serves all the asks of a run. */
const endings = remembered(({ closed }: Session) =>
  remembered((run: AbortSignal) => AbortSignal.any([run, closed.signal])),
);

/** Has an ask answered. With no answer, `request.verdict` has been replaced by one that needs none. */
export async function settle(request: Request, again: Judging, session: Session, cancelled?: AbortSignal) {
  const signal = cancelled ? endings(session)(cancelled) : session.closed.signal;
  // Other extensions hold the input too, and a yes is for the input as it was shown.
  const { input } = request.call;
  const shown = JSON.stringify(input);
  request.call = { ...request.call, input: JSON.parse(shown) };

  for (let round = 0; round < MAX_ROUNDS; round++) {
    const asked = request.verdict;
    const config = session.latest;
    const answer = await answerOf({ request, again, session, config, signal });
    if (!isAllowed(request, answer)) return answer;
    if (signal.aborted) return UNANSWERED;
    if (JSON.stringify(input) !== shown) break;
    // The rules or the files may change while an ask waits. Then a new deny wins, and a new ask is put again.
    const now = request.subagent || asked.findings.some(opensFile) || session.config() !== config ? again() : asked;
    if (now === asked || (now.action !== "deny" && !asksMore(now, asked, request.verdict))) return answer;
    request.verdict = now;
    if (now.action === "deny") return undefined;
  }
  return CHANGED;
}

const opensFile = ({ effect }: Finding) => effect.kind === "read" || effect.kind === "write";

async function answerOf(asking: Asking): Promise<Answer | undefined> {
  const { request, again, session, config, signal } = asking;
  const reply = session.family.answerer && (await askParent(request, session, signal));
  if (reply && "answer" in reply) return reply.answer;
  if (reply) {
    request.verdict = reply.verdict;
    return undefined;
  }
  const linked = config.settings.authorizerChain.length > 0 && (await askLinks(request, session, config, signal));
  if (linked) return linked;
  if (signal.aborted) return UNANSWERED;
  if (session.autoApprove) request.verdict = again({ autoApprove: true });
  if (request.verdict.action !== "ask") return undefined;
  if (session.ctx.hasUI) return await inTurn(asking);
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
