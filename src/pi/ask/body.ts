// The request as `label : value` lines. Web front ends parse them, so the labels and their order are fixed.

import type { Request } from "../../authority/request.ts";
import { shown } from "../../intent/effects.ts";
import type { Grant } from "../../policy/types.ts";
import { clip, describeFinding, describeGrant, visible } from "../../policy/wording.ts";
import { askedFindings, type PromptSettings, subjectOf } from "./prompt.ts";

type Field = { label: string; value: string };

/** How many findings or grants are spelled out. */
const LISTED = 5;

export function bodyOf(request: Request, grants: Grant[], settings: PromptSettings): string {
  const { call, verdict, agent, subagent } = request;
  const asked = askedFindings(request);
  const first = asked[0];
  const fields: Field[] = [];
  const add = (label: string, value: string | undefined) => value && fields.push({ label, value });
  const [subjectLabel, subject] = subjectOf(request, first);
  const input = verdict.command === undefined ? inputOf(request) : undefined;
  const outside = asked.find(({ surface }) => surface.startsWith("external_directory"))?.effect;
  add(subagent ? "subagent" : "agent", line(agent ?? subagent?.sessionId));
  add("tool", line(call.tool));
  add("surface", line(first?.surface));
  add("rule", line(first?.rule.pattern));
  add(subjectLabel, subject && bounded(subject, settings));
  add("input", input && bounded(input, settings));
  add("working directory", line(call.cwd ?? (subagent && request.cwd)));
  if (outside && "path" in outside) add("external path", line(shown(outside.path.real)));
  for (const { effect } of asked) if (effect.kind === "use") add("note", line(effect.note));
  add("why", listed(asked, describeFinding));
  add(
    "approval covers",
    listed(grants, (grant) => describeGrant(grant, settings.promptFieldMaxWidth)),
  );
  return aligned(fields);
}

const line = (value: string | undefined) => value && visible(clip(value, 1000));

/** The arguments, unless the `path` line says it all. */
function inputOf({ call: { input } }: Request): string | undefined {
  return Object.keys(input).some((key) => key !== "path") ? JSON.stringify(input) : undefined;
}

function bounded(value: string, { promptFieldMaxWidth, promptMaxRows }: PromptSettings): string {
  if (value.length <= promptFieldMaxWidth && !value.includes("\n")) return visible(value);
  const rows = value.slice(0, promptFieldMaxWidth).split("\n", Math.ceil(promptMaxRows / 2));
  const hidden = value.length - rows.join("\n").length;
  const text = rows.map(visible).join("\n");
  return hidden > 0 ? `${text}… (${hidden} more characters)` : text;
}

function listed<Item>(items: Item[], describe: (item: Item) => string): string {
  const rows = items.slice(0, LISTED).map((item) => describe(item));
  if (items.length > LISTED) rows.push(`and ${items.length - LISTED} more`);
  return rows.join("\n");
}

function aligned(fields: Field[]): string {
  let width = 0;
  for (const { label } of fields) width = Math.max(width, label.length);
  let body = "";
  for (const { label, value } of fields) {
    body += `\n${label.padEnd(width)} : ${value.includes("\n") ? value.replaceAll("\n", "\n".padEnd(width + 4)) : value}`;
  }
  return body.slice(1);
}
