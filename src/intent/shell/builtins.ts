// What builtins do to the shell itself. Their rows, in `commands/rows/builtins.ts`, give their options and files.

import type { Args } from "../commands/row.ts";
import { isKnown, onlyNames, shown, UNKNOWN } from "../effects.ts";
import { calculate, nameIn } from "./arithmetic.ts";
import { declare, getopts, mapfile, read, storeResult, unset } from "./declarations.ts";
import { changeFolder, popFolder, pushFolder } from "./folders.ts";
import {
  type Cursor,
  either,
  mayAbort,
  NEVER_ENDS,
  NO_STATES,
  type Outcome,
  succeeds,
  unknown,
  within,
} from "./scope.ts";
import { isSpread } from "./spread.ts";
import { type State, UNKNOWN_WORDS, union, withEntry, withOption } from "./state.ts";

/** One that gives no outcome ends in the cursor's state, with either status. */
type Builtin = (
  args: Args,
  cursor: Cursor,
  invoke: (words: readonly string[], cursor: Cursor) => Outcome,
) => Outcome | undefined;

/** Makes a builtin of a function that only changes the cursor's state. */
const changes =
  (change: (args: Args, cursor: Cursor) => void): Builtin =>
  (args, cursor) =>
    void change(args, cursor);

const nothing: Builtin = () => undefined;

const BY_NAMES: Record<string, Builtin> = {
  cd: changeFolder,
  pushd: pushFolder,
  popd: popFolder,
  "echo pwd umask ulimit jobs": nothing,
  "true :": (_args, { state }) => succeeds(state),
  false: (_args, { state }) => ({ ok: NO_STATES, fail: [state], output: "" }),
  dirs: changes((args, cursor) => {
    if (args.has("-c")) cursor.state = { ...cursor.state, folders: [] };
  }),
  "export declare typeset local readonly": changes(declare),
  unset: changes(unset),
  set: changes(set),
  shopt: changes(shopt),
  shift: changes(shift),
  read: changes(read),
  "mapfile readarray": changes(mapfile),
  getopts: changes(getopts),
  "printf wait": changes(storeResult),
  let: changes((args, cursor) => {
    for (const expression of args.operands) calculate(expression, cursor);
  }),
  "test [": changes(test),
  eval: ({ operands }, cursor) => evaluateText(operands.slice(operands[0] === "--" ? 1 : 0).join(" "), cursor, "eval"),
  "source .": source,
  trap: changes(trap),
  alias: changes(alias),
  "command builtin": (args, cursor, invoke) => {
    const [name] = args.operands;
    if (name === undefined || args.has("-v", "-V")) return undefined;
    const { state } = cursor;
    const outcome = invoke(args.operands, cursor);
    // An option that it does not know makes it fail without running anything.
    return args.options.length > 0 ? { ok: outcome.ok, fail: [...outcome.fail, state] } : outcome;
  },
  exit: jump(() => NEVER_ENDS),
  return: jump(leaveFunction),
  "break continue": jump(leaveLoop),
};

export const BUILTINS: ReadonlyMap<string, Builtin> = new Map(
  Object.entries(BY_NAMES).flatMap(([names, builtin]) => names.split(" ").map((name) => [name, builtin] as const)),
);

/** With too many operands these drop the rest of the line, and asked for help they only print it. */
function jump(leave: (args: Args, cursor: Cursor) => Outcome | undefined): Builtin {
  return (args, cursor) => {
    if (args.operands.length > 1) mayAbort(cursor);
    return args.operands[0] === "--help" ? either(cursor.state) : leave(args, cursor);
  };
}

function leaveFunction(_args: Args, cursor: Cursor): Outcome | undefined {
  const { state, scope } = cursor;
  // Outside a function it fails, unless it ends a sourced text.
  if (!scope.inFunction) return void mayAbort(cursor);
  scope.jumps.push({ state, loop: 0, resumes: false });
  return NEVER_ENDS;
}

function leaveLoop({ program, operands: [count = "1"] }: Args, cursor: Cursor): Outcome | undefined {
  const { state, scope } = cursor;
  if (scope.loops === 0) return undefined;
  if (!/^[1-9]\d*$/.test(count)) unknown(cursor, `${program} leaves an unknown number of loops`);
  scope.jumps.push({
    state,
    loop: Math.max(1, scope.loops + 1 - (Number(count) || 1)),
    resumes: program === "continue",
  });
  return NEVER_ENDS;
}

function evaluateText(text: string, cursor: Cursor, via: string): Outcome {
  const { stdin, inFunction } = cursor.scope;
  const scope = { ...within(cursor), via: [...cursor.scope.via, via], stdin: onlyNames(stdin) };
  return scope.walker.text(text, cursor.state, { ...scope, inFunction: inFunction && via === "eval" });
}

