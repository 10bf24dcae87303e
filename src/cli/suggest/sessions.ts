// The tool calls in Pi's session files. Most of a file is tool output, so few lines are ever parsed.

import { closeSync, existsSync, globSync, openSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import type { ToolCall } from "../../intent/effects.ts";
import type { Host } from "../../intent/host.ts";
import { isRecord } from "../../intent/tools/row.ts";
import { expandHome } from "../../policy/rules.ts";
import { linesOf } from "../lines.ts";
import { progress, warn } from "../output.ts";
import { isProjectTrusted, type JsonObject, parseObject, piSetting, textOf } from "../pi-files.ts";

export type PastCall = { call: ToolCall; cwd: string; agent?: string };
export type Totals = { sessions: number; bytes: number; damagedLines: number; skippedFiles: number };
export type Selection = { project?: string; since?: number };

/** In a text value a quote has a backslash before it, so output that mentions these does not hold them. */
const MARKS = ['"toolCall"', '"nestedCalls"', '"active_agent"'].map((mark) => Buffer.from(mark));
const [OPENING, CLOSING, RETURN] = Buffer.from("{}\r");

/** Where Pi keeps its sessions. */
export function sessionFolder(host: Host): string {
  const given = host.env.PI_CODING_AGENT_SESSION_DIR || piSetting(host, isProjectTrusted(host), "sessionDir");
  return given ? resolve(expandHome(given, host.home.absolute)) : join(host.agentDir, "sessions");
}

export function sessionFiles(path: string): string[] {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats) throw new Error(`${path} does not exist.`);
  if (!stats.isDirectory()) return [resolve(path)];
  return globSync("**/*.jsonl", { cwd: path })
    .sort()
    .map((name) => resolve(path, name));
}

function callsIn({ message }: JsonObject): ToolCall[] {
  if (!isRecord(message)) return [];
  const parts = isRecord(message.nestedCalls)
    ? message.nestedCalls.calls
    : message.role === "assistant" && message.content;
  return (Array.isArray(parts) ? parts : []).flatMap((part: unknown) =>
    isRecord(part) && typeof part.name === "string" && isRecord(part.arguments)
      ? [{ tool: part.name, input: part.arguments }]
      : [],
  );
}

/** The entry on a line, if it can matter. Any other line is checked only for being whole. */
function entryOn(line: Buffer, totals: Totals): JsonObject | undefined {
  const whole = line[0] === OPENING && line.at(line.at(-1) === RETURN ? -2 : -1) === CLOSING;
  if (whole && !MARKS.some((mark) => line.includes(mark))) return undefined;
  const text = line.toString();
  const entry = parseObject(text);
  if (!entry && text.trim()) totals.damagedLines++;
  return entry;
}

/** A fork begins with a copy of its parent's entries, which are counted there. */
const startOf = ({ parentSession, timestamp }: JsonObject): number =>
  typeof parentSession === "string" && existsSync(parentSession) ? Date.parse(String(timestamp)) || 0 : 0;

function* callsAfter(start: number, cwd: string, lines: Iterable<Buffer>, totals: Totals): Generator<PastCall> {
  let agent: string | undefined;
  for (const line of lines) {
    const entry = entryOn(line, totals);
    if (entry?.customType === "active_agent") agent = textOf(Object(entry.data).name);
    if (!entry || (start > 0 && Date.parse(String(entry.timestamp)) < start)) continue;
    for (const call of callsIn(entry)) yield { call, cwd, agent };
  }
}

function callsOfSession(
  lines: Generator<Buffer>,
  { project, since = 0 }: Selection,
  totals: Totals,
): Iterable<PastCall> {
  const header = parseObject(String(lines.next().value)) ?? {};
  const cwd = header.type === "session" && textOf(header.cwd);
  if (!cwd) totals.skippedFiles++;
  if (!cwd || (project !== undefined && resolve(cwd) !== project)) return [];
  totals.sessions++;
  return callsAfter(Math.max(since, startOf(header)), cwd, lines, totals);
}

export function* pastCalls(files: string[], selection: Selection, totals: Totals): Generator<PastCall> {
  const status = progress();
  for (const [index, file] of files.entries()) {
    const cursor = { descriptor: -1, offset: 0 };
    const state = () =>
      `Reading session ${index + 1} of ${files.length}, ${Math.round((totals.bytes + cursor.offset) / 1e6)} MB`;
    try {
      // Opening a pipe would wait for ever.
      if (!statSync(file).isFile()) throw new Error("it is not a regular file");
      cursor.descriptor = openSync(file, "r");
      for (const past of callsOfSession(linesOf(cursor), selection, totals)) {
        status.show(state);
        yield past;
      }
    } catch (error) {
      totals.skippedFiles++;
      status.clear();
      warn(`Skipped ${file}: ${(error as Error).message}`);
    } finally {
      if (cursor.descriptor >= 0) closeSync(cursor.descriptor);
    }
    status.show(state);
    totals.bytes += cursor.offset;
  }
  status.clear();
}
