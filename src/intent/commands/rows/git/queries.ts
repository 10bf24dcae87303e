// The git subcommands that only tell names, states and hashes.

import type { Args, Does, Usage } from "../../row.ts";
import { printWord } from "../streams.ts";
import { onlyOptions } from "./history.ts";
import { EVERY_FILE, listPathspecs, printNames, UNIGNORED } from "./pathspecs.ts";
import { findRepository, printBranch } from "./repository.ts";
import { showsSettings } from "./settings.ts";

const query = (flags: string, text = "", more?: Usage): Usage => ({
  flags: `-h --help ${flags}`,
  values: { text },
  operands: "text",
  ...more,
});

const listsOperands: Usage = { effects: (args, does) => listPathspecs(does, args.operands) };

export const REF_FILTERS = "--contains? --no-contains? --merged? --no-merged?";

function revParse(args: Args, does: Does): void {
  if (args.operands.length === 0 && args.options.length === 1 && args.has("--show-toplevel")) {
    const { root } = findRepository(does);
    if (root !== undefined) does.prints(`${root}\n`);
  }
  printBranch(does, "rev-parse --abbrev-ref HEAD");
  // A word that is no revision is printed back as it is.
  const revision = args.has("--verify", "--short") || /^(HEAD|@)[~^\d]*$/.test(args.operands.join());
  if (revision && onlyOptions(args, ["--verify", "--short", "-q"])) printWord(args, does);
}

function lsFiles(args: Args, does: Does): void {
  listPathspecs(does, args.operands);
  if (!onlyOptions(args, ["-c", "-d", "-m", "-o", "-i", "-z", "-x", "--exclude-standard", "--deduplicate"])) return;
  const ignoredToo = args.has("-i") || (args.has("-o") && !args.has("--exclude-standard"));
  printNames(does, args.operands, ignoredToo ? EVERY_FILE : UNIGNORED);
}

export const QUERIES: Record<string, Usage> = {
  status: query(
    `-s|--short -b|--branch --show-stash --porcelain? --long -v|--verbose -u|--untracked-files? --ignore-submodules?
    --ignored? -z|--null --column? --no-column --ahead-behind --no-ahead-behind --renames --no-renames -M|--find-renames?`,
    "",
    listsOperands,
  ),
  "ls-files": {
    flags: `-c|--cached -d|--deleted -m|--modified -o|--others -i|--ignored -s|--stage -u|--unmerged -k|--killed -z -t -v
      -f --directory --no-empty-directory --eol --deduplicate --exclude-standard --error-unmatch --full-name --debug
      --recurse-submodules --abbrev? --sparse --resolve-undo -h --help`,
    values: { text: "-x|--exclude --exclude-per-directory --with-tree --format", read: "-X|--exclude-from" },
    effects: lsFiles,
  },
  "ls-tree": query(
    "-d -r -t -l|--long -z --name-only --name-status --object-only --abbrev? --full-name --full-tree",
    "--format",
  ),
  "rev-parse": query(
    `--verify -q|--quiet --short? --abbrev-ref? --symbolic --symbolic-full-name --all --branches? --tags? --remotes?
    --glob? --exclude? --not --sq --sq-quote --revs-only --no-revs --flags --no-flags --show-toplevel --show-prefix
    --show-cdup --git-dir --git-common-dir --absolute-git-dir --is-inside-git-dir --is-inside-work-tree
    --is-bare-repository --is-shallow-repository --show-superproject-working-tree --show-object-format?
    --show-ref-format --shared-index-path --local-env-vars --path-format? --disambiguate? --since? --until?
    --end-of-options`,
    "--git-path --default --prefix",
    { effects: revParse, noAbbreviations: true },
  ),
  "merge-base": query("-a|--all --octopus --independent --is-ancestor --fork-point", "", { effects: printWord }),
  describe: query(
    "--all --tags --contains --abbrev? --exact-match --debug --long --always --first-parent --dirty? --broken?",
    "--match --exclude --candidates",
  ),
  "name-rev": query("--tags --all --name-only --no-undefined --always --annotate-stdin --stdin", "--refs --exclude"),
  "for-each-ref": query(
    `${REF_FILTERS} --color? -s|--shell -p|--perl --python --tcl --ignore-case --omit-empty --include-root-refs`,
    "--count --sort --format --points-at --exclude",
  ),
  "show-ref": query(
    "--head --heads --branches --tags -d|--dereference -s|--hash? --verify --exists --abbrev? -q|--quiet",
  ),
  "show-branch": query(
    `-a|--all -r|--remotes --current --topo-order --date-order --sparse --more? --list --merge-base --independent
    --no-name --sha1-name --topics -g|--reflog? --color? --no-color`,
  ),
  cherry: query("-v --abbrev?"),
  "check-ignore": query("-q|--quiet -v|--verbose --stdin -z -n|--non-matching --no-index"),
  "check-attr": query("-a|--all --cached --stdin -z", "--source"),
  "check-ref-format": query("--branch --normalize --allow-onelevel --no-allow-onelevel --refspec-pattern"),
  "check-mailmap": query("--stdin"),
  "count-objects": query("-v|--verbose -H|--human-readable"),
  fsck: query(
    `--unreachable --dangling --no-dangling --root --tags --cache --no-reflogs --full --no-full --connectivity-only
    --strict -v|--verbose --name-objects --progress --no-progress`,
  ),
  "verify-commit": query("--raw -v|--verbose"),
  "verify-tag": query("--raw -v|--verbose", "--format"),
  "verify-pack": query("-v|--verbose -s|--stat-only", "", { operands: "read" }),
  "patch-id": query("--stable --unstable --verbatim"),
  stripspace: query("-s|--strip-comments -c|--comment-lines"),
  "hash-object": query("-w --stdin --no-filters --literally", "-t --path", { operands: "read", effects: printWord }),
  version: query("--build-options"),
  // `man` takes a topic with a slash for a file.
  help: query("-a|--all -g|--guides -c|--config -m|--man -v|--verbose", "", { operands: "guess" }),
  var: query("-l", "", { effects: (args, does) => args.has("-l") && showsSettings(does) }),
};
