import {
  type Dirent,
  lstatSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  realpathSync,
  type Stats,
  statSync,
} from "node:fs";
import { homedir, tmpdir } from "node:os";
import { join, resolve } from "node:path";
import type { Disk, EntryKind, Host } from "../intent/host.ts";
import { POSIX, placeOf, WINDOWS } from "../intent/paths.ts";

const SMALL_FILE = 1_000_000;
const IF_THERE = { throwIfNoEntry: false };

function attempt<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}

function kindOfEntry(entry: Stats | Dirent): EntryKind {
  if (entry.isFile()) return "file";
  if (entry.isDirectory()) return "folder";
  return entry.isSymbolicLink() ? "link" : "other";
}

const disk: Disk = {
  kind(path) {
    const stats = attempt(() => lstatSync(path, IF_THERE));
    return stats && kindOfEntry(stats);
  },
  real: (path) => attempt(() => realpathSync.native(path)),
  link: (path) => attempt(() => readlinkSync(path)),
  list: (folder) =>
    (attempt(() => readdirSync(folder, { withFileTypes: true })) ?? []).map((entry) => ({
      name: entry.name,
      kind: kindOfEntry(entry),
    })),
  read: (path) =>
    attempt(() => {
      const stats = statSync(path, IF_THERE);
      return stats?.isFile() && stats.size <= SMALL_FILE ? readFileSync(path, "utf8") : undefined;
    }),
};

/** This machine, seen from a project folder. */
export function localHost(cwd: string, given: Partial<Host> = {}): Host {
  const windows = process.platform === "win32";
  const machine = { disk, flavour: windows ? WINDOWS : POSIX };
  const home = homedir();
  return {
    ...machine,
    env: process.env,
    project: placeOf(machine, resolve(cwd)),
    home: placeOf(machine, home),
    temp: [...new Set(windows ? [tmpdir()] : [tmpdir(), "/tmp"])].map((folder) => placeOf(machine, folder)),
    agentDir: resolve(process.env.PI_CODING_AGENT_DIR?.replace(/^~(?=$|[\\/])/, () => home) || join(home, ".pi/agent")),
    ownFolders: [],
    piFolders: [resolve(process.execPath, windows ? "../node_modules" : "../../lib/node_modules")],
    skills: [],
    ...given,
  };
}
