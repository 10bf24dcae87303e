// Paths as a person reads them: `./` for the project and `~/` for the home folder.

import { homedir } from "node:os";
import type { Effect } from "../intent/effects.ts";
import { below, contains, POSIX, WINDOWS } from "../intent/paths.ts";
import type { Finding, Grant, Rule } from "../policy/types.ts";

const flavour = process.platform === "win32" ? WINDOWS : POSIX;

function from(folder: string, sign: string, path: string): string | undefined {
  const rest = flavour.path.isAbsolute(path) ? below(flavour, folder, path) : undefined;
  // `below` may fold letter case, so the text comes from the path itself.
  return rest === undefined ? undefined : sign + path.slice(flavour.path.resolve(folder).length);
}

/** A project that holds the home folder is too wide for `./` to mean much. */
export function shortPath(path: string, project?: string): string {
  const home = homedir();
  const inProject = project && !contains(flavour, project, home) ? from(project, ".", path) : undefined;
  return inProject ?? (home.length > 1 ? from(home, "~", path) : undefined) ?? path;
}

/** A command is granted by its very text, so that stays. */
export const shortGrant = <Any extends Grant>(grant: Any, project?: string): Any =>
  grant.surface === "bash" ? grant : { ...grant, pattern: shortPath(grant.pattern, project) };

export const shortRule = (rule: Rule, project?: string): Rule => ({
  ...rule,
  file: rule.file && shortPath(rule.file, project),
});

/** For display only. A path is named by where it is, since a `cd` can make its spelling misleading. */
export const shortFinding = (finding: Finding, project?: string): Finding => ({
  ...finding,
  effect: shortEffect(finding.effect, project),
  rule: shortRule(finding.rule, project),
});

function shortEffect(effect: Effect, project?: string): Effect {
  if (effect.kind === "run") return { ...effect, words: effect.words.map((word) => shortPath(word)) };
  if (!("path" in effect)) return effect;
  const [absolute, real] = [shortPath(effect.path.absolute, project), shortPath(effect.path.real, project)];
  return { ...effect, path: { written: absolute, absolute, real } };
}
