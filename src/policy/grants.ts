// What answers an ask without a dialog, and what a dialog offers to remember.

import type { Touch } from "../intent/effects.ts";
import type { Host } from "../intent/host.ts";
import { remembered } from "../intent/memo.ts";
import { contains, kindOf } from "../intent/paths.ts";
import { wildcard } from "../intent/wildcard.ts";
import { allows } from "./allows.ts";
import { type Context, once } from "./context.ts";
import { matchesPath, pathPattern } from "./path-pattern.ts";
import { isCatchAll } from "./rules.ts";
import { coveringGrants, usualSpelling } from "./same-grant.ts";
import { hasSecretName } from "./secrets.ts";
import type { Finding, Grant } from "./types.ts";

/** Lets a grant or a mode answer an ask. */
export function answer(finding: Finding, context: Context): Finding {
  if (finding.action !== "ask" || finding.guarded) return finding;
  const grantable = !finding.uncertain && finding.effect.kind !== "unknown" && finding.rule !== context.policy.broken;
  const given = grantable ? grantGiven(finding, context) : undefined;
  if (given) return { ...finding, action: "allow", answeredBy: "grant", grant: given };
  if ((!context.policy.yolo && !context.autoApprove) || context.policy.broken) return finding;
  if (!finding.mayHideDeny) return { ...finding, action: "allow", answeredBy: "yolo" };
  return { ...finding, action: "deny", advice: "Spell it out, so that it can be judged before it runs." };
}

const indexOf = remembered((grants: readonly Grant[]) =>
  Map.groupBy(grants, ({ surface, pattern, match }) =>
    match === "wildcard" ? surface : `${surface} ${match} ${surface === "bash" ? usualSpelling(pattern) : pattern}`,
  ),
);

/** The pattern of the rule that asks, if that rule names something. */
const askedBy = ({ rule }: Finding) => (rule.action === "ask" && !isCatchAll(rule) ? rule.pattern : undefined);

function grantGiven(finding: Finding, context: Context): Grant | undefined {
  const { effect, surface } = finding;
  const lists = once(context, indexOf, () =>
    (context.grants?.() ?? []).filter(({ length }) => length > 0).map(indexOf),
  );
  if (lists.length === 0) return undefined;
  const rule = askedBy(finding);
  const risks = "risks" in effect ? effect.risks : [];
  const covers = (grant: Grant) =>
    (rule === undefined || grant.rule === rule) &&
    risks.every((risk) => grant.risks?.includes(risk)) &&
    (grant.match !== "wildcard" || matchesWildcard(grant.pattern, finding, context));
  for (const key of [...keysOf(finding, context.host).map((each) => `${surface} ${each}`), surface]) {
    for (const index of lists) {
      const found = index.get(key)?.find(covers);
      if (found) return found;
    }
  }
  return undefined;
}

function keysOf({ effect, secret }: Finding, { flavour: { path } }: Host): string[] {
  if (effect.kind === "run") return effect.grant ? coveringGrants(effect.grant).map((each) => `same ${each}`) : [];
  if (effect.kind === "use") return [`same ${effect.targets[0]}`];
  if (effect.kind === "unknown") return [];
  const keys = effect.sweep ? [] : [`same ${effect.path.real}`];
  for (let folder = effect.path.real; !secret && path.dirname(folder) !== folder; folder = path.dirname(folder)) {
    keys.push(`under ${folder}/*`);
  }
  return keys;
}

function matchesWildcard(pattern: string, { effect }: Finding, context: Context): boolean {
  if (effect.kind === "run")
    return allows(pattern, effect, context) || (effect.grant !== undefined && pattern === effect.grant);
  if (effect.kind === "use") return effect.targets.some(wildcard(pattern));
  const real = "path" in effect ? effect.path.real : "";
  return [real, `${real}/`].some((path) => matchesPath(pathPattern(context.host, pattern), path, context, true));
}

/** What "yes, and again" would add for an ask. */
export function grantFor(finding: Finding, context: Context): Grant | undefined {
  const { effect, surface } = finding;
  if (finding.guarded || finding.uncertain || effect.kind === "unknown" || context.policy.broken) return undefined;
  const rule = askedBy(finding);
  if (effect.kind === "run" || effect.kind === "use") {
    const pattern = effect.kind === "run" ? effect.grant : effect.targets[0];
    const sessionOnly = effect.risks.includes("inline") || undefined;
    return pattern === undefined
      ? undefined
      : { surface, pattern, match: "same", risks: effect.risks, rule, sessionOnly };
  }
  // A secret, an obeyed file or a file that a rule names is granted alone.
  const alone =
    finding.secret || (surface.startsWith("path") && !(isCatchAll(finding.rule) && finding.rule.action === "ask"));
  const folder =
    alone || (effect.kind !== "list" && hasSecretName(context.host, effect.path.real))
      ? undefined
      : naturalFolder(effect, surface, context);
  if (folder) return { surface, pattern: `${folder}/*`, match: "under", rule };
  return effect.sweep ? undefined : { surface, pattern: effect.path.real, match: "same", rule };
}

const PACKAGE_FILES = ["package.json", "Cargo.toml", "go.mod", "pyproject.toml"];

/** For an outside read, the repository or package. Otherwise the file's own folder. Never all of home. */
function naturalFolder({ path: { real }, kind, by }: Touch, surface: string, context: Context): string | undefined {
  const { host } = context;
  const { flavour, home, project, disk } = host;
  const { dirname, join } = flavour.path;
  const tooWide = (folder: string) =>
    dirname(folder) === folder ||
    contains(flavour, folder, home.real) ||
    (folder !== project.real && contains(flavour, folder, project.real) && !disk.kind(join(folder, ".git")));
  const meansFolder = kind === "list" || (by === "job" && !flavour.path.extname(real));
  const own = (kindOf(host, real) ?? (meansFolder && "folder")) === "folder" ? real : dirname(real);
  if (tooWide(own)) return undefined;
  if (surface !== "external_directory_read") return own;
  return once(context, `root of ${own}`, () => {
    let nearestPackage: string | undefined;
    for (let folder = own; !tooWide(folder); folder = dirname(folder)) {
      if (disk.kind(join(folder, ".git"))) return folder;
      if (!nearestPackage && PACKAGE_FILES.some((name) => disk.kind(join(folder, name)))) nearestPackage = folder;
    }
    return nearestPackage ?? own;
  });
}
