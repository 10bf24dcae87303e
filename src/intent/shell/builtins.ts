// What builtins do to the shell itself. Their rows, in `commands/rows/builtins.ts`, give their options and files.

import type { Args } from "../commands/row.ts";
import { isKnown, onlyNames, PLAIN, shown, UNKNOWN } from "../effects.ts";
import { assign, calculate, nameIn } from "./arithmetic.ts";
import { changeFolder, popFolder, pushFolder } from "./folders.ts";
import { type Cursor, either, type Outcome, unknown, within } from "./scope.ts";
import { UNKNOWN_WORDS, type Variable, withEntry, withOption } from "./state.ts";
import { isSpread, reveal, setVariable, valuesOf } from "./variables.ts";

/** One that gives no outcome ends in the cursor's state, with either status. */
type Builtin = (args: Args, cursor: Cursor, invoke: (words: readonly string[]) => Outcome) => Outcome | undefined;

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
  "echo pwd true false : umask ulimit jobs": nothing,
  dirs: changes((args, cursor) => {
    if (args.has("-c")) cursor.state = { ...cursor.state, folders: [] };
  }),
  "export declare typeset local readonly": changes(declare),
  unset: changes(unset),
  set: changes(set),
  shopt: changes(shopt),
  shift: changes(shift),
  "read mapfile readarray getopts printf wait": changes(receive),
  let: changes((args, cursor) => {
    for (const expression of args.operands) calculate(expression, cursor);
  }),
  "test [": changes(test),
  eval: ({ operands }, cursor) => evaluateText(operands.slice(operands[0] === "--" ? 1 : 0).join(" "), cursor, "eval"),
  "source .": source,
  trap: changes(trap),
  alias: changes(alias),
  "command builtin": (args, _cursor, invoke) =>
    args.operands.length > 0 && !args.has("-v", "-V") ? invoke(args.operands) : undefined,
  exit: () => ({ ok: [], fail: [] }),
  // The walk goes on past a jump too, which only adds states.
  "break continue return": changes((_args, { scope, state }) => scope.jumps.push(state)),
};

export const BUILTINS: ReadonlyMap<string, Builtin> = new Map(
  Object.entries(BY_NAMES).flatMap(([names, builtin]) => names.split(" ").map((name) => [name, builtin] as const)),
);

function evaluateText(text: string, cursor: Cursor, via: string): Outcome {
  const scope = { ...within(cursor), via: [...cursor.scope.via, via], stdin: onlyNames(cursor.scope.stdin) };
  return scope.walker.text(text, cursor.state, scope);
}

function source({ operands: [file = ""], program }: Args, cursor: Cursor): Outcome {
  if (/^\/dev\/(stdin|fd\/0)$/.test(file)) return evaluateText(cursor.scope.stdin, cursor, program);
  return either(withOption(cursor.state, "sourced", true));
}

function declare(args: Args, cursor: Cursor): void {
  if (args.has("-f", "-F")) {
    // An exported function may be called by any shell that is started later.
    if (args.program === "export" || args.has("-x"))
      for (const name of args.operands) cursor.state.functions.get(name)?.judgeAlone();
    return;
  }
  if (args.has("-n") && args.program !== "export") unknown(cursor, "a name reference can stand for any variable");
  const inFunction = cursor.scope.calling.length > 0;
  const local = inFunction && !["export", "readonly"].includes(args.program) && !args.has("-g");
  for (const operand of args.operands) {
    const [, target = operand, append, value] = /^([^=+]*(?:\[.*\])?)(\+?)=(.*)$/s.exec(operand) ?? [];
    const name = nameIn(target, cursor);
    if (!name) continue;
    if (args.has("-p")) reveal(name, cursor);
    else {
      if (local) hide(name, cursor);
      const old = valuesOf(name, cursor)?.[0] ?? "";
      declareOne(name, value !== undefined && append ? old + value : value, args, cursor);
      if (target !== name) assign(name, UNKNOWN_WORDS, cursor);
    }
  }
}

function hide(name: string, cursor: Cursor): void {
  const { state } = cursor;
  if (state.hidden.has(name)) return;
  cursor.state = { ...state, hidden: withEntry(state.hidden, name, state.variables.get(name)) };
  setVariable(name, { values: [] }, cursor);
}

