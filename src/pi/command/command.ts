// Registers the slash command. Its code is loaded on first use.

import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import type { SessionOf } from "../session.ts";

/** Each name, with its description, the subcommand that it stands for alone, and the one that it always begins with. */
const NAMES = [
  { name: "tollgate", description: "Rules, approvals, recent decisions and settings", alone: "menu" },
  { name: "permission-system", description: "The permission gate's settings", alone: "settings" },
  {
    name: "permission-system:auto-approve",
    description: "Answer asks with yes in this session",
    prefix: "auto-approve ",
  },
];

export function registerCommand(pi: ExtensionAPI, sessionOf: SessionOf): void {
  const load = () => import("./subcommands.ts");
  for (const { name, description, alone = "", prefix = "" } of NAMES) {
    pi.registerCommand(name, {
      description,
      handler: async (typed, ctx) => (await load()).run(prefix + (typed.trim() || alone), sessionOf(ctx), ctx),
      getArgumentCompletions: async (typed) => (await load()).complete(prefix, typed),
    });
  }
}
