// What the model is told when a call does not run: which rule stopped which part, and what it may do instead.

import type { Answer, Request } from "../authority/request.ts";
import { type Run, shown } from "../intent/effects.ts";
import { quote } from "../intent/quote.ts";
import type { Finding } from "../policy/types.ts";
import { clip, describeFinding } from "../policy/wording.ts";
import { shortRule } from "./short-paths.ts";

/** Scripts and front ends know a refusal by this beginning. */
export const REFUSAL = "[pi-permission-system]";
const MAX_PARTS = 5;
const NO_WAY_ROUND = "Do not try to reach the same result another way. Go on without it, or ask the user.";
const HEED_REASON = "Unless the reason names another way, go on without it or ask the user.";

export function refusalOf({ verdict }: Request, answer?: Answer): string {
  const stopped = verdict.findings.filter(({ action }) => action === verdict.action);
  const parts = stopped
    .slice(0, MAX_PARTS)
    .map((finding) => `- ${describeFinding({ ...finding, rule: shortRule(finding.rule) })}`);
  if (stopped.length > MAX_PARTS) parts.push(`- and ${stopped.length - MAX_PARTS} more`);
  const given = answer?.kind === "deny" ? answer.reason : undefined;
  const reasons = distinct([given, ...stopped.map(({ rule }) => rule.reason)]);
  return [
    `${REFUSAL} ${headingOf(answer)}`,
    ...parts,
    ...adviceOf(stopped, answer, reasons.length > 0),
    ...reasons.map((reason) => `Reason: ${reason}${/[.!?]$/.test(reason) ? "" : "."}`),
  ].join("\n");
}

const distinct = (texts: (string | undefined)[]) =>
  [...new Set(texts.flatMap((text) => text || []))].slice(0, MAX_PARTS);

function headingOf(answer: Answer | undefined): string {
  if (answer?.by === "unavailable") return "The call did not run: it needs approval, and nobody can be asked.";
  if (answer?.by === "unanswered") return "The call did not run: it needs approval, and the question was not answered.";
  if (answer?.by === "authorizer") return `The call did not run: ${answer.link} denied it.`;
  return answer ? "The call did not run: the user denied it." : "The call did not run: a rule denies it.";
}

function adviceOf(stopped: Finding[], answer: Answer | undefined, hasReason: boolean): string[] {
  if (answer?.by === "unavailable") {
    const rules = distinct(stopped.map(allowingRule));
    return rules.length > 0 ? [`The user can allow it under "permission" in the config: ${rules.join(", ")}`] : [];
  }
  const advice = distinct(stopped.map((finding) => finding.advice));
  if (advice.length > 0 || answer?.by === "unanswered") return advice;
  if (!hasReason) return [NO_WAY_ROUND];
  // Whoever answers with a reason says what to do. A rule's reason may only say why.
  return answer ? [] : [HEED_REASON];
}

/** A rule is matched by spelling and a grant by meaning, so a grant's text serves only if the command begins with it. */
function commandRule({ words, plain = words, env = [] }: Run, granted: string): string {
  const line = shown([...env, ...plain].map(quote).join(" ")).replaceAll("…", "*");
  return granted.endsWith(" *") && `${line} `.startsWith(granted.slice(0, -1))
    ? granted
    : clip(line, 200).replace(/…$/, "*");
}

function allowingRule({ effect, grant }: Finding): string | undefined {
  if (!grant) return undefined;
  const pattern = effect.kind === "run" ? commandRule(effect, grant.pattern) : grant.pattern;
  const patterns = grant.match === "under" ? [pattern.slice(0, -2), pattern] : [pattern];
  return `${JSON.stringify(grant.surface)}: { ${patterns.map((each) => `${JSON.stringify(each)}: "allow"`).join(", ")} }`;
}
