// Where git finds its repository, and the branch that it is on.

import { isKnown, PLAIN, type Run } from "../../../effects.ts";
import { realPath } from "../../../paths.ts";
import type { Does } from "../../row.ts";

type Repository = {
  /** The top of the working tree, where a `.git` marks one. */
  root?: string;
  /** Its settings could be of the agent's making: any folder with a `HEAD` can be a repository. */
  doubtful: boolean;
};

/** Walks up as git does, along the real path. */
export function findRepository(does: Does): Repository {
  const { cwd, host } = does;
  if (cwd === undefined) return { doubtful: true };
  if (does.kind(".git")) return { root: cwd, doubtful: false };
  const start = host.disk.real(cwd);
  const { dirname, basename } = host.flavour.path;
  for (let folder = start ?? realPath(host, cwd); ; folder = dirname(folder)) {
    if (folder !== cwd && does.kind(`${folder}/.git`)) return { root: folder, doubtful: false };
    // A folder that this very call makes may be a link to a repository, or a copy of one.
    if (!start && !host.disk.kind(folder) && does.kind(folder)) return { doubtful: true };
    if (does.kind(`${folder}/HEAD`)) return { doubtful: basename(folder) !== ".git" };
    if (folder === dirname(folder)) return { doubtful: false };
  }
}

/** A path that git takes from the top of the working tree. */
export function fromRoot(does: Does, path: string): string {
  const { root } = findRepository(does);
  return root === undefined || root === does.cwd ? path || "." : `${root}/${path}`;
}

/** A submodule's or a linked working tree's `.git` is a file that points to the real folder. */
export function gitFolder(does: Does): string | undefined {
  const { disk, flavour } = does.host;
  const { root } = findRepository(does);
  return root && flavour.path.resolve(root, disk.read(`${root}/.git`)?.replace("gitdir:", "").trim() ?? ".git");
}

function branchOnDisk(does: Does): string | undefined {
  const folder = gitFolder(does);
  return /^ref: refs\/heads\/(\w[\w./-]*)\n?$/.exec((folder && does.textOf(`${folder}/HEAD`)) ?? "")?.[1];
}

export function isBranch(does: Does, name: string): boolean {
  const folder = gitFolder(does);
  const packed = folder && does.textOf(`${folder}/packed-refs`);
  return does.kind(`${folder}/refs/heads/${name}`) === "file" || packed?.includes(` refs/heads/${name}\n`) === true;
}

const staysOnBranch = ({ program, operands, risks }: Run) =>
  risks.length === 0 || (program === "git" && /^(commit|push|fetch|pull|merge|tag)$/.test(operands[0]?.text ?? ""));

/** Prints the branch for a command of just these words, unless the call may have left it. */
export function printBranch(does: Does, command: string): void {
  if (does.words.slice(1).join(" ") !== command || does.bulk || does.env.length > 0) return;
  const branch = does.lastRun((run) => !staysOnBranch(run)) ? undefined : branchOnDisk(does);
  if (branch) does.prints(`${branch}\n`);
}

/** The branch that a command leaves checked out, if it names one. */
function switchedTo({ program, operands: [verb, ...names], options }: Run): string | undefined {
  if (program !== "git") return undefined;
  const given = (name: RegExp) => options.find((option) => name.test(option.names[0] ?? ""));
  if (verb?.text === "branch") return names.length === 1 && given(/^-m$/) ? names[0]?.text : undefined;
  if (!/^(checkout|switch)$/.test(verb?.text ?? "") || given(/^--$/)) return undefined;
  return given(/^-[bc]$/i)?.value ?? names[0]?.text;
}

/** The branch that the call has last switched to, or else the present one. */
export function likelyBranch(does: Does): string | undefined {
  const run = does.lastRun((each) => switchedTo(each) !== undefined);
  const branch = run ? switchedTo(run) : branchOnDisk(does);
  if (branch === undefined) return does.cwd === undefined ? PLAIN : undefined;
  return branch === "-" || !isKnown(branch) ? PLAIN : branch;
}
