// What the review log says of a call. Redaction comes afterwards, for all fields alike.

import type { Answer, Request } from "../authority/request.ts";
import { type Effect, shown } from "../intent/effects.ts";
import type { Finding } from "../policy/types.ts";
import { inputWithoutContents, unlessBulky } from "./contents.ts";
import { decidingFinding, type Outcome } from "./outcome.ts";

export type Fields = Readonly<Record<string, unknown>>;

/** As much of a request as exists when the gate fails. */
export type PartialRequest = Partial<Request>;

const MAX_LISTED = 20;
const MAX_WORDS = 100;
const LONGEST_WORD = 2000;

/** Quoted as in a shell, so that a reader and the redaction see where a word ends. */
function quoted(word: string): string {
  const text = shown(unlessBulky(word, LONGEST_WORD));
  if (/^[^\s"'`;|&<>()\\]+$/.test(text)) return text;
  const name = /^[\w.-]+=/.exec(text)?.[0] ?? "";
  return `${name}'${text.slice(name.length).replaceAll("'", String.raw`'\''`)}'`;
}

function valueOfEffect(effect: Effect): string {
  if (effect.kind === "use") return effect.targets.find((target) => target !== "*") ?? effect.surface;
  if (effect.kind === "unknown") return effect.why;
  if (effect.kind !== "run") return shown(effect.path.real);
  return effect.words.slice(0, MAX_WORDS).map(quoted).join(" ") + (effect.words.length > MAX_WORDS ? " …" : "");
}

function findingFields({ effect, surface, action, rule, why, answeredBy }: Finding): Fields {
  const via = effect.kind === "run" && effect.via.length > 0 ? effect.via.slice(0, MAX_LISTED) : undefined;
  return { kind: effect.kind, value: valueOfEffect(effect), via, surface, action, rule, why, answeredBy };
}

const rankOf = ({ action, answeredBy }: Finding) => ({ deny: 0, ask: 1, allow: answeredBy ? 2 : 3 })[action];

const textOf = (value: unknown) => (typeof value === "string" ? value : null);

function targetOn(surface: string, findings: Finding[]): string | null {
  const effect = findings.find((each) => each.effect.kind === "use" && each.effect.surface === surface)?.effect;
  return effect ? valueOfEffect(effect) : null;
}

/** Who makes the call, and with which tool. */
export function callerFields({ id, source, agent, toolCallId, call, cwd, subagent }: PartialRequest): Fields {
  return {
    requestId: id ?? null,
    source: source ?? "tool_call",
    agentName: agent ?? null,
    toolCallId: toolCallId ?? null,
    toolName: call?.tool ?? null,
    cwd,
    forwarded: subagent !== undefined,
    requesterSessionId: subagent?.sessionId ?? null,
  };
}

function subjectFields(request: Request, effect: Effect | undefined): Fields {
  const { call, verdict } = request;
  const shell = verdict.command !== undefined;
  const aliased = shell && call.tool !== "bash" && call.tool !== "powershell";
  return {
    toolName: aliased ? "bash" : call.tool,
    invokedToolName: aliased ? call.tool : null,
    skillName: targetOn("skill", verdict.findings),
    target: targetOn("mcp", verdict.findings),
    path: effect && "path" in effect ? shown(effect.path.written) : textOf(call.input.path),
    command: verdict.command ?? null,
    toolInputPreview: shell ? null : inputWithoutContents(request),
  };
}

function decidingFields(finding: Finding | undefined): Fields {
  if (!finding) return { surface: null, matchedPattern: null, origin: null, executedUnit: null, message: null };
  const { effect, surface, rule, why } = finding;
  const value = valueOfEffect(effect);
  return {
    surface,
    matchedPattern: rule.pattern,
    origin: rule.origin,
    executedUnit: effect.kind === "run" ? value : null,
    message: `${effect.kind} ${value} (${why ?? `${surface} rule ${rule.pattern}`})`,
  };
}

/** The call and its verdict, strictest findings first. */
export function requestFields(request: Request): Fields {
  const { findings } = request.verdict;
  const deciding = decidingFinding(request.verdict);
  const listed = findings.toSorted((a, b) => rankOf(a) - rankOf(b)).slice(0, MAX_LISTED);
  return {
    ...callerFields(request),
    ...subjectFields(request, deciding?.effect),
    ...decidingFields(deciding),
    commandContext: null,
    resolution: null,
    denialReason: null,
    findings: listed.map(findingFields),
    findingsOmitted: findings.length - listed.length || undefined,
  };
}

function answerFields(answer: Answer): Fields {
  if (answer.kind === "deny") return { denialReason: answer.reason ?? null };
  return { lifetime: answer.remember?.lifetime, grants: answer.remember?.grants.slice(0, MAX_LISTED) };
}

function verdictFields({ verdict }: Request): Fields {
  const deciding = decidingFinding(verdict);
  if (verdict.action === "deny") return { denialReason: deciding?.rule.reason ?? null };
  return { sessionApprovalPattern: deciding?.answeredBy === "grant" ? deciding.grant?.pattern : undefined };
}

export function settledFields(request: Request, answer: Answer | undefined, outcome: Outcome): Fields {
  return {
    ...requestFields(request),
    resolution: outcome.resolution,
    decidedBy: { kind: outcome.decidedBy, name: answer?.link },
    ...(answer ? answerFields(answer) : verdictFields(request)),
  };
}
