// The request as `label : value` lines. Web front ends parse them, so the labels and their order are fixed.

import type { Request } from "../../authority/request.ts";
import { shown } from "../../intent/effects.ts";
import type { Grant } from "../../policy/types.ts";
import { clip, describeFinding, describeGrant, visible } from "../../policy/wording.ts";
import { askedFindings, type PromptSettings, subjectOf } from "./prompt.ts";

type Field = [label: string, value: string | undefined];

/** How many findings or grants are spelled out. */
const LISTED = 5;

export function bodyOf(request: Request, grants: Grant[], settings: PromptSettings): string {
  const { call, verdict, agent, subagent } = request;
  const asked = askedFindings(request);
  const text = (value: string | undefined) => value && bounded(value, settings);
  const [subjectLabel, subject] = subjectOf(request, asked[0]);
  const outside = asked.find(({ surface }) => surface.startsWith("external_directory"));
  return aligned([
    subagent ? ["subagent", line(agent ?? subagent.sessionId)] : ["agent", line(agent)],
    ["tool", line(call.tool)],
    ["surface", line(asked[0]?.surface)],
    ["rule", line(asked[0]?.rule.pattern)],
    [subjectLabel, text(subject)],
    ["input", verdict.command === undefined ? text(inputOf(request)) : undefined],
    ["working directory", line(call.cwd ?? (subagent && request.cwd))],
    ["external path", line(outside && "path" in outside.effect ? shown(outside.effect.path.real) : undefined)],
    ["note", line(asked.map(({ effect }) => (effect.kind === "use" ? effect.note : undefined)).find(Boolean))],
    ["why", listed(asked, describeFinding)],
    ["approval covers", listed(grants, (grant) => describeGrant(grant, settings.promptFieldMaxWidth))],
  ]);
}

const line = (value: string | undefined) => value && visible(clip(value, 1000));

/** The arguments, unless the `path` line says it all. */
function inputOf({ call: { input } }: Request): string | undefined {
  return Object.keys(input).some((key) => key !== "path") ? JSON.stringify(input) : undefined;
}

function bounded(value: string, { promptFieldMaxWidth, promptMaxRows }: PromptSettings): string {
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

function aligned(all: Field[]): string {
  const fields = all.filter(([, value]) => value);
  const width = Math.max(...fields.map(([label]) => label.length));
  const indent = "\n".padEnd(width + 4);
  return fields.map(([label, value]) => `${label.padEnd(width)} : ${value?.replaceAll("\n", indent)}`).join("\n");
}
