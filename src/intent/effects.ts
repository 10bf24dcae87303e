// What a call does. Effects are plain JSON and self-contained, so another process can judge them.

/** Stands, inside a word, for text that is known only at run time. No real argument can hold a NUL. */
export const UNKNOWN = "\0";
/** Stands for unknown letters and digits, such as a process id: never a slash, a space or an option. */
export const PLAIN = "\x01";
/** Encloses the number of a sweep, and stands for each name that the sweep finds. */
export const NAMES = "\x02";

export const isKnown = (word: string): boolean => !/[\0-\x02]/.test(word);

/** Keeps a program's output only if it is a sweep's names. */
export const onlyNames = (text: string): string => (/^\x02\d+\x02\n?$/.test(text) ? text : UNKNOWN);

/** A word as people read it, with an ellipsis for each part that is known only at run time. */
export const shown = (word: string): string => word.replace(/\x02\d+\x02|[\0-\x02]+( \0)*/g, "…");

/** Why `auto` asks, in the words that the user reads. */
export const RISKS = {
  code: "runs code",
  inline: "runs code written in the command",
  network: "uses the network",
  publishes: "publishes or changes something remote",
  overwrites: "overwrites or deletes something remote",
  discards: "discards uncommitted work or history",
  removes: "removes many files",
  unpacks: "unpacks files that cannot be listed beforehand",
  secret: "shows secrets",
  privileged: "runs as another user",
  system: "changes the system or another process",
  configures: "changes settings that later commands obey",
  unclear: "has an option that the gate does not know",
  tool: "is a tool that the gate cannot see into",
} as const;
export type Risk = keyof typeof RISKS;

export type FilePath = Readonly<{ written: string; absolute: string; real: string }>;

/** Start and end of the part of the command text that has the effect. */
export type Span = readonly [number, number];

type Common = {
  span?: Span;
  /** Needs no allow rule: only an ask or deny rule that names it can stop it. */
  passive?: boolean;
};

/** A tool, an MCP target or a skill, by name. */
export type Use = Common & {
  kind: "use";
  /** The tool's name, `mcp` or `skill`. */
  surface: string;
  /** Its names on that surface, the most specific first. A plain tool has only `*`. */
  targets: string[];
  risks: Risk[];
  /** Why this use steps outside the gate, so that only a person may allow it. */
  guarded?: string;
  /** Shown to the user. It decides nothing. */
  note?: string;
};

/** An option with all of its spellings, as `["-r", "-R", "--recursive"]`. */
export type Option = { names: readonly string[]; value?: string };

export type Operand = {
  text: string;
  /** Other names of a subcommand. */
  aliases?: readonly string[];
  path?: FilePath;
  /** A rule need not name it: it is only implied, or may be the value of an option that no row describes. */
  loose?: boolean;
  /** One of any number alike, as a task or a package is. */
  amongOthers?: boolean;
};

export type Joint = "|" | "&&" | "||";

/** One simple command. */
export type Run = Common & {
  kind: "run";
  /** Counts up from 0 within a call. */
  id: number;
  words: readonly string[];
  /** The wrappers around it, outermost first. */
  via: readonly string[];
  /** The program's name without its folder. */
  program: string;
  options: Option[];
  /** Subcommands, then operands. */
  operands: Operand[];
  /** The operand that an interpreter or a shell runs. */
  script?: Operand;
  /** Messages and search patterns among the words. */
  prose?: string[];
  /** The words without leading options that leave the meaning alone, as `git -C src`. */
  plain?: readonly string[];
  /** `NAME=value` for each variable set by the call that could change what the program does. */
  env?: readonly string[];
  /** Its folder is known only at run time, so its relative operands may be any file. */
  adrift?: boolean;
  /** Redirections, as `> /some/file`. */
  redirects?: string[];
  /** For each operator that leads to this command, the id of the first command before it. */
  joined?: Partial<Record<Joint, number>>;
  risks: Risk[];
  /** What approving this command again would cover, as `npm test *`. */
  grant?: string;
  /** It is never confined by the sandbox: another tool runs it, or the model asked for that. */
  unconfined?: boolean;
};

/** A test on one entry of a sweep. `path` is relative to the swept folder, and there `*` crosses slashes. */
export type NameTest =
  | { name: string; ignoreCase?: boolean }
  | { path: string; ignoreCase?: boolean }
  | { type: "file" | "folder" | "link" }
  | { not: NameTest }
  | { all: NameTest[] }
  | { any: NameTest[] };

/** Extends a read or write of a folder to the files below it. With no field set, to all of them. */
export type Sweep = {
  /** The program prints lines of the files. This is how it leaves one out, as `--exclude={}`. */
  search?: string;
  /** The files that are taken. */
  only?: NameTest;
  /** The folders that are not entered. */
  prune?: NameTest;
  /** Taken even if hidden or ignored. */
  always?: NameTest;
  skipHidden?: boolean;
  /** The ignore files that it obeys, weakest first, as `[".gitignore", ".ignore"]`. */
  ignoreFiles?: readonly string[];
  followLinks?: boolean;
  maxDepth?: number;
  /** A copy: the names come from this folder and land under the swept one. */
  namesFrom?: string;
  /** The names become another command's arguments, whole or split at white space. */
  passed?: "whole" | "split";
  /** The call has written before, so a folder that cannot be listed now may be open by then. */
  afterWrites?: boolean;
  /** The folder of the command that gets them. */
  passedIn?: string;
  /** A folder that passes `only` is taken with all that is in it. */
  wholeFolders?: boolean;
};

export type Touch = Common & {
  kind: "read" | "write" | "list";
  path: FilePath;
  sweep?: Sweep;
  /** The file tools whose rules judge this path too. */
  tools?: readonly string[];
  /** The id of the command that does it. */
  run?: number;
  /** What makes a shell command write: a redirection, the program's own job, or this option. */
  by?: "redirect" | "job" | readonly string[];
  /** An argument that only looks like a path. It answers to the path surfaces alone. */
  guessed?: boolean;
};

export type Unknown = Common & {
  kind: "unknown";
  /** `syntax`: the command does not parse. `limit`: it is too large to judge. */
  of: "command" | "path" | "syntax" | "limit";
  why: string;
  /** For a path: how it is used, and the parts of it that are known. */
  access?: Touch["kind"];
  word?: string;
  run?: number;
  guessed?: boolean;
};

export type Effect = Use | Run | Touch | Unknown;

/** What a call does, and the shell text that the effects' spans point into. */
export type Intent = { effects: Effect[]; command?: string };

export type ToolCall = {
  tool: string;
  input: Readonly<Record<string, unknown>>;
  /** The base of relative paths, where that is not the project. */
  cwd?: string;
  /** What Pi or another extension says of the tool. */
  about?: { path?: string; mcpServer?: string; mcpTool?: string; readOnlyHint?: boolean };
};

export type ShellTool = { commandArgument: string; workdirArgument?: string };

/** A user's account of a program: what it does with its path arguments. */
export type CommandEffect = {
  effects?: readonly ("read" | "write")[];
  unlessOption?: readonly string[];
  subcommands?: ReadonlyMap<string, CommandEffect>;
};

/** What the user's files declare about tools and programs. */
export type Declared = {
  shellTools: ReadonlyMap<string, ShellTool>;
  commandEffects: ReadonlyMap<string, CommandEffect>;
  mcpServers: readonly string[];
};
