// The real file system, as the engine sees it.

import {
  type Dirent,
  existsSync,
  lstatSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  realpathSync,
  type Stats,
  statSync,
} from "node:fs";
import { type Disk, type Entry, type EntryKind, UNLISTABLE } from "../intent/host.ts";
import { IF_THERE, isSameState, isSettled } from "./watch.ts";

const SMALL_FILE = 1_000_000;

function orNothing<Result>(work: (path: string) => Result): (path: string) => Result | undefined {
  return (path) => {
    try {
      return work(path);
    } catch {
      return undefined;
    }
  };
}

function kindOf(entry: Stats | Dirent): EntryKind {
  if (entry.isFile()) return "file";
  if (entry.isDirectory()) return "folder";
  return entry.isSymbolicLink() ? "link" : "other";
}

const NO_FOLDER: readonly Entry[] = [];
const MAX_KEPT_ENTRIES = 400_000;
const listings = new Map<string, { stats: Stats; entries: Entry[] }>();
let keptEntries = 0;

/** A folder's times change with its entries, so a sweep over an unchanged tree costs one look at each folder. */
const listing = orNothing((folder) => {
  const stats = statSync(folder, IF_THERE);
  const known = listings.get(folder);
  if (!stats?.isDirectory()) return NO_FOLDER;
  if (known && isSameState(known.stats, stats)) return known.entries;
  const entries = readdirSync(folder, { withFileTypes: true }).map((entry) => ({
    name: entry.name,
    kind: kindOf(entry),
  }));
  // Folders without a size, as in /proc or on Windows, do not all keep such times.
  if (stats.size > 0 && isSettled(stats)) {
    keptEntries += entries.length + 1;
    if (keptEntries > MAX_KEPT_ENTRIES) {
      listings.clear();
      keptEntries = entries.length;
    }
    listings.set(folder, { stats, entries });
  }
  return entries;
});

export const disk: Disk = {
  kind: orNothing((path) => {
    const stats = lstatSync(path, IF_THERE);
    return stats && kindOf(stats);
  }),
  // Asking first is quicker than the exception for a missing path.
  real: orNothing((path) => (existsSync(path) ? realpathSync.native(path) : undefined)),
  link: orNothing((path) => (lstatSync(path, IF_THERE)?.isSymbolicLink() ? readlinkSync(path) : undefined)),
  list: (folder) => listing(folder) ?? UNLISTABLE,
  read: orNothing((path) => {
    const stats = statSync(path, IF_THERE);
    if (!stats?.isFile() || stats.size > SMALL_FILE) return undefined;
    // The files in /proc have no size, and reading one may never end.
    return stats.size === 0 ? "" : readFileSync(path, "utf8");
  }),
};
