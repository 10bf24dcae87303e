// Commands that do the same under other words. Only ask and deny rules see these.

import type { Run } from "../effects.ts";
import { remembered, rememberedByText } from "../memo.ts";
import { subcommandsOf } from "./levels.ts";
import { rowOf } from "./rows/index.ts";

/** One way only: a rule against `docker-compose` is often there to ask for `docker compose`. */
const VARIANTS: [RegExp, string][] = [
  [/^pip[\d.]+$/, "pip"],
  [/^(python\d)\.\d+$/, "$1"],
  [/^(docker|podman)-compose$/, "$1 compose"],
  [/^mkfs\..+/, "mkfs"],
  [/^[ef]grep$/, "grep"],
];

/** The program, and any subcommand, that a name is a variant of. */
export const usualName = rememberedByText((program): string[] => {
  const variant = VARIANTS.find(([name]) => name.test(program));
  return variant ? program.replace(...variant).split(" ") : [program];
});

export const synonymOf = remembered((run: Run): { synonym?: Run } => {
  const [program = "", ...subcommands] = usualName(run.program);
  const operands =
    program === run.program ? otherOperands(run) : [...subcommands.map((text) => ({ text })), ...run.operands];
  return { synonym: operands && { ...run, program, operands } };
});

function otherOperands({ program, operands }: Run): Run["operands"] | undefined {
  // Each target is made, wherever it stands.
  if (program === "make") return operands.map((operand) => ({ ...operand, loose: true }));
  if (!/^(npm|pnpm|yarn|bun)$/.test(program)) return undefined;
  const saysRun = operands[0]?.aliases?.includes("run");
  const script = operands[saysRun ? 1 : 0];
  if (!script || !needsNoRun(program, script.text)) return undefined;
  return saysRun ? operands.slice(1) : [{ text: "run" }, ...operands];
}

/** `pnpm lint` is `pnpm run lint`, but `pnpm add` is not `pnpm run add`. */
function needsNoRun(manager: string, script: string): boolean {
  const row = rowOf(manager);
  if (/^(test|start|stop|restart|deploy|release)$/.test(script)) return true;
  return row?.runsUnlisted === true && !subcommandsOf(row).has(script);
}
