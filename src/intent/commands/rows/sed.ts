// sed. A script can read files, write them and run commands.

import { MAYBE_WORD } from "../../plain.ts";
import type { Args, Does, Row, Usage } from "../row.ts";
import { bsdArgs } from "./macos.ts";
import { applyUse, endOfRegex, type ScriptUse, scanner } from "./scripts.ts";
import { isReadable, passNames } from "./streams.ts";

const TEXT = /(?:[^\n\\]|\\.?)*/sy;

/** What follows each of the commands that only edit. */
const ARGUMENTS: [letters: string, argument: RegExp][] = [
  ["aic", TEXT],
  ["#", /[^\n]*/y],
  [":btTv", /[ \t]*[^\s;}#]*/y],
  ["qQlL", /[ \t]*\d*/y],
  ["{}=dDgGhHnNpPxzF", /(?:)/y],
];

/** What a script does beyond editing its input, or nothing if it is not understood. */
function readSed(script: string): ScriptUse[] | undefined {
  const uses: ScriptUse[] = [];
  const text = scanner(script);

  function delimited(delimiter: string | undefined, classes: boolean): boolean {
    return delimiter !== undefined && text.moveTo(endOfRegex(script, text.at(), delimiter, classes));
  }

  function address(): boolean {
    const opening = text.take(/\/|\\[^\n\\]/y);
    if (opening && !delimited(opening.at(-1), true)) return false;
    return !text.take(opening ? /[ \t]*[IM]*[ \t]*/y : /[\d\x01$+~ \t]*/y)?.includes(MAYBE_WORD);
  }

  function file(role: "read" | "write"): boolean {
    const path = text.take(/[^\n]*/y)?.trimStart();
    if (path) uses.push({ role, text: path });
    return Boolean(path);
  }

  function substitute(): boolean {
    const delimiter = text.take(/[^\n\\\x01]/y);
    if (!delimited(delimiter, true) || !delimited(delimiter, false)) return false;
    if (text.take(/[gpiImMe\d \t]*/y)?.includes("e")) uses.push({ role: "shell" });
    return text.take(/w/y) ? file("write") : true;
  }

  function transliterate(): boolean {
    const delimiter = text.take(/[^\n\\\x01]/y);
    return delimited(delimiter, false) && delimited(delimiter, false);
  }

  function execute(): boolean {
    const line = text.take(TEXT)?.trim();
    uses.push({ role: "shell", text: line && !line.includes("\\") ? line : undefined });
    return true;
  }

  function command(letter: string): boolean {
    if (letter === "s") return substitute();
    if (letter === "y") return transliterate();
    if (letter === "e") return execute();
    if ("rR".includes(letter)) return file("read");
    if ("wW".includes(letter)) return file("write");
    const argument = ARGUMENTS.find(([letters]) => letters.includes(letter))?.[1];
    return argument !== undefined && text.take(argument) !== undefined;
  }

  for (text.take(/[\s;]*/y); text.at() < script.length; text.take(/[\s;]*/y)) {
    if (!address() || (text.take(/,[ \t]*/y) && !address())) return undefined;
    text.take(/[! \t]*/y);
    if (!command(text.take(/./y) ?? "\n")) return undefined;
  }
  return uses;
}

function applyScript(script: string, does: Does): void {
  const uses = isReadable(script) ? readSed(script) : undefined;
  if (!uses) does.unknown("command", "sed's script cannot be read");
  for (const use of uses ?? []) applyUse(use, "sed", does);
}

/** BSD takes the word after a bare `-i` as the backup's suffix. GNU takes it as the script, or as a file. */
function afterBareInPlace(operands: string[], does: Does): { suffix: string; operands: string[] } {
  const [first = "x", second = "", ...rest] = operands;
  if (/^(\.\w+)?$/.test(first)) {
    if (does.kind(second) === "file") does.write(second, { option: "-i" });
    return { suffix: first, operands: operands.slice(1) };
  }
  if (rest.length > 0 && /^\w+$/.test(first)) for (const use of readSed(second) ?? []) applyUse(use, "sed", does);
  return { suffix: "", operands };
}

function inPlace(args: Args, does: Does): { suffix: string; operands: string[] } {
  const { operands } = args;
  const suffix = args.values("-i").at(-1) ?? "";
  if (suffix || !args.has("-i")) return { suffix, operands };
  if (!args.has("-e", "-f")) return afterBareInPlace(operands, does);
  return { suffix, operands: operands.slice(Number(operands[0] === "")) };
}

function rewrite(files: readonly string[], suffix: string, does: Does): void {
  for (const file of files) does.write(file, { option: "-i" });
  if (/[*/]/.test(suffix)) does.unknown("path", "sed puts its backups elsewhere");
  // A backup of each name that a sweep finds lies beside a file that is judged already.
  else if (suffix) for (const file of files.filter(isReadable)) does.write(file + suffix, { option: "-i" });
}

const BSD: Usage = { flags: "-E -r -H -a -l -n -u", values: { text: "-e -f -i|-I" }, stopAtOperand: true };

function scriptAndFiles(args: Args, operands: string[]): [script: string, files: string[]] {
  if (args.has("-e", "-f")) return [args.values("-e").join("\n"), operands];
  return [operands[0] ?? "", operands.slice(1)];
}

/** A script that cannot be read is one that was meant for GNU, and BSD stops at it. */
function bsdSed(args: Args, does: Does): void {
  const [script, files] = scriptAndFiles(args, args.operands);
  const uses = readSed(script);
  if (!uses) return;
  for (const use of uses) if (use.role !== "shell") applyUse(use, "sed", does);
  for (const file of files) does.read(file);
  const suffix = args.values("-i").at(-1);
  if (suffix === undefined) return;
  const backups = suffix ? files.filter(isReadable).map((file) => file + suffix) : [];
  rewrite([...files, ...backups], "", does);
}

function sed(args: Args, does: Does): void {
  const { suffix, operands } = inPlace(args, does);
  const [script, files] = scriptAndFiles(args, operands);
  if (args.has("-f")) does.unknown("command", "sed's script is in a file");
  applyScript(script, does);
  for (const file of files) does.read(file);
  if (args.has("-i")) rewrite(files, suffix, does);
  if (/^[\d,$]+[pdq]$/.test(script) && !args.has("--debug", "-f")) passNames(files, does);
  const bsd = bsdArgs(args, does, BSD);
  if (bsd && (`${scriptAndFiles(bsd, bsd.operands)}` !== `${[script, files]}` || bsd.values("-i").join() !== suffix))
    bsdSed(bsd, does);
}

export const SED_ROW: Row = {
  names: "sed gsed",
  flags: `-n|--quiet|--silent -E|-r|--regexp-extended -i|-I|--in-place? -s|--separate -u|--unbuffered -z|--null-data -a
    -b|--binary --posix --debug --sandbox --follow-symlinks`,
  values: { text: "-e|--expression --line-length", read: "-f|--file" },
  effects: sed,
  examples: {
    "sed -n '/start/,/end/p' a": ["read a"],
    "sed -i '' 's/w/e/g' a": ["read a", "write a"],
    "sed -Ei.bak -e 's/x/y/w b' a": ["read a", "write a", "write a.bak", "write b"],
    "sed '1e rm b' a": ["read a", "risk removes", "run rm b", "write b"],
    "sed -f b a": ["read a", "read b", "unknown command"],
  },
};
