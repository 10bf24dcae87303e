// From shell commands to effects.

import { type Declared, type Effect, type Intent, isKnown, NAMES, UNKNOWN } from "../effects.ts";
import type { Host } from "../host.ts";
import { exceed, MAX_COMMAND_LENGTH, MAX_EXTRA_STEPS, TOO_DEEP, TOO_LONG } from "../limits.ts";
import { quote } from "../quote.ts";
import { touch } from "../touch.ts";
import { spend, type Trace } from "../trace.ts";
import type { ShellJob } from "./job.ts";
import { endsOf } from "./outcomes.ts";
import { either, NO_STATES, type Outcome, type Scope, spanOf, unknown, type Walker } from "./scope.ts";
import { merge, newState, type State } from "./state.ts";
import { newShell, runTraps, substitution } from "./subshells.ts";
import { parseWithinLimits } from "./syntax.ts";
import { walkNode } from "./walk.ts";

const walker: Walker = { node: walkNode, text: walkText, subshell: substitution, shell: newShell };

const textOf = ({ command }: ShellJob) => (typeof command === "string" ? command : command.map(quote).join(" "));

export function shellIntent(jobs: readonly ShellJob[], host: Host, declared: Declared): Intent {
  const command = jobs.map(textOf).join("\n");
  const stepsLeft = MAX_EXTRA_STEPS + command.length;
  const trace: Trace = { host, declared, effects: [], runs: 0, stepsLeft, names: [], made: new Map(), madeLinks: [] };
  try {
    if (command.length > MAX_COMMAND_LENGTH) exceed(TOO_LONG);
    let offset = 0;
    for (const job of jobs) {
      const text = textOf(job);
      // Our marks cannot be told from the same characters in a command.
      walkJob(job, newScope(job, isKnown(text) ? text : text.replace(/[\x01\x02]/g, UNKNOWN), offset, trace));
      offset += text.length + 1;
    }
    return { effects: trace.effects, command };
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    const limit: Effect = { kind: "unknown", of: "limit", why: /limit/.test(error.message) ? error.message : TOO_DEEP };
    return { effects: [limit], command: command.slice(0, MAX_COMMAND_LENGTH) };
  }
}

/** Every field is set here, so that all scopes have one shape and are quick to copy. */
function newScope({ passive, unconfined }: ShellJob, source: string, offset: number, trace: Trace): Scope {
  return {
    trace,
    walker,
    passive,
    unconfined,
    source,
    offset,
    span: undefined,
    joined: undefined,
    redirects: undefined,
    bulk: undefined,
    via: [],
    stdin: UNKNOWN,
    calling: [],
    inFunction: false,
    loops: 0,
    jumps: [],
    traps: { set: [], states: NO_STATES },
    progress: { depth: 0, rounds: 0, aborts: [], unjudged: new Map() },
  };
}

function walkJob(job: ShellJob, scope: Scope): void {
  const start = newState(folderOf(job, scope.trace));
  const state = job.prefix ? afterPrefix(job, job.prefix, start, scope.trace) : start;
  runTraps(walkText(scope.source, state, scope), scope);
  if (scope.progress.unjudged.size > 0) for (const judge of scope.progress.unjudged.values()) judge();
}

function folderOf({ cwd, passive }: ShellJob, trace: Trace): string | undefined {
  const project = trace.host.project.absolute;
  if (!cwd) return project;
  return cwd === UNKNOWN ? undefined : touch(trace, project, cwd, { kind: "list", passive })?.real;
}

/** The prefix is the user's own. Its variables, folder and aliases count, but are not held against the call. */
function afterPrefix(job: ShellJob, prefix: string, start: State, trace: Trace): State {
  const scope = newScope(job, prefix, 0, { ...trace, effects: [], made: new Map(), madeLinks: [] });
  const ends = endsOf(walkText(prefix, start, { ...scope, span: [0, 0] }));
  const state = ends.reduce(merge, ends[0] ?? start);
  const variables = new Map([...state.variables].map(([name, variable]) => [name, { ...variable, own: true }]));
  return { ...state, variables };
}

function walkText(text: string, state: State, scope: Scope): Outcome {
  spend(scope.trace, text.length / 64);
  if (text.includes(UNKNOWN) || text.includes(NAMES)) {
    const span = spanOf(scope, { pos: 0, end: text.length });
    unknown({ scope, span }, `the text that ${scope.via.at(-1) ?? "the shell"} runs is known only at run time`);
    if (/^[\s\0]*$/.test(text)) return either(state);
  }
  return walkNode(parseWithinLimits(text), [state], scope.source === text ? scope : { ...scope, source: text });
}
