import type { Origin, Rule } from "../policy/types.ts";
import { didYouMean, nearest, quoted, type Report } from "./mistakes.ts";
import { ACTIONS } from "./schema.ts";
import { child, type Node, plain } from "./tree.ts";

/** The file that is being read. */
export type Source = { file: string; origin: Origin; report: Report };

export type Block = {
  rules: Rule[];
  /** Rules that a mistake leaves in doubt. They may only tighten. */
  doubtful: Rule[];
};

export const BUILT_IN_TOOLS = ["bash", "read", "write", "edit", "grep", "find", "ls"];
const PATH_SURFACES = ["path", "external_directory"].flatMap((name) => [name, `${name}_read`, `${name}_write`]);
export const SURFACES = [...BUILT_IN_TOOLS, ...PATH_SURFACES, "mcp", "skill"];

/** Likely names of real tools that happen to be one letter from a surface. */
const OTHER_WORDS = /^(patch|math|hash|dash|head|exit|kill|bind|[a-z]grep|ls[^s]|[^m]cp|cp|[^l]s|l[^s])$/i;

/** The surface that a name is a slip of. A long name is hard to hit by chance, so it may be further off. */
function slipOf(name: string): string | undefined {
  if (SURFACES.includes(name) || /[*?]/.test(name) || OTHER_WORDS.test(name)) return undefined;
  return nearest(name, SURFACES, name.length > 14 ? 3 : 1);
}

const DECISION_KEYS = ["action", "reason"];
const actionNamed = (word: unknown) =>
  ACTIONS.find((action) => typeof word === "string" && action === word.trim().toLowerCase());

function readAction(node: Node, name: string, report: Report): Rule["action"] {
  const action = actionNamed(node.scalar);
  if (action) return action;
  const word = typeof node.scalar === "string" ? node.scalar : (JSON.stringify(plain(node)) ?? "");
  const suggestion = didYouMean(word, ACTIONS, "Use allow, ask, deny or auto.");
  report(node.line, `${quoted(word)} is not an action, so the rule for ${quoted(name)} asks.`, suggestion);
  return "ask";
}

function readReason(node: Node, report: Report): { reason?: string } {
  let reason: string | undefined;
  for (const { key, line, scalar } of node.entries ?? []) {
    if (key === "reason" && typeof scalar === "string") reason = scalar;
    else if (key === "reason") report(line, "This reason is not text and is ignored.", "Put it in quotes.");
    else if (key !== "action") {
      const suggestion = didYouMean(key, DECISION_KEYS, 'A rule takes "action" and "reason".');
      report(line, `Unknown key ${quoted(key)} in a rule.`, suggestion);
    }
  }
  return reason ? { reason } : {};
}

function readRule(surface: string, pattern: string, node: Node, { file, origin, report }: Source): Rule {
  const given = child(node, "action");
  const action = readAction(given ?? node, node.key, report);
  return { surface, pattern, action, ...(given && readReason(node, report)), origin, file, line: node.line };
}

/** `{ action, reason }`, and not a map of patterns that happens to hold one of those words. */
const isDecision = (node: Node): boolean =>
  !node.entries ||
  (child(node, "action") !== undefined &&
    node.entries.every(({ key, scalar, entries }) => DECISION_KEYS.includes(key) || !(entries || actionNamed(scalar))));

function readSurface(node: Node, source: Source): Rule[] {
  if (isDecision(node)) return [readRule(node.key, "*", node, source)];
  return (node.entries ?? []).map((entry) => readRule(node.key, entry.key, entry, source));
}

/** Rules that rank after the rest of their block, wherever they are written. */
const ranksLast = (rule: Rule): boolean => /^(path|external_directory)_(read|write)$/.test(rule.surface);

function addSurface(node: Node, source: Source, block: Block, last: Rule[]): void {
  const { key, line } = node;
  const rules = readSurface(node, source);
  if (key === "*" && !isDecision(node)) {
    const suggestion = 'Give it one action, and move patterns under a surface such as "bash" or "path".';
    source.report(line, 'The fallback "*" takes no patterns.', suggestion);
    for (const rule of rules) if (rule.pattern === "*") block.doubtful.push(rule);
    return;
  }
  const meant = slipOf(key);
  if (meant) {
    const message = `${quoted(key)} is not a known surface. Its ask and deny rules also apply to "${meant}".`;
    source.report(line, message, `Did you mean "${meant}"?`);
  }
  const isMcpTool = key.startsWith("mcp__");
  if (isMcpTool) source.report(line, `${quoted(key)} is read as an MCP pattern.`, 'Move it under "mcp".', "notice");
  for (const rule of rules) {
    (ranksLast(rule) ? last : block.rules).push(rule);
    if (meant) block.doubtful.push({ ...rule, surface: meant });
    if (isMcpTool && rule.pattern === "*") last.push({ ...rule, surface: "mcp", pattern: key });
  }
}

/** The rules of a `permission` block, in the order in which they rank. */
export function readBlock(node: Node, source: Source): Block {
  if (!node.entries) {
    source.report(node.line, `${quoted(node.key)} must map surfaces to rules.`, 'For example: { "*": "ask" }.');
    return { rules: [], doubtful: [readRule("*", "*", node, { ...source, report() {} })] };
  }
  const block: Block = { rules: [], doubtful: [] };
  const last: Rule[] = [];
  for (const surface of node.entries) addSurface(surface, source, block, last);
  return { rules: block.rules.concat(last), doubtful: block.doubtful };
}

export const inDoubt = ({ rules, doubtful }: Block): Block => ({ rules: [], doubtful: rules.concat(doubtful) });

/** Reads a block whose key is a slip of `meant`. */
export function readMisspeltBlock(node: Node, meant: string, source: Source): Block {
  source.report(
    node.line,
    `Unknown key ${quoted(node.key)}. Only its ask and deny rules apply.`,
    `Did you mean "${meant}"?`,
  );
  return inDoubt(readBlock(node, source));
}
