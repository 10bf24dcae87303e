import type { ToolCall } from "../intent/effects.ts";
import type { Grant, Verdict } from "../policy/types.ts";

/** A call and its verdict, with who makes it and where. Plain JSON, so it can travel to a parent. */
export type Request = {
  id: string;
  source: "tool_call" | "skill_input" | "skill_read";
  toolCallId?: string;
  call: ToolCall;
  verdict: Verdict;
  /** The project of the session that makes the call. */
  cwd: string;
  agent?: string;
  /** Set when a subagent asks: its session, and the sessions above it, nearest first. */
  subagent?: { sessionId: string; parents: string[] };
};

/** How long grants last. `subagent`: for the rest of the asking subagent's session. */
export type Lifetime = "subagent" | "session" | "project" | "everywhere";

export type Answer = (
  | { kind: "allow"; remember?: { grants: Grant[]; lifetime: Lifetime } }
  | { kind: "deny"; reason?: string; stopRun?: boolean }
) & {
  /** `unavailable`: nobody could be asked. `unanswered`: the dialog timed out or was closed by an abort or reload. */
  by: "user" | "authorizer" | "session_approval" | "auto_approve" | "unavailable" | "unanswered";
  /** The chain link that answered. */
  link?: string;
};

/** Without an answer, the verdict itself has decided. */
export const isAllowed = ({ verdict }: Request, answer?: Answer): boolean =>
  (answer?.kind ?? verdict.action) === "allow";
