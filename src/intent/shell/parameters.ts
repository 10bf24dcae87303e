// `$name` and `${name…}`.

import type { ParameterDefaultOperation, ParameterExpansionPart } from "unbash";
import { isKnown, PLAIN, UNKNOWN } from "../effects.ts";
import { isCount, mayBeEmpty } from "../plain.ts";
import { assignNamed, calculate, nameIn, numberOf } from "./arithmetic.ts";
import { joined, type Piece } from "./fields.ts";
import { type Expand, operate } from "./operators.ts";
import { type Cursor, mayAbort, perhaps } from "./scope.ts";
import { isSpread, valueAt } from "./spread.ts";
import { UNKNOWN_WORDS } from "./state.ts";
import { isKeyed, reveal, valuesOf } from "./variables.ts";

export type Parameter = Pick<ParameterExpansionPart, "parameter"> & Partial<ParameterExpansionPart>;

/** What a parameter selects. `values` is `undefined` if neither the call nor the environment has the variable. */
type Selection = { name?: string; values: readonly string[] | undefined; all?: "@" | "*"; element?: boolean };

export function expandParameter(part: Parameter, quoted: boolean, cursor: Cursor, expand: Expand): Piece[] {
  const { operation } = part;
  const selection = select(part, cursor, expand);
  const { name, all, values = all ? UNKNOWN_WORDS : [UNKNOWN] } = selection;
  const as = quoted ? "quoted" : "split";
  if (part.prefix === "#") return [{ text: PLAIN, as }];
  if (operation?.type === "Default") return withDefault(operation, selection, as, cursor, expand);
  if (name) reveal(name, cursor);
  if (!operation || operation.type === "Names") return piecesOf(values, all, as, cursor);
  const subject = operation.type === "Slice" && all ? listToSlice(name, values, cursor) : values;
  return piecesOf(operate(operation, subject, all !== undefined, cursor, expand), all, as, cursor);
}

/** A slice of the arguments counts from `$0`, and one of a lone value may be a slice of its text. */
function listToSlice(name: string | undefined, values: readonly string[], cursor: Cursor): readonly string[] {
  if (allIn(name)) return [valuesOf("0", cursor)?.[0] ?? UNKNOWN, ...values];
  return values.length === 1 ? UNKNOWN_WORDS : values;
}

const allIn = (text: string | undefined) => (text === "@" || text === "*" ? text : undefined);

function select(part: Parameter, cursor: Cursor, expand: Expand): Selection {
  const { parameter: name, operation } = part;
  const index = part.index && joined(expand(part.index));
  const all = allIn(index ?? name);
  if (operation?.type === "Names") return { values: UNKNOWN_WORDS, all: "@" };
  if (part.prefix === "!" && all) return { values: index === "@" ? indicesOf(name, cursor) : UNKNOWN_WORDS, all: "@" };
  const values = all ? valuesOf(name, cursor) : elementOf(name, index, cursor);
  return part.prefix === "!" ? referredTo(values, cursor) : { name, values, all, element: index !== undefined };
}

/** `${!name[@]}` */
function indicesOf(name: string, { state }: Cursor): readonly string[] {
  const { values = UNKNOWN_WORDS, attribute } = state.variables.get(name) ?? {};
  return attribute || isSpread(values) ? UNKNOWN_WORDS : values.map((_, index) => String(index));
}

/** `${!name}` */
function referredTo([reference = UNKNOWN]: readonly string[] = [], cursor: Cursor): Selection {
  const name = nameIn(reference, cursor);
  if (name === reference) return { name, values: elementOf(name, undefined, cursor) };
  mayAbort(cursor);
  return { name, values: UNKNOWN_WORDS, all: "@", element: true };
}

function elementOf(name: string, index: string | undefined, cursor: Cursor): readonly string[] | undefined {
  if (index !== undefined && !isKeyed(name, cursor)) calculate(index, cursor);
  const values = valuesOf(name, cursor);
  const value = values && elementAt(values, index === undefined ? 0 : numberOf(index, cursor));
  return values && (value === undefined ? [] : [value]);
}

function elementAt(values: readonly string[], index: number | undefined): string | undefined {
  if (index === undefined) return values.length > 0 && values.every((value) => value === PLAIN) ? PLAIN : UNKNOWN;
  if (index >= 0) return valueAt(values, index);
  // A lone value may be a plain variable's, which has no end to count from.
  return values.length < 2 || isSpread(values) ? UNKNOWN : values.at(index);
}

function piecesOf(values: readonly string[], all: Selection["all"], as: Piece["as"], cursor: Cursor): Piece[] {
  if (!all) return [{ text: values[0] ?? "", as }];
  const between: Piece = { text: all === "*" ? (valuesOf("IFS", cursor)?.[0] ?? " ").slice(0, 1) : " ", as: "break" };
  const pieces = values.flatMap((text, index): Piece[] => (index === 0 ? [{ text, as }] : [between, { text, as }]));
  return all === "*" && as === "quoted" ? [{ text: joined(pieces), as }] : pieces;
}

/** The operand is expanded even where it is not needed, so that its commands are always judged. */
function withDefault(
  { operator, operand }: ParameterDefaultOperation,
  selection: Selection,
  as: Piece["as"],
  cursor: Cursor,
  expand: Expand,
): Piece[] {
  const { name, all, values = all ? UNKNOWN_WORDS : [UNKNOWN] } = selection;
  const alternative = operator.endsWith("+");
  if (name && !alternative) reveal(name, cursor);
  const expandOperand = () => {
    const pieces = expand(operand, as === "quoted").map((piece) => (piece.as === "bare" ? { ...piece, as } : piece));
    return operator.endsWith("=") ? [{ text: assignDefault(selection, joined(pieces), cursor), as }] : pieces;
  };
  // A count with a number for its default is a count either way.
  const inDoubt = values.some(mayBeEmpty) && (alternative || !isCount(operand.text));
  const set = operator.endsWith("?") || (inDoubt ? undefined : isSet(selection.values ?? [], operator[0] === ":"));
  if (set === undefined) {
    perhaps(cursor, expandOperand);
    return piecesOf(UNKNOWN_WORDS, operand.text.includes("@") ? "@" : all, as, cursor);
  }
  if (set === alternative) return [{ text: "", as }, ...expandOperand()];
  const before = cursor.state;
  expandOperand();
  cursor.state = before;
  return piecesOf(values, all, as, cursor);
}

/** `undefined`: it is known only at run time. */
function isSet(values: readonly string[], notEmpty: boolean): boolean | undefined {
  const text = values.join("");
  if (/^(\0|\x02\d+\x02)+$/.test(text)) return undefined;
  if (!notEmpty || values.length === 0) return values.length > 0;
  return values.length > 1 && text === "" ? undefined : text !== "";
}

function assignDefault({ name = "", all, element }: Selection, text: string, cursor: Cursor): string {
  if (!/^[a-z_]/i.test(name) || all) mayAbort(cursor);
  else assignNamed(element ? `${name}[0]` : name, text, cursor);
  return isKnown(text) && !element ? (valueAt(valuesOf(name, cursor) ?? [], 0) ?? text) : UNKNOWN;
}
