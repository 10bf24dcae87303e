// How the outcomes of commands combine.

import { PLAIN } from "../effects.ts";
import { hasDoubtfulPart, isCountLine, MAYBE_COUNT } from "../plain.ts";
import { NO_STATES, type Outcome } from "./scope.ts";
import { type State, type States, union } from "./state.ts";

export const endsOf = ({ ok, fail }: Outcome): States => union(ok, fail);

export const anyOf = (outcomes: readonly Outcome[]): Outcome => ({
  ok: outcomes.reduce((states, { ok }) => union(states, ok), NO_STATES),
  fail: outcomes.reduce((states, { fail }) => union(states, fail), NO_STATES),
});

export function mapStates({ ok, fail, output }: Outcome, change: (state: State) => State): Outcome {
  const changed = new Map([...new Set([...ok, ...fail])].map((state) => [state, change(state)]));
  const apply = (states: States) => states.map((state) => changed.get(state) ?? state);
  return { ok: apply(ok), fail: apply(fail), output };
}

/** The output of a command that is sure to succeed. One that can tell what it prints, such as `echo`, is. */
function sureOutput({ ok, fail, output }: Outcome): string | undefined {
  if (output === undefined || ok.length === 0) return undefined;
  return fail.length === 0 || (output !== "" && !/[\0-\x02]/.test(output)) ? output : undefined;
}

/** What is printed by one command and then by the next. */
export function outputInTurn(first: Outcome, next: Outcome): string | undefined {
  const before = sureOutput(first);
  if (before === "") return next.output;
  const after = before && sureOutput(next);
  return after === undefined ? undefined : before + after;
}

/** What `first || next` prints. Two counts are a count, as in `grep -c x file || echo 0`. */
export function outputOfFallback(first: Outcome, next: Outcome): string | undefined {
  if (first.ok.length === 0 && first.output === "") return next.output;
  if (next.output === "" && isCountLine(first.output)) return `${MAYBE_COUNT}\n`;
  const counts = isCountLine(first.output) && isCountLine(next.output);
  const count = hasDoubtfulPart(`${first.output}${next.output}`) ? MAYBE_COUNT : PLAIN;
  return sureOutput(first) ?? (counts ? `${count}\n` : undefined);
}
