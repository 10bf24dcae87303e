// What both ways of asking share: their surroundings, and what a request puts on offer.

import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { Answer, Lifetime, Request } from "../../authority/request.ts";
import type { DialogKeys, Settings } from "../../config/schema.ts";
import type { Finding, Grant } from "../../policy/types.ts";
import { directionOf } from "../../policy/wording.ts";
import type { PiHost } from "../host.ts";

export type Choice = keyof DialogKeys;

export type PromptSettings = Pick<
  Settings,
  | "doublePressToConfirm"
  | "permissionDialogKeys"
  | "promptTimeoutMs"
  | "promptNotifications"
  | "promptMaxRows"
  | "promptFieldMaxWidth"
>;

export type Prompt = {
  ctx: ExtensionContext;
  host: PiHost;
  settings: PromptSettings;
  /** Fires when nobody waits for the answer any more: an abort, a reload, a dead subagent. */
  signal?: AbortSignal;
  /** Whether these grants would allow the call. */
  covers(grants: Grant[]): boolean;
};

export const ALLOWED: Answer = { kind: "allow", by: "user" };
export const DENIED = { kind: "deny", by: "user" } as const;
export const UNANSWERED: Answer = { kind: "deny", by: "unanswered" };

export const granting = (grants: Grant[], lifetime: Lifetime): Answer => ({
  kind: "allow",
  by: "user",
  remember: { grants, lifetime },
});

export const titleOf = ({ subagent }: Request): string =>
  subagent ? "Permission Required (Subagent)" : "Permission Required";

export const askedFindings = ({ verdict }: Request): Finding[] =>
  verdict.findings.filter(({ action }) => action === "ask");

/** What the call is about, with the label for it. */
export function subjectOf({ verdict }: Request, first: Finding | undefined): [string, string | undefined] {
  if (verdict.command !== undefined) return ["command", verdict.command];
  const effect = first?.effect;
  if (effect?.kind === "use" && effect.targets[0] !== "*")
    return [effect.surface === "skill" ? "skill" : "target", effect.targets[0]];
  return ["path", effect && "path" in effect ? effect.path.written : undefined];
}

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
