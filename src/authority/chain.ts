// The links that may answer an ask before the user is troubled.

import type { Finding, Verdict } from "../policy/types.ts";
import { asksOf, isBrokenConfig, PATH_SURFACE } from "./parts.ts";
import type { Answer } from "./request.ts";

/** A link is foreign code, so its reply may be anything. `signal` fires when nobody waits for it any more. */
export type Link = { name: string; consult(signal: AbortSignal): unknown };

type Consulting = { mayAllow: boolean; signal: AbortSignal; onFault(link: string, error: unknown): void };

const LINK_TIMEOUT_MS = 60_000;
const MAX_REASON = 2000;

function needsPerson(finding: Finding): boolean {
  const { effect, surface, rule, secret, guarded, mayHideDeny } = finding;
  const showsSecret = "risks" in effect && effect.risks.includes("secret");
  const isPath = PATH_SURFACE.test(surface) || PATH_SURFACE.test(rule.surface);
  return secret || guarded || mayHideDeny || showsSecret || isPath || isBrokenConfig(finding);
}

/** One allow answers the whole call, so a single part that needs a person rules it out. */
export const linksMayAllow = (verdict: Verdict): boolean => !asksOf(verdict).some(needsPerson);

/** The answer of the first link that does not defer. */
export async function consultChain(
  links: Link[],
  { mayAllow, signal, onFault }: Consulting,
): Promise<Answer | undefined> {
  for (const link of links) {
    if (signal.aborted) break;
    try {
      const { kind, reason } = Object(await replyOf(link, signal));
      const by = { by: "authorizer", link: link.name } as const;
      if (kind === "allow" && mayAllow) return { kind, ...by };
      if (kind === "deny")
        return { kind, ...by, reason: typeof reason === "string" ? reason.slice(0, MAX_REASON) : undefined };
    } catch (error) {
      onFault(link.name, error);
    }
  }
  return undefined;
}

async function replyOf(link: Link, cancelled: AbortSignal): Promise<unknown> {
  const waiting = new AbortController();
  const { promise: givenUp, resolve, reject } = Promise.withResolvers();
  const timer = setTimeout(() => reject(new Error(`no answer in ${LINK_TIMEOUT_MS / 1000} s`)), LINK_TIMEOUT_MS);
  cancelled.addEventListener("abort", () => resolve(undefined), { signal: waiting.signal });
  try {
    return await Promise.race([link.consult(waiting.signal), givenUp]);
  } finally {
    clearTimeout(timer);
    waiting.abort();
  }
}