function source({ operands, program }: Args, cursor: Cursor): Outcome {
  const [file = "", ...args] = operands.slice(operands[0] === "--" ? 1 : 0);
  if (!/^\/dev\/(stdin|fd\/0)$/.test(file)) return either(withOption(cursor.state, "sourced", true));
  if (args.length > 0) unknown(cursor, "the arguments of a sourced text are not followed");
  return evaluateText(cursor.scope.stdin, cursor, program);
}

const SET_LETTERS: Record<string, string> = {
  a: "allexport",
  f: "noglob",
  P: "physical",
  k: "keyword",
  H: "histexpand",
  B: "braceexpand",
  x: "xtrace",
};
const FOLLOWED = /^(allexport|noglob|physical|dotglob|globstar|nocaseglob|nullglob|extglob|xtrace)$/;
/** These change how later text is read, in ways that the walk does not follow. */
const NOT_FOLLOWED =
  /^(keyword|histexpand|lastpipe|cdable_vars|autocd|localvar_\w+|compat\d+|extdebug|xpg_echo|nocasematch|failglob)$/;

function setOption(name: string, on: boolean, cursor: Cursor): void {
  if (!isKnown(name) || (on ? NOT_FOLLOWED.test(name) : /^(braceexpand|globskipdots)$/.test(name)))
    unknown(cursor, `the shell option ${shown(name)} is not followed`);
  if (FOLLOWED.test(name)) cursor.state = withOption(cursor.state, name, on);
}

function set({ operands }: Args, cursor: Cursor): void {
  const rest = [...operands];
  while (/^[-+]\w+$/.test(rest[0] ?? "")) setLetters(rest.shift() ?? "", rest, cursor);
  if (rest.length > 0) setArguments(rest, cursor);
}

function setArguments(words: string[], cursor: Cursor): void {
  const [first = "", ...rest] = words;
  if (/^[-+]?\0/.test(first)) setOption(UNKNOWN, true, cursor);
  if (first !== "-" || rest.length > 0) cursor.state = { ...cursor.state, args: /^--?$/.test(first) ? rest : words };
}

/** Each `o` takes an option's name from the words that follow. */
function setLetters([sign, ...letters]: string, rest: string[], cursor: Cursor): void {
  for (const letter of letters) {
    if (!"abefhkmnoptuvxBCEHPT".includes(letter)) unknown(cursor, `set has no option ${letter}`);
    setOption((letter === "o" ? rest.shift() : SET_LETTERS[letter]) ?? "", sign === "-", cursor);
  }
}

function shopt(args: Args, cursor: Cursor): void {
  if (args.has("-s", "-u") || args.unclear) for (const name of args.operands) setOption(name, args.has("-s"), cursor);
}

function shift({ operands: [count = "1"] }: Args, cursor: Cursor): void {
  const { args } = cursor.state;
  const exact = /^\d+$/.test(count) && !isSpread(args);
  cursor.state = {
    ...cursor.state,
    args: exact ? args.slice(Number(count) > args.length ? 0 : Number(count)) : UNKNOWN_WORDS,
  };
}

/** `-v` evaluates the subscript of the name after it, and an unknown word may be `-v`. */
function test({ operands }: Args, cursor: Cursor): void {
  for (const [index, word] of operands.entries()) {
    const before = operands[index - 1] ?? "";
    if (before === "-v" || (before === UNKNOWN && /[\0[]/.test(word))) nameIn(word, cursor);
  }
}

function trap({ operands: [text, ...signals], options }: Args, cursor: Cursor): void {
  if (text === undefined || options.length > 0 || text === "-") return;
  const between = signals.some((signal) => /DEBUG|RETURN|ERR|CHLD|[\0\x02]/i.test(signal));
  const { traps } = cursor.scope;
  if (!traps.set.some((each) => each.text === text && each.between === between)) {
    traps.set.push({ text, span: cursor.span, between });
  }
  traps.states = union(traps.states, [cursor.state]);
}

/** An alias that is a keyword, holds operators or quotes, or ends in a space does more than stand for a command. */
const changesSyntax = (name: string, text: string) =>
  /[^\w\s./=:-]|\s$/.test(text) || /^(if|then|do|for|while|case|time|[!{])$/.test(name);

function alias({ operands }: Args, cursor: Cursor): void {
  for (const operand of operands) {
    const [, name = "", text = ""] = /^([^=]*)=(.*)$/s.exec(operand) ?? [];
    if (!isKnown(operand) || changesSyntax(name, text)) {
      unknown(cursor, `${shown(operand)}: an alias can change how later text is read`);
    }
    if (name) cursor.state = withAlias(cursor.state, name, text);
  }
}

/** A function that was read before keeps the old meaning, so a name that changes has no known one. */
function withAlias(state: State, name: string, text: string): State {
  const changed = state.aliases.has(name) && state.aliases.get(name) !== text;
  return { ...state, aliases: withEntry(state.aliases, name, changed ? undefined : text) };
}
