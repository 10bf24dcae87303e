// Programs that start a command for each of many inputs.

import { isKnown, UNKNOWN } from "../../effects.ts";
import type { Args, Does, Row } from "../row.ts";
import { isNames, isReadable } from "./streams.ts";
import { wraps } from "./wrappers.ts";

/** Two words, because one that stands for many can fill more than one place, as in `xargs cp`. */
const twice = (word: string) => [word, word];

/** Past this many inputs, each is no longer judged by itself. */
export const MAX_INPUTS = 200;

/** The items of an input. Quotes and backslashes mean something to xargs, so such an input counts as unknown. */
export function itemsOf(input: string, separator: RegExp | undefined): string[] {
  if (isNames(input)) return [...new Set(input.trim().split(/\s+/))];
  if (!isReadable(input) || /['"\\]/.test(input) || !separator) return [UNKNOWN];
  const items = input.split(separator).filter(Boolean);
  return items.length > MAX_INPUTS ? [UNKNOWN] : items;
}

export const orUnknown = (items: string[]): string[] => (items.length > 0 ? items : [UNKNOWN]);

const spread = (items: readonly string[]) => items.flatMap((item) => (isReadable(item) ? item : twice(item)));

/** The arguments that each start gets. Where xargs may cut the list anywhere, they are not known. */
function batchesOf(items: string[], args: Args): string[][] {
  const size = Number(args.values("-n").at(-1) ?? MAX_INPUTS);
  if (!items.every(isReadable) || items.length < 2) return [spread(items)];
  if (args.has("-L", "-l", "-s") || !(size >= 1)) return [items, twice(UNKNOWN)];
  return items.flatMap((_, at) => (at % size === 0 ? [items.slice(at, at + size)] : []));
}

/** The text that each input replaces. Of `-I` and `-i` the last counts. */
function markOf({ options }: Args): string | undefined {
  const option = options.findLast(({ names }) => names[0] === "-I" || names[0] === "-i");
  return option && (option.value ?? "{}");
}

function replacing(mark: string, command: string[], items: string[], args: Args, does: Does): string[][] {
  // A later option that sets the size of a batch turns the replacing off.
  if (!isKnown(mark) || args.has("-L", "-l") || args.values("-n").some((size) => size !== "1")) {
    does.unknown("command", "where xargs puts its input cannot be told");
  }
  return orUnknown(items).map((item) => command.map((word) => word.split(mark).join(item)));
}

function appending(command: string[], items: string[], args: Args): string[][] {
  const place = command.indexOf(args.values("-J").at(-1) ?? UNKNOWN.repeat(2));
  return batchesOf(items, args).map((batch) => command.toSpliced(place < 0 ? Infinity : place, 1, ...batch));
}

const searchesWorkingFolder = ([name = "", ...rest]: readonly string[]) =>
  /(^|\/)(rg|ag|ack|rgrep)$/.test(name) ||
  (name.endsWith("grep") && rest.some((word) => /^-[a-zA-Z]*[rRd]|^--(rec|der|dir)/.test(word)));

function xargs(args: Args, does: Does): void {
  const command = args.operands.length > 0 ? args.operands : ["echo"];
  const [input, stdin] = args.has("-a") ? [UNKNOWN, does.stdin] : [does.stdin, ""];
  const mark = markOf(args);
  const separator = mark ? /\n[ \t]*|^[ \t]+/ : /[ \t\n]+/;
  const items = itemsOf(input, args.has("-0", "-d", "-E", "-e") ? undefined : separator);
  wraps(args, does, true);
  const commands = mark === undefined ? appending(command, items, args) : replacing(mark, command, items, args, does);
  // If no name comes, GNU's still starts the command once.
  if (mark === undefined && !args.has("-r") && isNames(input) && searchesWorkingFolder(command)) commands.push(command);
  for (const words of commands) does.start(words, { bulk: true, stdin });
}

export const XARGS_ROWS: Row[] = [
  {
    names: "xargs gxargs",
    flags: `-0|--null -r|--no-run-if-empty -t|--verbose -p|--interactive -x|--exit -o|--open-tty -i|--replace?
      -l|--max-lines? -e|--eof?`,
    values: {
      text: "-I -J -L -E -R -S -n|--max-args -P|--max-procs -s|--max-chars -d|--delimiter",
      read: "-a|--arg-file",
    },
    stopAtOperand: true,
    effects: xargs,
    examples: {
      "echo a b | xargs cat": ["read a", "read b", "run cat a b", "run echo a b"],
      "echo a | xargs -I % cp % %.bak": ["read a", "run cp a a.bak", "run echo a", "write a.bak"],
      "echo a | xargs -J % cp % b": ["read a", "run cp a b", "run echo a", "write b"],
      "find src -print0 | xargs -0 rm": [
        "list src",
        "risk removes",
        "run find src -print0",
        "run rm … …",
        "write src/{app.js,sub/deep.ts}",
      ],
      "xargs -a a cat": ["read a", "run cat …", "unknown path"],
      "cat a | xargs env": ["read a", "run cat a", "sees env …", "unknown command"],
      "echo a | xargs -I X -i cat {}": ["read a", "run cat a", "run echo a"],
      "echo a | xargs -I X -n 2 ls": ["list .", "run echo a", "run ls", "unknown command"],
    },
  },
  {
    names: "entr",
    flags: "-a -c -d -n -p -r -s -z",
    stopAtOperand: true,
    effects(args, does) {
      if (!wraps(args, does, args.operands.length > 0)) return;
      if (args.has("-s")) does.script(args.operands[0] ?? "", { args: [UNKNOWN] });
      else does.start(args.operands.map((word) => (word === "/_" ? UNKNOWN : word)));
    },
    examples: {
      "entr -r cat a": ["read a", "run cat a"],
      "entr -s 'cat a'": ["read a", "run cat a"],
      "entr /_": ["unknown command"],
    },
  },
];
