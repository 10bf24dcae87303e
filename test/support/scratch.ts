import { accessSync, constants, mkdirSync, mkdtempSync, realpathSync, rmSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { onTestFinished } from "vitest";

/**
 * Not the temp folder, which the gate treats as scratch space, nor the checkout, which it protects.
 * In the gate's own sandbox that leaves the build caches.
 */
function writableBase() {
  try {
    accessSync(homedir(), constants.W_OK);
    return join(homedir(), ".cache");
  } catch {
    return join(homedir(), ".npm/_cacache/tmp");
  }
}

/** A folder that lasts for the present test. */
export function throwawayFolder() {
  const base = writableBase();
  mkdirSync(base, { recursive: true });
  const root = realpathSync(mkdtempSync(join(base, "tollgate-test-")));
  onTestFinished(() => rmSync(root, { recursive: true, force: true, maxRetries: 3 }));
  return root;
}
