// The way of a call: judge it, have an ask answered, record the end.

import { randomUUID } from "node:crypto";
import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { Answer, Request } from "../authority/request.ts";
import type { Intent } from "../intent/effects.ts";
import type { Situation } from "../policy/context.ts";
import { decide, judge } from "../policy/decide.ts";
import type { Grant, Verdict } from "../policy/types.ts";
import { askUser } from "./ask/ask.ts";
import { REFUSAL, refusalOf } from "./refusal.ts";
import { type Session, situationOf } from "./session.ts";

const MAX_RECENT = 20;

type Judging = (change?: Partial<Situation>) => Verdict;

/** Gives the reason for a refusal, or nothing if the call may run. `intent` is for what is not a tool's call. */
export async function checkCall(
  { intent, ...given }: Pick<Request, "call" | "toolCallId" | "source"> & { intent?: Intent },
  session: Session,
  ctx: ExtensionContext,
): Promise<string | undefined> {
  const known = { ...given, id: given.toolCallId ?? randomUUID(), cwd: session.host.project.absolute };
  const verdictIn: Judging = (change) => {
    const situation = { ...situationOf(session), ...change };
    return intent ? decide(intent, situation) : judge(given.call, situation);
  };
  try {
    const request: Request = { ...known, agent: session.agent(), verdict: verdictIn() };
    const answer = request.verdict.action === "ask" ? await settle(request, verdictIn, session, ctx) : undefined;
    session.log.settled(request, answer);
    if (session.recent.push({ request, answer }) > MAX_RECENT) session.recent.shift();
    if (answer?.kind === "deny" && answer.stopRun) ctx.abort();
    return (answer?.kind ?? request.verdict.action) === "allow" ? undefined : refusalOf(request, answer);
  } catch (error) {
    session.log.failed(known, error);
    return `${REFUSAL} The permission gate failed with an internal error, so the call did not run: ${error}`;
  }
}

/** Has an ask answered. With no answer, `request.verdict` has been replaced by one that needs none. */
async function settle(
  request: Request,
  again: Judging,
  session: Session,
  ctx: ExtensionContext,
): Promise<Answer | undefined> {
  if (session.autoApprove) request.verdict = again({ autoApprove: true });
  if (request.verdict.action !== "ask") return undefined;
  if (!ctx.hasUI) return { kind: "deny", by: "unavailable" };

  return inTurn(session, async (waited) => {
    // An answer given meanwhile may cover this call too.
    if (waited) request.verdict = again({ autoApprove: session.autoApprove });
    if (request.verdict.action !== "ask") return undefined;
    session.log.waiting(request);
    const answer = await askUser(request, {
      ctx,
      host: session.piHost,
      settings: session.config().settings,
      signal: ctx.signal ? AbortSignal.any([ctx.signal, session.closed.signal]) : session.closed.signal,
      covers: (grants) => isCovered(grants, again({ grants: () => [grants] })),
    });
    if (answer.kind === "allow" && answer.remember) await remember(answer.remember, session);
    return answer;
  });
}

const isCovered = (grants: Grant[], { findings }: Verdict) =>
  grants.every((grant) => findings.some((finding) => finding.answeredBy === "grant" && finding.grant === grant));

/** Pi stacks dialogs, so asks wait for each other. */
async function inTurn<Result>(session: Session, ask: (waited: boolean) => Promise<Result>): Promise<Result> {
  const before = session.queue;
  const { promise, resolve } = Promise.withResolvers<void>();
  session.queue = promise;
  try {
    if (before) await before;
    return await ask(before !== undefined);
  } finally {
    if (session.queue === promise) session.queue = undefined;
    resolve();
  }
}

async function remember({ grants, lifetime }: { grants: Grant[]; lifetime: string }, session: Session): Promise<void> {
  try {
    if (lifetime === "project" || lifetime === "everywhere") {
      await session.approvals.save(grants, lifetime === "project" ? session.host.project.real : undefined);
      return;
    }
  } catch (error) {
    session.notify(`The approval was not saved, and holds for this session only. ${(error as Error).message}`);
  }
  session.grants = [...session.grants, ...grants];
}
