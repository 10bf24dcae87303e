// What is known of a count or a hash that a command prints. Each is a run of `PLAIN`, and a longer run says less.

import { onlyNames, PLAIN } from "./effects.ts";

/** Digits, or nothing at all if the command fails. */
export const MAYBE_COUNT = PLAIN.repeat(2);
/** It may also begin with a letter, as a hash does. To arithmetic that is a name, and to sed a command. */
export const MAYBE_WORD = PLAIN.repeat(3);

export const isCount = (text: string): boolean => /^[\d\x01]+$/.test(text) && !text.includes(MAYBE_WORD);

export const isCountLine = (text = ""): boolean => text.endsWith("\n") && isCount(text.slice(0, -1));

export const hasDoubtfulPart = (word: string): boolean => word.includes(MAYBE_COUNT);

/** A word as it is if those commands have printed nothing. */
export const withoutDoubtful = (word: string): string => word.replace(/\x01{2,}/g, "");

export const mayBeEmpty = (word: string): boolean => hasDoubtfulPart(word) && withoutDoubtful(word) === "";

/** What is known of an input that several commands share, so that each may get any of its lines. */
export function anyLinesOf(input: string): string {
  return input.endsWith("\n") && mayBeEmpty(input.slice(0, -1)) ? input : onlyNames(input);
}
