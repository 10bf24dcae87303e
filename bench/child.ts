// Runs one job for `processes.ts` in a fresh process, and prints its result as JSON.

import { setTimeout } from "node:timers/promises";
import { openGate, type Side, withGates } from "./gate.ts";
import { interleaved, timed } from "./measure.ts";
import { allowlist, bash, KINDS, nextCall } from "./workload.ts";

async function untilFirstVerdict(side: Side, scale: number): Promise<number> {
  const { micros, result: gate } = await timed(() => openGate(side, allowlist(scale)));
  const verdict = await gate.time(bash("git status --short && ls src"), "allow");
  await gate.close();
  return micros + verdict;
}

async function heapUsed(): Promise<number> {
  // Lets pending log lines be written.
  await setTimeout(200);
  globalThis.gc();
  return process.memoryUsage().heapUsed;
}

const JOBS = {
  async start({ side, scale }) {
    // Warms Pi's own code.
    for (let round = 0; round < 2; round++) await untilFirstVerdict("empty", scale);
    const empty = await untilFirstVerdict("empty", scale);
    return (await untilFirstVerdict(side, scale)) - empty;
  },

  // This session has no UI, so a call that asks is allowed only if the parent says yes.
  forward: ({ side, scale, rounds, agentDir }) =>
    withGates([[side, allowlist(scale), { mode: "print", agentDir }]], async (gates) => {
      const [samples] = await interleaved(gates, rounds, (gate) =>
        gate.time(KINDS["shell, asked"].make(scale), "allow"),
      );
      return samples;
    }),

  memory: ({ calls }) =>
    withGates([["ours", allowlist(1)]], async ([gate]) => {
      async function heapAfter(count: number) {
        for (let index = 1; index <= count; index++) {
          const { call, verdict } = nextCall(1);
          await gate.time(call, verdict);
          if (index % 100 === 0) await setTimeout();
        }
        return heapUsed();
      }
      const half = await heapAfter(calls / 2);
      const heap = await heapAfter(calls / 2);
      return { heap, added: heap - half };
    }),
};

const [job, input] = process.argv.slice(2);
console.log(JSON.stringify(await JOBS[job](JSON.parse(input))));
