// What needs a process of its own: start-up, forwarding and memory. `child.ts` is the other end.

import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { join } from "node:path";
import { promisify } from "node:util";
import { withGates } from "./gate.ts";
import { type Figures, interleaved, settled } from "./measure.ts";
import { allowlist } from "./workload.ts";

async function inChild(job: string, input: object, env = {}) {
  const args = ["--expose-gc", join(import.meta.dirname, "child.ts"), job, JSON.stringify(input)];
  const running = promisify(execFile)(process.execPath, args, { env: { ...process.env, ...env }, timeout: 300_000 });
  // A child that outlived an interrupted run would make the removed folder again.
  const stop = () => running.child.kill("SIGKILL");
  process.prependListener("exit", stop);
  const { stdout } = await running.finally(() => process.off("exit", stop));
  return JSON.parse(stdout);
}

export async function start(scale: number): Promise<Figures> {
  // The first round fills the code caches, and is left out.
  const [ours, peer] = await interleaved(["ours", "peer"], 4, (side) => inChild("start", { side, scale }));
  return { "load to first verdict": { ours: settled(ours), peer: settled(peer) } };
}

/** The peer polls, so a few rounds are enough and many are slow. */
const ROUND_TRIPS = { ours: 100, peer: 8 };

export async function forwarding(scale: number): Promise<Figures> {
  const roundTrip = (side: "ours" | "peer") =>
    withGates([[side, allowlist(scale)]], async ([parent]) => {
      const rounds = ROUND_TRIPS[side];
      const env = { PI_IS_SUBAGENT: "1", PI_SUBAGENT_PARENT_SESSION: parent.session.sessionId };
      const samples = await inChild("forward", { side, scale, rounds, agentDir: process.env.PI_CODING_AGENT_DIR }, env);
      assert.equal(parent.seen.dialogs, rounds, `${side}: each ask must reach the parent's dialog`);
      return settled(samples);
    });
  return { "round trip": { ours: await roundTrip("ours"), peer: await roundTrip("peer") } };
}

export async function memory(scale: number): Promise<Figures> {
  const { heap, added } = await inChild("memory", { calls: 10_000 * scale });
  return {
    "heap of Pi and the gate": { ours: heap / 1e6, unit: "MB" },
    "added in the second half": { ours: added / 1e6, unit: "MB" },
  };
}
