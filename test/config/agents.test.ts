import { expect, test } from "vitest";
import { rulesOf, setup, told, written } from "./setup.ts";

const loadAgent = (text) => setup({ "agent/agents/a.md": text }).current({ agent: "a" });
const withBash = (line) => loadAgent(`---\npermission:\n  bash:\n    ${line}\n---\n`);
const DENY_EDIT = "---\npermission:\n  edit: deny\n---\n";

test.each([
  ["*: deny", "*"],
  ["*.env: deny # secrets: all", "*.env"],
  ['"*": "deny"', "*"],
  ["'it''s *': 'Deny'", "it's *"],
  ["npm run db:reset *: deny", "npm run db:reset *"],
  ["echo a: b: deny", "echo a: b"],
  ["rm *:deny", "rm *"],
  ["rm *:\tdeny  ", "rm *"],
  ["* | sh: deny", "* | sh"],
  ["[ -f * ]: deny", "[ -f * ]"],
  ["git commit -m #1: deny", "git commit -m #1"],
  ['"C:\\temp\\new *": deny', "C:\\temp\\new *"],
  ['"echo \\"x\\"": deny', 'echo "x"'],
  ["007: deny", "007"],
  ["~: deny", "~"],
  ["rm *: { action: deny, reason: no }", "rm *"],
])("%s", (line, pattern) => {
  const config = withBash(line);
  expect([written(config), config.mistakes]).toEqual([[`bash | ${pattern} | deny`], []]);
});

test.each([
  `\uFEFF${DENY_EDIT.replaceAll("\n", "\r\n")}`,
  `\n${DENY_EDIT}permission:\n  edit: allow\n`,
  "---\ndescription: Use it: when [stuck\npermission:\n# none\n\n\tedit: deny\ntools: *\n---",
  "---\n  name: a\n  permission:\n    edit: deny\n---",
  "---\ntollgate: { edit: deny }\n---",
])("%j denies edits", (text) => {
  const config = loadAgent(text);
  expect([rulesOf(config.policy), config.mistakes]).toEqual([["* | * | auto", "edit | * | deny"], []]);
});

test("rules carry their line and reason", () => {
  const { policy } = withBash("rm *:\n      action: deny\n      reason: Careful: use *trash*");
  expect(policy.rules.at(-1)).toMatchObject({ line: 4, reason: "Careful: use *trash*", origin: "agent" });
});

test.each([
  ["permission:\n  bash:\n    - rm *: deny", "bash | * | ask", /:3: .* is not an action/],
  ["permission:\n  edit:", "edit | * | ask", /:3: "" is not an action/],
  ["permissions:\n  edit: deny", "edit | * | deny", /:2: .*mean "permission"/],
  ["permission:\n  read: allow\nedit: deny", "edit | * | deny", /:4: "edit" stands outside/],
])("%j is named", (text, rule, message) => {
  const config = loadAgent(`---\n${text}\n---`);
  expect(written(config).at(-1)).toBe(rule);
  expect(told(config)).toMatch(message);
});

test.each([
  ["---\npermission:\n    edit: deny\n  read: allow\n---", "not valid YAML"],
  ["---\npermission:\n  edit: deny\n", "never ends"],
])("%j makes every call ask", (text, cause) => {
  const config = loadAgent(text);
  expect(config.policy.broken.reason).toContain(cause);
  expect(written(config)).toContain("edit | * | deny");
});

test.each([
  "home/.agents/a.md",
  "agent/agents/team/a.md",
  "agent/agents/A.md",
  "project/.agents/agents/a.md",
  "project/.pi/agents/deep/er/a.md",
])("%s is found", (path) => {
  const { current, at } = setup({ [path]: DENY_EDIT });
  const config = current({ agent: "a" });
  expect([written(config), config.policy.files]).toEqual([["edit | * | deny"], [at(path)]]);
});

test("an agent file above the project only tightens", () => {
  const { policy } = setup({ ".pi/agents/a.md": DENY_EDIT }).current({ agent: "a" });
  expect([policy.rules.length, rulesOf(policy.untrusted).at(-1)]).toEqual([1, "edit | * | deny"]);
});

test.each(["../a", "/a", "a\0", "*", "x".repeat(5000), "skill"])("the name %# finds no file", (agent) => {
  const { current } = setup({
    "agent/a.md": DENY_EDIT,
    "agent/agents/a.md": DENY_EDIT,
    "project/.agents/skills/x/SKILL.md": DENY_EDIT,
  });
  expect(current({ agent }).policy.files).toEqual([]);
});
