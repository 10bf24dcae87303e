// The read-only half of the service. Every answer comes from the engine that judges real calls.

import type { PermissionCheckResult, PermissionQuery } from "../../api.ts";
import { isBrokenConfig, PATH_SURFACE } from "../../authority/parts.ts";
import type { Effect, Touch } from "../../intent/effects.ts";
import { intentOf } from "../../intent/tools/intent.ts";
import { openedFiles } from "../../intent/tools/opened.ts";
import { use } from "../../intent/tools/row.ts";
import type { Situation } from "../../policy/context.ts";
import { isFullyDenied } from "../../policy/reachable.ts";
import { defaultOf, isStricter } from "../../policy/rules.ts";
import type { Action, Finding, Policy, Rule } from "../../policy/types.ts";
import { aboutTool } from "../routes/about.ts";
import { describedCall, type Session, situationOf } from "../session.ts";
import { verdictOn } from "../verdict.ts";
import { familyOf, originOf } from "./details.ts";

const FILE_TOOLS = new Map<string, Touch["kind"]>([
  ["read", "read"],
  ["grep", "read"],
  ["find", "list"],
  ["ls", "list"],
  ["write", "write"],
  ["edit", "write"],
]);

export function queryOf(session: Session): PermissionQuery {
  // Whoever asks may run the command by itself, outside the sandbox.
  const situation = (agent?: string | null) => ({
    ...situationOf(session, session.config(agent ?? undefined)),
    sandboxed: false,
  });
  return Object.freeze({
    checkPermission: (surface, value, agent) => check(surface, value, session, situation(agent)),
    getToolPermission: (tool, agent) => check(tool, undefined, session, situation(agent)).state,
    isToolFullyDenied: (tool, agent) => isFullyDenied(tool, situation(agent).policy, aboutTool(tool, session)),
    // A copy, because findings hold the very rules and grants that are in force.
    checkToolCall: (call, agent) => structuredClone(verdictOn(describedCall(session, call), session, situation(agent))),
  } satisfies PermissionQuery);
}

const variantsOf = (policy: Policy) => (policy.untrusted ? [policy, policy.untrusted] : [policy]);

type Decided = Pick<Finding, "action" | "rule" | "answeredBy" | "grant">;

function check(
  surface: string,
  value: string | undefined,
  session: Session,
  situation: Situation,
): PermissionCheckResult {
  const decided = value
    ? decidedFor(surface, effectsOf(surface, value, situation), session, situation)
    : catchAllOf(surface, session, situation);
  const { action, rule, answeredBy, grant } = decided;
  const granted = answeredBy === "grant";
  const named = rule.surface !== "*";
  return {
    toolName: surface,
    state: action,
    source: granted ? "session" : sourceOf(surface, named),
    origin: originOf(decided),
    matchedPattern: granted ? grant?.pattern : named ? rule.pattern : undefined,
    reason: rule.reason,
    command: surface === "bash" ? value : undefined,
    target: surface === "mcp" ? value : undefined,
  };
}

function sourceOf(surface: string, named: boolean): PermissionCheckResult["source"] {
  if (surface === "bash" || surface === "mcp" || surface === "skill") return surface;
  if (PATH_SURFACE.test(surface)) return "special";
  return named || FILE_TOOLS.has(surface) ? "tool" : "default";
}

const strictest = <Item extends { action: Rule["action"] }>(items: Item[]): Item =>
  items.reduce((a, b) => (isStricter(b.action, a.action) ? b : a));

function catchAllOf(surface: string, session: Session, situation: Situation): Decided {
  const inherited = session.superiors.length > 0 && decidedFor(surface, [use(surface)], session, situation);
  if (inherited && inherited.action === "deny") return inherited;
  const { policy } = situation;
  const rule = strictest(variantsOf(policy).flatMap((each) => [defaultOf(each, surface), each.broken ?? []].flat()));
  const action: Action = rule.action === "auto" ? "ask" : rule.action;
  return action === "ask" && policy.yolo ? { action: "allow", rule, answeredBy: "yolo" } : { action, rule };
}

const NO_RULE: Decided = { action: "allow", rule: { surface: "*", pattern: "*", action: "allow", origin: "builtin" } };

function decidedFor(surface: string, effects: Effect[], session: Session, situation: Situation): Decided {
  const { findings } = verdictOn({ tool: surface, input: {} }, session, situation, { effects });
  const own = findings.filter(
    (finding) => finding.surface === surface || familyOf(finding.surface) === surface || isBrokenConfig(finding),
  );
  return own.length > 0 ? strictest(own) : NO_RULE;
}

function effectsOf(surface: string, value: string, { host, policy }: Situation): Effect[] {
  if (surface === "bash" || surface === "mcp") {
    const input = surface === "bash" ? { command: value } : { tool: value };
    return intentOf({ tool: surface, input }, host, policy).effects.filter((effect) => !("path" in effect));
  }
  if (surface === "skill") return [{ ...use(surface), targets: [value] }];
  const kinds = accessesOf(surface);
  if (!kinds) return [use(surface, "tool")];
  const tools = FILE_TOOLS.has(surface) ? [surface] : undefined;
  const paths = openedFiles(host, host.project.absolute, value, "any");
  return paths.flatMap((path) => kinds.map((kind) => ({ kind, path, tools })));
}

function accessesOf(surface: string): Touch["kind"][] | undefined {
  const kind = FILE_TOOLS.get(surface);
  if (kind) return [kind];
  const match = PATH_SURFACE.exec(surface);
  if (!match) return undefined;
  return match[2] ? [match[2] as "read" | "write"] : ["read", "write"];
}
