import type { ToolCall } from "../../intent/effects.ts";
import type { Session } from "../session.ts";

/** What Pi knows of an MCP tool. Servers connect in the background, so this is looked up for each call. */
export function aboutTool(tool: string, { pi }: Session): ToolCall["about"] {
  if (!tool.startsWith("mcp__")) return undefined;
  const info = pi.getAllTools().find(({ name }) => name === tool);
  return { mcpServer: info?.namespace?.aliases?.[0], readOnlyHint: info?.annotations?.readOnlyHint };
}
