// Walks the syntax tree with every state that the shell can be in.

import {
  type AndOr,
  type Case,
  type CompoundList,
  type Function as FunctionNode,
  type If,
  type ParsedScript,
  type Pipeline,
  type PipelineNode,
  parse,
  type Statement,
} from "unbash";
import { runOf } from "../commands/describe.ts";
import type { Launch } from "../commands/does.ts";
import { type Joint, NAMES, onlyNames, UNKNOWN } from "../effects.ts";
import { exceed, MAX_NESTING, TOO_DEEP } from "../limits.ts";
import { spend } from "../trace.ts";
import { callFunction, walkCommand } from "./command.ts";
import { walkCondition } from "./conditions.ts";
import { walkLoop } from "./loops.ts";
import { redirect } from "./redirects.ts";
import { type Cursor, either, type Outcome, type Scope, spanOf, unknown, type Walker } from "./scope.ts";
import { type Definition, newState, type State, UNKNOWN_WORDS, union, type Variable, withEntry } from "./state.ts";
import { launchOf } from "./variables.ts";
import { evaluate, expandText } from "./words.ts";

type States = readonly State[];

export const walker: Walker = {
  subshell: (script, state, scope) =>
    inSubshell([state], { ...scope, stdin: onlyNames(scope.stdin), redirects: undefined }, (inner) =>
      walkScript(script, [state], inner),
    ).output ?? UNKNOWN,
  text: walkText,
  body: ({ node: { body } }, state, scope) => walkNode(body, [state], scope),
  runScript: (scope) => (text, args, launch) => walkNewShell(text, args, launch, scope),
};

function walkText(text: string, state: State, scope: Scope): Outcome {
  spend(scope.trace, text.length / 64);
  const cursor = { scope, span: spanOf(scope, { pos: 0, end: text.length }) };
  const unreadable = text.includes(UNKNOWN) || text.includes(NAMES);
  if (unreadable) unknown(cursor, `the text that ${scope.via.at(-1) ?? "the shell"} runs is known only at run time`);
  if (/^[\s\0]*$/.test(text)) return either(state);
  return walkScript(parseWithinLimits(text), [state], scope);
}

/** The parser is slow on very deep input, so the plainest kind is refused before it starts. */
function parseWithinLimits(text: string): ParsedScript {
  let depth = 0;
  for (const [mark] of text.length > 2 * MAX_NESTING ? text.matchAll(/\$[({]|[)}]/g) : []) {
    depth = Math.max(0, depth + (mark.length === 2 ? 1 : -1));
    if (depth > MAX_NESTING) exceed(TOO_DEEP);
  }
  return parse(text);
}

/** `bash -c` and its like: only the environment and the folder carry over. */
function walkNewShell(text: string, [name = "bash", ...args]: readonly string[], launch: Launch, outer: Scope): void {
  const variables = new Map<string, Variable>([["0", { values: [name] }]]);
  for (const entry of launch.env) {
    const equals = entry.indexOf("=");
    variables.set(entry.slice(0, equals), { values: [entry.slice(equals + 1)], exported: true });
  }
  const state = { ...newState(launch.cwd), variables, args };
  const { via, span, passive, bulk } = launch;
  const scope = { ...outer, via, span, passive, bulk, stdin: onlyNames(launch.stdin), calling: [] };
  inSubshell([state], scope, (inner) => walkText(text, state, inner));
}

/** Nothing that happens in a subshell outlives it, and its traps run before it ends. */
export function inSubshell(states: States, outer: Scope, walk: (scope: Scope) => Outcome): Outcome {
  const scope: Scope = { ...outer, jumps: [], traps: { texts: [], states: [] } };
  const { ok, fail, output } = walk(scope);
  const ends = scope.traps.texts.length > 0 ? union(scope.traps.states, ok, fail) : [];
  for (const { text, span } of scope.traps.texts) {
    for (const state of ends) walkText(text, state, { ...scope, span, via: [...scope.via, "trap"], stdin: UNKNOWN });
  }
  return { ok: states, fail: states, output: ends.length > 0 ? undefined : output };
}

