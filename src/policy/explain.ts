// A verdict as lines of text, for `tollgate explain` and `/tollgate explain`.

import type { Action, Finding, Grant, Verdict } from "./types.ts";
import { ANSWERERS, clip, describeEffect, describeGrant, describeRule, visible } from "./wording.ts";

export type Tone = Action | "strong" | "faint";
export type Paint = (tone: Tone, text: string) => string;

const PART_LENGTH = 200;
const MAX_FINDINGS = 100;
const STRICTEST_FIRST: readonly Action[] = ["deny", "ask", "allow"];
const MEANING = { allow: "it runs with no question", ask: "it needs your approval", deny: "it is refused" };

/** An action in its colour, padded so that what follows it lines up. */
export const badge = (action: Action, paint: Paint): string => paint(action, action.padEnd(5));

const startOf = ({ effect }: Finding) => effect.span?.[0] ?? -1;

export function explain({ action, command, findings, grants }: Verdict, paint: Paint): string[] {
  const ranked = STRICTEST_FIRST.flatMap((each) => findings.filter((finding) => finding.action === each));
  const kept = new Set(ranked.slice(0, MAX_FINDINGS));
  const parts = Map.groupBy(
    findings.filter((finding) => kept.has(finding)).sort((a, b) => startOf(a) - startOf(b)),
    ({ effect: { span } }) => (span && command?.slice(...span)) ?? "",
  );
  const lines = [`${paint(action, action)}: ${MEANING[action]}`];
  for (const [part, own] of parts) {
    lines.push("", ...(part ? [paint("strong", visible(clip(part, PART_LENGTH)))] : []), ...partLines(own, paint));
  }
  if (findings.length === 0) lines.push("", "It does nothing that needs a rule.");
  if (findings.length > kept.size) lines.push("", `${findings.length - kept.size} more findings are not shown.`);
  const offered = grants.slice(0, MAX_FINDINGS).map((grant) => `  ${describeGrant(grant)}`);
  return offered.length > 0 ? [...lines, "", "A lasting approval would cover:", ...offered] : lines;
}

/** One effect meets several surfaces. Those that say the same are shown once, and the fallback's allow only alone. */
function partLines(findings: Finding[], paint: Paint): string[] {
  const isRoutine = ({ action, answeredBy, rule }: Finding) =>
    action === "allow" && !answeredBy && rule.surface === "*";
  const decided = new Set(
    findings.filter((finding) => !isRoutine(finding)).map(({ effect }) => describeEffect(effect)),
  );
  const telling = findings.filter((finding) => !isRoutine(finding) || !decided.has(describeEffect(finding.effect)));
  const blocks = telling.map((finding) => {
    const why = finding.why ? `: ${visible(finding.why)}` : "";
    const causes = causesOf(finding).map((cause) => `\n        ${paint("faint", cause)}`);
    return `  ${badge(finding.action, paint)} ${describeEffect(finding.effect)}${why}${causes.join("")}`;
  });
  return [...new Set(blocks)].flatMap((block) => block.split("\n"));
}

function causesOf({ rule, answeredBy, grant, advice }: Finding): string[] {
  const approved = answeredBy === "grant" && grant ? ` to ${describeGrant(grant)}` : "";
  return [
    answeredBy ? `by ${ANSWERERS[answeredBy]}${approved}, over ${describeRule(rule)}` : `by ${describeRule(rule)}`,
    ...(rule.reason ? [`Reason: ${visible(rule.reason)}`] : []),
    ...(advice ? [visible(advice)] : []),
  ];
}

/** `run npm test * (in /srv/app)`. */
export const describeApproval = (approval: Grant & { project?: string }): string =>
  `${describeGrant(approval)} (${approval.project === undefined ? "everywhere" : `in ${visible(approval.project)}`})`;
