// Arithmetic can run code: bash evaluates a variable's value as an expression, and expands the subscripts in it.

import { NAMES, PLAIN, shown, UNKNOWN } from "../effects.ts";
import { exceed, MAX_NESTING, TOO_DEEP } from "../limits.ts";
import { spend } from "../trace.ts";
import { type Cursor, unknown, within } from "./scope.ts";
import { isInteger, reveal, setVariable, valuesOf } from "./variables.ts";

const NAME = /(?<![\w#])[a-z_]\w*/gi;
const ASSIGNED = /(?<!\w)([a-z_]\w*)\s*(?=\[|\+\+|--|(?:[-+*/%&|^]|<<|>>)?=(?!=))|(?:\+\+|--)\s*([a-z_]\w*)/gi;
const ASSIGNS = /\+\+|--|(?<![=!<>])=(?!=)|(<<|>>)=/;

/** Follows an expression whose own expansions are done. */
export function calculate(expression: string, cursor: Cursor, seen = new Set<string>()): void {
  if (seen.size > MAX_NESTING) exceed(TOO_DEEP);
  spend(cursor.scope.trace, 1 + expression.length / 64);
  if (expression.includes(UNKNOWN) || expression.includes(NAMES) || /[a-z_]\x01|\x01[a-z_]/i.test(expression)) {
    unknown(cursor, `${shown(expression)}: arithmetic on text known only at run time can run code`);
  }
  if (/\$\(|`|\$\{/.test(expression)) {
    unknown(cursor, `${shown(expression)}: bash runs the substitutions in this arithmetic`);
    cursor.scope.walker.text(`<<END_OF_EXPRESSION\n${expression}\nEND_OF_EXPRESSION`, cursor.state, within(cursor));
  }
  for (const name of new Set(expression.match(NAME))) {
    if (seen.has(name)) continue;
    reveal(name, cursor);
    if (isOverwritten(name, expression)) continue;
    for (const value of valuesOf(name, cursor) ?? []) calculate(value, cursor, new Set(seen).add(name));
  }
  if (!ASSIGNS.test(expression)) return;
  for (const [, after, before] of expression.matchAll(ASSIGNED)) {
    const name = after ?? before ?? "";
    // The assignment may stand in a branch that is not taken, or set just one element.
    const old = isOverwritten(name, expression) ? [] : (valuesOf(name, cursor) ?? []);
    setVariable(name, { values: old.every((value) => /^-?[\d\x01]*$/.test(value)) ? [PLAIN] : [UNKNOWN] }, cursor);
  }
}

/** `i = 0` does not look at the old `i`. */
function isOverwritten(name: string, expression: string): boolean {
  const [, target, rest = ""] = /^\s*(\w+)\s*=(?!=)(.*)$/s.exec(expression) ?? [];
  return target === name && !rest.match(NAME)?.includes(name);
}

/** Assigns as bash does: an attribute may evaluate or change the values. */
export function assign(name: string, values: readonly string[], cursor: Cursor): void {
  if (isInteger(name, cursor.state)) {
    for (const value of values) calculate(value, cursor);
    setVariable(name, { values: values.map(() => PLAIN) }, cursor);
  } else {
    const changed = cursor.state.variables.get(name)?.attribute !== undefined;
    setVariable(name, { values: changed ? [UNKNOWN, UNKNOWN] : values }, cursor);
  }
}

/** Follows a variable's name that a builtin is given as text, and gives the name without its subscript. */
export function nameIn(word: string, cursor: Cursor): string | undefined {
  const [, name, subscript] = /^([a-z_]\w*)(?:\[(.*)\])?$/is.exec(word) ?? [];
  if (subscript) calculate(subscript, cursor);
  else if (!name && /[\0-\x02[]/.test(word)) unknown(cursor, `${shown(word)}: the variable is known only at run time`);
  return name;
}
