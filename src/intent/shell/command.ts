// One simple command: its words, redirections and assignments, then the alias, function, builtin or program.

import type { Assignment, Command, Word } from "unbash";
import { describe } from "../commands/describe.ts";
import { UNKNOWN } from "../effects.ts";
import { mayBeEmpty } from "../plain.ts";
import { quote } from "../quote.ts";
import { declaredText, prepareAssignment, type Store } from "./assignments.ts";
import { BUILTINS } from "./builtins.ts";
import { onlyTestsEmptiness } from "./conditions.ts";
import { callFunction } from "./functions.ts";
import { canVanish, possibleWords } from "./missing.ts";
import { anyOf, mapStates } from "./outcomes.ts";
import { redirect, redirected } from "./redirects.ts";
import { type Cursor, either, type Outcome, succeeds, unknown, within } from "./scope.ts";
import type { State, Variable } from "./state.ts";
import { checkCommand } from "./syntax.ts";
import { launchOf, restore, setVariable } from "./variables.ts";
import { expandWord } from "./words.ts";

/** A command's words, and the arrays among them: `declare list=(…)` first makes the variable, then fills it. */
type Expanded = { words: string[]; vanishing: number[]; arrays: Store[] };

export function walkCommand(node: Command, cursor: Cursor): Outcome {
  checkCommand(node, cursor);
  const expanded = expandArguments(node, cursor);
  if (expanded.words.length === 0) return assignOnly(node, cursor);
  if (node.redirects.length === 0) return runPrefixed(node, expanded, cursor);
  const { scope } = cursor;
  const streams = redirect(node.redirects, cursor);
  if (expanded.words[0] === "exec" && streams.stdin !== undefined && scope.stdin !== UNKNOWN) {
    unknown(cursor, "exec replaces the input of the commands after it");
  }
  cursor.scope = { ...scope, stdin: streams.stdin ?? scope.stdin, redirects: streams.redirects };
  const before = cursor.state;
  return redirected(runPrefixed(node, expanded, cursor), streams, before);
}

function expandArguments({ name, args }: Command, cursor: Cursor): Expanded {
  const expanded: Expanded = { words: [], vanishing: [], arrays: [] };
  if (!name) return expanded;
  addWord(name, expanded, cursor);
  const isTest = (name.text === "[" || name.text === "test") && !cursor.state.functions.has(name.text);
  for (const item of args) {
    if (item.type === "Assignment") addAssignment(item, expanded, cursor);
    else if (isTest && onlyTestsEmptiness(expanded.words.at(-1), item, cursor)) expanded.words.push(UNKNOWN);
    else addWord(item, expanded, cursor);
  }
  return expanded;
}

function addWord(word: Word, { words, vanishing }: Expanded, cursor: Cursor): void {
  for (const each of expandWord(word, cursor)) {
    if (mayBeEmpty(each) && canVanish(word)) vanishing.push(words.length);
    words.push(each);
  }
}

function addAssignment(item: Assignment, { words, arrays }: Expanded, cursor: Cursor): void {
  const text = declaredText(item, cursor);
  words.push(text ?? item.name);
  if (text === undefined) arrays.push(prepareAssignment(item, cursor));
}

const assignmentsOf = ({ prefix }: Command) => prefix.filter((item) => item.type === "Assignment");

