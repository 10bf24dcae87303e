import { existsSync } from "node:fs";
import { isDeepStrictEqual } from "node:util";
import type { Origin, Policy } from "../policy/types.ts";
import { readAgentFile, readConfigFile } from "./layer.ts";
import { mergePolicy, mergeSettings, type Scope } from "./merge.ts";
import type { Mistake } from "./mistakes.ts";
import { agentPlaces, configPlaces, type Location, legacyFiles, mcpFiles, type Where } from "./places.ts";
import type { Settings } from "./schema.ts";
import { child, parseJson } from "./tree.ts";
import { isUnchanged, readText, type Seen, unusable } from "./watch.ts";

export type Config = {
  policy: Policy;
  settings: Settings;
  mistakes: Mistake[];
  /** The config files that were looked for and the agent files that were found, weakest first. */
  files: { origin: Origin; path: string; exists: boolean }[];
};

type Who = { agent?: string; subagent?: boolean };

export type ConfigSource = {
  /** What the files say at this moment. It is the same object for as long as they say the same. */
  current(who?: Who): Config;
};

const MAX_REMEMBERED_AGENTS = 256;

function readScope({ origin, path, trusted }: Location, where: Where, seen: Seen): Scope[] {
  const found =
    readText(path, seen) ?? (path === where.globalFile && unusable(path, "it does not exist", "Check the path."));
  const read = origin === "global" || origin === "project" ? readConfigFile : readAgentFile;
  return found ? [{ ...read(found, origin), trusted }] : [];
}

function readMcpServers(where: Where, seen?: Seen): string[] {
  const names = mcpFiles(where).flatMap((path) => {
    const { root } = parseJson(readText(path, seen)?.text ?? "");
    return ["mcpServers", "mcp-servers"].flatMap((key) => child(root, key)?.entries ?? []).map(({ key }) => key);
  });
  return [...new Set(names)];
}

const legacyNotices = (where: Where): Mistake[] =>
  legacyFiles(where)
    .filter(([old]) => existsSync(old))
    .map(([file, now]) => ({
      file,
      message: "This old file is not read.",
      suggestion: `Move it to ${now}.`,
      level: "notice",
    }));

const hasMcpRule = (scope: Scope): boolean =>
  [...scope.blocks, ...scope.subagentBlocks].some(({ rules, doubtful }) =>
    rules.concat(doubtful).some(({ surface }) => surface.startsWith("mcp")),
  );

function readConfig(where: Where, { agent, subagent = false }: Who, seen: Seen): Config {
  const places = [...configPlaces(where), ...(agent ? agentPlaces(where, agent, seen) : [])];
  const scopes = places.flatMap((place) => readScope(place, where, seen));
  const { settings, notices } = mergeSettings(scopes);
  // Server names matter only to MCP rules, so without one their files are not worth a look on every call.
  const mcpServers = readMcpServers(where, scopes.some(hasMcpRule) ? seen : undefined);
  return {
    policy: mergePolicy(scopes, settings, mcpServers, subagent),
    settings,
    mistakes: [...scopes.flatMap((scope) => scope.mistakes), ...notices, ...legacyNotices(where)],
    files: places.map(({ origin, path }) => ({ origin, path, exists: existsSync(path) })),
  };
}

export function openConfig(where: Where): ConfigSource {
  const remembered = new Map<string, { config: Config; seen: Seen }>();
  return {
    current(who = {}) {
      const key = (who.subagent ? "+" : "-") + (who.agent ?? "");
      const last = remembered.get(key);
      if (last && isUnchanged(last.seen)) return last.config;
      const seen: Seen = new Map();
      const fresh = readConfig(where, who, seen);
      const config = last && isDeepStrictEqual(last.config, fresh) ? last.config : fresh;
      if (remembered.size > MAX_REMEMBERED_AGENTS) remembered.clear();
      remembered.set(key, { config, seen });
      return config;
    },
  };
}
