// The git subcommands that show commits, changes and the contents of files.

import { UNKNOWN } from "../../../effects.ts";
import { contains } from "../../../paths.ts";
import type { Args, Does, Usage } from "../../row.ts";
import { printCount, printWord } from "../streams.ts";
import {
  EVERY_FILE,
  listPathspecs,
  pathspecsAmong,
  printNames,
  readObjects,
  readPathspecs,
  select,
  UNIGNORED,
} from "./pathspecs.ts";
import { findRepository, fromRoot } from "./repository.ts";

const PATCH = "-p|-u|--patch -U|--unified? --patch-with-raw --patch-with-stat --binary -c --cc --dd --remerge-diff";
const SUMMARY =
  "-s|--no-patch --stat? --numstat --shortstat --dirstat? --summary --compact-summary --name-only --name-status --raw --quiet";

const DIFF_FLAGS = `${PATCH} ${SUMMARY} -h --help -z -R -a|--text -b|--ignore-space-change -w|--ignore-all-space -t -r -m
  -W|--function-context -B|--break-rewrites? -M|--find-renames? -C|--find-copies? -D|--irreversible-delete -X?
  --find-copies-harder --no-renames --rename-empty --no-rename-empty --minimal --patience --histogram --cumulative
  --indent-heuristic --no-indent-heuristic --dirstat-by-file? --submodule? --color? --no-color --color-moved?
  --no-color-moved --no-color-moved-ws --word-diff? --color-words? --check --full-index --abbrev? --no-abbrev
  --pickaxe-all --pickaxe-regex --relative? --no-relative --ignore-cr-at-eol --ignore-space-at-eol --ignore-blank-lines
  --exit-code --no-ext-diff --textconv --no-textconv --ignore-submodules? --no-prefix --default-prefix --no-stat
  --ita-invisible-in-index --ita-visible-in-index --combined-all-paths --no-diff-merges --end-of-options`;

const DIFF_VALUES = `-l --diff-merges --diff-filter --diff-algorithm --anchored --stat-width --stat-name-width --stat-graph-width
  --stat-count --color-moved-ws --word-diff-regex --ws-error-highlight --find-object --skip-to --rotate-to --src-prefix
  --dst-prefix --line-prefix --inter-hunk-context --output-indicator-new --output-indicator-old
  --output-indicator-context`;

const WALK_FLAGS = `-NUM --all --branches? --tags? --remotes? --reflog --alternate-refs --single-worktree --not --bisect
  --all-match --invert-grep -i|--regexp-ignore-case --basic-regexp -E|--extended-regexp -F|--fixed-strings
  -P|--perl-regexp --remove-empty --merges --no-merges --min-parents? --max-parents? --no-min-parents --no-max-parents
  --first-parent --exclude-first-parent-only --ignore-missing --cherry-mark --cherry-pick --cherry --left-only
  --right-only --left-right -g|--walk-reflogs --merge --boundary --simplify-by-decoration --show-pulls --full-history
  --dense --sparse --simplify-merges --ancestry-path? --date-order --author-date-order --topo-order --reverse
  --no-walk? --do-walk --pretty? --format? --abbrev-commit --no-abbrev-commit --oneline --expand-tabs? --no-expand-tabs
  --notes? --no-notes --show-notes? --show-signature --no-show-signature --relative-date --parents --children --graph
  --show-linear-break? --follow --decorate? --no-decorate --clear-decorations --source --mailmap --no-mailmap
  --use-mailmap --no-use-mailmap --full-diff --log-size --root --count --objects --no-object-names --timestamp --header
  --no-commit-header --disk-usage? --missing? --filter? -q`;

const WALK_VALUES = `-n|--max-count --skip --since|--after --until|--before --since-as-filter --max-age --min-age --glob
  --exclude --date --encoding --decorate-refs --decorate-refs-exclude`;

const DIFF_PROSE = "-S -G -I|--ignore-matching-lines";

