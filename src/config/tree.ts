import { printParseErrorCode, visit } from "jsonc-parser";

/**
 * A JSON or YAML value with its line, and its key if it stands in a map.
 * An object would not do: it moves integer-like keys, and loses duplicates and `__proto__`.
 */
export type Node = { key: string; line: number; scalar?: unknown; entries?: Node[]; items?: Node[] };

export type Fault = { line?: number; message: string; suggestion: string };

/** After a fault, the root holds what could still be read. */
export type Parsed = { root?: Node; fault?: Fault };

const MAX_DEPTH = 32;
const MAX_VALUES = 50_000;

export function checkLimits(depth: number, values: number): void {
  if (values > MAX_VALUES) throw new RangeError(`it holds more than ${MAX_VALUES} values`);
  if (depth > MAX_DEPTH) throw new RangeError(`it is nested more than ${MAX_DEPTH} levels deep`);
}

const inWords = (code: string): string => code.replace(/\B(?=[A-Z])/g, " ").toLowerCase();

/** JSON with comments and trailing commas. */
export function parseJson(text: string): Parsed {
  const top: Node[] = [];
  const open = [top];
  let property: { key: string; line: number } | undefined;
  let fault: Fault | undefined;
  let values = 0;
  const add = (line: number, value: Partial<Node>) => {
    checkLimits(open.length, ++values);
    open.at(-1)?.push({ key: "", line: line + 1, ...property, ...value });
    property = undefined;
  };
  const begin = (kind: "entries" | "items") => (_offset: number, _length: number, line: number) => {
    const children: Node[] = [];
    add(line, { [kind]: children });
    open.push(children);
  };
  try {
    visit(
      text,
      {
        onObjectBegin: begin("entries"),
        onArrayBegin: begin("items"),
        onObjectEnd: () => open.pop(),
        onArrayEnd: () => open.pop(),
        onObjectProperty(key, _offset, _length, line) {
          property = { key, line: line + 1 };
        },
        onLiteralValue: (scalar, _offset, _length, line) => add(line, { scalar }),
        onError(code, _offset, _length, line, column) {
          const message = `it is not valid JSON (${inWords(printParseErrorCode(code))} at column ${column + 1})`;
          fault ??= {
            line: line + 1,
            message,
            suggestion: "Check the quotes, backslashes, commas and brackets there.",
          };
        },
      },
      { allowTrailingComma: true, allowEmptyContent: true },
    );
  } catch (error) {
    fault ??= { line: property?.line, message: (error as Error).message, suggestion: "Simplify it." };
  }
  if (top[0] && !top[0].entries) {
    fault ??= { line: top[0].line, message: "it does not hold a JSON object", suggestion: "Enclose its keys in { }." };
  }
  return { root: top[0], fault };
}

export function plain(node: Node): unknown {
  if (node.entries) return Object.fromEntries(node.entries.map((entry) => [entry.key, plain(entry)]));
  return node.items ? node.items.map(plain) : node.scalar;
}

export const child = (node: Node | undefined, key: PropertyKey): Node | undefined =>
  node?.entries?.findLast((entry) => entry.key === key) ?? node?.items?.[Number(key)];
