// What the gate keeps for one Pi session.

import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";
import { type Log, openLog } from "../audit/log.ts";
import { type Approvals, openApprovals } from "../authority/approvals.ts";
import type { Superior } from "../authority/inherit.ts";
import type { Answer, Request } from "../authority/request.ts";
import { localHost } from "../config/host.ts";
import { type Config, type ConfigSource, openConfig } from "../config/load.ts";
import { describeMistake } from "../config/mistakes.ts";
import type { Where } from "../config/places.ts";
import { isTrusted } from "../config/trust.ts";
import type { ToolCall } from "../intent/effects.ts";
import type { Host } from "../intent/host.ts";
import type { Situation } from "../policy/context.ts";
import { withRecall } from "../policy/recall.ts";
import type { Grant, Verdict } from "../policy/types.ts";
import { visible } from "../policy/wording.ts";
import type { PiHost } from "./host.ts";
import { aboutTool } from "./routes/about.ts";
import { followAgent } from "./routes/agent.ts";
import { extractedPath, openRegistry, type Registry } from "./service/registry.ts";
import { type Family, findFamily, superiorOf } from "./subagents/family.ts";

export type Session = {
  id: string;
  pi: ExtensionAPI;
  ctx: ExtensionContext;
  piHost: PiHost;
  host: Host;
  judge(call: ToolCall, situation: Situation): Verdict;
  log: Log;
  approvals: Approvals;
  where: Where;
  source: ConfigSource;
  /** What the files say at this moment, for the active agent unless another is named. */
  config(agent?: string): Config;
  /** What `config` gave last. */
  latest: Config;
  agent(): string | undefined;
  /** Approved "for this session". The list is replaced, never changed. */
  grants: readonly Grant[];
  /** Approved for one subagent, by its session id. */
  subagentGrants: Map<string, readonly Grant[]>;
  family: Family;
  /** The ancestors whose rules may deny more than this session's own. */
  superiors: Superior[];
  registry: Registry;
  autoApprove: boolean;
  /** The sandbox confines the `bash` tool at this moment. */
  sandboxed?: boolean;
  /** The latest decisions, oldest first. What a tool writes to files is not kept. */
  recent: { request: Request; answer?: Answer }[];
  /** The end of the line of asks. */
  queue?: Promise<void>;
  closed: AbortController;
  /** Tells the user something, once. */
  notify(message: string, level?: "info" | "warning" | "error"): void;
};

/** Pi gives an extension no context until an event comes, so each handler asks for the session. */
export type SessionOf = (ctx: ExtensionContext) => Session;

export function openSession(pi: ExtensionAPI, ctx: ExtensionContext, piHost: PiHost, piFolder: string): Session {
  const { cwd } = ctx;
  const { host, judge } = withRecall(localHost(cwd, { shellPrefix: pi.getSettings().shellCommandPrefix }));
  host.ownFolders.push(piHost.root);
  host.piFolders.push(piFolder);
  const { agentDir } = host;
  const where = { agentDir, cwd, trusted: isTrusted({ agentDir, cwd, piTrusts: ctx.isProjectTrusted() }) };
  const source = openConfig(where);
  const agent = followAgent(ctx);
  const family = findFamily(ctx, host, agent);
  const superiors = family.ancestors
    .filter(
      (above) => above.agent || above.cwd !== cwd || above.agentDir !== agentDir || above.trusted !== where.trusted,
    )
    .map((above) => superiorOf(host, above));

  const said = new Set<string>();
  function notify(message: string, level: "info" | "warning" | "error" = "warning"): void {
    if (said.has(message) || session.closed.signal.aborted) return;
    said.add(message);
    const text = `pi-tollgate: ${message.split("\n").map(visible).join("\n")}`;
    if (ctx.hasUI) ctx.ui.notify(text, level);
    else console.error(text);
  }

  function config(agent = session.agent()): Config {
    const current = source.current({ agent, subagent: family.isSubagent });
    if (current !== session.latest) adopt(current);
    return current;
  }

  function adopt(current: Config): void {
    session.latest = current;
    for (const mistake of current.mistakes) notify(describeMistake(mistake));
    showStatus(session, current);
  }

  const session: Session = {
    id: ctx.sessionManager.getSessionId(),
    pi,
    ctx,
    piHost,
    host,
    judge,
    log: openLog({ agentDir, settings: () => session.latest.settings, report: notify }),
    approvals: openApprovals(agentDir, notify),
    config,
    latest: source.current({ agent: agent(), subagent: family.isSubagent }),
    where,
    source,
    agent,
    grants: [],
    subagentGrants: new Map(),
    family,
    superiors,
    registry: openRegistry(family.parent?.registry),
    autoApprove: pi.getFlag("auto-approve") === true,
    recent: [],
    closed: new AbortController(),
    notify,
  };
  adopt(session.latest);
  if (family.problem) notify(family.problem);
  return session;
}

export function closeSession({ closed, log }: Session): void {
  closed.abort();
  log.flush();
}

export const situationOf = (session: Session, { policy } = session.config()): Situation => ({
  host: session.host,
  policy,
  sandboxed: session.sandboxed,
  grants: () => [session.grants, session.approvals.grantsFor(session.host.project.real)],
});

/** A call with what Pi and other extensions say of its tool. */
export function describedCall(session: Session, call: ToolCall): ToolCall {
  const { tool, input, cwd, about = aboutTool(tool, session) } = call;
  const path = extractedPath(session.registry, call);
  return { tool, input, cwd, about: path === undefined ? about : { ...about, path } };
}

const MAX_RECENT = 20;

export function keepRecent({ recent }: Session, request: Request, answer?: Answer): void {
  const { call, verdict } = request;
  const writes =
    verdict.command === undefined && verdict.findings.some(({ effect }) => effect.kind === "write" && effect.tools);
  const kept = writes ? { ...request, call: { ...call, input: {} } } : request;
  if (recent.push({ request: kept, answer }) > MAX_RECENT) recent.shift();
}

/** A mode that answers for the user is always in sight. Footers look for it under the peer's key. */
export function showStatus({ ctx, autoApprove }: Session, { policy }: Config): void {
  ctx.ui.setStatus("pi-permission-system", autoApprove ? "auto-approve" : policy.yolo ? "yolo" : undefined);
}
