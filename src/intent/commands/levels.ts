// A command is read level by level: the program's own arguments, then those of each subcommand.

import type { Operand } from "../effects.ts";
import { addRisk, type Description } from "./does.ts";
import { type Parsed, type ParsedOption, parseOptions, tableOf } from "./options.ts";
import type { Args, Does, Role, Usage } from "./row.ts";

/** How a program without a row is read, and a subcommand that its row does not list. */
export const UNLISTED: Usage = { risks: ["code"] };

export type Level = {
  usage: Usage;
  parsed: Parsed;
  subcommand?: Operand;
  /** How many words are left, from the subcommand on. */
  remaining?: number;
};

export function readLevels(words: readonly string[], usage: Usage, inherited: readonly Usage[] = []): Level[] {
  const parsed = parseOptions(words, usage, inherited);
  const [text, ...rest] = usage.subcommands ? parsed.operands : [];
  if (text === undefined) return [{ usage, parsed }];
  const found = subcommandsOf(usage).get(text);
  // `+nightly` chooses a toolchain.
  const loose = parsed.loose.has(0) || text[0] === "+";
  const shared = usage.sharedOptions ? [usage, ...inherited] : inherited;
  const own = { usage, parsed: { ...parsed, operands: [] }, remaining: parsed.operands.length };
  const taken = { ...own, subcommand: { text, aliases: found?.names, loose } };
  if (found) return [taken, ...readLevels(rest, found.usage, shared)];
  // After an unknown option the word may be its value, with the subcommand still to come.
  if (loose && inherited.length < MAX_SKIPPED) return [taken, ...readLevels(rest, usage, [usage, ...inherited])];
  return [own, ...readLevels(parsed.operands, UNLISTED, shared)];
}

const MAX_SKIPPED = 32;

const subcommandTables = new WeakMap<Usage, Map<string, { names: string[]; usage: Usage }>>();

function subcommandsOf(parent: Usage) {
  let table = subcommandTables.get(parent);
  if (!table) {
    table = new Map();
    for (const [key, usage] of Object.entries(parent.subcommands ?? {})) {
      const names = key.split("|");
      for (const name of names) table.set(name, { names, usage });
    }
    subcommandTables.set(parent, table);
  }
  return table;
}

export const subcommandNames = (levels: Level[]): string[] =>
  levels.flatMap(({ subcommand }) => subcommand?.aliases?.[0] ?? subcommand?.text ?? []);

export function applyLevel(level: Level, levels: Level[], description: Description, does: Does): void {
  const { usage, parsed, subcommand } = level;
  const { run } = description;
  for (const { names, value } of parsed.options) run.options.push({ names, value });
  if (level === levels.at(-1) && onlyAsksAboutItself(level)) return;

  if (!subcommand?.aliases) for (const risk of usage.risks ?? []) addRisk(run, risk);
  description.passive = usage.passive;
  for (const { spec, value } of parsed.options) if (spec?.role === "folder" && value) does.as("folder", value);
  for (const option of parsed.options) applyOption(option, description, does);
  const roles: Role[] = [usage.operands ?? (usage.effects ? "text" : "guess")].flat();
  for (const [index, operand] of parsed.operands.entries()) does.as(roles[index] ?? (roles.at(-1) as Role), operand);
  description.args = argsOf(run.program, subcommandNames(levels), parsed);
  usage.effects?.(description.args, does);

  if (parsed.unknownOption && !usage.risks?.length) {
    addRisk(run, "unclear");
    for (const operand of parsed.operands) if (!description.paths.has(operand)) does.as("guess", operand);
  }
  if (parsed.unknownWord) assumeAnyOption(usage, description, does);
}

function onlyAsksAboutItself({ usage, parsed: { options, operands } }: Level): boolean {
  if (!usage.harmlessAlone || operands.length > 0 || options.length === 0) return false;
  const harmless = usage.harmlessAlone.split(/[\s|]+/);
  return options.every(({ names, spec }) => spec && names.some((name) => harmless.includes(name)));
}

function applyOption({ names, spec, value }: ParsedOption, { run }: Description, does: Does): void {
  for (const risk of spec?.risks ?? []) addRisk(run, risk);
  const role = spec ? spec.role : "guess";
  if (value === undefined || role === undefined || role === "folder") return;
  if (role === "edit") does.read(value);
  if (role === "edit" || role === "write") does.write(value, { option: names[0] });
  else does.as(role, value);
}

/** A word that is known only at run time may be any of the program's options. */
function assumeAnyOption(usage: Usage, { run }: Description, does: Does): void {
  const specs = [...tableOf(usage).values()];
  const has = (...roles: Role[]) => specs.some(({ role }) => role && roles.includes(role));
  for (const { risks } of specs) for (const risk of risks) addRisk(run, risk);
  if (usage.risks?.includes("code")) return;
  const why = `${run.program}: an argument known only at run time could be an option`;
  if (has("program", "shell")) does.unknown("command", why);
  else if (has("read", "write", "edit")) does.unknown("path", why);
}

function argsOf(program: string, subcommands: string[], parsed: Parsed): Args {
  const { options, operands, beforeDashes } = parsed;
  return {
    program,
    subcommands,
    options,
    operands,
    beforeDashes,
    unclear: parsed.unknownOption || parsed.unknownWord,
    has: (...wanted) => options.some(({ names }) => names.some((name) => wanted.includes(name))),
    values: (name) => options.flatMap(({ names, value }) => (value !== undefined && names.includes(name) ? value : [])),
  };
}
