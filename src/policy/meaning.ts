// A pattern means a command if it has the same program, the pattern's options in any spelling and place,
// and the pattern's operands in their order.

import { programName } from "../intent/commands/program.ts";
import { usualName } from "../intent/commands/synonyms.ts";
import { isKnown, type Operand, type Option, type Run, UNKNOWN } from "../intent/effects.ts";
import { contains } from "../intent/paths.ts";
import { wildcard } from "../intent/wildcard.ts";
import type { Stage, Token } from "./command-pattern.ts";
import type { Context } from "./context.ts";
import { matchesPath, pathPattern } from "./path-pattern.ts";

/** `doubting`: unknown text is taken to be whatever would match. */
type Comparison = { run: Run; context: Context; doubting: boolean };

const ANY: Token = { text: "*", expanded: "*", matches: () => true };

export function matchesMeaning({ tokens, redirects }: Stage, run: Run, context: Context, doubting: boolean): boolean {
  const [program, ...rest] = tokens;
  if (!program || redirects || !(namesProgram(program, run, context) || namesVariant(program, rest, run))) return false;
  if (rest.length === 0) return run.words.length === 1 || program.text.endsWith("*");
  const comparison = { run, context, doubting };
  const wanted = afterOptions(rest, comparison);
  const operands =
    program.text[0] === "*" ? run.operands.filter(({ text }) => !run.prose?.includes(text)) : run.operands;
  return wanted !== undefined && matchesOperands(wanted, operands, comparison);
}

const namesProgram = (token: Token, { program, plain, words }: Run, context: Context) =>
  token.matches(program) || programName(token.text) === program || namesPath(token, (plain ?? words)[0] ?? "", context);

/** `./gradlew publish` is about publishing, under any name. `gsed *` is about that name, and `sed` may be wanted. */
function namesVariant({ text }: Token, [next]: Token[], { program }: Run): boolean {
  const aboutTheName = (next?.text ?? "*") === "*" && !/^(python|pip)3$/.test(text);
  return !aboutTheName && usualName(programName(text)).join(" ") === program;
}

export const namesPath = ({ text }: Token, path: string, context: Context): boolean =>
  text.includes("/") && path.includes("/") && matchesPath(pathPattern(context.host, text), path, context, true);

const fits = (token: Token, text: string, { doubting }: Comparison) =>
  token.matches(text) || (doubting && couldMatch(token.expanded, text));

/** Finds the pattern's options in the command. Gives the tokens that are left, or nothing if one is missing. */
function afterOptions(tokens: Token[], comparison: Comparison): Token[] | undefined {
  const { run, doubting } = comparison;
  const anyOption = doubting && mayHaveAnyOption(run);
  const left: Token[] = [];
  for (let at = 0; at < tokens.length; at++) {
    const token = tokens[at] as Token;
    if (!/^-./.test(token.text)) {
      // `of=file` may stand anywhere, as an option may.
      const found = /^\w+=/.test(token.text) && run.operands.some(({ text }) => fits(token, text, comparison));
      left.push(found ? ANY : token);
      continue;
    }
    const given = optionsFor(token, run);
    const value = valueToken(token, tokens[at + 1], given);
    const found = given.some((option) => !value || fits(value, option.value ?? "", comparison));
    if (!found && !anyOption) return undefined;
    if (value) at++;
  }
  const last = tokens.at(-1);
  return last?.text.endsWith("*") && left.at(-1) !== last ? [...left, ANY] : left;
}

const mayHaveAnyOption = ({ operands, options }: Run) =>
  operands.some(({ text }) => text[0] === UNKNOWN) || options.some(({ names }) => names[0]?.includes(UNKNOWN));

function valueToken(option: Token, next: Token | undefined, given: Option[]): Token | undefined {
  const takesValue = given.length > 0 && given.every(({ value }) => value !== undefined) && !option.text.includes("=");
  return takesValue && next && next.text !== "*" && next.text[0] !== "-" ? next : undefined;
}

