// From a word that a command uses as a path to the files that it names.

import {
  type FilePath,
  isKnown,
  NAMES,
  PLAIN,
  type Sweep,
  shown,
  type Touch,
  UNKNOWN,
  type Unknown,
} from "./effects.ts";
import { expandGlob } from "./glob.ts";
import type { EntryKind } from "./host.ts";
import { below, contains, locate, realPath } from "./paths.ts";
import { changeIgnoreFiles, ignoringNothing, isCopy, kindAt, namesIn, noteWrite, spend, type Trace } from "./trace.ts";
import { escapeGlob } from "./wildcard.ts";

/** A touch without its path. */
export type Access = Omit<Touch, "path" | "tools"> & { makes?: EntryKind };

const USUAL_PATH = 512;
const DEVICE = /^\/dev\/(null|zero|full|u?random|tty|stdout|stderr|fd\/([12]|\d\d+))$/;
/** Opening one of these for writing opens again whatever file the shell has there. */
const INPUT_DEVICE = /^\/dev\/(stdin|fd\/\d)$/;
/** These lead to a place that depends on the process that looks. */
const PER_PROCESS = /^\/(proc\/[^/]+\/(task\/[^/]+\/)?(cwd|root|fd|map_files)|dev\/(fd\/\d+|std(in|out|err)))(\/|$)/;

/** Records that a word is used as a path. Gives the path, if the word names just one. */
export function touch(trace: Trace, cwd: string | undefined, word: string, access: Access): FilePath | undefined {
  if (word === "" || DEVICE.test(word) || (access.kind !== "write" && INPUT_DEVICE.test(word))) return undefined;
  const base = baseOf(trace, cwd, word);
  if (isKnown(word) && base !== undefined) return touchPath(trace, locate(trace.host, base, word), access);

  const names = namesIn(trace, word);
  if (names) touchNames(trace, cwd, names, access);
  else if (base === undefined) unknownPath(trace, word, access, "its folder is known only at run time");
  else if (word.includes(UNKNOWN) || word.includes(NAMES)) unknownPath(trace, word, access);
  else {
    const existing = expandGlob(trace, base, escapeGlob(word).replaceAll(PLAIN, "*"));
    if (!existing) unknownPath(trace, word, access);
    for (const each of [word, ...(existing ?? [])]) touchPath(trace, locate(trace.host, base, each), access);
  }
  return undefined;
}

/** The folder against which a word is resolved, if it is known or does not matter. */
export const baseOf = ({ host }: Trace, cwd: string | undefined, word: string): string | undefined =>
  cwd ?? (host.flavour.path.isAbsolute(word) ? host.project.absolute : undefined);

function unknownPath(trace: Trace, word: string, access: Access, why = "it is known only at run time"): void {
  const { kind, span, run, guessed, passive } = access;
  const effect: Unknown = { kind: "unknown", of: "path", why: `${shown(word)}: ${why}`, word, access: kind };
  trace.effects.push({ ...effect, span, run, guessed: guessed || passive });
  if (kind === "write") changeIgnoreFiles(trace, false);
}

function touchPath(trace: Trace, path: FilePath, access: Access): FilePath {
  const { kind, span, run, by, guessed, passive, makes } = access;
  // Each `cd` in a row of them makes the next path longer, though the text does not grow.
  if (path.absolute.length > USUAL_PATH) spend(trace, path.absolute.length / 16);
  const sweep = access.sweep && sweepAt(trace, path, access.sweep);
  if (PER_PROCESS.test(path.absolute) || (kind !== "list" && meetsNewLink(trace, path, sweep))) {
    unknownPath(trace, path.written, access, "it leads through a link that cannot be followed beforehand");
  }
  trace.effects.push({ kind, path, sweep, span, run, by, guessed, passive });
  if (kind === "write" && !guessed) noteWrite(trace, path, makes);
  if (sweep?.namesFrom) noteCopy(trace, path, realPath(trace.host, sweep.namesFrom), access);
  return path;
}

function meetsNewLink({ host: { flavour }, madeLinks }: Trace, path: FilePath, sweep: Sweep | undefined): boolean {
  const followsLinks = sweep?.followLinks || sweep?.passed;
  return madeLinks.some((link) => {
    if (path.written.split("/").includes("..") || (followsLinks && contains(flavour, path.real, link))) return true;
    return link.endsWith(flavour.path.sep) ? path.absolute.startsWith(link) : contains(flavour, link, path.real);
  });
}

function sweepAt(trace: Trace, path: FilePath, sweep: Sweep): Sweep | undefined {
  if (!sweep.namesFrom && kindAt(trace, path.real) !== "folder") return undefined;
  const current = trace.ignoreFilesChanged ? ignoringNothing(sweep) : sweep;
  return trace.made.size > 0 ? { ...current, afterWrites: true } : current;
}

/** A copy's sweep finds its names on the disk. Those that the call itself has made are added here. */
function noteCopy(trace: Trace, target: FilePath, source: string, access: Access): void {
  const { flavour } = trace.host;
  if (isCopy(trace, source))
    unknownPath(trace, target.written, access, "it is filled from a folder that is itself a copy");
  spend(trace, trace.made.size);
  for (const [folder, entries] of [...trace.made]) {
    const inside = below(flavour, source, folder);
    for (const [name, makes] of inside === undefined ? [] : [...entries]) {
      spend(trace, 1);
      const landing = locate(trace.host, target.absolute, flavour.path.join(inside ?? "", name));
      touchPath(trace, landing, { ...access, sweep: undefined, makes });
    }
  }
  trace.copies = [...(trace.copies ?? []), target.real];
  changeIgnoreFiles(trace, false);
}

function touchNames(trace: Trace, cwd: string | undefined, names: Trace["names"][number], access: Access): void {
  const sweep: Sweep = {
    passed: "split",
    ...names.sweep,
    passedIn: cwd,
    search: undefined,
    wholeFolders: access.sweep !== undefined,
  };
  for (const folder of names.folders) {
    if (cwd === names.cwd || trace.host.flavour.path.isAbsolute(folder))
      touch(trace, cwd, folder, { ...access, sweep });
    else unknownPath(trace, folder, access, "its names are used in another folder");
  }
}
