// Hooks the gate into Pi. `gate.ts` has the way of a call.

import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";
import { registerCommand } from "./command/command.ts";
import { checkCall } from "./gate.ts";
import type { PiHost } from "./host.ts";
import { beforeCall, followRoutes } from "./routes/routes.ts";
import { registerSandbox } from "./sandbox/sandbox.ts";
import { announceReady, noticeOtherGate, publishService } from "./service/service.ts";
import { closeSession, describedCall, openSession, type Session } from "./session.ts";
import { followAnnouncements } from "./subagents/family.ts";
import { joinFamily } from "./subagents/parent.ts";

export default async function tollgate(pi: ExtensionAPI, piHost: PiHost): Promise<void> {
  pi.registerFlag("auto-approve", { type: "boolean", description: "Answer asks with yes for this run. Denies hold." });

  const piFolder = (await piHost.agent()).getPackageDir();
  let session: Session | undefined;
  const sessionOf = (ctx: ExtensionContext): Session => {
    if (session) return session;
    session = openSession(pi, ctx, piHost, piFolder);
    joinFamily(session);
    return session;
  };

  pi.on("session_start", (_event, ctx) => start(sessionOf(ctx)));
  // Again, for an extension that began to listen in its own `session_start`.
  let prompts = 0;
  pi.on("before_agent_start", (_event, ctx) => void (prompts++ === 0 && announceReady(sessionOf(ctx))));
  followAnnouncements(pi);
  followRoutes(pi, sessionOf);
  registerCommand(pi, sessionOf);
  registerSandbox(pi, sessionOf);
  pi.on("session_shutdown", () => session && closeSession(session));
  pi.on("tool_call", async (event, ctx) => {
    const { toolName: tool, toolCallId } = event;
    const input = event.input as Record<string, unknown>;
    const current = sessionOf(ctx);
    beforeCall(tool, input, current);
    const call = describedCall(current, { tool, input });
    const reason = await checkCall({ call, toolCallId, source: "tool_call" }, current, ctx);
    return reason === undefined ? undefined : { block: true, reason };
  });
}

function start(session: Session): void {
  const { files } = session.config();
  const scopes = files.map(({ origin: name, path, exists }) => ({ name, path, exists }));
  session.log.review("config.resolved", { scopes });
  session.log.debug("config.resolved", { scopes });
  publishService(session);
  noticeOtherGate(session);
}
