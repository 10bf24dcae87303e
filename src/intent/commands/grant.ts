// What approving a command "again" covers: as much as the user means, and no more.

import { isKnown, type Risk, UNKNOWN } from "../effects.ts";
import { below } from "../paths.ts";
import { quote } from "../quote.ts";
import type { Description } from "./does.ts";
import { type Level, subcommandNames, UNLISTED } from "./levels.ts";
import type { Program } from "./program.ts";

const GRANTED_EXACTLY: readonly Risk[] = ["discards", "removes", "overwrites", "secret", "privileged"];

export function grantOf(description: Description, program: Program, levels: Level[]): string | undefined {
  const { run, launch, started } = description;
  const { flavour, project } = launch.trace.host;
  const env = (run.env ?? []).map(quote);
  let words: string[];
  // `npm *` would read as all of npm.
  const lacksSubcommand = levels.at(-1)?.usage.subcommands !== undefined && !description.grant;
  if (description.grant === "exact" || lacksSubcommand || run.risks.some((risk) => GRANTED_EXACTLY.includes(risk))) {
    const elsewhere = launch.cwd === project.absolute ? [] : ["cd", quote(launch.cwd ?? UNKNOWN), "&&"];
    words = [...elsewhere, ...env, ...run.words.map(quote)];
  } else {
    const inProject = program.foreign && below(flavour, project.absolute, program.spelling);
    const own = [...env, ...[inProject ? `./${inProject}` : program.spelling, ...subcommandNames(levels)].map(quote)];
    const runner = !description.grant && !program.linkedTo && started.find((inner) => inner.launch.passive);
    const kept = description.grant ?? keptOperands(levels);
    words = runner ? [...own, runner.run.grant ?? UNKNOWN] : [...own, ...kept.map(quote), "*"];
  }
  const grant = words.join(" ");
  return isKnown(grant) ? grant : undefined;
}

function keptOperands(levels: Level[]): string[] {
  const { usage, parsed } = levels.at(-1) as Level;
  if (usage !== UNLISTED) return parsed.operands.slice(0, usage.grantOperands ?? 0);
  const [first = ""] = parsed.operands;
  // Where a row lists subcommands, the first word is one whatever it looks like.
  return levels.length > 1 || /^([a-z][\w:-]*$|\0)/i.test(first) ? [first] : [];
}
