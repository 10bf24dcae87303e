// `[[ … ]]`

import type { TestExpression } from "unbash";
import { FILE_COMPARISON, FILE_TEST } from "../commands/rows/builtins.ts";
import { touch } from "../touch.ts";
import { calculate, nameIn } from "./arithmetic.ts";
import type { Cursor } from "./scope.ts";
import { expandText } from "./words.ts";

export function walkCondition(expression: TestExpression, cursor: Cursor): void {
  const { scope, span } = cursor;
  const look = (word: string) =>
    touch(scope.trace, cursor.state.cwd, word, { kind: "list", span, passive: scope.passive });
  switch (expression.type) {
    case "TestUnary": {
      // Whether a variable is empty shows nothing of it.
      if (/^-[nz]$/.test(expression.operator) && /^"?\$(\w+|\{\w+(:?-)?\})"?$/.test(expression.operand.text)) return;
      const word = expandText(expression.operand, cursor);
      if (expression.operator === "-v") nameIn(word, cursor);
      else if (FILE_TEST.test(expression.operator)) look(word);
      return;
    }
    case "TestBinary":
      for (const word of [expandText(expression.left, cursor), expandText(expression.right, cursor)]) {
        if (FILE_COMPARISON.test(expression.operator)) look(word);
        else if (expression.operator[0] === "-") calculate(word, cursor);
      }
      return;
    case "TestLogical":
      for (const operand of expression.operands) walkCondition(operand, cursor);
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
