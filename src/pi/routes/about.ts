// What Pi and other extensions know of a tool, beyond its name.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { ToolInfo } from "@earendil-works/pi-coding-agent";
import { isDirectName, mayBeProxy } from "../../intent/tools/mcp.ts";
import { type About, decoded, each, field, isRecord } from "../../intent/tools/row.ts";
import type { Session } from "../session.ts";
import { LAUNCHERS, launchesOf } from "./children.ts";

const known = new WeakMap<Session, Map<string, About | undefined>>();

export function aboutTool(tool: string, session: Session): About | undefined {
  if (LAUNCHERS.has(tool)) return { launches: launchesOf(tool, session) };
  // Servers connect in the background, so a name may be new.
  if (!known.get(session)?.has(tool)) known.set(session, describeTools(session));
  return known.get(session)?.get(tool);
}

/** A server may have changed what it says of a tool. */
export const forgetTools = (session: Session): void => void known.delete(session);

function describeTools({ pi, host }: Session): Map<string, About | undefined> {
  const tools = pi.getAllTools();
  const offered = tools.some(isAdapters) ? offeredTools(host.agentDir) : [];
  function describe(info: ToolInfo): About | undefined {
    const { name, namespace, annotations } = info;
    if (isAdapters(info)) return directTool(name, offered);
    if (!name.startsWith("mcp__")) return undefined;
    return { mcpServer: namespace?.aliases?.[0], readOnlyHint: annotations?.readOnlyHint };
  }
  return new Map(tools.map((info) => [info.name, describe(info)]));
}

const isAdapters = ({ name, sourceInfo }: ToolInfo) =>
  name !== "mcp" && name !== "mcpScript" && /[\\/]pi-mcp-adapter[\\/]/.test(sourceInfo.path);

type Offered = { mcpServer: string; mcpTool: string };

/** pi-mcp-adapter registers its direct tools from this cache. Their names need not show their server. */
function offeredTools(agentDir: string): Offered[] {
  try {
    const servers = field(decoded(readFileSync(join(agentDir, "mcp-cache.json"), "utf8")), "servers");
    return Object.entries(isRecord(servers) ? servers : {}).flatMap(([mcpServer, server]) =>
      each(field(server, "tools")).map((tool) => ({ mcpServer, mcpTool: String(field(tool, "name")) })),
    );
  } catch {
    return [];
  }
}

/** A tool that cannot be placed is still an MCP tool. The adapter's hook names its server before it runs. */
function directTool(name: string, offered: Offered[]): About | undefined {
  const [only, other] = offered.filter(({ mcpServer, mcpTool }) => isDirectName(name, mcpServer, mcpTool));
  if (only && !other) return only;
  return mayBeProxy(name) ? undefined : { mcpTool: name };
}