/** The options that a token such as `--force*`, `-rf` or `--mode=x` finds. For a cluster, those of its last letter. */
function optionsFor({ text }: Token, { words, options }: Run): Option[] {
  if (text === "--")
    return words.includes("--") ? [{ names: [text] }] : options.filter(({ names }) => names[0] === text);
  const [, name = text, value = "*"] = /^([^=]*)=(.*)$/s.exec(text) ?? [];
  const [matchesName, isValue] = [wildcard(name), wildcard(value)];
  // Many programs take a long option with one dash or two.
  const isName = (each: string) =>
    matchesName(each) || (each.length > 3 && (matchesName(`-${each}`) || matchesName(each.slice(1))));
  const whole = options.filter((option) => option.names.some(isName) && isValue(option.value ?? ""));
  if (whole.length > 0 || !/^-[a-z]{2,}\*?$/i.test(text)) return whole;
  const each = [...text.replace(/^-|\*$/g, "")].map((letter) =>
    options.filter(({ names }) => names.includes(`-${letter}`)),
  );
  return each.every(({ length }) => length > 0) ? (each.at(-1) ?? []) : [];
}

const isOneOfMany = ({ path, amongOthers }: Operand) => path !== undefined || amongOthers === true;

/** Files, tasks and packages may come in any order and number, so one that the pattern does not name is passed over. */
function matchesOperands(tokens: Token[], operands: Operand[], comparison: Comparison): boolean {
  const pastStars = (counts: Set<number>) => {
    for (const count of counts) if (tokens[count]?.text === "*") counts.add(count + 1);
    return counts;
  };
  // How many tokens may have been matched so far.
  let reached = pastStars(new Set([0]));
  let open = tokens.at(-1)?.text.endsWith("*");
  for (const operand of operands) {
    if (open && reached.has(tokens.length)) return true;
    if (comparison.doubting && operand.text[0] === UNKNOWN) return reached.size > 0;
    reached = pastStars(new Set([...reached].flatMap((count) => advance(count, tokens[count], operand, comparison))));
    open ||= isOneOfMany(operand) && reached.has(tokens.length);
  }
  return reached.has(tokens.length);
}

function advance(count: number, token: Token | undefined, operand: Operand, comparison: Comparison): number[] {
  if (token?.text === "*") return [count];
  const passedOver = operand.loose || (token && isOneOfMany(operand)) ? [count] : [];
  return token && meansOperand(token, operand, comparison) ? [...passedOver, count + 1] : passedOver;
}

function meansOperand(token: Token, { text, aliases, path }: Operand, comparison: Comparison): boolean {
  const { run, context, doubting } = comparison;
  if (aliases) return aliases.some(token.matches);
  if (!path) return fits(token, text, comparison) || (doubting && run.adrift === true && token.expanded.includes("/"));
  const { flavour, project } = context.host;
  const pattern = pathPattern(context.host, token.text);
  const matches = (absolute: string) => matchesPath(pattern, absolute, context, true);
  // `rm -rf /*` is about the root, not about every file under it.
  const tooWide = contains(flavour, project.real, path.real) && matches(`${project.absolute}/${UNKNOWN}`);
  if (tooWide) return token.text === token.expanded && token.matches(text);
  return token.matches(text) || matches(path.absolute) || matches(path.real);
}

/** Whether unknown parts of a text could make it match: only the literal ends of the two can rule that out. */
export function couldMatch(pattern: string, text: string): boolean {
  if (isKnown(text)) return false;
  const [wanted, given] = [pattern.split(/[*?]/), text.split(/\x02\d+\x02|[\0\x01]/)];
  const [start = "", end = "", givenStart = "", givenEnd = ""] = [wanted[0], wanted.at(-1), given[0], given.at(-1)];
  const onlyPlain = !/[\0\x02]/.test(text);
  if (onlyPlain && /[/\s]/.test(start.slice(givenStart.length, start.length - givenEnd.length))) return false;
  const agree = (a: string, b: string, side: "startsWith" | "endsWith") =>
    a[side](b) || (wanted.length > 1 && b[side](a));
  return agree(start, givenStart, "startsWith") && agree(end, givenEnd, "endsWith");
}
