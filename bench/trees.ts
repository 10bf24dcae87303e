// What depends on the number of files in the project: sweeps and the sandbox.

import assert from "node:assert/strict";
import { withGates } from "./gate.ts";
import { type Figures, interleaved, settled, timed } from "./measure.ts";
import { allowlist, bash, project } from "./workload.ts";

/** Only `grep -r .` reaches the `.env`. */
const SWEEPS = [
  ["grep -rn TEXT src", "allow"],
  ["rg TEXT", "allow"],
  ["grep -rn TEXT . --exclude=.env", "allow"],
  ["grep -rn TEXT .", "deny"],
] as const;

export async function sweeps(scale: number): Promise<Figures> {
  const figures: Figures = {};
  for (const [command, verdict] of SWEEPS) {
    await withGates([["ours", allowlist(1), { cwd: project(10_000 * scale) }]], async (gates) => {
      const [samples] = await interleaved(gates, 6, (gate, round) =>
        gate.time(bash(command.replace("TEXT", `name${round}`)), verdict),
      );
      figures[`\`${command}\`, first`] = { ours: samples[0] };
      figures[`\`${command}\`, later`] = { ours: settled(samples) };
    });
  }
  return figures;
}

/** The only command that the benchmark runs. It shows whether the `.env` is within reach. */
const PROBE = "cat .env 2>/dev/null; echo done";

/** Gives the reason if the sandbox cannot start. */
export function sandbox(scale: number): Promise<Figures | string> {
  const cwd = project(2000 * scale);
  const confined = { cwd, settings: { sandbox: { enabled: true } } };
  return withGates(
    [
      ["ours", allowlist(1), confined],
      ["empty", {}, { cwd }],
    ],
    async (gates) => {
      const problem = gates[0].seen.notices.find((notice) => notice.includes("sandbox is not in force"));
      if (problem) return problem;
      const [ours, plain] = await interleaved(gates, 15, async ({ side, session, enter }, round) => {
        const tool = session.agent.state.tools.find(({ name }) => name === "bash");
        enter();
        const { micros, result } = await timed(() => tool.execute(`run-${round}`, { command: PROBE }));
        const { text } = result.content[0];
        assert(text.includes("done") && text.includes("hidden") === (side === "empty"), `${side}: ${text}`);
        return micros;
      });
      return {
        "added to the first command": { ours: ours[0] - settled(plain) },
        "added to a later command": { ours: settled(ours) - settled(plain) },
      };
    },
  );
}
