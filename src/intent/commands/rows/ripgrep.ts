// ripgrep, whose sweep follows its globs, file types and ignore files.

import { type NameTest, type Sweep, UNKNOWN } from "../../effects.ts";
import type { Args, Does, Row } from "../row.ts";
import { allOf, anyOf, depthOf, EVERY, filtered, leavesOut, MAX_FILTERS, mayMatch, NONE, not } from "./globs.ts";
import { filesOf, given, keepsLines, lastWins, printNames } from "./search.ts";
import { NUMBERED_LINES, passNames, printCount, withoutStdin } from "./streams.ts";

/** The commonest of ripgrep's file types. Any other may be any file. */
const RG_TYPES: Record<string, string> = {
  c: "*.{c,h,H,c.in,h.in,H.in,cats}",
  cmake: "{*.cmake,CMakeLists.txt}",
  cpp: "*.{C,h,H,cc,hh,cpp,hpp,cxx,hxx,inl,in}",
  cs: "*.cs",
  csharp: "*.cs",
  css: "*.{css,scss}",
  csv: "*.csv",
  dart: "*.dart",
  docker: "*Dockerfile*",
  elixir: "*.{ex,exs,eex,heex,leex,livemd}",
  go: "*.go",
  graphql: "*.{graphql,graphqls}",
  haskell: "*.{hs,lhs,hsc,c2hs,cpphs}",
  html: "*.{htm,html,ejs}",
  java: "*.{java,jsp,jspx,properties}",
  js: "*.{js,jsx,cjs,mjs,vue}",
  json: "{*.json,*.sarif,composer.lock}",
  kotlin: "*.{kt,kts}",
  lua: "*.lua",
  make: "{*.mk,*.mak,*akefile*}",
  markdown: "*.{md,markdown,mdown,mdwn,mdx,mkd,mkdn}",
  md: "*.{md,markdown,mdown,mdwn,mdx,mkd,mkdn}",
  php: "*.{php,php?,pht,phtml}",
  protobuf: "*.proto",
  py: "*.{py,pyi}",
  python: "*.{py,pyi}",
  rst: "*.rst",
  ruby: "{*.rb,*.rbw,*.rake,*.gemspec,.irbrc,Gemfile,Rakefile,config.ru}",
  rust: "*.rs",
  sass: "*.{sass,scss}",
  scala: "*.{scala,sbt}",
  sql: "*.{sql,psql}",
  svelte: "*.{svelte,svelte.ts}",
  swift: "*.swift",
  toml: "{*.toml,Cargo.lock}",
  ts: "*.{ts,tsx,cts,mts}",
  typescript: "*.{ts,tsx,cts,mts}",
  vue: "*.vue",
  xml: "*.{xml,xml.dist,xsd,xsl,xslt,dtd,rng,sch,xhtml,xjb}",
  yaml: "*.{yaml,yml}",
  zig: "*.zig",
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
  if (args.has("--type-list", "-V", "-h", "--pcre2-version")) return;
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
  else if (paths.length === 1 && does.kind(paths.join()) === "file" && !does.host.env.RIPGREP_CONFIG_PATH)
    printNumbers(args, does);
}

/** With one file to search, it prints no name. */
function printNumbers(args: Args, does: Does): void {
  const others = args.options.filter(({ names }) => !/^-[cniFwe]$/.test(names[0] ?? ""));
  if (others.length > 0) return;
  if (args.has("-c")) printCount(args, does);
  else if (args.has("-n")) does.prints(NUMBERED_LINES);
}

export const RIPGREP_ROW: Row = {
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
      --no-context-separator --mmap --no-mmap --sort-files -z|--search-zip --debug --pcre2-version -V|--version -h|--help`,
  values: {
    prose: "-e|--regexp -r|--replace",
    read: "-f|--file --ignore-file",
    program: "--pre --hostname-bin",
    text: `-A|--after-context -B|--before-context -C|--context -g|--glob --iglob -t|--type -T|--type-not --type-add
        -d|--max-depth|--maxdepth -m|--max-count -M|--max-columns --max-filesize -j|--threads -E|--encoding --engine
        --color --colors --sort --sortr --context-separator --field-match-separator --path-separator --pre-glob
        --regex-size-limit --dfa-size-limit`,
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
};
