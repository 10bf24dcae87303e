// git's folder must be writable, yet the user's own git runs what a few files in it say.

import { chmodSync, lstatSync, renameSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import type { Host } from "../intent/host.ts";
import { remembered } from "../intent/memo.ts";
import { contains, locate } from "../intent/paths.ts";

/** `own` differs from `common` in a linked worktree. */
export type Repository = { root: string; own: string; common: string };

/** Where a `.git` or `commondir` leads. */
function targetOf(host: Host, pointer: string): string {
  const text = host.disk.read(pointer)?.replace(/^gitdir: |[\r\n]+$/g, "");
  return locate(host, dirname(pointer), text ?? basename(pointer)).real;
}

const atStart = remembered((host: Host) => ({ common: findRepository(host)?.common }));

/** Its folder becomes writable. Confined code can write a `.git` too, so a new one counts only in the project. */
export function repositoryOf(host: Host): Repository | undefined {
  const found = findRepository(host);
  const isKnown = found?.common === atStart(host).common;
  return found && (isKnown || contains(host.flavour, host.project.real, found.common)) ? found : undefined;
}

function findRepository(host: Host): Repository | undefined {
  const { disk } = host;
  let root = host.project.real;
  while (!disk.kind(join(root, ".git"))) {
    if (dirname(root) === root) return undefined;
    root = dirname(root);
  }
  const own = targetOf(host, join(root, ".git"));
  const common = disk.kind(join(own, "commondir")) ? targetOf(host, join(own, "commondir")) : own;
  return disk.kind(join(common, "HEAD")) && disk.kind(join(common, "objects")) ? { root, own, common } : undefined;
}

/** What steers git in some repositories, their worktrees and their submodules. */
export type Controls = {
  folders: Set<string>;
  configs: string[];
  hooks: string[];
  /** Each `.git` file and `commondir`, with the folder that it leads to. */
  pointers: Map<string, string>;
};

/** Links are never followed: what is found here may be renamed. */
export function controlsOf(host: Host, repositories: string[]): Controls {
  const { disk } = host;
  const controls: Controls = { folders: new Set(), configs: [], hooks: [], pointers: new Map() };
  const point = (pointer: string) => controls.pointers.set(pointer, targetOf(host, pointer));
  function enter(folder: string): void {
    controls.folders.add(folder);
    const present = (...names: string[]) => names.map((name) => join(folder, name)).filter(disk.kind);
    controls.configs.push(...present("config", "config.worktree"));
    controls.hooks.push(...present("hooks"));
    present("commondir").forEach(point);
    present("worktrees", "modules").forEach(search);
  }
  function search(folder: string): void {
    if (disk.kind(folder) !== "folder") return;
    if (disk.kind(join(folder, "HEAD")) && !/\/(worktrees|modules)$/.test(folder)) enter(folder);
    else for (const { name } of disk.list(folder)) search(join(folder, name));
  }
  for (const path of new Set(repositories)) {
    if (disk.kind(path) === "folder") enter(path);
    else point(path);
  }
  return controls;
}

const OWNER_READS = 0o400;
const OWNER_WRITES = 0o200;

/** The lines that `git init`, `clone` and `submodule` write, and an author. None starts a program. */
const PLAIN_LINE =
  /^\s*(\[(core|remote|branch|user|submodule|extensions)( "[^"\\]*")?\]|(repositoryformatversion|filemode|bare|logallrefupdates|ignorecase|precomposeunicode|symlinks|worktree|sparsecheckout(cone)?|url|fetch|mirror|tagopt|promisor|partialclonefilter|remote|merge|name|email|active|objectformat|refstorage|worktreeconfig|relativeworktrees) ?=[^\\\r]*)?$/i;

/**
 * No mount can cover a repository that does not exist yet. So whatever a command has added that could make
 * git start a program is renamed. Gives the new names.
 */
export function disarm(host: Host, before: Controls, after: Controls): string[] {
  const { disk } = host;
  const isPlain = (config: string) =>
    disk.kind(config) === "file" &&
    disk
      .read(config)
      ?.split("\n")
      .every((line) => PLAIN_LINE.test(line));
  const hasOnlySamples = (hooks: string) =>
    disk.kind(hooks) === "folder" &&
    (lstatSync(hooks).mode & OWNER_READS) !== 0 &&
    disk.list(hooks).every(({ name }) => name.endsWith(".sample"));
  const armed = [
    ...after.configs.filter((config) => !before.configs.includes(config) && !isPlain(config)),
    ...after.hooks.filter((hooks) => !before.hooks.includes(hooks) && !hasOnlySamples(hooks)),
    ...[...after.pointers]
      .filter(([pointer, target]) => before.pointers.get(pointer) !== target && !after.folders.has(target))
      .map(([pointer]) => pointer),
  ];
  return [...new Set(armed)].map((path) => {
    let aside = `${path}.disabled`;
    while (disk.kind(aside)) aside += "~";
    // The command may have locked the folder behind it.
    const { mode } = lstatSync(dirname(path));
    if (!(mode & OWNER_WRITES)) chmodSync(dirname(path), mode | OWNER_WRITES);
    renameSync(path, aside);
    return aside;
  });
}
