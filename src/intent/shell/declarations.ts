// The builtins that make, fill and remove variables.

import type { Args } from "../commands/row.ts";
import { NAMES, PLAIN, UNKNOWN } from "../effects.ts";
import { anyLinesOf } from "../plain.ts";
import { assign, assignNamed, assignText, nameIn } from "./arithmetic.ts";
import { type Cursor, perhaps, unknown } from "./scope.ts";
import { valueAt } from "./spread.ts";
import { UNKNOWN_WORDS, type Variable, withEntry } from "./state.ts";
import { removeVariable, reveal, setVariable, valuesOf } from "./variables.ts";

export function declare(args: Args, cursor: Cursor): void {
  if (args.has("-f", "-F")) declareFunctions(args, cursor);
  else declareVariables(args, cursor);
}

function declareVariables(args: Args, cursor: Cursor): void {
  if (args.has("-n") && args.program !== "export") unknown(cursor, "a name reference can stand for any variable");
  if (args.unclear || args.operands[0]?.[0] === "+") unknown(cursor, `an option of ${args.program} is not followed`);
  for (const operand of args.operands) {
    // Outside a function `local` fails, but a sourced text may be inside one.
    if (args.program === "local" && !cursor.scope.inFunction) perhaps(cursor, () => declareOne(operand, args, cursor));
    else declareOne(operand, args, cursor);
  }
}

/** An exported function may be called by any shell that is started later. */
function declareFunctions(args: Args, cursor: Cursor): void {
  if (args.program !== "export" && !args.has("-x")) return;
  for (const name of args.operands) {
    cursor.state.functions.get(name)?.judgeAlone();
    setVariable(`BASH_FUNC_${name}%%`, { values: ["()"], exported: true }, cursor);
  }
}

function declareOne(operand: string, args: Args, cursor: Cursor): void {
  const [, target = operand, append, value] = /^([^=+[]*(?:\[.*\])?)(\+?)=(.*)$/s.exec(operand) ?? [];
  const name = nameIn(target, cursor);
  if (!name) return;
  if (args.has("-p")) reveal(name, cursor);
  if (args.has("-p") && args.program !== "export") return;
  placeVariable(name, args, cursor);
  setKind(name, args, cursor);
  if (target !== name) assign(name, { values: UNKNOWN_WORDS, array: true }, cursor);
  else if (value !== undefined) setValue(name, value, Boolean(append), cursor);
  setAccess(name, args, cursor);
}

/** In a function, a declared variable hides the one outside. */
function placeVariable(name: string, args: Args, cursor: Cursor): void {
  if (!cursor.scope.inFunction || args.program === "export" || args.program === "readonly") return;
  if (!args.has("-g")) hide(name, cursor);
  else if (mayHideAnother(name, cursor)) unknown(cursor, `${name}: the global variable may be hidden by another`);
}

/** A local does, and so does a prefix to the function or `eval` that is running. */
function mayHideAnother(name: string, { state, scope }: Cursor): boolean {
  const { local, exported } = state.variables.get(name) ?? {};
  return Boolean(local || (exported && (scope.inFunction || scope.span)));
}

function hide(name: string, cursor: Cursor): void {
  const { state } = cursor;
  if (state.hidden.has(name)) return;
  const old = state.variables.get(name);
  cursor.state = { ...state, hidden: withEntry(state.hidden, name, old) };
  removeVariable(name, cursor);
  // It keeps the value of a prefix to the function's call, and the export of what it hides.
  setVariable(name, old?.exported ? { local: true, exported: true, values: UNKNOWN_WORDS } : { local: true }, cursor);
}

function setKind(name: string, args: Args, cursor: Cursor): void {
  const kinds: [string[], Variable["attribute"]][] = [
    [["-i"], "integer"],
    [["-A"], "keyed"],
    [["-l", "-u", "-c"], "cased"],
  ];
  for (const [options, kind] of kinds) if (args.has(...options)) addAttribute(name, kind, cursor);
  if (args.has("-a", "-A")) setVariable(name, { array: true }, cursor);
}

function addAttribute(name: string, added: Variable["attribute"], cursor: Cursor): void {
  const old = cursor.state.variables.get(name)?.attribute ?? added;
  const evaluates = [old, added].includes("integer") || old === "unsure";
  setVariable(name, { attribute: old !== added && evaluates ? "unsure" : old }, cursor);
}

function setValue(name: string, value: string, append: boolean, cursor: Cursor): void {
  if (cursor.state.variables.get(name)?.array && /^[(\0]/.test(value)) {
    unknown(cursor, `${name}: an array given as text is expanded again`);
  }
  assignText(name, append ? (valueAt(valuesOf(name, cursor) ?? [], 0) ?? "") + value : value, cursor);
}

function setAccess(name: string, args: Args, cursor: Cursor): void {
  if (args.program === "export" || args.has("-x")) setVariable(name, { exported: !args.has("-n") }, cursor);
  if (args.program === "readonly" || args.has("-r")) addAttribute(name, "readonly", cursor);
}

export function unset(args: Args, cursor: Cursor): void {
  for (const operand of args.operands) {
    const { functions } = cursor.state;
    if (functions.has(operand) && !args.has("-v")) {
      cursor.state = { ...cursor.state, functions: withEntry(functions, operand, undefined) };
    }
    const name = args.has("-f") ? undefined : nameIn(operand, cursor);
    if (name) unsetVariable(name, name === operand, cursor);
  }
}

function unsetVariable(name: string, whole: boolean, cursor: Cursor): void {
  const old = cursor.state.variables.get(name);
  if (whole && !mayHideAnother(name, cursor)) removeVariable(name, cursor);
  else setVariable(name, { values: UNKNOWN_WORDS, attribute: old?.attribute && "unsure" }, cursor);
}

/** `printf -v` and `wait -p`. An unknown first word may be that option. */
export function storeResult(args: Args, cursor: Cursor): void {
  const waits = args.program === "wait";
  if (args.operands[0]?.startsWith(UNKNOWN) && args.operands.length > 1) nameIn(UNKNOWN, cursor);
  for (const word of args.values(waits ? "-p" : "-v")) assignNamed(word, waits ? PLAIN : UNKNOWN, cursor);
}

export function getopts({ operands }: Args, cursor: Cursor): void {
  for (const word of [operands[1] ?? "", "OPTARG"]) assignNamed(word, UNKNOWN, cursor);
}

/** A sweep's names, counts or hashes, if they are the input and each is read whole. */
function namesRead(args: Args, cursor: Cursor): string {
  const whole = !args.has("-u", "-n", "-N") && args.values("-d").every((delimiter) => delimiter === "");
  return whole ? anyLinesOf(cursor.scope.stdin).trimEnd() : UNKNOWN;
}

export function mapfile(args: Args, cursor: Cursor): void {
  const names = args.has("-O") ? UNKNOWN : namesRead(args, cursor);
  assignNamed(args.operands[0] ?? "MAPFILE", names.includes(NAMES) ? [names] : UNKNOWN_WORDS, cursor);
}

export function read(args: Args, cursor: Cursor): void {
  for (const word of args.values("-a")) assignNamed(word, UNKNOWN_WORDS, cursor);
  const { operands } = args;
  // Any other separator is cut from the end of a name.
  const whole = operands.length < 2 && /^[ \t\n]*$/.test(valuesOf("IFS", cursor)?.[0] ?? "");
  const value = whole ? namesRead(args, cursor) : UNKNOWN;
  for (const word of operands.length > 0 ? operands : ["REPLY"]) assignNamed(word, value, cursor);
}
