// What rows share about input, output and words that hold unknown parts.

import { isKnown, NAMES, UNKNOWN } from "../../effects.ts";
import { isCountLine, MAYBE_COUNT, MAYBE_WORD } from "../../plain.ts";
import { lookups, parseOptions } from "../options.ts";
import type { Args, Does, Usage } from "../row.ts";

/** Known but for letters and digits, which cannot change how a script is read. */
export const isReadable = (text: string): boolean => !/[\0\x02]/.test(text);

/** Whether text is nothing but the names that sweeps found. */
export const isNames = (text: string): boolean => text.includes("\x02") && !text.replace(/\x02\d+\x02/g, "").trim();

export const withoutStdin = (operands: readonly string[]): string[] => operands.filter((operand) => operand !== "-");

/** For a filter that prints some of its lines unchanged: what is known of each line that goes in still holds. */
export function passNames(files: readonly string[], does: Does): void {
  if (withoutStdin(files).length === 0 && (isNames(does.stdin) || does.stdin === NUMBERED_LINES))
    does.prints(does.stdin);
}

/** For a filter that can only trim a count, as is done to that of BSD's `wc`. */
export function passCount(does: Does): void {
  if (isCountLine(does.stdin)) does.prints(does.stdin);
}

export const printCount = (_: Args, does: Does): void => does.prints(`${MAYBE_COUNT}\n`);
export const printWord = (_: Args, does: Does): void => does.prints(`${MAYBE_WORD}\n`);

/** Unknown lines that each begin with a number and a colon. No command can spell this. */
export const NUMBERED_LINES = `${UNKNOWN}${NAMES}:${NAMES}${UNKNOWN}\n`;

/** For options such as `--files0-from`, whose value is a file of file names. */
export function readListed(args: Args, does: Does, ...options: string[]): void {
  if (args.has(...options)) does.unknown("path", `${args.program} takes file names from a list`);
}

/** For a name that is missing, gzip and unzip take the file that has their suffix after it. */
export function readCompleted(names: readonly string[], does: Does, suffixes = [".gz", ".z", ".Z"]): void {
  for (const name of names.filter((each) => !does.kind(each))) {
    for (const suffix of suffixes) if (does.kind(name + suffix)) does.read(name + suffix);
  }
}

export const lastName = (path: string): string => path.split("/").findLast(Boolean) ?? path;

/** A word that may begin with a dash once it is known. */
export const mayBeOption = (word: string): boolean => word[0] === "\0" || (word[0] === "-" && !isKnown(word));

/** Reads the part of a `raw` row's words that has ordinary options. */
export function ordinary(outer: Args, words: readonly string[], usage: Usage, does: Does): Args {
  const { options, operands, unknownOption, unknownWord } = parseOptions(words, usage);
  does.means({ options: options.map(({ names, value }) => ({ names, value })), operands });
  for (const { spec, value } of options) {
    if (spec?.role && value !== undefined) does.as(spec.role, value);
    for (const risk of spec?.risks ?? []) does.risk(risk);
  }
  if (unknownOption || unknownWord) does.risk("unclear");
  return { ...outer, options, operands, unclear: unknownOption || unknownWord, ...lookups(options) };
}

export function inputThenOutput([input = "-", ...outputs]: readonly string[], does: Does): void {
  if (input !== "-") does.read(input);
  for (const output of withoutStdin(outputs)) does.write(output, { option: "output" });
}
