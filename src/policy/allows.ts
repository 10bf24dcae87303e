// An allow rule matches only the spellings that keep a command's meaning.

import { type FilePath, NAMES, type Run, UNKNOWN } from "../intent/effects.ts";
import { below } from "../intent/paths.ts";
import { commandPattern, lineOf, type Token } from "./command-pattern.ts";
import type { Context } from "./context.ts";
import { matchesPath, pathPattern } from "./path-pattern.ts";

export function allows(source: string, run: Run, context: Context): boolean {
  const { stages, typed } = commandPattern(context.host, source);
  const stage = stages[0];
  if (!stage || stages.length > 1 || stage.redirects) return false;
  // `ls*` is about programs of that name, not about the files in a folder `lsx`.
  const isPath = (word = "") => word.includes("/") && !/^(\w+=\S* )*(\*|\S*\/)/.test(source);
  const matches = (words: readonly string[]) =>
    !isPath(words[0]) && stage.exactText(lineOf(run.env?.concat(words) ?? words));
  const namesPaths = source.includes("/");
  if (!namesPaths && (matches(run.words) || (run.plain && matches(run.plain)))) return true;
  if (namesPaths && !staysWithin(stage.tokens.slice(1), run, context)) return false;
  const hasPaths = namesPaths || run.operands.some(({ path }) => path && path.written === path.absolute);
  if (hasPaths && spellingsOf(run, context).some(matches)) return true;
  const text = typed && !namesPaths && !run.env && run.via.length === 0 && typedText(run, context);
  return typeof text === "string" && text.startsWith(`${run.words[0]} `) && typed?.(text) === true;
}

export const typedText = ({ span }: Run, { intent }: Context): string | undefined =>
  span && intent.command?.slice(...span);

/** The command with its paths as they are written, absolute, and relative to the project. */
function spellingsOf(run: Run, { host }: Context): (readonly string[])[] {
  const { flavour, project } = host;
  const paths = new Map(run.operands.flatMap(({ text, path }) => (path ? [[text, path]] : [])));
  const relative = (absolute: string) => below(flavour, project.absolute, absolute) || absolute;
  const ways: ((path: FilePath) => string)[] = [
    ({ written }) => (written.includes("..") ? flavour.path.normalize(written) : written),
    ({ absolute }) => absolute,
    ({ absolute }) => relative(absolute),
  ];
  const [name = "", ...rest] = run.plain ?? run.words;
  const names = relative(name) === name ? [name] : [name, relative(name), `./${relative(name)}`];
  const asWritten = run.words[0]?.includes("/..") ? [] : [run.words];
  return [...asWritten, ...names.map((each) => [each, ...rest])].flatMap((words) =>
    ways.map((spell) => words.map((word) => (paths.has(word) ? spell(paths.get(word) as FilePath) : word))),
  );
}

/** In `rm /tmp/*` the star stands for a path in that folder, not for further operands or a way out of it. */
function staysWithin(tokens: Token[], run: Run, context: Context): boolean {
  if (!tokens.some(({ expanded }) => expanded.includes("/") && expanded.includes("*"))) return true;
  const open = tokens.some(({ text }) => text === "*");
  const strays = run.operands.filter(({ text, path }) => {
    if (!path) return text.includes(UNKNOWN) || text.includes(NAMES);
    return !tokens.some(
      ({ expanded }) => expanded !== "*" && matchesPath(pathPattern(context.host, expanded), path.real, context, true),
    );
  });
  // What follows a script that `uv run */scripts/*` allows is that script's business.
  const runsIt = run.risks.includes("code") && strays[0] !== run.operands.find(({ path }) => path);
  return (
    strays.length === 0 ||
    runsIt ||
    (open && !strays.some(({ text }) => tokens.some((token) => token.text !== "*" && token.matches(text))))
  );
}
