// Programs that search the text of files.

import { isKnown, type NameTest, type Option, PLAIN, type Sweep, UNKNOWN } from "../../effects.ts";
import type { Args, Does, Row } from "../row.ts";
import {
  allOf,
  anyOf,
  depthOf,
  EVERY,
  filtered,
  isPortable,
  leavesOut,
  MAX_FILTERS,
  mayMatch,
  NONE,
  not,
  surely,
} from "./globs.ts";
import { passNames, withoutStdin } from "./streams.ts";

type Filter = { takes: boolean; test: NameTest };

/** The files that are taken when the last matching filter wins. */
function lastWins(filters: readonly Filter[], otherwise: NameTest): NameTest {
  if (filters.length > MAX_FILTERS) return EVERY;
  return filters.reduce((rest, { takes, test }) => (takes ? anyOf([rest, test]) : allOf([rest, not(test)])), otherwise);
}

const given = (args: Args, ...names: string[]): Option[] =>
  args.options.filter((option) => names.some((name) => option.names.includes(name)));

/** The operands that are files: the first is the pattern, unless one of these options gives it. */
function filesOf(args: Args, does: Does, ...patternOptions: string[]): string[] {
  if (args.has(...patternOptions)) return args.operands;
  const [pattern, ...files] = args.operands;
  if (pattern !== undefined) does.as("prose", pattern);
  return files;
}

/** Prints the names of the files searched, as `grep -l` does. */
function printNames(paths: readonly string[], sweepOf: (path: string) => Sweep, whole: boolean, does: Does): void {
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
const keepsLines = (args: Args) => args.options.every(({ names }) => WHOLE_LINES.includes(names[0] ?? ""));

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
  printMatches(args, paths, sweep, does);
}

function printMatches(args: Args, paths: string[], sweep: Sweep | undefined, does: Does): void {
  if (args.has("-l", "-L")) printNames(paths, () => sweep ?? { maxDepth: 0 }, args.has("-Z"), does);
  else if (args.has("-c") && paths.length === 0) does.prints(`${PLAIN}\n`);
  else if (keepsLines(args)) passNames(paths, does);
}

/** The commonest of ripgrep's file types. Any other may be any file. */
const RG_TYPES: Record<string, string> = {
  c: "*.{c,h,H,c.in,h.in,H.in,cats}",
  cpp: "*.{C,h,H,cc,hh,cpp,hpp,cxx,hxx,inl,in}",
  cs: "*.cs",
  csharp: "*.cs",
  css: "*.{css,scss}",
  go: "*.go",
  html: "*.{htm,html,ejs}",
  java: "*.{java,jsp,jspx,properties}",
  js: "*.{js,jsx,cjs,mjs,vue}",
  json: "{*.json,*.sarif,composer.lock}",
  kotlin: "*.{kt,kts}",
  markdown: "*.{md,markdown,mdown,mdwn,mdx,mkd,mkdn}",
  md: "*.{md,markdown,mdown,mdwn,mdx,mkd,mkdn}",
  php: "*.{php,php?,pht,phtml}",
  py: "*.{py,pyi}",
  python: "*.{py,pyi}",
  ruby: "{*.rb,*.rbw,*.rake,*.gemspec,.irbrc,Gemfile,Rakefile,config.ru}",
  rust: "*.rs",
  sql: "*.{sql,psql}",
  swift: "*.swift",
  toml: "{*.toml,Cargo.lock}",
  ts: "*.{ts,tsx,cts,mts}",
  typescript: "*.{ts,tsx,cts,mts}",
  yaml: "*.{yaml,yml}",
};

function rgTypes(args: Args): NameTest {
  const globOf = (type: string) => (Object.hasOwn(RG_TYPES, type) && !args.has("--type-add") ? RG_TYPES[type] : "");
  return anyOf(args.values("-t").map((type) => (globOf(type) ? mayMatch(globOf(type) ?? "", ".") : EVERY)));
}

function rgFilters(args: Args, folder: string): Sweep {
  // ripgrep puts every `--iglob` after every `--glob`.
  const globs = [...given(args, "-g"), ...given(args, "--iglob")];
  const lastTaking = globs.findLastIndex(({ value = "" }) => value[0] !== "!");
  const filters = globs.map(({ names, value = "" }, at) => {
    const ignoreCase = names.includes("--iglob") || args.has("--glob-case-insensitive");
    const takes = value[0] !== "!";
    // `!src/**` leaves the folder open, so a later glob can take its files again.
    if (!takes && at < lastTaking && value.includes("/**")) return { takes, test: NONE };
    return { takes, test: takes ? mayMatch(value, folder, ignoreCase) : leavesOut(value.slice(1), folder) };
  });
  const taken = anyOf(filters.flatMap(({ takes, test }) => (takes ? test : [])));
  const types = rgTypes(args);
  const only = lastWins(filters, taken !== NONE ? NONE : types === NONE ? EVERY : types);
  // A matching glob overrides the hidden and ignore rules, and a matching type the hidden rule.
  const always = anyOf([taken, allOf([types, { name: ".*" }, { type: "file" }])]);
  return { ...filtered(only, not(lastWins(filters, EVERY))), ...(always !== NONE && { always }) };
}

