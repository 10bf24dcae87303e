// What launchers read in agent files, as far as it decides whether a child loads the gate.

import { basename, join, resolve } from "node:path";
import { upwards } from "../../config/places.ts";
import type { Host } from "../../intent/host.ts";
import { contains, kindOf, realPath } from "../../intent/paths.ts";

/** The words under each top-level key of the frontmatter. */
export type AgentFile = { names: string[]; fields: Map<string, string[]> };

const MAX_FOLDERS = 200;

/** The agents of every launcher. `more` are folders of a launcher's own. */
export function agentFiles(host: Host, more: string[] = []): AgentFile[] {
  const projects = upwards(host.project.absolute).flatMap((up) => [join(up, ".pi/agents"), join(up, ".agents")]);
  const folders = [
    ...new Set([...more, join(host.agentDir, "agents"), join(host.home.absolute, ".agents"), ...projects]),
  ];
  const files: AgentFile[] = [];
  for (const folder of folders) {
    for (const { name } of host.disk.list(folder)) {
      const path = join(folder, name);
      if (name.endsWith(".md")) files.push(agentFile(path, host.disk.read(path) ?? ""));
      else if (folders.length < MAX_FOLDERS && holdsAgents(host, path)) folders.push(path);
    }
  }
  return files;
}

const holdsAgents = (host: Host, path: string) =>
  !/^(\.|skills$|node_modules$)/.test(basename(path)) && kindOf(host, path) === "folder";

/** Launchers differ on what YAML they take, so this reads only words, and never fails. */
function agentFile(path: string, text: string): AgentFile {
  const frontmatter = /^\s*---[^\n]*\n([\s\S]*?)\n---/.exec(text)?.[1] ?? "";
  const fields = new Map<string, string[]>();
  let name = "";
  for (const block of frontmatter.replace(/(^|\s)#.*/g, "").split(/\n(?=["']?\w)/)) {
    const [, key = "", value = ""] = /^\s*["']?([\w-]+)["']?\s*:([\s\S]*)/.exec(block) ?? [];
    fields.set(
      key,
      value.split(/[\s,"'[\]{}]+/).filter((word) => word !== "" && word !== "-"),
    );
    if (key === "name") name = value.trim().replace(/^(["'])(.*)\1$/, "$2");
  }
  const names = [name, basename(path, ".md"), ...(fields.get("aliases") ?? [])];
  return { names: names.filter(Boolean).map((one) => one.toLowerCase()), fields };
}

/** pi-subagents: the agent is not a Pi session on this machine. */
export function whyNotPi({ fields }: AgentFile): string | undefined {
  if (fields.get("runner")?.some((word) => word.startsWith("external"))) return "it is another program than Pi";
  return fields.get("machine")?.some((word) => word !== "local") ? "it runs on another machine" : undefined;
}

/** Other launchers load the installed extensions, less those that the agent's file leaves out. */
export function whyLeftOut({ fields }: AgentFile, host: Host, root: string): string | undefined {
  function isOurs(word: string): boolean {
    if (!/[\\/]/.test(word)) return word.toLowerCase() === "pi-tollgate";
    const expanded = word.replace(/^~/, () => host.home.absolute);
    return contains(host.flavour, realPath(host, root), realPath(host, resolve(host.project.absolute, expanded)));
  }
  if (fields.get("isolated")?.[0]?.toLowerCase() === "true") return "its file says isolated: true";
  // The gate also goes by the name of its entry's folder.
  if (fields.get("exclude_extensions")?.some((word) => isOurs(word) || word === "src"))
    return "its file lists pi-tollgate under exclude_extensions";
  const listed = fields.get("extensions") ?? fields.get("inherit_extensions");
  const loads = !listed || listed.some((word) => /^(\*|true|null)$/i.test(word) || isOurs(word));
  return loads ? undefined : "its file does not list pi-tollgate under extensions";
}
