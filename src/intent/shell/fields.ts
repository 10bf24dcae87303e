// The last steps of expansion: pieces of text are split into words, and those are matched against files.

import { isKnown, NAMES, PLAIN, UNKNOWN } from "../effects.ts";
import { expandGlob } from "../glob.ts";
import { hasDoubtfulPart } from "../plain.ts";
import { baseOf } from "../touch.ts";
import { namesIn, namesOf } from "../trace.ts";
import type { Cursor } from "./scope.ts";
import { joinWords } from "./spread.ts";
import { valuesOf } from "./variables.ts";

/** `bare` text can be a glob. `split` text can be several words too. A `break` parts the elements of an array. */
export type Piece = { text: string; as: "quoted" | "bare" | "split" | "break" };

const BREAK: Piece = { text: " ", as: "break" };

export function joined(pieces: readonly Piece[]): string {
  const words = [""];
  let separator = "";
  for (const { text, as } of pieces) {
    if (as === "break") separator = text;
    words.push(as === "break" ? "" : words.pop() + text);
  }
  return joinWords(words, separator);
}

export const patternOf = (pieces: readonly Piece[]): string =>
  pieces.map(({ text, as }) => (as === "quoted" ? text.replace(/[\\*?[\]!^(-]/g, "\\$&") : text)).join("");

export function wordsOf(pieces: readonly Piece[], cursor: Cursor): string[] {
  const fields: Piece[][] = [[]];
  const add = (piece: Piece) => (piece.as === "break" ? fields.push([]) : fields.at(-1)?.push(piece));
  for (const piece of pieces) {
    if (piece.as === "split") split(piece.text, cursor).forEach(add);
    else add(piece);
  }
  return fields.flatMap((field) => (field.length === 0 ? [] : matchFiles(field, cursor)));
}

function split(text: string, cursor: Cursor): Piece[] {
  const { trace } = cursor.scope;
  const [separators = " \t\n"] = valuesOf("IFS", cursor) ?? [];
  const names = namesIn(trace, text);
  if (names && /^[ \t\n]*$/.test(separators)) {
    return [{ text: namesOf(trace, { ...names, sweep: { ...names.sweep, passed: "split" } }), as: "quoted" }];
  }
  const followed = !names && isKnown(separators) && (isKnown(text) || !/\w/.test(separators));
  return (followed || text === "" ? text : UNKNOWN).split(boundaryOf(separators)).flatMap((part, index): Piece[] => {
    if (index % 2 === 0) return part ? [{ text: part, as: "bare" }] : [];
    // Unknown text may hold a separator, so it both ends one word and begins another.
    if (part[0] === UNKNOWN) return [{ text: UNKNOWN, as: "bare" }, BREAK, { text: UNKNOWN, as: "bare" }];
    return /^[ \t\n]+$/.test(part) ? [BREAK] : [{ text: "", as: "bare" }, BREAK];
  });
}

const USUAL_BOUNDARY = /(\0+|[ \t\n]+)/;

/** White space parts words in any amount. Any other separator ends one word, which may be empty. */
function boundaryOf(separators: string): RegExp {
  if (separators === " \t\n") return USUAL_BOUNDARY;
  const blank = `[${separators.replace(/[^ \t\n]/g, "")}]`;
  const other = `[${separators.replace(/[ \t\n\0]/g, "").replace(/[\\\]^-]/g, "\\$&")}]`;
  return new RegExp(`(\\0+|${blank}+(?:${other}${blank}*)?|${other}${blank}*)`);
}

function isGlob(field: Piece[], text: string): boolean {
  if (!field.some((piece) => piece.as === "bare" && /[*?[]/.test(piece.text))) return false;
  return /[*?]/.test(text) || text.indexOf("[") < text.lastIndexOf("]");
}

function matchFiles(field: Piece[], cursor: Cursor): string[] {
  const text = joined(field);
  const { options } = cursor.state;
  if (!isGlob(field, text)) return [text];
  const unsure = options.has("unsure");
  if (options.has("noglob") && !unsure) return [text];
  cursor.globbed = true;
  if (text.includes(NAMES)) return [text];
  const found = unsure ? undefined : filesFor(field, text, cursor);
  return wordsFor(text, found, options.has("nullglob"));
}

/** A glob that matches nothing stays as it is, unless it `vanishes`. */
function wordsFor(text: string, found: string[] | undefined, vanishes: boolean): string[] {
  if (!found) return [vanishes ? UNKNOWN : text.replace(/[*?[].*/s, UNKNOWN), UNKNOWN];
  return found.length > 0 || vanishes ? found : [text];
}

function filesFor(field: Piece[], text: string, { state, scope: { trace } }: Cursor): string[] | undefined {
  const base = baseOf(trace, state.cwd, text);
  if (base === undefined || text.includes(UNKNOWN) || hasDoubtfulPart(text)) return undefined;
  const [dotglob, globstar, nocaseglob] = ["dotglob", "globstar", "nocaseglob"].map((name) => state.options.has(name));
  const found = expandGlob(trace, base, patternOf(field).replaceAll(PLAIN, "*"), { dotglob, globstar, nocaseglob });
  // Which of these an unknown number picks cannot be told.
  return text.includes(PLAIN) && found?.length ? undefined : found;
}
