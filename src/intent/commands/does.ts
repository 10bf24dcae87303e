// Turns what a row reports into effects.

import { type FilePath, isKnown, type Risk, type Run, type Touch, UNKNOWN } from "../effects.ts";
import { locate } from "../paths.ts";
import { type Access, baseOf, touch } from "../touch.ts";
import { kindAt, namesOf, spend, type Trace, wasChanged } from "../trace.ts";
import type { Args, Does, Role, Start } from "./row.ts";

/** The circumstances in which a program starts. */
export type Launch = Pick<Run, "via" | "span" | "joined" | "redirects" | "unconfined" | "passive"> & {
  trace: Trace;
  cwd: string | undefined;
  /** `NAME=value` for each variable that the call has put in the environment. */
  env: readonly string[];
  stdin: string;
  /** Its arguments come from a glob, a loop or `xargs`. */
  bulk?: boolean;
  /** The shell runs it itself, so the environment cannot change it. */
  builtin?: boolean;
  runScript(text: string, args: readonly string[], launch: Launch): void;
};

export type Description = {
  run: Run;
  launch: Launch;
  output: string;
  /** The words that turned out to be paths. */
  paths: Map<string, FilePath>;
  started: Description[];
  args?: Args;
  /** The options of the usage that is being applied. */
  spellings?: ReadonlyMap<string, { names: readonly string[] }>;
  passive?: boolean;
  grant?: readonly string[] | "exact";
  /** The operands, where the row reads its own grammar. */
  meant?: string[];
  implied?: string[];
  aliases?: Map<string, string[]>;
};

export const newDescription = (run: Run, launch: Launch): Description => ({
  run,
  launch,
  output: UNKNOWN,
  paths: new Map(),
  started: [],
  args: undefined,
  spellings: undefined,
  passive: undefined,
  grant: undefined,
  meant: undefined,
  implied: undefined,
  aliases: undefined,
});

export function addRisk(run: Run, risk: Risk): void {
  if (!run.risks.includes(risk)) run.risks.push(risk);
}

/** As in `key=@path`, `@path`, `file:path` and `png:../path`. */
const BEFORE_PATH = /^[\w-][\w.-]*(:[A-Z]+)?=@?|^@(?=[./~])|^(file|open):(\/\/)?|^\w{2,5}:(?=\.\.?\/)/i;
const PATH_LIKE = /^(?:[./~]|[^\s:]*\/|[a-z]:[\\/])[^\n]*$/i;
/** An address, several lines, or a certificate's subject. */
const NO_PATH = /^[a-z][\w+.-]+:\/\/|^\/\/|\n|^\/(C|CN|O|OU|DC)=/i;

