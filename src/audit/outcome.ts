// The names under which the end of a call is logged and announced.

import type { Answer, Request } from "../authority/request.ts";
import type { Finding, Verdict } from "../policy/types.ts";

export type Outcome = Readonly<{
  /** What follows `permission_request.` in the review log. A plain allow has no line there. */
  event: string | undefined;
  /** The log's `resolution`. */
  resolution: string;
  /** The log's `decidedBy.kind`. */
  decidedBy: string;
  /** These two fields of the `permissions:decision` event. */
  decision: Readonly<{ result: "allow" | "deny"; resolution: string }>;
}>;

function row(event: Outcome["event"], resolution: string, decidedBy: string, announced = resolution): Outcome {
  const result = event === "blocked" || event === "denied" ? "deny" : "allow";
  return { event, resolution, decidedBy, decision: { result, resolution: announced } };
}

export const GATE_ERROR = row("blocked", "gate_error", "gate_error");

const POLICY_ALLOW = row(undefined, "policy_allow", "rule");
const POLICY_DENY = row("blocked", "policy_denied", "rule", "policy_deny");
const UNAVAILABLE = row("denied", "confirmation_unavailable", "unavailable");

const ANSWERED = {
  yolo: row("auto_approved", "auto_approved", "yolo"),
  grant: row("session_approved", "session_approved", "session_approval"),
  infrastructure: row("infrastructure_auto_allowed", "infrastructure_auto_allowed", "infrastructure_read"),
};

/** When several things let a call through, the one that a reviewer most needs to know of names it. */
const RANK = { infrastructure: 1, grant: 2, yolo: 3 };

function answererOf({ findings }: Verdict): Finding["answeredBy"] {
  let best: Finding["answeredBy"];
  for (const { answeredBy } of findings) if (answeredBy && (!best || RANK[answeredBy] > RANK[best])) best = answeredBy;
  return best;
}

function allowed({ subagent }: Request, { by, remember }: Answer & { kind: "allow" }): Outcome {
  if (by === "session_approval") return ANSWERED.grant;
  if (by === "auto_approve") return row("approved", "auto_approved", by);
  if (by === "authorizer") return row("approved", "approved", by, "authorizer_allowed");
  if (!remember) return row("approved", "approved", by, "user_approved");
  const serving = subagent && remember.lifetime !== "subagent";
  const resolution = serving ? "approved_for_serving_session" : "approved_for_session";
  return row("approved", resolution, by, "user_approved_for_session");
}

function denied({ by, reason }: Answer & { kind: "deny" }): Outcome {
  if (by === "unavailable") return UNAVAILABLE;
  if (by === "unanswered") return row("denied", "confirmation_unavailable", by, "prompt_unanswered");
  const announced = by === "authorizer" ? "authorizer_denied" : "user_denied";
  return row("denied", reason ? "denied_with_reason" : "denied", by, announced);
}

/** Without an answer, the verdict itself has decided. */
export function outcomeOf(request: Request, answer?: Answer): Outcome {
  if (answer) return answer.kind === "allow" ? allowed(request, answer) : denied(answer);
  const { verdict } = request;
  if (verdict.action !== "allow") return verdict.action === "deny" ? POLICY_DENY : UNAVAILABLE;
  const answerer = answererOf(verdict);
  return answerer ? ANSWERED[answerer] : POLICY_ALLOW;
}

/** The finding whose surface and rule stand for the whole call. */
export function decidingFinding(verdict: Verdict): Finding | undefined {
  const { action, findings } = verdict;
  const answerer = action === "allow" ? answererOf(verdict) : undefined;
  return findings.find((finding) => finding.action === action && finding.answeredBy === answerer) ?? findings[0];
}
