// A request in the shapes that listeners and links expect.

import type {
  AuthorizerDetails,
  Forwarding,
  PermissionCheckResult,
  PermissionUiPromptEvent,
  PromptPayload,
  PromptRequest,
} from "../../api.ts";
import { PATH_SURFACE } from "../../authority/parts.ts";
import type { Request } from "../../authority/request.ts";
import { type Effect, shown } from "../../intent/effects.ts";
import { rememberedByText } from "../../intent/memo.ts";
import type { Finding, Grant } from "../../policy/types.ts";
import { clip, describeEffect, describeFinding, describeGrant, visible } from "../../policy/wording.ts";
import { askedFindings, offeredGrants, subjectOf } from "../ask/prompt.ts";

const MAX_PREVIEW = 1000;
const MAX_EVIDENCE = 20;

/** Listeners compare with `path` and `external_directory`, which have no direction. */
export const familyOf = rememberedByText((surface) => surface.replace(PATH_SURFACE, "$1"), 1000);

export function originOf({ rule, answeredBy }: Pick<Finding, "rule" | "answeredBy">): PermissionCheckResult["origin"] {
  if (answeredBy === "grant") return "session";
  return answeredBy === "yolo" ? "yolo" : rule.origin;
}

export const forwardingOf = ({ agent, subagent }: Request): Forwarding | undefined =>
  subagent && { requesterAgentName: agent ?? null, requesterSessionId: subagent.sessionId };

export const subjectText = (request: Request, finding: Finding | undefined): string =>
  subjectOf(request, finding)[1] ?? request.call.tool;

/** A link that reviews paths must find them, whatever else the call asks for. */
function leadingAsk(request: Request): Finding {
  const asked = askedFindings(request);
  if (asked.length === 1) return asked[0] as Finding;
  const on = (family: string) => asked.find(({ surface }) => familyOf(surface) === family);
  return on("external_directory") ?? on("path") ?? (asked[0] as Finding);
}

/** A shell under another name counts as `bash`. */
const toolOf = ({ call, verdict }: Request) =>
  verdict.command === undefined || call.tool === "powershell" ? call.tool : "bash";

function promptRequestOf(request: Request, finding: Finding): PromptRequest {
  const { agent, subagent, call } = request;
  const { effect, surface, rule } = finding;
  const toolName = toolOf(request);
  return {
    requester: { agentName: agent ?? null, forwarded: Boolean(subagent), sessionId: subagent?.sessionId ?? null },
    surface: familyOf(surface),
    value: subjectText(request, finding),
    toolName,
    invokedToolName: toolName === call.tool ? null : call.tool,
    matchedPattern: rule.pattern,
    commandContext: null,
    executedUnit: effect.kind === "run" ? shown(effect.words.join(" ")) : null,
    matchedSpelling: null,
    decidingPath:
      "path" in effect
        ? { path: effect.path.real, effect: effect.kind === "write" ? "write" : "read", effectSource: "tollgate" }
        : null,
  };
}

export function promptEventOf(request: Request): PermissionUiPromptEvent {
  const { id, source, agent, subagent } = request;
  const finding = leadingAsk(request);
  const name = agent && `${subagent ? "Subagent" : "Agent"} '${visible(clip(agent, 100))}'`;
  const who = name ?? (subagent ? "A subagent" : "Current agent");
  return {
    requestId: id,
    source,
    surface: finding.surface === "skill" ? "skill" : toolOf(request),
    value: subjectText(request, finding),
    agentName: agent ?? null,
    message: `${who} requested permission to ${describeEffect(finding.effect)}.`,
    forwarding: forwardingOf(request) ?? null,
    request: promptRequestOf(request, finding),
  };
}

function kindOf({ subagent, verdict }: Request, surface: string): string {
  if (subagent) return "forwarded";
  if (surface === "external_directory" && verdict.command !== undefined) return "bash_external_directory";
  return /^(bash|mcp|skill|path|external_directory)$/.test(surface) ? surface : "tool";
}

function payloadOf(request: Request, prompt: PromptRequest): PromptPayload {
  const asked = askedFindings(request).slice(0, MAX_EVIDENCE);
  return {
    kind: kindOf(request, prompt.surface),
    request: prompt,
    evidence: asked.map((finding) => ({ label: "why", text: describeFinding(finding), detail: null })),
    annotations: [],
  };
}

function spellingsOf(effect: Effect): string[] {
  if ("path" in effect) return [effect.path.absolute, effect.path.written, effect.path.real];
  if (effect.kind === "run") return [shown(effect.words.join(" "))];
  return effect.kind === "use" ? effect.targets : [];
}

function approvalOf(grants: Grant[]): Pick<AuthorizerDetails, "sessionApproval" | "sessionLabel"> {
  const [first] = grants;
  if (!first) return {};
  return {
    sessionLabel: `Yes, ${grants.map((grant) => describeGrant(grant)).join(", ")} for this session`,
    sessionApproval: {
      surface: familyOf(first.surface),
      patterns: grants.filter(({ surface }) => surface === first.surface).map(({ pattern }) => pattern),
      grants: grants.map(({ surface, pattern }) => ({ surface, pattern })),
    },
  };
}

export function detailsOf(request: Request, preview?: string): Omit<AuthorizerDetails, "mayAllow" | "signal"> {
  const { call, verdict, cwd, toolCallId } = request;
  const { request: prompt, ...event } = promptEventOf(request);
  const { effect, surface } = leadingAsk(request);
  const alike = askedFindings(request).filter((finding) => familyOf(finding.surface) === prompt.surface);
  const path = "path" in effect ? effect.path : undefined;
  const target = effect.kind === "use" ? effect.targets[0] : undefined;
  return {
    ...event,
    ...approvalOf(offeredGrants(request)),
    forwarding: forwardingOf(request),
    toolCallId,
    toolName: toolOf(request),
    skillName: surface === "skill" ? target : undefined,
    target: surface === "mcp" ? target : undefined,
    path: path?.written,
    command: verdict.command,
    toolInputPreview: preview ?? clip(JSON.stringify(call.input), MAX_PREVIEW),
    accessIntent: {
      surface: prompt.surface,
      matchValues: [...new Set(alike.flatMap((finding) => spellingsOf(finding.effect)))],
      boundaryValue: path?.real ?? null,
    },
    payload: payloadOf(request, prompt),
    call,
    verdict,
    cwd,
  };
}
