// The gate as it would stand in a new Pi session: the same files, and the same engine.

import { statSync } from "node:fs";
import { resolve } from "node:path";
import { openApprovals } from "../authority/approvals.ts";
import { localHost } from "../config/host.ts";
import { type Config, openConfig } from "../config/load.ts";
import { describeMistake } from "../config/mistakes.ts";
import type { Host } from "../intent/host.ts";
import type { Situation } from "../policy/context.ts";
import { startProblem } from "../sandbox/support.ts";
import { warn } from "./output.ts";
import { isProjectTrusted, piFolder, piSetting, skillsOf } from "./pi-files.ts";

export type GateOptions = {
  /** The package's folder. */
  root: string;
  cwd?: string;
  config?: string;
  agent?: string;
  subagent?: boolean;
  trust?: boolean;
  json?: boolean;
};

export type Gate = { config: Config; situation: Situation; trusted: boolean };

/** The absolute path of something that the user has named, which must be there. */
export function existing(path: string, kind: "file" | "folder"): string {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats) throw new Error(`The ${kind} ${path} does not exist.`);
  if (stats.isDirectory() !== (kind === "folder")) throw new Error(`${path} is not a ${kind}.`);
  return resolve(path);
}

export function gateOn(host: Host, { root, config: file, agent, subagent, trust }: GateOptions, report = warn): Gate {
  const { agentDir, project } = host;
  const trusted = trust || isProjectTrusted(host);
  const globalFile = file === undefined ? undefined : existing(file, "file");
  const config = openConfig({ agentDir, cwd: project.absolute, trusted, globalFile }).current({ agent, subagent });
  const pi = piFolder(host);
  const approvals = openApprovals(agentDir, report);
  const situation: Situation = {
    host: {
      ...host,
      ownFolders: [root],
      piFolders: pi ? [...host.piFolders, pi] : host.piFolders,
      skills: skillsOf(host, trusted),
      shellPrefix: piSetting(host, trusted, "shellCommandPrefix"),
    },
    policy: config.policy,
    sandboxed: config.settings.sandbox.enabled && startProblem(host) === undefined,
    grants: () => [approvals.grantsFor(project.real)],
  };
  return { config, situation, trusted };
}

export const hostAt = (cwd = "."): Host => localHost(existing(cwd, "folder"));

/** Tells the user of whatever makes the verdicts differ from what they may expect. */
export function openGate(options: GateOptions): Gate {
  const gate = gateOn(hostAt(options.cwd), options);
  for (const mistake of gate.config.mistakes) warn(describeMistake(mistake));
  if (options.agent !== undefined && !hasAgentFile(gate.config))
    warn(`No file describes the agent "${options.agent}".`);
  if (gate.config.settings.sandbox.enabled && !gate.situation.sandboxed)
    warn("The sandbox cannot start here, so commands are judged as unconfined. tollgate doctor says why.");
  return gate;
}

export const hasAgentFile = ({ files }: Config): boolean => files.some(({ origin }) => origin.endsWith("agent"));
