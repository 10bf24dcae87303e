// Loops, and the `break` and `continue` that leave them.

import type { ArithmeticExpression, ArithmeticFor, For, Select, While, Word } from "unbash";
import { isKnown, PLAIN, UNKNOWN } from "../effects.ts";
import { MAX_WORDS } from "../limits.ts";
import { MAYBE_COUNT } from "../plain.ts";
import { assignText } from "./arithmetic.ts";
import { endsOf } from "./outcomes.ts";
import { type Cursor, NO_STATES, type Outcome, type Scope, unknown } from "./scope.ts";
import { merge, type State, type States, union } from "./state.ts";
import { evaluate, expandWord } from "./words.ts";

type Round = (states: States) => States;

/** A loop on its way: the scope of its commands, and the states in which it has been left so far. */
type Loop = { outer: Cursor; scope: Scope; left: States };

export function walkLoop(node: For | Select | While | ArithmeticFor, cursor: Cursor): Outcome {
  if (node.type === "While") return walkWhile(node, cursor);
  return node.type === "ArithmeticFor" ? walkArithmeticFor(node, cursor) : walkFor(node, cursor);
}

function enterLoop(outer: Cursor): Loop {
  return { outer, scope: { ...outer.scope, bulk: true, loops: outer.scope.loops + 1, jumps: [] }, left: NO_STATES };
}

function leaveLoop({ left }: Loop, states: States): Outcome {
  const ends = union(left, states);
  return { ok: ends, fail: ends };
}

/** Walks a part of a round, and gives the states that go on to the next. */
function walkBody(loop: Loop, body: For["body"], states: States): States {
  const { scope } = loop;
  let next = endsOf(scope.walker.node(body, states, scope));
  for (const jump of scope.jumps.splice(0)) {
    if (jump.loop < scope.loops) loop.outer.scope.jumps.push(jump);
    else if (jump.resumes) next = union(next, [jump.state]);
    else loop.left = union(loop.left, [jump.state]);
  }
  return next;
}

function step({ outer, scope }: Loop, states: States, change: (cursor: Cursor) => void): States {
  return states.map((state) => {
    const cursor = { state, scope, span: outer.span };
    change(cursor);
    return cursor.state;
  });
}

function walkWhile(node: While, cursor: Cursor): Outcome {
  const loop = enterLoop(cursor);
  const { scope } = loop;
  repeat([cursor.state], (entries) => {
    const { ok, fail } = scope.walker.node(node.clause, entries, scope);
    const [taken, skipped] = node.kind === "while" ? [ok, fail] : [fail, ok];
    loop.left = union(loop.left, skipped);
    // A body that never runs is judged all the same.
    return walkBody(loop, node.body, taken.length > 0 ? taken : entries);
  });
  return leaveLoop(loop, NO_STATES);
}

function walkArithmeticFor(node: ArithmeticFor, cursor: Cursor): Outcome {
  const loop = enterLoop(cursor);
  const after = (part: ArithmeticExpression | undefined, states: States) =>
    step(loop, states, (each) => evaluate(part, each));
  const first = after(node.test, after(node.initialize, [cursor.state]));
  const ends = repeat(first, (states) => after(node.test, after(node.update, walkBody(loop, node.body, states))));
  return leaveLoop(loop, ends);
}

/** A count that is missing makes no round, unless it is quoted. */
function itemsOf(word: Word, cursor: Cursor): readonly string[] {
  const items = expandWord(word, cursor);
  const bare = word.parts?.every(({ type }) => type === "CommandExpansion" || type === "SimpleExpansion");
  return bare ? items.map((item) => (item === MAYBE_COUNT ? PLAIN : item)) : items;
}

function walkFor(node: For | Select, cursor: Cursor): Outcome {
  const values = node.wordlist?.flatMap((word) => itemsOf(word, cursor)) ?? cursor.state.args;
  const loop = enterLoop(cursor);
  const roundWith =
    (value: string): Round =>
    (entries) =>
      walkBody(
        loop,
        node.body,
        step(loop, entries, (each) => assignText(node.name.value, value, each)),
      );
  let states: States = [cursor.state];
  if (!/^[a-z_]\w*$/i.test(node.name.text)) unknown(cursor, `${node.name.text} cannot name a variable`, "syntax");
  // An empty list runs nothing, but the body is judged all the same.
  if (values.length === 0) {
    roundWith(UNKNOWN)(states);
    return { ok: states, fail: states };
  }
  if (node.type === "Select") return leaveLoop(loop, repeat(states, roundWith(UNKNOWN)));
  for (const value of values) {
    if (states.length === 0) break;
    // Loops within loops multiply, so their rounds count for more.
    loop.scope.progress.rounds += loop.scope.loops;
    if (loop.scope.progress.rounds > MAX_WORDS) return leaveLoop(loop, repeat(states, roundWith(UNKNOWN)));
    states = isKnown(value) ? roundWith(value)(states) : repeat(states, roundWith(value));
  }
  return leaveLoop(loop, states);
}

/** Runs a round any number of times: first as things stand, then with all forgotten that rounds change. */
function repeat(entries: States, round: Round): States {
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