const diff = {
  flags: `${DIFF_FLAGS} --cached|--staged --merge-base --no-index -0 -1|--base -2|--ours -3|--theirs -q --root
    --no-commit-id -v --always --pretty? --format?`,
  values: { text: DIFF_VALUES, prose: DIFF_PROSE, read: "-O", write: "--output" },
  riskyWith: { code: "--ext-diff" },
  noAbbreviations: true,
  effects(args, does) {
    if (comparesOnDisk(args, does)) {
      for (const path of args.operands) does.read(path, {});
      return;
    }
    showsChanges(args, does, !hasAny(args, SUMMARY));
    // The names are relative to the top, so they mean nothing to a command that works elsewhere.
    if (args.has("--name-only") && onlyOptions(args, NAME_OPTIONS) && !belowTop(does)) {
      printNames(does, pathspecsAmong(args, does), UNIGNORED);
    }
  },
} satisfies Usage;

const NAME_OPTIONS = ["--name-only", "--cached", "--diff-filter", "--merge-base", "--no-renames", "--relative", "-z"];

const hasAny = (args: Args, options: string): boolean => args.has(...options.split(/[ |?]+/));

export const onlyOptions = (args: Args, names: readonly string[]): boolean =>
  args.options.every((option) => option.names.some((name) => names.includes(name)));

const belowTop = (does: Does): boolean => (findRepository(does).root ?? does.cwd) !== does.cwd;

/** Given two paths that are not both in a working tree, `git diff` acts as `--no-index`. */
function comparesOnDisk(args: Args, does: Does): boolean {
  if (args.has("--no-index")) return true;
  const pair = args.operands.slice(0, 2);
  if (pair.length < 2 || !pair.every((word) => does.kind(word))) return false;
  const { root } = findRepository(does);
  const inTree = (path: string | undefined) => root && path && contains(does.host.flavour, root, path);
  return !pair.every((word) => inTree(does.absolute(word)));
}

function showsChanges(args: Args, does: Does, byDefault: boolean): void {
  const contents = byDefault || hasAny(args, `${PATCH} --word-diff --color-words --check --diff-merges`);
  (contents ? readPathspecs : listPathspecs)(does, pathspecsAmong(args, does));
  readObjects(does, args.operands.slice(0, args.beforeDashes));
}

/** Every form of `git log`. */
export const log = {
  ...diff,
  flags: `${DIFF_FLAGS} ${WALK_FLAGS}`,
  values: {
    ...diff.values,
    text: `${DIFF_VALUES} ${WALK_VALUES} -L`,
    prose: `${DIFF_PROSE} --grep --grep-reflog --author --committer`,
  },
  effects(args, does) {
    showsChanges(args, does, false);
    for (const range of args.values("-L")) does.read(range.slice(range.lastIndexOf(":") + 1));
    const formats = [...args.values("--format"), ...args.values("--pretty")];
    const hashesOnly = args.subcommands[0] === "rev-list" ? [...formats, "%H"] : formats;
    if (/^(t?format:)?%[hH]$/.test(hashesOnly.join()) && onlyOptions(args, HASH_OPTIONS))
      (args.has("--count") && formats.length === 0 ? printCount : printWord)(args, does);
  },
} satisfies Usage;

const HASH_OPTIONS = [
  ...["--format", "--pretty", "-n", "-NUM", "--all", "--reverse", "--count", "--grep", "--author", "--since"],
  ...["--until", "--merges", "--no-merges", "--first-parent", "--max-parents", "--skip", "--diff-filter", "-S"],
];

