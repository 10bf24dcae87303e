// awk. A program can read files, write them, run commands and print the environment.

import type { Args, Does, Row } from "../row.ts";
import { onMacos } from "./macos.ts";
import { applyUse, endOfRegex, type ScriptUse, scanner } from "./scripts.ts";
import { isReadable, passCount, withoutStdin } from "./streams.ts";

const TOKEN = /"(?:[^"\\\n]|\\.)*"|[A-Za-z_]\w*|[\d\x01.]+(?:[eE][+-]?\d+)?|\|\||&&|\|&|>>|[<>]=|\+\+|--|[^"]/sy;
const BLANK = /(?:[ \t\r]|\\\r?\n|#[^\n]*)*/y;
const ENDS_VALUE = /^(?!(?:print|printf|return|else|do|in|case|exit)$)[\w\x01."\])]|^\/./;
/** After these, some awks read a slash as a division and others as a regular expression. */
const AMBIGUOUS = /^(\+\+|--|length|getline|if\))$/;

/** The next token, with a regular expression as `//`, or nothing if awks disagree about it. */
function nextToken(program: string, text: ReturnType<typeof scanner>, last: string): string | undefined {
  const token = text.take(TOKEN);
  if (token !== "/") return token;
  if (AMBIGUOUS.test(last)) return undefined;
  if (ENDS_VALUE.test(last)) return token;
  const start = text.at();
  const ends = text.moveTo(endOfRegex(program, start, "/", true));
  return ends && !endsElsewhere(program, start, text.at()) ? "//" : undefined;
}

/** A line that ends in one of these goes on. */
const goesOn = (last = "") => /^(,|&&|\|\||\?|:)$/.test(last);

function tokensOf(program: string): string[] | undefined {
  const tokens: string[] = [];
  const conditions: boolean[] = [];
  const text = scanner(program);
  let last = "";
  for (text.take(BLANK); text.at() < program.length; text.take(BLANK)) {
    const token = nextToken(program, text, last);
    if (token === undefined) return undefined;
    if (token === "(") conditions.push(/^(if|while|for)$/.test(last));
    last = token === ")" && conditions.pop() ? "if)" : token;
    if (token !== "\n" || !goesOn(tokens.at(-1))) tokens.push(token);
  }
  return tokens;
}

/** In awk `\]` may keep a class open, and a slash inside it then ends nothing. */
function endsElsewhere(program: string, start: number, end: number): boolean {
  const plain = program.slice(start, end).replace(/\\./g, "x");
  return endOfRegex(plain, 0, "/", true) !== plain.length;
}

const literal = (token = ""): string | undefined => (/^"[^\\]*"$/.test(token) ? token.slice(1, -1) : undefined);

/** The string at `at`, if nothing is joined to it. */
const lone = (tokens: readonly string[], at: number): string | undefined =>
  /^[;})\]\n]$/.test(tokens[at + 1] ?? ";") ? literal(tokens[at]) : undefined;

function fileUse(role: "read" | "write", path: string | undefined): ScriptUse {
  // gawk opens a connection for such a name.
  return path?.startsWith("/inet") ? { role: "shell" } : { role, text: path };
}

