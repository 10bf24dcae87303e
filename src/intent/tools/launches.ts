// Whether a launcher's call would start a child that the gate cannot follow.
import { decoded, each, field, type Input, isGiven, type Launches } from "./row.ts";

/** The tasks of a `subagent` call's lists. */
export const tasksOf = (input: Input): unknown[] =>
  [...each(decoded(input.tasks)), ...each(decoded(input.chain))].flatMap((part) => [
    part,
    ...each(field(part, "parallel")),
  ]);

const without = (who: string, why: string) => `starts ${who} without this gate, so no rule binds it: ${why}`;

function whyAny({ ungated, agents }: Launches, mayStart: (name: string) => boolean): string | undefined {
  if (ungated) return without("an agent", ungated);
  const agent = agents.find((one) => one.ungated && one.names.some(mayStart));
  return agent?.ungated && without(`the agent ${agent.names[0]}`, agent.ungated);
}

const nameOf = (value: unknown) => String(value).trim().toLowerCase();

const STARTING_ACTIONS = /^(resume|schedule\.(create|run|run-due|resume))$/;

/** For the `subagent` tool. */
export function whyUngated(input: Input, launches: Launches | undefined): string | undefined {
  if (!launches || (isGiven(input.action) && !STARTING_ACTIONS.test(String(input.action)))) return undefined;
  const parts = [input, decoded(input.options), ...tasksOf(input)];
  const values = (name: string) => parts.flatMap((part) => each(field(part, name))).map(nameOf);
  if (values("machine").some((machine) => machine !== "local"))
    return without("an agent", "it runs on another machine");
  const names = new Set([...values("agent"), ...values("subagent_type")]);
  return whyAny(launches, (name) => names.has(name));
}

/** For `subagent_launch`, which leaves out the folder of a child that is placed elsewhere. */
export const whyChildUngated = (input: Input, launches: Launches | undefined): string | undefined =>
  whyUngated(input.cwd || input.resume ? input : { ...input, machine: "another" }, launches);

const BUILT_IN_TYPES = ["general-purpose", "explore", "plan"];

/** For the `Agent` tool. A type that does not exist falls back on one that a setting names. */
export function whyTypeUngated(input: Input, launches: Launches | undefined): string | undefined {
  if (!launches) return undefined;
  if (input.isolated) return without("an agent", "the call says isolated");
  const type = nameOf(input.subagent_type);
  const exists = BUILT_IN_TYPES.includes(type) || launches.agents.some(({ names }) => names.includes(type));
  return whyAny(launches, (name) => name === type || !exists);
}

/** A workflow's script can compute a type, so one that chooses any may start them all. */
export function whyScriptUngated({ script, scriptPath }: Input, launches: Launches | undefined): string | undefined {
  const chooses = isGiven(scriptPath) || typeof script !== "string" || script.includes("agentType");
  return launches && whyAny(launches, (name) => chooses || name === BUILT_IN_TYPES[0]);
}
