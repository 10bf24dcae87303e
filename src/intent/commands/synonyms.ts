// Commands that do the same under other words. Only ask and deny rules see these.

import type { Run } from "../effects.ts";
import { remembered, rememberedByText } from "../memo.ts";
import { subcommandsOf } from "./levels.ts";
import { rowOf } from "./rows/index.ts";
import { resourceOperands } from "./rows/kubernetes.ts";

/** GNU's programs, which have a `g` before their names on macOS and BSD. */
const GNU = `awk base32 base64 basename cat chgrp chmod chown chroot comm cp cut date dd df diff dirname du echo env expand
  find fold grep head install join kill ln ls make md5sum mkdir mkfifo mktemp mv nice nl nohup paste patch printenv printf
  readlink realpath rm rmdir sed seq sha\\d+sum shred shuf sleep sort split stat stdbuf tac tail tar tee time timeout touch
  tr truncate uniq unlink wc which xargs`;

/** One way only: a rule against `docker-compose` is often there to ask for `docker compose`. */
const VARIANTS: [RegExp, string][] = [
  [/^pip[\d.]+$/, "pip"],
  [/^(python\d)\.\d+$/, "$1"],
  [/^(docker|podman)-compose$/, "$1 compose"],
  [/^mkfs\..+/, "mkfs"],
  [/^g?[efr]grep$/, "grep"],
  [new RegExp(`^g(${GNU.replace(/\s+/g, "|")})$`), "$1"],
  [/^(?:m|n|original-)(awk)$|^(?:bsd|gnu)(tar)$|^go(jq)$/, "$1$2$3"],
  [/^(fd)find$|^(bat)cat$|^(node)js$|^(yarn)pkg$|^(bundle)r$|^(mvn|gradle)w$|^(bazel)isk$/, "$1$2$3$4$5$6$7"],
  [/^7z[arz]$/, "7z"],
  [/^n(et)?cat$/, "nc"],
  [/^py\.test$/, "pytest"],
];

/** The program, and any subcommand, that a name is a variant of. */
export const usualName = rememberedByText((program): string[] => {
  const variant = VARIANTS.find(([name]) => name.test(program));
  return variant ? program.replace(...variant).split(" ") : [program];
});

export const synonymOf = remembered((run: Run): { synonym?: Run } => {
  const [program = "", ...subcommands] = usualName(run.program);
  const renamed = program === run.program ? undefined : [...subcommands.map((text) => ({ text })), ...run.operands];
  const operands = otherOperands(program, run.operands) ?? renamed;
  return { synonym: operands && { ...run, program, operands } };
});

function otherOperands(program: string, operands: Run["operands"]): Run["operands"] | undefined {
  // Each target is made, wherever it stands.
  if (program === "make") return operands.map((operand) => ({ ...operand, loose: true }));
  if (program === "kubectl" || program === "oc") return resourceOperands(operands);
  if (!/^(npm|pnpm|yarn|bun)$/.test(program)) return undefined;
  const saysRun = operands[0]?.aliases?.includes("run");
  const script = operands[saysRun ? 1 : 0];
  if (!script || !needsNoRun(program, script.text)) return undefined;
  return [{ text: "run", loose: true }, ...operands.slice(saysRun ? 1 : 0)];
}

/** `pnpm lint` is `pnpm run lint`, but `pnpm add` is not `pnpm run add`. */
function needsNoRun(manager: string, script: string): boolean {
  const row = rowOf(manager);
  if (/^(test|start|stop|restart|deploy|release)$/.test(script)) return true;
  return row?.runsUnlisted === true && !subcommandsOf(row).has(script);
}
