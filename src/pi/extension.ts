// Hooks the gate into Pi. `gate.ts` has the way of a call.

import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";
import { registerCommand } from "./command/command.ts";
import { checkCall } from "./gate.ts";
import type { PiHost } from "./host.ts";
import { aboutTool } from "./routes/about.ts";
import { followRoutes } from "./routes/routes.ts";
import { registerSandbox } from "./sandbox/sandbox.ts";
import { closeSession, openSession, type Session } from "./session.ts";

export default async function tollgate(pi: ExtensionAPI, piHost: PiHost): Promise<void> {
  pi.registerFlag("auto-approve", { type: "boolean", description: "Answer asks with yes for this run. Denies hold." });

  const piFolder = (await piHost.agent()).getPackageDir();
  let session: Session | undefined;
  const sessionOf = (ctx: ExtensionContext): Session => {
    session ??= openSession(pi, ctx, piHost, piFolder);
    return session;
  };

  pi.on("session_start", (_event, ctx) => void sessionOf(ctx).config());
  followRoutes(pi, sessionOf);
  registerCommand(pi, sessionOf);
  registerSandbox(pi, sessionOf);
  pi.on("session_shutdown", () => session && closeSession(session));
  pi.on("tool_call", async ({ toolName: tool, input, toolCallId }, ctx) => {
    const current = sessionOf(ctx);
    const call = { tool, input: input as Record<string, unknown>, about: aboutTool(tool, current) };
    const reason = await checkCall({ call, toolCallId, source: "tool_call" }, current, ctx);
    return reason === undefined ? undefined : { block: true, reason };
  });
}
