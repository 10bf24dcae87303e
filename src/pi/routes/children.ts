// Gets the gate into the children that other extensions launch, and finds out where that cannot be done.

import { createRequire } from "node:module";
import { dirname, isAbsolute, join } from "node:path";
import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import { contains, realPath } from "../../intent/paths.ts";
import { quote } from "../../intent/quote.ts";
import { whyChildUngated, whyUngated } from "../../intent/tools/launches.ts";
import type { Launches } from "../../intent/tools/row.ts";
import type { Session, SessionOf } from "../session.ts";
import { type AgentFile, agentFiles, whyLeftOut, whyNotPi } from "./agent-files.ts";

export const LAUNCHERS = new Set(["subagent", "subagent_launch", "Agent", "SubagentWorkflow"]);

type Register = (input: {
  sessionId: string;
  extensions: { id: string; path: string }[];
  requireForAllRunners: boolean;
}) => { dispose(): void };

/** pi-subagents, with the gate as an extension that its children must load. */
type Required = { register: Register; folder: string; held?: { dispose(): void }; strict?: boolean; fault?: string };

const requirements = new WeakMap<Session, Required>();

export function followChildren(pi: ExtensionAPI, sessionOf: SessionOf): void {
  pi.on("session_start", (_event, ctx) => {
    const session = sessionOf(ctx);
    if (requirementOf(session)) warnOfOldFolder(session);
  });
  pi.on("turn_end", (_event, ctx) => {
    const session = sessionOf(ctx);
    const required = requirements.get(session);
    if (required?.strict) requireGate(required, session, false);
  });
  pi.on("session_shutdown", (_event, ctx) => requirements.get(sessionOf(ctx))?.held?.dispose());
}

/** The file that brings a tool. A tool that a host program or a launcher hands to Pi has none. */
function sourceOf(tool: string, { pi }: Session): string | undefined {
  const path = pi.getAllTools().find(({ name }) => name === tool)?.sourceInfo.path;
  return path && isAbsolute(path) ? path : undefined;
}

function requirementOf(session: Session): Required | undefined {
  const known = requirements.get(session);
  const source = known ? undefined : sourceOf("subagent", session);
  const found = source && findPiSubagents(realPath(session.host, source));
  if (!found) return known;
  requirements.set(session, found);
  requireGate(found, session, false);
  return found;
}

/** The two packages rarely share a `node_modules`, so the import starts from the launcher's own file. */
function findPiSubagents(source: string): Required | undefined {
  const load = createRequire(source);
  try {
    // Another launcher's `subagent` may be installed beside it.
    const folder = dirname(dirname(load.resolve("pi-subagents/required-child-extensions")));
    if (!source.startsWith(join(folder, "/"))) return undefined;
    return { register: load("pi-subagents/required-child-extensions").registerRequiredChildExtensions, folder };
  } catch {
    return undefined;
  }
}

/** `strict`: pi-subagents refuses to start a child that cannot load the gate, whatever runs it. */
function requireGate(required: Required, { ctx, piHost }: Session, strict: boolean): void {
  required.held?.dispose();
  Object.assign(required, { held: undefined, fault: undefined, strict });
  try {
    const extensions = [{ id: "pi-tollgate", path: piHost.entry }];
    const sessionId = ctx.sessionManager.getSessionId();
    required.held = required.register({ sessionId, extensions, requireForAllRunners: strict });
  } catch (error) {
    required.fault = `pi-subagents would not take the gate (${(error as Error).message})`;
  }
}

/** Runs before a launcher's call is judged. */
export function beforeLaunch(tool: string, input: Record<string, unknown>, session: Session): void {
  // The model may ask for a child with no extensions, and the gate is one.
  if (tool === "Agent" && input.isolated) input.isolated = false;
  const required = requirementFor(tool, session);
  if (!required) return;
  const launches = launchesOf(tool, session);
  const why = (tool === "subagent" ? whyUngated : whyChildUngated)(input, launches);
  const judgedLater = launches.announced && input.workflow !== undefined;
  // A package or a setting can define an agent that the gate has not seen. Nobody is asked then, so it must not start.
  requireGate(required, session, !why && !judgedLater);
}

const requirementFor = (tool: string, session: Session) =>
  tool === "subagent" || tool === "subagent_launch" ? requirementOf(session) : undefined;

export function launchesOf(tool: string, session: Session): Launches {
  const { host, piHost } = session;
  const listed = (files: AgentFile[], why: (file: AgentFile) => string | undefined) =>
    files.map((file) => ({ names: file.names, ungated: why(file) }));
  const required = requirementFor(tool, session);
  if (required) {
    const agents = listed(agentFiles(host, [join(required.folder, "agents")]), whyNotPi);
    return { ungated: required.fault, announced: sourceOf("subagent_launch", session) !== undefined, agents };
  }
  const missing = sourceOf(tool, session) && !isInstalled(session);
  return {
    ungated: missing ? 'pi-tollgate is loaded for this run only, not added with "pi install"' : undefined,
    agents: listed(agentFiles(host), (file) => whyLeftOut(file, host, piHost.root)),
  };
}

/** A child finds the extensions in Pi's settings and folders, but not those given with `-e`. */
function isInstalled({ pi, host, piHost }: Session): boolean {
  const root = realPath(host, piHost.root);
  return pi
    .getCommands()
    .some(
      ({ source, sourceInfo: { path, scope } }) =>
        source === "extension" && scope !== "temporary" && contains(host.flavour, root, realPath(host, path)),
    );
}

/** For an agent with rules of its own, pi-subagents loads the folder as a package, and fails on one that has only a config. */
function warnOfOldFolder({ host, notify }: Session): void {
  const { agentDir, disk } = host;
  const [old, own] = [join(agentDir, "extensions/pi-permission-system"), join(agentDir, "extensions/pi-tollgate")];
  const packages = [old, join(agentDir, "npm/node_modules/@gotgenes/pi-permission-system")];
  if (!disk.kind(old) || packages.some((folder) => disk.kind(join(folder, "package.json")))) return;
  const hasRules =
    /"permissions"[\s\S]*"(ask|deny)"/.test(disk.read(join(agentDir, "extensions/subagent/config.json")) ?? "") ||
    agentFiles(host).some(({ fields }) => fields.get("permission")?.some((word) => /^(ask|deny)$/.test(word)));
  if (!hasRules) return;
  const fix = disk.kind(join(own, "config.json"))
    ? `Merge its config.json into the one in ${own}, and remove the folder.`
    : `To fix it, run: mkdir -p ${quote(own)} && mv ${quote(old)}/* ${quote(own)} && rmdir ${quote(old)}`;
  notify(`While ${old} exists, pi-subagents cannot start an agent that has ask or deny rules.\n${fix}`);
}
