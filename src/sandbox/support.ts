// What the sandbox can do on this machine.

import type { Host } from "../intent/host.ts";
import { obeyedPlaces } from "../policy/obeyed.ts";
import { pathPattern } from "../policy/path-pattern.ts";
import { surfaceOf } from "../policy/rules.ts";
import type { Policy, Rule } from "../policy/types.ts";
import { describeRule } from "../policy/wording.ts";
import { isInstalled, namesWholeFolder, within } from "./folders.ts";
import { type Access, fileRules, policiesOf } from "./limits.ts";
import { OUTSIDE_DEPTH } from "./profile.ts";

export type SandboxSupport = {
  /** Why the sandbox cannot start, and what to install or change. */
  problem?: string;
  /** The rules that do not fully hold inside a confined program. The gate still applies them to each call. */
  unenforced: { rule: Rule; message: string }[];
};

export const sandboxSupport = (host: Host, policy: Policy): SandboxSupport => ({
  problem: startProblem(host),
  unenforced: unenforcedRules(host, policy),
});

const LINUX_PACKAGES = { bwrap: "bubblewrap", socat: "socat", flock: "util-linux" };
const TRIAL = "--unshare-user --unshare-net --unshare-pid --ro-bind / / --proc /proc true".split(" ");

export function startProblem(host: Host): string | undefined {
  const { platform } = process;
  if (platform !== "linux" && platform !== "darwin") return "It needs Linux or macOS. On Windows, run Pi in WSL 2.";
  if (host.env.SANDBOX_RUNTIME) return "This Pi already runs inside a sandbox, which cannot hold another.";
  const folder = obeyedPlaces(host).onPath.find((path) =>
    [host.project, ...host.temp].some(({ real }) => real === path),
  );
  if (folder) return `PATH leads to ${folder}, where confined code could plant a program. Take it off PATH.`;
  if (platform === "darwin") return undefined;

  const missing = Object.entries(LINUX_PACKAGES).flatMap(([program, name]) => (isInstalled(host, program) ? [] : name));
  if (missing.length > 0) return `Install ${missing.join(" and ")}, as with "apt install ${missing.join(" ")}".`;
  // Loaded here, since the command line imports this file with the sandbox off too.
  const { spawnSync } = process.getBuiltinModule("node:child_process");
  const { status, stderr, error } = spawnSync("bwrap", TRIAL, { env: host.env, encoding: "utf8", timeout: 5000 });
  if (status === 0) return undefined;
  return `bubblewrap fails (${stderr?.trim() || error?.message}). Allow it to create user namespaces: on Ubuntu with an AppArmor profile, in a container with the container's security options.`;
}

function unenforcedRules(host: Host, policy: Policy): SandboxSupport["unenforced"] {
  const general = (surface: string, gap: string) =>
    policiesOf(policy).flatMap((each) => {
      const rule = surfaceOf(each, surface).catchAll;
      return rule ? { rule, gap } : [];
    });
  const gaps = [
    ...general("external_directory_read", "does not stop programs from reading"),
    ...general("external_directory_write", "does not close the temp folder and build caches to programs"),
    ...[...general("path_read", ""), ...general("path_write", "")].map(({ rule }) => ({
      rule,
      gap: rule.action === "deny" ? "binds programs only in the project" : "does not stop programs",
    })),
    ...fileRules(policy).flatMap(({ rule, access }) => gapsOf(rule, access, host).map((gap) => ({ rule, gap }))),
  ]
    .filter(({ rule }) => rule.action === "ask" || rule.action === "deny")
    .map(({ rule, gap }) => ({ rule, message: `${describeRule(rule)} ${gap}` }));
  return [...new Map(gaps.map((gap) => [gap.message, gap])).values()];
}

function gapsOf(rule: Rule, access: Access, host: Host): string[] {
  const { anchors, rest } = pathPattern(host, rule.pattern);
  const [anchor] = anchors;
  const gaps: string[] = [];
  if (namesWholeFolder(rule.pattern)) return gaps;
  if (access === "write" && (rest || !host.disk.kind(anchor ?? "")))
    gaps.push("does not stop programs from making a new file that it matches");
  if (rest && !(anchor && within([host.project.real, host.project.absolute], anchor)))
    gaps.push(`holds outside the project only ${OUTSIDE_DEPTH} levels below ${anchor ?? "the home folder"}`);
  return gaps;
}
