// The usages that package managers, build tools and runners have in common.

import type { Risk } from "../../effects.ts";
import type { Args, Does, Options, Usage } from "../row.ts";

/** These rows list few of a tool's options, so one that is missing must not pass for the beginning of another. */
const withRisks =
  (...risks: Risk[]) =>
  (usage?: Usage): Usage => ({ risks, noAbbreviations: true, ...usage });

/** A listed subcommand does not inherit its program's risks, so each one starts from one of these. */
export const runsCode = withRisks("code");
export const installs = withRisks("code", "network");
export const installsGlobally = withRisks("code", "network", "system");
export const publishes = withRisks("network", "publishes");
/** Approving a rehearsal must not approve the release. */
export const releases = publishes({
  operands: "guess",
  effects: (args, does) => args.has("--dry-run") && does.grant("exact"),
});
export const deletesRemotely = withRisks("network", "publishes", "overwrites");
export const usesNetwork = withRisks("network");
export const configures = withRisks("configures");
export const showsSecret = withRisks("secret");
export const changesSystem = withRisks("system");
export const runsInlineCode = withRisks("inline");
export const discardsData = withRisks("code", "discards");

/** A tool that runs code, with the options whose values are patterns and names, however much they look like paths. */
export const withPatterns = (text: Options): Usage => runsCode({ values: { text } });

/** A family of subcommands, of which a grant keeps the one that is named. */
export const group = (usage?: Usage): Usage => runsCode({ grantOperands: 1, ...usage });

/** One usage for several subcommands that are not each other's aliases. */
export const each = (names: string, usage: Usage): Record<string, Usage> =>
  Object.fromEntries(names.split(" ").map((name) => [name, usage]));

/** Lets rules match a verb under each of its names. `|` stands between those of one verb. */
export function aliasVerb(does: Does, verb: string | undefined, verbs: string): void {
  const names = verbs.split(" ").map((each) => each.split("|"));
  const own = names.find((each) => each.includes(verb ?? ""));
  if (verb && own) does.alias(verb, own);
}

const SHIPS = /^(.*:)?(deploy|publish)(?!\w*ToMavenLocal$)|^release([:_-]|$)/;

/** Adds the risks that the names of tasks tell of. */
export function runsTasks(does: Does, tasks: readonly string[]): void {
  if (tasks.some((task) => SHIPS.test(task))) does.risk("publishes");
  if (tasks.some((task) => /^db:(drop|reset|purge)/.test(task))) does.risk("discards");
}

/** The first operand names a task of the project, and the rest are its arguments. */
export const runsTask = (usage?: Usage): Usage =>
  runsCode({
    operands: ["text", "guess"],
    effects({ operands: [task] }, does) {
      runsTasks(does, [task ?? ""]);
      does.grant(task === undefined ? "exact" : [task]);
    },
    ...usage,
  });

/** The value of a `-D` may be a path, but `/api` is none unless the machine has such a folder. */
export function guessSettings({ values }: Args, does: Does): void {
  for (const setting of values("-D")) {
    const top = /^[^=]*=(\/[^/]*)/.exec(setting)?.[1];
    if (top === undefined || does.kind(top)) does.guess(setting);
  }
}

/** Every operand is a target, but for assignments and the number after `-j`. */
export const buildsTargets = (usage?: Usage): Usage =>
  runsCode({
    operands: "guess",
    effects(args, does) {
      const { operands, options, beforeDashes, has } = args;
      guessSettings(args, does);
      const words = operands.slice(0, beforeDashes || undefined).filter((word) => !/^[\d\x01]+$/.test(word));
      const targets = words.filter((word) => !word.includes("="));
      runsTasks(does, targets);
      // However many jobs it is given, it builds the same.
      const byDefault = words.length === 0 && options.every(({ names }) => names.includes("-j"));
      if (byDefault) does.grant(["(default target)"]);
      else does.grant(targets.length > 0 && !has("--dry-run") ? targets : "exact");
    },
    ...usage,
  });

/** A checker or a test runner. It only reads its files if `reads` says so, and while all its options are listed. */
export const checker = (flags: Options, text: Options, reads: (args: Args) => boolean = () => true): Usage =>
  runsCode({
    flags,
    values: { text },
    effects(args, does) {
      // `--check=false` checks nothing, and what looks like a value may be the next option.
      const odd = [...args.options.map(({ value = "" }) => value), ...args.operands].some((word) =>
        /^(-|false$)/.test(word),
      );
      const kinds = !args.unclear && !odd && reads(args) ? (["read"] as const) : undefined;
      for (const word of args.operands) does.guess(word, kinds);
    },
  });

/** Guesses at the words that a tool hands on to another, but for the values of these options. */
export function guessExcept(words: readonly string[], options: Options, does: Does, kinds?: readonly "read"[]): void {
  const names = options.split(/[\s|]+/);
  for (const [at, word] of words.entries()) {
    if (!names.includes(word.split("=", 1).join()) && !names.includes(words[at - 1] ?? "")) does.guess(word, kinds);
  }
}

/** Shows ask and deny rules the command that a runner starts. */
export function startThrough(args: Args, does: Does, words: readonly string[], env?: readonly string[]): void {
  const [program, ...rest] = words;
  if (program === undefined) {
    does.grant("exact");
    return;
  }
  if (args.unclear) does.unknown("command", `${args.program} has an option that may take the next word as its value`);
  const name = program.replace(/(?<=.)(@|[=>~]=|\[)[^/]{0,100}$/, "");
  // A scoped package's program is usually its last part, but a grant must not cover another scope.
  const scoped = /^@[\w.-]+\/([\w.-]+)$/.exec(name)?.[1];
  does.start([scoped ?? name, ...rest], { passive: true, env });
  // One that is just called `cli` has no row to tell its subcommands apart.
  if (scoped) does.grant([name, ...rest.slice(0, Number(scoped === "cli"))]);
}

/** It runs its operands as a command, in an environment of its own. */
export const runner = (usage?: Usage): Usage =>
  runsCode({ stopAtOperand: true, effects: (args, does) => startThrough(args, does, args.operands), ...usage });

/** `get` and `list` may print tokens, and the rest change what later commands obey. */
export const settings: Usage = {
  risks: ["code"],
  grantOperands: 2,
  operands: "text",
  effects({ operands: [action = "list", key = ""] }, does) {
    if (/^(set|unset|delete|rm|edit|fix)$/.test(action)) does.risk("configures");
    else if (action !== "get" || !key || /auth|token|pass|key|url/i.test(key)) does.risk("secret");
  },
};

/** Reads the file that the pattern's group finds in each value, as in `name=@file`. */
export function readNamed(does: Does, values: readonly string[], pattern: RegExp): void {
  for (const value of values) does.as("read", pattern.exec(value)?.[1] ?? "-");
}
