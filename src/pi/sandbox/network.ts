// A confined command's connections, judged like calls on the `network` surface.

import { isIP } from "node:net";
import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { Use } from "../../intent/effects.ts";
import { wildcard } from "../../intent/wildcard.ts";
import type { Connect } from "../../sandbox/runtime.ts";
import { checkCall } from "../gate.ts";
import { REFUSAL } from "../refusal.ts";
import type { Session } from "../session.ts";

/** Each one can take a dialog. */
const MAX_HOSTS = 100;

/** The first name is what an approval covers: a web host, or one port of anything else. */
export function namesOf(given: string, port: number): string[] {
  const host = new URL(`http://${isIP(given) === 6 ? `[${given}]` : given}`).hostname.replace(/\.$/, "");
  const isWeb = (port === 80 || port === 443) && !isIP(host.replace(/^\[|\]$/g, "")) && !/(^|\.)localhost$/.test(host);
  return isWeb ? [host, `${host}:${port}`] : [`${host}:${port}`, host];
}

/** An answer lasts until the command ends. `close` withdraws open dialogs, and gives what was refused. */
export function connectionsOf(command: string, session: Session, ctx: ExtensionContext) {
  const answers = new Map<string, Promise<string | undefined>>();
  const refused: string[] = [];
  const ended = new AbortController();
  const signal = ctx.signal ? AbortSignal.any([ctx.signal, ended.signal]) : ended.signal;
  const whileRunning: ExtensionContext = Object.create(ctx, { signal: { value: signal } });

  async function ask(targets: string[]): Promise<string | undefined> {
    const [host] = targets;
    const { allowedHosts } = session.config().settings.sandbox;
    const passive = allowedHosts.some((pattern) => targets.some(wildcard(pattern.toLowerCase())));
    const use: Use = { kind: "use", surface: "network", targets, risks: ["network"], passive };
    const call = { tool: "network", input: { host, command } };
    const reason = await checkCall({ call, source: "tool_call", intent: { effects: [use] } }, session, whileRunning);
    if (reason === undefined) return undefined;
    const why = reason.replace(`${REFUSAL} The call did not run:`, "").trim().replaceAll("\n", " ");
    refused.push(`The connection to ${host} was refused: ${why}`);
    return "refused by pi-tollgate";
  }

  const connect: Connect = async (host, port) => {
    const targets = namesOf(host, port);
    const key = targets.join(" ");
    if (!answers.has(key) && answers.size >= MAX_HOSTS) return `a command may reach ${MAX_HOSTS} hosts at most`;
    if (!answers.has(key)) answers.set(key, ask(targets));
    return answers.get(key);
  };
  return {
    connect,
    close(): string[] {
      ended.abort();
      return refused;
    },
  };
}
