// A Pi extension that provides "judge/j". It plays JUDGE_REPLIES and appends each request to JUDGE_REQUESTS.

import { appendFileSync } from "node:fs";
import { fauxAssistantMessage, fauxProvider, fauxToolCall } from "@earendil-works/pi-ai";

/** "hang" and "error" do that, other text is said, and objects are the arguments of `report_verdict`. */
function messageOf(reply) {
  if (reply === "hang") return new Promise(() => {});
  if (reply === "error") return fauxAssistantMessage("", { stopReason: "error", errorMessage: "overloaded" });
  if (typeof reply === "string") return fauxAssistantMessage(reply);
  const calls = [reply].flat().map((input) => fauxToolCall("report_verdict", input));
  return fauxAssistantMessage(calls, { stopReason: "toolUse" });
}

export default function fauxJudge(pi) {
  const model = fauxProvider({ provider: "judge", models: [{ id: "j" }] });
  model.setResponses(
    JSON.parse(process.env.JUDGE_REPLIES).map((reply) => (request) => {
      appendFileSync(process.env.JUDGE_REQUESTS, `${JSON.stringify(request)}\n`);
      return messageOf(reply);
    }),
  );
  pi.registerProvider(model.provider);
}
