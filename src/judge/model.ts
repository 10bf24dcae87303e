// One question to the model, through Pi, which holds the credentials.

import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { JudgeConfig } from "./config.ts";
import type { Prompt } from "./prompt.ts";

/** What the model said, or why it said nothing that can be used. */
export type Opinion = { verdict: "allow" | "deny"; reason?: string } | { deferReason: string; error?: string };

type Registry = ExtensionContext["modelRegistry"];
type Model = Parameters<Registry["streamSimple"]>[0];
type Reply = Awaited<ReturnType<ReturnType<Registry["streamSimple"]>["result"]>>;
type Question = { model: Model; config: JudgeConfig; prompt: Prompt; mayAllow: boolean; signal: AbortSignal };

const TOOL = "report_verdict";
/** The gate waits no longer for any link. */
const MAX_TIMEOUT_MS = 60_000;
const ALLOWING = "Allow a call only if it is plainly harmless and serves what the user asked for.";

const toolOf = (mayAllow: boolean) => ({
  name: TOOL,
  description: "Report your verdict on the call.",
  parameters: {
    type: "object",
    properties: {
      verdict: { type: "string", enum: mayAllow ? ["allow", "deny", "defer"] : ["deny", "defer"] },
      reason: { type: "string", description: "Required for deny: what is wrong, and what to do instead." },
    },
    required: ["verdict"],
  },
});

export async function askModel(pi: ExtensionAPI, registry: Registry, question: Question): Promise<Opinion> {
  const { model, config, prompt, mayAllow } = question;
  const timeout = AbortSignal.timeout(Math.min(Math.ceil(config.timeoutMs), MAX_TIMEOUT_MS));
  const signal = AbortSignal.any([question.signal, timeout]);
  const context = {
    systemPrompt: [config.instructions, prompt.rules, ...(mayAllow ? [ALLOWING] : [])].join("\n\n"),
    messages: [{ role: "user" as const, content: prompt.text, timestamp: Date.now() }],
    tools: [toolOf(mayAllow)],
  };
  async function consult(): Promise<Opinion> {
    const reply = await registry.streamSimple(model, context, { signal }).result();
    const { usage } = reply;
    if (usage.totalTokens > 0)
      pi.appendUsage({ kind: "model_judge", provider: model.provider, model: model.id, usage });
    return opinionIn(reply);
  }
  // A provider may ignore the signal.
  const stopped = new Promise<void>((resolve) => signal.addEventListener("abort", () => resolve()));
  const failed = (error: unknown): Opinion => ({ deferReason: "call-failed", error: String(error) });
  const opinion = await Promise.race([consult().catch(failed), stopped]);
  return opinion && !signal.aborted ? opinion : { deferReason: timeout.aborted ? "timeout" : "cancelled" };
}

function opinionIn({ stopReason, errorMessage, content }: Reply): Opinion {
  if (stopReason !== "toolUse" && stopReason !== "stop")
    return { deferReason: "call-failed", error: errorMessage ?? stopReason };
  const [call, ...more] = content.filter((part) => part.type === "toolCall");
  if (call?.name !== TOOL || more.length > 0) return { deferReason: "no-tool-call" };
  const { verdict, reason: given } = call.arguments;
  const reason = typeof given === "string" ? given.trim() : undefined;
  if (verdict === "allow" || (verdict === "deny" && reason)) return { verdict, reason };
  return { deferReason: "non-deny-verdict" };
}
