// An ask or deny rule matches a command by its meaning, however it is spelled.

import { programName } from "../intent/commands/program.ts";
import { isKnown, type Operand, type Option, type Run, UNKNOWN } from "../intent/effects.ts";
import { contains } from "../intent/paths.ts";
import { wildcard } from "../intent/wildcard.ts";
import { typedText } from "./allows.ts";
import { commandPattern, type Stage, type Token } from "./command-pattern.ts";
import { type Context, once } from "./context.ts";
import { matchesPath, pathPattern } from "./path-pattern.ts";

/** `maybe`: it depends on what is known only at run time. */
export type Match = "yes" | "maybe" | "no";

export function restricts(source: string, run: Run, context: Context): Match {
  const { stages, typed } = commandPattern(context.host, source);
  const [stage] = stages;
  if (typed?.(withoutProse(run, typedText(run, context) ?? ""))) return "yes";
  if (!stage) return "no";
  if (stages.length > 1) return once(context, stages, () => endsOfChain(stages, context)).has(run) ? "yes" : "no";
  if (matchesStage(stage, run, context)) return "yes";
  if (!run.adrift && run.words.every(isKnown)) return "no";
  // A pattern that names no program is not held against one that only reads or prints.
  const namesProgram = source[0] !== "*";
  if (!namesProgram && run.risks.length === 0) return "no";
  const text = withoutProse(run, run.words.join(" "));
  const maybe =
    matchesMeaning(stage, run, context, true) || (!namesProgram && text.includes(UNKNOWN) && couldMatch(source, text));
  return maybe ? "maybe" : "no";
}

/** The commands that end a chain such as `curl * | sh`. Others may stand between its stages. */
function endsOfChain(stages: Stage[], context: Context): Set<Run> {
  const runs = context.intent.effects.filter((effect) => effect.kind === "run");
  let matched = new Set<Run>();
  for (const [index, stage] of stages.entries()) {
    const before = matched;
    const anything = index === 1 && stages[0]?.tokens.every(({ text }) => text === "*");
    let latest = -1;
    matched = new Set();
    for (const run of runs) {
      const from = stage.joint === ";" ? 0 : stage.joint && run.joined?.[stage.joint];
      const follows = from !== undefined && (latest >= from || (anything && run.id > 0));
      if ((index === 0 || follows) && matchesStage(stage, run, context)) matched.add(run);
      if (before.has(run)) latest = run.id;
    }
  }
  return matched;
}

const withoutProse = ({ prose = [] }: Run, text: string) =>
  prose.reduce((rest, words) => rest.replace(` ${words}`, " ").replace(`=${words}`, "="), text);

function matchesStage(stage: Stage, run: Run, context: Context): boolean {
  const [, ...rest] = run.plain ?? run.words;
  const text = withoutProse(run, run.words.join(" "));
  if (stage.redirects) {
    const texts = (run.redirects ?? []).flatMap((redirect) => [
      `${text} ${redirect}`,
      `${run.program} ${redirect}`,
      redirect,
    ]);
    return texts.some((each) => stage.expandedText(each) || stage.expandedText(each.replace(/&?>[>|&]? /, "> ")));
  }
  if (stage.text(text) || run.env?.some((entry) => stage.text(`${entry} ${text}`))) return true;
  if ((run.plain || run.program !== run.words[0]) && stage.text(withoutProse(run, [run.program, ...rest].join(" "))))
    return true;
  return matchesMeaning(stage, run, context, false);
}

/** The same program, each of the pattern's options in any spelling and place, and its operands in their order. */
function matchesMeaning({ tokens, redirects }: Stage, run: Run, context: Context, doubting: boolean): boolean {
  const [program, ...rest] = tokens;
  if (!program || redirects || !namesProgram(program, run, context)) return false;
  if (rest.length === 0) return run.words.length === 1 || program.text.endsWith("*");
  const fits = (token: Token, text: string) => token.matches(text) || (doubting && couldMatch(token.expanded, text));
  const anyOption =
    doubting &&
    [...run.operands.map(({ text }) => text), ...run.options.map(({ names }) => names[0])].some((word) =>
      /^(-.*)?\0/.test(word ?? ""),
    );
  const wanted: Token[] = [];
  for (let at = 0; at < rest.length; at++) {
    const token = rest[at] as Token;
    if (/^\w+=/.test(token.text) && run.operands.some(({ text }) => fits(token, text))) wanted.push(ANY);
    else if (!/^-./.test(token.text)) wanted.push(token);
    else {
      const given = optionsFor(token, run);
      if (given.length === 0 && !anyOption) return false;
      const value = rest[at + 1];
      const takesValue =
        given.length > 0 && given.every((option) => option.value !== undefined) && !token.text.includes("=");
      if (takesValue && value && value.text !== "*" && value.text[0] !== "-") {
        if (!anyOption && !given.some((option) => fits(value, option.value ?? ""))) return false;
        at++;
      }
      if (rest[at]?.text.endsWith("*") && at === rest.length - 1) wanted.push(ANY);
    }
  }
  const operands =
    program.text[0] === "*" ? run.operands.filter(({ text }) => !run.prose?.includes(text)) : run.operands;
  return matchesOperands(
    wanted,
    operands,
    (token, operand) => meansOperand(token, operand, run, context, doubting),
    doubting,
  );
}

