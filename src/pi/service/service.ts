// Publishes a session's service where extensions written for @gotgenes/pi-permission-system look for it.

import {
  PERMISSIONS_READY_CHANNEL,
  type PermissionsReadyEvent,
  type PermissionsService,
  SERVICE_SLOT,
  SESSION_SERVICES_SLOT,
  type Slots,
} from "../../api.ts";
import type { Session } from "../session.ts";
import { queryOf } from "./query.ts";
import { readerOf, register } from "./registry.ts";

/** A plain object that can be changed, because some extensions wrap its methods. */
function serviceOf(session: Session): PermissionsService {
  const { registry } = session;
  return {
    ...queryOf(session),
    registerAuthorizer: (name, authorize) => register(registry.authorizers, "An authorizer", name, authorize),
    registerToolInputFormatter: (tool, format) => register(registry.formatters, "A formatter", tool, format),
    registerToolAccessExtractor: (tool, extract) => register(registry.extractors, "An extractor", tool, extract),
    getToolInputFormatter: (tool) => readerOf(registry, "formatters", tool),
    getToolAccessExtractor: (tool) => readerOf(registry, "extractors", tool),
  };
}

export function publishService(session: Session): void {
  const { id, registry, closed } = session;
  const slots = globalThis as Slots;
  const service = serviceOf(session);
  slots[SESSION_SERVICES_SLOT] ??= new Map();
  const services = slots[SESSION_SERVICES_SLOT];
  services.set(id, service);
  if (!registry.parent) slots[SERVICE_SLOT] = service;
  closed.signal.addEventListener("abort", () => {
    if (services.get(id) === service) services.delete(id);
    if (slots[SERVICE_SLOT] === service) delete slots[SERVICE_SLOT];
  });
  announceReady(session);
}

export function announceReady({ pi, id, family, where }: Session): void {
  const event: PermissionsReadyEvent = {
    sessionId: id,
    adjudicatesLocally: !family.answerer,
    projectTrusted: where.trusted,
  };
  pi.events.emit(PERMISSIONS_READY_CHANNEL, event);
}

/** Two gates would each ask about every call. */
export function noticeOtherGate({ pi, piHost, notify }: Session): void {
  const isOther = ({ name, sourceInfo: { path } }: ReturnType<typeof pi.getCommands>[number]) =>
    name.startsWith("permission-system") && path !== piHost.entry && path.includes("pi-permission-system");
  if (pi.getCommands().some(isOther))
    notify(`@gotgenes/pi-permission-system is loaded too, so both gates judge each call and both may ask.
Run "pi remove npm:@gotgenes/pi-permission-system", or switch it off with "pi config". Its config stays in force.`);
}
