import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import type { Origin } from "../policy/types.ts";
import { listFolder, type Seen } from "./watch.ts";

export type Where = {
  agentDir: string;
  cwd: string;
  trusted: boolean;
  /** Read in place of both global files. */
  globalFile?: string;
};

/** A file that may hold rules. One that is not trusted can only tighten. */
export type Location = { origin: Origin; path: string; trusted: boolean };

const MAX_AGENT_FOLDERS = 200;

const configIn = (base: string, extension: string): string => join(base, "extensions", extension, "config.json");
const configsIn = (base: string): [peer: string, own: string] => [
  configIn(base, "pi-permission-system"),
  configIn(base, "pi-tollgate"),
];

/** The global file to save settings in: the strongest that exists, or else our own. */
export function settingsFile(agentDir: string): string {
  const [peer, own] = configsIn(agentDir);
  return existsSync(peer) && !existsSync(own) ? peer : own;
}

/** Weakest first. */
export function configPlaces({ agentDir, cwd, trusted, globalFile }: Where): Location[] {
  const global = globalFile ? [globalFile] : configsIn(agentDir);
  const project = configsIn(join(cwd, ".pi")).filter((path) => !global.includes(path));
  return [
    ...global.map((path): Location => ({ origin: "global", path, trusted: true })),
    ...project.map((path): Location => ({ origin: "project", path, trusted })),
  ];
}

/** Files that pi-permission-system once read, each with the file that takes its place. */
export const legacyFiles = ({ agentDir, cwd }: Where): [old: string, now: string][] => [
  [join(agentDir, "pi-permissions.jsonc"), configsIn(agentDir)[1]],
  [join(cwd, ".pi/agent/pi-permissions.jsonc"), configsIn(join(cwd, ".pi"))[1]],
];

export const mcpFiles = ({ agentDir, cwd, trusted }: Where): string[] =>
  (trusted ? [agentDir, join(cwd, ".pi")] : [agentDir]).map((folder) => join(folder, "mcp.json"));

/** A folder and all those above it, nearest first. */
export const upwards = (folder: string): string[] =>
  dirname(folder) === folder ? [folder] : [folder, ...upwards(dirname(folder))];

/** The name is only compared with what the folders list, so it cannot lead out of them. */
function findAgent(root: string, agent: string, seen: Seen): string[] {
  const wanted = `${agent}.md`;
  const folders = [root];
  const found: string[] = [];
  for (const folder of folders) {
    for (const entry of listFolder(folder, seen) ?? []) {
      const path = join(folder, entry.name);
      if (entry.name.toLowerCase() === wanted.toLowerCase()) found.push(path);
      const holdsNoAgents = entry.isFile() || /^(\.|skills$|node_modules$)|\.md$/.test(entry.name);
      if (!holdsNoAgents && folders.length < MAX_AGENT_FOLDERS) folders.push(path);
    }
  }
  const exact = found.filter((path) => path.endsWith(wanted));
  return (exact.length > 0 ? exact : found).reverse();
}

/** An agent's files, weakest first. */
export function agentPlaces({ agentDir, cwd, trusted }: Where, agent: string, seen: Seen): Location[] {
  const own = join(cwd, ".pi/agents");
  const nearest = upwards(cwd)
    .map((folder) => join(folder, ".pi/agents"))
    .find((folder) => listFolder(folder, seen));
  const roots: Location[] = [
    { origin: "agent", path: join(homedir(), ".agents"), trusted: true },
    { origin: "agent", path: join(agentDir, "agents"), trusted: true },
    { origin: "project-agent", path: join(cwd, ".agents"), trusted },
    // Trust in a project says nothing of the folders above it.
    { origin: "project-agent", path: nearest ?? own, trusted: trusted && nearest === own },
  ];
  return roots
    .filter((root) => root === roots.find(({ path }) => path === root.path))
    .flatMap((root) => findAgent(root.path, agent, seen).map((path) => ({ ...root, path })));
}
