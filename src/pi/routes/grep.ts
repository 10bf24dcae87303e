// Takes the lines of protected files out of the `grep` tool's result.
//
// Names are printed unescaped, and another extension's `grep` has its own format, so a line cannot be split
// with certainty. The disk is asked instead which files the result names, and each line is matched against those.

import { basename, join, relative } from "node:path";
import type { ToolResultEvent } from "@earendil-works/pi-coding-agent";
import type { FilePath, Touch } from "../../intent/effects.ts";
import type { Host } from "../../intent/host.ts";
import { contains, kindOf, locate } from "../../intent/paths.ts";
import { openedFiles } from "../../intent/tools/opened.ts";
import { each, field } from "../../intent/tools/row.ts";
import { skillsRead } from "../../intent/tools/skills.ts";
import { defaultOf, fallbackOf, surfaceOf } from "../../policy/rules.ts";
import type { Finding, Policy } from "../../policy/types.ts";
import { REFUSAL } from "../refusal.ts";
import { type Session, situationOf } from "../session.ts";
import { verdictOn } from "../verdict.ts";

type Result = Pick<ToolResultEvent, "input" | "content" | "details" | "structuredContent">;
type Patch = { content: { type: "text"; text: string }[]; details: object; isError?: boolean };

export function filterGrep(result: Result, session: () => Session): Patch | undefined {
  try {
    return withoutProtected(result, session());
  } catch (error) {
    // Pi would let the result through after a throw.
    const text = `${REFUSAL} The result is withheld, because it could not be checked for protected files: ${error}`;
    return { content: [{ type: "text", text }], details: {}, isError: true };
  }
}

const PI_NOTICE = /\n\n\[(\d+ matches limit reached|[\d.]+KB limit reached|Some lines truncated).*\]$/;

function withoutProtected({ input, content, details, structuredContent }: Result, session: Session) {
  const { host, superiors } = session;
  const { policy } = session.config();
  const folders = foldersSearched(host, input.path).filter(
    (folder) => superiors.length > 0 || mayProtect(folder, host, policy),
  );
  if (folders.length === 0) return undefined;

  const text = content.map((part) => (part.type === "text" ? part.text : "")).join("\n");
  const notice = PI_NOTICE.exec(text)?.[0] ?? "";
  const lines = text.slice(0, text.length - notice.length).split("\n");
  const all = slashed(`${text}\n${JSON.stringify([details, structuredContent]).replaceAll("\\\\", "/")}`);
  const names = new Map<string, boolean>();
  for (const folder of folders) placeNames(folder, all, lines, names, session);
  if (![...names.values()].includes(true)) return undefined;

  const kept = lines.filter((line) => {
    const sources = namesBefore(line).map((name) => names.get(name));
    return sources.includes(false) && !sources.includes(true);
  });
  const removed = lines.filter(Boolean).length - kept.length;
  const count = removed === 1 ? "1 line was" : `${removed} lines were`;
  const note = removed > 0 ? `\n\n${REFUSAL} ${count} left out, because the search reached protected files.` : "";
  const shown = kept.join("\n");
  const patch: Patch = {
    content: [{ type: "text", text: `${shown}${notice}${note}`.trimStart() }],
    details: knownDetails(details, shown),
  };
  return patch;
}

/** Pi keeps a second copy of a long result here, and another `grep` may keep anything. */
function knownDetails(details: unknown, content: string): object {
  const truncation = field(details, "truncation");
  const plain = (from: unknown) =>
    Object.fromEntries(Object.entries(from ?? {}).filter(([, value]) => /^(number|boolean)$/.test(typeof value)));
  return { ...plain(details), ...(truncation ? { truncation: { ...plain(truncation), content } } : {}) };
}

/** A single file has been judged with the call. Another `grep` may take a glob, which is no file at all. */
function foldersSearched(host: Host, path: unknown): FilePath[] {
  const given = each(path).flatMap((one) => openedFiles(host, host.project.absolute, String(one)));
  const existing = given.filter(({ real }) => host.disk.kind(real));
  if (existing.length === 0) return [locate(host, host.project.absolute, ".")];
  return existing.filter(({ real }) => host.disk.kind(real) === "folder");
}

