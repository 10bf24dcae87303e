// One simple command: its words, redirections and assignments, then the alias, function, builtin or program.

import type { Assignment, Command, CommandArgument } from "unbash";
import { describe } from "../commands/describe.ts";
import { onlyNames, UNKNOWN } from "../effects.ts";
import { quote } from "../quote.ts";
import { assign, calculate } from "./arithmetic.ts";
import { BUILTINS } from "./builtins.ts";
import { redirect } from "./redirects.ts";
import { type Cursor, either, type Outcome, type Scope, spanOf, unknown, within } from "./scope.ts";
import { type Definition, type State, UNKNOWN_WORDS, union } from "./state.ts";
import { launchOf, restore, setVariable, valuesOf } from "./variables.ts";
import { expandText, expandWord } from "./words.ts";

export function walkCommand(node: Command, state: State, scope: Scope): Outcome {
  const cursor: Cursor = { state, scope, span: spanOf(scope, node) };
  const arrays: Assignment[] = [];
  const words = argumentsOf(node, cursor, arrays);
  const streams = node.redirects.length > 0 ? redirect(node.redirects, cursor) : undefined;
  if (streams) cursor.scope = { ...scope, stdin: streams.stdin ?? scope.stdin, redirects: streams.redirects };

  const before = cursor.state.variables;
  const prefixes = node.prefix.filter((item) => item.type === "Assignment");
  for (const assignment of prefixes) applyAssignment(assignment, cursor);
  if (words.length === 0) return either(cursor.state, streams ? UNKNOWN : "");
  for (const { name } of prefixes) setVariable(name, { exported: true }, cursor);

  let outcome = invoke(words, node.name?.text ?? "", cursor);
  // `declare list=(…)` first makes the variable, then fills it.
  if (arrays.length > 0) outcome = mapStates(outcome, (each) => fill(arrays, { ...cursor, state: each }));
  if (prefixes.length > 0) {
    const old = new Map(prefixes.map(({ name }) => [name, before.get(name)]));
    outcome = mapStates(outcome, (each) => endPrefix(each, old, cursor));
  }
  return streams?.diverted ? { ...outcome, output: undefined } : outcome;
}

/** A prefix lasts for one command, unless that command sets the variable itself. */
function endPrefix(state: State, old: State["hidden"], { state: during }: Cursor): State {
  const restored = [...old].map(([name, variable]) => {
    const untouched = state.variables.get(name) === during.variables.get(name);
    return [name, untouched ? variable : { values: [UNKNOWN], exported: true }] as const;
  });
  return restore(state, new Map(restored));
}

function mapStates({ ok, fail, output }: Outcome, change: (state: State) => State): Outcome {
  const changed = new Map([...new Set([...ok, ...fail])].map((state) => [state, change(state)]));
  const apply = (states: readonly State[]) => states.map((state) => changed.get(state) ?? state);
  return { ok: apply(ok), fail: apply(fail), output };
}

function argumentsOf(node: Command, cursor: Cursor, arrays: Assignment[]): string[] {
  const words: string[] = [];
  const items: readonly CommandArgument[] = node.name ? [node.name, ...node.args] : node.args;
  for (const item of items) {
    if (item.type === "Word") for (const word of expandWord(item, cursor)) words.push(word);
    else if (item.value.type === "Word" && !item.index) {
      words.push(`${item.name}${item.append ? "+" : ""}=${expandText(item.value, cursor, true)}`);
    } else {
      words.push(item.name);
      arrays.push(item);
    }
  }
  return words;
}

function fill(arrays: Assignment[], cursor: Cursor): State {
  for (const assignment of arrays) applyAssignment(assignment, cursor);
  return cursor.state;
}

function applyAssignment({ name, value, index, append }: Assignment, cursor: Cursor): void {
  const keyed = cursor.state.variables.get(name)?.attribute === "keyed";
  const subscript = index && expandText(index, cursor);
  if (subscript && !keyed) calculate(subscript, cursor);
  const old = valuesOf(name, cursor) ?? [];
  if (value.type === "Word") {
    const text = expandText(value, cursor, true);
    assign(name, index ? UNKNOWN_WORDS : [(append ? (old[0] ?? "") : "") + text, ...old.slice(1)], cursor);
    return;
  }
  const elements = value.elements.flatMap((element) => {
    if (!/^\[.*\]\+?=/s.test(element.text)) return expandWord(element, cursor);
    const text = expandText(element, cursor);
    if (!keyed) calculate(text.slice(1, text.lastIndexOf("]")), cursor);
    return UNKNOWN_WORDS;
  });
  assign(name, append ? [...old, ...elements] : elements, cursor);
}

function invoke(words: readonly string[], written: string, cursor: Cursor): Outcome {
  const { state, scope } = cursor;
  const direct = invokeByName(words, cursor, true);
  if (!state.aliases.has(written) || scope.calling.includes(`alias ${written}`)) return direct;
  // Whether an alias applies depends on the shell's options and on line breaks, so both readings are judged.
  const text = [state.aliases.get(written) ?? UNKNOWN, ...words.slice(1).map(quote)].join(" ");
  const aliased = scope.walker.text(text, state, {
    ...within(cursor),
    calling: [...scope.calling, `alias ${written}`],
  });
  return { ok: union(direct.ok, aliased.ok), fail: union(direct.fail, aliased.fail) };
}

function invokeByName(words: readonly string[], cursor: Cursor, functionsToo: boolean): Outcome {
  const [name = ""] = words;
  const { state } = cursor;
  if (functionsToo && state.functions.has(name)) {
    const definition = state.functions.get(name);
    if (definition) return callFunction(definition, words.slice(1), cursor);
    unknown(cursor, `${name}: which function this is depends on a branch`);
  }
  const builtin = BUILTINS.get(name);
  const launch = launchOf(cursor);
  launch.builtin = builtin !== undefined;
  const { args, output } = describe(words, launch);
  if (!builtin || !args) return either(cursor.state, output);
  const outcome = builtin(args, cursor, (inner) => invokeByName(inner, cursor, false));
  return outcome ?? either(cursor.state, output);
}

export function callFunction(definition: Definition, args: readonly string[], cursor: Cursor): Outcome {
  const { state, scope } = cursor;
  const name = definition.node.name.value;
  if (scope.calling.includes(name)) {
    unknown(cursor, `${name}: the function calls itself`);
    return either(state);
  }
  scope.progress.unjudged.delete(definition.node);
  const jumps: State[] = [];
  const inner: Scope = {
    ...scope,
    span: definition.inCall ? undefined : cursor.span,
    stdin: onlyNames(scope.stdin),
    bulk: scope.bulk || cursor.globbed,
    calling: [...scope.calling, name],
    jumps,
  };
  const { ok, fail } = scope.walker.body(definition, { ...state, args, hidden: new Map() }, inner);
  const ends = { ok: union(ok, jumps), fail: union(fail, jumps) };
  return mapStates(ends, (end) => ({ ...restore(end, end.hidden), args: state.args, hidden: state.hidden }));
}
