import { chmodSync, existsSync, realpathSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";

/**
 * Puts text in a file, whole or not at all, through any link. Without `mode` the file keeps its own.
 * write-file-atomic is no help here: on a full disk it takes a short write for a whole one.
 */
export function replaceFile(file: string, text: string, mode?: number): void {
  const exists = existsSync(file);
  const target = exists ? realpathSync(file) : file;
  const draft = `${target}.${process.pid}.tmp`;
  const kept = mode ?? (exists ? statSync(target).mode : undefined);
  try {
    writeFileSync(draft, text, { mode: kept, flush: true });
    if (kept !== undefined) chmodSync(draft, kept);
    renameSync(draft, target);
  } finally {
    rmSync(draft, { force: true });
  }
}
