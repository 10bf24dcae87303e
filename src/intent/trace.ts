// The effects found so far in one call, and the files that the call has changed on the way.

import { type Declared, type Effect, type FilePath, NAMES, type Sweep } from "./effects.ts";
import type { EntryKind, Host } from "./host.ts";
import { exceed, MAX_PATH, TOO_MUCH_WORK } from "./limits.ts";
import { contains, kindOf } from "./paths.ts";

export type Trace = {
  host: Host;
  declared: Declared;
  effects: Effect[];
  runs: number;
  stepsLeft: number;
  /** What the words that hold `NAMES` stand for. */
  names: { folders: readonly string[]; cwd: string | undefined; sweep: Sweep }[];
  /** The entries that the call writes, by their real folder. The disk does not show them yet. */
  made: Map<string, Map<string, EntryKind>>;
  madeLinks: string[];
  /** What the call puts in `.gitignore` and its like cannot be known, so sweeps ignore nothing. */
  ignoreFilesChanged?: "from here" | "throughout";
  /** The folders that the call fills from other folders. */
  copies?: readonly string[];
};

export function spend(trace: Trace, steps: number): void {
  trace.stepsLeft -= steps;
  if (trace.stepsLeft < 0) exceed(TOO_MUCH_WORK);
}

export function namesOf(trace: Trace, names: Trace["names"][number]): string {
  return `${NAMES}${trace.names.push(names) - 1}${NAMES}`;
}

/** The sweep that a word stands for, if that is all of the word. */
export const namesIn = (trace: Trace, word: string): Trace["names"][number] | undefined =>
  /^\x02\d+\x02$/.test(word) ? trace.names[Number(word.slice(1, -1))] : undefined;

const IGNORE_FILE = /(^|[\\/])(\.\w*ignore|exclude|ignore)$/i;

export function noteWrite(trace: Trace, { absolute, real }: FilePath, makes: EntryKind | undefined): void {
  const { path } = trace.host.flavour;
  if (real.length > MAX_PATH) return;
  if (IGNORE_FILE.test(real) || IGNORE_FILE.test(absolute)) changeIgnoreFiles(trace);
  if (makes === "link") trace.madeLinks.push(real);
  // A link that is written may be replaced, so what lies under its name is no longer known.
  if (absolute !== real && trace.host.disk.link(absolute)) trace.madeLinks.push(`${absolute}${path.sep}`);
  let kind = makes ?? kindAt(trace, real) ?? "file";
  for (let entry = real; path.dirname(entry) !== entry; entry = path.dirname(entry)) {
    const folder = path.dirname(entry);
    const known = trace.made.get(folder);
    trace.made.set(folder, (known ?? new Map()).set(path.basename(entry), kind));
    if (known || trace.host.disk.kind(folder)) break;
    kind = "folder";
  }
}

export const ignoringNothing = (sweep: Sweep): Sweep =>
  sweep.ignoreFiles ? { ...sweep, ignoreFiles: [], skipHidden: false } : sweep;

/** In a loop or beside a background job, a sweep that stands before the change may run after it. */
export function changeIgnoreFiles(trace: Trace, earlierSweepsToo = true): void {
  if (earlierSweepsToo && trace.ignoreFilesChanged !== "throughout") {
    for (const effect of trace.effects)
      if ("sweep" in effect && effect.sweep) effect.sweep = ignoringNothing(effect.sweep);
    trace.ignoreFilesChanged = "throughout";
  }
  trace.ignoreFilesChanged ??= "from here";
}

/** Whether a folder's entries come from a copy that the call makes, so that the disk does not show them. */
export const isCopy = ({ host, copies }: Trace, real: string): boolean =>
  copies?.some((copy) => contains(host.flavour, copy, real)) ?? false;

function madeAt({ host, made }: Trace, real: string): EntryKind | undefined {
  return made.size === 0 ? undefined : made.get(host.flavour.path.dirname(real))?.get(host.flavour.path.basename(real));
}

/** What is at a path by now, links followed. A write may fail, so a folder is taken to stay one. */
export function kindAt(trace: Trace, path: string): EntryKind | undefined {
  const onDisk = kindOf(trace.host, path);
  return onDisk === "folder" ? onDisk : (madeAt(trace, path) ?? onDisk);
}

/** Whether the call has written, and so perhaps removed, this path or a folder above it. */
export function wasChanged(trace: Trace, real: string): boolean {
  const parent = trace.host.flavour.path.dirname(real);
  return trace.made.size > 0 && parent !== real && (madeAt(trace, real) !== undefined || wasChanged(trace, parent));
}
