// The parent's side: making itself known to the sessions below, and answering them.

import { judgeForwarded } from "../../authority/forwarded.ts";
import { type Ancestor, parse, type Question, type Reply, unavailable } from "../../authority/message.ts";
import type { Request } from "../../authority/request.ts";
import { listen } from "../../authority/socket.ts";
import { record } from "../gate.ts";
import { type Session, situationOf } from "../session.ts";
import { type Judging, settle } from "../settle.ts";
import { superiorOf } from "./family.ts";
import { type Member, publish, shared } from "./shared.ts";

export function joinFamily(session: Session): void {
  const { id, ctx, family, registry, closed } = session;
  const serves = !family.answerer;
  if (serves) openSocket(session);
  for (const { folder } of [shared, ...family.ancestors]) if (folder) session.host.ownFolders.push(folder);
  const member: Member = {
    file: ctx.sessionManager.getSessionFile(),
    hasUI: ctx.hasUI,
    registry,
    lineage: () => [asAncestor(session), ...family.ancestors],
    serve: serves ? (question, withdrawn) => serve(parse("question", question), session, withdrawn) : undefined,
  };
  shared.members.set(id, member);
  if (!family.parent) publish(member, session.agent());
  closed.signal.addEventListener("abort", () => {
    if (shared.members.get(id) === member) shared.members.delete(id);
    if (shared.published?.member !== member) return;
    const live = [...shared.members.values()];
    publish(live.find((each) => each === family.parent) ?? live.find((each) => each.serve));
  });
}

function asAncestor({ id, where, agent, family }: Session): Ancestor {
  const serves = !family.answerer;
  return { sessionId: id, ...where, agent: agent(), serves, folder: serves ? shared.folder : undefined };
}

/** One socket serves the whole process, so a subagent finds its parent again after a reload. */
function openSocket({ notify }: Session): void {
  const report = (error: unknown) => notify(`Subagents in other processes cannot ask for approval. ${error}`);
  try {
    shared.folder ??= listen(route, report);
  } catch (error) {
    report(error);
  }
}

async function route(question: unknown, withdrawn: AbortSignal): Promise<Reply> {
  const serve = shared.members.get(Object(question).to)?.serve;
  if (!serve) throw new Error("it is for no session that is running");
  return serve(question, withdrawn);
}

async function serve(question: Question, session: Session, withdrawn: AbortSignal): Promise<Reply> {
  const { agent, subagent, source, toolCallId, cwd } = question;
  const { host, source: files, subagentGrants, closed } = session;
  const call = { ...question.call, cwd: host.flavour.path.resolve(cwd, question.call.cwd ?? "") };
  const known = { id: crypto.randomUUID(), source, toolCallId, call, cwd, agent, subagent };
  const again: Judging = (change) => {
    const own = situationOf(session, files.current({ agent, subagent: true }));
    const grants = () => [subagentGrants.get(subagent.sessionId) ?? [], ...(own.grants?.() ?? [])];
    // The parent's sandbox says nothing of where the child's commands run.
    const situation = { ...own, grants, sandboxed: false, ...change };
    return judgeForwarded(question, call, superiorOf(host, asAncestor(session), files), situation);
  };
  try {
    const request: Request = { ...known, verdict: again() };
    const answer = request.verdict.action === "ask" ? await settle(request, again, session, withdrawn) : undefined;
    record(request, answer, session);
    if (answer?.kind === "deny" && closed.signal.aborted)
      return { answer: unavailable("The parent session ended before the question was answered") };
    return answer ? { answer } : { verdict: request.verdict };
  } catch (error) {
    session.log.failed(known, error);
    throw error;
  }
}
