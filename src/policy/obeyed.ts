// Files that an allowed command, the user's shell or their editor will later obey. `auto` asks before one is written.

import type { FilePath } from "../intent/effects.ts";
import type { Host } from "../intent/host.ts";
import { rememberedByText } from "../intent/memo.ts";
import { below, contains, locate } from "../intent/paths.ts";
import { type Context, once } from "./context.ts";
import { gitPlaces, repositoryAround } from "./git-places.ts";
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
  ["git's hooks", /(^|\/)(\.?lefthook(-local)?\.(ya?ml|toml|json)|\.pre-commit-config\.ya?ml|post-index-change)$/],
  ["a search tool", /(^|\/)\.(ripgreprc|ackrc|ignore|rgignore|agignore)$/],
  ["programs that take its name for an option", /(^|\/)-[^/]+$/],
];

/** Who will obey a file, if anyone. */
export function obeyerOf({ absolute, real }: FilePath, context: Context): string | undefined {
  const { host } = context;
  const { flavour, project } = host;
  for (const each of new Set([absolute, real])) {
    const names = (below(flavour, project.real, each) ?? flavour.key(each)).toLowerCase();
    const found = OBEYED.find(([, pattern]) => pattern.test(names));
    if (found) return found[0];
  }
  const folder = flavour.path.dirname(real);
  const { onPath, ofGit, ofPi, root } = once(context, OBEYED, () => obeyedPlaces(host));
  if (onPath.some((each) => each === folder || contains(flavour, real, each)))
    return "the shell, since its folder is on PATH";
  const isIn = (places: string[]) => places.some((place) => contains(flavour, place, real));
  if (isIn(ofPi)) return "Pi, which loads it as an extension";
  const own = once(context, `repository around ${folder}`, () => repositoryAround(host, folder));
  return isIn(ofGit) || (own !== root && isIn(once(context, `git in ${own}`, () => gitPlaces(host, own))))
    ? "git"
    : undefined;
}

export function obeyedPlaces(host: Host) {
  const root = repositoryAround(host, host.project.real);
  return { root, onPath: writableOnPath(host), ofGit: gitPlaces(host, root), ofPi: listedExtensions(host) };
}

function writableOnPath(host: Host): string[] {
  const { env, flavour, project, temp } = host;
  const roots = [project, ...temp].flatMap(({ absolute, real }) => [absolute, real]);
  const writable = (folder: string) =>
    !flavour.path.isAbsolute(folder) || roots.some((root) => contains(flavour, root, folder));
  const folders = env.PATH?.split(flavour.path.delimiter).filter(writable) ?? [];
  return folders.map((folder) => locate(host, project.absolute, folder).real);
}

/** The extensions and packages that Pi's settings name by path. */
function listedExtensions(host: Host): string[] {
  return [host.agentDir, `${host.project.absolute}/.pi`].flatMap((folder) =>
    pathsInSettings(host.disk.read(`${folder}/settings.json`) ?? "{}").map(
      (entry) => locate(host, folder, expandHome(entry, host.home.absolute)).real,
    ),
  );
}

const pathsInSettings = rememberedByText((text): string[] => {
  try {
    const { extensions = [], packages = [] } = JSON.parse(text.trim());
    const entries: unknown[] = [...extensions, ...packages].map((entry) => entry?.source ?? entry);
    return entries.filter((entry) => typeof entry === "string").filter((entry) => !/^(\w{2,}:|[!-])/.test(entry));
  } catch {
    // Pi loads nothing from settings that it cannot read.
    return [];
  }
}, 8);
