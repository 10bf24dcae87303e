// The way of an ask through the judge: config, patterns, model, log.

import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { Authorizer, AuthorizerDetails } from "../api.ts";
import { type JudgeConfig, readConfig } from "./config.ts";
import { askModel, type Opinion } from "./model.ts";
import { matchingPattern } from "./patterns.ts";
import { escapeUnseen, promptOf, userMessages } from "./prompt.ts";

type Session = {
  pi: ExtensionAPI;
  ctx: ExtensionContext;
  agentDir: string;
  trusted: boolean;
  /** What extensions have sent in the user's name. */
  relayed: ReadonlySet<string>;
};

type Notify = (message: string) => void;
type Judgement = Opinion & { modelCalled?: true; latencyMs?: number; api?: string; toolChoice?: string };

const NOT_CALLED = { modelCalled: false, latencyMs: null, api: null, toolChoice: null };

export function openJudge(session: Session): Authorizer {
  const { ctx, agentDir, trusted } = session;
  const notify = notifierOf(ctx);
  return async (details, _query, log) => {
    const config = readConfig(agentDir, trusted ? ctx.cwd : undefined, notify);
    const matchedPattern = config && patternFor(details, config, notify);
    if (!config || matchedPattern === undefined) return { kind: "defer" };

    const judgement = await judge(details, config, session, notify);
    log.review("model_judge.decision", {
      requestId: details.requestId,
      surface: details.accessIntent.surface,
      path: details.path ?? null,
      matchedPattern,
      modelId: `${config.provider}/${config.model}`,
      ...NOT_CALLED,
      verdict: "defer",
      deferReason: null,
      ...judgement,
    });
    return "verdict" in judgement ? { kind: judgement.verdict, reason: judgement.reason } : { kind: "defer" };
  };
}

/** Says each thing once. */
function notifierOf(ctx: ExtensionContext): Notify {
  const said = new Set<string>();
  return (message) => {
    if (said.has(message)) return;
    said.add(message);
    const text = `model-judge: ${escapeUnseen(message)}`;
    if (ctx.hasUI) ctx.ui.notify(text, "warning");
    else console.error(text);
  };
}

/** The pattern that selects the ask, `null` if it needs none, or `undefined` if it is not to be reviewed. */
function patternFor(details: AuthorizerDetails, { review, typoPatterns }: JudgeConfig, notify: Notify) {
  if (review === "all" && !typoPatterns) return null;
  if (review === "typos" && details.accessIntent.surface !== "external_directory") return undefined;
  if (!typoPatterns) return void notify(`Nothing is reviewed. Set "typoPatterns", or "review": "all".`);
  try {
    return matchingPattern(typoPatterns, details);
  } catch {
    return void notify(`"typoPatterns" took too long, so an ask was passed on. Avoid nested repeats such as (a+)+.`);
  }
}

async function judge(
  details: AuthorizerDetails,
  config: JudgeConfig,
  { pi, ctx, relayed }: Session,
  notify: Notify,
): Promise<Judgement> {
  const { modelRegistry, sessionManager } = ctx;
  const model = modelRegistry.find(config.provider, config.model);
  if (!model) {
    notify(`Pi has no model ${config.provider}/${config.model}, so asks are passed on. See "pi --list-models".`);
    return { deferReason: "model-unresolved" };
  }
  if (!modelRegistry.hasConfiguredAuth(model)) {
    notify(`Pi has no credentials for ${config.provider}, so asks are passed on. Use /login.`);
    return { deferReason: "auth-failed" };
  }

  const prompt = promptOf(details, userMessages(sessionManager.getBranch(), relayed));
  const noAllow = whyNoAllow(config, details, prompt.whole);
  const began = performance.now();
  const question = { model, config, prompt, mayAllow: !noAllow, signal: details.signal };
  const opinion = await askModel(pi, modelRegistry, question);
  const latencyMs = Math.round(performance.now() - began);
  const overruled = noAllow && "verdict" in opinion && opinion.verdict === "allow";
  const called = { modelCalled: true, latencyMs, api: model.api, toolChoice: "auto" } as const;
  return { ...called, ...(overruled ? { deferReason: noAllow } : opinion) };
}

function whyNoAllow({ allow }: JudgeConfig, { mayAllow }: AuthorizerDetails, sawAll: boolean): string | undefined {
  if (!allow) return "non-deny-verdict";
  if (!mayAllow) return "needs-person";
  return sawAll ? undefined : "partial-view";
}
