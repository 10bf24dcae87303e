// Judges the files that a sweep reaches. One is protected if a rule stops it that did not stop the folder.

import type { FilePath, Sweep, Touch, Unknown } from "../intent/effects.ts";
import { remembered } from "../intent/memo.ts";
import { contains } from "../intent/paths.ts";
import { quote } from "../intent/quote.ts";
import { type Sieve, sweepFiles } from "../intent/sweep.ts";
import { escapeGlob } from "../intent/wildcard.ts";
import { type Context, ruleOfRun } from "./context.ts";
import { autoRuleOf, directionOf, judgeFile, toolsOf } from "./files.ts";
import { answer } from "./grants.ts";
import { isGuarded, isInGuardedPlace } from "./guard.ts";
import { hasProject } from "./outside.ts";
import { linkedAnchor, matchesPath, readingsOn } from "./path-pattern.ts";
import { type Surface, surfaceOf } from "./rules.ts";
import { hasSecretName } from "./secrets.ts";
import type { Finding } from "./types.ts";
import { guardedFinding, judgeUnknown } from "./unknowns.ts";

/** Whether any rule could be stricter for a file than for its folder. If not, the tree is never read. */
export function couldProtect(touch: Touch, sweep: Sweep, context: Context): boolean {
  if (sweep.namesFrom || sweep.followLinks || sweep.passed || autoRuleOf(touch, context)) return true;
  const direction = directionOf(touch.kind);
  return [`path_${direction}`, `external_directory_${direction}`, ...toolsOf(touch, context)]
    .map((name) => surfaceOf(context.policy, name))
    .some(({ specific, catchAll }) => specific.length > 0 || catchAll?.action === "auto");
}

const MAX_LISTED = 8;

export function judgeSweep(touch: Touch, sweep: Sweep, ofFolder: Finding[], context: Context): Finding[] {
  // A sweep that the call repeats has nothing new to find.
  const key = JSON.stringify([touch.kind, touch.path, sweep, touch.by, touch.passive, ruleOfRun(touch.run, context)]);
  if (context.worked.has(key)) return [];
  context.worked.set(key, true);
  const asked = ofFolder.filter(({ action }) => action === "ask");
  const isAsked = ({ rule, surface, secret }: Finding) =>
    !secret && asked.some((each) => each.rule === rule && each.surface === surface);
  const guards = (path: FilePath) =>
    sweep.namesFrom ? isGuarded(path, context) : isInGuardedPlace(path.real, context);
  const stopped: Finding[] = [];
  function visit(path: FilePath): void {
    const file = { ...touch, path, sweep: undefined };
    for (const finding of judgeFile(file, context)) {
      const answered = finding.action === "allow" || isAsked(finding) ? undefined : answer(finding, context);
      if (answered && answered.action !== "allow") stopped.push(answered);
    }
    if (touch.kind === "write" && guards(path)) stopped.push(guardedFinding(file));
  }
  const why = sweepFiles(context.host, touch.path, sweep, visit, sieveFor(touch, sweep, context));

  const weight = ({ action, guarded }: Finding) => (action === "deny" ? 2 : guarded ? 1 : 0);
  stopped.sort((a, b) => weight(b) - weight(a));
  const findings = sweep.search ? refusals(stopped, sweep.search) : stopped.slice(0, MAX_LISTED);
  const rest: Unknown | "" | undefined = why && {
    kind: "unknown",
    of: "path",
    why,
    access: touch.kind,
    span: touch.span,
    run: touch.run,
  };
  const unknown = rest && judgeUnknown(rest, context);
  return unknown ? [...findings, answer(unknown, context)] : findings;
}

const sieveKeys = remembered((_: Surface) => ({ basis: "", key: {} }));

/** Inside the project, reading a plain file can be stopped only by a `path` rule or as a secret. */
function sieveFor(touch: Touch, sweep: Sweep, context: Context): Sieve | undefined {
  const { host, policy } = context;
  const { absolute, real } = touch.path;
  const surface = surfaceOf(policy, "path_read");
  const simple = touch.kind === "read" && !touch.tools && !sweep.followLinks && absolute === real;
  const inside = hasProject(host) && contains(host.flavour, host.project.real, real);
  if (!simple || !inside || /ask|deny/.test(surface.catchAll?.action ?? "")) return undefined;

  const restricting = readingsOn(host)(surface).filter(({ rule }) => rule.action !== "allow");
  const patterns = restricting.map(({ pattern }) => pattern);
  const secrets = (surface.catchAll ?? autoRuleOf(touch, context))?.action === "auto";
  const basis = [secrets, host.project.real, ...patterns.map((pattern) => linkedAnchor(pattern, context))].join("\0");
  const latest = sieveKeys(surface);
  if (latest.basis !== basis) Object.assign(latest, { basis, key: {} });
  return {
    key: latest.key,
    keeps: (file) =>
      (secrets && hasSecretName(host, file)) || patterns.some((pattern) => matchesPath(pattern, file, context, true)),
  };
}

const MAX_EXCLUDES = 20;

/** The agent can leave the files out by itself, so the user is not bothered. */
function refusals(stopped: Finding[], template: string): Finding[] {
  const names = new Set(
    stopped.map(({ effect }) => ("path" in effect ? effect.path.absolute.replace(/^.*[\\/]/s, "") : "")),
  );
  const excludes = [...names]
    .slice(0, MAX_EXCLUDES)
    .map((name) => quote(template.replace("{}", () => escapeGlob(name))));
  const more = names.size > MAX_EXCLUDES ? ` and the like for ${names.size - MAX_EXCLUDES} more names` : "";
  const advice = `Search again with ${excludes.join(" ")}${more}, or search only the folders that you need.`;
  const why = "the search would print lines of this protected file";
  return stopped.slice(0, MAX_LISTED).map((finding) => ({ ...finding, action: "deny", why, advice }));
}
