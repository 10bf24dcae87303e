// The one option parser, for GNU and BSD programs alike.

import { isKnown, type Option, type Risk, UNKNOWN } from "../effects.ts";
import { remembered } from "../memo.ts";
import type { Args, Role, Usage } from "./row.ts";

export type OptionSpec = {
  names: readonly string[];
  /** How many words follow, or `attached` for an optional value. */
  takes: 0 | 1 | 2 | "attached";
  role?: Role;
  risks: Risk[];
};
type OptionTable = ReadonlyMap<string, OptionSpec>;

/** `late`: its value is a word of its own, after an operand. */
export type ParsedOption = Option & { spec: OptionSpec | undefined; late: boolean };

export type Parsed = {
  options: ParsedOption[];
  operands: string[];
  /** The operands that follow an unknown option, which may have taken them as its value. */
  loose: Set<number> | undefined;
  beforeDashes: number | undefined;
  unknownOption: boolean;
  /** An operand begins with unknown text, so it may turn out to be an option. */
  unknownWord: boolean;
};

/** Built on first use, because most rows are never needed in a session. */
export const tableOf = remembered((usage: Usage): OptionTable => {
  const table = new Map<string, OptionSpec>();
  const add = (options: string | undefined, role?: Role): OptionSpec[] =>
    (options?.match(/\S+/g) ?? []).map((entry) => {
      const optional = entry.endsWith("?") && !entry.endsWith("-?");
      const takes = optional ? "attached" : entry.endsWith(":2") ? 2 : role ? 1 : 0;
      const names = entry.slice(0, optional ? -1 : takes === 2 ? -2 : undefined).split("|");
      const spec = table.get(names[0] ?? "") ?? { names, takes, role, risks: [] };
      for (const name of names) table.set(name, spec);
      return spec;
    });
  for (const [role, options] of Object.entries(usage.values ?? {})) add(options, role as Role);
  add(usage.flags);
  for (const [risk, options] of Object.entries(usage.riskyWith ?? {})) {
    for (const spec of add(options)) spec.risks.push(risk as Risk);
  }
  add(usage.harmlessAlone);
  return table;
});

type Reader = { words: readonly string[]; next: number; usages: readonly Usage[]; parsed: Parsed };

/** Splits words into options and operands. `inherited` are the usages whose options may stand here too. */
export function parseOptions(words: readonly string[], usage: Usage, inherited: readonly Usage[] = []): Parsed {
  const parsed: Parsed = {
    options: [],
    operands: [],
    loose: undefined,
    beforeDashes: undefined,
    unknownOption: false,
    unknownWord: false,
  };
  const reader: Reader = { words, next: 0, usages: [usage, ...inherited], parsed };
  let ended = usage.raw === true;
  while (reader.next < words.length) {
    const word = words[reader.next++] ?? "";
    if (ended) parsed.operands.push(word);
    else if (word === "--") {
      parsed.beforeDashes = parsed.operands.length;
      ended = true;
    } else if (word.length > 1 && word[0] === "-") takeOption(word, reader);
    else {
      parsed.unknownWord ||= word[0] === UNKNOWN;
      parsed.operands.push(word);
      ended = usage.stopAtOperand || usage.subcommands !== undefined;
    }
  }
  return parsed;
}

function takeOption(word: string, reader: Reader): void {
  const { usages } = reader;
  const equals = word.indexOf("=");
  const name = equals < 0 ? word : word.slice(0, equals);
  const value = equals < 0 ? undefined : word.slice(equals + 1);
  const long = word[1] === "-";
  const spec = name.length > 2 ? (find(usages, name) ?? (long ? findAbbreviated(usages, name) : undefined)) : undefined;
  const number = !spec && /^-[\d\x01]+$/.test(word) && !find(usages, word) && find(usages, "-NUM");
  if (spec) take(spec, value, reader);
  else if (number) take(number, word.slice(1), reader);
  else if (long) takeUnknown([name], value, reader);
  else takeCluster(word, name, value, reader);
}

function takeCluster(word: string, name: string, value: string | undefined, reader: Reader): void {
  for (let at = 1; at < word.length; at++) {
    const spec = find(reader.usages, `-${word[at]}`);
    if (spec) take(spec, (spec.takes && word.slice(at + 1)) || undefined, reader);
    else takeUnknown(unknownNames(name, at), value ?? attachedPath(word.slice(at + 1)), reader);
    if (spec?.takes !== 0) break;
  }
}

const attachedPath = (rest: string) => (/^\.\.?\/|^\.[a-z]/i.test(rest) ? rest : undefined);

function take(spec: OptionSpec, attached: string | undefined, reader: Reader): void {
  const { parsed } = reader;
  if (spec.takes === 2) reader.next += 1;
  const separate = spec.takes === 2 || (spec.takes === 1 && attached === undefined);
  const value = separate ? reader.words[reader.next++] : attached;
  parsed.options.push({ names: spec.names, value, spec, late: separate && parsed.operands.length > 0 });
}

function takeUnknown(names: string[], value: string | undefined, { parsed }: Reader): void {
  parsed.unknownOption = true;
  parsed.unknownWord ||= !names.every(isKnown);
  parsed.options.push({ names, value, spec: undefined, late: false });
  if (value === undefined) parsed.loose = (parsed.loose ?? new Set<number>()).add(parsed.operands.length);
}

/** Indexed, because a row may ask about an option once for each of many operands. */
export function lookups(options: readonly Option[]): Pick<Args, "has" | "values"> {
  if (options.length === 0) return NO_OPTIONS;
  const byName = new Map<string, string[]>();
  for (const { names, value } of options) {
    for (const name of names) {
      const values = byName.get(name) ?? [];
      if (value !== undefined) values.push(value);
      byName.set(name, values);
    }
  }
  return { has: (...names) => names.some((name) => byName.has(name)), values: (name) => byName.get(name) ?? [] };
}

const NO_OPTIONS = { has: () => false, values: () => [] };

function find(usages: readonly Usage[], name: string): OptionSpec | undefined {
  for (const usage of usages) {
    const spec = tableOf(usage).get(name);
    if (spec) return spec;
  }
  return undefined;
}

function findAbbreviated([usage]: readonly Usage[], start: string): OptionSpec | undefined {
  if (!usage || usage.noAbbreviations) return undefined;
  const matching = new Set<OptionSpec>();
  tableOf(usage).forEach((spec, name) => {
    if (name.startsWith(start)) matching.add(spec);
  });
  return matching.size === 1 ? [...matching][0] : undefined;
}

/** `-abc` may be one option or three. */
function unknownNames(name: string, from: number): string[] {
  if (name.length === 2) return [name];
  return [...new Set([name, ...[...name.slice(from, from + 52)].map((letter) => `-${letter}`)])];
}
