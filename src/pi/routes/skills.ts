// Skills come in by the system prompt and by `/skill:name`, neither of which is a tool call.

import { basename, dirname } from "node:path";
import { isDeepStrictEqual } from "node:util";
import type { BeforeAgentStartEvent, ExtensionContext, InputEventResult } from "@earendil-works/pi-coding-agent";
import type { Intent } from "../../intent/effects.ts";
import { use } from "../../intent/tools/row.ts";
import { visible } from "../../policy/wording.ts";
import { checkCall } from "../gate.ts";
import { type Session, situationOf } from "../session.ts";
import { verdictOn } from "../verdict.ts";

const COMMAND = "skill:";

const callOf = (name: string) => ({ tool: "skill", input: { name } });
const using = (name: string): Intent => ({ effects: [{ ...use("skill"), targets: [name] }] });

export function listSkills({ pi, host }: Session): void {
  const skills = pi
    .getCommands()
    .filter(({ source }) => source === "skill")
    .map(({ name, sourceInfo: { path } }) => ({
      name: name.slice(COMMAND.length),
      // A skill that is one file shares its folder with others.
      folder: basename(path) === "SKILL.md" ? dirname(path) : path,
    }));
  if (!isDeepStrictEqual(skills, host.skills)) host.skills = skills;
}

const LISTED = /[ \t]*<skill>\s*<name>([^<]*)<\/name>[\s\S]*?<\/skill>\n?/g;

export function hideDeniedSkills(prompt: BeforeAgentStartEvent["systemPromptOptions"], session: Session): void {
  const situation = situationOf(session);
  const isDenied = (name: string) => verdictOn(callOf(name), session, situation, using(name)).action === "deny";
  prompt.skills = prompt.skills.filter(({ name }) => !isDenied(name));
  // An earlier extension, or a child's launcher, may have turned the list into text.
  for (const part of ["forceSystemPrompt", "customPrompt", "appendSystemPrompt"] as const) {
    const text = prompt[part];
    if (text) prompt[part] = text.replace(LISTED, (entry, name) => (isDenied(name) ? "" : entry));
  }
}

export async function checkSkillCommand(
  text: string,
  session: Session,
  ctx: ExtensionContext,
): Promise<InputEventResult | undefined> {
  if (!text.startsWith(`/${COMMAND}`)) return undefined;
  const name = text.slice(COMMAND.length + 1).split(" ", 1)[0] ?? "";
  listSkills(session);
  if (!session.host.skills.some((skill) => skill.name === name)) return undefined;
  const refusal = await checkCall({ call: callOf(name), source: "skill_input", intent: using(name) }, session, ctx);
  if (refusal === undefined) return undefined;

  // The rest of a refusal is advice for the model.
  const causes = refusal.split("\n").filter((line, index) => index === 0 || /^(- |Reason: )/.test(line));
  const message = [`/${COMMAND}${name} was not sent.`, ...causes].map(visible).join("\n");
  if (ctx.hasUI) ctx.ui.notify(message, "warning");
  else console.error(message);
  return { action: "handled" };
}
