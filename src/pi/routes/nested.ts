// Two packages run tools from scripts without raising `tool_call`, and offer a hook of their own instead.

import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import { isAllowed } from "../../authority/request.ts";
import type { ToolCall } from "../../intent/effects.ts";
import { isDirectName } from "../../intent/tools/mcp.ts";
import { decoded, isRecord } from "../../intent/tools/row.ts";
import type { Finding } from "../../policy/types.ts";
import { checkCall } from "../gate.ts";
import { describedCall, type Session, type SessionOf, situationOf } from "../session.ts";
import { verdictOn } from "../verdict.ts";
import { aboutTool } from "./about.ts";

type Decision = "allow_once" | "deny" | "abstain";
type AdapterRequest = {
  serverName: string;
  originalToolName: string;
  prefixedToolName: string;
  args: ToolCall["input"];
  origin: string;
  claim(handler: () => Decision | Promise<Decision>): boolean;
};

/** pi-mcp-adapter tells the true server and tool of each call, which a proxy's arguments may not. */
export function followAdapter(pi: ExtensionAPI, sessionOf: SessionOf): void {
  let session: Session | undefined;
  const refusals: string[] = [];
  pi.on("session_start", (_event, ctx) => {
    session = sessionOf(ctx);
  });

  async function check(call: ToolCall, current: Session): Promise<Decision> {
    const refusal = await checkCall({ call, source: "tool_call" }, current, current.ctx);
    if (refusal !== undefined) refusals.push(refusal);
    return refusal === undefined
      ? allowed(current.recent.findLast(({ request }) => request.call.about === call.about))
      : "deny";
  }

  pi.events.on("pi-mcp-adapter:tool-approval-request", (data) => {
    const request = data as AdapterRequest;
    try {
      const current = session as Session;
      const about = { mcpServer: request.serverName, mcpTool: request.originalToolName };
      const call = { tool: request.prefixedToolName, input: request.args, about };
      const decision = settled(call, outerCall(request, current), current);
      // There is one claim to a request, so it is left to others unless the gate has something to say.
      if (decision !== "abstain") request.claim(() => decision ?? check(call, current));
    } catch {
      // Pi only reports a listener's error, and the call would run.
      request.claim(() => "deny");
    }
  });

  // The adapter's answer has no room for a reason.
  pi.on("tool_result", ({ toolName, content, structuredContent }, ctx) => {
    if (refusals.length === 0 || !(toolName.startsWith("mcp") || aboutTool(toolName, sessionOf(ctx)))) return undefined;
    const text = [...new Set(refusals.splice(0))].join("\n");
    return { content: [...content, { type: "text", text: `\n${text}` }], structuredContent };
  });
}

type Decided = Session["recent"][number];

/** The adapter may be set to ask too. Only the user's own yes stands in for that. */
const allowed = (decided: Decided | undefined): Decision => (decided?.answer?.by === "user" ? "allow_once" : "abstain");

/** The `tool_call` that this request carries out. A script's or a page's calls have none. */
function outerCall(request: AdapterRequest, { recent }: Session): Decided | undefined {
  if (!["proxy", "direct", "resource"].includes(request.origin)) return undefined;
  return recent.findLast(
    ({ request: outer, answer }) => outer.toolCallId && isAllowed(outer, answer) && carries(outer.call, request),
  );
}

/** A turn's calls are all judged before any runs, so the latest one need not be this one. */
function carries({ tool, input }: ToolCall, request: AdapterRequest): boolean {
  const { serverName, originalToolName, prefixedToolName, args } = request;
  const isSame = (name: string, given: unknown) =>
    (name === prefixedToolName || isDirectName(name.replace(":", "_"), serverName, originalToolName)) &&
    JSON.stringify(decoded(given) || {}) === JSON.stringify(args ?? {});
  return isSame(tool, input) || isSame(String(input.tool), input.args ?? input.arguments);
}

/** The decision, unless the call must go through the gate to be asked or refused. */
function settled(call: ToolCall, outer: Decided | undefined, session: Session): Decision | undefined {
  const { action } = verdictOn(call, session, situationOf(session));
  const isGranted = ({ surface, answeredBy }: Finding) => surface === "mcp" && answeredBy === "grant";
  const approved = outer?.answer || outer?.request.verdict.findings.some(isGranted);
  return action === "allow" || (action === "ask" && approved) ? allowed(outer) : undefined;
}

const PREFLIGHT = "@howaboua/pi-codex-conversion/code-mode-preflight/v1";

type NestedCall = { toolName: string; input: unknown; cwd?: string; toolCallId?: string };
type Broker = {
  register(check: (call: NestedCall) => Promise<{ block: true; reason: string } | undefined>): () => void;
};

export function followCodex(pi: ExtensionAPI, sessionOf: SessionOf): void {
  const registered = new Map<Broker, () => void>();
  pi.on("session_start", (_event, ctx) => {
    const session = sessionOf(ctx);
    async function check({ toolName: tool, input, cwd, toolCallId }: NestedCall) {
      // A script passes a patch as plain text.
      const call = describedCall(session, { tool, input: isRecord(input) ? input : { input }, cwd });
      const reason = await checkCall({ call, toolCallId, source: "tool_call" }, session, ctx);
      return reason === undefined ? undefined : { block: true as const, reason };
    }
    pi.events.on(`${PREFLIGHT}/available`, (data) => {
      const broker = data as Broker;
      if (!registered.has(broker)) registered.set(broker, broker.register(check));
    });
    pi.events.emit(`${PREFLIGHT}/request`, { protocol: PREFLIGHT });
  });
  pi.on("session_shutdown", () => {
    for (const unregister of registered.values()) unregister();
  });
}
