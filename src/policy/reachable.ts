// Whether a tool is of any use under a policy, whatever its arguments.

import type { ToolCall } from "../intent/effects.ts";
import { waysOf } from "../intent/tools/intent.ts";
import { mcpNames } from "../intent/tools/mcp.ts";
import { wildcard } from "../intent/wildcard.ts";
import { defaultOf, surfaceOf } from "./rules.ts";
import type { Policy } from "./types.ts";

/** The rules deny every call that would do the tool's job. An ask, or one exception, keeps a tool reachable. */
export function isFullyDenied(tool: string, policy: Policy, about?: ToolCall["about"]): boolean {
  if (policy.untrusted && isFullyDenied(tool, policy.untrusted, about)) return true;
  if (isDeniedOutright(tool, policy)) return true;
  const ways = waysOf(tool, policy, about);
  if (ways) return ways.every((surfaces) => surfaces.some((surface) => isClosed(surface, policy)));
  const names = mcpNames({ tool, about, servers: policy.mcpServers });
  if (!names) return isClosed(tool, policy);
  const rule = surfaceOf(policy, "mcp").specific.find(({ pattern }) => names.some(wildcard(pattern)));
  return (rule ?? defaultOf(policy, "mcp")).action === "deny";
}

const PATH_SURFACES = new Map([
  ...["read", "grep", "find", "ls"].map((tool) => [tool, "path_read"] as const),
  ...["write", "edit"].map((tool) => [tool, "path_write"] as const),
]);

function isClosed(surface: string, policy: Policy): boolean {
  const paths = PATH_SURFACES.get(surface);
  if (paths && isDeniedOutright(paths, policy)) return true;
  return defaultOf(policy, surface).action === "deny" && hasNoException(surface, policy);
}

/** By a rule of the surface itself. The fallback does not reach the path surfaces, or a known tool's name. */
const isDeniedOutright = (surface: string, policy: Policy) =>
  surfaceOf(policy, surface).catchAll?.action === "deny" && hasNoException(surface, policy);

const hasNoException = (surface: string, policy: Policy) =>
  surfaceOf(policy, surface).specific.every(({ action }) => action === "deny");
