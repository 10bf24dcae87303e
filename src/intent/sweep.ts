// The files that a sweep reaches.

import type { FilePath, NameTest, Sweep } from "./effects.ts";
import { type Entry, type Host, UNLISTABLE } from "./host.ts";
import { descend, type Ignores, ignoresAbove, ignoresIn, isIgnored } from "./ignores.ts";
import { MAX_SWEEP_ENTRIES } from "./limits.ts";
import { realPath } from "./paths.ts";
import { glob } from "./wildcard.ts";

type Test = (entry: Entry, relative: string) => boolean;

function compile(test: NameTest): Test {
  if ("type" in test) return ({ kind }) => kind === test.type;
  if ("name" in test) {
    const matches = glob(test.name, test.ignoreCase);
    return ({ name }) => matches(name);
  }
  if ("path" in test) {
    const matches = glob(test.path, test.ignoreCase);
    return (_, relative) => matches(relative);
  }
  const tests = ("not" in test ? [test.not] : "all" in test ? test.all : test.any).map(compile);
  if ("all" in test) return (entry, relative) => tests.every((each) => each(entry, relative));
  return (entry, relative) => tests.some((each) => each(entry, relative)) !== "not" in test;
}

/** Tells the plain files that the visitor cares about. `key` is the same for as long as its answers are. */
export type Sieve = { key: object; keeps(real: string): boolean };

type Walk = {
  host: Host;
  root: FilePath;
  sweep: Sweep;
  visit(file: FilePath): void;
  only?: Test;
  prune?: Test;
  always?: Test;
  pending: Folder[];
  entered: Set<string>;
  doubt?: string;
};

/** `real` and `relative` end in a separator. `whole`: no filter applies inside it. */
type Folder = { real: string; relative: string; depth: number; ignores: Ignores; whole: boolean };

/** Visits each file under a swept folder. Gives the reason if the files cannot all be known. */
export function sweepFiles(
  host: Host,
  root: FilePath,
  sweep: Sweep,
  visit: Walk["visit"],
  sieve?: Sieve,
): string | undefined {
  const [only, prune, always] = [sweep.only, sweep.prune, sweep.always].map((test) => test && compile(test));
  const start = sweep.namesFrom ? realPath(host, sweep.namesFrom) : root.real;
  const itself: Entry = { name: host.flavour.path.basename(root.written), kind: "folder" };
  const whole = sweep.wholeFolders === true && (only?.(itself, "") ?? true);
  const ignores = ignoresAbove(host, start, sweep.ignoreFiles ?? []);
  const pending = [{ real: under(host, start, ""), relative: "", depth: 1, ignores, whole }];
  const walk: Walk = {
    host,
    root,
    sweep,
    visit,
    only,
    prune,
    always,
    pending,
    entered: new Set([`${whole} ${start}`]),
  };

  let budget = MAX_SWEEP_ENTRIES;
  for (let folder = pending.pop(); folder; folder = pending.pop()) {
    const entries = host.disk.list(folder.real);
    budget -= entries.length;
    if (budget < 0) return `${root.written}: it holds more than ${MAX_SWEEP_ENTRIES} entries`;
    if (entries === UNLISTABLE && sweep.afterWrites) walk.doubt ??= `${root.written}: a folder in it cannot be listed`;
    folder.ignores = ignoresIn(host, folder.ignores, folder.real, entries);
    const narrowed = sieve && !(sweep.passed && ODD_NAME.test(folder.relative));
    for (const entry of narrowed ? sifted(entries, folder.real, sieve) : entries) meet(entry, folder, walk);
  }
  return walk.doubt;
}

const under = ({ flavour: { path } }: Host, folder: string, name: string) =>
  folder.endsWith(path.sep) ? folder + name : folder + path.sep + name;

