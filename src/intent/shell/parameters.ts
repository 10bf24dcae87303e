// `$name` and `${name…}`.

import type { ParameterExpansionPart, ParameterOperation, Word } from "unbash";
import { isKnown, PLAIN, UNKNOWN } from "../effects.ts";
import { glob } from "../wildcard.ts";
import { assign, calculate, nameIn } from "./arithmetic.ts";
import { BREAK, joined, type Piece, patternOf } from "./fields.ts";
import { type Cursor, unknown } from "./scope.ts";
import { UNKNOWN_WORDS } from "./state.ts";
import { isSpread, reveal, valuesOf } from "./variables.ts";

export type Parameter = Pick<ParameterExpansionPart, "parameter"> & Partial<ParameterExpansionPart>;
type Expand = (word: Word) => Piece[];

export function expandParameter(part: Parameter, quoted: boolean, cursor: Cursor, expand: Expand): Piece[] {
  const { operation, prefix } = part;
  const as = quoted ? "quoted" : "split";
  const index = part.index && joined(expand(part.index));
  const all = index === "@" || index === "*" ? index : /^[@*]$/.exec(part.parameter)?.[0];
  if (operation?.type === "Names" || (prefix === "!" && index && all)) return piecesOf(UNKNOWN_WORDS, "@", as, cursor);

  const name = prefix === "!" ? nameIn(valuesOf(part.parameter, cursor)?.[0] ?? UNKNOWN, cursor) : part.parameter;
  const found =
    name === undefined || (prefix === "!" && index)
      ? [UNKNOWN]
      : select(name, all ? undefined : (index ?? "0"), cursor);
  if (prefix === "#") return [{ text: PLAIN, as }];
  if (name && !(operation?.type === "Default" && operation.operator.endsWith("+"))) reveal(name, cursor);
  const values = found ?? (all ? UNKNOWN_WORDS : [UNKNOWN]);
  if (operation?.type !== "Default")
    return piecesOf(operation ? operate(operation, values, cursor, expand) : values, all, as, cursor);

  // The operand is expanded even where it is not needed, so that its commands are always judged.
  const operand = expand(operation.operand).map((piece): Piece => {
    if (piece === BREAK || piece.as === "quoted") return piece;
    return { text: piece.text, as };
  });
  const chosen = choose(operation.operator, found);
  if (operation.operator.endsWith("=") && name && chosen !== "value") {
    assign(name, [chosen === "operand" && !index ? joined(operand) : UNKNOWN], cursor);
  }
  if (chosen === "operand") return [{ text: "", as }, ...operand];
  if (chosen === "either") return piecesOf(eitherOf(values, joined(operand), operation.operator), all, as, cursor);
  return piecesOf(chosen === "value" ? values : [""], all, as, cursor);
}

function select(name: string, index: string | undefined, cursor: Cursor): readonly string[] | undefined {
  const keyed = cursor.state.variables.get(name)?.attribute === "keyed";
  if (index !== undefined && index !== "0" && !keyed) calculate(index, cursor);
  const values = valuesOf(name, cursor);
  if (index === undefined || !values || (index === "0" && values.length < 2)) return values;
  if (values.every((value) => value === PLAIN)) return [PLAIN];
  return /^(0|[1-9]\d*)$/.test(index) && !isSpread(values) ? values.slice(Number(index), Number(index) + 1) : [UNKNOWN];
}

function piecesOf(values: readonly string[], all: string | undefined, as: Piece["as"], cursor: Cursor): Piece[] {
  if (all === "*" && as === "quoted")
    return [{ text: values.join((valuesOf("IFS", cursor)?.[0] ?? " ").slice(0, 1)), as }];
  if (!all) return [{ text: values[0] ?? "", as }];
  return values.flatMap((text, index) => (index === 0 ? [{ text, as }] : [BREAK, { text, as }]));
}

function choose(operator: string, values: readonly string[] | undefined): "value" | "operand" | "nothing" | "either" {
  if (operator.endsWith("?")) return "value";
  const text = values?.join(" ");
  if (text && /^\0[\0 ]*$/.test(text)) return "either";
  const isSet = operator.startsWith(":") ? Boolean(text) : Boolean(values?.length);
  if (operator.endsWith("+")) return isSet ? "operand" : "nothing";
  return isSet ? "value" : "operand";
}

/** `${TOKEN:+set}` is a plain word or nothing, whatever the variable holds. */
const eitherOf = (values: readonly string[], operand: string, operator: string) =>
  operator.endsWith("+") && /^\w*$/.test(operand) ? [PLAIN] : values;

/** Trying a pattern at each length takes quadratic time. */
const MAX_TRIMMED = 1000;

function operate(
  operation: Exclude<ParameterOperation, { type: "Default" | "Names" }>,
  values: readonly string[],
  cursor: Cursor,
  expand: Expand,
): readonly string[] {
  const each = (change: (value: string) => string, ...operands: string[]) =>
    values.map((value) =>
      [value, ...operands].every(isKnown) && value.length <= MAX_TRIMMED ? change(value) : UNKNOWN,
    );
  switch (operation.type) {
    case "Remove": {
      const pattern = patternOf(expand(operation.operand));
      return each((value) => trim(value, operation.operator, pattern), pattern);
    }
    case "Replace": {
      const [pattern, replacement] = [patternOf(expand(operation.pattern)), joined(expand(operation.replacement))];
      const literal = /^[^*?[\\#%~]+$/.test(pattern) && !/[&\\]/.test(replacement) && /^\/+$/.test(operation.operator);
      const method = operation.operator === "/" ? "replace" : "replaceAll";
      return each((value) => (literal ? value[method](pattern, () => replacement) : UNKNOWN), pattern, replacement);
    }
    case "Slice": {
      for (const bound of [operation.offset, operation.length]) if (bound) calculate(joined(expand(bound)), cursor);
      return values.length === 1 && values[0] === PLAIN ? values : values.length > 1 ? UNKNOWN_WORDS : [UNKNOWN];
    }
    case "CaseModification": {
      const whole = operation.operator.length === 2 && !(operation.operand && joined(expand(operation.operand)));
      return each((value) => (whole ? value[operation.operator === "^^" ? "toUpperCase" : "toLowerCase"]() : UNKNOWN));
    }
    case "Transform":
      if (operation.operand.text === "P") unknown(cursor, "a prompt expansion runs the substitutions in a value");
      return each(() => UNKNOWN);
    case "Unknown":
      unknown(cursor, `the expansion ${operation.operator} is not understood`);
      return [UNKNOWN];
  }
}

function trim(value: string, operator: string, pattern: string): string {
  const matches = glob(pattern);
  for (let step = 0; step <= value.length; step++) {
    const length = operator.length === 1 ? step : value.length - step;
    if (operator[0] === "#" && matches(value.slice(0, length))) return value.slice(length);
    if (operator[0] === "%" && matches(value.slice(value.length - length)))
      return value.slice(0, value.length - length);
  }
  return value;
}