/** With no command, the assignments last, and come before the redirections. */
function assignOnly(node: Command, cursor: Cursor): Outcome {
  const assignments = assignmentsOf(node);
  for (const assignment of assignments) prepareAssignment(assignment, cursor)(cursor);
  if (node.redirects.length > 0) {
    redirect(node.redirects, cursor);
    return either(cursor.state);
  }
  // The status is that of the last substitution.
  const substitutes = node.name || assignments.some(({ text }) => /\$\((?!\()|`/.test(text));
  return substitutes ? either(cursor.state, "") : succeeds(cursor.state);
}

/** In POSIX mode, and so in `sh`, a prefix outlasts these. */
const SPECIAL_BUILTIN = /^([:.]|break|continue|eval|exec|export|readonly|return|set|shift|source|times|trap|unset)$/;

function runPrefixed(node: Command, expanded: Expanded, cursor: Cursor): Outcome {
  if (node.prefix.length === 0) return run(node, expanded, cursor);
  const assignments = assignmentsOf(node);
  const old = new Map<string, Variable | undefined>();
  for (const assignment of assignments) {
    const store = prepareAssignment(assignment, cursor, true);
    if (!old.has(assignment.name)) old.set(assignment.name, cursor.state.variables.get(assignment.name));
    store(cursor);
    setVariable(assignment.name, { exported: true }, cursor);
  }
  const during = cursor.state;
  const { jumps, progress } = cursor.scope;
  const [jumpsBefore, abortsBefore] = [jumps.length, progress.aborts.length];
  const outcome = run(node, expanded, cursor);
  const end = (state: State) => endPrefix(state, old, during);
  for (const jump of jumps.slice(jumpsBefore)) jump.state = end(jump.state);
  for (const state of progress.aborts.splice(abortsBefore)) progress.aborts.push(end(state));
  const ended = mapStates(outcome, end);
  return assignments.length > 0 && SPECIAL_BUILTIN.test(expanded.words[0] ?? "") ? anyOf([ended, outcome]) : ended;
}

/** A prefix lasts for one command, unless that command sets the variable itself. */
function endPrefix(state: State, old: State["hidden"], during: State): State {
  const restored = [...old].map(([name, variable]) => {
    const untouched = state.variables.get(name) === during.variables.get(name);
    return [name, untouched ? variable : { values: [UNKNOWN], exported: true }] as const;
  });
  return restore(state, new Map(restored));
}

function run({ name }: Command, { words, vanishing, arrays }: Expanded, cursor: Cursor): Outcome {
  const { state } = cursor;
  const outcome = invokeEach(possibleWords(words, vanishing, cursor), cursor);
  if (name && state.aliases.has(name.text)) return withAlias(outcome, name.text, words, { ...cursor, state });
  if (arrays.length === 0) return outcome;
  return mapStates(outcome, (declared) => {
    const each = { ...cursor, state: declared };
    for (const store of arrays) store(each);
    return each.state;
  });
}

/** Whether an alias applies depends on the shell's options and on line breaks, so both readings are judged. */
function withAlias(direct: Outcome, name: string, words: readonly string[], cursor: Cursor): Outcome {
  const { state, scope } = cursor;
  if (scope.calling.includes(`alias ${name}`)) return direct;
  const text = [state.aliases.get(name) ?? UNKNOWN, ...words.slice(1).map(quote)].join(" ");
  const inner = { ...within(cursor), calling: [...scope.calling, `alias ${name}`] };
  return anyOf([direct, scope.walker.text(text, state, inner)]);
}

function invokeEach(lists: (readonly string[])[], cursor: Cursor): Outcome {
  if (lists.length === 1) return invoke(lists[0] as string[], cursor, true);
  const outcomes = lists.map((words) => invoke(words, { ...cursor }, true));
  const [output, other] = new Set(outcomes.map((each) => each.output ?? UNKNOWN));
  return { ...anyOf(outcomes), output: other === undefined ? output : undefined };
}

function invoke(words: readonly string[], cursor: Cursor, functionsToo = false): Outcome {
  const name = words[0] ?? "";
  const { functions } = cursor.state;
  if (functionsToo && functions.has(name)) {
    const definition = functions.get(name);
    if (definition) return callFunction(definition, words.slice(1), cursor);
    unknown(cursor, `${name}: which function this is is known only at run time`);
  }
  const builtin = BUILTINS.get(name);
  const { args, output } = describe(words, launchOf(cursor, builtin !== undefined));
  return (args && builtin?.(args, cursor, invoke)) || either(cursor.state, output);
}
