// `[[ … ]]`

import type { TestBinaryExpression, TestExpression, TestUnaryExpression, Word } from "unbash";
import { FILE_COMPARISON, FILE_TEST } from "../commands/rows/builtins.ts";
import { touch } from "../touch.ts";
import { isSecretName } from "../variables.ts";
import { calculate, nameIn } from "./arithmetic.ts";
import { type Cursor, perhaps } from "./scope.ts";
import { expandText } from "./words.ts";

export function walkCondition(expression: TestExpression, cursor: Cursor): void {
  switch (expression.type) {
    case "TestUnary":
      testOne(expression, cursor);
      return;
    case "TestBinary":
      compare(expression, cursor);
      return;
    case "TestLogical":
      for (const operand of expression.operands) perhaps(cursor, () => walkCondition(operand, cursor));
      return;
    case "TestNot":
      walkCondition(expression.operand, cursor);
      return;
    case "TestGroup":
      walkCondition(expression.expression, cursor);
      return;
    default:
      expression satisfies never;
  }
}

function testOne({ operator, operand }: TestUnaryExpression, cursor: Cursor): void {
  if (onlyTestsEmptiness(operator, operand, cursor)) return;
  const word = expandText(operand, cursor);
  if (operator === "-v") nameIn(word, cursor);
  else if (FILE_TEST.test(operator)) look(word, cursor);
}

function compare({ operator, left, right }: TestBinaryExpression, cursor: Cursor): void {
  for (const word of [expandText(left, cursor), expandText(right, cursor)]) {
    if (FILE_COMPARISON.test(operator)) look(word, cursor);
    else if (operator[0] === "-") calculate(word, cursor);
  }
}

function look(word: string, { scope, state, span }: Cursor): void {
  touch(scope.trace, state.cwd, word, { kind: "list", span, passive: scope.passive });
}

/** Whether a secret is empty shows nothing of it, unless the shell prints its commands, as a new one may. */
export function onlyTestsEmptiness(operator: string | undefined, { text }: Word, cursor: Cursor): boolean {
  if (operator !== "-n" && operator !== "-z") return false;
  const [, bare, braced] = /^"?\$(?:(\w+)|\{(\w+)(?::?-)?\})"?$/.exec(text) ?? [];
  const name = bare ?? braced ?? "";
  const inherited = isSecretName(name) && !cursor.state.variables.has(name);
  return inherited && !cursor.state.options.has("xtrace") && cursor.scope.via.length === 0;
}
