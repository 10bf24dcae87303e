// A command is read level by level: the program's own arguments, then those of each subcommand.

import type { Operand, Option } from "../effects.ts";
import { remembered } from "../memo.ts";
import { addRisk, type Description } from "./does.ts";
import { lookups, type Parsed, type ParsedOption, parseOptions, tableOf } from "./options.ts";
import type { Args, Does, Role, Usage } from "./row.ts";
import { uniform } from "./usage.ts";

/** How a program without a row is read, and a subcommand that its row does not list. */
export const UNLISTED: Usage = uniform({ risks: ["code"] });

export type Level = {
  usage: Usage;
  parsed: Parsed;
  subcommand: Operand | undefined;
  /** How many words are left, from the subcommand on. */
  remaining: number;
};

export function readLevels(words: readonly string[], usage: Usage, inherited: readonly Usage[] = []): Level[] {
  const parsed = parseOptions(words, usage, inherited);
  const remaining = usage.subcommands ? parsed.operands.splice(0) : [];
  const text = remaining[0];
  const level: Level = { usage, parsed, subcommand: undefined, remaining: remaining.length };
  if (text === undefined) return [level];
  const found = subcommandsOf(usage).get(text);
  // After an unknown option the word may be its value, and `+nightly` chooses a toolchain: the subcommand may follow.
  const loose = parsed.loose?.has(0) || text[0] === "+";
  const shared = usage.sharedOptions ? [usage, ...inherited] : inherited;
  if (!found && !(loose && inherited.length < MAX_SKIPPED)) return [level, ...readLevels(remaining, UNLISTED, shared)];
  level.subcommand = { text, aliases: found?.names, path: undefined, loose: loose || found?.usage.optional };
  return [level, ...readLevels(remaining.slice(1), found?.usage ?? usage, found ? shared : [usage, ...inherited])];
}

const MAX_SKIPPED = 32;

export const subcommandsOf = remembered(({ subcommands = {} }: Usage) => {
  const table = new Map<string, { names: string[]; usage: Usage }>();
  for (const [key, usage] of Object.entries(subcommands)) {
    const names = key.split("|");
    for (const name of names) table.set(name, { names, usage: uniform(usage) });
  }
  return table;
});

export function subcommandNames(levels: Level[]): string[] {
  const names: string[] = [];
  for (const { subcommand } of levels) if (subcommand) names.push(subcommand.aliases?.[0] ?? subcommand.text);
  return names;
}

export function applyLevel(level: Level, levels: Level[], description: Description, does: Does): void {
  const { usage, parsed, subcommand } = level;
  const { run } = description;
  for (const { names, value } of parsed.options) run.options.push({ names, value });
  if (!subcommand && level === levels.at(-1) && onlyAsksAboutItself(level)) return;

  if (usage.risks && !subcommand?.aliases) for (const risk of usage.risks) addRisk(run, risk);
  description.passive = usage.passive;
  if (parsed.options.length > 0) applyOptions(level, description, does);
  applyOperands(level, does);
  description.args = argsOf(run.program, subcommandNames(levels), parsed);
  if (usage.implies) does.means({ options: impliedOptions(usage, description.args) });
  usage.effects?.(description.args, does);
  if (parsed.unknownOption) doubtOperands(level, description, does);
  if (parsed.unknownWord) assumeAnyOption(usage, description, does);
}

function applyOperands({ usage, parsed }: Level, does: Does): void {
  const roles = usage.operands ?? (usage.effects ? "text" : "guess");
  if (roles === "text") return;
  parsed.operands.forEach((operand, index) => {
    does.as(typeof roles === "string" ? roles : (roles[index] ?? (roles.at(-1) as Role)), operand);
  });
}

/** An option that the row does not know may make a path of any operand. */
function doubtOperands({ usage, parsed }: Level, { run, paths }: Description, does: Does): void {
  if (usage.risks?.length) return;
  addRisk(run, "unclear");
  for (const operand of parsed.operands) if (!paths.has(operand)) does.guess(operand);
}

function applyOptions({ usage, parsed }: Level, description: Description, does: Does): void {
  description.spellings = tableOf(usage);
  for (const { spec, value } of parsed.options) if (spec?.role === "folder" && value) does.as("folder", value);
  for (const option of parsed.options) applyOption(option, description, does);
  if (usage.operands === "read" && description.run.risks.length === 0) readLateValues(parsed, does);
}

/** BSD programs take all that follows the first operand for files. */
function readLateValues({ options }: Parsed, does: Does): void {
  for (const { value = "", late, spec } of options) {
    if (late && spec?.role === "text" && does.kind(value) === "file") does.guess(value, ["read"]);
  }
}

const impliedOptions = (usage: Usage, { has }: Args): Option[] =>
  Object.entries(usage.implies ?? {})
    .filter(([given]) => given.split(" ").every((name) => has(name)))
    .flatMap(([, meant]) => meant.split(" ").map((name) => ({ names: tableOf(usage).get(name)?.names ?? [name] })));

function onlyAsksAboutItself({ usage, parsed: { options, operands } }: Level): boolean {
  if (!usage.harmlessAlone || operands.length > 0 || options.length === 0) return false;
  const harmless = usage.harmlessAlone.split(/[\s|]+/);
  return options.every(
    ({ names, spec, value }) => spec && value === undefined && names.some((name) => harmless.includes(name)),
  );
}

function applyOption({ names, spec, value }: ParsedOption, { run }: Description, does: Does): void {
  for (const risk of spec?.risks ?? []) addRisk(run, risk);
  const role = spec ? spec.role : "guess";
  if (value === undefined || role === undefined || role === "folder") return;
  // To Go's and Rust's programs, `-o=file` is `-o file`.
  if (value[0] === "=" && /^(read|write|edit)$/.test(role)) does.as(role, value.slice(1));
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
  else if (has("read", "write", "edit")) does.unknown("path", why, has("write", "edit") ? undefined : "read");
}

function argsOf(program: string, subcommands: string[], parsed: Parsed): Args {
  const { options, operands, beforeDashes } = parsed;
  const { has, values } = lookups(options);
  return {
    program,
    subcommands,
    options,
    operands,
    beforeDashes,
    unclear: parsed.unknownOption || parsed.unknownWord,
    has,
    values,
  };
}
