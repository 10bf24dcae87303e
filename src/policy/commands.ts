// Judges commands, and tools by name.

import { programName } from "../intent/commands/program.ts";
import { usualName } from "../intent/commands/synonyms.ts";
import { RISKS, type Risk, type Run, type Use } from "../intent/effects.ts";
import { remembered } from "../intent/memo.ts";
import { wildcard } from "../intent/wildcard.ts";
import { allows } from "./allows.ts";
import { rulesAbout } from "./command-pattern.ts";
import type { Context } from "./context.ts";
import { isScratch } from "./outside.ts";
import { matchesText, restricts } from "./restricts.ts";
import { defaultOf, fallbackOf, firstMatch, isCatchAll, strictestOf, surfaceOf } from "./rules.ts";
import type { Finding, Rule } from "./types.ts";

export function judgeRun(run: Run, context: Context): Finding | undefined {
  const otherwise = defaultOf(context.policy, "bash");
  const { named, doubt } = rulesFor(run, otherwise, context);
  const rule = named ?? otherwise;
  context.runRules[run.id] = rule;
  const why = rule.action === "auto" || doubt?.action === "auto" ? whyAutoAsks(run, context) : undefined;
  const needsNoRule = run.passive && !named && !(rule.action === "auto" && run.risks.length > 0);
  const finding = needsNoRule ? undefined : findingOf(run, "bash", rule, why);
  if (!doubt || finding?.action === "deny") return finding;
  return doubt.action !== "auto" || (why && finding?.action !== "ask") ? inDoubt(run, doubt) : finding;
}

/** The last rule that names a command, and the strictest of the later ones that its unknown parts could match. */
function rulesFor(run: Run, otherwise: Rule, context: Context): { named?: Rule; doubt?: Rule } {
  let doubt: Rule | undefined;
  const rules = rulesAbout(surfaceOf(context.policy, "bash"), run);
  function matches(rule: Rule): boolean {
    const loosens = rule.action === "allow" || (rule.action === "auto" && otherwise.action === "deny");
    if (loosens) return allows(rule.pattern, run, context);
    const match = restricts(rule.pattern, run, context);
    if (match === "maybe") doubt = strictestOf([doubt, rule]);
    return match === "yes" && !asksForOtherName(rule, run, rules, context);
  }
  const named = firstMatch(rules, matches, otherwise);
  // An ask that matches only by meaning does not soften a deny that matches as written.
  const written = named?.action === "ask" ? rules.find(({ pattern }) => matchesText(pattern, run, context)) : undefined;
  return { named: written?.action === "deny" ? written : named, doubt };
}

/** A rule against all of `gradle` may be there to ask for `./gradlew`, and it is if another rule allows that by name. */
function asksForOtherName({ pattern }: Rule, run: Run, rules: readonly Rule[], context: Context): boolean {
  const name = /^([\w.+-]+)( \*)?$/.exec(pattern)?.[1];
  // What a git alias stands for is git again, and the rule has had its say on the alias.
  if (name === run.program) return name === "git" && run.passive === true && run.via.at(-1) === name;
  if (name === undefined || usualName(name)[0] !== usualName(run.program)[0]) return false;
  const namesIt = (source: string) => programName(source.split(" ", 1).join()) === run.program;
  return rules.some((rule) => rule.action === "allow" && namesIt(rule.pattern) && allows(rule.pattern, run, context));
}

const inDoubt = (run: Run, rule: Rule): Finding => ({
  effect: run,
  surface: "bash",
  action: "ask",
  rule,
  why: "a part that is known only at run time could match this rule",
  uncertain: true,
  mayHideDeny: rule.action === "deny",
});

/** A sandbox holds these in check. It cannot tell wanted deleting or publishing from unwanted. */
const CONFINED: readonly Risk[] = ["code", "inline", "network", "unclear"];

function whyAutoAsks(
  { risks, env, unconfined, program }: Run,
  { sandboxed, intent, host }: Context,
): string | undefined {
  if (sandboxed && !unconfined) return inWords(risks.filter((risk) => !CONFINED.includes(risk)));
  const inTemp =
    sandboxed && program === "git" && intent.effects.some((each) => "path" in each && isScratch(host, each.path.real));
  if (inTemp) return "may obey settings that confined code left in the temp folder";
  const variables = env?.map((entry) => entry.split("=", 1)[0]).join(", ");
  return inWords(risks) ?? (variables && `sets ${variables}, which can change what it does`);
}

const inWords = (risks: readonly Risk[]) => risks.map((risk) => RISKS[risk]).join(", ") || undefined;

/** `auto` asks if there is a reason to, and otherwise allows. */
export function findingOf(effect: Finding["effect"], surface: string, rule: Rule, why: string | undefined): Finding {
  const auto = rule.action === "auto";
  const action = rule.action === "auto" ? (why ? "ask" : "allow") : rule.action;
  return { effect, surface, action, rule, why: auto ? why : undefined, grant: undefined };
}

const matcherOf = remembered(({ pattern }: Rule) => wildcard(pattern));

export function judgeUse(use: Use, context: Context): Finding | undefined {
  const { policy } = context;
  const { specific, catchAll } = surfaceOf(policy, use.surface);
  const rule =
    firstMatch(specific, (each) => use.targets.some(matcherOf(each)), defaultOf(policy, use.surface)) ?? catchAll;
  if (use.passive && (!rule || (isCatchAll(rule) && /^(mcp|skill)$/.test(use.surface)))) return undefined;
  return findingOf(use, use.surface, rule ?? ruleOfCarrier(use, context) ?? fallbackOf(policy), inWords(use.risks));
}

/** Where no `mcp` rule speaks, a rule for the name of the tool that carries the call does. */
function ruleOfCarrier(use: Use, { intent, policy }: Context): Rule | undefined {
  const [carrier] = intent.effects;
  return use.surface === "mcp" && carrier?.kind === "use" ? surfaceOf(policy, carrier.surface).catchAll : undefined;
}