const grep: Usage = {
  flags: `-NUM --cached --untracked --no-index --exclude-standard --no-exclude-standard --recurse-submodules -a|--text
    --textconv --no-textconv -i|--ignore-case -I -r|--recursive --no-recursive -w|--word-regexp -v|--invert-match -h -H
    --full-name -E|--extended-regexp -G|--basic-regexp -P|--perl-regexp -F|--fixed-strings -n|--line-number --column
    -l|--files-with-matches|--name-only -L|--files-without-match -z|--null -o|--only-matching -c|--count --color?
    --no-color --break --heading -p|--show-function -W|--function-context --and --or --not --all-match -q|--quiet --help`,
  values: {
    text: "-A|--after-context -B|--before-context -C|--context -m|--max-count --max-depth --threads",
    prose: "-e",
    read: "-f",
    shell: "-O|--open-files-in-pager?",
  },
  riskyWith: { code: "-O" },
  effects(args, does) {
    const first = args.has("-e", "-f") ? 0 : 1;
    if (first) does.as("prose", args.operands[0] ?? "");
    readObjects(does, args.operands.slice(first, args.beforeDashes));
    const words = pathspecsAmong(args, does, first);
    const ignoresNothing = args.has("--no-exclude-standard", "--no-index");
    const files = ignoresNothing ? EVERY_FILE : UNIGNORED;
    // Names, counts and the exit status tell a secret letter by letter.
    for (const { path, sweep } of select(does, words, files)) does.read(path, { ...sweep, search: ":!*{}" });
    if (args.has("-l", "-L") && !args.has("--full-name")) printNames(does, words, files);
  },
};

const blame: Usage = {
  flags: `-b --root --show-stats -l -t --reverse --first-parent -p|--porcelain --line-porcelain --incremental --progress
    --no-progress -M? -C? --color-lines --color-by-age -h --help -c --score-debug -f|--show-name -n|--show-number -s
    -e|--show-email -w --abbrev? --minimal`,
  values: { text: "-L --encoding --date --since --ignore-rev", read: "-S --contents --ignore-revs-file" },
  effects(args, does) {
    const paths = pathspecsAmong(args, does);
    for (const path of paths.length > 0 ? paths : args.operands.slice(-1)) does.read(path);
  },
};

export const HISTORY: Record<string, Usage> = {
  diff,
  "diff-tree": diff,
  "diff-index": diff,
  "diff-files": diff,
  "range-diff": { ...diff, flags: `${DIFF_FLAGS} --creation-factor? --no-dual-color --left-only --right-only` },
  log,
  whatchanged: log,
  "rev-list": log,
  show: { ...log, effects: (args, does) => showsChanges(args, does, !hasAny(args, SUMMARY)) },
  shortlog: {
    flags: `${WALK_FLAGS} -n|--numbered -s|--summary -e|--email -c|--committer -w? -h --help`,
    values: { text: `${WALK_VALUES.replace("-n|", "")} --group`, prose: "--grep --author" },
    noAbbreviations: true,
    effects: (args, does) => listPathspecs(does, pathspecsAmong(args, does)),
  },
  reflog: {
    ...log,
    effects(args, does) {
      const [action = ""] = args.operands;
      if (/^(expire|delete|drop|write)$/.test(action) || action.includes(UNKNOWN)) does.risk("discards");
      else showsChanges(args, does, false);
    },
  },
  grep,
  blame,
  annotate: blame,
  "cat-file": {
    flags: `-t -s -e -p -z -Z -h --help --allow-unknown-type --batch? --batch-check? --batch-command? --batch-all-objects
      --buffer --unordered --follow-symlinks --textconv --filters --use-mailmap`,
    values: { text: "--path" },
    effects(args, does) {
      if (args.has("--batch", "--batch-command")) does.unknown("path", "git reads the names of files from its input");
      if (args.has("-t", "-s", "-e")) return;
      readObjects(does, args.operands);
      for (const word of args.operands) if (word.includes(UNKNOWN)) does.read(word);
    },
  },
  archive: {
    flags: "-NUM -l|--list -v|--verbose --worktree-attributes",
    values: { text: "--format --prefix --mtime --remote", read: "--add-file", write: "-o|--output", shell: "--exec" },
    riskyWith: { network: "--remote" },
    effects({ operands: [tree = "", ...words] }, does) {
      const folder = /:(.+)/s.exec(tree)?.[1];
      const paths = folder ? [fromRoot(does, folder)] : words;
      if (paths.length > 0) for (const { path, sweep } of select(does, paths, UNIGNORED)) does.read(path, sweep);
    },
  },
};
