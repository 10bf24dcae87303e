// Lists of words whose length is known only at run time. Two unknowns that meet stand for any number of words.

import { NAMES, UNKNOWN } from "../effects.ts";

const spreadsAt = (value: string, index: number, values: readonly string[]) =>
  value.endsWith(UNKNOWN) && values[index + 1]?.startsWith(UNKNOWN);

/** A sweep's names are any number of words too. */
export const isSpread = (values: readonly string[]): boolean =>
  values.some((value, index) => value.includes(NAMES) || spreadsAt(value, index, values));

/** The words from a spread on have no known position, and a sweep's names may reach past the end. */
export function valueAt(values: readonly string[], index: number): string | undefined {
  const spread = values.findIndex(spreadsAt);
  if (spread >= 0 && spread <= index) return UNKNOWN;
  return values[index] ?? (isSpread(values) ? UNKNOWN : undefined);
}

/** A spread may be no words at all, and then there is no separator before or after it. */
export function joinWords(words: readonly string[], separator: string): string {
  const inSpread = (index: number) => words[index] === UNKNOWN && (meets(index - 1) || meets(index));
  const meets = (index: number) => spreadsAt(words[index] ?? "", index, words);
  const isTight = (index: number) => meets(index - 1) || inSpread(index - 1) || inSpread(index);
  return words.reduce((text, word, index) => text + (index === 0 || isTight(index) ? "" : separator) + word, "");
}
