// Where git finds its repository, and the branch that it is on.

import { isKnown, type Run } from "../../../effects.ts";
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

const movesHead = ({ program, operands }: Run) =>
  (program === "git" && /^(checkout|switch|branch|rebase|bisect|symbolic-ref)$/.test(operands[0]?.text ?? "")) ||
  (program === "gh" && /^(checkout|co)$/.test(operands[1]?.text ?? ""));

/** The branch that is checked out, unless the call may have left it. */
function currentBranch(does: Does): string | undefined {
  const left = does.lastRun((run) => movesHead(run) && run.risks.length > 0);
  if (left || does.bulk || does.env.some((entry) => entry.startsWith("GIT_"))) return undefined;
  const folder = gitFolder(does);
  return /^ref: refs\/heads\/(\w[\w./-]*)\n?$/.exec((folder && does.textOf(`${folder}/HEAD`)) ?? "")?.[1];
}

/** The same, or the one that the call has last switched to. */
export function likelyBranch(does: Does): string | undefined {
  const run = does.lastRun((each) => /^(checkout|switch)$/.test(each.operands[0]?.text ?? "") && movesHead(each));
  const made = run?.options.find(({ names }) => /^-[bc]$/i.test(names[0] ?? ""))?.value;
  const branch = run ? (made ?? run.operands[1]?.text) : currentBranch(does);
  return branch !== undefined && isKnown(branch) ? branch : undefined;
}

export function printBranch(does: Does): void {
  const branch = currentBranch(does);
  if (branch) does.prints(`${branch}\n`);
}