const ANY: Token = { text: "*", expanded: "*", matches: () => true };

function namesProgram(token: Token, run: Run, context: Context): boolean {
  if (token.matches(run.program) || programName(token.text) === run.program) return true;
  const [path = ""] = run.plain ?? run.words;
  return (
    token.text.includes("/") &&
    path.includes("/") &&
    matchesPath(pathPattern(context.host, token.text), path, context, true)
  );
}

/** The options that a token such as `--force*`, `-rf` or `--mode=x` finds. For a cluster, those of its last letter. */
function optionsFor({ text }: Token, run: Run): Option[] {
  if (text === "--") return run.words.includes("--") ? [{ names: [text] }] : [];
  const [, name = text, value] = /^([^=]*)=(.*)$/s.exec(text) ?? [];
  const isName = /[*?]/.test(name) ? wildcard(name) : (each: string) => each === name;
  const whole = run.options.filter(
    (option) => option.names.some(isName) && (value === undefined || wildcard(value)(option.value ?? "")),
  );
  if (whole.length > 0 || !/^-[a-z]{2,}\*?$/i.test(text)) return whole;
  const each = [...text.replace(/^-|\*$/g, "")].map((letter) =>
    run.options.filter(({ names }) => names.includes(`-${letter}`)),
  );
  return each.every((options) => options.length > 0) ? (each.at(-1) ?? []) : [];
}

/** Files may come in any order and number, so one that the pattern does not name is passed over. */
function matchesOperands(
  tokens: Token[],
  operands: Operand[],
  means: (token: Token, operand: Operand) => boolean,
  doubting: boolean,
): boolean {
  // How many tokens may have been matched so far.
  let reached = new Set([0]);
  const skipStars = () => {
    for (const at of reached) if (tokens[at]?.text === "*") reached.add(at + 1);
  };
  for (const operand of operands) {
    skipStars();
    if (reached.has(tokens.length) && tokens.at(-1)?.text.endsWith("*")) return true;
    const anything = doubting && operand.text[0] === UNKNOWN;
    const next = new Set<number>();
    for (const at of reached) {
      const token = tokens[at];
      if (anything) return true;
      if (token?.text === "*" || operand.loose || (operand.path && token)) next.add(at);
      if (token && token.text !== "*" && means(token, operand)) {
        if (at + 1 === tokens.length && operand.path) return true;
        next.add(at + 1);
      }
    }
    reached = next;
  }
  skipStars();
  return reached.has(tokens.length);
}

function meansOperand(
  token: Token,
  { text, aliases, path }: Operand,
  run: Run,
  context: Context,
  doubting: boolean,
): boolean {
  const { flavour, project } = context.host;
  if (aliases) return aliases.some(token.matches);
  if (doubting && (couldMatch(token.expanded, text) || (run.adrift && token.expanded.includes("/") && text[0] !== "/")))
    return true;
  if (!path) return token.matches(text);
  const pattern = pathPattern(context.host, token.text.replace(/^~(?=\*)/, context.host.home.absolute));
  const matches = (absolute: string) => matchesPath(pattern, absolute, context, true);
  // `rm -rf /*` is about the root, not about every file under it.
  const coversProject = matches(flavour.path.join(project.absolute, "\x03"));
  const counts = (absolute: string) => !coversProject || !contains(flavour, project.real, absolute);
  if (token.matches(text) && (token.text === token.expanded || counts(path.real))) return true;
  return counts(path.real) && (matches(path.absolute) || matches(path.real));
}

/** Whether unknown parts of a text could make it match: only the literal ends of the two can rule that out. */
function couldMatch(pattern: string, text: string): boolean {
  if (isKnown(text)) return false;
  const [wanted, given] = [pattern.split(/[*?]/), text.split(/\x02\d+\x02|[\0\x01]/)];
  const [start = "", end = "", givenStart = "", givenEnd = ""] = [wanted[0], wanted.at(-1), given[0], given.at(-1)];
  if (!/[\0\x02]/.test(text) && /[/\s]/.test(start.slice(givenStart.length, start.length - givenEnd.length)))
    return false;
  const agree = (a: string, b: string, side: "startsWith" | "endsWith") =>
    a[side](b) || (wanted.length > 1 && b[side](a));
  return agree(start, givenStart, "startsWith") && agree(end, givenEnd, "endsWith");
}
