// What the slash command shows: the rules in force and the latest decisions.

import { outcomeOf } from "../../audit/outcome.ts";
import type { Answer } from "../../authority/request.ts";
import type { Config } from "../../config/load.ts";
import { describeMistake } from "../../config/mistakes.ts";
import { badge, type Paint } from "../../policy/explain.ts";
import { fallbackOf } from "../../policy/rules.ts";
import type { Finding, Rule } from "../../policy/types.ts";
import { clip, describeCause, describeEffect, describeFinding, visible } from "../../policy/wording.ts";
import type { Session } from "../session.ts";
import { shortFinding } from "../short-paths.ts";

const CALL_LENGTH = 120;
const MAX_REASONS = 3;

export const onOff = (value: boolean): string => (value ? "on" : "off");

export function rulesReport({ policy, settings, mistakes }: Config, session: Session, paint: Paint): string[] {
  const keys = ["yoloMode", "permissionReviewLog", "debugLog"] as const;
  const agent = session.agent();
  const inForce = policy.rules.filter((rule) => rule.file || rule.surface !== "*" || rule === fallbackOf(policy));
  const trusted = new Set(policy.rules.map(({ file }) => file));
  const untrusted = policy.untrusted?.rules.filter(({ file }) => !trusted.has(file)) ?? [];
  return [
    // Scripts written for pi-permission-system read this line.
    `permission-system: ${keys.map((key) => `${key}=${onOff(settings[key])}`).join(", ")}`,
    ...(session.autoApprove ? [paint("ask", "Auto-approve is on for this session.")] : []),
    `Rules${agent ? ` for the agent ${visible(agent)}` : ""}. Inside a surface, the last match wins.`,
    ...ruleLines(inForce, "", paint),
    ...ruleLines(untrusted, " (not trusted, so it can only tighten)", paint),
    ...mistakes.flatMap((mistake) => ["", paint("ask", describeMistake(mistake))]),
  ];
}

function ruleLines(rules: readonly Rule[], note: string, paint: Paint): string[] {
  const sources = Map.groupBy(rules, ({ origin, file }) => (file ? `${origin}: ${visible(file)}${note}` : origin));
  return [...sources].flatMap(([source, own]) => [
    "",
    paint("strong", source),
    ...own.map(({ action, surface, pattern, line }) => {
      const label = action === "auto" ? "auto " : badge(action, paint);
      const what = surface === "*" ? "* (the fallback)" : visible(`${surface} "${pattern}"`);
      return `  ${label} ${what}${line ? paint("faint", `  line ${line}`) : ""}`;
    }),
  ]);
}

export function recentReport({ recent }: Session, paint: Paint): string[] {
  if (recent.length === 0) return ["No call has been judged in this session yet."];
  return ["The latest decisions, newest last", ...recent.flatMap((decision) => decisionLines(decision, paint))];
}

function decisionLines({ request, answer }: Session["recent"][number], paint: Paint): string[] {
  const { call, verdict } = request;
  const { result, resolution } = outcomeOf(request, answer).decision;
  const all = verdict.findings.filter(({ action }) => action === verdict.action);
  const deciding = all.filter(({ action, answeredBy }) => answeredBy || action !== "allow");
  const project = request.subagent ? undefined : request.cwd;
  const findings = (deciding.length > 0 ? deciding : all.slice(0, 1)).map((each) => shortFinding(each, project));
  const what = verdict.command ?? (findings[0] ? describeEffect(findings[0].effect) : call.tool);
  // A part that is the whole call is not named again.
  const reasonOf = (finding: Finding) =>
    [what, `run ${what}`].includes(describeEffect(finding.effect)) ? describeCause(finding) : describeFinding(finding);
  const reasons = [...new Set(findings.map(reasonOf))].slice(0, MAX_REASONS);
  if (answer) {
    const given = answer.kind === "deny" && answer.reason ? `: ${answer.reason}` : "";
    reasons.push(visible(`${resolution.replaceAll("_", " ").replace(/ for session$/, lastingOf(answer))}${given}`));
  }
  return [
    `${badge(result, paint)} ${visible(clip(what.trim().replace(/\n.*/s, " …"), CALL_LENGTH))}`,
    ...reasons.map((reason) => `      ${paint("faint", reason)}`),
  ];
}

const LIFETIMES = {
  subagent: " for the subagent",
  session: " for this session",
  project: " for this project",
  everywhere: " everywhere",
};

const lastingOf = (answer: Answer): string =>
  answer.kind === "allow" && answer.remember ? LIFETIMES[answer.remember.lifetime] : "";
