// Verdicts on the in-memory machine of `effects.ts`.

import { judge } from "../../src/policy/decide.ts";
import { FILES, memoryHost, NOTHING_DECLARED } from "./effects.ts";

/** A policy from what would stand under `permission`. */
export function policyOf(permission, more = {}) {
  const rules = Object.entries(permission).flatMap(([surface, patterns]) =>
    Object.entries(typeof patterns === "string" ? { "*": patterns } : patterns).map(([pattern, action]) => ({
      surface,
      pattern,
      action,
      origin: "global",
    })),
  );
  return { ...NOTHING_DECLARED, rules, yolo: false, readPaths: [], files: [], ...more };
}

/** `call` is a shell command, or `[tool, input]`. `granted` are calls approved beforehand. */
export function verdictOf(call, permission, { files = {}, host = {}, policy = {}, granted = [], ...more } = {}) {
  const grants = [];
  const situation = {
    host: memoryHost({ ...FILES, ...files }, host),
    policy: policyOf(permission, policy),
    grants: () => grants,
    ...more,
  };
  const judged = (each) =>
    judge(
      typeof each === "string" ? { tool: "bash", input: { command: each } } : { tool: each[0], input: each[1] },
      situation,
    );
  for (const each of granted) grants.push(judged(each).grants);
  return judged(call);
}

export const actionOf = (...args) => verdictOf(...args).action;
