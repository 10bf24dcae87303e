// Self-protection: what configures Pi or the gate, or is loaded by them.

import type { FilePath, Touch } from "../intent/effects.ts";
import type { Host } from "../intent/host.ts";
import { below, contains, realPath } from "../intent/paths.ts";
import { type Context, once } from "./context.ts";
import type { Policy } from "./types.ts";

const GUARDED_NAME = /(^|\/)\.(pi|agents)(\/|$)/i;
const CHANGES_ACCESS = /^(ch(mod|own|grp|attr|flags)|setfacl)$/;
const CODE_CACHES = ["jiti", "node-compile-cache"];

/** The real paths of what is guarded. People keep parts of it elsewhere, behind links. */
export function guardedPlaces(host: Host, policy: Policy): string[] {
  const { disk, agentDir, project, home, temp } = host;
  const { join } = host.flavour.path;
  const existing = [agentDir, `${project.real}/.pi`, `${project.real}/.agents`, `${home.real}/.agents`].filter(
    disk.kind,
  );
  const linksIn = (folder: string, deeper: boolean): string[] =>
    disk.list(folder).flatMap(({ name, kind }) => {
      if (kind === "link") return realPath(host, join(folder, name));
      return deeper && /^(extensions|agents|skills)$/.test(name) ? linksIn(join(folder, name), false) : [];
    });
  return [
    agentDir,
    ...existing.flatMap((folder) => [realPath(host, folder), ...linksIn(folder, true)]),
    ...temp.flatMap(({ real }) => CODE_CACHES.map((name) => join(real, name))),
    ...host.ownFolders,
    ...host.piFolders,
    ...policy.files,
    ...(policy.untrusted?.files ?? []),
  ];
}

const placesOf = (context: Context) => once(context, guardedPlaces, () => guardedPlaces(context.host, context.policy));

export function isGuarded({ absolute, real }: FilePath, context: Context): boolean {
  const { flavour, project } = context.host;
  const named = (path: string, root: string) => GUARDED_NAME.test(below(flavour, root, path) ?? flavour.key(path));
  return named(absolute, project.absolute) || named(real, project.real) || isInGuardedPlace(real, context);
}

export const isInGuardedPlace = (real: string, context: Context): boolean =>
  placesOf(context).some((place) => contains(context.host.flavour, place, real));

/** Whether a write changes something guarded. `some`: it depends on which files its sweep takes. */
export function guardOf(touch: Touch, context: Context): "all" | "some" | undefined {
  if (isGuarded(touch.path, context)) return "all";
  if (!reachesGuarded(touch, context)) return undefined;
  const { sweep } = touch;
  return sweep?.only || sweep?.namesFrom || sweep?.ignoreFiles ? "some" : "all";
}

/** Whether a write is to a folder above something guarded, in a way that can remove or replace that. */
function reachesGuarded({ path, sweep, guessed, run }: Touch, context: Context): boolean {
  const { disk, flavour } = context.host;
  const above = placesOf(context).filter(
    (place) => contains(flavour, path.real, place) || contains(flavour, path.absolute, place),
  );
  if (above.length === 0 || guessed) return false;
  const changesAccess = context.intent.effects.some(
    (each) => each.kind === "run" && each.id === run && CHANGES_ACCESS.test(each.program),
  );
  return disk.kind(path.absolute) !== "folder" || ((sweep !== undefined || changesAccess) && above.some(disk.kind));
}

/** Whether the known parts of a path point at something guarded, or the command names such a thing elsewhere. */
export const mentionsGuarded = (word: string, context: Context): boolean =>
  namesGuarded(word) ||
  once(context, namesGuarded, () => namesGuarded(context.intent.command ?? "")) ||
  isInGuardedPlace(word.split("\0", 1)[0] || "/", context);

const namesGuarded = (text: string) => GUARDED_NAME.test(text.replace(/[\0\s"'=();|&]/g, "/"));
