// `name=value`, `name[index]=value` and `name=(…)`.

import type { Assignment, Word } from "unbash";
import { UNKNOWN } from "../effects.ts";
import { mayBeEmpty } from "../plain.ts";
import { assign, assignText, calculate, numberOf } from "./arithmetic.ts";
import { hasBraces } from "./braces.ts";
import { canVanish } from "./missing.ts";
import { type Cursor, mayAbort, unknown } from "./scope.ts";
import { isSpread, valueAt } from "./spread.ts";
import { UNKNOWN_WORDS } from "./state.ts";
import { isKeyed, valuesOf } from "./variables.ts";
import { expandText, expandWord } from "./words.ts";

/** Stores values that are already expanded. */
export type Store = (cursor: Cursor) => void;

/** A `prefix` gives its command a plain variable, whatever the shell's own is. */
export function prepareAssignment({ name, value, index, append }: Assignment, cursor: Cursor, prefix = false): Store {
  if (value.type !== "Word") {
    const subscripts: string[] = [];
    const elements = value.elements.flatMap((element) => elementsOf(element, subscripts, cursor));
    return (at) => {
      if (!isKeyed(name, at)) for (const subscript of subscripts) calculate(subscript, at);
      const old = append ? (valuesOf(name, at) ?? []) : [];
      assign(name, { values: prefix ? UNKNOWN_WORDS : [...old, ...elements], array: true }, at);
    };
  }
  if (value.text[0] === "(") unknown(cursor, `${name}: the array is followed by more text`, "syntax");
  const subscript = index && expandText(index, cursor);
  const text = expandText(value, cursor, true);
  if (subscript !== undefined) return (at) => assignElement(name, subscript, append ? UNKNOWN : text, at);
  return (at) => {
    const whole = append ? (valueAt(valuesOf(name, at) ?? [], 0) ?? "") + text : text;
    if (prefix) assign(name, { values: [whole], array: false }, at);
    else assignText(name, whole, at);
  };
}

function elementsOf(element: Word, subscripts: string[], cursor: Cursor): readonly string[] {
  if (!/^\[.*\]\+?=/s.test(element.text)) {
    const words = expandWord(element, cursor);
    return words.some(mayBeEmpty) && canVanish(element) ? UNKNOWN_WORDS : words;
  }
  const text = expandText(element, cursor);
  subscripts.push(text.slice(1, text.lastIndexOf("]")));
  return UNKNOWN_WORDS;
}

/** An array with gaps is not followed. */
function assignElement(name: string, subscript: string, text: string, cursor: Cursor): void {
  if (!isKeyed(name, cursor)) calculate(subscript, cursor);
  const old = valuesOf(name, cursor) ?? [];
  const index = numberOf(subscript, cursor) ?? Number.NaN;
  if (index < 0) mayAbort(cursor);
  const exact = index >= 0 && index <= old.length && !isSpread(old);
  assign(name, { values: exact ? old.toSpliced(index, 1, text) : UNKNOWN_WORDS, array: true }, cursor);
}

/** A plain assignment as the word that `export` and its like get. */
export function declaredText({ name, value, index, append }: Assignment, cursor: Cursor): string | undefined {
  if (value.type !== "Word" || index) return undefined;
  const text = expandText(value, cursor, true);
  // Here, unlike in an assignment of its own, braces are expanded.
  return `${name}${append ? "+" : ""}=${hasBraces(value) ? UNKNOWN : text}`;
}
