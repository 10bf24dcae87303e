// The parts of the world outside the project that are no decision.

import type { Touch } from "../intent/effects.ts";
import type { Host } from "../intent/host.ts";
import { remembered } from "../intent/memo.ts";
import { below, contains, realPath } from "../intent/paths.ts";
import { type Context, once } from "./context.ts";
import { matchesPath, pathPattern } from "./path-pattern.ts";

/** Started in the home folder or above it, Pi has no project to speak of. */
export const hasProject = remembered(({ flavour, project, home }: Host) => !contains(flavour, project.real, home.real));

export function isScratch({ flavour, temp, home }: Host, real: string): boolean {
  return temp.some((folder) => {
    const homeIsThere = contains(flavour, folder.real, home.real);
    return contains(flavour, folder.real, real) && !(homeIsThere && contains(flavour, home.real, real));
  });
}

const OUTPUT_FILE = /^pi-(bash|powershell|mcp|codemode|clipboard)-[\da-f-]+\.\w+$/;

/** A file in which Pi has put a long result or a pasted image. */
export const isPiOutput = ({ flavour, temp }: Host, real: string): boolean =>
  temp.some((folder) => OUTPUT_FILE.test(below(flavour, folder.real, real) ?? ""));

const AGENT_FILES =
  "agents extensions git npm prompts skills themes settings.json SYSTEM.md APPEND_SYSTEM.md AGENTS.md";

/** Pi's own docs, packages and skills, and what the user lists with them. Our logs and approvals are not among them. */
export function isInfrastructure({ path }: Touch, context: Context): boolean {
  const { host, policy } = context;
  const { flavour, agentDir, piFolders, skills } = host;
  if (/\/extensions\/pi-(permission-system|tollgate)\/(logs|approvals)/.test(flavour.key(path.real))) return false;
  const folders = once(context, AGENT_FILES, () =>
    [
      ...AGENT_FILES.split(" ").map((name) => flavour.path.join(agentDir, name)),
      ...piFolders,
      ...skills.map(({ folder }) => folder),
    ].flatMap((folder) => (host.disk.kind(folder) ? realPath(host, folder) : [])),
  );
  const listed = (source: string) => matchesPath(pathPattern(host, source), path.real, context, true);
  return (
    folders.some((folder) => contains(flavour, folder, path.real)) ||
    policy.readPaths.some((source) => listed(source) || listed(`${source.replace(/[\\/]$/, "")}/*`))
  );
}
