// The git subcommands that change the index, the working tree or the history.

import { isKnown } from "../../../effects.ts";
import type { Args, Does, Usage } from "../../row.ts";
import { applyDiffs } from "../diffs.ts";
import { withoutStdin } from "../streams.ts";
import {
  EVERY_FILE,
  isExclusion,
  listPathspecs,
  pathspecsAmong,
  readPathspecs,
  select,
  UNIGNORED,
  withListed,
  writePathspecs,
} from "./pathspecs.ts";
import { isBranch } from "./repository.ts";

/** Whatever moves a ref runs the repository's hooks, and those run the project's code. */
export const hooks = (usage?: Usage): Usage => ({
  risks: ["code"],
  harmlessAlone: "-h --help",
  operands: "text",
  ...usage,
});

const FROM_FILE = "--pathspec-from-file";
const MERGE_VALUES = "-s|--strategy -X|--strategy-option --cleanup";

function add(args: Args, does: Does): void {
  const words = withListed(args, args.operands);
  if (args.has("-n")) listPathspecs(does, words);
  else if (args.has("-u") && !args.has("-A")) readPathspecs(does, words);
  else if (words.length > 0 || args.has("-A")) {
    const whole = words.every(isExclusion) ? [":/"] : [];
    const files = args.has("-f") ? EVERY_FILE : UNIGNORED;
    for (const { path, sweep } of select(does, [...whole, ...words], files)) does.read(path, sweep);
  }
}

