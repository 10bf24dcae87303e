// The git subcommands that list in one form and change in another: branches, tags, remotes, stashes and settings.

import { isKnown } from "../../../effects.ts";
import type { Args, Does, Usage } from "../../row.ts";
import { log } from "./history.ts";
import { EVERY_FILE, select, UNIGNORED, withListed } from "./pathspecs.ts";
import { REF_FILTERS } from "./queries.ts";
import { printBranch } from "./repository.ts";
import { globalSettings, showsSettings, systemSettings } from "./settings.ts";
import { hooks } from "./worktree.ts";

const LISTING = `-l|--list ${REF_FILTERS} --column? --no-column --color? --no-color -i|--ignore-case --omit-empty -h --help`;

/** With one of these, the operands are patterns or commits. Without, they name a ref to make. */
const lists = (args: Args): boolean =>
  args.has("-l", "--contains", "--no-contains", "--merged", "--no-merged", "--points-at");

const branch: Usage = {
  flags: `${LISTING} -a|--all -r|--remotes -v|--verbose -q|--quiet --show-current --abbrev? --no-abbrev`,
  values: { text: "--sort --format --points-at -u|--set-upstream-to" },
  riskyWith: {
    code: "-d|--delete -m|--move -c|--copy -t|--track? --no-track -u --unset-upstream --edit-description",
    discards: "-D -M -C -f|--force",
  },
  implies: { "-D": "-d -f", "-d -f": "-D", "-M": "-m -f", "-m -f": "-M" },
  operands: "text",
  effects(args, does) {
    if (args.operands.length > 0 && !lists(args) && !args.has("-D")) does.risk("code");
    printBranch(does, "branch --show-current");
  },
};

const tag: Usage = {
  flags: `${LISTING} -n? -v|--verify`,
  values: { text: "--sort --format --points-at -u|--local-user --cleanup", prose: "-m|--message", read: "-F|--file" },
  riskyWith: { code: "-a|--annotate -s|--sign -e|--edit", discards: "-d|--delete -f|--force" },
  operands: "text",
  effects(args, does) {
    if (args.operands.length > 0 && !lists(args) && !args.has("-n", "-v", "-d")) does.risk("code");
  },
};

const configures: Usage = { risks: ["configures"], operands: "text" };

const remote: Usage = {
  flags: "-v|--verbose -h --help",
  effects: (args, does) => args.has("-v") && showsSettings(does),
  subcommands: {
    "get-url": { flags: "--push --all", operands: "text", effects: (_, does) => showsSettings(does) },
    show: {
      flags: "-n",
      effects(args, does) {
        showsSettings(does);
        if (args.operands.length > 0 && !args.has("-n")) does.risk("network");
      },
    },
    add: configures,
    rename: configures,
    "remove|rm": configures,
    "set-url": configures,
    "set-head": configures,
    "set-branches": configures,
    update: { risks: ["network"], operands: "text" },
    prune: { risks: ["network"], operands: "text" },
  },
};

const STASH_OPTIONS = {
  flags: "-u|--include-untracked -a|--all -k|--keep-index --no-keep-index -S|--staged -p|--patch -q|--quiet",
  values: { prose: "-m|--message", read: "--pathspec-from-file" },
} satisfies Usage;

/** Untracked files move into the repository, where `git show` finds them. */
function stashes(args: Args, does: Does, words: readonly string[]): void {
  does.risk("code");
  const untracked = args.has("-u", "-a");
  if (!untracked && words.length === 0) return;
  for (const { path, sweep } of select(
    does,
    words.length > 0 ? words : [":/"],
    args.has("-a") ? EVERY_FILE : UNIGNORED,
  )) {
    does.read(path, untracked ? sweep : undefined);
    does.write(path, untracked ? { sweep } : undefined);
  }
}

const stash: Usage = {
  ...STASH_OPTIONS,
  effects(args, does) {
    if (args.subcommands.length === 1) stashes(args, does, withListed(args, []));
    if (args.subcommands.length === 1) does.means({ implied: ["push"] });
  },
  subcommands: {
    list: log,
    show: { ...log, flags: `${log.flags} --include-untracked --only-untracked --no-include-untracked` },
    push: { ...STASH_OPTIONS, effects: (args, does) => stashes(args, does, withListed(args, args.operands)) },
    save: { ...STASH_OPTIONS, operands: "prose", effects: (args, does) => stashes(args, does, []) },
    pop: hooks(),
    apply: hooks(),
    branch: hooks(),
    drop: { risks: ["discards"], operands: "text" },
    clear: { risks: ["discards"] },
  },
};

