// A parent's own verdict on a subagent's call. What the child says of it can add an ask, and nothing else.

import type { Effect, ToolCall } from "../intent/effects.ts";
import { placeOf } from "../intent/paths.ts";
import { intentOf } from "../intent/tools/intent.ts";
import type { Context, Situation } from "../policy/context.ts";
import { decide, judge } from "../policy/decide.ts";
import { directionOf } from "../policy/files.ts";
import { answer, grantFor } from "../policy/grants.ts";
import type { Finding, Verdict } from "../policy/types.ts";
import { bindingFindings, isWorktreeOf, type Superior } from "./inherit.ts";
import type { Question } from "./message.ts";
import { effectKey, isBrokenConfig, partKey, withFindings } from "./parts.ts";

/** `parent` is the parent's situation under its policy for this subagent, and `call` has the child's folder. */
export function judgeForwarded(question: Question, call: ToolCall, superior: Superior, parent: Situation): Verdict {
  const theirs = { ...parent.host, env: question.env, project: placeOf(parent.host, question.cwd) };
  const host = isWorktreeOf(theirs, theirs.project, superior.project)
    ? theirs
    : { ...theirs, project: superior.project };
  const situation = { ...parent, host };
  const claims = question.asks.map((ask): Finding => ({ ...ask, action: "ask", effect: completed(ask.effect) }));
  // `/skill:name` is no tool's call, so there the skill's name is all there is to judge.
  const skills = claims
    .map(({ effect }) => effect)
    .filter((effect) => effect.kind === "use" && effect.surface === "skill");
  const named = question.source === "skill_input" ? { effects: skills } : undefined;
  const verdictIn = (each: Situation) => (named ? decide(named, each) : judge(call, each));

  const own = verdictIn(situation);
  if (own.action === "deny") return own;
  const intent = named ?? intentOf(call, host, situation.policy);
  const context: Context = { ...situation, intent, runRules: [], worked: new Map() };
  const effects = [...intent.effects, ...own.findings.map(({ effect }) => effect)];
  const known = new Map(effects.map((effect) => [effectKey(effect), effect]));
  const parts = Map.groupBy(own.findings, partKey);
  const bound = bindingFindings(superior, question.agent, { ...situation, host: theirs }, verdictIn);
  const added = [...bound, ...claims].flatMap((finding) => {
    if (finding.action === "deny") return finding;
    if (parts.get(partKey(finding))?.some((each) => supersedes(each, finding))) return [];
    return answered(finding, known.get(effectKey(finding.effect)), context);
  });
  return withFindings(own, added);
}

function completed(effect: Question["asks"][number]["effect"]): Effect {
  if (effect.kind === "use") return { ...effect, risks: [] };
  if (effect.kind !== "run") return effect;
  return { ...effect, id: -1, via: [], program: effect.words[0] ?? "", options: [], operands: [], risks: [] };
}

const FLAGS = ["secret", "guarded", "mayHideDeny", "uncertain"] as const;

/** The parent asks the same, or has a project rule that outranks the child's, which may not have trusted the project. */
function supersedes(own: Finding, claim: Finding): boolean {
  if (FLAGS.some((flag) => claim[flag] && !own[flag])) return false;
  if (own.action === "ask") return true;
  return (
    own.rule.origin.startsWith("project") &&
    /^(builtin|global)$/.test(claim.rule.origin) &&
    !claim.rule.pattern.startsWith("<")
  );
}

/** Approvals are matched and offered only for an effect that the parent has found by itself. */
function answered(claim: Finding, effect: Effect | undefined, context: Context): Finding {
  if (isBrokenConfig(claim)) return claim;
  if (!effect || !surfacesOf(effect).includes(claim.surface))
    return answer(claim, { ...context, grants: undefined, worked: new Map() });
  const finding = answer({ ...claim, effect }, context);
  // Granted as narrowly as a secret: a file, never its folder.
  return finding.action === "ask" ? { ...finding, grant: grantFor({ ...finding, secret: true }, context) } : finding;
}

function surfacesOf(effect: Effect): readonly string[] {
  if (effect.kind === "run" || effect.kind === "unknown") return ["bash"];
  if (effect.kind === "use") return [effect.surface];
  const direction = directionOf(effect.kind);
  return [`path_${direction}`, `external_directory_${direction}`, ...(effect.by ? ["write"] : (effect.tools ?? []))];
}
