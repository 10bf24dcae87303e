// Picks the asks that `typoPatterns` sends to the model.

import { runInNewContext } from "node:vm";
import type { AuthorizerDetails } from "../api.ts";

const MAX_VALUES = 200;
const MAX_LENGTH = 4096;
const MAX_MS = 250;

/** The first pattern that matches. It throws if they take too long, which a short text is enough to cause. */
export function matchingPattern(
  patterns: string[],
  { path, value, accessIntent }: Pick<AuthorizerDetails, "path" | "value" | "accessIntent">,
): string | undefined {
  const values = [path ?? value, value, ...accessIntent.matchValues.slice(0, MAX_VALUES)];
  const texts = values.map((text) => text.slice(0, MAX_LENGTH));
  const find = () => patterns.find((pattern) => texts.some((text) => new RegExp(pattern).test(text)));
  // Only a script's timeout can stop a regular expression that is backtracking.
  return runInNewContext("find()", { find }, { timeout: MAX_MS });
}
