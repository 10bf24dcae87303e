// What approving a command "again" covers: as much as the user means, and no more.

import { isKnown, type Risk, type Run, UNKNOWN } from "../effects.ts";
import { below } from "../paths.ts";
import { quote } from "../quote.ts";
import { isSecretName } from "../variables.ts";
import type { Description } from "./does.ts";
import { type Level, subcommandNames, UNLISTED } from "./levels.ts";
import type { Program } from "./program.ts";

const GRANTED_EXACTLY: readonly Risk[] = ["discards", "removes", "overwrites", "secret", "privileged"];

export function grantOf(description: Description, program: Program, levels: Level[]): string | undefined {
  const { run, grant: kept } = description;
  // `npm *` would read as all of npm.
  const lacksSubcommand = !kept && levels.at(-1)?.usage.subcommands;
  const exact = kept === "exact" || lacksSubcommand || run.risks.some((risk) => GRANTED_EXACTLY.includes(risk));
  const grant = exact ? exactGrant(description) : openGrant(description, program, levels, kept);
  return isKnown(grant) ? grant : undefined;
}

const line = (words: readonly string[]) =>
  words.reduce((text, word) => (text ? `${text} ${quote(word)}` : quote(word)), "");

/** A grant may be saved, so it holds no password. */
const variablesOf = ({ env = [] }: Run) =>
  env.map((entry) => entry.replace(/^([^=]*)=.*/s, (whole, name) => (isSecretName(name) ? `${name}=xxx` : whole)));

function exactGrant({ run, launch: { cwd = UNKNOWN, trace } }: Description): string {
  const command = line([...variablesOf(run), ...run.words]);
  return cwd === trace.host.project.absolute ? command : `cd ${quote(cwd)} && ${command}`;
}

function openGrant(
  { run, launch, started }: Description,
  program: Program,
  levels: Level[],
  kept?: readonly string[],
): string {
  const { flavour, project } = launch.trace.host;
  const inProject = program.foreign && below(flavour, project.absolute, program.spelling);
  const own = subcommandNames(levels);
  own.unshift(...variablesOf(run), inProject ? `./${inProject}` : program.spelling);
  // The same name in another folder is another script.
  const script = run.script?.path?.absolute;
  const words = script ? kept?.with(0, below(flavour, project.absolute, script) ?? script) : kept;
  const inner = !kept && !program.linkedTo && started.find((each) => each.launch.passive);
  return inner ? `${line(own)} ${inner.run.grant ?? UNKNOWN}` : `${line(own.concat(words ?? keptOperands(levels)))} *`;
}

function keptOperands(levels: Level[]): string[] {
  const { usage, parsed } = levels.at(-1) as Level;
  if (usage !== UNLISTED) return parsed.operands.slice(0, usage.grantOperands ?? 0);
  const [first = ""] = parsed.operands;
  // Where a row lists subcommands, the first word is one whatever it looks like.
  return levels.length > 1 || /^([a-z][\w:-]*$|\0)/i.test(first) ? [first] : [];
}
