// There is no skill tool: a skill is used by reading its files.
import type { Effect, FilePath, Use } from "../effects.ts";
import type { Host } from "../host.ts";
import { contains, realPath } from "../paths.ts";
import { named, use } from "./row.ts";

type Folder = { name: string; key: string };
const known = new WeakMap<Host["skills"], Folder[]>();

/** Each skill's folder as it is named and where it really is. */
function foldersOf(host: Host): Folder[] {
  const folders =
    known.get(host.skills) ??
    host.skills.flatMap(({ name, folder }) =>
      [...new Set([host.flavour.path.resolve(folder), realPath(host, folder)])].map((path) => ({
        name,
        key: host.flavour.key(path),
      })),
    );
  known.set(host.skills, folders);
  return folders;
}

function skillsAt(host: Host, { absolute, real }: FilePath): Folder[] {
  // Every read comes here, so a plain comparison goes first.
  const within = (path: string) =>
    foldersOf(host).filter(({ key }) => path.startsWith(key) && contains(host.flavour, key, path));
  return (absolute === real ? [real] : [absolute, real]).map(host.flavour.key).flatMap(within);
}

/** A reading tool needs the skill to be allowed. On any other route, only a rule that names it stops the read. */
export function skillsRead(effects: readonly Effect[], host: Host): Use[] {
  const uses = new Map<string, Use>();
  for (const effect of effects) {
    if (effect.kind !== "read") continue;
    const usage = effect.tools?.includes("read") ? use : named;
    for (const { name } of skillsAt(host, effect.path)) uses.set(name, { ...usage("skill"), targets: [name] });
  }
  return [...uses.values()];
}
