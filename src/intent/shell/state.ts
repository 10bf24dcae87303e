// What is known of a shell at one point of a script. States are never changed in place.

import type { Function as FunctionNode } from "unbash";
import { PLAIN, UNKNOWN } from "../effects.ts";

export type Variable = {
  /** One value, or an array's. None: unset. */
  values: readonly string[];
  exported?: boolean;
  /** The user's own shell prefix set it. */
  own?: boolean;
  /** `integer`: assigning evaluates arithmetic. `keyed`: an associative array. `opaque`: assigning gives another value. */
  attribute?: "integer" | "keyed" | "opaque";
};

/** `inCall`: its offsets point into the call's own text. */
export type Definition = { node: FunctionNode; inCall: boolean; judgeAlone(): void };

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
  /** Of `set -o` and `shopt`, and `sourced` once code that we have not seen has run in this shell. */
  options: ReadonlySet<string>;
}>;

/** Any number of words. */
export const UNKNOWN_WORDS: readonly string[] = [UNKNOWN, UNKNOWN];

const NONE = new Map<never, never>();

export function newState(cwd: string | undefined): State {
  return {
    cwd,
    folders: [],
    variables: NONE,
    hidden: NONE,
    args: [],
    functions: NONE,
    aliases: NONE,
    options: new Set(),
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
export function union(...lists: (readonly State[])[]): readonly State[] {
  const states = [...new Set(lists.flat())];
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
    options: [...b.options].every((name) => a.options.has(name)) ? a.options : new Set([...a.options, ...b.options]),
  };
  return (Object.keys(a) as (keyof State)[]).every((key) => merged[key] === a[key]) ? a : merged;
}

const sameList = <Item>(a: readonly Item[], b: readonly Item[]) =>
  a.length === b.length && a.every((item, index) => item === b[index]);

function mergeMaps<Value>(
  a: ReadonlyMap<string, Value>,
  b: ReadonlyMap<string, Value>,
  mergeEntry: (x: Value | undefined, y: Value | undefined) => Value,
): ReadonlyMap<string, Value> {
  if (a === b) return a;
  let merged: Map<string, Value> | undefined;
  for (const key of new Set([...a.keys(), ...b.keys()])) {
    if (a.has(key) && b.has(key) && a.get(key) === b.get(key)) continue;
    const value = mergeEntry(a.get(key), b.get(key));
    if (a.has(key) && value === a.get(key)) continue;
    merged ??= new Map(a);
    merged.set(key, value);
  }
  return merged ?? a;
}

function mergeVariables(a: Variable | undefined, b: Variable | undefined): Variable {
  const values = a && b ? mergeValues(a.values, b.values) : forget((a ?? b)?.values ?? []);
  const exported = a?.exported || b?.exported;
  const attribute = b?.attribute === "integer" ? b.attribute : (a?.attribute ?? b?.attribute);
  return a && values === a.values && !exported === !a.exported && attribute === a.attribute
    ? a
    : { values, exported, attribute };
}

const NUMBER = /^[\d\x01]+$/;
const SOME_NUMBER: readonly string[] = [PLAIN];
const SOME_WORD: readonly string[] = [UNKNOWN];

function mergeValues(a: readonly string[], b: readonly string[]): readonly string[] {
  if (sameList(a, b)) return a;
  const vaguer = forget([...a, ...b], Math.max(a.length, b.length));
  return sameList(a, vaguer) ? a : vaguer;
}

/** Counters stay numbers, so that arithmetic on them is still known to run nothing. */
function forget(values: readonly string[], length = values.length): readonly string[] {
  if (length > 1) return UNKNOWN_WORDS;
  return values.every((value) => NUMBER.test(value)) ? SOME_NUMBER : SOME_WORD;
}
