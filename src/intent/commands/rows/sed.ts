// sed. A script can read files, write them and run commands.

import type { Args, Does, Row } from "../row.ts";
import { applyUse, endOfRegex, type ScriptUse, scanner } from "./scripts.ts";
import { isReadable } from "./streams.ts";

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
    text.take(opening ? /[ \t]*[IM]*[ \t]*/y : /[\d\x01$+~ \t]*/y);
    return true;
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

  function command(letter: string): boolean {
    if (letter === "s") return substitute();
    if (letter === "y") {
      const delimiter = text.take(/[^\n\\\x01]/y);
      return delimited(delimiter, false) && delimited(delimiter, false);
    }
    if ("rRwW".includes(letter)) return file("rR".includes(letter) ? "read" : "write");
    if (letter === "e") {
      const line = text.take(/(?:[^\n\\]|\\.?)*/sy)?.trim();
      uses.push({ role: "shell", text: line && !line.includes("\\") ? line : undefined });
    } else if ("aic".includes(letter)) text.take(/(?:[^\n\\]|\\.?)*/sy);
    else if (letter === "#") text.take(/[^\n]*/y);
    else if (":btTv".includes(letter)) text.take(/[ \t]*[^\s;}#]*/y);
    else if ("qQlL".includes(letter)) text.take(/[ \t]*\d*/y);
    else return "{}=dDgGhHnNpPxzF".includes(letter);
    return true;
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
function inPlace(args: Args, does: Does): { suffix: string; operands: string[] } {
  const attached = args.values("-i").at(-1);
  const [first = "x", second = "", ...rest] = args.operands;
  if (attached || !args.has("-i")) return { suffix: attached ?? "", operands: args.operands };
  if (first === "" || (/^\.\w+$/.test(first) && !args.has("-e", "-f"))) {
    if (does.kind(second) === "file" && !args.has("-e", "-f")) does.write(second, { option: "-i" });
    return { suffix: first, operands: args.operands.slice(1) };
  }
  if (rest.length > 0 && /^\w+$/.test(first) && !args.has("-e", "-f")) {
    for (const use of readSed(second) ?? []) applyUse(use, "sed", does);
  }
  return { suffix: "", operands: args.operands };
}

function sed(args: Args, does: Does): void {
  const { suffix, operands } = inPlace(args, does);
  const inline = !args.has("-e", "-f");
  if (args.has("-f")) does.unknown("command", "sed's script is in a file");
  applyScript(inline ? (operands[0] ?? "") : args.values("-e").join("\n"), does);
  const elsewhere = /[*/]/.test(suffix);
  if (elsewhere) does.unknown("path", "sed puts its backups elsewhere");
  for (const file of operands.slice(inline ? 1 : 0)) {
    does.read(file);
    if (args.has("-i")) does.write(file, { option: "-i" });
    // A backup of each name that a sweep finds lies beside a file that is judged already.
    if (suffix && !elsewhere && isReadable(file)) does.write(file + suffix, { option: "-i" });
  }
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
