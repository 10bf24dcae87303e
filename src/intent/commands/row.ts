// A row says what one program does with its arguments. `describe.ts` applies it to a command.

import type { Option, Risk, Run, Sweep, Touch, Unknown } from "../effects.ts";
import type { EntryKind, Host } from "../host.ts";

/** What an operand or an option's value is. */
export type Role =
  | "text"
  /** A message or a search pattern. Rules see it only where they name its place in the command. */
  | "prose"
  | "read"
  | "write"
  /** Read, then written. */
  | "edit"
  /** Only its name, size or entries are seen. */
  | "list"
  /** Read and written if it names a file or looks like a path, as for a program without a row. */
  | "guess"
  /** The base of the command's other paths. */
  | "folder"
  /** A program that is started, with arguments that we do not know. */
  | "program"
  /** Text for a shell. */
  | "shell";

/**
 * Options are written as one string: spaces between options, `|` between the spellings of one.
 * A final `?` means that a value is optional and must be attached (`--color?`, `-i|--in-place?`).
 * A final `:2` means that two words follow, and the role is that of the second (`--rawfile:2`).
 * `-NUM` stands for an option such as `-20`. A name such as `-name` is matched whole, before clusters are tried.
 */
export type Options = string;

export type Row = {
  /** The program's names, with spaces between. */
  names: string;
  /** Commands with the effects that each must have. `test/support/effects.ts` describes the notation. */
  examples: Record<string, string[]>;
} & Usage;

export type Usage = {
  /** Options that take no value. */
  flags?: Options;
  /** Options that take a value, by what the value is. */
  values?: Partial<Record<Role, Options>>;
  /** Why `auto` asks for every use. A usage with none does no more than its effects say. */
  risks?: Risk[];
  /** Options that add a risk. One that is not under `values` is a flag, and need not be listed again. */
  riskyWith?: Partial<Record<Risk, Options>>;
  /** Options that, given together, mean others too, for rules to match: `{ "-D": "-d -f", "-d -f": "-D" }`. */
  implies?: Record<string, Options>;
  /** Options with which the program only prints something about itself, when they stand alone: `--version`. */
  harmlessAlone?: Options;
  /** The role of each operand; the last one repeats. Without this and `effects`, operands are guessed. */
  operands?: Role | Role[];
  /** The first operand ends the options, as for a wrapper or an interpreter. */
  stopAtOperand?: boolean;
  /** Take every word as an operand: `effects` reads the program's own grammar, or there are no options. */
  raw?: boolean;
  /** A long option is known only when spelled in full. Otherwise an unambiguous beginning will do, as in GNU. */
  noAbbreviations?: boolean;
  /**
   * By name, with `|` between the names of one. Each states its own risks. One that is not listed has
   * this usage's, and runs code as a program without a row does.
   */
  subcommands?: Record<string, Usage>;
  /** Its subcommands also work without it, as `docker rm` for `docker container rm`. */
  optional?: boolean;
  /** A subcommand that is not listed may be a program that it starts, as in `pnpm eslint`. */
  runsUnlisted?: boolean;
  /** For the words from a subcommand on that is not listed. */
  unlisted?(words: readonly string[], does: Does): void;
  /** These options may also follow a subcommand. */
  sharedOptions?: boolean;
  /** It needs no allow rule: shell bookkeeping, or a wrapper that is judged by what it starts. */
  passive?: boolean;
  /** It removes the files that it is given, so a glob, a loop or `xargs` makes it remove many. */
  removes?: boolean;
  /** How many operands a grant keeps after the subcommand: 1 for `npm run`. */
  grantOperands?: number;
  /** For what the fields above cannot say. A parent's runs before its subcommand's, with no operands. */
  effects?(args: Args, does: Does): void;
};

/** A command's arguments, as its row reads them. Any word may hold the marks of `effects.ts`: check with `isKnown`. */
export type Args = {
  program: string;
  /** The first name of each subcommand that was taken, including those that follow this usage. */
  subcommands: string[];
  options: Option[];
  operands: string[];
  /** How many operands stand before `--`, if there is one. */
  beforeDashes?: number;
  /** An option that the row does not know, or a word that could turn out to be one. */
  unclear: boolean;
  /** Whether any of these options is given, under any of its spellings. */
  has(...names: string[]): boolean;
  /** The values of an option, in order. */
  values(name: string): string[];
};

export type Start = {
  /** `NAME=value` words for its environment. */
  env?: readonly string[];
  cwd?: string;
  /** Its input, where that is not the wrapper's own. */
  stdin?: string;
  /** Only ask and deny rules see it, because the runner that starts it is judged in its own right. */
  passive?: boolean;
  /** It runs once for each of many names, so that removing one is removing many. */
  bulk?: boolean;
};

/** How a row reports. Paths are words as the program gets them; unknown ones and sweeps' names are handled here. */
export type Does = {
  host: Host;
  /** The folder that the program works in, if it is known. */
  cwd: string | undefined;
  /** Its arguments come from a glob, a loop or `xargs`. */
  bulk?: boolean;
  /** The whole command. */
  words: readonly string[];
  /** The shell runs it itself. */
  builtin?: boolean;
  /** The program's input, `UNKNOWN` if it is not known. */
  stdin: string;
  /** `NAME=value` for each variable that the call has put in its environment. */
  env: readonly string[];
  /** The latest command before this one in the call that passes a test. */
  lastRun(test: (run: Run) => boolean): Run | undefined;
  /** What is at a path, links followed, counting what the call has made so far. */
  kind(path: string): EntryKind | undefined;
  /** The text of a small file, unless the call has changed it. */
  textOf(path: string): string | undefined;
  /** An absolute path for a word, if it is known. */
  absolute(path: string): string | undefined;

  /** A sweep counts only where the path is a folder. */
  read(path: string, sweep?: Sweep): void;
  /** `option`: the one that makes the program write, where writing is not its job. `makes`: what it leaves there. */
  write(path: string, how?: { option?: string; sweep?: Sweep; makes?: EntryKind }): void;
  list(path: string): void;
  /** Takes a word as a path only if it names a file or looks like one. By default it is read and written. */
  guess(word: string, kinds?: readonly Touch["kind"][]): void;
  /** Gives a word one of the roles. */
  as(role: Role, word: string): void;
  /** A word that stands for each name under these folders, to print or to pass to `start`. */
  names(folders: readonly string[], sweep: Sweep): string;
  /** What it prints, where later commands can make use of that. */
  prints(text: string): void;

  start(words: readonly string[], how?: Start): void;
  /** Runs text in a new shell. `args` begins with `$0`. */
  script(text: string, how?: Start & { args?: readonly string[] }): void;

  risk(risk: Risk): void;
  unknown(of: Extract<Unknown["of"], "command" | "path">, why: string, access?: "read" | "write"): void;
  /** Whether this use needs no allow rule, where that depends on the arguments. */
  passive(passive: boolean): void;
  /** The words after the program and subcommands that a grant keeps, or `"exact"` for this very command. */
  grant(words: readonly string[] | "exact"): void;
  /** Words that the program takes as these options or operands, for rules to match. `implied` ones need not be written. */
  means(meaning: { options?: Option[]; operands?: string[]; implied?: string[] }): void;
  /** Other words for an operand, which ask and deny rules also match. */
  alias(operand: string, names: readonly string[]): void;
};
