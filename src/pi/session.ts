// What the gate keeps for one Pi session.

import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";
import { type Log, openLog } from "../audit/log.ts";
import { type Approvals, openApprovals } from "../authority/approvals.ts";
import type { Answer, Request } from "../authority/request.ts";
import { localHost } from "../config/host.ts";
import { type Config, openConfig } from "../config/load.ts";
import { describeMistake } from "../config/mistakes.ts";
import { isTrusted } from "../config/trust.ts";
import type { Host } from "../intent/host.ts";
import type { Situation } from "../policy/context.ts";
import type { Grant } from "../policy/types.ts";
import { visible } from "../policy/wording.ts";
import type { PiHost } from "./host.ts";
import { followAgent } from "./routes/agent.ts";

export type Session = {
  pi: ExtensionAPI;
  ctx: ExtensionContext;
  piHost: PiHost;
  host: Host;
  log: Log;
  approvals: Approvals;
  /** What the files say at this moment, for the active agent unless another is named. */
  config(agent?: string): Config;
  agent(): string | undefined;
  /** Approved "for this session". The list is replaced, never changed. */
  grants: readonly Grant[];
  autoApprove: boolean;
  /** The sandbox confines the `bash` tool at this moment. */
  sandboxed?: boolean;
  /** The latest decisions, oldest first. */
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
  const host = localHost(cwd, { shellPrefix: pi.getSettings().shellCommandPrefix });
  host.ownFolders.push(piHost.root);
  host.piFolders.push(piFolder);
  const { agentDir } = host;
  const source = openConfig({ agentDir, cwd, trusted: isTrusted({ agentDir, cwd, piTrusts: ctx.isProjectTrusted() }) });

  const said = new Set<string>();
  function notify(message: string, level: "info" | "warning" | "error" = "warning"): void {
    if (said.has(message) || session.closed.signal.aborted) return;
    said.add(message);
    const text = `pi-tollgate: ${message.split("\n").map(visible).join("\n")}`;
    if (ctx.hasUI) ctx.ui.notify(text, level);
    else console.error(text);
  }

  let latest: Config | undefined;
  function config(agent = session.agent()): Config {
    const current = source.current({ agent });
    if (current === latest) return current;
    latest = current;
    for (const mistake of current.mistakes) notify(describeMistake(mistake));
    showStatus(session, current);
    return current;
  }

  const session: Session = {
    pi,
    ctx,
    piHost,
    host,
    log: openLog({ agentDir, settings: () => (latest ?? config()).settings, report: notify }),
    approvals: openApprovals(agentDir, notify),
    config,
    agent: followAgent(ctx),
    grants: [],
    autoApprove: pi.getFlag("auto-approve") === true,
    recent: [],
    closed: new AbortController(),
    notify,
  };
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

/** A mode that answers for the user is always in sight. Footers look for it under the peer's key. */
export function showStatus({ ctx, autoApprove }: Session, { policy }: Config): void {
  ctx.ui.setStatus("pi-permission-system", autoApprove ? "auto-approve" : policy.yolo ? "yolo" : undefined);
}
