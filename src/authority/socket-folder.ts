// The private folder of a process's socket. Its name says whose it is, because a killed process cannot remove it.

import { existsSync, mkdtempSync, realpathSync, rmSync, statSync } from "node:fs";
import { lstat, readdir, rm, rmdir } from "node:fs/promises";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";

/** A socket's path has room for about 100 bytes. */
const MAX_TEMP_PATH = 56;
const NAME = /^pi-tollgate-(\d+)-(\d+)-\w{6}$/;

/** Containers and sandboxes may share the temp folder, and each numbers its processes by itself. */
const pidSpace = () => (existsSync("/proc/self/ns/pid") ? statSync("/proc/self/ns/pid").ino : 0);

export function makeFolder(): string {
  const temp = realpathSync.native(tmpdir());
  const roomy = process.platform === "win32" || Buffer.byteLength(temp) <= MAX_TEMP_PATH;
  const name = `pi-tollgate-${pidSpace()}-${process.pid}-`;
  const folder = mkdtempSync(join(roomy ? temp : realpathSync.native("/tmp"), name));
  process.once("exit", () => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** True only if this is a socket's folder and its process has certainly ended. */
export function isAbandoned(folder: string): boolean {
  const [, space, pid] = NAME.exec(basename(folder)) ?? [];
  if (!space || Number(space) !== pidSpace()) return false;
  try {
    return !process.kill(Number(pid), 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "ESRCH";
  }
}

/** It removes only a socket and its folder, and leaves what it may not remove. */
export async function removeAbandoned(temp: string): Promise<void> {
  async function remove(folder: string): Promise<void> {
    const stats = await lstat(folder);
    if (!stats.isDirectory() || stats.uid !== (process.getuid?.() ?? 0)) return;
    await rm(join(folder, "socket"), { force: true });
    await rmdir(folder);
  }
  const names = await readdir(temp).catch(() => []);
  await Promise.allSettled(names.filter(isAbandoned).map((name) => remove(join(temp, name))));
}
