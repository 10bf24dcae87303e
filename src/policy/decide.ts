// From a call to its verdict. The dialog, the log, the service and the command line all go through here.

import type { Effect, Intent, ToolCall } from "../intent/effects.ts";
import { intentOf } from "../intent/tools/intent.ts";
import { judgeRun, judgeUse } from "./commands.ts";
import type { Context, Situation } from "./context.ts";
import { answer, grantFor } from "./grants.ts";
import { isStricter } from "./rules.ts";
import { judgeTouch } from "./touches.ts";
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

function verdictOf(intent: Intent, situation: Situation): Verdict {
  const context: Context = { ...situation, intent, runRules: [], worked: new Map() };
  const findings = intent.effects.flatMap((effect) => findingsOf(effect, context));
  const [effect] = intent.effects;
  const { broken } = situation.policy;
  if (broken && effect) findings.unshift({ effect, surface: broken.surface, action: "ask", rule: broken });
  if (actionOf(findings) === "ask") {
    for (const finding of findings) if (finding.action === "ask") finding.grant = grantFor(finding, context);
  }
  return summarise(findings, intent.command);
}

function findingsOf(effect: Effect, context: Context): Finding[] {
  const answered = (finding: Finding | undefined) => (finding ? [answer(finding, context)] : []);
  switch (effect.kind) {
    case "use":
      return [
        ...answered(judgeUse(effect, context)),
        ...(effect.guarded ? [guardedFinding(effect, effect.guarded)] : []),
      ];
    case "run":
      return answered(judgeRun(effect, context));
    case "unknown":
      return answered(judgeUnknown(effect, context));
    case "read":
    case "write":
    case "list":
      return judgeTouch(effect, context);
  }
}

const STRICTEST_FIRST = ["deny", "ask"] as const;

const actionOf = (findings: Finding[]): Action =>
  STRICTEST_FIRST.find((action) => findings.some((finding) => finding.action === action)) ?? "allow";

function summarise(all: Finding[], command: string | undefined): Verdict {
  const action = actionOf(all);
  if (action === "allow") return { action, command, findings: all, grants: [] };
  // Loops and branches judge one part several times.
  const seen = new Set<string>();
  const isNew = (key: string) => !seen.has(key) && Boolean(seen.add(key));
  const findings = all.filter((finding) => finding.action === "allow" || isNew(keyOf(finding)));
  const offered = action === "ask" ? findings.flatMap(({ action: own, grant }) => (own === "ask" && grant) || []) : [];
  return { action, command, findings, grants: offered.filter((grant) => isNew(grantKey(grant))) };
}

function keyOf({ effect, surface, action, rule, mayHideDeny }: Finding): string {
  const what =
    effect.kind === "run"
      ? [effect.words, effect.env, effect.risks]
      : "path" in effect
        ? effect.path.real
        : "why" in effect
          ? effect.why
          : effect.targets;
  return `${action} ${surface} ${rule.pattern} ${mayHideDeny} ${effect.span} ${what}`;
}

const grantKey = ({ surface, pattern, rule, risks }: Grant) => `${surface} ${pattern} ${rule} ${risks}`;
