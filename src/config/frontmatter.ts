import { createRequire } from "node:module";
import type * as Yaml from "yaml";
import { nearest } from "./mistakes.ts";
import { SURFACES } from "./rules.ts";
import { checkLimits, type Fault, type Node, type Parsed } from "./tree.ts";

/** The frontmatter keys that hold rules, weakest first. */
export const RULE_KEYS = ["permission", "tollgate"];

const TOP_KEY = /^["']?([\w-]+)["']?\s*:/;
/** A key ends at the first colon that only an action, an inline map or a comment follows. */
const ENTRY = /^( +)(?!- )([^\s#].*?):((?: +(?:\w+|"\w+"|'\w+'|\{.*)|allow|ask|deny|auto)?(?: +#.*| *))$/s;
const STRAY_RULE = /^bash:\s*$|:\s*(ask|deny)\b/i;
const PLAIN_REASON = /^( +reason: +)([^\s"'|>].*)$/s;

function quoteKey(key: string): string {
  if (/^('.*'|"([^\\]|\\["\\])*")$/s.test(key)) return key;
  // Other backslashes in double quotes belong to a Windows path, and are no escapes.
  return JSON.stringify(/^".*"$/s.test(key) ? key.slice(1, -1) : key);
}

/** Quotes what people leave bare and YAML would refuse or misread, such as `*.env: deny`. */
function strictLine(written: string): string {
  const line = written.replaceAll("\t", "  ");
  const [, label, reason] = PLAIN_REASON.exec(line) ?? [];
  if (reason) return label + JSON.stringify(reason.replace(/ #.*/s, "").trim());
  const [, indent, key, rest] = ENTRY.exec(line) ?? [];
  return key && !key.startsWith("{") ? `${indent}${quoteKey(key.trim())}: ${rest}` : line;
}

/** Blanks all but the rule blocks. The other keys belong to other programs, and often are not strict YAML. */
function ruleLines(lines: string[]): string[] {
  const margin = lines.find((line) => TOP_KEY.test(line.trim()))?.search(/\S/) ?? 0;
  let inside = false;
  return lines.map((indented) => {
    const line = indented.slice(Math.min(margin, Math.max(0, indented.search(/\S/))));
    const key = TOP_KEY.exec(line)?.[1];
    if (key) inside = nearest(key, RULE_KEYS) !== undefined || (SURFACES.includes(key) && STRAY_RULE.test(line));
    return inside ? strictLine(line) : "";
  });
}

function parseYaml(text: string): Parsed {
  // It takes long to load, and callers cannot wait for an import.
  const yaml: typeof Yaml = createRequire(import.meta.url)("yaml");
  const lineCounter = new yaml.LineCounter();
  const document = yaml.parseDocument(text, {
    lineCounter,
    schema: "failsafe",
    uniqueKeys: false,
    prettyErrors: false,
  });
  const lineOf = (node: unknown) => lineCounter.linePos((yaml.isNode(node) && node.range?.[0]) || 0).line;
  // The library's own text for a collection doubles in length with each key that is nested in a key.
  const textOf = (node: unknown): string => {
    if (yaml.isScalar(node)) return String(node.value ?? "");
    return yaml.isNode(node) && node.range ? text.slice(node.range[0], node.range[1]).trim() : "";
  };
  let values = 0;
  const toNode = (key: unknown, value: unknown, depth: number): Node => {
    checkLimits(depth, ++values);
    const node = { key: textOf(key), line: lineOf(key) };
    if (yaml.isMap(value))
      return { ...node, entries: value.items.map((pair) => toNode(pair.key, pair.value, depth + 1)) };
    return { ...node, scalar: textOf(value) };
  };
  const root = toNode("", document.contents, 0);
  root.entries?.sort((a, b) => Number(a.key === RULE_KEYS[1]) - Number(b.key === RULE_KEYS[1]));
  const [error] = document.errors;
  const fault: Fault | undefined = error && {
    line: lineCounter.linePos(error.pos[0]).line,
    message: `its rules are not valid YAML (${error.message})`,
    suggestion: "Check the indentation and the quotes there.",
  };
  return { root, fault };
}

/** The rule blocks in the frontmatter of an agent file. */
export function parseFrontmatter(text: string): Parsed {
  const lines = text.split(/\r\n?|\n/);
  const start = lines.findIndex((line) => line.trim() !== "");
  if (lines[start]?.trim() !== "---") return {};
  const end = lines.findIndex((line, index) => index > start && line.trimEnd() === "---");
  try {
    const rules = ruleLines(end < 0 ? lines : lines.slice(0, end)).join("\n");
    if (rules.trim() === "") return {};
    const parsed = parseYaml(rules);
    const unclosed = { line: start + 1, message: "its frontmatter never ends", suggestion: 'Close it with "---".' };
    return end < 0 ? { ...parsed, fault: unclosed } : parsed;
  } catch (error) {
    return { fault: { message: (error as Error).message, suggestion: "Check its frontmatter." } };
  }
}
