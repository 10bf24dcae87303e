// Programs that query JSON and YAML.

import type { Args, Does, Row } from "../row.ts";
import { revealVariable } from "./scripts.ts";
import { isReadable } from "./streams.ts";

/** A filter without its strings. One with comments or interpolation is left whole, so that nothing can hide in it. */
const codeOf = (filter: string) => (/#|\\\(/.test(filter) ? filter : filter.replace(/"(?:[^"\\]|\\.)*"?/gs, '""'));

const VARIABLE = /(?:\bENV|(?<![.\w$])(?:str)?env)\b(?!:)(?:\.(\w+)|\((\w+)\))?|\benvsubst\b/g;

function judgeFilter(filter: string, does: Does): string {
  const code = codeOf(filter);
  if (!isReadable(filter)) revealVariable(undefined, does);
  for (const [, field, argument] of code.matchAll(VARIABLE)) revealVariable(field ?? argument, does);
  if (/(?<![.\w$])(import|include)\s*["#]|\bmodulemeta\b/.test(code))
    does.unknown("path", "the filter loads other files");
  return code;
}

function jq(args: Args, does: Does): void {
  const [filter = "", ...files] = args.operands;
  if (args.has("-f")) does.read(filter);
  else judgeFilter(filter, does);
  // The words after `--args` are values, but those before it are still files.
  for (const file of files) if (!args.has("--args", "--jsonargs") || does.kind(file)) does.as("read", file);
}

/** Two programs have this name: one with a language of its own, and one that hands its filter to jq. */
function yq(args: Args, does: Does): void {
  const words = args.operands.slice(/^(e|eval|ea|eval-all)$/.test(args.operands[0] ?? "") ? 1 : 0);
  const [first = ""] = words;
  const code = judgeFilter([first, ...args.values("--expression")].join(" "), does);
  if (/(?<![.\w$])(load\w*|(str|xml)_?load)\b/.test(code)) does.unknown("path", "the filter loads other files");
  if (/(?<![.\w$])(eval|system)\b/.test(code) || first.endsWith(".yq")) does.risk("code");
  // A first word that names a file is taken for one.
  const firstIsFile = args.has("--expression") || (does.kind(first) === "file" && !/^\.\w+$/.test(first));
  if (!firstIsFile && does.kind(first) === "file") does.read(first);
  for (const file of words.slice(firstIsFile ? 0 : 1)) {
    does.as("read", file);
    if (args.has("-i")) does.write(file, { option: "-i" });
  }
}

export const DATA_ROWS: Row[] = [
  {
    names: "jq gojq jaq",
    flags: `-n|--null-input -R|--raw-input -s|--slurp -c|--compact-output -r|--raw-output -j|--join-output --raw-output0
      -a|--ascii-output -S|--sort-keys -C|--color-output -M|--monochrome-output -e|--exit-status --tab --unbuffered
      --stream --seq --args --jsonargs -V|--version -h|--help`,
    values: { text: "--indent --arg:2 --argjson:2", read: "--slurpfile:2 --rawfile:2" },
    // A filter in a file can print the environment.
    riskyWith: { code: "-f|--from-file" },
    noAbbreviations: true,
    effects: jq,
    examples: {
      "jq -r '.env // \"no env\"' a": ["read a"],
      "jq --rawfile x b --arg y /z . a": ["read a", "read b"],
      "jq -n env": ["risk secret"],
      "jq -n '$ENV.HOME'": [],
      "jq -n 'import \"a\" as $a; $a'": ["unknown path"],
    },
  },
  {
    names: "yq",
    flags: `-i|--inplace|--in-place -n|--null-input -r|--unwrapScalar|--raw-output -P|--prettyPrint -C|--colors -c -j -y -Y
      -M|--no-colors -N|--no-doc -e|--exit-status -S -V|--version`,
    values: { text: "-o|--output-format -p|--input-format -I|--indent --expression --arg:2" },
    noAbbreviations: true,
    effects: yq,
    examples: {
      "yq -o json .x a": ["read a"],
      "yq -i '.x = 1' a": ["read a", "write a"],
      "yq -n 'strenv(TOKEN)'": ["risk secret"],
      "yq 'load(\"b\")' a": ["read a", "unknown path"],
    },
  },
];
