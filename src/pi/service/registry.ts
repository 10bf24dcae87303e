// What other extensions have registered with a session.

import type { Authorizer, InputReader } from "../../api.ts";
import type { ToolCall } from "../../intent/effects.ts";
import { REFUSAL } from "../refusal.ts";

export type Registry = {
  authorizers: Map<string, Authorizer>;
  formatters: Map<string, InputReader>;
  extractors: Map<string, InputReader>;
  /** A subagent in its parent's process may have the parent's tools without their extensions. */
  parent?: Registry;
};

export const openRegistry = (parent?: Registry): Registry => ({
  authorizers: new Map(),
  formatters: new Map(),
  extractors: new Map(),
  parent,
});

export function register<Entry>(entries: Map<string, Entry>, what: string, name: string, entry: Entry): () => void {
  if (typeof name !== "string" || typeof entry !== "function")
    throw new TypeError(`${what} needs a name and a function.`);
  if (entries.has(name)) throw new Error(`${what} is already registered for "${name}".`);
  entries.set(name, entry);
  return () => void (entries.get(name) === entry && entries.delete(name));
}

export const readerOf = (
  registry: Registry,
  kind: "formatters" | "extractors",
  tool: string,
): InputReader | undefined => registry[kind].get(tool) ?? (registry.parent && readerOf(registry.parent, kind, tool));

/** The path that a tool's access extractor finds in a call. If the extractor throws, the call must not run. */
export function extractedPath(registry: Registry, { tool, input }: ToolCall): string | undefined {
  try {
    const path = readerOf(registry, "extractors", tool)?.(input);
    return typeof path === "string" ? path : undefined;
  } catch (cause) {
    throw new Error(`${REFUSAL} The access extractor for ${tool} failed, so the call did not run: ${cause}`, { cause });
  }
}

/** What a tool's formatter makes of a call. A prompt can do without it. */
export function previewOf(registry: Registry, { tool, input }: ToolCall): string | undefined {
  try {
    const preview = tool === "bash" ? undefined : readerOf(registry, "formatters", tool)?.(structuredClone(input));
    return typeof preview === "string" ? preview : undefined;
  } catch {
    return undefined;
  }
}
