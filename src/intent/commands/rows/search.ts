// Programs that search the text of files.

import { isKnown, type NameTest, type Option, type Sweep } from "../../effects.ts";
import type { Args, Does, Row } from "../row.ts";
import { allOf, anyOf, EVERY, filtered, isPortable, MAX_FILTERS, NONE, not, surely } from "./globs.ts";
import { NUMBERED_LINES, passNames, printCount, readCompleted, withoutStdin } from "./streams.ts";

type Filter = { takes: boolean; test: NameTest };

/** The files that are taken when the last matching filter wins. */
export function lastWins(filters: readonly Filter[], otherwise: NameTest): NameTest {
  if (filters.length > MAX_FILTERS) return EVERY;
  return filters.reduce((rest, { takes, test }) => (takes ? anyOf([rest, test]) : allOf([rest, not(test)])), otherwise);
}

export const given = (args: Args, ...names: string[]): Option[] =>
  args.options.filter((option) => names.some((name) => option.names.includes(name)));

/** The operands that are files: the first is the pattern, unless one of these options gives it. */
export function filesOf(args: Args, does: Does, ...patternOptions: string[]): string[] {
  if (args.has(...patternOptions)) return args.operands;
  const [pattern, ...files] = args.operands;
  if (pattern !== undefined) does.as("prose", pattern);
  return files;
}

/** Prints the names of the files searched, as `grep -l` does. */
export function printNames(
  paths: readonly string[],
  sweepOf: (path: string) => Sweep,
  whole: boolean,
  does: Does,
): void {
  const nameOf = (path: string) =>
    isKnown(path) ? does.names([path], { ...sweepOf(path), passed: whole ? "whole" : "split" }) : path;
  if (paths.length > 0) does.prints(paths.map((path) => `${nameOf(path)}\n`).join(""));
}

function grepSweep(args: Args): Sweep {
  const filters = given(args, "--include", "--exclude").map(({ names, value = "" }) => {
    const takes = names.includes("--include");
    // BSD tries a glob on the whole path too.
    const vague = !isPortable(value) || /\/|^[*?].*\*$/.test(value);
    return { takes, test: takes && vague ? EVERY : surely(value) };
  });
  const only = lastWins(filters, filters[0]?.takes && !args.has("--exclude-from") ? NONE : EVERY);
  const pruned = args.values("--exclude-dir").map((glob) => surely(glob.replace(/\/$/, "")));
  return { ...filtered(only, anyOf(pruned)), ...(args.has("-R", "-S") && { followLinks: true }) };
}

const WHOLE_LINES = ["-E", "-F", "-G", "-P", "-e", "-f", "-i", "-v", "-w", "-x", "-z", "-m", "-s", "-S"];
export const keepsLines = (args: Args) => args.options.every(({ names }) => WHOLE_LINES.includes(names[0] ?? ""));

function isRecursive(args: Args): boolean {
  const actions = args.values("-d");
  return args.has("-r", "-R") || args.program === "rgrep" || actions.some((action) => !/^(read|skip)$/.test(action));
}

/**
 * Where the number after an option such as `-A` is optional, a number may or may not be the pattern. If it is not, the
 * first of the files is the pattern, and without more the working folder is searched.
 */
function mayLackFiles(args: Args, files: readonly string[], ...options: string[]): boolean {
  const bare = given(args, ...options).filter(({ value }) => value === undefined).length;
  const numbers = args.operands.filter((operand) => /^[\d\x01]+$|\0/.test(operand)).length;
  return files.length <= Math.min(bare, numbers);
}

function grep(args: Args, does: Does): void {
  const files = filesOf(args, does, "-e", "-f");
  const recursive = isRecursive(args);
  const paths = withoutStdin(recursive && mayLackFiles(args, files, "--context") ? [...files, "."] : files);
  const sweep = recursive || args.unclear ? grepSweep(args) : undefined;
  for (const path of paths) does.read(path, sweep && { ...sweep, search: "--exclude={}" });
  if (args.program === "zgrep") readCompleted(paths, does);
  printMatches(args, paths, sweep, does);
}

/** Of a binary file, grep prints the name instead. */
const numbersLines = ({ options, has }: Args, [path = "-", other]: string[]) =>
  has("-n") &&
  other === undefined &&
  /^[\w./-]+$/.test(path) &&
  options.every(({ names: [name = ""] }) => name === "-n" || (WHOLE_LINES.includes(name) && name !== "-z"));

function printMatches(args: Args, paths: string[], sweep: Sweep | undefined, does: Does): void {
  if (args.has("-l", "-L")) printNames(paths, () => sweep ?? { maxDepth: 0 }, args.has("-Z"), does);
  else if (args.has("-c") && paths.length < 2 && paths.every(isKnown) && !sweep && !args.has("-H"))
    printCount(args, does);
  else if (!sweep && numbersLines(args, paths)) does.prints(NUMBERED_LINES);
  else if (keepsLines(args)) passNames(paths, does);
}

