import { dirname, join } from "node:path";
import { searchPath } from "../intent/commands/program.ts";
import type { Host } from "../intent/host.ts";
import { contains, POSIX } from "../intent/paths.ts";

export const within = (folders: readonly string[], path: string): boolean =>
  folders.some((folder) => contains(POSIX, folder, path));

/** Nearest first. */
export const ancestorsOf = (path: string): string[] =>
  path === "/" ? [] : [dirname(path), ...ancestorsOf(dirname(path))];

/** Whether a pattern covers all that is in one folder, as `docs/*` does. */
export const namesWholeFolder = (pattern: string): boolean => /^[^*?]*\/\*+$/.test(pattern);

export const isInstalled = (host: Host, program: string): boolean =>
  searchPath(host).some((folder) => host.disk.kind(join(folder, program)));
