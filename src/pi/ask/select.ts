// Asking through `select()` and `input()`, for RPC clients. They match on these labels.

import type { ExtensionUIDialogOptions } from "@earendil-works/pi-coding-agent";
import type { Answer, Request } from "../../authority/request.ts";
import { shown } from "../../intent/effects.ts";
import type { Grant } from "../../policy/types.ts";
import { clip, visible } from "../../policy/wording.ts";
import { bodyOf } from "./body.ts";
import {
  ALLOWED,
  canBeSaved,
  DENIED,
  granting,
  inBothDirections,
  offeredGrants,
  type Prompt,
  soleDirection,
  titleOf,
} from "./prompt.ts";

const WITH_REASON = "No, provide reason";
const LABEL_LENGTH = 200;

export async function askBySelect(request: Request, { ctx, settings, signal }: Prompt): Promise<Answer> {
  const title = titleOf(request);
  const grants = offeredGrants(request);
  const answers = answersByLabel(request, grants);
  const options: ExtensionUIDialogOptions = { signal, blockedKind: "permission", timeout: settings.promptTimeoutMs };
  const label = await ctx.ui.select(`${title}\n${bodyOf(request, grants, settings)}`, [...answers.keys()], options);

  if (label === WITH_REASON) {
    const question = `${title}\nShare why this request was denied (optional).`;
    const reply = await ctx.ui.input(question, "Reason shown back to the agent", options);
    // A client may send any JSON.
    const reason = typeof reply === "string" && reply.trim();
    return reason ? { ...DENIED, reason } : DENIED;
  }

  const answer = answers.get(label ?? "No") ?? DENIED;
  if (!request.subagent || answer.kind === "deny" || answer.remember?.lifetime !== "session") return answer;
  const scopes = scopeLabels(request, grants);
  const scope = (await ctx.ui.select(`${title}\nApply this session grant to:`, scopes, options)) ?? scopes[0];
  if (scope === scopes[0]) return granting(answer.remember.grants, "subagent");
  return scope === scopes[1] ? answer : DENIED;
}

function answersByLabel(request: Request, grants: Grant[]): Map<string, Answer> {
  const answers = new Map<string, Answer>([["Yes", ALLOWED]]);
  if (grants.length > 0) answers.set(sessionLabel(request, grants), granting(grants, "session"));
  if (soleDirection(grants)) {
    const label = `Yes, allow reads and writes to ${targetOf(grants, "paths")} for this session`;
    answers.set(label, granting(inBothDirections(grants), "session"));
  }
  answers.set("No", DENIED).set(WITH_REASON, DENIED);
  if (canBeSaved(grants)) {
    answers.set("Yes, always in this project", granting(grants, "project"));
    answers.set("Yes, always and everywhere", granting(grants, "everywhere"));
  }
  return answers;
}

function sessionLabel({ subagent }: Request, grants: Grant[]): string {
  const subject = pathSubject(grants) ?? (subagent ? undefined : toolSubject(grants));
  const label = subject ? `Yes, allow ${subject} for this session` : "Yes, for this session";
  return canBeSaved(grants) ? label : `${label} (this allows any code)`;
}

function pathSubject(grants: Grant[]): string | undefined {
  if (!grants.every(({ surface }) => /^(path|external_directory)(_read|_write)?$/.test(surface))) return undefined;
  const direction = soleDirection(grants);
  return `${direction ? `${direction}s` : "access"} to ${targetOf(grants, "paths")}`;
}

function toolSubject(grants: Grant[]): string | undefined {
  const [grant] = grants;
  if (!grant || grants.length > 1 || grant.surface === "skill") return undefined;
  if (grant.surface === "mcp") return `mcp tool ${quoted(grant.pattern)}`;
  if (grant.pattern === "*" && grant.surface !== "bash") return `tool ${quoted(grant.surface)}`;
  return `${visible(grant.surface)} ${quoted(grant.pattern)}`;
}

function scopeLabels({ agent }: Request, grants: Grant[]): string[] {
  const surfaces = [...new Set(grants.map(({ surface }) => visible(surface)))].join(", ");
  return [
    agent ? `This subagent ('${visible(agent)}') only` : "This subagent only",
    `The whole session — allow ${surfaces} ${targetOf(grants, "patterns")} for parent and all subagents`,
  ];
}

function targetOf(grants: Grant[], plural: string): string {
  const patterns = [...new Set(grants.map(({ pattern }) => pattern))];
  return patterns.length === 1 ? quoted(patterns.join()) : `${patterns.length} ${plural}`;
}

const quoted = (pattern: string) => `"${visible(shown(clip(pattern, LABEL_LENGTH)))}"`;