function walkScript(script: ParsedScript, states: States, scope: Scope): Outcome {
  const [error] = script.errors ?? [];
  if (error && /depth|nest/i.test(error.message)) exceed(TOO_DEEP);
  if (error) unknown({ scope, span: spanOf(scope, script) }, error.message, "syntax");
  return walkList(script, states, scope);
}

function walkList({ commands }: { commands: readonly Statement[] }, entries: States, outer: Scope): Outcome {
  if (outer.depth > MAX_NESTING) exceed(TOO_DEEP);
  const scope = { ...outer, depth: outer.depth + 1 };
  let outcome: Outcome = { ok: entries, fail: [], output: "" };
  let states = entries;
  for (const { command, background } of commands) {
    // What follows an `exit` is judged too, in the last states that reached it.
    const reached = outcome.ok === outcome.fail ? outcome.ok : union(outcome.ok, outcome.fail);
    if (reached.length > 0) states = reached;
    const from = states;
    outcome = background
      ? inSubshell(from, scope, (inner) => walkNode(command, from, inner))
      : walkNode(command, from, scope);
  }
  return commands.length > 1 ? { ...outcome, output: undefined } : outcome;
}

function walkNode(node: PipelineNode | AndOr | CompoundList, states: States, scope: Scope): Outcome {
  spend(scope.trace, states.length);
  if (node.type === "Command") return eachState(states, (state) => walkSimple(node, state, scope));
  if (node.type === "Pipeline") return walkPipeline(node, states, scope);
  // Several commands may share the input, so none can be said to get all of it.
  const inner = scope.stdin === UNKNOWN ? scope : { ...scope, stdin: onlyNames(scope.stdin) };
  const withCursor = (walk: (cursor: Cursor) => Outcome | undefined) =>
    eachState(states, (state) => {
      const cursor = { state, scope: inner, span: spanOf(inner, node) };
      return walk(cursor) ?? either(cursor.state);
    });
  switch (node.type) {
    case "AndOr":
      return walkAndOr(node, states, inner);
    case "CompoundList":
      return walkList(node, states, inner);
    case "BraceGroup":
      return walkList(node.body, states, inner);
    case "Subshell":
      return inSubshell(states, inner, (own) => walkList(node.body, states, own));
    case "Coproc":
      return { ...inSubshell(states, inner, (own) => walkNode(node.body, states, own)), output: undefined };
    case "If":
      return walkIf(node, states, inner);
    case "Case":
      return withCursor((cursor) => walkCase(node, cursor));
    case "For":
    case "Select":
    case "While":
    case "ArithmeticFor":
      return withCursor(({ state }) => {
        const ends = walkLoop(node, state, inner, walkList);
        return { ok: ends, fail: ends };
      });
    case "Redirected":
      return withCursor((cursor) => {
        const { stdin = inner.stdin, redirects } = redirect(node.redirects, cursor);
        return { ...walkNode(node.command, [cursor.state], { ...inner, stdin, redirects }), output: undefined };
      });
    case "Function":
      return withCursor((cursor) => void define(node, cursor));
    case "TestCommand":
      return withCursor((cursor) => void walkCondition(node.expression, cursor));
    case "ArithmeticCommand":
      return withCursor((cursor) => void evaluate(node.expression, cursor));
  }
}

function eachState(states: States, walk: (state: State) => Outcome): Outcome {
  const outcomes = states.map(walk);
  return outcomes.length === 1 ? (outcomes[0] as Outcome) : anyOf(outcomes);
}

const anyOf = (outcomes: Outcome[]): Outcome => ({
  ok: union(outcomes.flatMap(({ ok }) => ok)),
  fail: union(outcomes.flatMap(({ fail }) => fail)),
});

function walkSimple(node: PipelineNode & { type: "Command" }, state: State, scope: Scope): Outcome {
  const { traps } = scope;
  if (traps.texts.length > 0) traps.states = union(traps.states, [state]);
  return walkCommand(node, state, scope);
}

