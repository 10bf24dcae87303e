// What must hold of every verdict, whatever the input.

import assert from "node:assert/strict";
import * as fc from "fast-check";
import { CASES } from "../support/cases.ts";
import { FILES, memoryHost } from "../support/effects.ts";
import { verdictOf } from "../support/verdicts.ts";
import { joined, oneOf } from "./fuzz.ts";

export const COMMANDS = CASES.map(({ input }) => input?.command).filter((command) => typeof command === "string");

const action = oneOf(["allow", "ask", "deny", "auto"]);
const patterns = (pieces, between) => fc.dictionary(joined(oneOf(pieces), between, 3), action, { maxKeys: 3 });
const paths = patterns(["*", "**", "?", "/", "~/", ".env", "src", "..", "$HOME", "\\", "[", ".", "/outside"], "");

export const permissions = fc.record(
  {
    "*": action,
    bash: patterns("* * git push rm -rf --force cat | && sh ? ' ~/* /* sed > .env".split(" "), " "),
    path: paths,
    path_write: paths,
    external_directory: fc.oneof(action, paths),
    write: fc.oneof(action, paths),
  },
  { requiredKeys: ["*"] },
);

/** The gate refuses a call whose reading throws a `RangeError`, so a fault could hide behind a limit. */
const isStatedLimit = ({ why }) => /limit of/.test(why);

function survivesJson(value) {
  if (typeof value === "number") return Number.isFinite(value);
  if (Array.isArray(value)) return value.every((item) => item !== undefined && survivesJson(item));
  if (typeof value !== "object" || value === null) return typeof value !== "function" && typeof value !== "bigint";
  return [Object.prototype, null].includes(Object.getPrototypeOf(value)) && Object.values(value).every(survivesJson);
}

export function checked(verdict) {
  assert.ok(survivesJson(verdict), "the verdict changes in JSON");
  const actions = verdict.findings.map((finding) => finding.action);
  assert.equal(verdict.action, ["deny", "ask"].find((each) => actions.includes(each)) ?? "allow", "not the strictest");
  for (const { effect } of verdict.findings) {
    if (effect.of === "limit") assert.ok(isStatedLimit(effect), `an error passes for a limit: ${effect.why}`);
    if (effect.of === "limit" || effect.of === "syntax")
      assert.notEqual(verdict.action, "allow", "unread, yet allowed");
  }
  return verdict;
}

/** A system refuses a long path at once. The in-memory disk would take longer over it than the gate does. */
function diskWith(files) {
  const looks = Object.entries(memoryHost({ ...FILES, ...files }).disk);
  const bounded = (name, look) => (path) => (path.length < 4096 || name === "list" ? look(path) : undefined);
  return Object.fromEntries(looks.map(([name, look]) => [name, bounded(name, look)]));
}

export const checkedAction = (call, permission, { files = {}, ...more } = {}) =>
  checked(verdictOf(call, permission, { ...more, host: { disk: diskWith(files) } })).action;

/** Bash runs the first line before it reads the second, so nothing that follows may lift the rule. */
export function checkCommand(command, permission, more = {}) {
  checkedAction(command, permission, more);
  const denying = { ...permission, bash: { ...permission.bash, "forbidden *": "deny" } };
  const action = checkedAction(`forbidden x\n${command}`, denying, { ...more, policy: { yolo: true } });
  assert.notEqual(action, "allow", "a denied first line is allowed");
}