function remove(args: Args, does: Does): void {
  const words = withListed(args, args.operands);
  if (args.has("--cached", "-n") || words.length === 0) listPathspecs(does, words);
  else {
    if (args.has("-r") || words.some((word) => /^:|[*?[]/.test(word))) does.risk("removes");
    writePathspecs(does, words, UNIGNORED);
  }
}

function move({ operands }: Args, does: Does): void {
  const target = operands.at(-1) ?? "";
  const intoFolder = does.kind(target) === "folder";
  for (const source of operands.slice(0, -1)) {
    does.read(source, {});
    does.write(source, { sweep: {} });
    const path = intoFolder
      ? `${target}/${isKnown(source) ? does.host.flavour.path.basename(source) : source}`
      : target;
    const makes = does.kind(source);
    does.write(path, { makes, sweep: makes === "folder" ? { namesFrom: does.absolute(source) } : undefined });
  }
}

function discards(does: Does, words: readonly string[]): void {
  does.risk("discards");
  if (words.length > 0) writePathspecs(does, words, UNIGNORED);
}

function checkout(args: Args, does: Does): void {
  const makesBranch = args.has("-b", "-B", "--orphan");
  const afterRevision = args.beforeDashes === undefined && !makesBranch ? args.operands.slice(1) : [];
  const words = withListed(args, makesBranch ? [] : [...new Set([...pathspecsAmong(args, does), ...afterRevision])]);
  if (words.length === 0) return;
  discards(does, words);
  // A lone word that also names a branch is that branch.
  const [word = "", more] = args.operands;
  if (more !== undefined || args.beforeDashes !== undefined || (isKnown(word) && !isBranch(does, word)))
    does.means({ options: [{ names: ["--"] }] });
}

/** Taking changes out of the index undoes `git add` and leaves every file as it is. */
function reset(args: Args, does: Does): void {
  // `:/text` names a commit by its message.
  const paths = pathspecsAmong(args, does).filter((word) => isKnown(word) && !word.startsWith(":/"));
  const staysPut = new Set(["HEAD", ...paths]);
  if (args.operands.some((word) => !staysPut.has(word)) && !args.has("--hard")) does.risk("code");
  listPathspecs(does, paths);
}

function restore(args: Args, does: Does): void {
  const words = withListed(args, args.operands);
  if (args.has("-S") && !args.has("-W", "-s")) listPathspecs(does, words);
  else discards(does, words);
}

function clean(args: Args, does: Does): void {
  if (args.has("-n")) listPathspecs(does, args.operands);
  else {
    does.risk("discards");
    writePathspecs(does, args.operands, args.has("-x", "-X") ? EVERY_FILE : UNIGNORED);
  }
}

function apply(args: Args, does: Does): void {
  if (!args.has("--apply") && args.has("--check", "--stat", "--numstat", "--summary")) return;
  does.risk("unpacks");
  const strip = args.has("--directory") ? undefined : (args.values("-p").at(-1) ?? "1");
  applyDiffs(withoutStdin(args.operands), strip, does);
}

const replays = hooks({ flags: "-s|--signoff", values: { text: "--strategy -X|--strategy-option -m|--mainline" } });
const rewritesHistory: Usage = { risks: ["code", "discards"], operands: "text" };

export const WORKTREE: Record<string, Usage> = {
  "add|stage": {
    flags: `-n|--dry-run -v|--verbose -f|--force -u|--update -A|--all|--no-ignore-removal --no-all|--ignore-removal
      -N|--intent-to-add --refresh --ignore-errors --ignore-missing --no-warn-embedded-repo --renormalize --sparse
      --pathspec-file-nul -h --help`,
    values: { text: "--chmod", read: FROM_FILE },
    riskyWith: { code: "-e|--edit -i|--interactive -p|--patch" },
    effects: add,
  },
  rm: {
    flags: "-f|--force -n|--dry-run -r --cached --ignore-unmatch --sparse -q|--quiet --pathspec-file-nul -h --help",
    values: { read: FROM_FILE },
    removes: true,
    effects: remove,
  },
  mv: { flags: "-f|--force -k -n|--dry-run -v|--verbose --sparse -h --help", effects: move },
  commit: hooks({
    flags:
      "-a|--all -n|--no-verify -s|--signoff -q|--quiet -v|--verbose -e|--edit -i -o -p -S? -u? --amend --no-edit --allow-empty",
    values: {
      prose: "-m|--message --trailer",
      text: "-C|--reuse-message -c|--reedit-message --fixup --squash --author --date --cleanup",
      read: `-F|--file -t|--template ${FROM_FILE}`,
    },
    effects: (args, does) => readPathspecs(does, args.operands),
  }),
  checkout: {
    risks: ["code"],
    flags: "-q|--quiet -t|--track? -d|--detach -l -m|--merge --ours --theirs",
    values: { text: "-b -B --orphan --conflict", read: FROM_FILE },
    riskyWith: { discards: "-f|--force -p|--patch -B" },
    harmlessAlone: "-h --help",
    effects: checkout,
  },
  switch: hooks({
    flags: "-q|--quiet -t|--track? -d|--detach -m|--merge",
    values: { text: "-c|--create -C|--force-create --orphan --conflict" },
    riskyWith: { discards: "-f|--force|--discard-changes -C" },
  }),
  restore: {
    flags: "-S|--staged -W|--worktree -q|--quiet --ours --theirs -m|--merge",
    values: { text: "-s|--source --conflict", read: FROM_FILE },
    riskyWith: { discards: "-p|--patch" },
    harmlessAlone: "-h --help",
    effects: restore,
  },
  reset: {
    flags: "-q|--quiet --mixed --soft -N|--intent-to-add --refresh --no-refresh -h --help",
    riskyWith: { discards: "--hard --merge --keep", code: "-p|--patch" },
    effects: reset,
  },
  clean: {
    flags: "-n|--dry-run -d -f|--force -i|--interactive -q|--quiet -x -X",
    values: { text: "-e|--exclude" },
    harmlessAlone: "-h --help",
    effects: clean,
  },
  apply: {
    flags: "--check --stat --numstat --summary --apply -R|--reverse -v|--verbose --cached --index -3|--3way --recount",
    values: { text: "-p -C --whitespace --exclude --include --directory" },
    operands: "read",
    effects: apply,
  },
  am: hooks({ operands: "read" }),
  merge: hooks({ values: { text: `${MERGE_VALUES} --into-name`, prose: "-m|--message", read: "-F|--file" } }),
  rebase: hooks({
    flags: "-i|--interactive -q -v -f -m -n -r?",
    values: { text: `${MERGE_VALUES} --onto`, shell: "-x|--exec" },
  }),
  "cherry-pick": replays,
  revert: replays,
  bisect: {
    subcommands: {
      log: {},
      run: { risks: ["code"], raw: true, effects: (args, does) => does.start(args.operands) },
    },
  },
  worktree: {
    subcommands: {
      list: { flags: "--porcelain -v|--verbose -z", values: { text: "--expire" } },
      add: hooks({ values: { text: "-b -B --reason" }, operands: ["write", "text"] }),
      move: hooks({ operands: "write" }),
      // Without force, git refuses to remove a tree that has changes.
      remove: hooks({ riskyWith: { discards: "-f|--force" }, operands: "write" }),
    },
  },
  init: {
    risks: ["configures"],
    values: { text: "-b|--initial-branch --object-format", read: "--template", write: "--separate-git-dir" },
    riskyWith: { code: "--template --separate-git-dir" },
    operands: "write",
  },
  difftool: { risks: ["code"], flags: "-y -d -g", values: { shell: "-x|--extcmd", text: "-t|--tool" } },
  "sparse-checkout": hooks({ subcommands: { list: {}, set: hooks(), add: hooks() } }),
  "format-patch": hooks({
    values: { write: "-o|--output-directory --output" },
    effects: (args, does) => readPathspecs(does, pathspecsAmong(args, does)),
  }),
  "filter-branch": {
    ...rewritesHistory,
    values: {
      shell:
        "--setup --env-filter --tree-filter --index-filter --parent-filter --msg-filter --commit-filter --tag-name-filter",
    },
  },
  "filter-repo": rewritesHistory,
  prune: rewritesHistory,
  gc: hooks({ riskyWith: { discards: "--prune?" } }),
  "read-tree": hooks({ flags: "-m -i -n -v", riskyWith: { discards: "-u --reset" } }),
  "checkout-index": { risks: ["code"], flags: "-a -u -q -n", riskyWith: { discards: "-f|--force" } },
};
