// Applies a program's row to one command.

import { isKnown, NAMES, type Operand, onlyNames, type Run, shown } from "../effects.ts";
import { exceed, MAX_NESTING, TOO_DEEP } from "../limits.ts";
import { spend } from "../trace.ts";
import { isHarmless, steersEveryProgram } from "../variables.ts";
import { addRisk, type Description, doesOf, type Launch, newDescription } from "./does.ts";
import { grantOf } from "./grant.ts";
import { applyLevel, type Level, readLevels, UNLISTED } from "./levels.ts";
import type { ParsedOption } from "./options.ts";
import { identify, type Program } from "./program.ts";
import type { Does } from "./row.ts";

/** Records a command's `run` and all that it touches or starts. */
export function describe(words: readonly string[], launch: Launch): Description {
  const { trace } = launch;
  if (launch.via.length > MAX_NESTING) exceed(TOO_DEEP);
  spend(trace, 1 + words.length / 4);
  const name = words[0] ?? "";
  const program = identify(name, launch);
  const description = newDescription(runOf(words, program.name, launch), launch);
  const does = doesOf(description, describe);
  if (!isKnown(name)) {
    does.unknown("command", `${shown(name)}: the program is known only at run time`);
    if (!isKnown(program.name)) return description;
  }

  const firstInner = trace.effects.push(description.run);
  const levels = readLevels(words.slice(1), program.row ?? UNLISTED);
  for (const level of levels) applyLevel(level, levels, description, does);
  addWhatRowsLeaveOut(program, levels, description, does);
  if (launch.env.length > 0 && !launch.builtin)
    description.run.env = variablesThatMatter(description, program, firstInner);
  complete(program, levels, description, does);
  return description;
}

function addWhatRowsLeaveOut(program: Program, levels: Level[], description: Description, does: Does): void {
  const { run, launch } = description;
  const last = levels.at(-1) as Level;
  if (program.foreign) distrust(program, last, description, does);
  if (last.usage.removes && (launch.bulk || run.words.some((word) => word.includes(NAMES)))) addRisk(run, "removes");
  const parent = last.usage === UNLISTED && levels.length > 1 ? levels.at(-2) : undefined;
  if (parent?.usage.runsUnlisted) startUnlisted(run.words.slice(-parent.remaining), description, does);
  parent?.usage.unlisted?.(run.words.slice(-parent.remaining), does);
  if (description.started.length > 0) absorbStarted(description);
}

/** Fills in what rules and grants match on. */
function complete(program: Program, levels: Level[], description: Description, does: Does): void {
  const { run, launch } = description;
  run.passive = launch.passive || (description.passive && !run.env && !program.foreign);
  run.operands = operandsOf(levels, description);
  if (does.cwd === undefined) run.adrift = true;
  run.plain = plainWords(run.words, program, levels);
  if (description.grant && description.paths.size > 0 && runsCode(run)) run.script = scriptOf(description, does);
  run.grant = grantOf(description, program, levels);
  // No runner answers for it: the tool that it was given to is judged by name.
  if (launch.passive && launch.via.length === 0) run.risks = [];
}

/** Every field is set here, so that all runs have one shape and are quick to read. */
export function runOf(words: readonly string[], program: string, launch: Omit<Launch, "runScript">): Run {
  const { trace, via, span, joined, redirects, unconfined, passive } = launch;
  return {
    kind: "run",
    id: trace.runs++,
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
    env: undefined,
    plain: undefined,
    prose: undefined,
    script: undefined,
    adrift: undefined,
    grant: undefined,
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
function startUnlisted(words: readonly string[], { started }: Description, does: Does): void {
  does.start(words, { passive: true });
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

function operandsOf(levels: Level[], { paths, meant, implied = [], aliases }: Description): Operand[] {
  const operands: Operand[] = [];
  for (const { subcommand } of levels) if (subcommand) operands.push(subcommand);
  const { parsed } = levels.at(-1) as Level;
  (meant ?? parsed.operands).forEach((text, index) => {
    operands.push({ text, aliases: aliases?.get(text), path: paths.get(text), loose: parsed.loose?.has(index) });
  });
  for (const text of implied) operands.push({ text, loose: true });
  return operands;
}

/** `/usr/bin/git -C src status` means `git status`. */
function plainWords(words: readonly string[], { spelling }: Program, levels: Level[]): string[] | undefined {
  const { subcommand, parsed, remaining } = levels[0] as Level;
  if (subcommand && parsed.options.length > 0 && parsed.options.every(isIdle))
    return [spelling, ...words.slice(-remaining)];
  return spelling === words[0] ? undefined : words.with(0, spelling);
}

const isIdle = ({ spec }: ParsedOption) => spec?.risks.length === 0 && spec.role !== "program" && spec.role !== "shell";
