// Reading and setting the shell's variables.

import { runOf } from "../commands/describe.ts";
import type { Launch } from "../commands/does.ts";
import { PLAIN, UNKNOWN } from "../effects.ts";
import type { Host } from "../host.ts";
import { MAYBE_COUNT } from "../plain.ts";
import { spend } from "../trace.ts";
import { isSecretName, steersEveryProgram } from "../variables.ts";
import { type Cursor, unknown } from "./scope.ts";
import { valueAt } from "./spread.ts";
import { type State, UNKNOWN_WORDS, type Variable, withEntry } from "./state.ts";

const NUMERIC = /^([$?!#]|S?RANDOM|SECONDS|EPOCHSECONDS|LINENO|BASHPID|PPID|E?UID|OPTIND|HISTCMD|PIPESTATUS)$/;
/** The shell or Pi sets these, whatever was inherited. */
const SET_AT_RUN_TIME =
  /^([-_0]|BASH\w*|REPLY|OPTARG|MAPFILE|FUNCNAME|DIRSTACK|COPROC\w*|OLDPWD|PI_SESSION\w*|HOST\w+|OSTYPE|MACHTYPE|SHLVL|SHELLOPTS|GROUPS)$/;
/** The shell keeps changing these, whatever the call assigns. */
const KEPT_BY_SHELL = /^(_|BASH_(REMATCH|COMMAND|SOURCE|LINENO|ARG[CV])|FUNCNAME|DIRSTACK|EPOCHREALTIME)$/;
/** The shell runs what these hold, or finds commands by them. */
const OBEYED = /^(PS4|BASH_CMDS|BASH_ALIASES|EXECIGNORE|GLOBIGNORE|BASH_XTRACEFD|BASH_COMPAT|BASH_ARGV0)$/;

/** A variable's values, or `undefined` if neither the call nor the environment has it. */
export function valuesOf(name: string, { state, scope }: Cursor): readonly string[] | undefined {
  if (name === "@" || name === "*") return state.args;
  if (/^[1-9]\d*$/.test(name)) {
    const value = valueAt(state.args, Number(name) - 1);
    return value === undefined ? [] : [value];
  }
  if (NUMERIC.test(name)) return [name === "!" ? MAYBE_COUNT : PLAIN];
  if (KEPT_BY_SHELL.test(name)) return UNKNOWN_WORDS;
  const set = state.variables.get(name);
  if (set) return set.values;
  const inherited = startingValue(name, state) ?? inheritedValue(name, state, scope.trace.host);
  return inherited === undefined ? undefined : [inherited];
}

/** Every shell sets these for itself. */
function startingValue(name: string, { cwd = UNKNOWN }: State): string | undefined {
  if (name === "PWD") return cwd;
  return name === "IFS" ? " \t\n" : undefined;
}

function inheritedValue(name: string, state: State, host: Host): string | undefined {
  if (state.options.has("cleared")) return UNKNOWN;
  if (name === "HOME") return host.home.absolute;
  // A secret's value must not reach the dialog or the log.
  if (SET_AT_RUN_TIME.test(name) || isSecretName(name)) return UNKNOWN;
  const value = host.env[name];
  return typeof value === "string" ? value : state.options.has("sourced") ? UNKNOWN : undefined;
}

/** Notes that the value of an inherited secret may be shown. */
export function reveal(name: string, cursor: Cursor): void {
  const { state, scope } = cursor;
  if (!isSecretName(name) || scope.passive) return;
  const isInherited = state.variables.get(name)?.values.includes(UNKNOWN)
    ? scope.trace.host.env[name]
    : !state.variables.has(name);
  if (!isInherited) return;
  const word = `$${name}`;
  scope.trace.effects.push({ ...runOf([word], word, launchOf(cursor)), passive: true, risks: ["secret"], grant: word });
}

export function setVariable(name: string, change: Partial<Variable>, cursor: Cursor): void {
  const { state, scope } = cursor;
  if (OBEYED.test(name)) unknown(cursor, `${name} changes how the shell runs commands`);
  const old = state.variables.get(name) ?? { values: change.values ?? valuesOf(name, cursor) ?? [] };
  const variable = { ...old, own: false, ...change };
  // Programs see a change to an inherited variable even if it is no longer exported: they lose it.
  const inherited = scope.trace.host.env[name] !== undefined || steersEveryProgram(name);
  variable.exported ||= inherited || (change.values !== undefined && state.options.has("allexport"));
  const size = variable.values.reduce((sum, value) => sum + 1 + value.length, 0);
  spend(scope.trace, state.variables.size / 16 + size / 256);
  cursor.state = { ...state, variables: withEntry(state.variables, name, variable) };
}

/** Takes away a variable's values and attributes, unless it may be read-only. */
export function removeVariable(name: string, cursor: Cursor): void {
  if (NUMERIC.test(name) && name !== "OPTIND") unknown(cursor, `${name} loses its meaning to the shell`);
  const attribute = cursor.state.variables.get(name)?.attribute;
  const stays = attribute === "readonly" || attribute === "unsure";
  setVariable(name, stays ? { values: UNKNOWN_WORDS } : REMOVED, cursor);
  if (!stays) setVariable(name, { exported: false }, cursor);
}

const REMOVED: Variable = { values: [], array: false, attribute: undefined };

export const isInteger = (name: string, { variables }: State): boolean =>
  variables.get(name)?.attribute === "integer" || NUMERIC.test(name);

export const isKeyed = (name: string, { state }: Cursor): boolean => state.variables.get(name)?.attribute === "keyed";

/** Gives variables back the values that they had. */
export function restore(state: State, old: State["hidden"]): State {
  if (old.size === 0) return state;
  const variables = new Map(state.variables);
  for (const [name, variable] of old) {
    if (variable) variables.set(name, variable);
    else variables.delete(name);
  }
  return { ...state, variables };
}

const environments = new WeakMap<State["variables"], string[]>();

/** `NAME=value` for each variable that the call has put in the environment. */
export function environmentOf({ variables }: State): readonly string[] {
  let env = environments.get(variables);
  if (!env) {
    env = [...variables].flatMap(([name, { exported, own, values }]) =>
      exported && !own ? `${name}=${values[0] ?? ""}` : [],
    );
    environments.set(variables, env);
  }
  return env;
}

export function launchOf(cursor: Cursor, builtin = false): Launch {
  const { state, scope, span } = cursor;
  const { trace, via, joined, redirects, unconfined, passive, stdin } = scope;
  return {
    trace,
    via,
    span,
    joined,
    redirects,
    unconfined,
    passive,
    stdin,
    builtin,
    bulk: scope.bulk || cursor.globbed,
    env: environmentOf(state),
    cwd: state.cwd,
    runScript: (text, args, launch) => scope.walker.shell(text, args, launch, cursor),
  };
}
