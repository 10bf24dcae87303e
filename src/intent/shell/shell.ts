// From shell commands to effects.

import { type Declared, type Effect, type Intent, UNKNOWN } from "../effects.ts";
import type { Host } from "../host.ts";
import { exceed, MAX_COMMAND_LENGTH, MAX_EXTRA_STEPS, TOO_DEEP, TOO_LONG } from "../limits.ts";
import { quote } from "../quote.ts";
import { touch } from "../touch.ts";
import type { Trace } from "../trace.ts";
import type { ShellJob } from "./job.ts";
import type { Scope } from "./scope.ts";
import { merge, newState, type State } from "./state.ts";
import { inSubshell, walker } from "./walk.ts";

export function shellIntent(jobs: readonly ShellJob[], host: Host, declared: Declared): Intent {
  const texts = jobs.map(({ command }) => (typeof command === "string" ? command : command.map(quote).join(" ")));
  const command = texts.join("\n");
  const stepsLeft = MAX_EXTRA_STEPS + command.length;
  const trace: Trace = { host, declared, effects: [], runs: 0, stepsLeft, names: [], made: new Map(), madeLinks: [] };
  try {
    if (command.length > MAX_COMMAND_LENGTH) exceed(TOO_LONG);
    let offset = 0;
    for (const [index, job] of jobs.entries()) {
      const text = texts[index] ?? "";
      walkJob(job, text, offset, trace);
      offset += text.length + 1;
    }
    return { effects: trace.effects, command };
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    const limit: Effect = { kind: "unknown", of: "limit", why: /limit/.test(error.message) ? error.message : TOO_DEEP };
    return { effects: [limit], command: command.slice(0, MAX_COMMAND_LENGTH) };
  }
}

function walkJob(
  { cwd: given, prefix, passive, unconfined }: ShellJob,
  text: string,
  offset: number,
  trace: Trace,
): void {
  const project = trace.host.project.absolute;
  const cwd =
    given === UNKNOWN ? undefined : given ? touch(trace, project, given, { kind: "list", passive })?.real : project;
  const scope: Scope = {
    trace,
    walker,
    passive,
    unconfined,
    offset,
    depth: 0,
    via: [],
    stdin: UNKNOWN,
    calling: [],
    jumps: [],
    traps: { texts: [], states: [] },
    progress: { rounds: 0, unjudged: new Map() },
  };
  const state = prefix ? afterPrefix(prefix, newState(cwd), scope) : newState(cwd);
  // Our marks cannot be told from the same characters in a command.
  inSubshell([state], scope, (inner) => walker.text(text.replace(/[\x01\x02]/g, UNKNOWN), state, inner));
  for (const judge of scope.progress.unjudged.values()) judge();
}

/** The prefix is the user's own. Its variables, folder and aliases count, but are not held against the call. */
function afterPrefix(prefix: string, start: State, scope: Scope): State {
  const trace = { ...scope.trace, effects: [], made: new Map(), madeLinks: [] };
  const { ok, fail } = walker.text(prefix, start, {
    ...scope,
    trace,
    span: [0, 0],
    progress: { rounds: 0, unjudged: new Map() },
  });
  const state = [...ok, ...fail].reduce(merge, ok[0] ?? start);
  const variables = new Map([...state.variables].map(([name, variable]) => [name, { ...variable, own: true }]));
  return { ...state, variables };
}
