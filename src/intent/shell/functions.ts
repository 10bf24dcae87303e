import type { Function as FunctionNode } from "unbash";
import { onlyNames } from "../effects.ts";
import { mapStates } from "./outcomes.ts";
import { type Cursor, either, type Outcome, type Scope, succeeds, unknown } from "./scope.ts";
import { type Definition, type State, UNKNOWN_WORDS, union, withEntry } from "./state.ts";
import { restore } from "./variables.ts";

export function defineFunction(node: FunctionNode, cursor: Cursor): Outcome {
  const { state, scope } = cursor;
  const judgeAlone = () => void callFunction(definition, UNKNOWN_WORDS, cursor);
  const definition: Definition = { node, source: scope.source, inCall: scope.span === undefined, judgeAlone };
  scope.progress.unjudged.set(node, judgeAlone);
  const defined = { ...state, functions: withEntry(state.functions, node.name.value, definition) };
  // Bash refuses a name that is quoted or expanded, and what had that name stays.
  return /^[\w.:+@/-]+$/.test(node.name.text) ? succeeds(defined) : { ok: [defined], fail: [state] };
}

export function callFunction(definition: Definition, args: readonly string[], cursor: Cursor): Outcome {
  const { state, scope } = cursor;
  const name = definition.node.name.value;
  if (scope.calling.includes(name)) {
    unknown(cursor, `${name}: the function calls itself`);
    return either(state);
  }
  const { unjudged, aborts } = scope.progress;
  // The shell itself calls this one, for any command that it does not find.
  if (name !== "command_not_found_handle") unjudged.delete(definition.node);
  const inner: Scope = {
    ...scope,
    source: definition.source,
    span: definition.inCall ? undefined : cursor.span,
    stdin: onlyNames(scope.stdin),
    bulk: scope.bulk || cursor.globbed,
    calling: [...scope.calling, name],
    inFunction: true,
    loops: 0,
    jumps: [],
  };
  const abortsBefore = aborts.length;
  const { ok, fail, output } = scope.walker.node(definition.node.body, [{ ...state, args, hidden: new Map() }], inner);
  const leave = (end: State): State => ({ ...restore(end, end.hidden), args: state.args, hidden: state.hidden });
  for (const aborted of aborts.splice(abortsBefore)) aborts.push(leave(aborted));
  const returns = inner.jumps.map((jump) => jump.state);
  const ends = { ok: union(ok, returns), fail: union(fail, returns), output: returns.length > 0 ? undefined : output };
  return mapStates(ends, leave);
}
