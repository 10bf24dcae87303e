// find. Its expression is read to learn which files each action can reach.

import { isKnown, type NameTest, type Option, type Sweep, UNKNOWN } from "../../effects.ts";
import type { Args, Does, Row } from "../row.ts";
import { allOf, anyOf, depthOf, EVERY, filtered, isPortable, MAX_FILTERS, NONE, named, not } from "./globs.ts";
import { mayBeOption } from "./streams.ts";

/** The entries for which an expression may be true, and those for which it may be false. */
type Outcome = { yes: NameTest; no: NameTest };
/** A test or an action, with what must hold for find to come to it. */
type Primary = { name: string; values: string[]; reached: Outcome };

const TRUE: Outcome = { yes: EVERY, no: NONE };
const UNSURE: Outcome = { yes: EVERY, no: EVERY };
const exactly = (test: NameTest): Outcome => ({ yes: test, no: not(test) });
const negated = ({ yes, no }: Outcome): Outcome => ({ yes: no, no: yes });
const both = (a: Outcome, b: Outcome): Outcome => ({ yes: allOf([a.yes, b.yes]), no: anyOf([a.no, b.no]) });
const either = (a: Outcome, b: Outcome): Outcome => negated(both(negated(a), negated(b)));

const STARTS = /^-(exec|execdir|ok|okdir)$/;
const WRITES = /^-(fprint[0f]?|fls)$/;
const PRINTS = /^-(print[0f]?|ls)$/;
const NO_VALUE =
  /^-(print0?|ls|delete|prune|quit|true|false|empty|readable|writable|executable|no(user|group|leaf|warn)|d|depth|follow|mount|xdev|daystart|warn|(no)?ignore_readdir_race|acl|xattr|-?help|-?version)$/;
const ONE_VALUE =
  /^-(i?(name|lname|path|wholename|regex)|x?type|(max|min)depth|[acmB](min|time|newer)|newer([aBcm][aBcmt])?|size|perm|user|group|[ug]id|inum|links|samefile|used|fstype|regextype|context|flags|printf|fprint0?|fls|files0-from)$/;
const TYPES = new Map<string, NameTest>([
  ["f", { type: "file" }],
  ["d", { type: "folder" }],
  ["l", { type: "link" }],
]);

/** `-path` sees the folder as it was written, and a sweep sees only what is below it. */
function pathOutcome(glob: string, folders: readonly string[]): Outcome {
  const prefix = folders.length === 1 ? `${folders[0]?.replace(/\/$/, "")}/` : UNKNOWN;
  if (glob.startsWith(prefix) && !/[*?[]/.test(prefix)) return exactly({ path: glob.slice(prefix.length) });
  if (glob[0] !== "*") return UNSURE;
  if (glob[1] !== "/") return { yes: EVERY, no: not({ path: glob }) };
  const below = anyOf([{ path: glob }, { path: glob.slice(2) }]);
  return { yes: prefix === "./" ? below : EVERY, no: not(below) };
}

function outcomeOf(name: string, value: string, folders: readonly string[], followsLinks: boolean): Outcome {
  if (/^-(print[0f]?|prune|true|(max|min)depth)$/.test(name)) return TRUE;
  if (!isPortable(value)) return UNSURE;
  if (/^-i?name$/.test(name)) return exactly(named(value, name === "-iname"));
  if (/^-(path|wholename)$/.test(name)) return pathOutcome(value, folders);
  const type = name === "-type" && !followsLinks && TYPES.get(value);
  return type ? exactly(type) : UNSURE;
}

/** A command ends at a `;`, or at a `+` after `{}`. */
function endOfCommand(words: readonly string[], start: number): number {
  let end = start;
  while (end < words.length && words[end] !== ";" && !(words[end] === "+" && words[end - 1] === "{}")) end++;
  return end + 1;
}

/** Where the words of a primary end, if it is one that we know. */
function endOf(words: readonly string[], start: number): number | undefined {
  const name = words[start - 1] ?? "";
  if (name === "-fprintf") return start + 2;
  if (ONE_VALUE.test(name) || (name === "-depth" && /^[+-]?\d+$/.test(words[start] ?? ""))) return start + 1;
  if (STARTS.test(name)) return endOfCommand(words, start);
  return NO_VALUE.test(name) ? start : undefined;
}

function readExpression(words: readonly string[], folders: readonly string[], followsLinks: boolean) {
  const primaries: Primary[] = [];
  let understood = true;
  let next = 0;
  const skip = (...operators: string[]) => operators.includes(words[next] ?? "") && ++next > 0;

  function term(reached: Outcome): Outcome {
    if (skip("!", "-not")) return negated(term(reached));
    if (skip("(")) {
      const inner = list(reached);
      understood &&= skip(")");
      return inner;
    }
    const name = words[next++] ?? "";
    const end = endOf(words, next);
    understood &&= end !== undefined;
    const values = words.slice(next, end ?? next);
    next = end ?? next;
    primaries.push({ name, values, reached });
    return outcomeOf(name, values[0] ?? "", folders, followsLinks);
  }

  function conjunction(reached: Outcome): Outcome {
    let outcome = TRUE;
    while (next < words.length && !/^(-o|-or|,|\))$/.test(words[next] ?? "")) {
      if (!skip("-a", "-and")) outcome = both(outcome, term(both(reached, outcome)));
    }
    return outcome;
  }

  function list(reached: Outcome): Outcome {
    let outcome = conjunction(reached);
    while (skip("-o", "-or")) outcome = either(outcome, conjunction(both(reached, negated(outcome))));
    return skip(",") ? list(reached) : outcome;
  }

  const outcome = list(TRUE);
  return { primaries, outcome, understood: understood && next >= words.length };
}

