// What other extensions build on. Using it never loads the gate.

import type { ToolCall } from "./intent/effects.ts";
import type { Action, Origin, Verdict } from "./policy/types.ts";

export { redactDeep, secretsOf } from "./audit/redact.ts";
export type { Effect, ToolCall } from "./intent/effects.ts";
export type { Action, Finding, Grant, Rule, Verdict } from "./policy/types.ts";

export const PERMISSIONS_READY_CHANNEL = "permissions:ready";
export const PERMISSIONS_UI_PROMPT_CHANNEL = "permissions:ui_prompt";
export const PERMISSIONS_DECISION_CHANNEL = "permissions:decision";

/** The keys on `globalThis` of the root session's service, and of the map from session ids to services. */
export const SERVICE_SLOT = Symbol.for("@gotgenes/pi-permission-system:service");
export const SESSION_SERVICES_SLOT = Symbol.for("@gotgenes/pi-permission-system:session-services");

export type Slots = { [SERVICE_SLOT]?: PermissionsService; [SESSION_SERVICES_SLOT]?: Map<string, PermissionsService> };

/** A session's service, or the root session's if none is named. It exists from `permissions:ready` on. */
export function getPermissionsService(sessionId?: string): PermissionsService | undefined {
  const slots = globalThis as Slots;
  return sessionId === undefined ? slots[SERVICE_SLOT] : slots[SESSION_SERVICES_SLOT]?.get(sessionId);
}

export type PermissionCheckResult = {
  toolName: string;
  state: Action;
  source: "tool" | "bash" | "mcp" | "skill" | "special" | "default" | "session";
  origin: Origin | "session" | "yolo";
  matchedPattern?: string;
  reason?: string;
  command?: string;
  target?: string;
};

/** Questions to the policy. None asks the user, writes a log or changes anything. */
export type PermissionQuery = Readonly<{
  /** What one surface says of a value, approvals included. */
  checkPermission(surface: string, value?: string, agentName?: string): PermissionCheckResult;
  /** The state of a tool's catch-all. `auto` is reported as `ask`. */
  getToolPermission(toolName: string, agentName?: string): Action;
  isToolFullyDenied(toolName: string, agentName?: string): boolean;
  /** The full verdict on a call, across all surfaces. */
  checkToolCall(call: ToolCall, agentName?: string): Verdict;
}>;

/** Gives text for a tool's input, or `undefined` to decline. */
export type InputReader = (input: Record<string, unknown>) => string | undefined;

/** Each `register…` throws if the name is taken, and gives the function that undoes it. */
export type PermissionsService = PermissionQuery & {
  /** The link acts only while `authorizerChain` names it. */
  registerAuthorizer(name: string, authorize: Authorizer): () => void;
  /** The text is shown in the prompt. */
  registerToolInputFormatter(toolName: string, format: InputReader): () => void;
  /** The text is a path that the tool opens. */
  registerToolAccessExtractor(toolName: string, extract: InputReader): () => void;
  getToolInputFormatter(toolName: string): InputReader | undefined;
  getToolAccessExtractor(toolName: string): InputReader | undefined;
};

export type AuthorizerVerdict = { kind: "allow" } | { kind: "deny"; reason?: string } | { kind: "defer" };

/** Lines are redacted before they are written. */
export type AuthorizerLog = Readonly<Record<"review" | "debug", (event: string, details?: object) => void>>;

export type Authorizer = (
  details: AuthorizerDetails,
  query: PermissionQuery,
  log: AuthorizerLog,
) => AuthorizerVerdict | Promise<AuthorizerVerdict>;

export type Forwarding = { requesterAgentName: string | null; requesterSessionId: string };

export type PromptRequest = {
  requester: { agentName: string | null; forwarded: boolean; sessionId: string | null };
  surface: string;
  value: string;
  toolName: string | null;
  invokedToolName: string | null;
  matchedPattern: string | null;
  commandContext: null;
  executedUnit: string | null;
  matchedSpelling: null;
  decidingPath: { path: string; effect: "read" | "write"; effectSource: string } | null;
};

export type PromptPayload = {
  kind: string;
  request: PromptRequest;
  evidence: { label: string; text: string; detail: string | null }[];
  annotations: { source: string; text: string }[];
};

export type PermissionUiPromptEvent = {
  requestId: string;
  source: "tool_call" | "skill_input" | "skill_read";
  /** The tool's name, or `skill`. */
  surface: string;
  value: string;
  agentName: string | null;
  message: string;
  forwarding: Forwarding | null;
  request: PromptRequest;
};

/** One ask. Each link gets its own copy. Nothing in it is redacted. */
export type AuthorizerDetails = Omit<PermissionUiPromptEvent, "request" | "forwarding"> & {
  toolCallId?: string;
  toolName: string;
  skillName?: string;
  path?: string;
  command?: string;
  target?: string;
  toolInputPreview?: string;
  sessionLabel?: string;
  forwarding?: Forwarding;
  sessionApproval?: { surface: string; patterns: string[]; grants: { surface: string; pattern: string }[] };
  /** The surface that asks, without its direction, and the spellings of the value. */
  accessIntent: { surface: string; matchValues: string[]; boundaryValue: string | null };
  payload: PromptPayload;
  call: ToolCall;
  verdict: Verdict;
  /** The folder of the session that makes the call. */
  cwd: string;
  /** If false, an allow counts as a defer. */
  mayAllow: boolean;
  /** Fires when the gate has stopped waiting for this link. */
  signal: AbortSignal;
};

export type PermissionsReadyEvent = {
  sessionId: string;
  /** False for a subagent whose asks go to its parent's links. */
  adjudicatesLocally: boolean;
  /** The user has agreed to trust the project. Pi also trusts one that gave it nothing to ask about. */
  projectTrusted: boolean;
};

export type PermissionDecisionEvent = {
  requestId: string;
  surface: string;
  value: string;
  result: "allow" | "deny";
  resolution: string;
  origin: PermissionCheckResult["origin"] | null;
  agentName: string | null;
  matchedPattern: string | null;
  forwarding?: Forwarding;
};
