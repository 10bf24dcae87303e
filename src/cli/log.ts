// `tollgate log`: the review log, for reading.

import { closeSync, existsSync, fstatSync, openSync, statSync } from "node:fs";
import { resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { logPaths } from "../audit/files.ts";
import { isRecord } from "../intent/tools/row.ts";
import { clip, visible } from "../policy/wording.ts";
import { hostAt } from "./gate.ts";
import { type Cursor, linesOf } from "./lines.ts";
import { counted, paint, print, report, toJson, warn } from "./output.ts";
import { type JsonObject as Entry, parseObject, textOf } from "./pi-files.ts";

type Result = "allowed" | "denied";
type Filters = { since?: number; result?: Result; tool?: string; agent?: string; cwd?: string; grep?: string };
type Options = Filters & { all?: boolean; limit?: number; follow?: boolean; summary?: boolean; json?: boolean };

const DEFAULT_LIMIT = 50;
const TONES = { allowed: "allow", denied: "deny" } as const;
const POLL_MS = 200;
const SUBJECT_LENGTH = 300;

function resultOf({ event }: Entry): Result | undefined {
  const end = /^permission_request\.(?!waiting$)(\w+)$/.exec(String(event))?.[1];
  if (!end) return undefined;
  return end === "blocked" || end === "denied" ? "denied" : "allowed";
}

const subjectOf = ({ command, path, target, skillName, toolInputPreview }: Entry): string =>
  [command, path, target, skillName, toolInputPreview].map(textOf).find(Boolean) ?? "";

/** The rule that decided. Lines that pi-permission-system wrote may name none. */
function ruleOf({ findings, surface, matchedPattern }: Entry): string {
  const first: unknown = Array.isArray(findings) ? findings[0]?.rule : undefined;
  const rule = isRecord(first) ? first : { surface, pattern: matchedPattern };
  if (typeof rule.pattern !== "string") return "no rule recorded";
  const place = rule.file ? ` (${rule.file}:${rule.line})` : "";
  if (rule.surface !== "*") return `${rule.surface ?? "rule"} "${rule.pattern}"${place}`;
  return `${surface}, by ${place ? `the fallback "*"${place}` : `the default (${rule.action})`}`;
}

function filterOf({ since, result, tool, agent, cwd, grep, all }: Options): (entry: Entry) => boolean {
  const project = cwd && resolve(cwd);
  const tests: (((entry: Entry) => boolean) | false | undefined | "")[] = [
    !all && ((entry) => resultOf(entry) !== undefined),
    since !== undefined && ((entry) => Date.parse(String(entry.timestamp)) >= since),
    result && ((entry) => resultOf(entry) === result),
    tool && ((entry) => entry.toolName === tool || entry.invokedToolName === tool),
    agent && ((entry) => entry.agentName === agent),
    project && ((entry) => entry.cwd === project),
    grep && ((entry) => `${subjectOf(entry)}\n${ruleOf(entry)}`.toLowerCase().includes(grep.toLowerCase())),
  ];
  return (entry) => tests.every((test) => !test || test(entry));
}

function localTime(timestamp: unknown): string {
  const time = new Date(String(timestamp));
  if (Number.isNaN(time.getTime())) return "".padEnd(19);
  return new Date(time.getTime() - time.getTimezoneOffset() * 60_000).toISOString().slice(0, 19).replace("T", " ");
}

/** The log has one name for an approval of any lifetime, and for a call that such an approval lets through. */
function endingOf({ resolution, lifetime, decidedBy }: Entry): string {
  if (resolution === "session_approved") return "an earlier approval";
  const name = textOf(Object(decidedBy).name);
  const ending = lifetime ? `approved (${lifetime})` : (textOf(resolution) ?? "").replaceAll("_", " ");
  return name ? `${ending} by ${name}` : ending;
}

function entryLines(entry: Entry): string[] {
  const { event, toolName, agentName, denialReason } = entry;
  const result = resultOf(entry);
  const label = result ? paint(TONES[result], result.padEnd(7)) : visible(String(event));
  const call = visible(clip(`${textOf(toolName) ?? ""} ${subjectOf(entry)}`.trim(), SUBJECT_LENGTH));
  const head = `${paint("faint", localTime(entry.timestamp))}  ${label}  ${call}`.trimEnd();
  const details = [
    endingOf(entry),
    ruleOf(entry),
    agentName && `agent ${agentName}`,
    denialReason && `reason: ${denialReason}`,
  ];
  return result ? [head, `    ${paint("faint", visible(details.filter(Boolean).join(", ")))}`] : [head];
}

/** Reads the rotated files and then the current one. Each later `read` gives what has been added since. */
function openReader(wanted: (entry: Entry) => boolean, growing: boolean) {
  const { current, all } = logPaths(hostAt().agentDir);
  let cursor: Cursor | undefined;
  function* rest(): Generator<Entry> {
    for (const line of cursor ? linesOf(cursor, growing) : []) {
      const text = line.toString();
      const entry = parseObject(text);
      if (!entry && text.trim()) reader.damaged++;
      if (entry && wanted(entry)) yield entry;
    }
  }
  function* from(file: string): Generator<Entry> {
    if (cursor) closeSync(cursor.descriptor);
    cursor = { descriptor: openSync(file, "r"), offset: 0 };
    yield* rest();
  }
  const reader = {
    current,
    damaged: 0,
    *past(): Generator<Entry> {
      for (const file of all) if (existsSync(file)) yield* from(file);
    },
    *added(): Generator<Entry> {
      const now = statSync(current, { throwIfNoEntry: false });
      const same = cursor && now?.ino === fstatSync(cursor.descriptor).ino && now.size >= cursor.offset;
      yield* rest();
      if (now && !same) yield* from(current);
    },
  };
  return reader;
}

function last(entries: Iterable<Entry>, limit: number): Entry[] {
  let kept: Entry[] = [];
  for (const entry of entries) if (kept.push(entry) >= 2 * limit) kept = kept.slice(-limit);
  return kept.slice(-limit);
}

async function printEntries(entries: Iterable<Entry>, json: boolean | undefined): Promise<number> {
  let printed = 0;
  for (const entry of entries) {
    await print(json ? [toJson(entry)] : entryLines(entry));
    printed++;
  }
  return printed;
}

async function printSummary(entries: Iterable<Entry>, { json, limit }: Options): Promise<number> {
  const byRule = new Map<string, { rule: string; total: number; allowed: number; denied: number }>();
  for (const entry of entries) {
    const rule = ruleOf(entry);
    const row = byRule.get(rule) ?? { rule, total: 0, allowed: 0, denied: 0 };
    byRule.set(rule, row);
    row.total++;
    row[resultOf(entry) as Result]++;
  }
  const rows = [...byRule.values()].sort((a, b) => b.total - a.total).slice(0, limit || undefined);
  const table = [{ total: "total", allowed: "allowed", denied: "denied", rule: "rule" }, ...rows].map(
    ({ total, allowed, denied, rule }) =>
      `${[total, allowed, denied].map((cell) => `${cell}`.padStart(7)).join(" ")}  ${visible(rule)}`,
  );
  await report(json, rows, () => (rows.length > 0 ? table : []));
  return rows.length;
}

export async function log(_operands: string[], options: Options): Promise<number> {
  const { json, follow = false, limit = json ? 0 : DEFAULT_LIMIT } = options;
  const reader = openReader(filterOf(options), follow);
  const shown = options.summary
    ? await printSummary(reader.past(), options)
    : await printEntries(limit > 0 ? last(reader.past(), limit) : reader.past(), json);
  if (shown === 0 && !follow) warn(`No such entries are in ${reader.current}. A plain allow is not logged.`);
  for (;;) {
    if (reader.damaged > 0) warn(`Skipped ${counted(reader.damaged, "damaged line")}.`);
    reader.damaged = 0;
    if (!follow) return 0;
    await sleep(POLL_MS);
    await printEntries(reader.added(), json);
  }
}
