// From the policy and the grants to what one command may read and write.

import { dirname, join } from "node:path";
import type { Host } from "../intent/host.ts";
import { locate, realPath } from "../intent/paths.ts";
import type { Situation } from "../policy/context.ts";
import { guardedPlaces } from "../policy/guard.ts";
import { obeyedPlaces } from "../policy/obeyed.ts";
import { hasProject } from "../policy/outside.ts";
import { pathPattern } from "../policy/path-pattern.ts";
import type { Finding, Verdict } from "../policy/types.ts";
import { describeRule } from "../policy/wording.ts";
import { ancestorsOf, within } from "./folders.ts";
import { type Controls, controlsOf, type Repository, repositoryOf } from "./git.ts";
import { anyFileIn, fileRules, isBuiltIn, type Limits, limitsOf } from "./limits.ts";
import { type Closed, type Root, survey } from "./survey.ts";
import { approvedIn, writableOf } from "./writable.ts";

export type SandboxSettings = { writable: readonly string[]; keepEnv: readonly string[] };

/** A file or folder, and why it is closed. */
export type Barred = {
  path: string;
  why: string;
  /** If it does not exist, this stands in for it so that it cannot be made: a folder, or a file with this text. */
  standIn?: "folder" | { text: string };
};

/** All paths are real. What is in no list can be read and not written. */
export type Profile = {
  writable: string[];
  readOnly: Barred[];
  hidden: Barred[];
  temp: string;
  repository?: Repository;
  git: Controls;
};

export const UNLISTED = "a folder that cannot be listed";

/** How far below a folder outside the project the survey looks. */
export const OUTSIDE_DEPTH = 3;

/** `verdict`: that of the call, which has passed. What a person approved in it is open to this command. */
export function profileOf(situation: Situation, settings: SandboxSettings, verdict?: Verdict): Profile {
  const { host, policy } = situation;
  const approved = approvedIn(host, verdict);
  const limits = limitsOf(situation, approved.touches);
  const repository = hasProject(host) ? repositoryOf(host) : undefined;
  const { writable, opened, temp } = writableOf(situation, limits, {
    named: settings.writable,
    approved: approved.writable,
    git: repository?.common,
  });

  const anchored = anchoredRules(situation, limits);
  const surveyed = [...opened, ...anchored.folders, ...(repository ? [repository.root] : [])];
  const found = survey(host, policy, limits, rootsOf(host, surveyed, writable));
  const git = controlsOf(host, [...found.repositories, ...(repository ? [repository.common] : [])]);
  const closed = [
    ...ownPlaces(situation, repository, git),
    ...anchored.write,
    ...found.write.map(barred).filter(({ path }) => within(writable, path)),
  ];
  const matters = ({ path }: Barred) => within(writable, path) || writable.some((root) => within([path], root));
  return {
    writable,
    readOnly: outermost(closed.filter(matters)),
    hidden: outermost([...anchored.read, ...found.read.map(barred)].filter(({ path }) => host.disk.kind(path))),
    temp,
    repository,
    git,
  };
}

const barred = ({ path, finding }: Closed): Barred => ({ path, why: finding ? reasonOf(finding) : UNLISTED });

const reasonOf = (finding: Finding): string =>
  (isBuiltIn(finding) && finding.why) ||
  `${finding.action === "deny" ? "denied" : "needs approval"} by ${describeRule(finding.rule)}`;

/** Leaves out what another entry covers. */
function outermost(entries: Barred[]): Barred[] {
  const byPath = new Map(entries.toReversed().map((entry) => [entry.path, entry]));
  return [...byPath.values()].filter(({ path }) => !ancestorsOf(path).some((folder) => byPath.has(folder)));
}

/** The places that ask and deny rules name, wherever they are: folders to survey, and what is closed already. */
function anchoredRules({ host, policy }: Situation, limits: Limits) {
  const result = { folders: [] as string[], read: [] as Barred[], write: [] as Barred[] };
  for (const {
    rule: { pattern, action },
    access,
  } of fileRules(policy)) {
    const { anchors, rest } = pathPattern(host, pattern);
    if (action === "allow" || anchors[0] === undefined) continue;
    const path = locate(host, "/", anchors[0]);
    const kind = host.disk.kind(path.real);
    if (kind === "folder") result.folders.push(path.real);
    else if (kind ? !rest : rest) {
      const finding = limits(access, rest ? anyFileIn(path.real) : path);
      if (finding) result[access].push({ path: path.real, why: reasonOf(finding), standIn: "folder" });
    }
  }
  return result;
}

/** The project is surveyed in full. Around it, the folders that hold credentials or other projects. */
function rootsOf(host: Host, more: string[], writable: string[]): Root[] {
  const { project, home, temp, agentDir } = host;
  const depths = new Map<string, number>();
  const add = (depth: number, ...paths: string[]) => {
    for (const path of paths) {
      const isCovered = hasProject(host) && path !== project.real && within([project.real], path);
      if (!isCovered) depths.set(path, Math.max(depth, depths.get(path) ?? 0));
    }
  };
  const temps = temp.map(({ real }) => real);
  add(1, "/etc", ...temps, ...ancestorsOf(project.real));
  add(2, join(home.real, ".local/share"), realPath(host, agentDir));
  if (![...temps, "/"].includes(dirname(project.real))) add(2, dirname(project.real));
  add(OUTSIDE_DEPTH, home.real, ...more.filter((path) => path !== "/"));
  add(hasProject(host) ? Number.POSITIVE_INFINITY : 2, project.real);
  // Many programs make and remove repositories in the temp folder, and a mount would be in their way.
  return [...depths].map(([path, depth]) => ({
    path,
    depth,
    writable: within(writable, path) && !temps.includes(path),
  }));
}

/** What Pi, the gate, the shell and git obey, whether it exists or not. */
function ownPlaces({ host, policy }: Situation, repository: Repository | undefined, git: Controls): Barred[] {
  const each = (paths: string[], why: string, standIn?: Barred["standIn"]) =>
    paths.map((path) => ({ path: realPath(host, path), why, standIn }));
  const ofPi = [join(host.project.real, ".pi"), join(host.project.real, ".agents"), ...guardedPlaces(host, policy)];
  const { onPath, ofGit } = obeyedPlaces(host);
  const byGit = "will be obeyed by git";
  const places = [
    ...each(ofPi, "configures Pi or this gate", "folder"),
    ...each(onPath, "a folder on PATH", "folder"),
    ...each([...git.configs, ...git.hooks], byGit),
    ...each(
      ofGit.filter((path) => !git.folders.has(path)),
      byGit,
      { text: "" },
    ),
  ];
  if (!repository) return places;
  const { root, own, common } = repository;
  return [
    ...places,
    ...each([join(common, "hooks")], byGit, "folder"),
    // A `commondir` sends git to another folder for its config. This one leads back to its own.
    ...each([join(own, "commondir")], byGit, own === join(root, ".git") ? { text: "./\n" } : undefined),
    ...each(host.disk.kind(join(root, ".git")) === "file" ? [join(root, ".git")] : [], byGit),
  ].filter(({ path, standIn }) => standIn || host.disk.kind(path));
}
