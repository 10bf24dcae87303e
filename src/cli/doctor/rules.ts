// Rules that do less than they seem to. Each check reports only what is certain.

import { type Mistake, quoted } from "../../config/mistakes.ts";
import { SURFACES } from "../../config/rules.ts";
import { waysOf } from "../../intent/tools/intent.ts";
import { wildcard } from "../../intent/wildcard.ts";
import { commandPattern } from "../../policy/command-pattern.ts";
import type { Situation } from "../../policy/context.ts";
import { judge } from "../../policy/decide.ts";
import { expandHome, isCatchAll } from "../../policy/rules.ts";
import type { Finding, Policy, Rule } from "../../policy/types.ts";

type Remark = [message: string, suggestion: string];

const MAX_LISTED = 3;

const isWritten = (rule: Rule) => rule.file !== undefined;
const isAboutFiles = ({ surface }: Rule) => SURFACES.includes(surface) && !/^(bash|mcp|skill)$/.test(surface);
const nameOf = ({ surface, pattern, action }: Rule) =>
  surface === "*" ? `fallback "*": "${action}"` : `${surface} rule ${quoted(pattern)} (${action})`;
const placeOf = (rule: Rule, from: Rule) =>
  rule.file === from.file ? `line ${rule.line}` : `${rule.file}:${rule.line}`;

const noticeAt = ({ file = "", line }: Rule, [message, suggestion]: Remark): Mistake => ({
  file,
  line,
  message,
  suggestion,
  level: "notice",
});

/** The finding for a command's first program, by the rules alone. */
function findingFor(command: string, { host, policy, sandboxed }: Situation): { finding?: Finding; allowed: boolean } {
  const { action, findings } = judge(
    { tool: "bash", input: { command } },
    { host, sandboxed, policy: { ...policy, yolo: false } },
  );
  return { finding: findings.find(({ effect }) => effect.kind === "run"), allowed: action === "allow" };
}

function isCompound({ pattern }: Rule, { host }: Situation): boolean {
  const { stages } = commandPattern(host, pattern);
  return stages.length > 1 || stages.some(({ redirects }) => redirects);
}

function whyItNeverMatches(rule: Rule, situation: Situation): Remark | undefined {
  const { surface, pattern, action } = rule;
  const never = `The ${nameOf(rule)} never matches`;
  if (surface === "bash" && action === "allow" && isCompound(rule, situation)) {
    return [`${never}: an allow is for one command, with no operator or redirection.`, "Allow each command by itself."];
  }
  if (/[()]/.test(surface)) {
    return [
      `${never}: no tool has such a name.`,
      'Write a surface and then a pattern, as "bash": { "git *": "allow" }.',
    ];
  }
  const plainTool = !SURFACES.includes(surface) && !/[*?]|^mcp__/.test(surface) && !waysOf(surface, situation.policy);
  if (plainTool && !wildcard(pattern)("*")) {
    return [
      `${never}: the gate knows no arguments of a tool named ${quoted(surface)}.`,
      'Use the pattern "*", or a "path" rule.',
    ];
  }
  if (isAboutFiles(rule) && /\[\w-\w\]/.test(pattern)) {
    return [
      `The ${nameOf(rule)} matches its brackets as plain text.`,
      "Only * and ? are wildcards: write one rule each.",
    ];
  }
  return undefined;
}

/** Whether one pattern matches all that another does. A star of the other can be met only by a star. */
function covers(wide: Rule, narrow: Rule, { host }: Situation): boolean {
  if (wide.pattern === narrow.pattern || isCatchAll(wide)) return true;
  if (wide.pattern.includes("?")) return false;
  const [pattern = "", text = ""] = [wide, narrow].map((rule) => expandHome(rule.pattern, host.home.absolute));
  const spellings = (full: string) => (narrow.surface === "bash" ? [full, full.replace(/ \*+$/, "")] : [full]);
  return spellings(text).every((each) => spellings(pattern).some((way) => wildcard(way)(each.replace(/[*?]/g, "\0"))));
}

function overrides(later: Rule, rule: Rule, situation: Situation): boolean {
  const sameSurface = later.surface === rule.surface || later.surface === rule.surface.replace(/_(read|write)$/, "");
  // A stronger file is meant to replace a weaker one's default.
  if (!sameSurface || (isCatchAll(rule) && later.file !== rule.file) || !covers(later, rule, situation)) return false;
  if (rule.surface !== "bash" || isCatchAll(later) || later.pattern === rule.pattern) return true;
  // Commands match by more than their text, so the engine has the last word.
  const pair = { ...situation, policy: { ...situation.policy, rules: [rule, later], untrusted: undefined } };
  return !isCompound(rule, situation) && findingFor(rule.pattern.replace(/[*?]/g, "x"), pair).finding?.rule === later;
}

