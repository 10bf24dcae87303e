// Which agent a session is playing, so that its file's rules apply.

import type { ExtensionAPI, ExtensionContext, SessionEntry } from "@earendil-works/pi-coding-agent";
import { field } from "../../intent/tools/row.ts";
import type { SessionOf } from "../session.ts";

type Entries = ExtensionContext["sessionManager"];
/** The name in the system prompt, and the last name that was seen anywhere. */
type Names = { tagged?: string; last?: string };

const namesOf = new WeakMap<Entries, Names>();

const tagIn = (prompt: string) =>
  /<active_agent\s+name\s*=\s*(?:"([^"]*)"|'([^']*)')/i.exec(prompt)?.slice(1).join("").trim() || undefined;

/** Gives the function that names a session's active agent. */
export function followAgent(ctx: ExtensionContext): () => string | undefined {
  const entries = ctx.sessionManager;
  // Pi names the context files only when a run starts, so until then their whole section is left out.
  const names: Names = { tagged: tagIn(ctx.getSystemPrompt().replace(/<project_context>.*<\/project_context>/s, "")) };
  namesOf.set(entries, names);
  const entered = followEntries(entries);
  return () => {
    const name = entered();
    if (name !== undefined) names.last = name ?? undefined;
    return name ?? names.tagged ?? names.last;
  };
}

function nameIn(entry: SessionEntry | undefined): string | null | undefined {
  const name = entry?.type === "custom" && entry.customType === "active_agent" && field(entry.data, "name");
  if (name === null) return null;
  return (typeof name === "string" && name.trim()) || undefined;
}

/** The name in the branch's newest `active_agent` entry, or `null` if that clears it. No entry is read twice. */
function followEntries(entries: Entries): () => string | null | undefined {
  let known: { leaf: string | null; name?: string | null } = { leaf: null };
  function search(leaf: string | null): string | null | undefined {
    for (let id = leaf; id !== null; ) {
      if (id === known.leaf) return known.name;
      const entry = entries.getEntry(id);
      const name = nameIn(entry);
      if (name !== undefined) return name;
      id = entry?.parentId ?? null;
    }
    return undefined;
  }
  return () => {
    const leaf = entries.getLeafId();
    if (leaf !== known.leaf) known = { leaf, name: search(leaf) };
    return known.name;
  };
}

/** Building the prompt is slow, so it is read only where it can change: before and after other extensions edit it. */
export function followPrompt(pi: ExtensionAPI, sessionOf: SessionOf): void {
  let contextFiles: readonly { content: string }[] = [];
  function read(ctx: ExtensionContext): void {
    const names = namesOf.get(sessionOf(ctx).ctx.sessionManager) ?? {};
    const prompt = ctx.getSystemPrompt();
    // A project's AGENTS.md must not choose whose rules apply.
    names.tagged = tagIn(prompt) && tagIn(contextFiles.reduce((rest, file) => rest.replace(file.content, ""), prompt));
    names.last = names.tagged ?? names.last;
  }
  pi.on("before_agent_start", ({ systemPromptOptions }, ctx) => {
    contextFiles = systemPromptOptions.contextFiles.filter(({ content }) => tagIn(content));
    read(ctx);
  });
  pi.on("agent_start", (_event, ctx) => read(ctx));
}
