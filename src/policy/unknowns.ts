// What cannot be known asks whenever a rule could apply to it.

import type { Effect, Unknown } from "../intent/effects.ts";
import type { Context } from "./context.ts";
import { autoRuleOf, directionOf } from "./files.ts";
import { mentionsGuarded } from "./guard.ts";
import { builtinRule, fallbackOf, strictestOf, strictestSpecific, surfaceOf } from "./rules.ts";
import type { Finding, Rule } from "./types.ts";

const UNPARSEABLE = builtinRule("<unparseable-bash-command>", "ask", "bash");
const LIMIT = builtinRule("<limit>", "deny", "bash");
const SELF_PROTECTION = builtinRule("<self-protection>", "ask", "path_write");

export const guardedFinding = (effect: Effect, why = "changes what configures Pi or this gate"): Finding => ({
  effect,
  surface: SELF_PROTECTION.surface,
  action: "ask",
  rule: SELF_PROTECTION,
  why,
  guarded: true,
});

export function judgeUnknown(effect: Unknown, context: Context): Finding | undefined {
  const surface = effect.of === "path" ? `path_${directionOf(effect.access ?? "read")}` : "bash";
  if (effect.of === "limit")
    return { effect, surface, action: "deny", rule: LIMIT, advice: "Split it into smaller commands." };
  const rule = strictestOf(surfacesFor(effect).flatMap((name) => rulesThatCouldApply(name, effect, context)));
  const mayHideDeny = rule?.action === "deny";
  if (effect.access === "write" && effect.word && mentionsGuarded(effect.word, context))
    return { ...guardedFinding(effect), mayHideDeny };
  if (effect.of === "syntax") return { effect, surface, action: "ask", rule: UNPARSEABLE, mayHideDeny };
  return rule && { effect, surface, action: "ask", rule, mayHideDeny };
}

function surfacesFor({ of, access, guessed }: Unknown): string[] {
  const directions = access ? [directionOf(access)] : ["read", "write"];
  const surfaces = directions.flatMap((direction) => [`path_${direction}`, `external_directory_${direction}`]);
  if (access === "write" && !guessed) surfaces.push("write", "edit");
  return of === "path" ? surfaces : ["bash", ...surfaces];
}

/** A guess meets only what the user has written: the program that it is about is judged in its own right. */
function rulesThatCouldApply(name: string, effect: Unknown, context: Context): (Rule | undefined)[] {
  const surface = surfaceOf(context.policy, name);
  const { rule: specific } = strictestSpecific(surface);
  if (effect.guessed)
    return [specific, name === "bash" || surface.catchAll?.action === "auto" ? undefined : surface.catchAll];
  const fallback = /^(path|write|edit)/.test(name) ? autoRuleOf(effect, context) : fallbackOf(context.policy);
  return [specific, surface.catchAll ?? fallback];
}
