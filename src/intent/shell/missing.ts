// A command that is to print a count or a hash prints nothing if it fails. So a word with one in it is read both ways.

import type { Word } from "unbash";
import { hasDoubtfulPart, withoutDoubtful } from "../plain.ts";
import { type Cursor, unknown } from "./scope.ts";

const MAX_DOUBTFUL_WORDS = 4;

/** With no quotes in it, a word that comes to nothing is no word. */
export const canVanish = ({ parts = [] }: Word): boolean => parts.every(({ type }) => !/Quoted|Locale/.test(type));

/** Each list that these words may turn out to be. `vanishing` has the places of those that can vanish. */
export function possibleWords(words: readonly string[], vanishing: readonly number[], cursor: Cursor) {
  let lists = [words];
  if (!words.some(hasDoubtfulPart)) return lists;
  // What these are to print decides nothing here, and keeps its doubt.
  const last = /^(echo|printf)$/.test(words[0] ?? "") && !cursor.state.functions.has(words[0] ?? "") ? 1 : Infinity;
  const mayVanish = new Set(vanishing);
  const doubtful = [...words.entries()].filter(
    ([at, word]) => at <= last && hasDoubtfulPart(word) && (withoutDoubtful(word) || mayVanish.has(at)),
  );
  if (doubtful.length > MAX_DOUBTFUL_WORDS) unknown(cursor, "which of its words are empty is known only at run time");
  for (const [at, word] of doubtful.slice(0, MAX_DOUBTFUL_WORDS).reverse()) {
    const rest = withoutDoubtful(word);
    lists = lists.flatMap((list) => [list, rest ? list.with(at, rest) : list.toSpliced(at, 1)]);
  }
  return lists.filter(({ length }) => length > 0);
}