function rgSweep(args: Args, does: Does, folder: string): Sweep {
  if (args.options.length > MAX_FILTERS) return { followLinks: true };
  const configured = Boolean(does.host.env.RIPGREP_CONFIG_PATH) && !args.has("--no-config");
  const unrestricted = configured || args.has("--ignore-file") ? 2 : given(args, "-u").length;
  return {
    ...rgFilters(args, folder),
    ...depthOf(args.values("-d")),
    ...rgSkips(args, unrestricted),
    ...(args.has("-L") && { followLinks: true }),
  };
}

function rgSkips(args: Args, unrestricted: number): Sweep {
  const ignores = unrestricted === 0 && !args.options.some(({ names }) => names[0]?.startsWith("--no-ignore"));
  return {
    ...(unrestricted < 2 && !args.has("--hidden") && { skipHidden: true }),
    ...(ignores && { ignoreFiles: [".gitignore", ".ignore", ".rgignore"] }),
  };
}

function ripgrep(args: Args, does: Does): void {
  if (args.has("--type-list", "-V", "-h")) return;
  const files = filesOf(args, does, "-e", "-f", "--files");
  // With no path it searches its input if that is a pipe or a file, and else the working folder.
  const hasInput = !["", UNKNOWN].includes(does.stdin) && !args.has("--files");
  const paths = files.length > 0 || hasInput ? withoutStdin(files) : ["."];
  const sweepOf = (path: string) => rgSweep(args, does, path);
  for (const path of paths) {
    if (args.has("--files")) does.list(path);
    else does.read(path, { ...sweepOf(path), search: "--glob=!{}" });
  }
  if (args.has("--files", "-l", "--files-without-match")) printNames(paths, sweepOf, args.has("-0"), does);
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
      text: `-m|--max-count -A|--after-context -B|--before-context -C --label --group-separator --binary-files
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
    names: "rg",
    flags: `-i|--ignore-case -s|--case-sensitive -S|--smart-case -F|--fixed-strings -w|--word-regexp -x|--line-regexp
      -v|--invert-match -U|--multiline --multiline-dotall -P|--pcre2 -a|--text --binary --crlf --null-data --no-unicode
      -n|--line-number -N|--no-line-number -H|--with-filename -I|--no-filename --heading --no-heading --column
      --no-column -b|--byte-offset -o|--only-matching -p|--pretty -q|--quiet --trim --vimgrep --json --stats -0|--null
      --passthru|--passthrough -c|--count --count-matches --include-zero -l|--files-with-matches --files-without-match
      --files --type-list --hidden|-. --no-hidden -L|--follow --no-follow -u|--unrestricted --no-ignore --no-ignore-vcs
      --no-ignore-dot --no-ignore-parent --no-ignore-global --no-ignore-exclude --no-ignore-files --no-require-git
      --no-config --no-messages --glob-case-insensitive --one-file-system --line-buffered --max-columns-preview
      --no-ignore-messages --no-line-buffered --block-buffered --no-multiline --auto-hybrid-regex --stop-on-nonmatch
      --no-context-separator --mmap --no-mmap --sort-files -z|--search-zip --debug -V|--version -h|--help`,
    values: {
      prose: "-e|--regexp -r|--replace",
      read: "-f|--file --ignore-file",
      program: "--pre --hostname-bin",
      text: `-A|--after-context -B|--before-context -C|--context -g|--glob --iglob -t|--type -T|--type-not --type-add
        -d|--max-depth|--maxdepth -m|--max-count -M|--max-columns --max-filesize -j|--threads -E|--encoding --engine
        --color --colors --sort --sortr --context-separator --field-match-separator --path-separator --pre-glob`,
    },
    noAbbreviations: true,
    effects: ripgrep,
    examples: {
      "rg -n x": ["read ./{README.md,docs/guide.md,notes.txt,run.sh,src/app.js,src/sub/deep.ts}"],
      "rg -uu x src": ["read src/{app.js,sub/deep.ts}"],
      "rg -g '*.{js,ts,md}' -g '!docs/**' x": ["read ./{README.md,src/app.js,src/sub/deep.ts}"],
      "rg -g '!src/**' -g '*.js' x": ["read ./{src/app.js}"],
      "rg --files -t ts src": ["list src"],
      "rg --pre helper x a": ["read a", "risk code", "run helper …", "unknown path"],
      "echo a | rg x": ["run echo a"],
      "rg -t swift -t ts x": ["read ./{src/sub/deep.ts}"],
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