export function doesOf(description: Description, describe: (words: readonly string[], launch: Launch) => Description) {
  const { launch, run } = description;
  const { trace, span, passive } = launch;

  function use(word: string, { kind, sweep, by, guessed, makes }: Access): FilePath | undefined {
    const path = touch(trace, does.cwd, word, { kind, sweep, by, guessed, makes, span, passive, run: run.id });
    if (path) description.paths.set(word, path);
    return path;
  }

  function pathOf(word: string): FilePath | undefined {
    const base = baseOf(trace, does.cwd, word);
    return base !== undefined && isKnown(word) ? locate(trace.host, base, word) : undefined;
  }

  const enter = (word: string) => use(word, { kind: "list" })?.real;

  function inner(how: Start = {}): Launch {
    return {
      ...launch,
      via: [...launch.via, run.program],
      cwd: how.cwd === undefined ? does.cwd : enter(how.cwd),
      env: how.env ? [...launch.env, ...how.env] : launch.env,
      stdin: how.stdin ?? launch.stdin,
      passive: passive || how.passive,
      bulk: launch.bulk || how.bulk,
      builtin: false,
    };
  }

  function mayBePath(word: string): boolean {
    if (NO_PATH.test(word)) return false;
    if (!isKnown(word)) return !/\s/.test(word);
    return PATH_LIKE.test(word) || does.cwd === undefined || does.kind(word) !== undefined;
  }

  const does: Does = {
    host: trace.host,
    cwd: launch.cwd,
    words: run.words,
    bulk: launch.bulk,
    builtin: launch.builtin,
    stdin: launch.stdin,
    env: launch.env,
    lastRun(test) {
      spend(trace, 32 + trace.effects.length / 16);
      return trace.effects.findLast((each): each is Run => each.kind === "run" && each !== run && test(each));
    },
    kind(word) {
      const base = baseOf(trace, does.cwd, word);
      if (base === undefined || word === "" || !isKnown(word)) return undefined;
      const { path, native } = trace.host.flavour;
      if (trace.made.size > 0) return kindAt(trace, locate(trace.host, base, word).real);
      return kindAt(trace, path.isAbsolute(word) ? native(word) : `${base}/${word}`);
    },
    textOf(word) {
      const real = pathOf(word)?.real;
      return real === undefined || wasChanged(trace, real) ? undefined : trace.host.disk.read(real);
    },
    absolute: (word) => pathOf(word)?.absolute,
    read: (word, sweep) => void use(word, { kind: "read", sweep }),
    write(word, { option, sweep, makes } = {}) {
      const by = option ? (description.spellings?.get(option)?.names ?? [option]) : "job";
      use(word, { kind: "write", sweep, makes, by });
    },
    list: (word) => void use(word, { kind: "list" }),
    guess(word, kinds = declaredKinds(description)) {
      const value = word.replace(BEFORE_PATH, "");
      if (mayBePath(value)) for (const kind of kinds) use(value, { kind, guessed: true });
      if (value !== word && does.kind(word)) for (const kind of kinds) use(word, { kind, guessed: true });
    },
    as(role, word) {
      if (role === "folder") does.cwd = word === "" ? does.cwd : enter(word);
      else if (role === "prose") run.prose = [...(run.prose ?? []).slice(-MAX_PROSE), word];
      else ROLES[role](word, does);
    },
    names: (folders, sweep) => namesOf(trace, { folders, sweep, cwd: does.cwd }),
    prints(text) {
      description.output = text;
    },
    start(words, how) {
      if (words.length > 0) description.started.push(describe(words, inner(how)));
    },
    script: (text, how) => launch.runScript(text, how?.args ?? [], inner(how)),
    risk: (risk) => addRisk(run, risk),
    unknown: (of, why, access) =>
      void trace.effects.push({ kind: "unknown", of, why, access, span, run: run.id, guessed: passive }),
    passive(value) {
      description.passive = value;
    },
    grant(words) {
      description.grant = words;
    },
    means({ options = [], operands, implied }) {
      for (const option of options) run.options.push(option);
      description.meant = operands ?? description.meant;
      description.implied = implied ?? description.implied;
    },
    alias(operand, names) {
      description.aliases ??= new Map();
      if (isKnown(operand)) description.aliases.set(operand, [operand, ...names]);
    },
  };
  return does;
}

const MAX_PROSE = 32;

const ROLES: Record<Exclude<Role, "folder" | "prose">, (word: string, does: Does) => void> = {
  text() {},
  // To nearly every program a lone dash is its input or output.
  read: (word, does) => word === "-" || does.read(word),
  write: (word, does) => does.write(word),
  edit(word, does) {
    does.read(word);
    does.write(word);
  },
  list: (word, does) => does.list(word),
  guess: (word, does) => does.guess(word),
  program: (word, does) => does.start([word, UNKNOWN], { stdin: UNKNOWN }),
  shell: (word, does) => does.script(word, { stdin: UNKNOWN }),
};

/** What the user's `commandEffects` say of this command's paths. Without an entry, they are read and written. */
function declaredKinds({ launch, run }: Description): readonly Touch["kind"][] {
  let entry = launch.trace.declared.commandEffects.get(run.program);
  let kinds: readonly Touch["kind"][] | undefined;
  const isGiven = (option: string) => run.options.some(({ names }) => names.includes(option));
  for (let depth = 1; entry; depth++) {
    if (entry.unlessOption?.some(isGiven) || (entry.unlessOption && !run.words.every(isKnown)))
      return ["read", "write"];
    kinds = entry.effects ?? kinds;
    entry = entry.subcommands?.get(run.words[depth] ?? "");
  }
  return kinds ?? ["read", "write"];
}