/** Folders of which `only` takes nothing, as after `-not -path './dist/*'`, need not be entered. */
function emptied(only: NameTest): NameTest[] {
  const refused = ("all" in only ? only.all : [only]).flatMap((test) => ("not" in test ? test.not : []));
  return refused
    .flatMap((test) => ("any" in test ? test.any : test))
    .flatMap((test) => ("path" in test && test.path.endsWith("/*") ? { path: test.path.slice(0, -2) } : []));
}

function sweeper(primaries: readonly Primary[], followsLinks: boolean): (only: NameTest) => Sweep {
  const all = (name: string) => primaries.filter((primary) => primary.name === name);
  const values = (name: string) => all(name).flatMap((primary) => primary.values);
  const prunes = !primaries.some(({ name }) => /^-(d|depth|delete|mindepth)$/.test(name));
  const pruned = prunes ? all("-prune").map(({ reached }) => not(reached.no)) : [];
  return (only) => ({
    ...filtered(only, anyOf([...pruned, ...emptied(only)])),
    ...depthOf(values("-maxdepth")),
    ...(followsLinks && { followLinks: true }),
  });
}

function startFor({ name, values }: Primary, names: string, does: Does): void {
  const words = values.slice(0, -1).map((word) => word.replaceAll("{}", names));
  // An unknown word may be the `;` that ends the command, with more actions after it.
  if (values.slice(0, -2).some((word) => word[0] === UNKNOWN)) does.risk("unclear");
  does.start(values.at(-1) === "+" ? [...words, names] : words, {
    bulk: true,
    ...(name.endsWith("dir") && { cwd: UNKNOWN }),
  });
}

function act(primary: Primary, folders: string[], sweep: Sweep, does: Does): void {
  const { name, values } = primary;
  const [value = ""] = values;
  if (STARTS.test(name)) startFor(primary, does.names(folders, { ...sweep, passed: "whole" }), does);
  else if (WRITES.test(name)) does.write(value, { option: name });
  else if (/^-([acm]?newer|newer.[^t]|samefile)$/.test(name)) does.list(value);
  else if (name === "-files0-from") {
    does.read(value);
    does.unknown("path", "find takes its folders from a list");
  } else if (name === "-delete") {
    does.risk("removes");
    for (const folder of folders) does.write(folder, { option: name, sweep });
  }
}

function splitWords(words: readonly string[]) {
  const endFrom = (start: number, ends: (word: string) => boolean) => {
    const end = words.findIndex((word, at) => at >= start && ends(word));
    return end < 0 ? words.length : end;
  };
  const first = endFrom(0, (word) => !/^-([HLPEXdsx]+|O\d|-)$/.test(word));
  const last = endFrom(first, (word) => /^(-.|[(!]$)/.test(word));
  const leading = words.slice(0, first);
  const expression = words.slice(last);
  return {
    folders: last > first ? words.slice(first, last) : ["."],
    expression: leading.some((word) => word.includes("d")) ? ["-depth", ...expression] : expression,
    followsLinks: leading.some((word) => word.includes("L")) || expression.includes("-follow"),
  };
}

const optionOf = ({ name, values }: Primary): Option => ({ names: [name], value: values[0] });

function find({ operands }: Args, does: Does): void {
  const { folders, expression, followsLinks } = splitWords(operands);
  for (const folder of folders) does.list(folder);
  if (expression.length > 5 * MAX_FILTERS) {
    does.unknown("command", "find's expression is too long to follow");
    return;
  }
  const { primaries, outcome, understood } = readExpression(expression, folders, followsLinks);
  if (!understood) does.unknown("command", "find's expression is not understood");
  if (folders.some(mayBeOption) || !expression.every((word) => isKnown(word) || word[0] !== "-")) does.risk("unclear");
  does.means({ options: primaries.map(optionOf), operands: folders });

  const sweepOf = sweeper(primaries, followsLinks);
  for (const primary of primaries) act(primary, folders, sweepOf(primary.reached.yes), does);
  const printed = understood && printedBy(primaries, outcome);
  if (printed) does.prints(`${does.names(folders, { ...sweepOf(printed.names), passed: printed.passed })}\n`);
}

/** The entries whose names it prints, if it prints nothing else. */
function printedBy(
  primaries: readonly Primary[],
  outcome: Outcome,
): ({ names: NameTest } & Pick<Sweep, "passed">) | undefined {
  const outputs = primaries.filter(({ name }) => PRINTS.test(name) || STARTS.test(name));
  if (outputs.length === 0) return { names: outcome.yes, passed: "split" };
  if (!outputs.every(({ name }) => /^-print0?$/.test(name))) return undefined;
  const passed = outputs.every(({ name }) => name === "-print0") ? "whole" : "split";
  return { names: anyOf(outputs.map(({ reached }) => reached.yes)), passed };
}

export const FIND_ROW: Row = {
  names: "find gfind",
  raw: true,
  effects: find,
  examples: {
    "find src -name -delete": ["list src"],
    "find build -name '*.tmp' -delete": ["list build", "risk removes", "write build/{old.tmp}"],
    "find src -type f -exec cat {} \\;": ["list src", "read src/{app.js,sub/deep.ts}", "run cat …"],
    "find src -name '*.ts' | sort | head | xargs wc -l": [
      "list src",
      "read src/{sub/deep.ts}",
      "run head",
      "run sort",
      "run wc -l … …",
    ],
    "find -fprint a": ["list .", "write a"],
    "find . -unheard-of": ["list .", "unknown command"],
  },
};
