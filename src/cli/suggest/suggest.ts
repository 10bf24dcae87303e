// `tollgate suggest`: replays past sessions, to propose rules or to show what a new config would change.

import { existsSync } from "node:fs";
import { setFlagsFromString } from "node:v8";
import { decidingFinding } from "../../audit/outcome.ts";
import type { Effect } from "../../intent/effects.ts";
import type { Situation } from "../../policy/context.ts";
import { judge } from "../../policy/decide.ts";
import type { Action, Finding, Verdict } from "../../policy/types.ts";
import { clip, describeEffect, describeRule, visible } from "../../policy/wording.ts";
import { existing, type GateOptions, hostAt } from "../gate.ts";
import { counted, paint, report, toJson } from "../output.ts";
import { type Chosen, choose, keyOf } from "./choose.ts";
import { type Proposal, proposalFor } from "./proposals.ts";
import { onceEach, situations, tally } from "./replay.ts";
import { type PastCall, pastCalls, sessionFiles, sessionFolder, type Totals } from "./sessions.ts";

type Options = GateOptions & { since?: number; limit: number };
type Result = { data: object; lines: string[] };
type Flip = { from: Action; to: Action; rule: string; example: string };

const MAX_GROUPS = 10_000;
const EXAMPLE_LENGTH = 100;

/** The rules that would all be needed to let a call through unasked. None if one of them must not be proposed. */
function needsOf(verdict: Verdict, situation: Situation): Proposal[] {
  const needs = new Map<string, Proposal>();
  for (const finding of verdict.findings.filter(({ action }) => action === "ask")) {
    const proposal = proposalFor(finding, verdict, situation);
    if (!proposal) return [];
    needs.set(keyOf(proposal), proposal);
  }
  // A part of a string keeps all of the string alive, and a copy does not.
  return structuredClone([...needs.keys()].sort().flatMap((key) => needs.get(key) ?? []));
}

function configLines(rules: Chosen[]): string[] {
  const surfaces = [...Map.groupBy(rules, ({ surface }) => surface)];
  const comma = (index: number, { length }: unknown[]) => (index < length - 1 ? "," : "");
  return surfaces.flatMap(([surface, own], at) => [
    `  ${toJson(surface)}: {`,
    ...own.map(({ patterns, action, asks }, index) => {
      const entries = patterns.map((pattern) => `${toJson(pattern)}: "${action}"`).join(", ");
      const gain = asks > 0 ? counted(asks, "ask") : "needed together with another rule";
      return `${`    ${entries}${comma(index, own)}`.padEnd(48)} ${paint("faint", `// ${gain}`)}`;
    }),
    `  }${comma(at, surfaces)}`,
  ]);
}

function propose(calls: Iterable<PastCall>, options: Options): Result {
  const situationOf = situations(options);
  const outcomeOf = onceEach((past) => {
    const situation = situationOf(past);
    const verdict = judge(past.call, situation);
    return verdict.action === "ask" ? needsOf(verdict, situation) : verdict.action;
  });
  const verdicts = { allow: 0, ask: 0, deny: 0 };
  const needs = tally<Proposal[]>(MAX_GROUPS);
  for (const past of calls) {
    const outcome = outcomeOf(past);
    verdicts[Array.isArray(outcome) ? "ask" : outcome]++;
    if (Array.isArray(outcome) && outcome.length > 0) needs.add(outcome.map(keyOf).join("\n"), outcome);
  }
  const rules = choose(needs.ranked(), options.limit);
  const removed = rules.reduce((sum, { asks }) => sum + asks, 0);
  const advice = [
    `${counted(rules.length, "rule")} would remove ${removed.toLocaleString("en")} of the ${counted(verdicts.ask, "ask")}:`,
    "",
    ...configLines(rules),
    "",
    `Add those that you agree with under "permission". In each surface, put them right after "*"`,
    "and before your other rules, because the last match wins.",
    ...(rules.some(({ surface, action }) => surface === "bash" && action === "allow")
      ? ["An allowed build or test runs the project's code, which the agent can edit."]
      : []),
  ];
  const lines = [
    `Today's rules give: ${Object.entries(verdicts)
      .map(([action, count]) => `${count.toLocaleString("en")} ${action}`)
      .join(", ")}.`,
    "",
    ...(rules.length > 0
      ? advice
      : ["There is no rule to propose: no ask recurs that a narrow, safe rule would remove."]),
  ];
  return { data: { verdicts, removed, rules }, lines };
}

