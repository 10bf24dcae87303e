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

/** Adds a block's rules. Of its doubtful ones the allows are dropped, and no ask outranks a deny on its surface. */
function addBlock(rules: Rule[], block: Block): Rule[] {
  for (const rule of block.rules) rules.push(rule);
  if (block.doubtful.length === 0) return rules;
  const denied = new Set(rules.filter((rule) => rule.action === "deny").map(family));
  const { early = [], late = [] } = Object.groupBy(
    block.doubtful.filter((rule) => rule.action === "ask" || rule.action === "deny"),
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
    ...configs.flatMap((layer) => layer.blocks),
    ...(subagent ? configs.flatMap((layer) => layer.subagentBlocks) : []),
    ...agents.flatMap((layer) => layer.blocks),
  ].reduce(addBlock, []);
  const hasRules = configs.some((layer) => layer.blocks.length > 0 || layer.broken);
  const fallback: Rule = { surface: "*", pattern: "*", action: hasRules ? "ask" : "auto", origin: "builtin" };
  const allowsMcp = rules.some((rule) => rule.surface === "mcp" && rule.action === "allow");
  return [fallback, ...(allowsMcp ? MCP_BASELINE : []), ...rules];
}

/** The settings in force, and a notice for each untrusted file that tries to change them. */
export function mergeSettings(scopes: Scope[]): { settings: Settings; notices: Mistake[] } {
  const settings = { ...DEFAULT_SETTINGS };
  const notices: Mistake[] = [];
  for (const { file, trusted, settings: given } of scopes) {
    const refused = given.filter(({ key, value }) => {
      const next = key === "sandbox" ? { ...settings.sandbox, ...(value as object) } : value;
      // Even switching the sandbox on loosens: inside it, `auto` runs code unasked.
      if (trusted || (key === "yoloMode" && !value)) Object.assign(settings, { [key]: next });
      return !isDeepStrictEqual(settings[key], next);
    });
    if (refused.length === 0) continue;
    const keys = [...new Set(refused.map(({ key }) => `"${key}"`))].join(", ");
    const message = `This project is not trusted, so it cannot change ${keys}.`;
    const suggestion = "Trust the project in Pi, or use the global file.";
    notices.push({ file, line: refused[0]?.line, message, suggestion, level: "notice" });
  }
  if (scopes.some((scope) => scope.broken)) settings.yoloMode = false;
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
