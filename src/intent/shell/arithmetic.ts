// Arithmetic can run code: bash evaluates a variable's value as an expression, and expands the subscripts in it.

import { NAMES, PLAIN, shown, UNKNOWN } from "../effects.ts";
import { exceed, MAX_NESTING, TOO_DEEP } from "../limits.ts";
import { hasDoubtfulPart, MAYBE_WORD } from "../plain.ts";
import { spend } from "../trace.ts";
import { type Cursor, mayAbort, unknown, within } from "./scope.ts";
import { isSpread } from "./spread.ts";
import { UNKNOWN_WORDS, type Variable } from "./state.ts";
import { isInteger, reveal, setVariable, valuesOf } from "./variables.ts";

const NAME = /(?<![\w#])[a-z_]\w*/gi;
const ASSIGNED = /(?<!\w)([a-z_]\w*)\s*(?=\[|\+\+|--|(?:[-+*/%&|^]|<<|>>)?=(?!=))|(?:\+\+|--)\s*([a-z_]\w*)/gi;
const ASSIGNS = /\+\+|--|(?<![=!<>])=(?!=)|(<<|>>)=/;

/** Follows an expression whose own expansions are done. */
export function calculate(expression: string, cursor: Cursor, seen: readonly string[] = []): void {
  if (seen.length > MAX_NESTING) exceed(TOO_DEEP);
  spend(cursor.scope.trace, 1 + expression.length / 64);
  checkForCode(expression, cursor);
  if (!cannotFail(expression)) mayAbort(cursor);
  const overwritten = overwrittenBy(expression);
  // In place of a line's number, grep may say "Binary file matches".
  const named = hasDoubtfulPart(expression) ? `${expression} Binary binary` : expression;
  for (const name of new Set(named.match(NAME))) {
    if (seen.includes(name)) mayAbort(cursor);
    else if (name !== overwritten) {
      reveal(name, cursor);
      for (const value of valuesOf(name, cursor) ?? []) calculate(value, cursor, [...seen, name]);
    }
  }
  if (!ASSIGNS.test(expression)) return;
  const assigned = [...expression.matchAll(ASSIGNED)].map(([, after, before]) => after ?? before ?? "");
  for (const name of new Set(assigned)) assignNumber(name, name === overwritten, cursor);
}

function checkForCode(expression: string, cursor: Cursor): void {
  if (
    [UNKNOWN, NAMES, MAYBE_WORD].some((mark) => expression.includes(mark)) ||
    /[a-z_]\x01|\x01[a-z_]/i.test(expression)
  ) {
    unknown(cursor, `${shown(expression)}: arithmetic on text known only at run time can run code`);
  }
  if (/\$[({\w]|`/.test(expression)) {
    unknown(cursor, `${shown(expression)}: bash runs the substitutions in this arithmetic`);
    cursor.scope.walker.text(`<<END_OF_EXPRESSION\n${expression}\nEND_OF_EXPRESSION`, cursor.state, within(cursor));
  }
}

const OPERAND = String.raw`\s*(?:[-!(]\s*)*(?:[a-z_]\w*(?:\+\+|--)?|0|[1-9]\d*|\x01)\s*(?:\)\s*)*`;
const OPERATOR = String.raw`(?:[-+*]|[<>]=?|[=!]=|&&|\|\||[/%](?=\s*[1-9]))`;
const PLAIN_SUM = new RegExp(String.raw`^(?:\s*[a-z_]\w*\s*[-+*]?=)?${OPERAND}(?:${OPERATOR}${OPERAND})*$`, "i");

const cannotFail = (expression: string) =>
  expression === "" ||
  (expression.length < 200 &&
    PLAIN_SUM.test(expression) &&
    expression.split("(").length === expression.split(")").length);

/** `i = 0` does not look at the old `i`. */
function overwrittenBy(expression: string): string | undefined {
  const [, target, rest = ""] = /^\s*([a-z_]\w*)\s*=(?!=)(.*)$/is.exec(expression) ?? [];
  return target && !rest.match(NAME)?.includes(target) ? target : undefined;
}

/** Unless it is `certain`, the assignment may stand in a branch that is not taken, or set just one element. */
function assignNumber(name: string, certain: boolean, cursor: Cursor): void {
  const old = valuesOf(name, cursor) ?? [];
  const numeric = certain || old.every((value) => /^-?[\d\x01]*$/.test(value));
  const isArray = cursor.state.variables.get(name)?.array;
  setVariable(name, { values: isArray ? UNKNOWN_WORDS : [numeric ? PLAIN : UNKNOWN] }, cursor);
}

/** The value of an expression that is just a decimal number, or a variable that holds one. */
export function numberOf(expression: string, cursor: Cursor): number | undefined {
  const text = expression.trim().replace(/^\((.*)\)$/, "$1");
  const value = /^[a-z_]\w*$/i.test(text) ? (valuesOf(text, cursor)?.[0] ?? "0") : text;
  return /^(0|-?[1-9]\d{0,8})$/.test(value) ? Number(value) : undefined;
}

/** Assigns as bash does: an attribute may evaluate, change or refuse the values. */
export function assign(name: string, change: Pick<Variable, "values" | "array">, cursor: Cursor): void {
  const attribute = cursor.state.variables.get(name)?.attribute;
  const integer = isInteger(name, cursor.state);
  if (integer || attribute === "unsure") for (const value of change.values) calculate(value, cursor);
  if (attribute === "readonly" || attribute === "unsure") mayAbort(cursor);
  const values = integer ? change.values.map(() => PLAIN) : attribute ? UNKNOWN_WORDS : change.values;
  setVariable(name, { ...change, values }, cursor);
}

/** Assigning one text to an array sets its first element. */
export function assignText(name: string, text: string, cursor: Cursor): void {
  const old = cursor.state.variables.get(name);
  const rest = old?.array ? old.values : [];
  assign(name, { values: isSpread(rest) ? [text, ...UNKNOWN_WORDS] : [text, ...rest.slice(1)] }, cursor);
}

/** Follows a variable's name that a builtin is given as text, and gives the name without its subscript. */
export function nameIn(word: string, cursor: Cursor): string | undefined {
  const [, name, subscript] = /^([a-z_]\w*)(?:\[(.*)\])?$/is.exec(word) ?? [];
  if (subscript) calculate(subscript, cursor);
  else if (!name && /[\0-\x02[]/.test(word)) unknown(cursor, `${shown(word)}: the variable is known only at run time`);
  return name;
}

/** Assigns to a variable or an element that a builtin is given as text. Several values make an array. */
export function assignNamed(word: string, value: string | readonly string[], cursor: Cursor): void {
  const name = nameIn(word, cursor);
  if (!name) return;
  if (name !== word) assign(name, { values: UNKNOWN_WORDS, array: true }, cursor);
  else if (typeof value === "string") assignText(name, value, cursor);
  else assign(name, { values: value, array: true }, cursor);
}
