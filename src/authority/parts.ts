// Comparing and joining the verdicts of two policies, or of two moments.

import type { Effect } from "../intent/effects.ts";
import type { Finding, Verdict } from "../policy/types.ts";

/** The surface of a path, and then its direction if it has one. */
export const PATH_SURFACE = /^(path|external_directory)(?:_(read|write))?$/;

/** The ask that a config file raises if it does not parse, whichever session's file it is. */
export const isBrokenConfig = ({ surface }: Finding): boolean => surface === "*";

/** Equal for effects that do the same, whoever derived them. */
export function effectKey(effect: Effect): string {
  if (effect.kind === "run") return JSON.stringify(effect.words);
  if (effect.kind === "use") return `use ${effect.surface} ${effect.targets[0]}`;
  return effect.kind === "unknown" ? `unknown ${effect.of} ${effect.why}` : `${effect.kind} ${effect.path.real}`;
}

export const partKey = ({ effect, surface }: Finding): string => `${surface} ${effectKey(effect)}`;

export const asksOf = ({ findings }: Verdict): Finding[] => findings.filter(({ action }) => action === "ask");

/** Whether a verdict asks about something that the earlier ones did not. */
export function asksMore(now: Verdict, ...earlier: Verdict[]): boolean {
  const seen = new Set(earlier.flatMap(asksOf).map(partKey));
  return asksOf(now).some((finding) => !seen.has(partKey(finding)));
}

/** A verdict with more findings. The strictest wins. */
export function withFindings(verdict: Verdict, added: Finding[]): Verdict {
  if (added.length === 0) return verdict;
  const findings = [...verdict.findings, ...added];
  const action = (["deny", "ask"] as const).find((each) => findings.some(({ action }) => action === each)) ?? "allow";
  const offered = [...verdict.grants, ...added.flatMap(({ action, grant }) => (action === "ask" && grant) || [])];
  const grants = action === "ask" ? [...new Map(offered.map((grant) => [JSON.stringify(grant), grant])).values()] : [];
  return { ...verdict, action, findings, grants };
}
