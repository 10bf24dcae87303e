import { expand } from "brace-expansion";
import type { Origin, Rule } from "../policy/types.ts";
import { didYouMean, nearest, quoted, type Report } from "./mistakes.ts";
import { ACTIONS } from "./schema.ts";
import { child, type Node, plain } from "./tree.ts";

/** The file that is being read. */
export type Source = {
  file: string;
  origin: Origin;
  report: Report;
  /** A rule asks only because its action is not understood. */
  unclear(line: number): void;
};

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

const isCatchAll = (rule: Rule): boolean => rule.pattern === "*";

const DECISION_KEYS = ["action", "reason"];
const actionNamed = (word: unknown) =>
  ACTIONS.find((action) => typeof word === "string" && action === word.trim().toLowerCase());

function readAction(node: Node, name: string, { report, unclear }: Source): Rule["action"] {
  const action = actionNamed(node.scalar);
  if (action) return action;
  const word = typeof node.scalar === "string" ? node.scalar : (JSON.stringify(plain(node)) ?? "");
  const suggestion = didYouMean(word, ACTIONS, "Use allow, ask, deny or auto.");
  report(node.line, `${quoted(word)} is not an action, so the rule for ${quoted(name)} asks.`, suggestion);
  unclear(node.line);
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

function readRule(surface: string, pattern: string, node: Node, source: Source): Rule {
  const { file, origin, report } = source;
  const given = child(node, "action");
  const action = readAction(given ?? node, node.key, source);
  const rule = { surface, pattern, action, origin, file, line: node.line };
  return given ? { ...rule, ...readReason(node, report) } : rule;
}

const isReason = ({ key, scalar }: Node): boolean =>
  key === "reason" && typeof scalar === "string" && !actionNamed(scalar);

/** `{ action, reason }`, even with `action` misspelt, and not a map of patterns that happens to hold one of those words. */
const isDecision = (node: Node): boolean =>
  !node.entries ||
  (node.entries.length <= DECISION_KEYS.length && node.entries.some(isReason) && !child(node, "action")) ||
  (child(node, "action") !== undefined &&
    node.entries.every(({ key, scalar, entries }) => DECISION_KEYS.includes(key) || !(entries || actionNamed(scalar))));

/** Another agent's way to write `git push *`. After most other programs the colon may be part of a task's name. */
const COLON_FOR_SPACE = /^([\w-]+|(git|gh|npm|pip|cargo|go|docker|kubectl|rm)( [\w-]+)):\*$/;
const BRACES = /(?<!\$)\{[^{}]*,[^{}]*\}/;
const MAX_ALTERNATIVES = 100;

/** What a pattern that is all but sure to match nothing was meant to be, and what is amiss with it. */
function slipIn({ surface, pattern }: Rule): { fault: string; meant: string[] } | undefined {
  const plain = pattern
    .replace(/[\u00a0\u1680\u2000-\u200a\u202f\u205f\u3000]/g, " ")
    .replace(/[\u200b\u2060\ufeff]/g, "")
    .trim();
  if (plain !== pattern) return { fault: "has an outer or unusual space", meant: [plain] };
  if (surface === "bash" && COLON_FOR_SPACE.test(pattern))
    return { fault: "has a colon, which is plain text", meant: [pattern.replace(":", " ")] };
  if (surface === "bash" || pattern.length > 1000 || !BRACES.test(pattern)) return undefined;
  const each = expand(pattern, { max: MAX_ALTERNATIVES + 1 });
  const meant = each.length > MAX_ALTERNATIVES ? [pattern.replace(/\{.*\}/s, "*")] : each;
  return { fault: "has braces, which are plain text", meant };
}

/** An ask or deny rule also holds as it was meant. */
function withSlipMended(rule: Rule, report: Report): Rule[] {
  const slip = slipIn(rule);
  if (!slip) return [rule];
  const suggestion = `Did you mean ${slip.meant.slice(0, 3).map(quoted).join(" and ")}?`;
  report(rule.line, `${quoted(rule.pattern)} ${slip.fault}.`, suggestion);
  const restricts = rule.action === "deny" || rule.action === "ask";
  return restricts ? [rule, ...slip.meant.map((pattern) => ({ ...rule, pattern, mended: true }))] : [rule];
}

function readSurface(node: Node, source: Source): Rule[] {
  if (isDecision(node)) return [readRule(node.key, "*", node, source)];
  return (node.entries ?? []).flatMap((entry) =>
    withSlipMended(readRule(node.key, entry.key, entry, source), source.report),
  );
}

/** A command that stands where a surface should, as `git push *` or another agent's `Bash(git push:*)`. */
function strayCommandRules({ key, line }: Node, rules: Rule[], report: Report): Rule[] {
  const pattern =
    /^Bash\((.+)\)$/i.exec(key)?.[1]?.replace(/:\*$/, " *") ?? (/^[\w./-]+ \S/.test(key) ? key : undefined);
  if (!pattern) return [];
  report(
    line,
    `${quoted(key)} is not a surface. As an ask or deny rule it applies to "bash".`,
    'Move it under "bash".',
  );
  return rules.filter(isCatchAll).map((rule) => ({ ...rule, surface: "bash", pattern }));
}

/** The rules of a surface whose name is a slip, put on the surface that was meant. */
function slippedRules({ key, line }: Node, rules: Rule[], report: Report): Rule[] {
  const meant = slipOf(key);
  if (!meant) return [];
  const message = `${quoted(key)} is not a known surface. Its ask and deny rules also apply to "${meant}".`;
  report(line, message, `Did you mean "${meant}"?`);
  return rules.map((rule) => ({ ...rule, surface: meant }));
}

function mcpToolRules({ key, line }: Node, rules: Rule[], report: Report): Rule[] {
  if (!key.startsWith("mcp__")) return [];
  report(line, `${quoted(key)} is read as an MCP pattern.`, 'Move it under "mcp".', "notice");
  return rules.filter(isCatchAll).map((rule) => ({ ...rule, surface: "mcp", pattern: key }));
}

/** A surface's rules. Those under `last` rank after the rest of their block, wherever they are written. */
function placeSurface(node: Node, source: Source): Partial<Block> & { last?: Rule[] } {
  const rules = readSurface(node, source);
  if (node.key === "*" && !isDecision(node)) {
    const suggestion = 'Give it one action, and move patterns under a surface such as "bash" or "path".';
    source.report(node.line, 'The fallback "*" takes no patterns.', suggestion);
    return { doubtful: rules.filter(isCatchAll) };
  }
  if (/^(path|external_directory)_(read|write)$/.test(node.key)) return { last: rules };
  const last = mcpToolRules(node, rules, source.report);
  return {
    rules,
    last,
    doubtful: [...slippedRules(node, rules, source.report), ...strayCommandRules(node, rules, source.report)],
  };
}

/** The rules of a `permission` block, in the order in which they rank. */
export function readBlock(node: Node, source: Source): Block {
  if (!node.entries) {
    source.report(node.line, `${quoted(node.key)} must map surfaces to rules.`, 'For example: { "*": "ask" }.');
    return { rules: [], doubtful: [readRule("*", "*", node, { ...source, report() {} })] };
  }
  const surfaces = node.entries.map((surface) => placeSurface(surface, source));
  const all = (part: "rules" | "last" | "doubtful") => surfaces.flatMap((surface) => surface[part] ?? []);
  return { rules: all("rules").concat(all("last")), doubtful: all("doubtful") };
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