const ODD_NAME = /^-|[\s"'\\*?]/;
const siftings = new WeakMap<readonly Entry[], { key: object; kept: Entry[] }>();

/** The disk gives the same list for a folder that has not changed, so most of a large tree is never looked at again. */
function sifted(entries: readonly Entry[], folder: string, { key, keeps }: Sieve): Entry[] {
  const known = siftings.get(entries);
  if (known?.key === key) return known.kept;
  const kept = entries.filter(({ name, kind }) => kind !== "file" || ODD_NAME.test(name) || keeps(folder + name));
  siftings.set(entries, { key, kept });
  return kept;
}

function meet(found: Entry, folder: Folder, walk: Walk): void {
  const { sweep } = walk;
  const relative = folder.relative + found.name;
  // Its bytes are lost in decoding, so the disk cannot be asked about it.
  if (found.kind !== "file" && found.name.includes("\ufffd")) walk.doubt ??= `${relative}: its name is not valid text`;
  let place: Place = { entry: found, real: folder.real + found.name };
  if (sweep.followLinks) place = followed(place, walk);
  if (!folder.whole && isSkipped(place.entry, relative, folder.ignores, walk)) return;
  const taken = folder.whole || !walk.only || walk.only(place.entry, relative);
  const whole = taken && sweep.wholeFolders === true;
  // A command that works through folders enters a link that it is handed by name.
  const { entry, real } = whole ? followed(place, walk) : place;
  if (entry.kind === "folder") enter(entry, real, whole, folder, walk);
  else if (taken) take(entry, relative, real, walk);
}

type Place = { entry: Entry; real: string };

function followed(place: Place, { host }: Walk): Place {
  if (place.entry.kind !== "link") return place;
  const real = realPath(host, place.real);
  return { entry: { name: place.entry.name, kind: host.disk.kind(real) ?? "other" }, real };
}

function isSkipped(entry: Entry, relative: string, ignores: Ignores, { always, sweep }: Walk): boolean {
  if (ignores.distrusted || always?.(entry, relative)) return false;
  return isIgnored(ignores, entry) ?? (sweep.skipHidden === true && entry.name[0] === ".");
}

function enter(entry: Entry, real: string, whole: boolean, parent: Folder, walk: Walk): void {
  const { host, sweep, entered } = walk;
  const relative = parent.relative + entry.name;
  if (!whole && (parent.depth >= (sweep.maxDepth ?? Number.POSITIVE_INFINITY) || walk.prune?.(entry, relative))) return;
  if ((sweep.followLinks || sweep.wholeFolders) && entered.size === entered.add(`${whole} ${real}`).size) return;
  const ignores = descend(parent.ignores, entry.name);
  walk.pending.push({ real: under(host, real, ""), relative: `${relative}/`, depth: parent.depth + 1, ignores, whole });
}

function take(entry: Entry, relative: string, found: string, walk: Walk): void {
  const { host, root, sweep, visit } = walk;
  const absolute = under(host, root.absolute, relative);
  const written = under(host, root.written, relative);
  // A search passes over links. Another command that is handed one opens its target.
  if (entry.kind !== "link" || !sweep.search)
    visit({ written, absolute, real: sweep.namesFrom ? realPath(host, absolute) : found });
  if (entry.kind === "link" && sweep.passed) visit({ written, absolute, real: realPath(host, found) });
  if (sweep.passed && ODD_NAME.test(relative) && isMisread(relative, walk)) {
    walk.doubt ??= `${written}: this name would be misread as an argument`;
  }
}

/** A name that is passed on as text may be taken for an option, a glob or several other names. */
function isMisread(relative: string, { host, root, sweep }: Walk): boolean {
  if (relative[0] === "-" && root.written === ".") return true;
  if (sweep.passed === "whole") return false;
  const [first = "", ...rest] = relative.split(/\s/);
  const exists = (folder: string, piece: string) =>
    piece !== "" && host.disk.kind(host.flavour.path.resolve(folder, piece));
  const others = rest.some((piece) => piece[0] === "-" || exists(sweep.passedIn ?? root.absolute, piece));
  return /["'\\*?]/.test(relative) || others || Boolean(rest.length > 0 && exists(root.absolute, first));
}
