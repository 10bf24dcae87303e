// What the dialog says about a request: the call, who makes it, why it is asked and what would be granted.

import type { Request } from "../../../authority/request.ts";
import { RISKS, type Span, shown } from "../../../intent/effects.ts";
import type { Finding, Grant, Rule } from "../../../policy/types.ts";
import { clip, describeEffect, describeGrant, describeRule, visible } from "../../../policy/wording.ts";
import { shortFinding, shortGrant, shortPath } from "../../short-paths.ts";
import { askedFindings, subjectOf } from "../prompt.ts";
import { type Canvas, diff, highlighted, labelled, type Section } from "./text.ts";

export type Content = { request: Request; change?: string[]; fieldWidth: number };

const MOST_LISTED = 200;
const MOST_BEFORE_REASON = 3;
/** The call stands above in full, so a reason only has to point at its part. */
const EFFECT_LENGTH = 48;

export function callSections({ request, change }: Content, canvas: Canvas): Section[] {
  const asked = askedFindings(request);
  const { command } = request.verdict;
  if (command !== undefined) {
    const spans = asked.map(({ effect }): Span => effect.span ?? [0, command.length]);
    return [highlighted(command, spans, "$", canvas)];
  }
  const subject = shown(subjectOf(request, asked[0])[1] ?? request.call.tool);
  const others = Object.entries(request.call.input).filter(([key, value]) => key !== "path" || value !== subject);
  const details = change ?? others.map(([key, value]) => ` ${key}: ${JSON.stringify(value)}`);
  const head = highlighted(subject, [[0, subject.length]], "", canvas);
  return details.length > 0 ? [head, diff(details, canvas)] : [head];
}

/** A subagent may work in another folder, so `./` would be ambiguous there. */
const projectOf = ({ subagent, cwd }: Request) => (subagent ? undefined : cwd);

export function reasonSections(content: Content, canvas: Canvas): Section[] {
  const { agent, subagent, call, cwd } = content.request;
  const field = (text: string | undefined) => (text ? [visible(clip(text, content.fieldWidth))] : []);
  const folder = call.cwd ?? (subagent && cwd);
  const reasons = listed(askedFindings(content.request), (findings) => reasonLines(findings, content, canvas));
  return [
    labelled("from", field(subagent ? `subagent ${agent ?? subagent.sessionId}` : agent && `agent ${agent}`), canvas),
    labelled("in", field(folder && shortPath(folder)), canvas),
    labelled("why", reasons, canvas),
  ];
}

export function grantSection(grants: Grant[], { request, fieldWidth }: Content, canvas: Canvas): Section {
  const folders = askedFindings(request).flatMap(({ effect }) => (effect.kind === "list" ? effect.path.real : []));
  const described = (grant: Grant) => {
    const text = describeGrant(shortGrant(grant, projectOf(request)), fieldWidth);
    // A grant for a folder alone shows its names, and opens no file in it.
    const exact = folders.includes(grant.pattern) ? text.replace(/^read /, "list ") : text;
    return canvas.theme.fg(grant.sessionOnly ? "warning" : "accent", exact);
  };
  return labelled(
    "grant",
    listed(grants, (some) => distinct(some.map(described))),
    canvas,
  );
}

/** Says each thing once: a part has all its reasons on one line, and parts with the same reasons share it. */
function reasonLines(asked: Finding[], { request, fieldWidth }: Content, { theme }: Canvas): string[] {
  const findings = asked.map((finding) => shortFinding(finding, projectOf(request)));
  const nameOf = ({ effect }: Finding) => describeEffect(effect, effect.kind === "run" ? EFFECT_LENGTH : fieldWidth);
  const parts = [...Map.groupBy(findings, nameOf)].map(([name, own]) => ({
    name,
    reasons: distinct(own.flatMap(reasonsOf)).map((text) => visible(clip(text, fieldWidth))),
    // Where `auto` gives its reason, naming the rule adds nothing.
    rules: own.filter(({ why, rule }) => !why || rule.action !== "auto").map(({ rule }) => rule),
  }));
  const alike = Map.groupBy(parts, ({ reasons, rules }) =>
    JSON.stringify([reasons, distinct(rules.map(describeRule))]),
  );
  const placed = ruleNamer();
  return [...alike.values()].map((group) => {
    const names = group.map(({ name }) => name).join(theme.fg("dim", ", "));
    const { reasons, rules } = group[0] as (typeof parts)[number];
    const unique = [...new Map(rules.map((rule) => [describeRule(rule), rule])).values()];
    const said = [...reasons, ...unique.map((rule) => theme.fg("muted", placed(rule)))];
    // A long list goes last, so that the reason shows when the end is cut off.
    const line = group.length > MOST_BEFORE_REASON ? [`${group.length} parts`, ...said, names] : [names, ...said];
    return line.join(theme.fg("dim", " · "));
  });
}

function reasonsOf({ effect, rule, why, guarded, uncertain }: Finding): string[] {
  const unknown = uncertain || effect.kind === "unknown";
  // A rule's own words do not say what the part does, and a grant records these risks as seen.
  const risks = "risks" in effect && !why ? effect.risks.map((risk) => RISKS[risk]).join(", ") : why;
  const note = effect.kind === "use" && effect.note;
  return [risks ?? doubtOf(effect, rule), rule.reason, note, (guarded || unknown) && "asked every time"].flatMap(
    (text) => text || [],
  );
}

const doubtOf = ({ kind }: Finding["effect"], { file, pattern }: Rule) =>
  kind === "unknown" && file && pattern !== "*" && "could match the rule";

/** Describes rules in turn, and does not name the same file twice running. */
function ruleNamer(): (rule: Rule) => string {
  let named: string | undefined;
  return (rule) => {
    const again = rule.line && rule.file === named;
    named = rule.file ?? named;
    return describeRule(again ? { ...rule, file: `line ${rule.line}`, line: undefined } : rule);
  };
}

const distinct = (texts: string[]) => [...new Set(texts)];

function listed<Item>(items: Item[], describe: (items: Item[]) => string[]): string[] {
  const lines = describe(items.slice(0, MOST_LISTED));
  return items.length > MOST_LISTED ? [...lines, `and ${items.length - MOST_LISTED} more`] : lines;
}
