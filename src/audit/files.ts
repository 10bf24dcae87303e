// Where the logs are, and how several processes append to them.

import {
  closeSync,
  existsSync,
  fchmodSync,
  fstatSync,
  mkdirSync,
  openSync,
  readSync,
  renameSync,
  rmSync,
  type Stats,
  statSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";

export type Stream = "review" | "debug";

const NAMES = { review: "pi-permission-system-permission-review.jsonl", debug: "pi-permission-system-debug.jsonl" };
const ROTATE_AT = 10_000_000;
const ROTATED_FILES = 4;
const STALE_MS = 10_000;
const LONGEST_WRITE_MS = 2000;

/** The file that is written now, and all that may hold lines, oldest first and ending with it. Some may not exist. */
export function logPaths(agentDir: string, stream: Stream = "review"): { current: string; all: string[] } {
  const peer = join(agentDir, "extensions", "pi-permission-system");
  const current = join(existsSync(peer) ? peer : join(agentDir, "extensions", "pi-tollgate"), "logs", NAMES[stream]);
  const rotated = Array.from({ length: ROTATED_FILES }, (_, index) => `${current}.${ROTATED_FILES - index}`);
  return { current, all: [...rotated, current] };
}

const statOf = (path: string) => statSync(path, { throwIfNoEntry: false });
const isFull = (file: string) => (statOf(file)?.size ?? 0) >= ROTATE_AT;

/**
 * Moves each file one place back. A process that finds another at it carries on, and its lines land whole in the old
 * file or the new. The lock is a bare folder because this also runs at exit, when no library can be imported.
 */
function rotate(current: string, all: string[]): void {
  const lock = `${current}.lock`;
  if ((statOf(lock)?.mtimeMs ?? Infinity) < Date.now() - STALE_MS) rmSync(lock, { recursive: true, force: true });
  mkdirSync(lock);
  try {
    if (!isFull(current)) return;
    for (const [index, older] of all.entries()) {
      const newer = all[index + 1];
      if (newer && existsSync(newer)) renameSync(newer, older);
    }
  } finally {
    rmSync(lock, { recursive: true, force: true });
  }
}

/** A full disk can leave half a line. So does, for a moment, another process's write, which keeps the time fresh. */
function endsInTornLine(descriptor: number, { size, mtimeMs }: Stats): boolean {
  if (size === 0 || mtimeMs > Date.now() - LONGEST_WRITE_MS) return false;
  const last = Buffer.alloc(1);
  readSync(descriptor, last, 0, 1, size - 1);
  return last.toString() !== "\n";
}

/** One write in append mode, which the system does not mix with another process's. */
export function appendLines(agentDir: string, stream: Stream, lines: string): void {
  const { current, all } = logPaths(agentDir, stream);
  mkdirSync(dirname(current), { recursive: true });
  try {
    if (isFull(current)) rotate(current, all);
  } catch {
    // Another process is rotating, or holds the file open on Windows. The next write tries again.
  }
  const descriptor = openSync(current, "a+", 0o600);
  try {
    const stats = fstatSync(descriptor);
    if (stats.isFile() && stats.mode & 0o077) fchmodSync(descriptor, 0o600);
    writeFileSync(descriptor, endsInTornLine(descriptor, stats) ? `\n${lines}` : lines);
  } finally {
    closeSync(descriptor);
  }
}