/** Finds the rule that decides in another's place, if it decides otherwise. */
function shadowFinder(situation: Situation): (rule: Rule) => Rule | undefined {
  const { policy, host } = situation;
  const rank = new Map(policy.rules.map((rule, index) => [rule, index]));
  const rankOf = (rule: Rule) => rank.get(rule) ?? 0;
  // A pattern can cover only those that begin as it does, so few pairs need a look.
  const startOf = ({ pattern }: Rule) => expandHome(pattern, host.home.absolute).replace(/ ?[*?].*/s, "");
  const byStart = Map.groupBy(policy.rules, startOf);
  const lengths = [...new Set([...byStart.keys()].map(({ length }) => length))];
  return (rule) => {
    const text = expandHome(rule.pattern, host.home.absolute);
    const later = lengths
      .flatMap((length) => (length <= text.length && byStart.get(text.slice(0, length))) || [])
      .filter((other) => rankOf(other) > rankOf(rule))
      .sort((a, b) => rankOf(b) - rankOf(a))
      .find((other) => overrides(other, rule, situation));
    return later?.action === rule.action ? undefined : later;
  };
}

/** One misplaced `*` can override a whole surface, and that is said once. */
function shadowNotices(rules: Rule[], situation: Situation): Mistake[] {
  return [...Map.groupBy(rules, shadowFinder(situation))].flatMap(([later, own]) => {
    if (!later) return [];
    const listed = own
      .slice(0, MAX_LISTED)
      .map((rule) => `${quoted(rule.pattern)} (${rule.action}, ${placeOf(rule, later)})`);
    const more = own.length > MAX_LISTED ? ` and ${own.length - MAX_LISTED} more` : "";
    return noticeAt(later, [
      `The ${nameOf(later)} overrides the earlier ${listed.join(", ")}${more}.`,
      "The last match wins, so put the general rule first.",
    ]);
  });
}

const ANY_CODE = [
  "python3 -c x",
  "python -c x",
  "node -e x",
  "perl -e x",
  "ruby -e x",
  "php -r x",
  "bun -e x",
  "deno eval x",
];
const ENDINGS = ["-c x", "-e x", "eval x", "python -c x", "node -e x", "run python -c x", "exec node -e x"];
/** Words and a final star. After an option, as in `node --check *`, the program may refuse to run code. */
const OPEN_ENDED = /^(?!.* -)[\w ./-]+\*+$/;

function remedyFor(rule: Rule): string {
  if (rule.action === "auto") return 'Inside the sandbox only "path" and "network" rules bind a program.';
  return isCatchAll(rule) ? 'Use "auto" there, or ask for interpreters.' : "Allow single scripts or modules instead.";
}

/** Allow rules under which the agent can run code of its own, out of the gate's sight. */
function defeatingAllows(situation: Situation): Mistake[] {
  const { rules } = situation.policy;
  const denies = rules.filter((rule) => rule.action === "deny" && (rule.surface === "bash" || isAboutFiles(rule)));
  // The sandbox enforces the rules on files from outside the program.
  const [deny] = situation.sandboxed ? denies.filter(({ surface }) => surface === "bash") : denies;
  if (!deny) return [];
  const allows = rules.filter(
    (rule) => rule.surface === "bash" && rule.action === "allow" && OPEN_ENDED.test(rule.pattern),
  );
  const own = allows.flatMap(({ pattern }) => ENDINGS.map((ending) => `${pattern.replace(/ ?\*+$/, "")} ${ending}`));
  const open = new Map<Rule, string>();
  for (const command of [...ANY_CODE, ...own]) {
    const { finding, allowed } = findingFor(command, situation);
    const inline = finding?.effect.kind === "run" && finding.effect.risks.includes("inline");
    if (allowed && inline && !open.has(finding.rule)) open.set(finding.rule, command.replace(/x$/, "…"));
  }
  return [...open].map(([rule, command]) =>
    noticeAt(isWritten(rule) ? rule : deny, [
      `The ${nameOf(rule)} lets the agent run any code, as in "${command}". That code can do what a deny forbids, such as ${quoted(deny.pattern)} (${placeOf(deny, rule)}).`,
      remedyFor(rule),
    ]),
  );
}

function idleRules(policy: Policy, situation: Situation, counts: (rule: Rule) => boolean): Mistake[] {
  const under = { ...situation, policy };
  const rules = policy.rules.filter(counts);
  const unmatched = rules.flatMap((rule) => {
    const remark = whyItNeverMatches(rule, under);
    return remark ? [noticeAt(rule, remark)] : [];
  });
  return [...unmatched, ...shadowNotices(rules, under)];
}

export function ruleNotices(situation: Situation): Mistake[] {
  const { policy } = situation;
  // An untrusted file cannot override a trusted one.
  const trusted = new Set(policy.rules.map(({ file }) => file));
  return [
    ...idleRules(policy, situation, isWritten),
    ...(policy.untrusted ? idleRules(policy.untrusted, situation, ({ file }) => !trusted.has(file)) : []),
    ...defeatingAllows(situation),
  ];
}
