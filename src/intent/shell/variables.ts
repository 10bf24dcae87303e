// Reading and setting the shell's variables.

import { runOf } from "../commands/describe.ts";
import type { Launch } from "../commands/does.ts";
import { PLAIN, UNKNOWN } from "../effects.ts";
import type { Host } from "../host.ts";
import { spend } from "../trace.ts";
import { isSecretName, steersEveryProgram } from "../variables.ts";
import { type Cursor, unknown } from "./scope.ts";
import { type State, UNKNOWN_WORDS, type Variable, withEntry } from "./state.ts";

const NUMERIC = /^([$?!#]|S?RANDOM|SECONDS|EPOCHSECONDS|LINENO|BASHPID|PPID|E?UID|OPTIND|HISTCMD|SHLVL|PIPESTATUS)$/;
/** The shell or Pi sets these, whatever was inherited. */
const SET_AT_RUN_TIME =
  /^([-_0]|BASH\w*|REPLY|OPTARG|MAPFILE|FUNCNAME|DIRSTACK|COPROC\w*|OLDPWD|PI_SESSION\w*|HOST\w+|OSTYPE)$/;
/** The shell runs what these hold, or finds commands by them. */
const OBEYED = /^(PS4|BASH_CMDS|BASH_ALIASES|EXECIGNORE|GLOBIGNORE|BASH_XTRACEFD|BASH_COMPAT)$/;

/** A variable's values, or `undefined` if neither the call nor the environment has it. */
export function valuesOf(name: string, { state, scope }: Cursor): readonly string[] | undefined {
  if (name === "@" || name === "*") return state.args;
  if (/^[1-9]\d*$/.test(name)) {
    const index = Number(name) - 1;
    return isSpread(state.args) ? [UNKNOWN] : state.args.slice(index, index + 1);
  }
  if (NUMERIC.test(name)) return [PLAIN];
  if (name === "_" || name === "BASH_REMATCH") return UNKNOWN_WORDS.slice(name === "_" ? 1 : 0);
  const set = state.variables.get(name);
  if (set) return set.values;
  const inherited = inheritedValue(name, state, scope.trace.host);
  return inherited === undefined ? undefined : [inherited];
}

/** An unquoted unknown may be any number of words, so that those after it have no known position. */
export const isSpread = (values: readonly string[]): boolean =>
  values.some((value, index) => value.endsWith(UNKNOWN) && values[index + 1]?.startsWith(UNKNOWN));

function inheritedValue(name: string, state: State, host: Host): string | undefined {
  if (name === "PWD") return state.cwd ?? UNKNOWN;
  if (name === "HOME") return host.home.absolute;
  if (name === "IFS") return " \t\n";
  // A secret's value must not reach the dialog or the log.
  if (SET_AT_RUN_TIME.test(name) || isSecretName(name)) return UNKNOWN;
  const value = host.env[name];
  return typeof value === "string" ? value : state.options.has("sourced") ? UNKNOWN : undefined;
}

/** Notes that the value of an inherited secret may be shown. */
export function reveal(name: string, cursor: Cursor): void {
  const { state, scope } = cursor;
  const isInherited = state.variables.get(name)?.values.includes(UNKNOWN)
    ? scope.trace.host.env[name]
    : !state.variables.has(name);
  if (!isSecretName(name) || !isInherited || scope.passive) return;
  const word = `$${name}`;
  scope.trace.effects.push({ ...runOf([word], word, launchOf(cursor)), passive: true, risks: ["secret"], grant: word });
}

export function setVariable(name: string, change: Partial<Variable>, cursor: Cursor): void {
  const { state, scope } = cursor;
  if (OBEYED.test(name)) unknown(cursor, `${name} changes how the shell runs commands`);
  const old = state.variables.get(name);
  const inherited = !old && (scope.trace.host.env[name] !== undefined || steersEveryProgram(name));
  const exported = old?.exported || inherited || state.options.has("allexport");
  const variable = { values: old?.values ?? valuesOf(name, cursor) ?? [UNKNOWN], attribute: old?.attribute, ...change };
  spend(
    scope.trace,
    state.variables.size / 16 + variable.values.reduce((sum, value) => sum + 1 + value.length, 0) / 256,
  );
  cursor.state = {
    ...state,
    variables: withEntry(state.variables, name, { ...variable, exported: exported || change.exported }),
  };
}

export const isInteger = (name: string, { variables }: State): boolean =>
  variables.get(name)?.attribute === "integer" || NUMERIC.test(name);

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

export function launchOf({ state, scope, span, globbed }: Cursor): Launch {
  let env = environments.get(state.variables);
  if (!env) {
    env = [...state.variables].flatMap(([name, { exported, own, values }]) =>
      exported && !own ? `${name}=${values[0] ?? ""}` : [],
    );
    environments.set(state.variables, env);
  }
  const { trace, via, joined, redirects, unconfined, passive, stdin } = scope;
  const bulk = scope.bulk || globbed;
  const runScript = scope.walker.runScript(scope);
  return { trace, via, span, joined, redirects, unconfined, passive, stdin, bulk, env, cwd: state.cwd, runScript };
}