/** An allow has many findings. The one that matters is about what the other policy stops. */
function causeOf(before: Verdict, after: Verdict): Finding | undefined {
  if (after.action !== "allow") return decidingFinding(after);
  const about = ({ surface, effect }: Finding) => `${surface} ${describeEffect(effect)}`;
  const stopped = before.findings.filter(({ action }) => action === before.action).map(about);
  return after.findings.find((finding) => stopped.includes(about(finding)));
}

function flipOf(before: Verdict, after: Verdict): Flip | undefined {
  if (before.action === after.action) return undefined;
  const cause = causeOf(before, after);
  const rule = cause?.answeredBy === "yolo" ? "yoloMode" : cause ? describeRule(cause.rule) : "no rule";
  const { effect } = cause ?? decidingFinding(before) ?? {};
  const example = clip(after.command ?? describeEffect(effect as Effect), EXAMPLE_LENGTH);
  return structuredClone({ from: before.action, to: after.action, rule, example });
}

function compare(calls: Iterable<PastCall>, options: Options): Result {
  const [today, changed] = [situations({ ...options, config: undefined }), situations(options)];
  const flipFor = onceEach((past) => flipOf(judge(past.call, today(past)), judge(past.call, changed(past))));
  const groups = tally<Flip>(MAX_GROUPS);
  let [total, flipped] = [0, 0];
  for (const past of calls) {
    const flip = flipFor(past);
    total++;
    if (!flip) continue;
    flipped++;
    groups.add(`${flip.from} ${flip.to} ${flip.rule}`, flip);
  }
  const flips = groups.ranked().map(({ value, count }) => ({ ...value, count }));
  const hidden = flips.length - options.limit;
  const lines = [
    `${visible(options.config ?? "")} would flip ${flipped.toLocaleString("en")} of ${counted(total, "verdict")}.`,
    ...flips
      .slice(0, options.limit)
      .flatMap(({ from, to, rule, example, count }) => [
        "",
        `${paint(from, from)} → ${paint(to, to)}: ${counted(count, "call")}, by ${rule}`,
        `  ${paint("faint", `such as: ${visible(example)}`)}`,
      ]),
    ...(hidden > 0 ? ["", `--limit ${flips.length} shows ${counted(hidden, "more group")}.`] : []),
  ];
  return { data: { calls: total, flipped, flips }, lines };
}

/** Left alone, V8 lets garbage grow to several times what a replay keeps. */
function keepHeapSmall(): void {
  setFlagsFromString("--semi-space-growth-factor=1");
  setFlagsFromString("--heap-growing-percent=50");
}

export function suggest(paths: string[], options: Options): Promise<number> {
  keepHeapSmall();
  const host = hostAt(options.cwd);
  if (options.config !== undefined) existing(options.config, "file");
  const places = paths.length > 0 ? paths : [sessionFolder(host)];
  const files = [...new Set((paths.length > 0 ? paths : places.filter(existsSync)).flatMap(sessionFiles))];
  const totals: Totals = { sessions: 0, bytes: 0, damagedLines: 0, skippedFiles: 0 };
  const project = options.cwd === undefined ? undefined : host.project.absolute;
  const calls = pastCalls(files, { project, since: options.since }, totals);
  const { data, lines } = (options.config === undefined ? propose : compare)(calls, options);
  const { sessions, bytes, damagedLines, skippedFiles } = totals;
  const skipped = [
    ...(damagedLines > 0 ? [`Skipped ${counted(damagedLines, "damaged line")}.`] : []),
    ...(skippedFiles > 0 ? [`Skipped ${counted(skippedFiles, "file")} that could not be read as a session.`] : []),
  ];
  const text = () =>
    sessions === 0
      ? [visible(`No sessions${project ? ` of ${project}` : ""} were found in ${places.join(", ")}.`), ...skipped]
      : [`Replayed ${counted(sessions, "session")} (${(bytes / 1e6).toFixed(1)} MB).`, ...skipped, ...lines];
  return report(options.json, { ...totals, ...data }, text);
}