const CONFIG_CHANGES = "--add --replace-all --unset --unset-all --rename-section --remove-section -e|--edit";
const MAY_HOLD_CREDENTIAL = /url|header|auth|token|pass|secret|key|helper|proxy|insteadof|remote$|^alias\./i;

const CONFIG_VERB = /^(get|list|set|unset|edit|rename-section|remove-section)$/;

function changesSettings(args: Args): boolean {
  const [first = "", value] = args.operands;
  if (args.has(...CONFIG_CHANGES.split(/[ |]/))) return true;
  if (CONFIG_VERB.test(first)) return first !== "get" && first !== "list";
  const gets = args.has("--get", "--get-all", "--get-regexp", "--get-urlmatch", "--get-color", "--get-colorbool", "-l");
  return !gets && (value !== undefined || !isKnown(first));
}

const mayShowCredential = (args: Args, key = ""): boolean =>
  !/^[\w-]+\.[\w./-]+$/.test(key) || MAY_HOLD_CREDENTIAL.test(key) || args.has("--get-regexp", "--regexp");

function config(args: Args, does: Does): void {
  const keyAt = CONFIG_VERB.test(args.operands[0] ?? "") ? 1 : 0;
  const changes = changesSettings(args);
  // After a verb the options start again.
  if (keyAt === 1 && args.operands.some((word) => /^-(f|-f|-inc|-blob)/.test(word))) {
    does.unknown("path", "git config is given a file");
  }
  if (keyAt === 1) {
    const [options, operands] = [true, false].map((dashed) =>
      args.operands.slice(1).filter((word) => word.startsWith("--") === dashed),
    );
    does.means({
      options: options?.map((name) => ({ names: [name] })),
      operands: changes && args.operands[0] === "set" ? operands : undefined,
    });
  }
  for (const file of args.values("-f")) does.as(changes ? "edit" : "read", file);
  if (changes && args.has("--global")) does.write(globalSettings(does), { option: "--global" });
  if (changes && args.has("--system")) does.write(systemSettings(does), { option: "--system" });
  if (changes) changeSetting(args, does, args.operands.slice(0, keyAt + 1));
  else if (mayShowCredential(args, args.operands[keyAt])) showsSettings(does);
}

function changeSetting(args: Args, does: Does, upToKey: string[]): void {
  does.risk("configures");
  does.grant(args.options.length === 0 ? upToKey : "exact");
}

export const REFS: Record<string, Usage> = {
  branch,
  tag,
  remote,
  stash,
  config: {
    flags: `--get --get-all --get-regexp --get-urlmatch --get-color --get-colorbool -l|--list --global --system --local
      --worktree --bool --int --bool-or-int --path --expiry-date --no-type -z|--null --name-only --show-origin --all
      --show-scope --show-names --no-includes --fixed-value --regexp -h --help ${CONFIG_CHANGES}`,
    values: { text: "-f|--file -t|--type --default --value --url --comment" },
    // git stops reading options at the key, so `git config core.pager x --get` would set it.
    stopAtOperand: true,
    effects: config,
  },
  "symbolic-ref": {
    flags: "-q|--quiet --short --recurse --no-recurse",
    values: { prose: "-m" },
    riskyWith: { discards: "-d|--delete" },
    effects: (args, does) => args.operands.length > 1 && does.risk("code"),
  },
  "update-ref": hooks({ values: { prose: "-m" }, riskyWith: { discards: "-d --stdin" } }),
  notes: {
    values: { text: "--ref" },
    subcommands: {
      list: { operands: "text" },
      show: { operands: "text" },
      "get-ref": {},
      add: hooks({ values: { prose: "-m|--message", read: "-F|--file" } }),
      append: hooks({ values: { prose: "-m|--message", read: "-F|--file" } }),
      remove: { risks: ["discards"], operands: "text" },
    },
  },
};
