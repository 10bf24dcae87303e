// Judges a long history quickly and in bounded memory: whatever repeats is worked out once.

import { hash } from "node:crypto";
import { localHost } from "../../config/host.ts";
import { describeMistake } from "../../config/mistakes.ts";
import type { ToolCall } from "../../intent/effects.ts";
import type { Disk } from "../../intent/host.ts";
import type { Situation } from "../../policy/context.ts";
import { type GateOptions, gateOn } from "../gate.ts";
import { warn } from "../output.ts";
import type { PastCall } from "./sessions.ts";

const MAX_CALLS = 20_000;
const MAX_PROJECTS = 32;
const MAX_PATHS = 10_000;
const MAX_FOLDERS = 2000;
const MAX_TEXTS = 20;
const LONGEST_KEY = 200;

/** Keeps up to `most` results. When it is full it starts again, which costs less than tracking their use. */
export function cache<Value>(most: number): (key: string, make: () => Value) => Value {
  const known = new Map<string, Value>();
  return (key, make) => {
    if (known.has(key)) return known.get(key) as Value;
    if (known.size >= most) known.clear();
    const value = make();
    known.set(key, value);
    return value;
  };
}

/** Nothing is run during a replay, so the disk stands still. */
function stillDisk(disk: Disk): Disk {
  function kept<Value>(look: (path: string) => Value, most: number) {
    const known = cache<Value>(most);
    return (path: string) => known(path, () => look(path));
  }
  const { kind, real, link, list, read } = disk;
  return {
    kind: kept(kind, MAX_PATHS),
    real: kept(real, MAX_PATHS),
    link,
    list: kept(list, MAX_FOLDERS),
    read: kept(read, MAX_TEXTS),
  };
}

/** Gives the gate of each past call's project and agent, under the files as they are today. */
export function situations(options: GateOptions): (past: PastCall) => Situation {
  const disk = stillDisk(localHost(".").disk);
  const known = cache<Situation>(MAX_PROJECTS);
  const said = new Set<string>();
  const sayOnce = (message: string) => void (said.has(message) || (said.add(message) && warn(message)));
  return ({ cwd, agent }) =>
    known(`${cwd}\0${agent}`, () => {
      const { config, situation } = gateOn(localHost(cwd, { disk }), { ...options, agent }, sayOnce);
      for (const mistake of config.mistakes) if (mistake.level === "mistake") sayOnce(describeMistake(mistake));
      const grants = situation.grants?.() ?? [];
      return { ...situation, grants: () => grants };
    });
}

/** What a call's verdict depends on. For Pi's file tools that is the path, not the text or the range. */
function essenceOf({ tool, input }: ToolCall): string {
  const { path, content, edits, oldText, newText, offset, limit, ...rest } = input;
  const hasOwnPaths = Array.isArray(edits) && edits.some((edit) => edit?.path !== undefined);
  return JSON.stringify(/^(read|write|edit)$/.test(tool) && !hasOwnPaths ? [path, rest] : input);
}

/** Calls `work` once for calls that are bound to get the same verdict. */
export function onceEach<Value>(work: (past: PastCall) => Value): (past: PastCall) => Value {
  const known = cache<Value>(MAX_CALLS);
  return (past) => {
    const key = `${past.cwd}\0${past.agent}\0${past.call.tool}\0${essenceOf(past.call)}`;
    return known(key.length > LONGEST_KEY ? hash("sha1", key, "base64") : key, () => work(past));
  };
}

/** Counts by key. Past `most` keys, the rarer half is forgotten, which cannot touch what is frequent. */
export function tally<Value>(most: number) {
  let rows = new Map<string, { value: Value; count: number }>();
  const ranked = () => [...rows].sort(([, a], [, b]) => b.count - a.count);
  return {
    add(key: string, value: Value): void {
      const row = rows.get(key);
      if (row) row.count++;
      else rows.set(key, { value, count: 1 });
      if (rows.size > most) rows = new Map(ranked().slice(0, most / 2));
    },
    ranked: () => ranked().map(([, row]) => row),
  };
}
