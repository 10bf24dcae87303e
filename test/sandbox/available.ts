import { beforeEach } from "vitest";
import { localHost } from "../../src/config/host.ts";
import { startProblem } from "../../src/sandbox/support.ts";

/** Skips a file's tests where the sandbox cannot start. In CI that fails them. */
export function needsSandbox(): void {
  const problem = startProblem(localHost(import.meta.dirname));
  const reason = `The sandbox cannot start here. ${problem}`;
  if (problem && !process.env.CI) console.warn(`Skipped: ${reason}`);
  beforeEach(({ skip }) => {
    if (problem && process.env.CI) throw new Error(reason);
    if (problem) skip(reason);
  });
}

export const ON = { sandbox: { enabled: true } };
