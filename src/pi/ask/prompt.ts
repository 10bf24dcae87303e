// What both ways of asking share: their surroundings, and what a request puts on offer.

import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { Answer, Request } from "../../authority/request.ts";
import type { Finding, Grant } from "../../policy/types.ts";
import { directionOf } from "../../policy/wording.ts";
import type { PiHost } from "../host.ts";

export type Choice =
  "approve" | "approveSession" | "approveSessionBoth" | "approveAlways" | "editPattern" | "deny" | "denyWithReason";

export type PromptSettings = Readonly<{
  doublePressToConfirm: boolean;
  permissionDialogKeys?: Readonly<Partial<Record<Choice, string>>>;
  promptTimeoutMs?: number;
  promptNotifications: readonly ("bell" | "osc9" | "osc777")[];
  promptMaxRows: number;
  promptFieldMaxWidth: number;
}>;

export type Prompt = {
  ctx: ExtensionContext;
  host: PiHost;
  settings: PromptSettings;
  /** Fires when nobody waits for the answer any more: an abort, a reload, a dead subagent. */
  signal?: AbortSignal;
  /** Whether these grants would allow the call. */
  covers(grants: Grant[]): boolean;
};

export const UNANSWERED: Answer = { kind: "deny", by: "unanswered" };

export const titleOf = ({ subagent }: Request): string =>
  subagent ? "Permission Required (Subagent)" : "Permission Required";

export const askedFindings = ({ verdict }: Request): Finding[] =>
  verdict.findings.filter(({ action }) => action === "ask");

/** A guarded call asks every time, so a grant would promise what it cannot keep. */
export const offeredGrants = ({ verdict }: Request): Grant[] =>
  verdict.findings.some(({ guarded }) => guarded) ? [] : verdict.grants;

export const canBeSaved = (grants: Grant[]): boolean =>
  grants.length > 0 && !grants.some(({ sessionOnly }) => sessionOnly);

/** `read` or `write`, if all the grants are for paths and go that one way. */
export function soleDirection(grants: Grant[]): string | undefined {
  const direction = grants[0] && directionOf(grants[0]);
  return direction && grants.every((grant) => directionOf(grant) === direction) ? direction : undefined;
}

export const inBothDirections = (grants: Grant[]): Grant[] =>
  grants.flatMap((grant) =>
    ["read", "write"].map((direction) => ({ ...grant, surface: grant.surface.replace(/read$|write$/, direction) })),
  );
