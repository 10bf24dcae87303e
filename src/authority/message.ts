// What a subagent and its parent say to each other.

import * as z from "zod/mini";
import { isRecord } from "../intent/tools/row.ts";
import type { Verdict } from "../policy/types.ts";
import { asksOf } from "./parts.ts";
import type { Answer, Request } from "./request.ts";

const VERSION = 1;
const MAX_GENERATIONS = 64;

/** Built at the first use, which most sessions never reach. Fields that it does not name are dropped. */
function buildSchemas() {
  const text = z.string();
  const name = text.check(z.maxLength(4096));
  const maybe = z.optional;
  const flag = maybe(z.boolean());
  const access = z.enum(["read", "write", "list"]);
  const effect = z.union([
    z.object({ kind: z.literal("use"), surface: name, targets: z.array(text) }),
    z.object({ kind: z.literal("run"), words: z.array(text) }),
    z.object({ kind: access, path: z.object({ written: text, absolute: text, real: text }) }),
    z.object({
      kind: z.literal("unknown"),
      of: z.enum(["command", "path", "syntax", "limit"]),
      why: text,
      access: maybe(access),
      word: maybe(text),
    }),
  ]);
  const rule = z.object({
    surface: name,
    pattern: text,
    action: z.enum(["allow", "ask", "deny", "auto"]),
    origin: z.enum(["global", "project", "subagent", "agent", "project-agent", "baseline", "builtin"]),
    reason: maybe(text),
    file: maybe(name),
    line: maybe(z.number()),
  });
  const about = z.object({ path: maybe(text), mcpServer: maybe(name), mcpTool: maybe(name), readOnlyHint: flag });
  const question = z.object({
    version: z.literal(VERSION),
    /** The session that is to answer. */
    to: name,
    subagent: z.object({ sessionId: name, parents: z.array(name).check(z.maxLength(MAX_GENERATIONS)) }),
    agent: maybe(name),
    source: z.enum(["tool_call", "skill_input", "skill_read"]),
    toolCallId: maybe(name),
    call: z.object({
      tool: name,
      input: z.custom<Record<string, unknown>>(isRecord),
      cwd: maybe(name),
      about: maybe(about),
    }),
    cwd: name,
    /** What the call's variables expand to. */
    env: z.record(text, maybe(text)),
    /** What the child's own policy asks about. */
    asks: z.array(
      z.object({
        effect,
        surface: name,
        rule,
        why: maybe(text),
        secret: flag,
        guarded: flag,
        mayHideDeny: flag,
        uncertain: flag,
      }),
    ),
  });
  const ancestors = z.array(
    z.object({
      sessionId: name,
      cwd: name,
      agentDir: name,
      trusted: z.boolean(),
      agent: maybe(name),
      /** It answers asks, in this socket folder unless it could not make one. */
      serves: z.boolean(),
      folder: maybe(name),
    }),
  );
  return { question, ancestors: ancestors.check(z.maxLength(MAX_GENERATIONS)) };
}

type Schemas = ReturnType<typeof buildSchemas>;
export type Question = z.infer<Schemas["question"]>;
export type Ancestor = z.infer<Schemas["ancestors"]>[number];

/** A parent whose rules or approvals decide by themselves sends its verdict. */
export type Reply = { answer: Answer } | { verdict: Verdict };

let schemas: Schemas | undefined;

/** Throws if the value does not have that form. */
export function parse<Kind extends keyof Schemas>(kind: Kind, value: unknown): z.infer<Schemas[Kind]> {
  schemas ??= buildSchemas();
  const { data, error } = z.safeParse(schemas[kind], value);
  if (error) throw new Error(`its "${error.issues[0]?.path.join(".") || kind}" is missing or not valid`);
  return data as z.infer<Schemas[Kind]>;
}

export function questionOf(request: Request, from: Pick<Question, "to" | "subagent" | "env">): Question {
  const { agent, source, toolCallId, call, cwd, verdict } = request;
  return { version: VERSION, ...from, agent, source, toolCallId, call, cwd, asks: asksOf(verdict) } as Question;
}

export const unavailable = (reason: string): Answer => ({ kind: "deny", by: "unavailable", reason });

/** Anything but a clear yes or no is a refusal. */
export function replyIn(value: unknown): Reply {
  const { answer, verdict } = Object(value);
  if (answer?.kind === "allow" || answer?.kind === "deny") return { answer };
  if ((verdict?.action === "allow" || verdict?.action === "deny") && Array.isArray(verdict.findings))
    return { verdict };
  return { answer: unavailable("The parent session's reply was not understood") };
}
