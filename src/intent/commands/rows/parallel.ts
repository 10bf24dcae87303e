// Programs that fill a template with each of many inputs, and run the commands side by side.

import { UNKNOWN } from "../../effects.ts";
import type { Args, Does, Row } from "../row.ts";
import { isNames } from "./streams.ts";
import { wraps } from "./wrappers.ts";
import { itemsOf, MAX_INPUTS, orUnknown } from "./xargs.ts";

const MARKS = /(?<!\$)\{[^{}\s,]*\}/g;
const isSimple = (input: string) => /^[\w./-]+$/.test(input);

function listedInputs([source, ...listed]: string[], does: Does): string[] {
  if (source?.startsWith("::::")) for (const file of listed) does.read(file);
  const known = source === ":::" && listed.length <= MAX_INPUTS && !listed.some((word) => word.startsWith(":::"));
  return known ? listed : [UNKNOWN];
}

/** The command, and the inputs that follow `:::` or else come from a file or a pipe. */
function split(args: Args, does: Does): { command: string[]; inputs: string[]; piped: boolean } {
  const first = args.operands.findIndex((word) => /^::::?\+?$/.test(word));
  const piped = first < 0;
  const separator = args.has("-0") ? undefined : /\n/;
  const inputs = piped ? itemsOf(does.stdin, separator) : listedInputs(args.operands.slice(first), does);
  const command = piped ? args.operands : args.operands.slice(0, first);
  return { command, inputs: args.has("--arg-file", "--input-file") ? [UNKNOWN] : inputs, piped };
}

/** Runs a shell template for each input. The inputs reach the script as `$1`, so that they stay text. */
function runTemplate(template: string, inputs: readonly string[], does: Does): void {
  const script = template.replace(MARKS, (mark) => (mark === "{}" ? '"$1"' : '"$2"'));
  // An input is not quoted in the first word. Inside quotes, its own quoting ends them. Either way it becomes code.
  if (script !== template && /['"`]|^\s*[^\s={]*\{/.test(template) && !inputs.every(isSimple)) {
    does.unknown("command", "an input may be read as part of the command");
  }
  for (const input of inputs) {
    const text = isSimple(input) ? template.replaceAll("{}", input).replace(MARKS, '"$2"') : script;
    const whole = script === template ? `${template} "$1"` : text;
    does.script(whole, { args: ["sh", input, UNKNOWN], bulk: true, stdin: UNKNOWN });
  }
}

/** GNU parallel evaluates its numbers as Perl. */
const NUMBER = /^([+-]?[\d\x01.]+[%smhd]?|never|(now|soon),(fail|success|done)=\d+%?)$/;

function parallel(args: Args, does: Does): void {
  const { command, inputs, piped } = split(args, does);
  const template = command.join(" ");
  const numbers = args.options.filter(({ names }) => /^(-j|--(halt|timeout|delay|retries))$/.test(names[0] ?? ""));
  wraps(args, does, true);
  if (template.includes("{=") || !numbers.every(({ value = "" }) => NUMBER.test(value))) {
    does.unknown("command", "parallel may be given Perl code");
  }
  if (template) runTemplate(template, orUnknown(inputs), does);
  else for (const input of inputs) does.script(input, { bulk: true });
  // The parallel of moreutils runs each word after a leading `--`.
  if (piped && args.beforeDashes === 0) for (const word of command) does.script(word, { bulk: true });
}

/** It uses no shell, and splits a piped line into words. */
function rustParallel(args: Args, does: Does): void {
  const { command, inputs, piped } = split(args, does);
  wraps(args, does, true);
  for (const input of orUnknown(inputs)) {
    const words = piped && !isNames(input) ? input.trim().split(/\s+/) : [input];
    const filled = command.map((word) => word.replace(MARKS, UNKNOWN));
    if (args.has("-s")) does.script([...filled, input].join(" "), { bulk: true });
    else does.start([...filled, ...words], { bulk: true });
  }
}

/** These paste each line into a shell command as it is. */
function pasting(args: Args, does: Does): void {
  const template = args.operands.join(" ");
  if (!wraps(args, does, template !== "")) return;
  for (const line of orUnknown(itemsOf(args.has("-i") ? UNKNOWN : does.stdin, /\n/))) {
    const script = template.replace(/(?<!\$)\{[^{}\s]*\}/g, (mark) => (mark === "{}" ? line : UNKNOWN));
    does.script(script, { bulk: true });
  }
}

export const PARALLEL_ROWS: Row[] = [
  {
    names: "parallel",
    flags: `-0|--null -k|--keep-order -u|--ungroup -v --line-buffer|--lb --tag --bar --eta --progress --will-cite
      --no-notice --dry-run -r|--no-run-if-empty`,
    values: { text: "-j|--jobs|-P --halt --timeout --delay --retries", read: "-a|--arg-file", write: "--joblog" },
    stopAtOperand: true,
    noAbbreviations: true,
    effects: parallel,
    examples: {
      "parallel -j 2 cat ::: a b": ["read a", "read b", "run cat a", "run cat b"],
      "parallel ::: 'cat a'": ["read a", "run cat a"],
      "find src | parallel wc -l {}": ["list src", "read src/{app.js,sub/deep.ts}", "run find src", "run wc -l …"],
      "parallel --delay 'qx(id)' cat ::: a": ["read a", "run cat a", "unknown command"],
    },
  },
  {
    names: "rust-parallel",
    flags: "-0|--null-separator -k|--keep-order -s|--shell --dry-run --exit-on-error",
    values: { text: "-j|--jobs -t|--timeout-seconds -d|--discard-output", read: "-i|--input-file" },
    stopAtOperand: true,
    noAbbreviations: true,
    effects: rustParallel,
    examples: {
      "rust-parallel sh -c 'cat a' ::: b": ["read a", "run cat a", "sees sh -c cat a b"],
      "echo cat a | rust-parallel env": ["read a", "run cat a", "run echo cat a", "sees env cat a"],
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
];
