// Tells other extensions of prompts and decisions.

import {
  PERMISSIONS_DECISION_CHANNEL,
  PERMISSIONS_UI_PROMPT_CHANNEL,
  type PermissionDecisionEvent,
} from "../../api.ts";
import { decidingFinding, type Outcome } from "../../audit/outcome.ts";
import type { Request } from "../../authority/request.ts";
import type { Session } from "../session.ts";
import { familyOf, forwardingOf, originOf, promptEventOf, subjectText } from "./details.ts";

export function announcePrompt({ pi }: Session, request: Request): void {
  pi.events.emit(PERMISSIONS_UI_PROMPT_CHANNEL, promptEventOf(request));
}

export function announceDecision({ pi, closed }: Session, request: Request, { decision }: Outcome): void {
  // After a reload or a switch, the session's `pi` throws.
  if (closed.signal.aborted) return;
  const finding = decidingFinding(request.verdict);
  pi.events.emit(PERMISSIONS_DECISION_CHANNEL, {
    requestId: request.id,
    surface: finding ? familyOf(finding.surface) : request.call.tool,
    value: subjectText(request, finding),
    result: decision.result,
    resolution: decision.resolution,
    origin: finding ? originOf(finding) : null,
    agentName: request.agent ?? null,
    matchedPattern: finding?.rule.pattern ?? null,
    forwarding: forwardingOf(request),
  } satisfies PermissionDecisionEvent);
}
