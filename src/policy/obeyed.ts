// Files that an allowed command, the user's shell or their editor will later obey. `auto` asks before one is written.

import { searchPath } from "../intent/commands/program.ts";
import type { FilePath } from "../intent/effects.ts";
import type { Host } from "../intent/host.ts";
import { below, contains, locate } from "../intent/paths.ts";
import { type Context, once } from "./context.ts";
import { expandHome } from "./rules.ts";

const OBEYED: [by: string, names: RegExp][] = [
  ["git", /(^|\/)(\.git|git~\d|\.gitconfig|\.gitmodules|\.husky|\.githooks)(\/|$)/],
  ["git, which takes a folder with a HEAD for a repository", /(^|\/)head$/],
  ["the shell", /(^|\/)\.(envrc|direnv|autoenv\w*|profile|(bash|zsh|z)(rc|env|_?profile|_?login|_aliases))(\/|$)/],
  [
    "an editor",
    /(^|\/)(\.(vscode|idea|zed|helix|devcontainer|exrc|vimrc|nvimrc|nvim\.lua|dir-locals\.el)|[^/]*\.code-workspace)(\/|$)/,
  ],
  [
    "another agent",
    /(^|\/)(\.(claude|cursor|codex|gemini|opencode|windsurf|continue|mcp\.json|aider\.conf\.yml)|opencode\.jsonc?)(\/|$)/,
  ],
  ["a search tool", /(^|\/)\.(ripgreprc|ackrc)$/],
];

/** Who will obey a file, if anyone. */
export function obeyerOf(path: FilePath, context: Context): string | undefined {
  const { host } = context;
  for (const each of new Set([path.absolute, path.real])) {
    const names = (below(host.flavour, host.project.real, each) ?? host.flavour.key(each)).toLowerCase();
    const found = OBEYED.find(([, pattern]) => pattern.test(names));
    if (found) return found[0];
  }
  const { onPath, ofGit } = once(context, OBEYED, () => obeyedPlaces(host));
  if (
    onPath.some(
      (folder) => contains(host.flavour, path.real, folder) || folder === host.flavour.path.dirname(path.real),
    )
  ) {
    return "the shell, since its folder is on PATH";
  }
  return ofGit.some((place) => contains(host.flavour, place, path.real)) ? "git" : undefined;
}

export function obeyedPlaces(host: Host) {
  const { env, flavour, project, temp } = host;
  const relative = (env.PATH ?? "").split(flavour.path.delimiter).filter((folder) => !flavour.path.isAbsolute(folder));
  const writable = (folder: string) =>
    [project, ...temp].some(({ absolute, real }) => [absolute, real].some((root) => contains(flavour, root, folder)));
  const folders = [...searchPath(host).filter(writable), ...(env.PATH ? relative : [])];
  const onPath = folders.map((folder) => locate(host, project.absolute, folder).real);
  return { onPath, ofGit: gitPlaces(host) };
}

const MAX_INCLUDES = 20;

/** git's hooks folder and the files that its config includes or runs, wherever the config puts them. */
function gitPlaces(host: Host): string[] {
  const { disk, home, env } = host;
  const { path } = host.flavour;
  let root = host.project.real;
  while (!disk.kind(path.join(root, ".git")) && path.dirname(root) !== root) root = path.dirname(root);
  const pointer = /^gitdir: (.*)/.exec(disk.read(path.join(root, ".git")) ?? "")?.[1];
  const gitFolder = path.resolve(root, pointer?.trim() ?? ".git");
  const common = path.resolve(gitFolder, (pointer && disk.read(path.join(gitFolder, "commondir"))?.trim()) || ".");
  const configs = [
    path.join(common, "config"),
    env.GIT_CONFIG_GLOBAL ?? path.join(home.absolute, ".gitconfig"),
    path.join(env.XDG_CONFIG_HOME ?? path.join(home.absolute, ".config"), "git/config"),
  ];
  const places = pointer ? [common] : [];
  for (const config of configs) {
    const text = disk.read(config);
    if (text === undefined) continue;
    places.push(locate(host, root, config).real);
    for (const [, key = "", value = ""] of text.matchAll(
      /^\s*(hookspath|path|fsmonitor|external|textconv|clean|command)\s*=\s*"?([^"\n;#]+)/gim,
    )) {
      const isInclude = key.toLowerCase() === "path";
      for (const word of /path$/i.test(key) ? [value.trim()] : value.split(/\s+/).filter((each) => /[./]/.test(each))) {
        const { real } = locate(host, isInclude ? path.dirname(config) : root, expandHome(word, home.absolute));
        places.push(real);
        if (isInclude && configs.length < MAX_INCLUDES) configs.push(real);
      }
    }
  }
  return places;
}
