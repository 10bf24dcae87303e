// What git obeys outside `.git`: its hooks, wherever they are kept, and the files that its config includes or runs.

import type { Host } from "../intent/host.ts";
import { locate, realPath } from "../intent/paths.ts";
import { expandHome } from "./rules.ts";

/** The nearest folder that holds a `.git`, or else the root. */
export function repositoryAround({ disk, flavour: { path } }: Host, folder: string): string {
  let root = folder;
  while (!disk.kind(path.join(root, ".git")) && path.dirname(root) !== root) root = path.dirname(root);
  return root;
}

const MAX_CONFIGS = 20;
const NAMES_A_FILE =
  /^[ \t]*(hookspath|path|fsmonitor|external|textconv|clean|smudge|process|program|pager|command)[ \t]*=[ \t]*"?([^"\n;#]+)/gim;

export function gitPlaces(host: Host, root: string): string[] {
  const { disk, home, env } = host;
  const { path } = host.flavour;
  const pointer = /^gitdir: (.*)/.exec(disk.read(path.join(root, ".git")) ?? "")?.[1];
  const gitFolder = path.resolve(root, pointer?.trim() ?? ".git");
  const common = path.resolve(gitFolder, (pointer && disk.read(path.join(gitFolder, "commondir"))?.trim()) || ".");
  const hooks = path.join(common, "hooks");
  const linkedHooks = disk.list(hooks).flatMap(({ name, kind }) => (kind === "link" ? path.join(hooks, name) : []));
  const places = [...(pointer ? [common] : []), ...(disk.link(hooks) ? [hooks] : []), ...linkedHooks];
  const configs = [
    path.join(common, "config"),
    path.join(gitFolder, "config.worktree"),
    env.GIT_CONFIG_GLOBAL ?? path.join(home.absolute, ".gitconfig"),
    path.join(env.XDG_CONFIG_HOME ?? path.join(home.absolute, ".config"), "git/config"),
    "/etc/gitconfig",
  ];
  return [...places, ...namedInConfigs(host, root, configs)].map((place) => realPath(host, place));
}

function namedInConfigs(host: Host, root: string, configs: string[]): string[] {
  const named: string[] = [];
  for (const config of configs) {
    const text = host.disk.read(config);
    if (text !== undefined) named.push(config);
    for (const [, key = "", value = ""] of text?.matchAll(NAMES_A_FILE) ?? []) {
      const isInclude = key.toLowerCase() === "path";
      const base = isInclude ? host.flavour.path.dirname(config) : root;
      const files = filesIn(key, value).map(
        (word) => locate(host, base, expandHome(word, host.home.absolute)).absolute,
      );
      named.push(...files);
      if (isInclude && configs.length < MAX_CONFIGS) configs.push(...files);
    }
  }
  return named;
}

const filesIn = (key: string, value: string) =>
  /path$/i.test(key) ? [value.trim()] : value.split(/\s+/).filter((word) => /[./]/.test(word) && !/^\.\/?$/.test(word));
