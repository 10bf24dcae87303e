// Approvals that outlast a session, shared by every Pi process of the user.

import { existsSync, mkdirSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Grant } from "../policy/types.ts";
import { replaceFile } from "../storage/replace.ts";
import { type Entry, faultOf, formatEntries, grantOf, isEntry, readEntries } from "./approvals-file.ts";

/** `project` is a real path; without it the approval holds everywhere. `date` is in ISO form. */
export type Approval = Grant & Readonly<{ id: string; date: string; project?: string }>;

export type Approvals = {
  /** Gives the identical array until the file changes. */
  grantsFor(project: string): readonly Grant[];
  list(): Approval[];
  save(grants: Grant[], project: string | undefined): Promise<void>;
  /** False if no approval has this id. */
  revoke(id: string): Promise<boolean>;
};

// A killed writer's lock is taken over after `stale`. Random waits keep two writers from doing so at one moment.
const LOCK = {
  realpath: false,
  stale: 2000,
  retries: { retries: 200, minTimeout: 10, maxTimeout: 100, factor: 1.05, randomize: true },
  onCompromised() {},
};

const causeOf = (error: unknown) => (error instanceof Error ? error.message : String(error));

const keyOf = ({ surface, pattern, match, risks = [], rule, project }: Entry) =>
  JSON.stringify([surface, pattern, match, risks.toSorted(), rule, project]);

/** It follows from what is approved, so it needs no storing and is the same in every process. */
function idOf(entry: Entry): string {
  // Loading this module takes milliseconds, and most runs need no id.
  return process.getBuiltinModule("node:crypto").hash("sha256", keyOf(entry)).slice(0, 8);
}

/** Differs whenever the file has been changed or replaced. */
function stampOf(file: string): string {
  try {
    const stats = statSync(file, { throwIfNoEntry: false });
    return stats ? `${stats.ino} ${stats.size} ${stats.ctimeMs}` : "absent";
  } catch (error) {
    return causeOf(error);
  }
}

/** Adds or removes entries under the lock, and tells whether there were any. */
async function update(file: string, change: (entries: unknown[]) => unknown[]): Promise<boolean> {
  const { default: lockfile } = await import("proper-lockfile");
  let release: (() => Promise<void>) | undefined;
  try {
    mkdirSync(dirname(file), { recursive: true });
    release = await lockfile.lock(file, LOCK);
    const before = readEntries(file);
    const after = change(before);
    if (after.length === before.length) return false;
    replaceFile(file, formatEntries(after), 0o600);
    return true;
  } catch (error) {
    throw new Error(`${file} was not changed: ${causeOf(error)}.`, { cause: error });
  } finally {
    // A lock that cannot be removed goes stale by itself.
    await release?.().catch(() => {});
  }
}

function withAdded(entries: unknown[], added: Entry[]): unknown[] {
  const fresh = new Map(added.map((entry) => [keyOf(entry), entry]));
  for (const entry of entries) if (isEntry(entry)) fresh.delete(keyOf(entry));
  return [...entries, ...fresh.values()];
}

function load(file: string): { entries: Entry[]; problem?: string } {
  try {
    const all = readEntries(file);
    const entries = all.filter(isEntry);
    const first = all.findIndex((entry) => !isEntry(entry));
    if (first < 0) return { entries };
    const others = all.length - entries.length - 1;
    const more = others > 0 ? ` ${others} more cannot be used either.` : "";
    return { entries, problem: `Approval ${first + 1} in ${file} is ignored: ${faultOf(all[first])}.${more}` };
  } catch (error) {
    return { entries: [], problem: `The approvals in ${file} are ignored: ${causeOf(error)}.` };
  }
}

export function openApprovals(agentDir: string, report: (message: string) => void): Approvals {
  const file = join(agentDir, "extensions", "pi-tollgate", "approvals.json");
  let known: (ReturnType<typeof load> & { stamp: string; byProject: Map<string, Grant[]> }) | undefined;

  function current() {
    const stamp = stampOf(file);
    if (stamp === known?.stamp) return known;
    const reported = known?.problem;
    known = { ...load(file), stamp, byProject: new Map() };
    if (known.problem && known.problem !== reported) report(known.problem);
    return known;
  }

  return {
    grantsFor(project) {
      const { entries, byProject } = current();
      const grants =
        byProject.get(project) ?? entries.filter((entry) => (entry.project ?? project) === project).map(grantOf);
      byProject.set(project, grants);
      return grants;
    },
    list: () => current().entries.map((entry) => ({ ...entry, ...grantOf(entry), id: idOf(entry) })),
    async save(grants, project) {
      const date = new Date().toISOString();
      const added = grants.filter((grant) => !grant.sessionOnly).map((grant) => ({ ...grantOf(grant), project, date }));
      if (added.length > 0) await update(file, (entries) => withAdded(entries, added));
    },
    async revoke(id) {
      const wanted = id.trim().toLowerCase();
      const stays = (entry: unknown) => !isEntry(entry) || idOf(entry) !== wanted;
      return existsSync(file) && update(file, (entries) => entries.filter(stays));
    },
  };
}
