// The operators of `${name…}` that change a value: trimming, replacing, slicing and letter case.

import type { ParameterOperation, Word } from "unbash";
import { isKnown, PLAIN, UNKNOWN } from "../effects.ts";
import { MAYBE_COUNT, mayBeEmpty } from "../plain.ts";
import { spend } from "../trace.ts";
import { glob, type Matcher } from "../wildcard.ts";
import { calculate, numberOf } from "./arithmetic.ts";
import { joined, type Piece, patternOf } from "./fields.ts";
import { type Cursor, mayAbort, unknown } from "./scope.ts";
import { isSpread } from "./spread.ts";
import { UNKNOWN_WORDS } from "./state.ts";

/** Expands an operator's operand. */
export type Expand = (word: Word, quoted?: boolean) => Piece[];

type Operation<Type> = Extract<ParameterOperation, { type: Type }>;
/** What an operator makes of one known value. */
type Change = (value: string) => string;

const TO_UNKNOWN: Change = () => UNKNOWN;

/** Trying a pattern at each place and length takes time, so only short values are followed. */
const MAX_MATCHED = 300;

export function operate(
  operation: Exclude<ParameterOperation, { type: "Default" | "Names" }>,
  values: readonly string[],
  isList: boolean,
  cursor: Cursor,
  expand: Expand,
): readonly string[] {
  if (operation.type === "Slice") {
    const range = rangeOf(operation, cursor, expand);
    return isList ? sliceList(values, range) : values.map((value) => sliceText(value, range));
  }
  const change = changeOf(operation, cursor, expand);
  // What a character is depends on the locale.
  return values.map((value) => (value.length <= MAX_MATCHED && isAscii(value) ? change(value) : UNKNOWN));
}

const isAscii = (value: string) => /^[\x03-\x7f]*$/.test(value);

function changeOf(
  operation: Exclude<ParameterOperation, { type: "Default" | "Names" | "Slice" }>,
  cursor: Cursor,
  expand: Expand,
): Change {
  switch (operation.type) {
    case "Remove":
      return remover(operation.operator, matcherOf(expand(operation.operand), cursor));
    case "Replace":
      return replacer(operation, cursor, expand);
    case "CaseModification":
      return operation.operand && joined(expand(operation.operand)) ? TO_UNKNOWN : caseChange(operation.operator);
    case "Transform":
      if (operation.operand.text === "P") unknown(cursor, "a prompt expansion runs the substitutions in a value");
      return TO_UNKNOWN;
    case "Unknown":
      unknown(cursor, `the expansion ${operation.operator} is not understood`);
      return TO_UNKNOWN;
  }
}

function caseChange(operator: string): Change {
  const method = operator[0] === "^" ? "toUpperCase" : "toLowerCase";
  return (value) => value.replace(operator.length === 2 ? /.+/s : /./s, (text) => text[method]());
}

const remover = (operator: string, matches: Matcher | undefined): Change =>
  matches ? (value) => replaceEnd(value, operator, matches, "") : TO_UNKNOWN;

function matcherOf(pieces: Piece[], { scope }: Cursor): Matcher | undefined {
  const pattern = patternOf(pieces);
  if (!isKnown(pattern) || pattern.length > MAX_MATCHED || /[@!+*?]\(/.test(pattern)) return undefined;
  const matches = glob(pattern);
  return (text) => {
    spend(scope.trace, 1 / 32);
    return matches(text);
  };
}

/** Replaces what `#`, `##`, `%` or `%%` would remove. */
function replaceEnd(value: string, operator: string, matches: Matcher, by: string): string {
  for (let step = 0; step <= value.length; step++) {
    const length = operator.length === 1 ? step : value.length - step;
    const rest = value.length - length;
    if (operator[0] === "#" && matches(value.slice(0, length))) return by + value.slice(length);
    if (operator[0] === "%" && matches(value.slice(rest))) return value.slice(0, rest) + by;
  }
  return value;
}

function replacer({ operator, pattern, replacement }: Operation<"Replace">, cursor: Cursor, expand: Expand): Change {
  const pieces = expand(pattern);
  const matches = matcherOf(pieces, cursor);
  const by = joined(expand(replacement));
  // What `&`, an anchor from a variable and an empty match do depends on the version of bash.
  if (!matches || /[&\\]/.test(by) || /^[#%]/.test(joined(pieces))) return TO_UNKNOWN;
  const [, anchor = "/"] = operator;
  return (value) => {
    if (value === "" && matches("")) return UNKNOWN;
    if (anchor !== "/") return replaceEnd(value, anchor + anchor, matches, by);
    return replaceWithin(value, operator === "//", matches, by);
  };
}

function replaceWithin(value: string, everywhere: boolean, matches: Matcher, by: string): string {
  for (let start = 0; start < value.length; start++) {
    for (let end = value.length; end > start; end--) {
      if (!matches(value.slice(start, end))) continue;
      const rest = value.slice(end);
      return value.slice(0, start) + by + (everywhere ? replaceWithin(rest, true, matches, by) : rest);
    }
  }
  return value;
}

/** A negative offset or length counts from the end. */
type Range = { offset: number; length: number };

function rangeOf(operation: Operation<"Slice">, cursor: Cursor, expand: Expand): Range | undefined {
  const [offset, length] = [operation.offset, operation.length].map((word) => {
    if (!word) return Number.POSITIVE_INFINITY;
    const expression = joined(expand(word));
    calculate(expression, cursor);
    return numberOf(expression || "0", cursor);
  });
  if (length === undefined || length < 0) mayAbort(cursor);
  return offset === undefined || length === undefined ? undefined : { offset, length };
}

function sliceList(values: readonly string[], range: Range | undefined): readonly string[] {
  return !range || range.length < 0 || isSpread(values)
    ? UNKNOWN_WORDS
    : values.slice(...boundsOf(range, values.length));
}

function sliceText(value: string, range: Range | undefined): string {
  if (value === PLAIN && range?.offset === 0 && range.length > 0) return PLAIN;
  if (value === PLAIN) return MAYBE_COUNT;
  if (mayBeEmpty(value)) return value;
  return range && isAscii(value) ? value.slice(...boundsOf(range, value.length)) : UNKNOWN;
}

function boundsOf({ offset, length }: Range, size: number): [number, number] {
  const start = offset < 0 ? size + offset : offset;
  return start < 0 ? [0, 0] : [start, length < 0 ? length : start + length];
}
