// Walks the syntax tree with every state that the shell can be in.

import type { AndOr, Case, Command, CompoundList, If, ParsedScript, Pipeline, PipelineNode, Redirected } from "unbash";
import { runOf } from "../commands/describe.ts";
import { type Joint, UNKNOWN } from "../effects.ts";
import { exceed, MAX_NESTING, TOO_DEEP } from "../limits.ts";
import { anyLinesOf } from "../plain.ts";
import { spend } from "../trace.ts";
import { walkCommand } from "./command.ts";
import { walkCondition } from "./conditions.ts";
import { defineFunction } from "./functions.ts";
import { walkLoop } from "./loops.ts";
import { anyOf, endsOf, outputInTurn, outputOfFallback } from "./outcomes.ts";
import { redirect, redirected } from "./redirects.ts";
import {
  type Cursor,
  either,
  NEVER_ENDS,
  NO_STATES,
  type Outcome,
  perhaps,
  type Scope,
  spanOf,
  type Walked,
} from "./scope.ts";
import { type State, type States, union } from "./state.ts";
import { inSubshell } from "./subshells.ts";
import { checkScript } from "./syntax.ts";
import { launchOf } from "./variables.ts";
import { evaluate, expandText } from "./words.ts";

export function walkNode(node: Walked, states: States, outer: Scope): Outcome {
  spend(outer.trace, states.length);
  if (node.type === "Script") return walkScript(node, states, outer);
  if (node.type === "Pipeline") return walkPipeline(node, states, outer);
  // Several commands may share the input, so none can be said to get all of it.
  const shared = node.type !== "Command" && outer.stdin !== UNKNOWN;
  const scope = shared ? { ...outer, stdin: anyLinesOf(outer.stdin) } : outer;
  switch (node.type) {
    case "AndOr":
      return walkAndOr(node, states, scope);
    case "CompoundList":
      return walkList(node, states, scope);
    case "BraceGroup":
      return walkList(node.body, states, scope);
    case "Subshell":
      return inSubshell(node.body, states, scope);
    case "Coproc":
      return { ...inSubshell(node.body, states, scope), output: undefined };
    case "If":
      return walkIf(node, states, scope);
  }
  if (states.length === 1) return walkFrom(node, states[0] as State, scope);
  return anyOf(states.map((state) => walkFrom(node, state, scope)));
}

/** The nodes that have words of their own, and so are taken one state at a time. */
type Worded = Exclude<PipelineNode, { type: "Pipeline" | "BraceGroup" | "Subshell" | "Coproc" | "If" }>;

function walkFrom(node: Worded, state: State, scope: Scope): Outcome {
  const cursor: Cursor = { state, scope, span: spanOf(scope, node), globbed: false };
  switch (node.type) {
    case "Command":
      return walkTrapped(node, cursor);
    case "Case":
      return walkCase(node, cursor);
    case "Redirected":
      return walkRedirected(node, cursor);
    case "Function":
      return defineFunction(node, cursor);
    case "TestCommand":
      walkCondition(node.expression, cursor);
      return either(cursor.state, "");
    case "ArithmeticCommand":
      evaluate(node.expression, cursor);
      return either(cursor.state, "");
    default:
      return walkLoop(node, cursor);
  }
}

/** A trap may run before or after any command. */
function walkTrapped(node: Command, cursor: Cursor): Outcome {
  const { traps } = cursor.scope;
  if (traps.set.length === 0) return walkCommand(node, cursor);
  traps.states = union(traps.states, [cursor.state]);
  const outcome = walkCommand(node, cursor);
  traps.states = union(traps.states, endsOf(outcome));
  return outcome;
}

function walkRedirected(node: Redirected, cursor: Cursor): Outcome {
  const { scope } = cursor;
  const streams = redirect(node.redirects, cursor);
  const inner = { ...scope, stdin: streams.stdin ?? scope.stdin, redirects: streams.redirects };
  return redirected(walkNode(node.command, [cursor.state], inner), streams, cursor.state);
}

function walkScript(script: ParsedScript, states: States, scope: Scope): Outcome {
  checkScript(script, scope);
  return walkList(script, states, scope);
}

function walkList(list: CompoundList | ParsedScript, entries: States, scope: Scope): Outcome {
  const { progress } = scope;
  if (progress.depth++ > MAX_NESTING) exceed(TOO_DEEP);
  let outcome: Outcome = { ok: entries, fail: NO_STATES, output: "" };
  let states = entries;
  let resumed = progress.aborts.length;
  for (let index = 0; index < list.commands.length; index++) {
    const { command, background, end } = list.commands[index] as CompoundList["commands"][number];
    const next = background ? inBackground(command, states, scope) : walkNode(command, states, scope);
    // What follows an `exit` is judged too, but nothing comes out of it.
    if (outcome.ok.length + outcome.fail.length > 0) {
      outcome = { ok: next.ok, fail: next.fail, output: outputInTurn(outcome, next) };
    }
    if (progress.aborts.length > resumed && endsLine(list, end, list.commands[index + 1]?.pos, scope)) {
      outcome = { ok: outcome.ok, fail: union(outcome.fail, progress.aborts.slice(resumed)) };
      resumed = progress.aborts.length;
    }
    states = orElse(endsOf(outcome), orElse(endsOf(next), states));
  }
  progress.depth--;
  return outcome;
}

