// Programs that start a command for each of many inputs.

import { isKnown, UNKNOWN } from "../../effects.ts";
import type { Args, Does, Row } from "../row.ts";
import { isNames, isReadable } from "./streams.ts";
import { wraps } from "./wrappers.ts";

/** Two words, because one that stands for many can fill more than one place, as in `xargs cp`. */
const twice = (word: string) => [word, word];

/** Past this many inputs, each is no longer judged by itself. */
const MAX_INPUTS = 200;

/** The items of an input. Quotes and backslashes mean something to xargs, so such an input counts as unknown. */
function itemsOf(input: string, separator: RegExp | undefined): string[] {
  if (isNames(input)) return [...new Set(input.trim().split(/\s+/))];
  if (!isReadable(input) || /['"\\]/.test(input) || !separator) return [UNKNOWN];
  const items = input.split(separator).filter(Boolean);
  return items.length > MAX_INPUTS ? [UNKNOWN] : items;
}

const spread = (items: readonly string[]) => items.flatMap((item) => (isReadable(item) ? item : twice(item)));

/** The arguments that each start gets. Where xargs may cut the list anywhere, they are not known. */
function batchesOf(items: string[], args: Args): string[][] {
  const size = Number(args.values("-n").at(-1) ?? MAX_INPUTS);
  if (!items.every(isReadable) || items.length < 2) return [spread(items)];
  if (args.has("-L", "-l", "-s") || !(size >= 1)) return [items, twice(UNKNOWN)];
  return items.flatMap((_, at) => (at % size === 0 ? [items.slice(at, at + size)] : []));
}

function xargs(args: Args, does: Does): void {
  const command = args.operands.length > 0 ? args.operands : ["echo"];
  const input = args.has("-a") ? UNKNOWN : does.stdin;
  const mark = args.values("-I").at(-1) ?? (args.has("-i") ? (args.values("-i").at(-1) ?? "{}") : undefined);
  const separator = args.has("-0", "-d", "-E", "-e") ? undefined : mark ? /\n[ \t]*|^[ \t]+/ : /[ \t\n]+/;
  const items = itemsOf(input, separator);
  const start = (words: string[]) => does.start(words, { bulk: true, stdin: args.has("-a") ? does.stdin : "" });
  wraps(args, does, true);
  if (mark !== undefined) {
    if (!isKnown(mark) || args.has("-L", "-l")) does.unknown("command", "where xargs puts its input cannot be told");
    for (const item of items.length > 0 ? items : [UNKNOWN]) start(command.map((word) => word.split(mark).join(item)));
    return;
  }
  const place = command.indexOf(args.values("-J").at(-1) ?? UNKNOWN.repeat(2));
  for (const batch of batchesOf(items, args)) {
    start(place < 0 ? [...command, ...batch] : command.toSpliced(place, 1, ...batch));
  }
}

/** Runs a shell template for each input. The inputs reach the script as `$1`, so that they stay text. */
function runTemplate(template: string, inputs: readonly string[], does: Does): void {
  const marks = /(?<!\$)\{[^{}\s,]*\}/g;
  const script = template.replace(marks, (mark) => (mark === "{}" ? '"$1"' : '"$2"'));
  // Inside quotes, an input's own quoting ends the quotes, and the input becomes code.
  if (script !== template && /['"`]/.test(template) && !inputs.every((input) => /^[\w./-]+$/.test(input))) {
    does.unknown("command", "an input may be read as part of the command");
  }
  for (const input of inputs) {
    const text = /^[\w./-]+$/.test(input) ? template.replaceAll("{}", input).replace(marks, '"$2"') : script;
    const whole = script === template ? `${template} "$1"` : text;
    does.script(whole, { args: ["sh", input, UNKNOWN], bulk: true, stdin: UNKNOWN });
  }
}

function parallel(args: Args, does: Does): void {
  const first = args.operands.findIndex((word) => /^::::?\+?$/.test(word));
  const template = (first < 0 ? args.operands : args.operands.slice(0, first)).join(" ");
  const [source, ...listed] = first < 0 ? [] : args.operands.slice(first);
  const simple = source === ":::" && listed.length <= MAX_INPUTS && !listed.some((word) => word.startsWith(":::"));
  const piped = source === undefined && !args.has("-a");
  const inputs = simple ? listed : piped ? itemsOf(does.stdin, args.has("-0") ? undefined : /\n/) : [UNKNOWN];
  wraps(args, does, true);
  if (source?.startsWith("::::")) for (const file of listed) does.read(file);
  if (template.includes("{=")) does.unknown("command", "the template holds Perl code");
  if (template) runTemplate(template, inputs.length > 0 ? inputs : [UNKNOWN], does);
  else for (const input of inputs) does.script(input, { bulk: true });
}

/** These paste each line into a shell command as it is. */
function pasting(args: Args, does: Does): void {
  const template = args.operands.join(" ");
  const lines = args.has("-i") ? [UNKNOWN] : itemsOf(does.stdin, /\n/);
  if (!wraps(args, does, template !== "")) return;
  for (const line of lines.length > 0 ? lines : [UNKNOWN]) {
    does.script(
      template.replace(/(?<!\$)\{[^{}\s]*\}/g, (mark) => (mark === "{}" ? line : UNKNOWN)),
      { bulk: true },
    );
  }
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
    },
  },
  {
    names: "parallel rust-parallel",
    flags: `-0|--null|--null-separator -k|--keep-order -u|--ungroup -v --line-buffer|--lb --tag --bar --eta --progress
      --will-cite --no-notice --dry-run -r|--no-run-if-empty`,
    values: { text: "-j|--jobs|-P --halt --timeout --delay --retries", read: "-a|--arg-file", write: "--joblog" },
    stopAtOperand: true,
    effects: parallel,
    examples: {
      "parallel -j 2 cat ::: a b": ["read a", "read b", "run cat a", "run cat b"],
      "parallel ::: 'cat a'": ["read a", "run cat a"],
      "find src | parallel wc -l {}": ["list src", "read src/{app.js,sub/deep.ts}", "run find src", "run wc -l …"],
      "cat a | rust-parallel": ["read a", "run cat a", "unknown command"],
    },
  },
  {
    names: "rush gargs",
    flags: "-k|--keep-order -e|--stop-on-error --ordered --dry-run --verbose",
    values: { text: "-j|--jobs -p|--procs -r|--retries|--retry -t|--timeout", read: "-i|--infile" },
    effects: pasting,
    examples: {
      "echo a | rush 'cat {}'": ["read a", "run cat a", "run echo a"],
      "echo a | gargs -p 2 'cat {}'": ["read a", "run cat a", "run echo a"],
      "cat a | gargs 'cat {}'": ["read a", "run cat a", "run cat …", "unknown command", "unknown path"],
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
