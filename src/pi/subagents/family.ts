// Whether a session is a subagent, and whose.

import { existsSync } from "node:fs";
import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { Superior } from "../../authority/inherit.ts";
import { type Ancestor, parse } from "../../authority/message.ts";
import { isAbandoned } from "../../authority/socket-folder.ts";
import { type ConfigSource, openConfig } from "../../config/load.ts";
import type { Host } from "../../intent/host.ts";
import { contains, placeOf } from "../../intent/paths.ts";
import { type Member, PARENTS_VARIABLE, shared } from "./shared.ts";

export type Family = {
  isSubagent: boolean;
  /** Nearest first. A subagent of a launcher without the gate has none. */
  ancestors: Ancestor[];
  /** The parent, if it runs in this process. */
  parent?: Member;
  /** Who is asked in this session's place: the nearest ancestor with a UI, or else the first of the line. */
  answerer?: Ancestor;
  /** Why the ancestors are not known. */
  problem?: string;
};

const PARENT_IDS = ["PI_AGENT_ROUTER_PARENT_SESSION_ID", "PI_SUBAGENT_PARENT_SESSION"];
const MARKS = [
  "PI_IS_SUBAGENT",
  "PI_AGENT_ROUTER_SUBAGENT",
  ...["SESSION_ID", "CHILD", "RUN_ID", "CHILD_AGENT", "DEPTH", "NAME", "ID", "SESSION", "ACTIVITY_FILE"].map(
    (name) => `PI_SUBAGENT_${name}`,
  ),
];

/** `@gotgenes/pi-subagents` announces a child on its parent's bus, before the child starts. */
export function followAnnouncements({ events }: ExtensionAPI): void {
  events.on("subagents:child:session-created", (event) => {
    const { sessionId, parentSessionId } = Object(event);
    if (typeof sessionId === "string") shared.announced.set(sessionId, parentSessionId);
  });
  events.on("subagents:child:disposed", (event) => void shared.announced.delete(Object(event).sessionId));
}

export function findFamily(ctx: ExtensionContext, host: Host, agent: () => string | undefined): Family {
  const id = ctx.sessionManager.getSessionId();
  const namedParent = PARENT_IDS.map((name) => host.env[name]?.trim()).find((value) => value && value !== id);
  const parent = parentInProcess(ctx, host, agent);
  const { ancestors, problem } = parent ? { ancestors: parent.lineage() } : inheritedAncestors(ctx, namedParent);
  const isSubagent =
    ancestors.length > 0 || Boolean(problem || namedParent) || shared.announced.has(id) || isMarked(ctx, host);
  const answerer = ctx.hasUI ? undefined : ancestors.find(({ serves }) => serves);
  return { isSubagent, ancestors, parent, problem, answerer: answerer && isThere(answerer) ? answerer : undefined };
}

const isThere = ({ sessionId, folder }: Ancestor) =>
  shared.members.has(sessionId) || (folder !== undefined && existsSync(folder) && !isAbandoned(folder));

function isMarked({ sessionManager }: ExtensionContext, { env, flavour, agentDir }: Host): boolean {
  const folder = sessionManager.getSessionDir();
  const { join, resolve } = flavour.path;
  if (folder && contains(flavour, join(agentDir, "subagent-sessions"), resolve(folder))) return true;
  return MARKS.some((name) => env[name]?.trim());
}

function parentInProcess(ctx: ExtensionContext, host: Host, agent: () => string | undefined): Member | undefined {
  const { members, announced } = shared;
  const id = ctx.sessionManager.getSessionId();
  const told = members.get(announced.get(id) ?? "");
  if (told || ctx.hasUI || members.size === 0) return told;
  return namedInHeader(ctx) ?? likelyParent(host, announced.has(id) || agent() !== undefined);
}

function namedInHeader({ sessionManager }: ExtensionContext): Member | undefined {
  const named = sessionManager.getHeader()?.parentSession;
  return named ? [...shared.members].find(([id, { file }]) => id === named || file === named)?.[1] : undefined;
}

/** With no session file there is no header. A program may also run sessions that have nothing in common. */
function likelyParent({ agentDir }: Host, isChild: boolean): Member | undefined {
  const { members, published } = shared;
  const latest = (published?.member.lineage() ?? []).map(({ sessionId }) => members.get(sessionId));
  const likely = [...latest, ...members.values()].find((member) => member?.serve);
  return isChild || (likely?.hasUI && likely.lineage()[0]?.agentDir === agentDir) ? likely : undefined;
}

function inheritedAncestors(ctx: ExtensionContext, namedParent?: string): Pick<Family, "ancestors" | "problem"> {
  if (!shared.inherited?.trim()) return { ancestors: [] };
  try {
    const all = parse("ancestors", JSON.parse(shared.inherited));
    // A terminal multiplexer keeps the variable for long after that Pi has gone.
    if (ctx.mode === "tui" && !all.some(isThere)) return { ancestors: [] };
    const nearest = all.findIndex(({ sessionId }) => sessionId === namedParent);
    return { ancestors: all.slice(Math.max(0, nearest)) };
  } catch (error) {
    return { ancestors: [], problem: `${PARENTS_VARIABLE} names no parent session: ${(error as Error).message}.` };
  }
}

/** An ancestor's rules come from its files, so they hold at no cost to it, and after it has gone. */
export function superiorOf(host: Host, ancestor: Ancestor, source: ConfigSource = openConfig(ancestor)): Superior {
  return {
    project: placeOf(host, ancestor.cwd),
    agent: ancestor.agent,
    policyFor: (agent) => source.current({ agent, subagent: true }).policy,
  };
}
