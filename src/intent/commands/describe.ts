// Applies a program's row to one command.

import { isKnown, NAMES, type Operand, onlyNames, type Run, shown, UNKNOWN } from "../effects.ts";
import { exceed, MAX_NESTING, TOO_DEEP } from "../limits.ts";
import { spend } from "../trace.ts";
import { isHarmless, steersEveryProgram } from "../variables.ts";
import { addRisk, type Description, doesOf, type Launch } from "./does.ts";
import { grantOf } from "./grant.ts";
import { applyLevel, type Level, readLevels, UNLISTED } from "./levels.ts";
import { identify, type Program } from "./program.ts";
import type { Does } from "./row.ts";

/** Records a command's `run` and all that it touches or starts. */
export function describe(words: readonly string[], launch: Launch): Description {
  const { trace } = launch;
  if (launch.via.length > MAX_NESTING) exceed(TOO_DEEP);
  spend(trace, 1 + words.length / 4);
  const [name = ""] = words;
  const program = identify(name, launch);
  const run = runOf(words, program.name, launch);
  const description: Description = { run, launch, output: UNKNOWN, paths: new Map(), started: [] };
  const does = doesOf(description, describe);
  if (!isKnown(name)) does.unknown("command", `${shown(name)}: the program is known only at run time`);
  if (!isKnown(program.name)) return description;

  const firstInner = trace.effects.push(run);
  const levels = readLevels(words.slice(1), program.row ?? UNLISTED);
  for (const level of levels) applyLevel(level, levels, description, does);
  const last = levels.at(-1) as Level;
  if (program.foreign) distrust(program, last, description, does);
  if (last.usage.removes && (launch.bulk || words.some((word) => word.includes(NAMES)))) addRisk(run, "removes");
  absorbStarted(description);
  if (last.usage === UNLISTED && levels.at(-2)?.usage.runsUnlisted) startUnlisted(words, levels, description, does);

  run.env = launch.builtin ? undefined : variablesThatMatter(description, program, firstInner);
  run.passive = launch.passive || (description.passive && !run.env && !program.foreign);
  run.operands = operandsOf(levels, description);
  run.adrift = does.cwd === undefined || undefined;
  run.plain = plainWords(words, program, levels);
  run.script = description.grant && runsCode(run) ? scriptOf(description, does) : undefined;
  run.grant = grantOf(description, program, levels);
  // No runner answers for it: the tool that it was given to is judged by name.
  if (launch.passive && launch.via.length === 0) run.risks = [];
  return description;
}

export function runOf(words: readonly string[], program: string, launch: Omit<Launch, "runScript">): Run {
  const { trace, via, span, joined, redirects, unconfined, passive } = launch;
  const id = trace.runs++;
  return {
    kind: "run",
    id,
    words,
    via,
    program,
    options: [],
    operands: [],
    risks: [],
    span,
    joined,
    redirects,
    unconfined,
    passive,
  };
}

/** `./tools/cat` may be a cat, so its row still counts. It may as well be anything else. */
function distrust(program: Program, { usage, parsed }: Level, { run }: Description, does: Does): void {
  addRisk(run, "code");
  if (usage !== UNLISTED) for (const operand of parsed.operands) does.as("guess", operand);
  does.guess(run.words[0] ?? "", ["read"]);
  if (program.linkedTo) does.start([program.linkedTo, ...run.words.slice(1)], { passive: true });
}

/** It may as well be a script of that name, so only ask and deny rules see it and it lends no risk. */
function startUnlisted(words: readonly string[], levels: Level[], { started }: Description, does: Does): void {
  does.start(words.slice(-(levels.at(-2)?.remaining ?? 0)), { passive: true });
  started.pop()?.run.risks.splice(0);
}

/** A runner answers for what it starts, and a wrapper passes on the names that its command prints. */
function absorbStarted(description: Description): void {
  for (const { launch, run, output } of description.started) {
    if (launch.passive) for (const risk of run.risks.splice(0)) addRisk(description.run, risk);
    if (description.passive && description.started.length === 1) description.output = onlyNames(output);
  }
}

const scriptOf = ({ run, grant }: Description, does: Does) =>
  run.operands.find(({ text, path }) => path && text === grant?.[0] && does.kind(text) !== "folder");

const runsCode = ({ risks }: Run) => risks.includes("code") || risks.includes("inline");

/** A program that runs the project's code anyway gains nothing from most variables, nor does a wrapper around one. */
function variablesThatMatter(description: Description, program: Program, firstInner: number): string[] | undefined {
  const { launch, run } = description;
  if (launch.env.length === 0) return undefined;
  const runsCodeAnyway = description.passive
    ? launch.trace.effects.slice(firstInner).some((effect) => effect.kind === "run" && runsCode(effect))
    : (program.row || program.foreign) && runsCode(run);
  const matter = launch.env.filter((entry) => {
    const [name = ""] = entry.split("=", 1);
    return runsCodeAnyway
      ? steersEveryProgram(name) || !isKnown(name)
      : !isHarmless(name, entry.slice(name.length + 1));
  });
  return matter.length > 0 ? matter : undefined;
}

function operandsOf(levels: Level[], { paths, meant }: Description): Operand[] {
  const operands: Operand[] = [];
  for (const { subcommand } of levels) if (subcommand) operands.push(subcommand);
  const { parsed } = levels.at(-1) as Level;
  for (const [index, text] of (meant ?? parsed.operands).entries()) {
    operands.push({ text, path: paths.get(text), loose: parsed.loose?.has(index) });
  }
  return operands;
}

/** `/usr/bin/git -C src status` means `git status`. */
function plainWords(words: readonly string[], { spelling }: Program, [first]: Level[]): string[] | undefined {
  const leading = first?.subcommand ? first.parsed.options : [];
  const idle = leading.every(({ spec }) => spec?.risks.length === 0 && !["program", "shell"].includes(spec.role ?? ""));
  if (leading.length > 0 && idle) return [spelling, ...words.slice(-(first?.remaining ?? 0))];
  return spelling === words[0] ? undefined : [spelling, ...words.slice(1)];
}
