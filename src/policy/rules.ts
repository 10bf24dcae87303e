// The rules of one surface, and the few things that are asked of any rule.

import { remembered } from "../intent/memo.ts";
import { wildcard } from "../intent/wildcard.ts";
import type { Action, Policy, Rule } from "./types.ts";

export type Surface = {
  /** The rules that name something and can still decide, the strongest first. */
  specific: readonly Rule[];
  /** The last rule that matches everything, if there is one. */
  catchAll?: Rule;
};

export const builtinRule = (pattern: string, action: Action, surface: string): Rule => ({
  surface,
  pattern,
  action,
  origin: "builtin",
});

const DEFAULT_FALLBACK = builtinRule("*", "ask", "*");

export const isCatchAll = ({ pattern }: Rule): boolean => pattern === "*" || pattern === "**";

const STRICTNESS = { allow: 0, auto: 1, ask: 2, deny: 3 };
export const isStricter = (a: Rule["action"], b: Rule["action"]): boolean => STRICTNESS[a] > STRICTNESS[b];

const indexOf = remembered((rules: readonly Rule[]) => ({
  fallback: rules.findLast(({ surface }) => surface === "*") ?? DEFAULT_FALLBACK,
  surfaces: new Map<string, Surface>(),
}));

export const fallbackOf = (policy: Policy): Rule => indexOf(policy.rules).fallback;

/** `path_read` and the other surfaces with a direction take in the rules of their bare name. */
export function surfaceOf(policy: Policy, name: string): Surface {
  const { surfaces } = indexOf(policy.rules);
  let surface = surfaces.get(name);
  if (!surface) {
    const bare = name.replace(/^(path|external_directory)_(read|write)$/, "$1");
    const rules = policy.rules.filter(({ surface: key }) => {
      return key === name || key === bare || (key !== "*" && /[*?]/.test(key) && wildcard(key)(bare));
    });
    const last = rules.findLastIndex(isCatchAll);
    surface = { specific: rules.slice(last + 1).reverse(), catchAll: rules[last] };
    surfaces.set(name, surface);
  }
  return surface;
}

/** The rule for whatever no specific rule of a surface names. */
export const defaultOf = (policy: Policy, name: string): Rule => surfaceOf(policy, name).catchAll ?? fallbackOf(policy);

/** The strongest rule that matches. `otherwise` is the one that decides if none does. */
export function firstMatch(
  rules: readonly Rule[],
  matches: (rule: Rule) => boolean,
  otherwise?: Rule,
): Rule | undefined {
  const first = rules.find(matches);
  if (!first?.mended || first.action === "deny") return first;
  const written = rules.find((rule) => !rule.mended && matches(rule));
  return (written ?? otherwise)?.action === "deny" ? written : first;
}

/** The strictest of some rules, unless they all allow. */
export function strictestOf(rules: Iterable<Rule | undefined>): Rule | undefined {
  let strictest: Rule | undefined;
  for (const rule of rules) if (rule && isStricter(rule.action, strictest?.action ?? "allow")) strictest = rule;
  return strictest;
}

export const strictestSpecific = remembered(({ specific }: Surface) => ({ rule: strictestOf(specific) }));

export const expandHome = (pattern: string, home: string): string =>
  pattern.replace(/^(~|\$HOME|\$\{HOME\})(?=$|[\\/*])/, () => home);
