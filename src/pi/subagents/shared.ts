// What the sessions of one process share. Each may have its own copy of this module, so it lives on `globalThis`.

import type { Ancestor } from "../../authority/message.ts";
import type { Serve } from "../../authority/socket.ts";
import type { Registry } from "../service/registry.ts";

/** Holds a process's ancestors as JSON, nearest first. */
export const PARENTS_VARIABLE = "PI_TOLLGATE_PARENTS";

/** A live session, as the others see it. */
export type Member = {
  file: string | undefined;
  hasUI: boolean;
  registry: Registry;
  /** The session itself, then its ancestors. */
  lineage(): Ancestor[];
  serve?: Serve;
};

type Shared = {
  /** The variable as this process got it. */
  inherited: string | undefined;
  /** By session id. */
  members: Map<string, Member>;
  /** Children that a launcher has announced, each with its parent's id. */
  announced: Map<string, string | undefined>;
  /** The session that the variable names now, and its agent at that time. */
  published?: { member: Member; agent: string | undefined };
  folder?: string;
};

const SLOT = Symbol.for("pi-tollgate:sessions.v1");
const slots = globalThis as { [SLOT]?: Shared };
slots[SLOT] ??= { inherited: process.env[PARENTS_VARIABLE], members: new Map(), announced: new Map() };

export const shared: Shared = slots[SLOT];

/** Makes a session the parent of every process that starts from now on. */
export function publish(member: Member | undefined, agent?: string): void {
  if (member && shared.published?.member === member && shared.published.agent === agent) return;
  shared.published = member && { member, agent };
  const value = member ? JSON.stringify(member.lineage()) : shared.inherited;
  if (value === undefined) delete process.env[PARENTS_VARIABLE];
  else process.env[PARENTS_VARIABLE] = value;
}
