// The model judge. Every session loads this file, so it imports nothing but types and Node's own modules,
// and the rest is loaded at the first ask.

import { existsSync } from "node:fs";
import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { Authorizer, PermissionsReadyEvent, PermissionsService, SESSION_SERVICES_SLOT, Slots } from "../api.ts";

const NAME = "model-judge";
const SERVICES: typeof SESSION_SERVICES_SLOT = Symbol.for("@gotgenes/pi-permission-system:session-services") as never;
const FOLDER_AT_START = Symbol.for("pi-tollgate:judge-folder-at-start");

export default function modelJudge(pi: ExtensionAPI): void {
  const relayed = new Set<string>();
  let session: { ctx: ExtensionContext; trusted: boolean } | undefined;
  let judge: Promise<Authorizer> | undefined;
  let served: PermissionsService | undefined;

  const authorize: Authorizer = async (...ask) => {
    if (!session) return { kind: "defer" };
    const court = { ...session, pi, relayed };
    judge ??= Promise.all([import("./judge.ts"), import("@earendil-works/pi-coding-agent")]).then(
      ([{ openJudge }, { getAgentDir }]) => openJudge({ ...court, agentDir: getAgentDir() }),
    );
    return (await judge)(...ask);
  };

  pi.on("session_start", (_event, ctx) => {
    session = { ctx, trusted: hadExtensionsAtStart(ctx.cwd) && ctx.isProjectTrusted() };
  });
  pi.on("input", ({ source, text }) => void (source === "extension" && relayed.add(text)));
  pi.events.on("permissions:ready", (event) => {
    const service = (globalThis as Slots)[SERVICES]?.get((event as PermissionsReadyEvent)?.sessionId);
    if (!service || service === served) return;
    served = service;
    registerUnlessWanted(service, authorize);
  });
}

/** Pi trusts a project that gave it nothing to ask about, and goes on trusting it when such files appear. */
function hadExtensionsAtStart(cwd: string): boolean {
  const slots = globalThis as { [FOLDER_AT_START]?: Record<string, boolean> };
  slots[FOLDER_AT_START] ??= {};
  slots[FOLDER_AT_START][cwd] ??= existsSync(`${cwd}/.pi/extensions`);
  return slots[FOLDER_AT_START][cwd];
}

/** A judge that the user installed gets the name, whether it registers before this one or after. */
function registerUnlessWanted(service: PermissionsService, authorize: Authorizer): void {
  const register = service.registerAuthorizer.bind(service);
  try {
    const withdraw = register(NAME, authorize);
    service.registerAuthorizer = (name, other) => {
      if (name === NAME) withdraw();
      return register(name, other);
    };
  } catch {
    // The name is taken.
  }
}