const orElse = (states: States, others: States) => (states.length > 0 ? states : others);

/** After an error in an expansion, the shell goes on with the script's next line. */
const endsLine = (list: CompoundList | ParsedScript, end: number, next: number | undefined, { source }: Scope) =>
  list.type === "Script" && (next === undefined || source.slice(end, next).includes("\n"));

function inBackground(node: Walked, states: States, scope: Scope): Outcome {
  inSubshell(node, states, scope);
  return { ok: states, fail: NO_STATES };
}

function joinedBy(scope: Scope, joint: Joint, first: number): Scope {
  if (scope.joined?.[joint] !== undefined) return scope;
  const joined = { ...scope.joined };
  joined[joint] = first;
  return { ...scope, joined };
}

function walkPipeline(node: Pipeline, states: States, scope: Scope): Outcome {
  const [only, second] = node.commands;
  let negated = false;
  for (const { type } of node.prefixes) {
    if (type === "Negation") negated = !negated;
    else {
      const launch = launchOf({ state: states[0] as State, scope, span: spanOf(scope, node) });
      scope.trace.effects.push({ ...runOf(["time"], "time", launch), passive: true });
    }
  }
  const outcome = only && !second ? walkNode(only, states, scope) : walkStages(node, states, scope);
  return negated ? { ok: outcome.fail, fail: outcome.ok, output: outcome.output === "" ? "" : undefined } : outcome;
}

function walkStages({ commands, operators }: Pipeline, states: States, scope: Scope): Outcome {
  const piped = joinedBy(scope, "|", scope.trace.runs);
  let outcome: Outcome = commands[0] ? inSubshell(commands[0], states, scope) : { ok: states, fail: states };
  for (let index = 1; index < commands.length; index++) {
    const stdin = (operators[index - 1] === "|" ? outcome.output : undefined) ?? UNKNOWN;
    // A lone `UNKNOWN` may also be no input at all, and some programs then search the working folder.
    const input = stdin === UNKNOWN ? `${UNKNOWN}\n` : stdin;
    outcome = inSubshell(commands[index] as PipelineNode, states, piped, input);
  }
  return outcome;
}

function walkAndOr({ commands, operators }: AndOr, states: States, scope: Scope): Outcome {
  const first = scope.trace.runs;
  const scopes: Partial<Record<Joint, Scope>> = {};
  let outcome = walkNode(commands[0] as PipelineNode, states, scope);
  operators.forEach((operator, index) => {
    const { ok, fail } = outcome;
    const command = commands[index + 1] as PipelineNode;
    scopes[operator] ??= joinedBy(scope, operator, first);
    const next = walkBranch(
      command,
      operator === "&&" ? ok : fail,
      operator === "&&" ? fail : ok,
      states,
      scopes[operator],
    );
    outcome =
      operator === "&&"
        ? { ok: next.ok, fail: union(fail, next.fail), output: outputInTurn(outcome, next) }
        : { ok: union(ok, next.ok), fail: next.fail, output: outputOfFallback(outcome, next) };
  });
  return outcome;
}

/** A branch that no state takes is still judged, in those that skip it or came before, but nothing comes out of it. */
function walkBranch(node: Walked, taken: States, skipped: States, before: States, scope: Scope): Outcome {
  if (taken.length > 0) return walkNode(node, taken, scope);
  walkNode(node, orElse(skipped, before), scope);
  return NEVER_ENDS;
}

function walkIf(node: If, states: States, scope: Scope): Outcome {
  const ends: Outcome[] = [];
  let remaining = states;
  for (const { clause, then } of [node, ...node.elif]) {
    const { ok, fail } = walkBranch(clause, remaining, NO_STATES, states, scope);
    ends.push(walkBranch(then, ok, fail, states, scope));
    remaining = fail;
  }
  ends.push(
    node.else ? walkBranch(node.else, remaining, NO_STATES, states, scope) : { ok: remaining, fail: NO_STATES },
  );
  return anyOf(ends);
}

function walkCase(node: Case, cursor: Cursor): Outcome {
  expandText(node.word, cursor);
  const ends: Outcome[] = [];
  let fallen = NO_STATES;
  for (const { pattern, body, terminator } of node.items) {
    // After `;;&` the next patterns are expanded in the states that the body leaves.
    const tried = union([cursor.state], fallen).map((state, index) => {
      const each = index === 0 ? cursor : { ...cursor, state };
      for (const word of pattern) perhaps(each, () => expandText(word, each));
      return each.state;
    });
    const end = walkList(body, tried, cursor.scope);
    ends.push(end);
    if (terminator !== ";;") fallen = union(fallen, endsOf(end));
  }
  return anyOf([...ends, either(cursor.state)]);
}
