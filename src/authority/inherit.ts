// How a session's denies bind the sessions below it.

import type { Host, Place } from "../intent/host.ts";
import { realPath } from "../intent/paths.ts";
import type { Situation } from "../policy/context.ts";
import type { Finding, Policy, Verdict } from "../policy/types.ts";
import { isBrokenConfig } from "./parts.ts";

/** The session above. Its policy is that for subagents. */
export type Superior = { project: Place; agent?: string; policyFor(agent: string | undefined): Policy };

/** What the superior's rules deny of a call, or cannot rule out denying. `below` is the caller's own situation. */
export function bindingFindings(
  superior: Superior,
  agent: string | undefined,
  below: Situation,
  verdictIn: (situation: Situation) => Verdict,
): Finding[] {
  const { host } = below;
  const binding = (policy: Policy, project: Place) =>
    verdictIn({ ...below, policy, host: { ...host, project } }).findings.filter(
      (finding) =>
        finding.action === "deny" || (finding.action === "ask" && (finding.mayHideDeny || isBrokenConfig(finding))),
    );
  const under = (policy: Policy) => {
    const atHome = binding(policy, superior.project);
    if (!isWorktreeOf(host, host.project, superior.project)) return atHome;
    // A worktree is the project over again: its files are not outside, and relative patterns apply in both.
    const inside = atHome.filter(({ surface }) => !surface.startsWith("external_directory"));
    return [...binding(policy, host.project), ...inside];
  };
  // The user may have let this agent do what the config denies to others. Nothing lifts the superior's own agent file.
  const found = under(superior.policyFor(agent));
  if (superior.agent === undefined || superior.agent === agent) return found;
  return [...found, ...under(superior.policyFor(superior.agent)).filter(({ rule }) => rule.origin.endsWith("agent"))];
}

/** Whether two folders lie in different checkouts of one git repository. */
export function isWorktreeOf(host: Host, one: Place, other: Place): boolean {
  if (one.real === other.real) return false;
  const [a, b] = [checkoutOf(host, one.real), checkoutOf(host, other.real)];
  return a !== undefined && b !== undefined && a.top !== b.top && a.repository === b.repository;
}

function checkoutOf(host: Host, top: string): { top: string; repository: string } | undefined {
  const { disk } = host;
  const { dirname, join, resolve } = host.flavour.path;
  const git = join(top, ".git");
  const kind = disk.kind(git);
  if (!kind) return dirname(top) === top ? undefined : checkoutOf(host, dirname(top));
  function named(file: string): string {
    const written = (disk.read(file) ?? "").replace(/^gitdir: /, "").trim();
    return realPath(host, resolve(dirname(file), written));
  }
  if (kind !== "file") return { top, repository: git };
  // Anyone can write a `.git` file, so the repository must name the worktree in return.
  const entry = named(git);
  return { top, repository: named(join(entry, "gitdir")) === git ? dirname(dirname(entry)) : git };
}
