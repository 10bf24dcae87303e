// The last steps of expansion: pieces of text are split into words, and those are matched against files.

import { isKnown, NAMES, UNKNOWN } from "../effects.ts";
import { expandGlob } from "../glob.ts";
import { baseOf } from "../touch.ts";
import { namesIn, namesOf } from "../trace.ts";
import { escapeGlob } from "../wildcard.ts";
import type { Cursor } from "./scope.ts";
import { valuesOf } from "./variables.ts";

/** `bare` text can be a glob. `split` text can be several words too. A `break` parts the elements of an array. */
export type Piece = { text: string; as: "quoted" | "bare" | "split" | "break" };

export const BREAK: Piece = { text: " ", as: "break" };

export const joined = (pieces: readonly Piece[]): string => pieces.map(({ text }) => text).join("");

export const patternOf = (pieces: readonly Piece[]): string =>
  pieces.map(({ text, as }) => (as === "quoted" ? escapeGlob(text) : text)).join("");

export function wordsOf(pieces: readonly Piece[], cursor: Cursor): string[] {
  const fields: Piece[][] = [[]];
  for (const piece of pieces.flatMap((each) => (each.as === "split" ? split(each.text, cursor) : each))) {
    if (piece === BREAK) fields.push([]);
    else fields.at(-1)?.push(piece);
  }
  return fields.flatMap((field) => (field.length === 0 ? [] : matchFiles(field, cursor)));
}

function split(text: string, cursor: Cursor): Piece[] {
  const { trace } = cursor.scope;
  const [separators = " \t\n"] = valuesOf("IFS", cursor) ?? [];
  const names = namesIn(trace, text);
  const usual = /^[ \t\n]*$/.test(separators);
  if (names && usual)
    return [{ text: namesOf(trace, { ...names, sweep: { ...names.sweep, passed: "split" } }), as: "quoted" }];
  const value = names || !isKnown(separators) ? UNKNOWN : text;

  const pieces: Piece[] = [];
  let word = "";
  const flush = (always: boolean) => {
    if (word || always) pieces.push({ text: word, as: "bare" });
    word = "";
  };
  for (const letter of value) {
    if (letter !== UNKNOWN && !separators.includes(letter)) word += letter;
    else {
      // Unknown text may hold a separator, so it both ends one word and begins another.
      if (letter === UNKNOWN) word += UNKNOWN;
      flush(!/\s/.test(letter));
      pieces.push(BREAK);
      if (letter === UNKNOWN) word = UNKNOWN;
    }
  }
  flush(false);
  return pieces;
}

function matchFiles(field: Piece[], cursor: Cursor): string[] {
  const text = joined(field);
  const { state, scope } = cursor;
  const isGlob = field.some((piece) => piece.as === "bare" && /[*?[]/.test(piece.text)) && /[*?]|\[.*\]/s.test(text);
  if (!isGlob || state.options.has("noglob")) return [text];
  cursor.globbed = true;
  const base = baseOf(scope.trace, state.cwd, text);
  if (text.includes(UNKNOWN) || text.includes(NAMES)) return [text];
  const [dotglob, globstar, nocaseglob] = ["dotglob", "globstar", "nocaseglob"].map((name) => state.options.has(name));
  const pattern = patternOf(field).replaceAll("\x01", "*");
  const found =
    base === undefined ? undefined : expandGlob(scope.trace, base, pattern, { dotglob, globstar, nocaseglob });
  if (!found) return [text.replace(/[*?[].*/s, UNKNOWN), text.replace(/[*?[].*/s, UNKNOWN)];
  return found.length > 0 || state.options.has("nullglob") ? found : [text];
}
