// Switches the sandbox on and off. While it is off, none of its code is loaded.

import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { SessionOf } from "../session.ts";
import type { Confinement } from "./confinement.ts";

export function registerSandbox(pi: ExtensionAPI, sessionOf: SessionOf): void {
  pi.registerFlag("sandbox", { type: "boolean", description: "Run bash commands in an OS sandbox for this run." });
  let confinement: Confinement | undefined;

  // Only between runs: Pi picks a call's tool before the gate sees the call, so a later switch could miss it.
  async function follow(_event: unknown, ctx: ExtensionContext): Promise<undefined> {
    const session = sessionOf(ctx);
    const wanted = pi.getFlag("sandbox") === true || session.config().settings.sandbox.enabled;
    if (wanted) confinement ??= (await import("./confinement.ts")).openConfinement(session);
    await confinement?.turn(wanted);
  }

  pi.on("session_start", follow);
  pi.on("before_agent_start", follow);
  pi.on("tool_call", () => confinement?.check());
  pi.on("session_shutdown", () => confinement?.close());
}
