// git's operands: revisions, `REV:path`, and pathspecs with their globs and magic.

import { isKnown, type NameTest, PLAIN, type Sweep, UNKNOWN } from "../../../effects.ts";
import type { Args, Does } from "../../row.ts";
import { fromRoot } from "./repository.ts";

export const EVERY_FILE: Sweep = { prune: { name: ".git" } };
export const UNIGNORED: Sweep = { ...EVERY_FILE, ignoreFiles: [".gitignore"] };

/** A path, and the pattern that picks files under it. */
type Pathspec = { path: string; glob?: string; excludes: boolean; ignoreCase: boolean };
type Selection = { path: string; sweep: Sweep; globbed: boolean };

const WILDCARD = /[*?[\\]/;

function parsePathspec(does: Does, word: string): Pathspec {
  const [prefix = "", long = "", short = ""] = /^:(?:\(([^)]*)\)|([/!^]*):?)/.exec(word) ?? [];
  const magic = long.split(",");
  const ignoreCase = magic.includes("icase");
  const excludes = magic.includes("exclude") || /[!^]/.test(short);
  const pattern = word.slice(prefix.length);
  const wildcard = ignoreCase ? 0 : pattern.search(WILDCARD);
  const split = wildcard < 0 || !isKnown(pattern) ? pattern.length : pattern.lastIndexOf("/", wildcard) + 1;
  const path = pattern.slice(0, split);
  const glob = pattern.slice(split).replaceAll("**/", "*") || undefined;
  const top = magic.includes("top") || short.includes("/");
  // Under `glob` a star stops at slashes and under `attr` more must hold, so ours would leave out too much.
  if (excludes && /glob|attr|literal/.test(long)) return { path: UNKNOWN, excludes, ignoreCase };
  return { path: top ? fromRoot(does, path) : path || ".", glob, excludes, ignoreCase };
}

const withAllBelow = (path: string, ignoreCase: boolean): NameTest => ({
  any: [
    { path, ignoreCase },
    { path: `${path}/*`, ignoreCase },
  ],
});

/** An excluding pathspec as a test on the entries of a folder. None where it cannot be put that way. */
function exclusion(does: Does, folder: string, { path, glob, ignoreCase }: Pathspec): NameTest[] {
  const from = does.absolute(folder);
  const to = does.absolute(path);
  if (from === undefined || to === undefined) return [];
  const relative = does.host.flavour.path.relative(from, to).replaceAll("\\", "/");
  const fromAbove = /^\.\.(\/\.\.)*$/.test(relative) && glob?.startsWith("*");
  const pattern = [fromAbove ? "" : relative, glob].filter(Boolean).join("/") || "*";
  return [{ not: glob ? { path: pattern, ignoreCase } : withAllBelow(pattern, false) }];
}

/** What pathspecs select. With none that includes anything, that is the working folder. */
export function select(does: Does, words: readonly string[], sweep: Sweep): Selection[] {
  const specs = words.map((word) => parsePathspec(does, word));
  const included = specs.filter((spec) => !spec.excludes);
  const excluded = specs.filter((spec) => spec.excludes);
  if (included.length === 0) included.push(parsePathspec(does, "."));
  return included.map(({ path, glob, ignoreCase }) => {
    const all = excluded.flatMap((spec) => exclusion(does, path, spec));
    if (glob) all.push(withAllBelow(glob, ignoreCase));
    return { path, sweep: all.length > 0 ? { ...sweep, only: { all } } : sweep, globbed: glob !== undefined };
  });
}

/** The operands that are pathspecs. Before `--`, git takes a word for one only if it is a file or a pattern. */
export function pathspecsAmong({ operands, beforeDashes }: Args, does: Does, from = 0): string[] {
  if (beforeDashes !== undefined) return operands.slice(Math.max(from, beforeDashes));
  return operands.slice(from).filter((word) => {
    if (!isKnown(word)) return !isKnown(word.replaceAll(PLAIN, ""));
    return /^:[(!^/]|^[^:{]*[*?[]/.test(word) || does.kind(word) !== undefined;
  });
}

/** Only names and history are shown. */
export function listPathspecs(does: Does, words: readonly string[]): void {
  if (words.length > 0) for (const { path } of select(does, words, {})) does.list(path);
}

/** Contents are shown, but only those that git tracks, so a named folder is not swept. */
export function readPathspecs(does: Does, words: readonly string[]): void {
  if (words.length === 0) return;
  for (const { path, sweep, globbed } of select(does, words, UNIGNORED)) does.read(path, globbed ? sweep : undefined);
}

export function writePathspecs(does: Does, words: readonly string[], files: Sweep): void {
  for (const { path, sweep } of select(does, words, files)) does.write(path, { sweep });
}

/** Reads the path of each `REV:path` and `:STAGE:path`. */
export function readObjects(does: Does, words: readonly string[]): void {
  for (const word of words) {
    const path = /^(?::[0-3]:|:(?![/(!^])|(?:[^:{]|\{[^}]*\})+:)(.*)/s.exec(word)?.[1];
    if (path !== undefined) does.read(/^\.\.?\//.test(path) ? path : fromRoot(does, path));
  }
}

/** Prints the names that pathspecs select, for `xargs` or a loop to take. */
export function printNames(does: Does, words: readonly string[], files: Sweep): void {
  const selected = select(does, words, files);
  does.prints(selected.map(({ path, sweep }) => `${does.names([path], sweep)}\n`).join(""));
}

/** The operands, and an unknown one where more come from a file. */
export const withListed = (args: Args, words: readonly string[]): readonly string[] =>
  args.has("--pathspec-from-file") ? [...words, UNKNOWN] : words;
