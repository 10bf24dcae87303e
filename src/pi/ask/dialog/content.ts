// What the dialog says about a request: the call, who makes it, why it is asked and what would be granted.

import { homedir } from "node:os";
import { sep } from "node:path";
import type { Request } from "../../../authority/request.ts";
import { type Span, shown } from "../../../intent/effects.ts";
import type { Finding, Grant } from "../../../policy/types.ts";
import { clip, describeEffect, describeGrant, describeRule, visible } from "../../../policy/wording.ts";
import { askedFindings, subjectOf } from "../prompt.ts";
import { type Canvas, diff, highlighted, labelled, type Section } from "./text.ts";

export type Content = { request: Request; change?: string[]; fieldWidth: number };

const MOST_LISTED = 200;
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

export function reasonSections({ request, fieldWidth }: Content, canvas: Canvas): Section[] {
  const { agent, subagent, call, cwd } = request;
  const field = (text: string | undefined) => (text ? [visible(clip(text, fieldWidth))] : []);
  const folder = call.cwd ?? (subagent && cwd);
  const reasons = listed(askedFindings(request), (finding) => reasonFor(finding, fieldWidth, canvas));
  return [
    labelled("from", field(subagent ? `subagent ${agent ?? subagent.sessionId}` : agent && `agent ${agent}`), canvas),
    labelled("in", field(folder && fromHome(folder)), canvas),
    labelled("why", reasons, canvas),
  ];
}

export function grantSection(grants: Grant[], { fieldWidth }: Content, canvas: Canvas): Section {
  const described = (grant: Grant) =>
    canvas.theme.fg(grant.sessionOnly ? "warning" : "accent", describeGrant(grant, fieldWidth));
  return labelled("grant", listed(grants, described), canvas);
}

function reasonFor({ effect, rule, why, guarded }: Finding, fieldWidth: number, { theme }: Canvas): string {
  const said = [why, rule.reason, effect.kind === "use" && effect.note, guarded && "asked every time"];
  const reasons = said.flatMap((text) => (text ? visible(clip(text, fieldWidth)) : []));
  // Where `auto` gives its reason, naming the rule adds nothing.
  if (!why || rule.action !== "auto")
    reasons.push(theme.fg("muted", describeRule({ ...rule, file: rule.file && fromHome(rule.file) })));
  const length = effect.kind === "run" ? EFFECT_LENGTH : fieldWidth;
  return [describeEffect(effect, length), ...reasons].join(theme.fg("dim", " · "));
}

function listed<Item>(items: Item[], describe: (item: Item) => string): string[] {
  const lines = [...new Set(items.slice(0, MOST_LISTED).map(describe))];
  return items.length > MOST_LISTED ? [...lines, `and ${items.length - MOST_LISTED} more`] : lines;
}

const fromHome = (path: string) => (path.startsWith(homedir() + sep) ? `~${path.slice(homedir().length)}` : path);
