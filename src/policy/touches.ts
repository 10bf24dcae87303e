// Judges a read or write: the path itself and, for a sweep, every file that it reaches.

import type { FilePath, Sweep, Touch } from "../intent/effects.ts";
import { quote } from "../intent/quote.ts";
import { sweepFiles } from "../intent/sweep.ts";
import { escapeGlob } from "../intent/wildcard.ts";
import type { Context } from "./context.ts";
import { autoRuleOf, directionOf, judgeFile, toolsOf } from "./files.ts";
import { answer } from "./grants.ts";
import { isGuarded, isInGuardedPlace, reachesGuarded } from "./guard.ts";
import { surfaceOf } from "./rules.ts";
import type { Finding } from "./types.ts";
import { guardedFinding, judgeUnknown } from "./unknowns.ts";

export function judgeTouch(touch: Touch, context: Context): Finding[] {
  const { sweep } = touch;
  const findings = judgeFile(touch, context).map((finding) => answer(finding, context));
  const writes = touch.kind === "write";
  const aboveGuarded = writes && reachesGuarded(touch, context);
  const selective = sweep?.only || sweep?.namesFrom || sweep?.ignoreFiles;
  if (writes && (isGuarded(touch.path, context) || (aboveGuarded && !selective))) findings.push(guardedFinding(touch));
  if (!sweep || touch.kind === "list" || findings.some(({ action }) => action === "deny")) return findings;
  const needed = aboveGuarded || sweep.namesFrom || couldProtect(touch, sweep, context);
  return needed ? [...findings, ...judgeSweep(touch, sweep, findings, context)] : findings;
}

/** Whether any rule could be stricter for a file than for its folder. If not, the tree is never read. */
function couldProtect(touch: Touch, sweep: Sweep, context: Context): boolean {
  const direction = directionOf(touch.kind);
  const surfaces = [`path_${direction}`, `external_directory_${direction}`, ...toolsOf(touch, context)];
  const rules = surfaces.map((name) => surfaceOf(context.policy, name));
  return Boolean(
    sweep.followLinks ||
      sweep.passed ||
      autoRuleOf(touch, context) ||
      rules.some((surface) => surface.specific.length > 0 || surface.catchAll?.action === "auto"),
  );
}

const MAX_LISTED = 8;

function judgeSweep(touch: Touch, sweep: Sweep, ofFolder: Finding[], context: Context): Finding[] {
  const asked = ofFolder.filter(({ action }) => action === "ask");
  const stopped: Finding[] = [];
  const guards = (path: FilePath) =>
    sweep.namesFrom ? isGuarded(path, context) : isInGuardedPlace(path.real, context);
  const doubt = sweepFiles(context.host, touch.path, sweep, (path) => {
    const file = { ...touch, path, sweep: undefined };
    for (const finding of judgeFile(file, context)) {
      const likeFolder = ({ rule, surface }: Finding) =>
        rule === finding.rule && surface === finding.surface && !finding.secret;
      if (finding.action === "allow" || asked.some(likeFolder)) continue;
      const answered = answer(finding, context);
      if (answered.action !== "allow") stopped.push(answered);
    }
    if (touch.kind === "write" && guards(path)) stopped.push(guardedFinding(file));
  });
  const unknown =
    doubt &&
    judgeUnknown(
      { kind: "unknown", of: "path", why: doubt, access: touch.kind, span: touch.span, run: touch.run },
      context,
    );
  const weight = ({ action, guarded }: Finding) => (action === "deny" ? 2 : guarded ? 1 : 0);
  const listed = stopped.sort((a, b) => weight(b) - weight(a)).slice(0, MAX_LISTED);
  const findings = sweep.search ? refusals(listed, stopped, sweep.search) : listed;
  return unknown ? [...findings, answer(unknown, context)] : findings;
}

const MAX_EXCLUDES = 20;

/** The agent can leave the files out by itself, so the user is not bothered. */
function refusals(listed: Finding[], all: Finding[], template: string): Finding[] {
  const names = new Set(
    all.map(({ effect }) => ("path" in effect ? effect.path.absolute.replace(/^.*[\\/]/s, "") : "")),
  );
  const excludes = [...names]
    .slice(0, MAX_EXCLUDES)
    .map((name) => quote(template.replace("{}", () => escapeGlob(name))));
  const more = names.size > MAX_EXCLUDES ? ` and the like for ${names.size - MAX_EXCLUDES} more names` : "";
  const advice = `Search again with ${excludes.join(" ")}${more}, or search only the folders that you need.`;
  const why = "the search would print lines of this protected file";
  return listed.map((finding) => ({ ...finding, action: "deny", why, advice }));
}
