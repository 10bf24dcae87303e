// The ways round `tool_call`, each brought back under the same policy.

import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import { undeclaredCommand } from "../../intent/tools/intent.ts";
import type { Session, SessionOf } from "../session.ts";
import { aboutTool, forgetTools } from "./about.ts";
import { followPrompt } from "./agent.ts";
import { beforeLaunch, followChildren, LAUNCHERS } from "./children.ts";
import { filterGrep } from "./grep.ts";
import { hideDeniedTools } from "./hiding.ts";
import { followAdapter, followCodex } from "./nested.ts";
import { checkSkillCommand, hideDeniedSkills, listSkills } from "./skills.ts";

export function followRoutes(pi: ExtensionAPI, sessionOf: SessionOf): void {
  // First, because all that follows depends on the active agent.
  followPrompt(pi, sessionOf);
  followChildren(pi, sessionOf);
  followAdapter(pi, sessionOf);
  followCodex(pi, sessionOf);

  pi.on("session_start", (_event, ctx) => listSkills(sessionOf(ctx)));
  pi.on("input", ({ text }, ctx) => checkSkillCommand(text, sessionOf(ctx), ctx));
  // This comes before any extension copies the prompt, with its list of tools.
  pi.on("input", (_event, ctx) => (ctx.isIdle() ? hideDeniedTools(sessionOf(ctx)) : undefined));
  pi.on("before_agent_start", ({ systemPromptOptions }, ctx) => {
    const session = sessionOf(ctx);
    forgetTools(session);
    listSkills(session);
    hideDeniedSkills(systemPromptOptions, session);
    hideDeniedTools(session);
  });
  pi.on("tool_result", (event, ctx) =>
    event.toolName === "grep" ? filterGrep(event, () => sessionOf(ctx)) : undefined,
  );
}

export function beforeCall(tool: string, input: Record<string, unknown>, session: Session): void {
  if (LAUNCHERS.has(tool)) beforeLaunch(tool, input, session);
  else if (tool !== "bash" && ("command" in input || "cmd" in input)) hint(tool, input, session);
}

function hint(tool: string, input: Record<string, unknown>, session: Session): void {
  const call = { tool, input, about: aboutTool(tool, session) };
  const commandArgument = undeclaredCommand(call, session.host, session.config().policy);
  if (!commandArgument) return;
  const entry = `"shellTools": { ${JSON.stringify(tool)}: { "commandArgument": "${commandArgument}" } }`;
  session.notify(`${tool} seems to run commands. To judge it as bash, add this to the config: ${entry}`, "info");
}
