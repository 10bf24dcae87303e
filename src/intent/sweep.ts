// The files that a sweep reaches.

import type { FilePath, NameTest, Sweep } from "./effects.ts";
import type { Entry, Host } from "./host.ts";
import { descend, type Ignores, ignoresAbove, ignoresIn, isIgnored } from "./ignores.ts";
import { MAX_SWEEP_ENTRIES } from "./limits.ts";
import { realPath } from "./paths.ts";
import { glob } from "./wildcard.ts";

type Test = (entry: Entry, relative: string) => boolean;

function compile(test: NameTest): Test {
  if ("type" in test) return ({ kind }) => kind === test.type;
  if ("name" in test || "path" in test) {
    const byName = "name" in test;
    const matches = glob("name" in test ? test.name : test.path, test.ignoreCase);
    return ({ name }, relative) => matches(byName ? name : relative);
  }
  const tests = ("not" in test ? [test.not] : "all" in test ? test.all : test.any).map(compile);
  if ("all" in test) return (entry, relative) => tests.every((each) => each(entry, relative));
  return (entry, relative) => tests.some((each) => each(entry, relative)) !== "not" in test;
}

type Folder = { real: string; relative: string; depth: number; ignores: Ignores; whole: boolean };

/** Visits each file under a swept folder. Gives the reason if the files cannot all be known. */
export function sweepFiles(
  host: Host,
  root: FilePath,
  sweep: Sweep,
  visit: (file: FilePath) => void,
): string | undefined {
  const { disk, flavour } = host;
  const [only, prune, always] = [sweep.only, sweep.prune, sweep.always].map((test) => test && compile(test));
  const under = (folder: string, name: string) =>
    (folder.endsWith(flavour.path.sep) ? folder : folder + flavour.path.sep) + name;
  const start = sweep.namesFrom ? realPath(host, sweep.namesFrom) : root.real;
  const rootTaken =
    sweep.wholeFolders && (only?.({ name: flavour.path.basename(root.written), kind: "folder" }, "") ?? true);
  const ignores = ignoresAbove(host, start, sweep.ignoreFiles ?? []);
  const pending: Folder[] = [{ real: start, relative: "", depth: 1, ignores, whole: Boolean(rootTaken) }];
  const entered = new Set([start]);
  let budget = MAX_SWEEP_ENTRIES;
  let doubt: string | undefined;

  function isSkipped(entry: Entry, relative: string, inForce: Ignores): boolean {
    if (always?.(entry, relative)) return false;
    return isIgnored(inForce, entry) ?? (sweep.skipHidden === true && entry.name[0] === ".");
  }

  function take(entry: Entry, relative: string, real: string): void {
    const absolute = under(root.absolute, relative);
    const file = {
      written: under(root.written, relative),
      absolute,
      real: sweep.namesFrom ? realPath(host, absolute) : real,
    };
    // A search passes over links. Another command that is handed one opens its target.
    if (entry.kind !== "link" || !sweep.search) visit(file);
    if (entry.kind === "link" && sweep.passed) visit({ ...file, real: realPath(host, real) });
    if (sweep.passed) doubt ??= misreadAsArguments(host, file, root, sweep);
  }

  for (let folder = pending.pop(); folder; folder = pending.pop()) {
    const entries = disk.list(folder.real);
    budget -= entries.length;
    if (budget < 0) return `${root.written}: it holds more than ${MAX_SWEEP_ENTRIES} entries`;
    const inForce = ignoresIn(host, folder.ignores, folder.real, entries);
    for (let entry of entries) {
      const relative = folder.relative + entry.name;
      let real = under(folder.real, entry.name);
      if (entry.kind === "link" && sweep.followLinks) {
        real = realPath(host, real);
        entry = { name: entry.name, kind: disk.kind(real) ?? "other" };
      }
      if (!folder.whole && isSkipped(entry, relative, inForce)) continue;
      const taken = () => folder.whole || (only?.(entry, relative) ?? true);
      if (entry.kind !== "folder") {
        if (taken()) take(entry, relative, real);
        continue;
      }
      const whole = sweep.wholeFolders === true && taken();
      const closed = folder.depth >= (sweep.maxDepth ?? Number.POSITIVE_INFINITY) || prune?.(entry, relative);
      if ((closed && !whole) || (sweep.followLinks && entered.has(real))) continue;
      if (sweep.followLinks) entered.add(real);
      pending.push({
        real,
        relative: `${relative}/`,
        depth: folder.depth + 1,
        ignores: descend(inForce, entry.name),
        whole,
      });
    }
  }
  return doubt;
}

/** A name that is passed on as text may be taken for an option, a glob or several other names. */
function misreadAsArguments(
  host: Host,
  file: FilePath,
  root: FilePath,
  { passed, passedIn = root.absolute }: Sweep,
): string | undefined {
  const name = file.written.slice(root.written.length + 1);
  const pieces = passed === "split" ? name.split(/\s/) : [name];
  const isOther = (piece: string, index: number) =>
    (piece[0] === "-" && (index > 0 || root.written === ".")) ||
    (passed === "split" && /["'\\*?]/.test(piece)) ||
    (pieces.length > 1 &&
      piece !== "" &&
      host.disk.kind(host.flavour.path.resolve(index === 0 ? root.absolute : passedIn, piece)) !== undefined);
  return pieces.some(isOther) ? `${file.written}: this name would be misread as an argument` : undefined;
}
