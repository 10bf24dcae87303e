// The sandbox runtime and its proxy. A process has one, shared by all of its sessions.

import { execFile } from "node:child_process";
import { promisify } from "node:util";
import type { SandboxManager } from "@anthropic-ai/sandbox-runtime";

/** Decides whether a command may connect somewhere. Gives the reason for a refusal. */
export type Connect = (host: string, port: number) => Promise<string | undefined>;

export type Runtime = { manager: typeof SandboxManager; running: Set<Connect> };

type Shared = { users: number; started?: Promise<Runtime>; stopped?: Promise<unknown> };

// Each session may load this module anew.
const SLOT = Symbol.for("pi-tollgate.sandbox-runtime");
const slots = globalThis as { [SLOT]?: Shared };
slots[SLOT] ??= { users: 0 };
const shared = slots[SLOT];

/** Each call needs its `releaseRuntime`, also if it fails. */
export function acquireRuntime(): Promise<Runtime> {
  shared.users++;
  shared.started ??= Promise.resolve(shared.stopped).then(start);
  return shared.started;
}

export async function releaseRuntime(): Promise<void> {
  if (--shared.users > 0) return;
  shared.stopped = shared.started?.then(({ manager }) => manager.reset()).catch(() => {});
  shared.started = undefined;
  await shared.stopped;
}

const SIGNALS = ["SIGINT", "SIGTERM"] as const;

async function start(): Promise<Runtime> {
  const { SandboxManager: manager } = await import("@anthropic-ai/sandbox-runtime");
  const running = new Set<Connect>();
  /** The proxy does not say which command connects, so each that runs must be allowed to. */
  async function ask({ host, port = 443 }: { host: string; port: number | undefined }) {
    for (const connect of running) {
      const reason = await connect(host, port);
      if (reason !== undefined) return { allow: false as const, reason };
    }
    return running.size > 0;
  }

  const listeners = SIGNALS.flatMap((signal) => process.listeners(signal));
  try {
    await manager.initialize(
      {
        network: { allowedDomains: [], deniedDomains: [], allowLocalBinding: true },
        filesystem: { denyRead: [], allowWrite: [], denyWrite: [] },
        // Its search for files to protect would repeat a part of the survey at every command.
        ripgrep: { command: "true" },
        allowPty: true,
      },
      ask,
    );
    // Without the filter, a command could reach the user's Docker, tmux or parent Pi through their sockets.
    const unfiltered = manager.checkDependencies().warnings.find((warning) => warning.includes("seccomp"));
    if (unfiltered) throw new Error(unfiltered);
    const trial = await manager.wrapWithSandbox("true");
    await promisify(execFile)("/bin/sh", ["-c", trial])
      .catch(({ stderr, code }) => Promise.reject(new Error(stderr?.trim() || `a trial run ended with ${code}`)))
      .finally(() => manager.cleanupAfterCommand());
    return { manager, running };
  } catch (error) {
    await manager.reset();
    throw error;
  } finally {
    // The runtime's handlers would keep these signals from ending Pi.
    for (const signal of SIGNALS) {
      const added = process
        .listeners(signal)
        .filter((each) => !listeners.includes(each) && each.name === "cleanupHandler");
      for (const listener of added) process.off(signal, listener);
    }
  }
}
