import { isUtf8 } from "node:buffer";
import { lstatSync, readdirSync, readFileSync, realpathSync, type Stats, statSync } from "node:fs";
import { dirname } from "node:path";
import type { Fault } from "./tree.ts";

export type FileText = { path: string; real: string; text: string; fault?: Fault };

/** What was at each path that a config was built from: nothing, a file or folder, or something to look at again. */
export type Seen = Map<string, Stats | "missing" | "unsure">;

const MAX_BYTES = 1_000_000;
export const IF_THERE = { throwIfNoEntry: false };

function isMissing(path: string): boolean {
  try {
    return !lstatSync(path, IF_THERE);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "ENOTDIR";
  }
}

/** File times advance in ticks, so a second edit within the tick of the first could go unseen. */
export function isSettled({ ctimeMs }: Stats): boolean {
  const tick = ctimeMs % 1000 === 0 ? 2000 : 20;
  return Math.abs(Date.now() - ctimeMs) > tick;
}

/** Notes the state of a path. It throws if something is there that cannot be reached. */
function look(path: string, seen: Seen): Stats | undefined {
  if (isMissing(path)) {
    // One look at the highest missing folder stands for all the files below it.
    let highest = path;
    while (dirname(highest) !== highest && isMissing(dirname(highest))) highest = dirname(highest);
    seen.set(highest, "missing");
    return undefined;
  }
  seen.set(path, "unsure");
  const stats = statSync(path);
  if (isSettled(stats)) seen.set(path, stats);
  return stats;
}

export const isSameState = (before: Stats, now: Stats): boolean =>
  now.ctimeMs === before.ctimeMs &&
  now.mtimeMs === before.mtimeMs &&
  now.size === before.size &&
  now.ino === before.ino;

function isSame(path: string, before: Stats): boolean {
  try {
    return isSameState(before, statSync(path));
  } catch {
    return false;
  }
}

export function isUnchanged(seen: Seen): boolean {
  for (const [path, before] of seen) {
    if (before === "unsure" || !(before === "missing" ? isMissing(path) : isSame(path, before))) return false;
  }
  return true;
}

export const unusable = (path: string, message: string, suggestion: string): FileText => ({
  path,
  real: path,
  text: "",
  fault: { message, suggestion },
});

export function readText(path: string, seen: Seen = new Map()): FileText | undefined {
  try {
    const stats = look(path, seen);
    if (!stats) return undefined;
    if (!stats.isFile()) return unusable(path, "it is not a regular file", "Replace it with one.");
    if (stats.size > MAX_BYTES) return unusable(path, "it is over the limit of 1 MB", "Shorten it.");
    const bytes = readFileSync(path);
    const found = { path, real: realpathSync.native(path), text: new TextDecoder().decode(bytes) };
    if (isUtf8(bytes) && !bytes.includes(0)) return found;
    return { ...found, fault: { message: "it is not UTF-8 text", suggestion: "Save it as UTF-8." } };
  } catch (error) {
    seen.set(path, "unsure");
    const { code } = error as NodeJS.ErrnoException;
    return unusable(path, `it cannot be read (${code})`, "Check its permissions and, if it is a link, its target.");
  }
}

/** The entries of a folder, if it is one that can be listed. */
export function listFolder(path: string, seen: Seen) {
  try {
    return look(path, seen)?.isDirectory() ? readdirSync(path, { withFileTypes: true }) : undefined;
  } catch {
    return undefined;
  }
}
