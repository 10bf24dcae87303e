// Pi carries on ungated when an extension fails to load, so this file imports nothing that can be
// missing, and blocks every call if the gate does not start.

import { existsSync } from "node:fs";
import { createRequire, enableCompileCache } from "node:module";
import { dirname, join } from "node:path";
import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import type { PiHost } from "./pi/host.ts";

const root = dirname(import.meta.dirname);
const host: PiHost = {
  entry: import.meta.filename,
  root,
  tui: () => import("@earendil-works/pi-tui"),
  agent: () => import("@earendil-works/pi-coding-agent"),
};

export default async function start(pi: ExtensionAPI): Promise<void> {
  try {
    const { default: tollgate } = await load();
    await tollgate(pi, host);
  } catch (error) {
    blockEverything(pi, error);
  }
}

/** Node's own require() is quicker than import(), which Pi routes through its transpiler. */
function load() {
  // Compiling is most of the time to start. The `pi` command caches it too, but a program that embeds Pi may not.
  enableCompileCache?.();
  const nodeRequire = createRequire(host.entry);
  const bundle = join(root, "dist/extension.js");
  if (existsSync(bundle)) return nodeRequire(bundle);

  // A git install has no bundle, because it cannot build.
  const source = join(root, "src/pi/extension.ts");
  const nodeReadsTypeScript = process.features.typescript && !root.includes("node_modules");
  return nodeReadsTypeScript ? nodeRequire(source) : import(source);
}

function blockEverything(pi: ExtensionAPI, error: unknown): void {
  const cause = String(error).split("\n", 1)[0];
  const reason = `pi-tollgate could not start, so every tool call is blocked.
Cause: ${cause}
To fix it, the user must reinstall pi-tollgate (from a folder: run "npm ci" in ${root}) and restart Pi.`;
  pi.on("tool_call", () => ({ block: true, reason }));
  pi.on("session_start", (_event, ctx) => (ctx.hasUI ? ctx.ui.notify(reason, "error") : console.error(reason)));
}
