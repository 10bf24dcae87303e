// Commands that do the same under other words. Only ask and deny rules see these.

import type { Operand, Run } from "../effects.ts";
import { remembered, rememberedByText } from "../memo.ts";
import { subcommandsOf, UNLISTED } from "./levels.ts";
import { parseOptions } from "./options.ts";
import { programName } from "./program.ts";
import { rowOf } from "./rows/index.ts";
import { resourceOperands } from "./rows/kubernetes.ts";

/** GNU's programs, which have a `g` before their names on macOS and BSD. */
const GNU = `awk base32 base64 basename cat chgrp chmod chown chroot comm cp cut date dd df diff dirname du echo env expand
  find fold grep head install join kill ln ls make md5sum mkdir mkfifo mktemp mv nice nl nohup paste patch printenv printf
  readlink realpath rm rmdir sed seq sha\\d+sum shred shuf sleep sort split stat stdbuf tac tail tar tee time timeout touch
  tr truncate uniq unlink wc which xargs`;

const VARIANTS: [RegExp, string][] = [
  [/^pip[\d.]+$/, "pip"],
  [/^(python)3(\.\d+)?$|^(python2)\.\d+$/, "$1$3"],
  [/^(docker|podman)-compose$/, "$1 compose"],
  [/^mkfs\..+/, "mkfs"],
  [/^g?[efr]grep$/, "grep"],
  [new RegExp(`^g(${GNU.replace(/\s+/g, "|")})$`), "$1"],
  [/^(?:m|n|original-)(awk)$|^(?:bsd|gnu)(tar)$|^go(jq)$/, "$1$2$3"],
  [/^(fd)find$|^(bat)cat$|^(node)js$|^(yarn)pkg$|^(bundle)r$|^(mvn|gradle)w$|^(bazel)isk$/, "$1$2$3$4$5$6$7"],
  [/^(apt)-get$/, "$1"],
  [/^git-(push|reset|clean|checkout|restore|commit|rebase|merge|stash|branch|tag|rm)$/, "git $1"],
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
  const other = otherOperands(program, run) ?? renamed;
  const operands = inAnyOrder(other ?? run.operands, run) ?? other;
  return { synonym: operands && { ...run, program, operands } };
});

const TAKES_MANY = /^(install|add|uninstall|remove|rm|rmi|stop|kill|restart)$/;

/** What is installed, removed or pushed may stand anywhere in the list. */
function inAnyOrder(operands: Operand[], { program, options }: Run): Operand[] | undefined {
  const verbs = operands.slice(0, 3).map(({ text, aliases }) => aliases?.[0] ?? text);
  const deletesRefs = /^(branch|tag)$/.test(verbs[0] ?? "") && options.some(({ names }) => names.includes("-d"));
  const ofGit = verbs[0] === "push" ? 2 : Number(deletesRefs);
  const first = program === "git" ? ofGit : verbs.findIndex((verb) => TAKES_MANY.test(verb)) + 1;
  if (first === 0 || operands.length - first < 2) return undefined;
  return operands.map((operand, index) => (index < first ? operand : anywhere(operand)));
}

function otherOperands(program: string, { operands, options }: Run): Operand[] | undefined {
  if (operands[0]?.text === "apply" && options.some(({ names }) => names.includes("-destroy")))
    return operands.with(0, { text: "destroy" });
  if (program === "turbo") return [RUN, ...operands.map(anywhere)];
  if (program === "gradle" || program === "sbt") return operands.map(ofAnyPart).map(anywhere);
  if (RUNS_EACH_TASK.test(program) || (program === "rails" && operands[0]?.text.includes(":")))
    return operands.map(anywhere);
  if (program === "kubectl" || program === "oc") return resourceOperands(operands);
  if (/^(docker|podman|nerdctl)$/.test(program)) return imageOperands(operands);
  return /^(npm|pnpm|yarn|bun)$/.test(program) ? scriptOperands(program, operands) : undefined;
}

const RUN: Operand = { text: "run", loose: true };
const RUNS_EACH_TASK = /^(make|ninja|task|just|rake|lein|mvn|ant|xcodebuild)$/;

const anywhere = (operand: Operand): Operand => ({ ...operand, amongOthers: true });

/** `:core:publish` and `core/publish` are `publish` for a part of the project. */
const ofAnyPart = ({ text }: Operand): Operand => ({ text, aliases: [text, text.replace(/^(.*[:/]|\+)/s, "")] });

/** `docker rmi` is `docker image rm`, and `docker push` is `docker image push`. */
function imageOperands([first, ...rest]: Operand[]): Operand[] | undefined {
  const [second, ...names] = rest;
  const image = { text: "image" };
  if (first?.text === "rmi") return [image, { text: "rm", aliases: ["rm", "remove"] }, ...rest];
  if (first && IMAGE_VERB.test(first.text)) return [image, first, ...rest];
  if (!second || !/^(image|buildx|builder)$/.test(first?.text ?? "")) return undefined;
  if (first?.text === "image" && second.aliases?.includes("rm")) return [{ text: "rmi" }, ...names];
  return IMAGE_VERB.test(second.text) ? rest : undefined;
}

const IMAGE_VERB = /^(build|push|pull|tag|save|load)$/;

function scriptOperands(program: string, operands: Operand[]): Operand[] | undefined {
  const saysRun = operands[0]?.aliases?.includes("run");
  const script = operands[saysRun ? 1 : 0];
  if (!script || !needsNoRun(program, script.text)) return undefined;
  return [RUN, ...operands.slice(saysRun ? 1 : 0)];
}

/** `pnpm lint` is `pnpm run lint`, but `pnpm add` is not `pnpm run add`. */
function needsNoRun(manager: string, script: string): boolean {
  const row = rowOf(manager);
  if (/^(test|start|stop|restart|deploy|release)$/.test(script)) return true;
  return row?.runsUnlisted === true && !subcommandsOf(row).has(script);
}

/** The script that a command runs, as a command of its own whose first word is the script's path. */
export const scriptOf = remembered((run: Run): { script?: Run } => {
  const { script, words, plain = words } = run;
  if (!script?.path) return { script: plain[0]?.includes("/") ? { ...run, words: plain } : undefined };
  const rest = words.slice(words.indexOf(script.text) + 1);
  const paths = new Map(run.operands.map(({ text, path }) => [text, path]));
  const { options, operands: texts, loose } = parseOptions(rest, UNLISTED);
  const operands = texts.map((text, index) => ({ text, path: paths.get(text), loose: loose?.has(index) }));
  const program = programName(script.text);
  return { script: { ...run, program, words: [script.path.real, ...rest], plain: undefined, options, operands } };
});
