// A command that is to print a count or a hash prints nothing if it fails. So a word with one in it is read both ways.

import type { Word } from "unbash";
import { hasDoubtfulPart, mayBeEmpty, withoutDoubtful } from "../plain.ts";
import { type Cursor, unknown } from "./scope.ts";

const MAX_DOUBTFUL_WORDS = 4;

/** With no quotes in it, or only those around a list, a word that comes to nothing is no word. */
export const canVanish = ({ text, parts = [] }: Word): boolean =>
  text.includes("@") || parts.every(({ type }) => !/Quoted|Locale/.test(type));

/** Each list that these words may turn out to be. `vanishing` has the places of those that can vanish. */
export function possibleWords(words: readonly string[], vanishing: readonly number[], cursor: Cursor) {
  let lists = [words];
  if (!words.some(hasDoubtfulPart) || onlyPrints(words, cursor)) return lists;
  const doubtful = [...words.entries()].filter(([, word]) => hasDoubtfulPart(word));
  if (doubtful.length > MAX_DOUBTFUL_WORDS) unknown(cursor, "which of its words are empty is known only at run time");
  for (const [at, word] of doubtful.slice(0, MAX_DOUBTFUL_WORDS).reverse()) {
    const without = (list: readonly string[]) => (vanishing.includes(at) ? [list.toSpliced(at, 1)] : []);
    lists = lists.flatMap((list) => [list, list.with(at, withoutDoubtful(word)), ...without(list)]);
  }
  return lists.filter(({ length }) => length > 0);
}

/** What `echo` or `printf` prints keeps its doubt, and decides nothing here unless a later word could become an option. */
const onlyPrints = ([name = "", ...rest]: readonly string[], { state }: Cursor) =>
  /^(echo|printf)$/.test(name) &&
  !state.functions.has(name) &&
  !rest.some((word) => /^-[neEv]/.test(withoutDoubtful(word))) &&
  (name === "echo" || !mayBeEmpty(rest[0] ?? ""));
