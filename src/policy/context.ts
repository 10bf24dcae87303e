import type { Intent } from "../intent/effects.ts";
import type { Host } from "../intent/host.ts";
import type { Grant, Policy, Rule } from "./types.ts";

/** All that a verdict depends on, besides the call. */
export type Situation = {
  host: Host;
  policy: Policy;
  /** The approvals in force. Called only when something would be asked. A list is never changed in place. */
  grants?: () => readonly (readonly Grant[])[];
  /** Answer asks with yes, whatever the policy says. */
  autoApprove?: boolean;
  /** Commands of the `bash` tool run in a working sandbox. */
  sandboxed?: boolean;
};

/** One call's judging, with what it has worked out so far. Nothing that depends on the disk outlives it. */
export type Context = Situation & {
  intent: Intent;
  /** The rule that decided each command, by its id. */
  runRules: Rule[];
  worked: Map<unknown, unknown>;
};

export const ruleOfRun = (id: number | undefined, { runRules }: Context): Rule | undefined =>
  id === undefined ? undefined : runRules[id];

/** Does a piece of work once in a call. */
export function once<Value>({ worked }: Context, key: unknown, work: () => Value): Value {
  if (!worked.has(key)) worked.set(key, work());
  return worked.get(key) as Value;
}
