import type { ArithmeticFor, CompoundList, For, Select, While } from "unbash";
import { isKnown, UNKNOWN } from "../effects.ts";
import { MAX_WORDS } from "../limits.ts";
import { assign } from "./arithmetic.ts";
import { type Cursor, type Outcome, type Scope, spanOf } from "./scope.ts";
import { merge, type State, union } from "./state.ts";
import { evaluate, expandWord } from "./words.ts";

type WalkList = (list: CompoundList, states: readonly State[], scope: Scope) => Outcome;
type Round = (states: readonly State[]) => readonly State[];

/** The states in which a loop may end. */
export function walkLoop(node: For | Select | While | ArithmeticFor, state: State, outer: Scope, walk: WalkList) {
  const scope = { ...outer, bulk: true };
  const step = (states: readonly State[], change: (cursor: Cursor) => void) =>
    states.map((each) => {
      const cursor = { state: each, scope, span: spanOf(scope, node) };
      change(cursor);
      return cursor.state;
    });
  const jumpsBefore = scope.jumps.length;
  const body: Round = (states) => {
    const jumps: State[] = [];
    const { ok, fail } = walk(node.body, states, { ...scope, jumps });
    // `break 2` and `return` leave more than this loop.
    scope.jumps.splice(jumpsBefore, Number.POSITIVE_INFINITY, ...union(scope.jumps.slice(jumpsBefore), jumps));
    return union(ok, fail, jumps);
  };

  let states: readonly State[] = [state];
  if (node.type === "While") {
    const ends: State[] = [];
    states = repeat(states, (entries) => {
      const { ok, fail } = walk(node.clause, entries, scope);
      ends.push(...ok, ...fail);
      return body(union(ok, fail));
    });
    return union(ends, states, scope.jumps.slice(jumpsBefore));
  }
  if (node.type === "ArithmeticFor") {
    const calculated = (entries: readonly State[], part: "initialize" | "test" | "update") =>
      step(entries, (cursor) => evaluate(node[part], cursor));
    states = calculated(calculated(states, "initialize"), "test");
    return repeat(states, (entries) => calculated(calculated(body(entries), "update"), "test"));
  }

  let values = state.args;
  states = step(states, (cursor) => {
    values = node.wordlist?.flatMap((word) => expandWord(word, cursor)) ?? values;
  });
  const withValue =
    (value: string): Round =>
    (entries) =>
      body(step(entries, (cursor) => assign(node.name.value, [value], cursor)));
  // An empty list runs nothing, but the body is judged all the same.
  if (values.length === 0 || node.type === "Select") return repeat(states, withValue(UNKNOWN));
  for (const value of values) {
    if (scope.progress.rounds++ > MAX_WORDS) return repeat(states, withValue(UNKNOWN));
    states = isKnown(value) ? withValue(value)(states) : repeat(states, withValue(value));
  }
  return union(states, scope.jumps.slice(jumpsBefore));
}

/** Runs a round any number of times: first as things stand, then with all forgotten that rounds change. */
function repeat(entries: readonly State[], round: Round): readonly State[] {
  const afterOne = round(entries);
  const covered = (state: State) => entries.some((entry) => merge(entry, state) === entry);
  if (afterOne.every(covered)) return entries;
  let general = afterOne.reduce(merge);
  for (;;) {
    const next = round([general]).reduce(merge, general);
    if (next === general) return union(entries, [general]);
    general = next;
  }
}
