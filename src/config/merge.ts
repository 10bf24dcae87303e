import { isDeepStrictEqual } from "node:util";
import type { CommandEffect } from "../intent/effects.ts";
import type { Policy, Rule } from "../policy/types.ts";
import type { Layer } from "./layer.ts";
import type { Mistake } from "./mistakes.ts";
import type { Block } from "./rules.ts";
import { DEFAULT_SETTINGS, type Settings } from "./schema.ts";

export type Scope = Layer & { trusted: boolean };

const MCP_BASELINE = ["mcp_status", "mcp_list", "mcp_search", "mcp_describe", "mcp_connect"].map(
  (pattern): Rule => ({ surface: "mcp", pattern, action: "allow", origin: "baseline" }),
);

const family = (rule: Rule): string => rule.surface.replace(/_(read|write)$/, "");

/** Adds a file's rules. Of its doubtful ones the allows are dropped, and no ask outranks a deny on its surface. */
function addBlocks(earlier: Rule[], blocks: Block[]): Rule[] {
  const rules = earlier.concat(blocks.flatMap((block) => block.rules));
  const doubtful = blocks.flatMap((block) => block.doubtful);
  if (doubtful.length === 0) return rules;
  const denied = new Set(rules.filter((rule) => rule.action === "deny").map(family));
  const { early = [], late = [] } = Object.groupBy(
    doubtful.filter((rule) => rule.action === "ask" || rule.action === "deny"),
    (rule) => (rule.action === "ask" && denied.has(family(rule)) ? "early" : "late"),
  );
  const contested = new Set(early.map(family));
  const cut = rules.findIndex((rule) => rule.action === "deny" && contested.has(family(rule)));
  return [...rules.slice(0, cut), ...early, ...rules.slice(cut), ...late];
}

function mergeRules(layers: Layer[], subagent: boolean): Rule[] {
  const configs = layers.filter(({ origin }) => origin === "global" || origin === "project");
  const agents = layers.filter((layer) => !configs.includes(layer));
  const rules = [
    ...configs.map((layer) => layer.blocks),
    ...(subagent ? configs.map((layer) => layer.subagentBlocks) : []),
    ...agents.map((layer) => layer.blocks),
  ].reduce(addBlocks, []);
  const hasRules = configs.some((layer) => layer.blocks.length > 0 || layer.broken);
  const fallback: Rule = { surface: "*", pattern: "*", action: hasRules ? "ask" : "auto", origin: "builtin" };
  const allowsMcp = rules.some((rule) => rule.surface === "mcp" && rule.action === "allow");
  return [fallback, ...(allowsMcp ? MCP_BASELINE : []), ...rules];
}

/** Says what an untrusted file asks for in vain. */
function untrustedNotice({ file, blocks }: Scope, refused: Scope["settings"]): Mistake[] {
  const allow = blocks.flatMap((block) => block.rules).find((rule) => rule.action === "allow");
  const keys = new Set(refused.map(({ key }) => `"${key}"`));
  const attempts = [...(allow ? ["allow more"] : []), ...(keys.size > 0 ? [`change ${[...keys].join(", ")}`] : [])];
  if (attempts.length === 0) return [];
  const message = `This folder is not trusted, so the file cannot ${attempts.join(" or ")}.`;
  const suggestion = "Start Pi there, run /trust and restart, or use a global file.";
  return [{ file, line: (allow ?? refused[0])?.line, message, suggestion, level: "notice" }];
}

export function mergeSettings(scopes: Scope[]): { settings: Settings; notices: Mistake[] } {
  const settings = { ...DEFAULT_SETTINGS };
  const notices: Mistake[] = [];
  for (const scope of scopes) {
    const refused: Scope["settings"] = [];
    for (const setting of scope.settings) {
      const { key } = setting;
      const value = key === "sandbox" ? { ...settings.sandbox, ...(setting.value as object) } : setting.value;
      // Even switching the sandbox on loosens: inside it, `auto` runs code unasked.
      if (scope.trusted || (key === "yoloMode" && !value)) Object.assign(settings, { [key]: value });
      else if (!isDeepStrictEqual(settings[key], value)) refused.push(setting);
    }
    if (!scope.trusted) notices.push(...untrustedNotice(scope, refused));
  }
  if (scopes.some((scope) => scope.broken)) settings.yoloMode = false;
  // The action that was meant may be a deny, and `yoloMode` would answer the ask that stands in for it.
  const unclear = settings.yoloMode && scopes.find((scope) => scope.unclearAt !== undefined);
  if (unclear) {
    settings.yoloMode = false;
    const message = '"yoloMode" is off, because this rule may be a deny.';
    notices.push({
      file: unclear.file,
      line: unclear.unclearAt,
      message,
      suggestion: "Fix its action.",
      level: "notice",
    });
  }
  return { settings, notices };
}

function mergeEffects(layers: Layer[]): Map<string, CommandEffect> {
  const latest = new Map(layers.flatMap((layer) => layer.commandEffects));
  return new Map([...latest].filter((entry): entry is [string, CommandEffect] => entry[1] !== undefined));
}

export function mergePolicy(scopes: Scope[], settings: Settings, mcpServers: string[], subagent: boolean): Policy {
  const policyOf = (layers: Layer[]): Policy => {
    const broken = layers.find((layer) => layer.broken)?.broken;
    return {
      rules: mergeRules(layers, subagent),
      yolo: settings.yoloMode,
      readPaths: settings.piInfrastructureReadPaths,
      files: scopes.map((scope) => scope.real),
      shellTools: new Map(layers.flatMap((layer) => layer.shellTools)),
      commandEffects: mergeEffects(layers),
      mcpServers,
      ...(broken && { broken }),
    };
  };
  const trusted = scopes.filter((scope) => scope.trusted);
  return trusted.length === scopes.length ? policyOf(scopes) : { ...policyOf(trusted), untrusted: policyOf(scopes) };
}
