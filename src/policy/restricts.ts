// An ask or deny rule matches a command however it is spelled.

import { scriptOf, synonymOf } from "../intent/commands/synonyms.ts";
import { isKnown, type Run, UNKNOWN } from "../intent/effects.ts";
import { remembered } from "../intent/memo.ts";
import { typedText } from "./allows.ts";
import { commandPattern, type Stage } from "./command-pattern.ts";
import { type Context, once } from "./context.ts";
import { couldMatch, matchesMeaning, namesPath } from "./meaning.ts";

/** `maybe`: it depends on what is known only at run time. */
type Match = "yes" | "maybe" | "no";

export function restricts(source: string, run: Run, context: Context): Match {
  const { stages, typed } = commandPattern(context.host, source);
  const [stage] = stages;
  if (typed?.(typedWithoutProse(run, context))) return "yes";
  if (!stage) return "no";
  if (stages.length > 1) return once(context, stages, () => endsOfChain(stages, context)).has(run) ? "yes" : "no";
  if (matchesStage(stage, run, context)) return "yes";
  return mayMatch(source, stage, run, context) ? "maybe" : "no";
}

/** Whether the pattern matches the command's text, with no appeal to its meaning. */
export function matchesText(source: string, run: Run, context: Context): boolean {
  const { stages, typed } = commandPattern(context.host, source);
  if (typed?.(typedWithoutProse(run, context))) return true;
  return stages.length === 1 && stages.every(({ text }) => textsOf(run).some(text));
}

function mayMatch(source: string, stage: Stage, run: Run, context: Context): boolean {
  if (!run.adrift && run.words.every(isKnown) && run.operands.every(({ text }) => isKnown(text))) return false;
  if (source[0] !== "*") return means(stage, run, context, true);
  // A pattern that names no program is not held against one that only reads or prints.
  const [text = ""] = textsOf(run);
  return (
    run.risks.length > 0 &&
    (matchesMeaning(stage, run, context, true) || (text.includes(UNKNOWN) && couldMatch(source, text)))
  );
}

/** The commands that end a chain such as `curl * | sh`. Others may stand between its stages. */
function endsOfChain(stages: Stage[], context: Context): Set<Run> {
  const runs = context.intent.effects.filter((effect) => effect.kind === "run");
  let matched = new Set<Run>();
  for (const stage of stages) {
    const before = matched;
    let latest = -1;
    matched = new Set();
    for (const run of runs) {
      const from = stage.joint === ";" ? 0 : stage.joint && run.joined?.[stage.joint];
      const follows = !stage.joint || (from !== undefined && latest >= from);
      if (follows && matchesStage(stage, run, context)) matched.add(run);
      if (before.has(run)) latest = run.id;
    }
  }
  return matched;
}

function matchesStage(stage: Stage, run: Run, context: Context): boolean {
  if (stage.redirects) return matchesRedirect(stage, run);
  return textsOf(run).some(stage.text) || means(stage, run, context, false);
}

function means(stage: Stage, run: Run, context: Context, doubting: boolean): boolean {
  if (matchesMeaning(stage, run, context, doubting) || runsScript(stage, run, context, doubting)) return true;
  const { synonym } = synonymOf(run);
  // `npm run *` names no script, and must not undo an earlier allow for `npm test`.
  return (
    synonym !== undefined && !stage.text(`${run.program} run`) && matchesMeaning(stage, synonym, context, doubting)
  );
}

function matchesRedirect({ expandedText }: Stage, run: Run): boolean {
  const redirects = (run.redirects ?? []).flatMap((redirect) => [redirect, redirect.replace(/^&?>\S*/, ">")]);
  const commands = [...textsOf(run), run.program].map((text) => `${text} `);
  return redirects.some((redirect) => ["", ...commands].some((command) => expandedText(command + redirect)));
}

/** `bash deploy.sh` is `./deploy.sh`, in the rule as in the command. */
function runsScript(stage: Stage, run: Run, context: Context, doubting: boolean): boolean {
  const { script } = scriptOf(run);
  const tokens = stage.tokens.slice(stage.scriptAt);
  const [name] = tokens;
  if (!script || !name) return false;
  const [path = "", ...rest] = script.words;
  if (name.text.includes("/") ? !namesPath(name, path, context) : name.text.toLowerCase() !== script.program)
    return false;
  const start = stage.tokens.slice(0, stage.scriptAt + 1).map(({ text }) => text);
  return stage.text([...start, ...rest].join(" ")) || matchesMeaning({ ...stage, tokens }, script, context, doubting);
}

/** The command as one line: as it is given, under the program's bare name, and after each variable. */
const textsOf = remembered((run: Run): string[] => {
  const text = withoutProse(run.words, run).join(" ");
  const renamed = run.plain || run.program !== run.words[0];
  const bare = renamed
    ? [
        withoutProse(run.plain ?? run.words, run)
          .with(0, run.program)
          .join(" "),
      ]
    : [];
  return [text, ...bare, ...(run.env ?? []).map((entry) => `${entry} ${text}`)];
});

/** Each message or search pattern empties one word, so that it cannot hide another that is spelled like it. */
function withoutProse(words: readonly string[], { prose = [], options }: Run): readonly string[] {
  let rest = words;
  for (const text of prose) {
    const names = options.find(({ value }) => value === text)?.names ?? [];
    const forms = [text, ...names.map((name) => `${name}${name.length > 2 ? "=" : ""}${text}`)];
    const at = rest.findLastIndex((word) => forms.includes(word));
    if (at > 0) rest = rest.with(at, rest[at]?.slice(0, -text.length) ?? "");
  }
  return rest;
}

function typedWithoutProse(run: Run, context: Context): string {
  const sentences = run.prose?.filter((text) => /\S\s+\S/.test(text)) ?? [];
  return sentences.reduce(
    (typed, text) => typed.replace(`'${text}'`, "").replace(`"${text}"`, ""),
    typedText(run, context) ?? "",
  );
}
