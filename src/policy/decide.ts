// From a call to its verdict. The dialog, the log, the service and the command line all go through here.

import type { Effect, Intent, ToolCall, Touch } from "../intent/effects.ts";
import { MAX_PATH, PATH_TOO_LONG } from "../intent/limits.ts";
import { intentOf } from "../intent/tools/intent.ts";
import { judgeRun, judgeUse } from "./commands.ts";
import type { Context, Situation } from "./context.ts";
import { judgeFile } from "./files.ts";
import { answer, grantFor } from "./grants.ts";
import { guardOf } from "./guard.ts";
import { isStricter } from "./rules.ts";
import { couldProtect, judgeSweep } from "./sweeps.ts";
import type { Action, Finding, Grant, Policy, Verdict } from "./types.ts";
import { guardedFinding, judgeUnknown } from "./unknowns.ts";

export function judge(call: ToolCall, situation: Situation): Verdict {
  const leavesSandbox = situation.sandboxed && call.tool === "bash" && call.input.unconfined === true;
  return stricterOf(situation, (policy) => {
    const intent = intentOf(call, situation.host, policy);
    return leavesSandbox ? { ...intent, effects: [OUTSIDE_SANDBOX, ...intent.effects] } : intent;
  });
}

const OUTSIDE_SANDBOX: Effect = {
  kind: "use",
  surface: "unconfined bash",
  targets: ["*"],
  risks: [],
  passive: true,
  guarded: "runs outside the sandbox, with all of your rights",
};

/** The verdict on effects that are already known, such as a subagent's. */
export const decide = (intent: Intent, situation: Situation): Verdict => stricterOf(situation, () => intent);

/** An untrusted project's files can only tighten. */
function stricterOf(situation: Situation, intentUnder: (policy: Policy) => Intent): Verdict {
  const { policy } = situation;
  const trusted = verdictOf(intentUnder(policy), situation);
  if (!policy.untrusted || trusted.action === "deny") return trusted;
  const tightened = verdictOf(intentUnder(policy.untrusted), { ...situation, policy: policy.untrusted });
  if (tightened.action !== trusted.action) return isStricter(tightened.action, trusted.action) ? tightened : trusted;
  const added = tightened.findings.filter(({ action }) => action === "ask");
  return summarise(
    [...trusted.findings, ...(tightened.command === trusted.command ? added : added.map(withoutSpan))],
    trusted.command,
  );
}

const withoutSpan = (finding: Finding): Finding => ({ ...finding, effect: { ...finding.effect, span: undefined } });

function verdictOf(intent: Intent, { host, policy, grants, autoApprove, sandboxed }: Situation): Verdict {
  const context: Context = { host, policy, grants, autoApprove, sandboxed, intent, runRules: [], worked: new Map() };
  const { broken } = policy;
  const [first] = intent.effects;
  const findings: Finding[] =
    broken && first ? [{ effect: first, surface: broken.surface, action: "ask", rule: broken }] : [];
  for (const effect of intent.effects) findings.push(...findingsOf(effect, context));
  if (actionOf(findings) === "ask") {
    for (const finding of findings) if (finding.action === "ask") finding.grant = grantFor(finding, context);
  }
  return summarise(findings, intent.command);
}

function findingsOf(effect: Effect, context: Context): Finding[] {
  if ("path" in effect)
    return effect.path.real.length > MAX_PATH ? overLong(effect, context) : judgeTouch(effect, context);
  const finding =
    effect.kind === "run"
      ? judgeRun(effect, context)
      : effect.kind === "use"
        ? judgeUse(effect, context)
        : judgeUnknown(effect, context);
  const findings = finding ? [answer(finding, context)] : [];
  if (effect.kind === "use" && effect.guarded) findings.push(guardedFinding(effect, effect.guarded));
  return findings;
}

/** An argument that long and only guessed to be a path is data. */
function overLong({ guessed, span }: Touch, context: Context): Finding[] {
  return guessed ? [] : findingsOf({ kind: "unknown", of: "limit", why: PATH_TOO_LONG, span }, context);
}

/** The path itself and, for a sweep, every file that it reaches. */
function judgeTouch(touch: Touch, context: Context): Finding[] {
  const { sweep, kind } = touch;
  const findings = judgeFile(touch, context).map((finding) => answer(finding, context));
  const guard = kind === "write" ? guardOf(touch, context) : undefined;
  if (guard === "all") findings.push(guardedFinding(touch));
  const sweeps = sweep && kind !== "list" && actionOf(findings) !== "deny";
  if (sweeps && (guard === "some" || couldProtect(touch, sweep, context)))
    findings.push(...judgeSweep(touch, sweep, findings, context));
  return findings;
}

function actionOf(findings: Finding[]): Action {
  let strictest: Action = "allow";
  for (const { action } of findings) if (action === "deny" || strictest === "allow") strictest = action;
  return strictest;
}

/** Loops and branches judge one part several times, and it is shown once. */
function summarise(all: Finding[], command: string | undefined): Verdict {
  const action = actionOf(all);
  const stopping = all.filter((finding) => finding.action !== "allow");
  const distinct = new Set(distinctBy(stopping, findingKey));
  const findings =
    distinct.size === stopping.length ? all : all.filter((each) => each.action === "allow" || distinct.has(each));
  const offered = action === "ask" ? stopping.map(({ grant }) => grant).filter((grant) => grant !== undefined) : [];
  return { action, command, findings, grants: distinctBy(offered, grantKey) };
}

const distinctBy = <Item>(items: Item[], keyOf: (item: Item) => string): Item[] =>
  items.length < 2 ? items : [...new Map(items.map((item) => [keyOf(item), item])).values()];

function findingKey({ effect, surface, action, rule, mayHideDeny }: Finding): string {
  const key = `${action} ${surface} ${rule.pattern} ${mayHideDeny} ${effect.span?.[0]}`;
  if (effect.kind === "run") return `${key} ${effect.words.join(" ")} ${effect.grant}`;
  return `${key} ${"path" in effect ? effect.path.real : "why" in effect ? effect.why : effect.targets[0]}`;
}

const grantKey = ({ surface, pattern, rule, risks }: Grant) => `${surface} ${pattern} ${rule} ${risks?.join()}`;
