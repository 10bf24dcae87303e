// Judges one file that a call touches, on each surface that has a say.

import type { FilePath, Touch } from "../intent/effects.ts";
import { contains } from "../intent/paths.ts";
import { commandPattern } from "./command-pattern.ts";
import { findingOf } from "./commands.ts";
import { type Context, ruleOfRun } from "./context.ts";
import { obeyerOf } from "./obeyed.ts";
import { hasProject, isInfrastructure, isPiOutput, isScratch } from "./outside.ts";
import { lastPathRule } from "./path-pattern.ts";
import { defaultOf, fallbackOf, isCatchAll, isStricter, surfaceOf } from "./rules.ts";
import { secretIn } from "./secrets.ts";
import type { Finding, Rule } from "./types.ts";

export const directionOf = (kind: Touch["kind"]) => (kind === "write" ? "write" : "read");

export function judgeFile(touch: Touch, context: Context): Finding[] {
  const findings: Finding[] = [];
  let auto = autoRuleOf(touch, context);
  for (const tool of toolsOf(touch, context)) {
    const finding = judgeAsTool(touch, tool, context);
    if (finding) findings.push(finding);
    if (finding?.rule.action === "auto") auto = finding.rule;
  }
  const byPath = judgePath(touch, auto, context);
  if (byPath) findings.push(byPath);
  const outside = judgeOutside(touch, auto, context);
  if (outside) findings.push(outside);
  return findings;
}

/** The `auto` rule under which a call runs. Its checks on files hold wherever no rule says otherwise. */
export function autoRuleOf({ run, tools }: Pick<Touch, "run" | "tools">, context: Context) {
  const { policy } = context;
  const ifAuto = (rule: Rule | undefined) => (rule?.action === "auto" ? rule : undefined);
  return (
    ifAuto(fallbackOf(policy)) ??
    (tools ? undefined : (ifAuto(ruleOfRun(run, context)) ?? ifAuto(defaultOf(policy, "bash"))))
  );
}

function ruleFor(name: string, path: FilePath, context: Context, otherwise: Rule | undefined): Rule | undefined {
  const surface = surfaceOf(context.policy, name);
  if (surface.specific.length === 0) return surface.catchAll ?? otherwise;
  const real = lastPathRule(surface, path, "real", context) ?? surface.catchAll ?? otherwise;
  // Under the name that it was given, a link can meet a stricter rule, but never a looser one.
  const named = path.real !== path.absolute && lastPathRule(surface, path, "absolute", context);
  return named && isStricter(named.action, real?.action ?? "allow") ? named : real;
}

function judgePath(touch: Touch, auto: Rule | undefined, context: Context): Finding | undefined {
  const surface = touch.kind === "write" ? "path_write" : "path_read";
  const rule = ruleFor(surface, touch.path, context, auto);
  if (rule?.action !== "auto" || touch.kind === "list") return rule && findingOf(touch, surface, rule, undefined);
  const secret = secretIn(context.host, touch.path);
  if (secret) return { ...findingOf(touch, surface, rule, `a secret (${secret})`), secret: true };
  const obeyer = touch.kind === "write" && obeyerOf(touch.path, context);
  return findingOf(touch, surface, rule, obeyer ? `will be obeyed by ${obeyer}` : undefined);
}

function judgeOutside(touch: Touch, auto: Rule | undefined, context: Context): Finding | undefined {
  const { host, policy } = context;
  const { real } = touch.path;
  const inside = contains(host.flavour, host.project.real, real);
  if (inside && hasProject(host)) return undefined;
  const surface = `external_directory_${directionOf(touch.kind)}`;
  const fallback = fallbackOf(policy);
  const otherwise = (fallback.action === "allow" && auto) || fallback;
  const rule = ruleFor(surface, touch.path, context, otherwise) ?? otherwise;
  // Only to `auto` is the home folder no project.
  if (inside && rule.action !== "auto") return undefined;
  const finding = findingOf(touch, surface, rule, isScratch(host, real) ? undefined : "outside the project");
  if (finding.action === "allow" || !readsPisOwn(touch, rule, context)) return finding;
  return { ...finding, action: "allow", why: "one of Pi's own files", answeredBy: "infrastructure" };
}

/** A deny that names the file still holds. */
function readsPisOwn(touch: Touch, rule: Rule, context: Context): boolean {
  if (touch.kind === "write" || (rule.action === "deny" && !isCatchAll(rule))) return false;
  if (isPiOutput(context.host, touch.path.real)) return true;
  return (touch.tools !== undefined || rule.action === "auto") && isInfrastructure(touch, context);
}

/** A write from the shell is a `write` too, unless the rule that allows the command asks for just that. */
export function toolsOf({ tools, by, run }: Touch, context: Context): readonly string[] {
  if (!by) return tools ?? [];
  const rule = by === "redirect" ? undefined : ruleOfRun(run, context);
  if (rule?.action !== "allow" || isCatchAll(rule)) return ["write"];
  if (by === "job") return [];
  const tokens = commandPattern(context.host, rule.pattern).stages[0]?.tokens ?? [];
  return tokens.some(({ text }) => [by].flat().some((option) => namesOption(text, option))) ? [] : ["write"];
}

const namesOption = (token: string, option: string) =>
  token.replace(/[=*].*/, "") === option ||
  (/^-\w$/.test(option) && /^-\w/.test(token) && token.includes(option.slice(1)));

function judgeAsTool(touch: Touch, tool: string, context: Context): Finding | undefined {
  const { policy } = context;
  // Where the command is itself the question, or the shell may do anything, only a `write` rule adds to that.
  const fallbackCounts =
    !touch.by || !(touch.passive || touch.by === "job" || defaultOf(policy, "bash").action === "allow");
  const rule = ruleFor(tool, touch.path, context, fallbackCounts ? fallbackOf(policy) : undefined);
  return rule && findingOf(touch, tool, rule, undefined);
}
