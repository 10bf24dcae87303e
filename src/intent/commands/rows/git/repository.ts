// Where git finds its repository and settings.

import { realPath } from "../../../paths.ts";
import { CREDENTIAL } from "../../../variables.ts";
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

const MAX_INCLUDE_DEPTH = 3;

/** Settings are mostly dull, so showing them is a risk only where they do hold a credential. */
export function showsSettings(does: Does): void {
  const { env, home, disk, flavour } = does.host;
  const { resolve, dirname } = flavour.path;
  const holdsCredential = (file: string | undefined, depth = 0): boolean => {
    const text = file && disk.read(file);
    if (!text) return false;
    if (CREDENTIAL.test(text) || depth === MAX_INCLUDE_DEPTH) return true;
    return [...text.matchAll(/^[ \t]*path[ \t]*=[ \t]*"?([^"\r\n]+)/gim)].some(([, included = ""]) =>
      holdsCredential(resolve(dirname(file), included.trim().replace(/^~/, home.absolute)), depth + 1),
    );
  };
  const files = [
    ...ownSettings(does),
    env.GIT_CONFIG_GLOBAL ?? resolve(home.absolute, ".gitconfig"),
    resolve(home.absolute, env.XDG_CONFIG_HOME || ".config", "git/config"),
    env.GIT_CONFIG_SYSTEM ?? "/etc/gitconfig",
  ];
  if (env.GIT_CONFIG_COUNT || env.GIT_CONFIG_PARAMETERS || files.some((file) => holdsCredential(file))) {
    does.risk("secret");
  }
}

/** A submodule's or a linked working tree's `.git` is a file that points to the real folder. */
function ownSettings(does: Does): string[] {
  const { disk, flavour } = does.host;
  const { resolve } = flavour.path;
  const root = findRepository(does).root;
  if (root === undefined) return [resolve(does.cwd ?? "/", "config")];
  const folder = resolve(root, disk.read(resolve(root, ".git"))?.replace("gitdir:", "").trim() ?? ".git");
  const common = disk.read(resolve(folder, "commondir"))?.trim() ?? ".";
  return [resolve(folder, common, "config"), resolve(folder, "config.worktree")];
}
