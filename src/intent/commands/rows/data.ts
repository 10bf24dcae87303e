// Programs that query JSON, YAML and XML.

import type { Args, Does, Row } from "../row.ts";
import { revealVariable } from "./scripts.ts";
import { isReadable, printCount } from "./streams.ts";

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
  if (/^([\w.]+ ?\| ?)?length$/.test(filter) && !args.has("-f", "-C", "--seq")) printCount(args, does);
  // The words after `--args` are values, but those before it are still files.
  for (const file of files) if (!args.has("--args", "--jsonargs") || does.kind(file)) does.as("read", file);
}

function judgeYqFilter(filter: string, does: Does): void {
  const code = judgeFilter(filter, does);
  if (/(?<![.\w$])(load\w*|(str|xml)_?load)\b/.test(code)) does.unknown("path", "the filter loads other files");
  if (/(?<![.\w$])(eval|system)\b/.test(code)) does.risk("code");
}

/** Two programs have this name: one with a language of its own, and one that hands its filter to jq. */
function yq(args: Args, does: Does): void {
  const words = args.operands.slice(/^(e|eval|ea|eval-all)$/.test(args.operands[0] ?? "") ? 1 : 0);
  const [first = ""] = words;
  judgeYqFilter([first, ...args.values("--expression")].join(" "), does);
  if (first.endsWith(".yq")) does.risk("code");
  // A first word that names a file is taken for one.
  const exists = does.kind(first) === "file";
  const firstIsFile = args.has("--expression") || (exists && !/^\.\w+$/.test(first));
  if (exists) does.read(first);
  for (const file of words.slice(Number(!firstIsFile))) {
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
  {
    // The options that load entities, includes and schemas are left out: a document can name any file there.
    names: "xmllint",
    flags: "--noout --format --nonet --noblanks --recover --html --nowarning --version",
    values: { text: "--xpath --encode", write: "--output" },
    noAbbreviations: true,
    effects({ operands }, does) {
      for (const file of operands) {
        if (/^\w+:|%/.test(file)) does.unknown("path", "xmllint takes its file for an address");
        else does.as("read", file);
      }
    },
    examples: { "xmllint --xpath //version a": ["read a"], "xmllint file:a": ["unknown path"] },
  },
  {
    names: "plutil",
    flags: "-p -lint -s",
    operands: "read",
    effects(args, does) {
      if (args.unclear) for (const file of args.operands) does.guess(file);
    },
    examples: {
      "plutil -lint a": ["read a"],
      "plutil -convert xml1 ./a": ["read a", "read a?", "read xml1", "risk unclear", "write a?"],
    },
  },
];