function pipedCommand(tokens: readonly string[], at: number): string | undefined {
  if (tokens[at + 1] !== "getline") return lone(tokens, at + 1);
  return /^[;{(\n]$/.test(tokens[at - 2] ?? ";") ? literal(tokens[at - 1]) : undefined;
}

function useAt(token: string, at: number, tokens: readonly string[]): ScriptUse | [] {
  const argument = (bracket: string) => (tokens[at + 1] === bracket ? lone(tokens, at + 2) : undefined);
  if (token === "system") return { role: "shell", text: argument("(") };
  if (token === "ENVIRON") return { role: "variable", text: argument("[") };
  if (token === "ARGV") return { role: "read" };
  if (token === "|") return { role: "shell", text: pipedCommand(tokens, at) };
  return /^(@|SYMTAB|\|&|extension)$/.test(token) ? { role: "shell" } : [];
}

/** The file after each `sign`, which redirects only at the bracket depth of its `keyword`, until the statement ends. */
function redirected(tokens: readonly string[], keyword: RegExp, sign: RegExp): (string | undefined)[] {
  const files: (string | undefined)[] = [];
  const open = new Set<number>();
  let depth = 0;
  for (const [at, token] of tokens.entries()) {
    if (/^[([]$/.test(token)) depth++;
    else if (/^[)\]]$/.test(token)) open.delete(depth--);
    else if (/^[;{}\n]$/.test(token)) open.delete(depth);
    else if (keyword.test(token)) open.add(depth);
    else if (open.has(depth) && sign.test(token)) files.push(lone(tokens, at + 1));
  }
  return files;
}

/** What a program does beyond printing, or nothing if it is not understood. */
function readAwk(program: string): ScriptUse[] | undefined {
  const tokens = isReadable(program) ? tokensOf(program) : undefined;
  return (
    tokens && [
      ...redirected(tokens, /^printf?$/, /^>>?$/).map((file) => fileUse("write", file)),
      ...redirected(tokens, /^getline$/, /^<$/).map((file) => fileUse("read", file)),
      ...tokens.flatMap(useAt),
    ]
  );
}

function applyProgram(program: string, args: Args, does: Does): void {
  const uses = readAwk(program);
  const loads = args.has("-f") || args.values("-i").some((library) => library !== "inplace");
  if (!uses || loads || args.unclear) does.unknown("command", "awk's program cannot be read");
  for (const use of uses ?? []) applyUse(use, "awk", does);
}

/** The awk of macOS passes over a word of options that it does not know, and takes the next for its program. */
function bsdProgram(words: readonly string[]): string | undefined {
  let at = 1;
  while (/^-(?!-$)./s.test(words[at] ?? "")) at += /^-[Fvf]$/.test(words[at] ?? "") ? 2 : 1;
  return words[words[at] === "--" ? at + 1 : at];
}

function awk(args: Args, does: Does): void {
  const inline = !args.has("-e", "-f");
  const parts = inline ? args.operands.slice(0, 1) : args.values("-e");
  applyProgram(parts.join("\n"), args, does);
  if (does.words.length === 2 && /^\{ ?print \$1 ?\}$/.test(parts.join())) passCount(does);
  const other = bsdProgram(does.words) ?? "inplace";
  if (
    other !== "inplace" &&
    other !== parts[0] &&
    args.program !== "gawk" &&
    (args.program === "nawk" || onMacos(does))
  )
    does.unknown("command", "which word awk takes for its program cannot be told");
  // gawk looks for `inplace` in the working folder first.
  if (args.has("-i") && ["inplace", "inplace.awk"].some(does.kind)) does.risk("code");
  for (const file of withoutStdin(args.operands.slice(inline ? 1 : 0))) {
    if (/^[A-Za-z_]\w*=/.test(file)) continue;
    applyUse(fileUse("read", file), "awk", does);
    if (args.has("-i")) does.write(file, { option: "-i" });
  }
}

export const AWK_ROW: Row = {
  names: "awk gawk mawk nawk",
  flags: "-b|--characters-as-bytes -c|--traditional -P|--posix -r|--re-interval -S|--sandbox -M|--bignum -k|--csv",
  values: { text: "-F|--field-separator -v|--assign -e|--source -i|--include", read: "-f|--file" },
  stopAtOperand: true,
  effects: awk,
  examples: {
    "awk -F / '$1 > 5 { print $2 }' n=1 a": ["read a"],
    "awk '{ print > \"b\" }' a": ["read a", "write b"],
    "awk 'BEGIN { system(\"rm b\") }'": ["risk removes", "run rm b", "write b"],
    "nawk --assign n=1 1 a": ["read a", "unknown command"],
    "awk '{ system($0) }' a": ["read a", "unknown command"],
    "awk 'BEGIN { for (k in ENVIRON) print ENVIRON[k] }'": ["risk secret"],
  },
};