function searchAll(args: Args, does: Does, sweep: Sweep, search: string): void {
  const files = filesOf(args, does);
  const paths = withoutStdin(mayLackFiles(args, files, "-A", "-B", "-C") ? [...files, "."] : files);
  for (const path of paths) does.read(path, { ...sweep, search });
  if (args.has("-l", "-L")) printNames(paths, () => sweep, false, does);
}

export const SEARCH_ROWS: Row[] = [
  {
    names: "grep egrep fgrep rgrep ggrep zgrep",
    flags: `-NUM -E|--extended-regexp -F|--fixed-strings -G|--basic-regexp -P|--perl-regexp -i|-y|--ignore-case
      --no-ignore-case -v|--invert-match -w|--word-regexp -x|--line-regexp -c|--count --color|--colour?
      -L|--files-without-match -l|--files-with-matches -o|--only-matching -q|--quiet|--silent -s|--no-messages
      -b|--byte-offset -H|--with-filename -h|--no-filename -n|--line-number -T|--initial-tab -Z|--null -a|--text -I
      -r|--recursive -R|--dereference-recursive -S -O -p --line-buffered -U|--binary -z|--null-data -V|--version
      --no-group-separator --context?`,
    values: {
      prose: "-e|--regexp",
      read: "-f|--file --exclude-from",
      text: `-m|--max-count -A|--after-context -B|--before-context -C --label --binary-files
        -D|--devices -d|--directories --include --exclude --exclude-dir`,
    },
    effects: grep,
    examples: {
      "grep -n .env a": ["read a"],
      "grep -e x -f b a": ["read a", "read b"],
      "grep -rn x": [
        "read ./{.env,.git/HEAD,.gitignore,README.md,build/old.tmp,docs/guide.md,notes.txt,run.sh,src/app.js,src/sub/deep.ts}",
      ],
      "grep -R --include='*.?s' --exclude-dir=sub x src": ["read src/{app.js}"],
      "grep -rl x src | xargs wc -l": ["read src/{app.js,sub/deep.ts}", "run wc -l … …"],
      "cd src && grep -r --context 3 x": ["list src", "read src/x", "read src/{app.js,sub/deep.ts}"],
    },
  },
  {
    names: "ag",
    flags: `-i|--ignore-case -s|--case-sensitive -S|--smart-case -Q|--literal -w|--word-regexp -v|--invert-match
      -c|--count -l|--files-with-matches -L|--files-without-matches -o|--only-matching -f|--follow --hidden
      -u|--unrestricted -U|--skip-vcs-ignores -a|--all-types -t|--all-text -r -n --numbers --nocolor --nogroup --noheading
      --column --vimgrep --silent --js --ts --python --go --rust --json -A? -B? -C?`,
    values: { text: "-G|--file-search-regex -m|--max-count --depth --ignore --ignore-dir" },
    effects(args, does) {
      const ignored = anyOf([...args.values("--ignore"), ...args.values("--ignore-dir")].map(surely));
      const sweep: Sweep = {
        ...(args.has("-u") ? {} : filtered(not(ignored), ignored)),
        skipHidden: !args.has("--hidden", "-u"),
        followLinks: args.has("-f"),
      };
      searchAll(args, does, sweep, "--ignore={}");
    },
    examples: {
      "ag x src": ["read src/{app.js,sub/deep.ts}"],
      "ag --hidden --ignore .env x": [
        "read ./{.git/HEAD,.gitignore,README.md,build/old.tmp,docs/guide.md,notes.txt,run.sh,src/app.js,src/sub/deep.ts}",
      ],
    },
  },
  {
    names: "ack",
    flags: `-i|--ignore-case -v|--invert-match -w|--word-regexp -Q|--literal -l|--files-with-matches -c|--count -o -h -H
      -L|--files-without-matches -r -R -n --nocolor --nogroup --noheading --column --js --ts --python --go --rust --noenv
      -A? -B? -C?`,
    values: { text: "-m|--max-count -t|--type --ignore-dir --ignore-file", shell: "--pager" },
    effects(args, does) {
      const names = args.values("--ignore-file").map((filter) => /^is:([\w.-]+)$/.exec(filter)?.[1]);
      const ignored = anyOf(names.flatMap((name) => (name ? { name } : [])));
      if (!args.has("--noenv") && does.kind(".ackrc")) does.unknown("path", "the project's .ackrc adds options");
      searchAll(args, does, filtered(not(ignored)), "--ignore-file=is:{}");
    },
    examples: {
      "ack x src": ["read src/{app.js,sub/deep.ts}"],
      "ack --ignore-file=is:.env x": [
        "read ./{.git/HEAD,.gitignore,README.md,build/old.tmp,docs/guide.md,notes.txt,run.sh,src/app.js,src/sub/deep.ts}",
      ],
      "ack -A x a": ["read a"],
    },
  },
];
