// awk. A program can read files, write them, run commands and print the environment.

import type { Args, Does, Row } from "../row.ts";
import { applyUse, endOfRegex, type ScriptUse, scanner } from "./scripts.ts";
import { isReadable, withoutStdin } from "./streams.ts";

const TOKEN = /"(?:[^"\\\n]|\\.)*"|[A-Za-z_]\w*|[\d\x01.]+(?:[eE][+-]?\d+)?|\|\||&&|\|&|>>|[<>]=|\+\+|--|[^"]/sy;
const BLANK = /(?:[ \t\r]|\\\r?\n|#[^\n]*)*/y;
const ENDS_VALUE = /^(?!(?:print|printf|return|else|do|in|case|exit)$)[\w\x01."\])]|^\/./;
/** After these, some awks read a slash as a division and others as a regular expression. */
const AMBIGUOUS = /^(\+\+|--|length|getline|if\))$/;

function tokensOf(program: string): string[] | undefined {
  const tokens: string[] = [];
  const conditions: boolean[] = [];
  const text = scanner(program);
  let last = "";
  for (text.take(BLANK); text.at() < program.length; text.take(BLANK)) {
    let token = text.take(TOKEN);
    if (token === undefined || (token === "/" && AMBIGUOUS.test(last))) return undefined;
    if (token === "/" && !ENDS_VALUE.test(last)) {
      const start = text.at();
      if (!text.moveTo(endOfRegex(program, start, "/", true)) || endsElsewhere(program, start, text.at()))
        return undefined;
      token = "//";
    }
    if (token === "(") conditions.push(/^(if|while|for)$/.test(last));
    last = token === ")" && conditions.pop() ? "if)" : token;
    // A line that ends in one of these goes on.
    if (token !== "\n" || !/^(,|&&|\|\||\?|:)$/.test(tokens.at(-1) ?? "")) tokens.push(token);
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

function useAt(tokens: readonly string[], at: number): ScriptUse | undefined {
  const token = tokens[at] ?? "";
  if (token === "system") return { role: "shell", text: tokens[at + 1] === "(" ? lone(tokens, at + 2) : undefined };
  if (token === "ENVIRON") return { role: "variable", text: tokens[at + 1] === "[" ? lone(tokens, at + 2) : undefined };
  if (token === "ARGV") return { role: "read" };
  if (/^(@|SYMTAB|\|&|extension)$/.test(token)) return { role: "shell" };
  if (token !== "|") return undefined;
  if (tokens[at + 1] !== "getline") return { role: "shell", text: lone(tokens, at + 1) };
  return { role: "shell", text: /^[;{(\n]$/.test(tokens[at - 2] ?? ";") ? literal(tokens[at - 1]) : undefined };
}

/** What a program does beyond printing, or nothing if it is not understood. */
function readAwk(program: string): ScriptUse[] | undefined {
  const tokens = tokensOf(program);
  if (!tokens) return undefined;
  const uses: ScriptUse[] = [];
  // `>` and `<` redirect only at the bracket depth of a `print` or a `getline`.
  const printing = new Set<number>();
  const getting = new Set<number>();
  let depth = 0;
  for (const [at, token] of tokens.entries()) {
    if (token === "(" || token === "[") depth++;
    else if (token === ")" || token === "]") getting.delete(depth--);
    else if (/^[;{}\n]$/.test(token)) for (const open of [printing, getting]) open.delete(depth);
    else if (token === "print" || token === "printf") printing.add(depth);
    else if (token === "getline") getting.add(depth);
    else if (/^>>?$/.test(token) && printing.has(depth)) uses.push(fileUse("write", lone(tokens, at + 1)));
    else if (token === "<" && getting.has(depth)) uses.push(fileUse("read", lone(tokens, at + 1)));
    const use = useAt(tokens, at);
    if (use) uses.push(use);
  }
  return uses;
}

function awk(args: Args, does: Does): void {
  const inline = !args.has("-e", "-f");
  const program = inline ? (args.operands[0] ?? "") : args.values("-e").join("\n");
  const uses = isReadable(program) ? readAwk(program) : undefined;
  const loads = args.has("-f") || args.values("-i").some((library) => library !== "inplace");
  if (!uses || loads || args.unclear) does.unknown("command", "awk's program cannot be read");
  for (const use of uses ?? []) applyUse(use, "awk", does);
  // gawk looks for `inplace` in the working folder first.
  if (args.has("-i") && (does.kind("inplace") || does.kind("inplace.awk"))) does.risk("code");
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
    "awk '{ system($0) }' a": ["read a", "unknown command"],
    "awk 'BEGIN { for (k in ENVIRON) print ENVIRON[k] }'": ["risk secret"],
  },
};