function declareOne(name: string, value: string | undefined, args: Args, cursor: Cursor): void {
  const attribute: Variable["attribute"] = args.has("-i")
    ? "integer"
    : args.has("-A")
      ? "keyed"
      : args.has("-l", "-u", "-c")
        ? "opaque"
        : undefined;
  if (attribute) setVariable(name, { attribute, values: valuesOf(name, cursor) ?? [] }, cursor);
  if (value !== undefined) {
    const isArray = args.has("-a", "-A") || (valuesOf(name, cursor)?.length ?? 0) > 1;
    if (isArray && /^[(\0]/.test(value)) unknown(cursor, `${name}: an array given as text is expanded again`);
    assign(name, [value], cursor);
  }
  if (args.program === "export" || args.has("-x")) setVariable(name, { exported: true }, cursor);
  if (args.program === "readonly" || args.has("-r")) setVariable(name, { attribute: attribute ?? "opaque" }, cursor);
}

function unset(args: Args, cursor: Cursor): void {
  for (const operand of args.operands) {
    const { functions } = cursor.state;
    if (functions.has(operand) && !args.has("-v")) {
      cursor.state = { ...cursor.state, functions: withEntry(functions, operand, undefined) };
    }
    const name = args.has("-f") ? undefined : nameIn(operand, cursor);
    // Unsetting a local may uncover the variable that it hid.
    if (name) assign(name, name === operand && cursor.scope.calling.length === 0 ? [] : UNKNOWN_WORDS, cursor);
  }
}

const SET_LETTERS: Record<string, string> = {
  a: "allexport",
  f: "noglob",
  P: "physical",
  k: "keyword",
  H: "histexpand",
};
const FOLLOWED = /^(allexport|noglob|physical|dotglob|globstar|nocaseglob|nullglob)$/;
/** These change how later text is read, in ways that the walk does not follow. */
const NOT_FOLLOWED =
  /^(keyword|histexpand|lastpipe|cdable_vars|autocd|localvar_\w+|compat\d+|extdebug|xpg_echo|nocasematch)$/;

function setOption(name: string, on: boolean, cursor: Cursor): void {
  if (!isKnown(name) || (on && NOT_FOLLOWED.test(name)))
    unknown(cursor, `the shell option ${shown(name)} is not followed`);
  if (FOLLOWED.test(name)) cursor.state = withOption(cursor.state, name, on);
}

function set({ operands }: Args, cursor: Cursor): void {
  let next = 0;
  while (/^[-+]\w+$/.test(operands[next] ?? "")) {
    const [sign, ...letters] = operands[next++] ?? "";
    for (const letter of letters) {
      setOption((letter === "o" ? operands[next++] : SET_LETTERS[letter]) ?? "", sign === "-", cursor);
    }
  }
  if (/^[-+]?\0/.test(operands[next] ?? "")) setOption(UNKNOWN, true, cursor);
  const dashes = /^--?$/.test(operands[next] ?? "");
  if (next < operands.length) cursor.state = { ...cursor.state, args: operands.slice(dashes ? next + 1 : next) };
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

/** The builtins that put input, or text of their own making, in variables. */
function receive(args: Args, cursor: Cursor): void {
  const { program, operands } = args;
  const receives = (word: string, values: readonly string[]) => {
    const name = nameIn(word, cursor);
    if (name) assign(name, name === word ? values : UNKNOWN_WORDS, cursor);
  };
  if (program === "printf" || program === "wait") {
    if (operands[0]?.startsWith(UNKNOWN) && operands.length > 1) receives(UNKNOWN, []);
    for (const word of args.values(program === "wait" ? "-p" : "-v"))
      receives(word, [program === "wait" ? PLAIN : UNKNOWN]);
    return;
  }
  const lines = args.has("-u", "-n", "-N") ? UNKNOWN : onlyNames(cursor.scope.stdin).trimEnd();
  if (program === "getopts") for (const word of [operands[1] ?? "", "OPTARG"]) receives(word, [UNKNOWN]);
  else if (program !== "read") receives(operands[0] ?? "MAPFILE", lines === UNKNOWN ? UNKNOWN_WORDS : [lines]);
  else {
    for (const word of args.values("-a")) receives(word, UNKNOWN_WORDS);
    const whole = operands.length < 2 && args.values("-d").every((delimiter) => delimiter === "");
    for (const word of operands.length > 0 ? operands : ["REPLY"]) receives(word, [whole ? lines : UNKNOWN]);
  }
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
  if (
    signals.some((signal) => /DEBUG|RETURN|ERR|[\0\x02]/i.test(signal)) &&
    /\bcd\b|pushd|popd|=|eval|read/.test(text)
  ) {
    unknown(cursor, "a trap can change the shell between any two commands");
  }
  cursor.scope.traps.texts.push({ text, span: cursor.span });
}

function alias({ operands }: Args, cursor: Cursor): void {
  for (const operand of operands) {
    const [, name, text = ""] = /^([^=]*)=(.*)$/s.exec(operand) ?? [];
    if (
      !isKnown(operand) ||
      /[^\w\s./=:-]|\s$/.test(text) ||
      /^(if|then|do|for|while|case|time|[!{])$/.test(name ?? "")
    ) {
      unknown(cursor, `${shown(operand)}: an alias can change how later text is read`);
    }
    if (name) cursor.state = { ...cursor.state, aliases: withEntry(cursor.state.aliases, name, text) };
  }
}