function mayProtect(folder: FilePath, host: Host, policy: Policy): boolean {
  const inside = contains(host.flavour, host.project.real, folder.real);
  const surfaces = ["grep", "path_read", "external_directory_read", "skill"].map((name) => surfaceOf(policy, name));
  return (
    surfaces.some(({ specific, catchAll }) => specific.length > 0 || catchAll?.action === "auto") ||
    fallbackOf(policy).action === "auto" ||
    (!inside && defaultOf(policy, "external_directory_read").action !== "allow") ||
    (policy.untrusted !== undefined && mayProtect(folder, host, policy.untrusted))
  );
}

const slashed = (text: string) => text.replaceAll("\\", "/");

const MAX_NAME = 4096;

/** Each start of a line that a line number follows. */
function namesBefore(line: string): string[] {
  const start = slashed(line.slice(0, MAX_NAME));
  return [...start.matchAll(/[:-](?=(>>| *)\d)/g)].map(({ index }) => start.slice(0, index));
}

/** Records, for each way in which the result may spell a file of this folder, whether it is protected. */
function placeNames(folder: FilePath, text: string, lines: string[], names: Map<string, boolean>, session: Session) {
  const { host } = session;
  const isProtected = protectedIn(folder, session);
  function place(name: string): void {
    const absolute = join(folder.absolute, name);
    const verdict = isProtected(locate(host, folder.absolute, name));
    const spellings = [printed(name), `./${name}`, relative(host.project.absolute, absolute), absolute];
    for (const spelling of spellings) {
      // A name with a line break ends on the line that holds the text.
      const last = slashed(spelling.slice(spelling.lastIndexOf("\n") + 1));
      names.set(last, verdict || names.get(last) === true);
    }
  }
  for (const name of filesNamed(host, folder.absolute, "", text)) place(name);
  // A file that has gone since, or whose name is not UTF-8, is judged by the name that was printed.
  for (const line of lines) {
    const name = /^(.+?)([:-])\d+\2 /.exec(line)?.[1];
    if (name && !namesBefore(line).some((one) => names.has(one))) place(name);
  }
}

/** Pi prints only the last part of a relative path that starts with two dots. */
const printed = (name: string) => (name.startsWith("..") ? basename(name) : name);

/** The files whose paths, from the searched folder, occur in a text. */
function filesNamed(host: Host, root: string, folder: string, text: string): string[] {
  return host.disk.list(join(root, folder)).flatMap((entry) => {
    const name = folder + entry.name;
    if (entry.kind === "folder" && name.startsWith("..")) return filesNamed(host, root, `${name}/`, text);
    if (!text.includes(slashed(printed(name)))) return [];
    if (entry.kind === "file" || kindOf(host, join(root, name)) !== "folder") return [name];
    return text.includes(slashed(`${name}/`)) ? filesNamed(host, root, `${name}/`, text) : [];
  });
}

/** The call has been allowed, and with it all that was asked about its folder. A file that raises more is protected. */
function protectedIn(folder: FilePath, session: Session): (file: FilePath) => boolean {
  const situation = { ...situationOf(session), autoApprove: session.autoApprove };
  function objections(path: FilePath): Finding[] {
    const effects: Touch[] = [{ kind: "read", path, tools: ["grep"] }];
    const intent = { effects: [...effects, ...skillsRead(effects, session.host)] };
    const { findings } = verdictOn({ tool: "grep", input: { path: path.absolute } }, session, situation, intent);
    return findings.filter(({ action }) => action !== "allow");
  }
  const keyOf = ({ action, surface, rule, secret }: Finding) => `${action} ${surface} ${rule.pattern} ${secret}`;
  const answered = new Set(objections(folder).map(keyOf));
  return (file) => objections(file).some((finding) => finding.action === "deny" || !answered.has(keyOf(finding)));
}
