import { dirname } from "node:path";
import { contains, POSIX } from "../intent/paths.ts";

export const within = (folders: readonly string[], path: string): boolean =>
  folders.some((folder) => contains(POSIX, folder, path));

/** Nearest first. */
export const ancestorsOf = (path: string): string[] =>
  path === "/" ? [] : [dirname(path), ...ancestorsOf(dirname(path))];

/** Whether a pattern covers all that is in one folder, as `docs/*` does. */
export const namesWholeFolder = (pattern: string): boolean => /^[^*?]*\/\*+$/.test(pattern);
