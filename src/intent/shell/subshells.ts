// Subshells, the traps that run in them, and new shells.

import type { ParsedScript } from "unbash";
import type { Launch } from "../commands/does.ts";
import { onlyNames, UNKNOWN } from "../effects.ts";
import { endsOf } from "./outcomes.ts";
import { type Cursor, NO_STATES, type Outcome, type Scope, spanOf, unknown, type Walked } from "./scope.ts";
import { merge, newState, type State, type States, UNKNOWN_WORDS, union, type Variable, withOption } from "./state.ts";
import { checkDialect } from "./syntax.ts";
import { environmentOf } from "./variables.ts";

/** Nothing that happens in a subshell outlives it. */
export function inSubshell(node: Walked, states: States, outer: Scope, stdin = outer.stdin): Outcome {
  const traps = { set: outer.traps.set.filter(({ between }) => between), states: NO_STATES };
  const scope: Scope = { ...outer, stdin, loops: 0, jumps: [], traps };
  const { aborts } = scope.progress;
  const abortsBefore = aborts.length;
  const outcome = scope.walker.node(node, states, scope);
  runTraps(outcome, scope);
  const cutShort = aborts.length > abortsBefore || scope.jumps.length > 0 || traps.set.length > 0;
  if (cutShort) aborts.length = abortsBefore;
  return { ok: states, fail: states, output: cutShort ? undefined : outcome.output };
}

/** Judges a shell's traps, once it has ended, in every state that it has been in since they were set. */
export function runTraps(outcome: Outcome, outer: Scope): void {
  const { traps } = outer;
  if (traps.set.length === 0) return;
  const states = union(traps.states, endsOf(outcome));
  // A trap does not set itself off again, but it may set others.
  const scope = { ...outer, via: [...outer.via, "trap"], stdin: UNKNOWN };
  for (const { text, span, between } of traps.set) {
    for (const state of states) {
      const inner = { ...scope, span, traps: { set: [], states: NO_STATES } };
      const end = scope.walker.text(text, state, inner);
      if (between && endsOf(end).some((each) => merge(state, each) !== state)) {
        unknown({ scope, span }, "a trap can change the shell between any two commands");
      }
      runTraps(end, inner);
    }
  }
}

export const substitution = (script: ParsedScript, state: State, scope: Scope): string =>
  inSubshell(script, [state], { ...scope, redirects: undefined }, onlyNames(scope.stdin)).output ?? UNKNOWN;

/** `bash -c` and its like: only the environment and the folder carry over. */
export function newShell(text: string, [name = "bash", ...args]: readonly string[], launch: Launch, parent: Cursor) {
  const { via, span, passive, bulk } = launch;
  const scope: Scope = {
    ...parent.scope,
    via,
    span,
    passive,
    bulk,
    stdin: onlyNames(launch.stdin),
    calling: [],
    inFunction: false,
    loops: 0,
    jumps: [],
    traps: { set: [], states: NO_STATES },
  };
  const at = { scope, span: spanOf(scope, { pos: 0, end: text.length }) };
  checkDialect(text, at);
  const cleared = mayClearEnvironment(launch, parent.scope);
  const variables = inheritedBy(launch, parent.state, cleared).set("0", { values: [name] });
  // Not every shell takes exported functions, and a wrapper may drop them.
  const functions = new Map<string, undefined>();
  for (const key of variables.keys()) {
    if (/^(BASH_ENV|SHELLOPTS|BASHOPTS)$/.test(key)) unknown(at, `${key} changes what a new shell runs`);
    if (key.startsWith("BASH_FUNC_")) functions.set(key.replace(/^BASH_FUNC_|%%$|\(\)$/g, ""), undefined);
  }
  const options = new Set(["sourced", "cleared"].filter((option) => parent.state.options.has(option)));
  const state = withOption(
    { ...newState(launch.cwd), variables, functions, args, options },
    "cleared",
    cleared || options.has("cleared"),
  );
  const abortsBefore = scope.progress.aborts.length;
  runTraps(scope.walker.text(text, state, scope), scope);
  scope.progress.aborts.length = abortsBefore;
}

/** `sudo`, `env -i` and `env -u` keep variables from the shell that they start. */
function mayClearEnvironment({ trace, via }: Launch, parent: Scope): boolean {
  return via.slice(parent.via.length).some((wrapper) => {
    if (wrapper !== "env" && wrapper !== "exec") return /^(sudo|doas|su|runuser)$/.test(wrapper);
    const run = trace.effects.findLast((effect) => effect.kind === "run" && effect.program === wrapper);
    if (run?.kind !== "run") return true;
    const drops = wrapper === "env" ? ["-i", "-u"] : ["-c"];
    return run.words.includes("-") || run.options.some(({ names }) => names.some((name) => drops.includes(name)));
  });
}

function inheritedBy({ env }: Launch, parent: State, cleared: boolean): Map<string, Variable> {
  const variables = new Map<string, Variable>();
  for (const [name, { exported, values, array, own }] of parent.variables) {
    if (exported) variables.set(name, { values: array || cleared ? UNKNOWN_WORDS : values, exported, own });
  }
  // Wrappers add theirs after the shell's.
  for (const entry of env.slice(environmentOf(parent).length)) {
    const equals = entry.indexOf("=");
    variables.set(entry.slice(0, equals), { values: [entry.slice(equals + 1)], exported: true });
  }
  variables.delete("IFS");
  variables.delete("PWD");
  return variables;
}
