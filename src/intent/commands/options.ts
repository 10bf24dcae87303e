// The one option parser, for GNU and BSD programs alike.

import { isKnown, type Option, type Risk, UNKNOWN } from "../effects.ts";
import type { Role, Usage } from "./row.ts";

export type OptionSpec = {
  names: readonly string[];
  /** How many words follow, or `attached` for an optional value. */
  takes: 0 | 1 | 2 | "attached";
  role?: Role;
  risks: Risk[];
};
type OptionTable = ReadonlyMap<string, OptionSpec>;

export type ParsedOption = Option & { spec?: OptionSpec };

export type Parsed = {
  options: ParsedOption[];
  operands: string[];
  /** The operands that follow an unknown option, which may have taken them as its value. */
  loose: Set<number>;
  beforeDashes?: number;
  unknownOption: boolean;
  /** An operand begins with unknown text, so it may turn out to be an option. */
  unknownWord: boolean;
};

const tables = new WeakMap<Usage, OptionTable>();

/** Built on first use, because most rows are never needed in a session. */
export function tableOf(usage: Usage): OptionTable {
  const known = tables.get(usage);
  if (known) return known;
  const table = new Map<string, OptionSpec>();
  const add = (options: string | undefined, role?: Role): OptionSpec[] =>
    (options?.match(/\S+/g) ?? []).map((entry) => {
      const names = entry.replace(/(?<!-)\?$|:2$/, "").split("|");
      const takes = /(?<!-)\?$/.test(entry) ? "attached" : entry.endsWith(":2") ? 2 : role ? 1 : 0;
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
  tables.set(usage, table);
  return table;
}

/** Splits words into options and operands. `inherited` are the usages whose options may stand here too. */
export function parseOptions(words: readonly string[], usage: Usage, inherited: readonly Usage[] = []): Parsed {
  const parsed: Parsed = { options: [], operands: [], loose: new Set(), unknownOption: false, unknownWord: false };
  if (usage.raw) return { ...parsed, operands: [...words] };
  const usages = [usage, ...inherited];
  const stopAtOperand = usage.stopAtOperand || usage.subcommands !== undefined;
  let next = 0;

  function take(spec: OptionSpec, attached: string | undefined): void {
    let value = attached;
    if (spec.takes === 2) next += 1;
    if (spec.takes === 2 || (spec.takes === 1 && value === undefined)) value = words[next++];
    parsed.options.push({ names: spec.names, value, spec });
  }

  function takeUnknown(names: string[], value: string | undefined): void {
    parsed.unknownOption = true;
    parsed.options.push({ names, value });
    if (value === undefined) parsed.loose.add(parsed.operands.length);
  }

  function takeCluster(word: string): void {
    for (let at = 1; at < word.length; at++) {
      const spec = find(usages, `-${word[at]}`);
      if (spec) take(spec, (spec.takes && word.slice(at + 1)) || undefined);
      else takeUnknown(unknownNames(word, at), valueAfterEquals(word));
      if (spec?.takes !== 0) break;
    }
  }

  function takeOption(word: string): void {
    const name = word.split("=", 1)[0] ?? word;
    const long = word.startsWith("--");
    const spec = long
      ? (find(usages, name) ?? findAbbreviated(usages, name))
      : (name.length > 2 || undefined) && find(usages, name);
    const number = /^-[\d\x01]+$/.test(word) && !find(usages, word) && find(usages, "-NUM");
    if (spec) take(spec, valueAfterEquals(word));
    else if (number) take(number, word.slice(1));
    else if (long) takeUnknown([name], valueAfterEquals(word));
    else takeCluster(word);
  }

  while (next < words.length) {
    const word = words[next++] ?? "";
    if (word === "--") parsed.beforeDashes = parsed.operands.length;
    else if (word.length > 1 && word[0] === "-") takeOption(word);
    else {
      parsed.unknownWord ||= word[0] === UNKNOWN;
      parsed.operands.push(word);
    }
    if (word === "--" || (stopAtOperand && parsed.operands.length > 0)) break;
  }
  parsed.unknownWord ||= parsed.options.some(({ names, spec }) => !spec && !names.every(isKnown));
  parsed.operands = parsed.operands.concat(words.slice(next));
  return parsed;
}

function find(usages: readonly Usage[], name: string): OptionSpec | undefined {
  for (const usage of usages) {
    const spec = tableOf(usage).get(name);
    if (spec) return spec;
  }
  return undefined;
}

function findAbbreviated([usage]: readonly Usage[], start: string): OptionSpec | undefined {
  if (!usage || usage.noAbbreviations) return undefined;
  const matching = new Set([...tableOf(usage)].filter(([name]) => name.startsWith(start)).map(([, spec]) => spec));
  return matching.size === 1 ? [...matching][0] : undefined;
}

function valueAfterEquals(word: string): string | undefined {
  const equals = word.indexOf("=");
  return equals < 0 ? undefined : word.slice(equals + 1);
}

/** `-abc` may be one option or three. */
function unknownNames(word: string, from: number): string[] {
  const name = word.split("=", 1)[0] ?? word;
  return [...new Set([name, ...[...name.slice(from, from + 52)].map((letter) => `-${letter}`)])];
}
