// A Pi extension that provides "scripted/model", an offline model that plays back a list of turns.
// SCRIPTED_TURNS names the JSON file that holds them. Each request is appended to SCRIPTED_REQUESTS, if set.

import { appendFileSync, readFileSync } from "node:fs";
import {
  fauxAssistantMessage,
  fauxProvider,
  fauxText,
  fauxToolCall,
  type ToolCall,
  type TranscriptContext,
} from "@earendil-works/pi-ai";
import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";

export type Call = { tool: string; input: ToolCall["arguments"] };
/** One reply: text, a call, or several of them at once. A reply with no call ends the run. */
export type Turn = string | Call | (string | Call)[];

function toMessage(turn: Turn) {
  const parts = [turn]
    .flat()
    .map((part) => (typeof part === "string" ? fauxText(part) : fauxToolCall(part.tool, part.input)));
  return fauxAssistantMessage(parts, {
    stopReason: parts.some(({ type }) => type === "toolCall") ? "toolUse" : "stop",
  });
}

export default function scriptedModel(pi: ExtensionAPI): void {
  const { SCRIPTED_TURNS = "turns.json", SCRIPTED_REQUESTS } = process.env;
  const turns: Turn[] = JSON.parse(readFileSync(SCRIPTED_TURNS, "utf8"));
  const model = fauxProvider({ provider: "scripted", models: [{ id: "model" }] });

  function respond(request: TranscriptContext) {
    model.appendResponses([respond]);
    if (SCRIPTED_REQUESTS) appendFileSync(SCRIPTED_REQUESTS, `${JSON.stringify(request)}\n`);
    // Counting the replies so far keeps the place across /reload, and starts over at /new.
    const played = request.messages.filter(({ role }) => role === "assistant").length;
    return toMessage(turns[played] ?? "The script has ended.");
  }

  model.appendResponses([respond]);
  pi.registerProvider(model.provider);
}
