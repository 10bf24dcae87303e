import type { ExtensionContext } from "@earendil-works/pi-coding-agent";

/** Gives the function that names a session's active agent. */
export function followAgent(ctx: ExtensionContext): () => string | undefined {
  const name = /<active_agent\s+name=["']([^"']+)["']/i.exec(ctx.getSystemPrompt())?.[1];
  return () => name;
}