const joinedBy = (scope: Scope, joint: Joint, first: number): Scope =>
  scope.joined?.[joint] === undefined ? { ...scope, joined: { ...scope.joined, [joint]: first } } : scope;

function walkPipeline(node: Pipeline, states: States, scope: Scope): Outcome {
  const { prefixes, commands, operators } = node;
  const [state] = states;
  if (state && prefixes.some(({ type }) => type === "Time")) {
    const launch = launchOf({ state, scope, span: spanOf(scope, node) });
    scope.trace.effects.push({ ...runOf(["time"], "time", launch), passive: true });
  }
  const piped = joinedBy(scope, "|", scope.trace.runs);
  let outcome: Outcome = { ok: states, fail: states };
  for (const [index, command] of commands.entries()) {
    const stdin = (operators[index - 1] === "|" ? outcome.output : undefined) ?? UNKNOWN;
    const stage = index === 0 ? scope : { ...piped, stdin };
    const walk = (inner: Scope) => walkNode(command, states, inner);
    outcome = commands.length === 1 ? walk(stage) : inSubshell(states, stage, walk);
  }
  const negated = prefixes.filter(({ type }) => type === "Negation").length % 2 === 1;
  return negated ? { ...outcome, ok: outcome.fail, fail: outcome.ok } : outcome;
}

function walkAndOr({ commands, operators }: AndOr, states: States, scope: Scope): Outcome {
  const first = scope.trace.runs;
  const scopes = { "&&": joinedBy(scope, "&&", first), "||": joinedBy(scope, "||", first) };
  let outcome: Outcome = { ok: states, fail: [], output: "" };
  for (const [index, command] of commands.entries()) {
    const operator = operators[index - 1];
    const [taken, skipped] = operator === "||" ? [outcome.fail, outcome.ok] : [outcome.ok, outcome.fail];
    const next = walkBranch(taken, skipped.length > 0 ? skipped : states, (from) =>
      walkNode(command, from, operator ? scopes[operator] : scope),
    );
    const output = skipped.length === 0 && outcome.output === "" ? next.output : undefined;
    outcome =
      operator === "||"
        ? { ...next, ok: union(skipped, next.ok), output }
        : { ...next, fail: union(skipped, next.fail), output };
  }
  return outcome;
}

/** A branch that no state reaches is still judged, but nothing comes out of it. */
function walkBranch(taken: States, otherwise: States, walk: (states: States) => Outcome): Outcome {
  if (taken.length > 0) return walk(taken);
  walk(otherwise);
  return { ok: [], fail: [] };
}

function walkIf(node: If, states: States, scope: Scope): Outcome {
  const ends: Outcome[] = [];
  let remaining = states;
  for (const { clause, then } of [node, ...node.elif]) {
    const { ok, fail } = walkBranch(remaining, states, (from) => walkList(clause, from, scope));
    ends.push(walkBranch(ok, states, (from) => walkList(then, from, scope)));
    remaining = fail;
  }
  return anyOf([
    ...ends,
    walkBranch(remaining, states, (from) => walkList(node.else ?? { commands: [] }, from, scope)),
  ]);
}

function walkCase(node: Case, cursor: Cursor): Outcome {
  expandText(node.word, cursor);
  const ends = [either(cursor.state)];
  let fallen: States = [];
  for (const { pattern, body, terminator } of node.items) {
    for (const word of pattern) expandText(word, cursor);
    const end = walkList(body, union([cursor.state], fallen), cursor.scope);
    ends.push(end);
    if (terminator !== ";;") fallen = union(fallen, end.ok, end.fail);
  }
  return anyOf([...ends, either(cursor.state)]);
}

function define(node: FunctionNode, cursor: Cursor): void {
  const { state, scope } = cursor;
  const judgeAlone = () => void callFunction(definition, UNKNOWN_WORDS, { ...cursor });
  const definition: Definition = { node, inCall: scope.span === undefined, judgeAlone };
  cursor.state = { ...state, functions: withEntry(state.functions, node.name.value, definition) };
  scope.progress.unjudged.set(node, judgeAlone);
}
