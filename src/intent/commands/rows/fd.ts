import { type NameTest, type Sweep, UNKNOWN } from "../../effects.ts";
import type { Args, Does, Row, Usage } from "../row.ts";
import { allOf, anyOf, depthOf, EVERY, filtered, isPortable, leavesOut, mayMatch, named, not } from "./globs.ts";
import { ordinary } from "./streams.ts";

const OPTIONS: Usage = {
  flags: `-H|--hidden -I|--no-ignore --no-ignore-vcs --no-ignore-parent -u|--unrestricted -s|--case-sensitive
    -i|--ignore-case -g|--glob --regex -F|--fixed-strings -a|--absolute-path -l|--list-details -L|--follow -1
    -p|--full-path -0|--print0 -q|--quiet --prune --show-errors --one-file-system --strip-cwd-prefix? --no-require-git
    -h|--help -V|--version`,
  values: {
    text: `-d|--max-depth|--maxdepth --min-depth --exact-depth -t|--type -e|--extension -E|--exclude -S|--size -c|--color
      -j|--threads -o|--owner --changed-within|--newer --changed-before|--older
      --max-results --batch-size --and --search-path --format`,
    folder: "--base-directory",
  },
  noAbbreviations: true,
};

const EXEC = /^(?:-([HIusigFalLp01q]*)([xX])=?|--exec(-batch)?(?:=|$))(.*)$/s;
const PLACEHOLDER = /\{(?:\/|\/\/|\.|\/\.)?\}/g;

type Command = { words: string[]; batch: boolean };

/** Where the words up to the next `;` end. */
function endOfCommand(words: readonly string[], start: number): number {
  const end = words.indexOf(";", start);
  return end < 0 ? words.length : end;
}

/** `-x` and `-X` take every word up to a `;`. */
function splitCommands(words: readonly string[]): { own: string[]; commands: Command[] } {
  const own: string[] = [];
  const commands: Command[] = [];
  let at = 0;
  for (; at < words.length && words[at] !== "--"; at++) {
    const word = words[at] as string;
    const exec = EXEC.exec(word);
    if (!exec) {
      own.push(word);
      continue;
    }
    const [, flags, letter, batch, attached] = exec;
    const start = at + 1;
    if (flags) own.push(`-${flags}`);
    if (!attached) at = endOfCommand(words, start);
    commands.push({ words: attached ? [attached] : words.slice(start, at), batch: Boolean(batch) || letter === "X" });
  }
  return { own: own.concat(words.slice(at)), commands };
}

function patternTest(args: Args): NameTest {
  const [pattern = ""] = args.operands;
  if (args.has("-p", "--regex")) return EVERY;
  if (args.has("-g")) return pattern ? mayMatch(pattern, "", true) : EVERY;
  const [, text, end] = /^((?:[\w-]|\\\.){1,200})(\$?)$/.exec(pattern) ?? [];
  return text && !args.has("-F") ? named(`*${text.replaceAll("\\", "")}${end ? "" : "*"}`, true) : EVERY;
}

function sweepOf(args: Args): Sweep {
  const extensions = args
    .values("-e")
    .map((end) => (isPortable(end) ? named(`*.${end.replace(/^\.+/, "")}`, true) : EVERY));
  const types = args.values("-t");
  const filesOnly = types.length > 0 && types.every((type) => /^f(ile)?$/.test(type)) && !args.has("-L");
  const excluded = anyOf(args.values("-E").map((glob) => leavesOut(glob, UNKNOWN)));
  const only = allOf([
    patternTest(args),
    extensions.length > 0 ? anyOf(extensions) : EVERY,
    filesOnly ? { type: "file" } : EVERY,
    not(excluded),
  ]);
  const ignores = !args.has("-I", "-u", "--no-ignore-vcs", "--no-ignore-parent");
  return {
    ...filtered(only, excluded),
    ...(!args.has("--exact-depth") && depthOf(args.values("-d"))),
    ...(!args.has("-H", "-u") && { skipHidden: true }),
    ...(ignores && { ignoreFiles: [".gitignore", ".ignore", ".fdignore"] }),
    ...(args.has("-L") && { followLinks: true }),
  };
}

function start({ words, batch }: Command, names: string, does: Does): void {
  const filled = words.map((word) => word.replace(PLACEHOLDER, (mark) => (mark === "{}" ? names : UNKNOWN)));
  const placed = filled.some((word, at) => word !== words[at]) ? filled : [...words, names];
  does.start(batch ? placed.flatMap((word) => (word === names ? [word, word] : word)) : placed, { bulk: true });
}

function fd(outer: Args, does: Does): void {
  const { own, commands } = splitCommands(outer.operands);
  const args = ordinary(outer, own, OPTIONS, does);
  if (args.options.some(({ names }) => names.includes("-x") || names.includes("-X"))) {
    does.unknown("command", "fd's options are not understood");
  }
  const given = [...args.operands.slice(1), ...args.values("--search-path")];
  const folders = given.length > 0 ? given : ["."];
  for (const folder of folders) does.list(folder);
  const names = (passed: Sweep["passed"]) => does.names(folders, { ...(args.unclear ? {} : sweepOf(args)), passed });
  for (const command of commands) start(command, names("whole"), does);
  if (commands.length === 0 && !args.has("-l", "--format", "--base-directory", "-h", "-V")) {
    does.prints(`${names(args.has("-0") ? "whole" : "split")}\n`);
  }
}

export const FD_ROW: Row = {
  names: "fd fdfind",
  raw: true,
  effects: fd,
  examples: {
    "fd .env src": ["list src"],
    "fd -e ts -x wc -l": ["list .", "read ./{src/sub/deep.ts}", "run wc -l …"],
    "fd -Hx cat {} \\; -E docs": [
      "list .",
      "read ./{.env,.git/HEAD,.gitignore,README.md,notes.txt,run.sh,src/app.js,src/sub/deep.ts}",
      "run cat …",
    ],
    "fd -u -tf . src | xargs cat": ["list src", "read src/{app.js,sub/deep.ts}", "run cat … …"],
    "fd -x cat {.}": ["list .", "run cat …", "unknown path"],
  },
};
