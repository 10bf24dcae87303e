// git's operands: revisions, `REV:path`, and pathspecs with their globs and magic.

import { posix } from "node:path";
import { isKnown, type NameTest, PLAIN, type Sweep, UNKNOWN } from "../../../effects.ts";
import { escapeGlob } from "../../../wildcard.ts";
import type { Args, Does } from "../../row.ts";
import { fromRoot } from "./repository.ts";

export const EVERY_FILE: Sweep = { prune: { name: ".git" } };
export const UNIGNORED: Sweep = { ...EVERY_FILE, ignoreFiles: [".gitignore"] };

/** A path, and the pattern that picks files under it. */
type Pathspec = { path: string; glob?: string; ignoreCase: boolean };
type Selection = { path: string; sweep: Sweep; globbed: boolean };

/** Each is tested under each folder. Dropping the rest only makes a sweep wider. */
const MAX_EXCLUDES = 100;

export const isExclusion = (word: string): boolean => /^:(\([^)]*\bexclude\b|\/*[!^])/.test(word);

/** Other magic, and a path from the top that is not in its shortest form, may leave out less than they seem to. */
function isPlainExclusion(word: string): boolean {
  const [, magic, path = ""] = /^:([/!^]+|\((?:(?:exclude|top|icase),?)+\))(.*)/s.exec(word) ?? [];
  if (!magic || !isExclusion(word)) return false;
  return /\/|top/.test(magic) ? posix.normalize(path) === path : !/\/\.\.?$/.test(path);
}

function parsePathspec(does: Does, word: string): Pathspec {
  const [prefix = "", long = "", short = ""] = /^:(?:\(([^)]*)\)|([/!^]*):?)/.exec(word) ?? [];
  const ignoreCase = long.includes("icase");
  const { path, glob } = splitAtGlob(word.slice(prefix.length), ignoreCase);
  const top = long.includes("top") || short.includes("/");
  return { path: top ? fromRoot(does, path) : path || ".", glob, ignoreCase };
}

function splitAtGlob(written: string, ignoreCase: boolean): { path: string; glob?: string } {
  if (!isKnown(written)) return { path: written };
  // git resolves `..` in the text, before it looks at globs or links.
  const pattern = posix.normalize(written);
  const open = pattern.search(ignoreCase ? /[^./]/ : /[*?[\\]/);
  const split = open < 0 ? pattern.length : pattern.lastIndexOf("/", open) + 1;
  return { path: pattern.slice(0, split), glob: pattern.slice(split) || undefined };
}

/** A pattern also selects the files that are really named so, as `[id]/page.tsx`. */
function inclusion(glob: string, ignoreCase: boolean): NameTest {
  const patterns = [glob.replaceAll("**/", "*"), escapeGlob(glob)].map((pattern) => pattern.replace(/\/$/, ""));
  return { any: patterns.flatMap((path) => [path, `${path}/*`]).map((path) => ({ path, ignoreCase })) };
}

/** An excluding pathspec as a test on the entries of a folder. None where it cannot be put that way. */
function exclusion(does: Does, folder: string, { path, glob, ignoreCase }: Pathspec): NameTest[] {
  const from = does.absolute(folder);
  const to = does.absolute(path);
  if (from === undefined || to === undefined) return [];
  const relative = escapeGlob(does.host.flavour.path.relative(from, to).replaceAll("\\", "/"));
  // With a final slash it leaves out only a folder.
  if (!glob) return (path.endsWith("/") ? ["/*"] : ["", "/*"]).map((end) => ({ not: { path: relative + end } }));
  const here = relative === "" || (/^\.\.(\/\.\.)*$/.test(relative) && glob.startsWith("*"));
  return [{ not: { path: here ? glob : `${relative}/${glob}`, ignoreCase } }];
}

/** What pathspecs select. With none that includes anything, that is the working folder. */
export function select(does: Does, words: readonly string[], sweep: Sweep): Selection[] {
  const included = words.filter((word) => !isExclusion(word));
  const excluded = words
    .filter(isPlainExclusion)
    .slice(0, MAX_EXCLUDES)
    .map((word) => parsePathspec(does, word));
  return (included.length > 0 ? included : ["."]).map((word) => {
    const { path, glob, ignoreCase } = parsePathspec(does, word);
    const all = excluded.flatMap((spec) => exclusion(does, path, spec));
    if (glob) all.push(inclusion(glob, ignoreCase));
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
