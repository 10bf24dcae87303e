// What is known of a shell at one point of a script. States are never changed in place.

import type { Function as FunctionNode } from "unbash";
import { PLAIN, UNKNOWN } from "../effects.ts";
import { isCount, MAYBE_COUNT, mayBeEmpty } from "../plain.ts";

export type Variable = {
  /** One value, or an array's. None: unset. */
  values: readonly string[];
  exported?: boolean;
  /** The user's own shell prefix set it. */
  own?: boolean;
  /** It hides another until its function returns. */
  local?: boolean;
  /** It is or may be an array. */
  array?: boolean;
  /** What assigning does, other than store the value. `keyed`: an associative array. `unsure`: any of these. */
  attribute?: "integer" | "keyed" | "cased" | "readonly" | "unsure";
};

/** `inCall`: its source is the call's own text. */
export type Definition = { node: FunctionNode; source: string; inCall: boolean; judgeAlone(): void };

export type State = Readonly<{
  cwd: string | undefined;
  /** The folders that `pushd` has left, the latest first. */
  folders: readonly (string | undefined)[];
  /** Those that the call has set. The others are inherited. */
  variables: ReadonlyMap<string, Variable>;
  /** What the running function's locals hide. */
  hidden: ReadonlyMap<string, Variable | undefined>;
  args: readonly string[];
  /** `undefined`: it depends on a branch. */
  functions: ReadonlyMap<string, Definition | undefined>;
  aliases: ReadonlyMap<string, string | undefined>;
  /**
   * Those of `set -o` and `shopt` that are or may be on. `unsure`: they depend on a branch.
   * `sourced`: code that we have not seen has run in this shell. `cleared`: it may lack inherited variables.
   */
  options: ReadonlySet<string>;
}>;

export type States = readonly State[];

/** Any number of words. */
export const UNKNOWN_WORDS: readonly string[] = [UNKNOWN, UNKNOWN];

const NONE = new Map<never, never>();
const NO_OPTIONS = new Set<never>();

export function newState(cwd: string | undefined): State {
  return {
    cwd,
    folders: [],
    variables: NONE,
    hidden: NONE,
    args: [],
    functions: NONE,
    aliases: NONE,
    options: NO_OPTIONS,
  };
}

export const withEntry = <Value>(map: ReadonlyMap<string, Value>, key: string, value: Value) =>
  new Map(map).set(key, value);

export function withOption(state: State, name: string, on: boolean): State {
  if (state.options.has(name) === on) return state;
  const options = new Set(state.options);
  if (!options.delete(name)) options.add(name);
  return { ...state, options };
}

const MAX_STATES = 8;

/** All of the states, or fewer and vaguer ones that cover them. */
export function union(a: States, b: States): States {
  if (a === b || b.length === 0) return a;
  if (a.length === 0 && b.length <= MAX_STATES) return b;
  if (b.length === 1 && a.includes(b[0] as State)) return a;
  const states = [...new Set([...a, ...b])];
  if (states.length <= MAX_STATES) return states;
  const byFolder = [...Map.groupBy(states, ({ cwd }) => cwd).values()].map((group) => group.reduce(merge));
  return byFolder.length <= MAX_STATES ? byFolder : [byFolder.reduce(merge)];
}

/** A state that covers both. It is `a` itself if that already does, which is how a loop is seen to settle. */
export function merge(a: State, b: State): State {
  if (a === b) return a;
  const merged: State = {
    cwd: a.cwd === b.cwd ? a.cwd : undefined,
    folders: sameList(a.folders, b.folders) || sameList(a.folders, [undefined]) ? a.folders : [undefined],
    variables: mergeMaps(a.variables, b.variables, mergeVariables),
    hidden: mergeMaps<Variable | undefined>(a.hidden, b.hidden, mergeVariables),
    args: mergeValues(a.args, b.args),
    functions: mergeMaps(a.functions, b.functions, (x, y) => (x?.node === y?.node ? x : undefined)),
    aliases: mergeMaps(a.aliases, b.aliases, (x, y) => (x === y ? x : undefined)),
    options: mergeOptions(a.options, b.options),
  };
  return (Object.keys(a) as (keyof State)[]).every((key) => merged[key] === a[key]) ? a : merged;
}

/** Taking these as on where they may be off is the careful reading. */
const SAFE_TO_ASSUME = ["sourced", "xtrace", "unsure"];

function mergeOptions(a: State["options"], b: State["options"]): State["options"] {
  const differing = [...a, ...b].filter((name) => a.has(name) !== b.has(name));
  if (differing.some((name) => !SAFE_TO_ASSUME.includes(name))) differing.push("unsure");
  return differing.every((name) => a.has(name)) ? a : new Set([...a, ...differing]);
}

const sameList = <Item>(a: readonly Item[], b: readonly Item[]) =>
  a.length === b.length && a.every((item, index) => item === b[index]);

function mergeMaps<Value>(
  a: ReadonlyMap<string, Value>,
  b: ReadonlyMap<string, Value>,
  mergeEntry: (x: Value | undefined, y: Value | undefined) => Value,
): ReadonlyMap<string, Value> {
  if (a === b) return a;
  const changes = [...new Set([...a.keys(), ...b.keys()])]
    .filter((key) => a.get(key) !== b.get(key) || a.has(key) !== b.has(key))
    .map((key) => [key, mergeEntry(a.get(key), b.get(key))] as const)
    .filter(([key, value]) => !a.has(key) || value !== a.get(key));
  return changes.length > 0 ? new Map([...a, ...changes]) : a;
}

/** Whatever the environment holds, or nothing. */
const INHERITED: Variable = { values: UNKNOWN_WORDS };
const FLAGS = ["exported", "local", "array"] as const;

function mergeVariables(a = INHERITED, b = INHERITED): Variable {
  const values = mergeValues(a.values, b.values);
  const attribute = a.attribute === b.attribute ? a.attribute : "unsure";
  const added = FLAGS.filter((flag) => b[flag] && !a[flag]);
  if (values === a.values && attribute === a.attribute && added.length === 0) return a;
  return { ...a, ...Object.fromEntries(added.map((flag) => [flag, true])), values, attribute, own: a.own && b.own };
}

/** Counters stay numbers, so that arithmetic on them is still known to run nothing. */
function mergeValues(a: readonly string[], b: readonly string[]): readonly string[] {
  if (sameList(a, b)) return a;
  const single = a.length === 1 && b.length === 1;
  const both = [...a, ...b];
  const number = both.some(mayBeEmpty) ? MAYBE_COUNT : PLAIN;
  const vaguer = single ? [both.every(isCount) ? number : UNKNOWN] : UNKNOWN_WORDS;
  return sameList(a, vaguer) ? a : vaguer;
}
