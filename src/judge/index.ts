// The model judge. Every session loads this file, so it imports nothing but types,
// and the rest is loaded at the first ask.

import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { Authorizer, PermissionsReadyEvent, PermissionsService, SESSION_SERVICES_SLOT, Slots } from "../api.ts";

const NAME = "model-judge";
const SERVICES: typeof SESSION_SERVICES_SLOT = Symbol.for("@gotgenes/pi-permission-system:session-services") as never;

export default function modelJudge(pi: ExtensionAPI): void {
  const relayed = new Set<string>();
  let ctx: ExtensionContext | undefined;
  let trusted = false;
  let judge: Promise<Authorizer> | undefined;
  let served: PermissionsService | undefined;

  const authorize: Authorizer = async (...ask) => {
    if (!ctx) return { kind: "defer" };
    const court = { ctx, trusted, pi, relayed };
    judge ??= Promise.all([import("./judge.ts"), import("@earendil-works/pi-coding-agent")]).then(
      ([{ openJudge }, { getAgentDir }]) => openJudge({ ...court, agentDir: getAgentDir() }),
    );
    return (await judge)(...ask);
  };

  pi.on("session_start", (_event, given) => {
    ctx = given;
  });
  pi.on("input", ({ source, text }) => void (source === "extension" && relayed.add(text)));
  pi.events.on("permissions:ready", (event) => {
    const { sessionId, projectTrusted } = event as PermissionsReadyEvent;
    const service = (globalThis as Slots)[SERVICES]?.get(sessionId);
    if (!service || service === served) return;
    trusted = projectTrusted;
    served = service;
    registerUnlessWanted(service, authorize);
  });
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
