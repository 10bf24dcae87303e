// The smallest inputs for faults that fuzzing has turned up.

import { expect, test, vi } from "vitest";
import { realPath } from "../../src/intent/paths.ts";
import { parseWithinLimits } from "../../src/intent/shell/syntax.ts";
import { wildcard } from "../../src/intent/wildcard.ts";
import { GLOBAL, load, setup, told, written } from "../config/setup.ts";
import { singleQuoted } from "../shell/grammar.ts";
import { layOut } from "../support/cases.ts";
import { actionOf } from "../support/verdicts.ts";

test.each([
  ["patch -p1", "--- a/.env 2020-01-01 00:00:00 +0000"],
  ["patch -p1", "--- a/.env and more"],
  ["patch -p1", "--- a/a\u2028b.env"],
  ["patch -p0", "---  secrets/a"],
  ["patch -p1", "Index:a/.env"],
  ["patch -p1", "- --- a/.env"],
  ["git apply", "--- a/my file.env 2020-01-01 00:00:00.000000000 +0000"],
  ["git apply", "diff --git i/secrets/a w/secrets/a"],
  ["git apply", "diff --git i/private w/private"],
])("%s changes the file in %j", (program, header) => {
  const diff = singleQuoted(`--- a/notes.txt\n+++ b/notes.txt\n${header}\n`);
  const path = { "*.env": "deny", "secrets/*": "deny", "/project/private": "deny" };
  expect(actionOf(`${program} <<< ${diff}`, { "*": "allow", path })).toBe("deny");
});

test("yoloMode does not answer for a misspelt deny", () => {
  const config = load('{"yoloMode":true,"permission":{"bash":{\n"rm *":"dney"}}}');
  expect(config.policy.yolo).toBe(false);
  expect(told(config)).toMatch(/:2: "yoloMode" is off/);
  expect(load({ yoloMode: true, unknown: 1, permission: { bash: "ask" } }).policy.yolo).toBe(true);
});

test("a surface's rule with a misspelt action key asks", () => {
  const config = load({ permission: { edit: { acton: "deny", reason: "Not here" } } });
  expect(written(config)).toEqual(["edit | * | ask"]);
  expect(told(config)).toMatch(/is not an action/);
});

test("a bare pattern in frontmatter may hold a line separator", () => {
  const { current } = setup({
    [GLOBAL]: {},
    "agent/agents/a.md": "---\npermission:\n  path:\n    *a\u2028b: deny\n---\n",
  });
  expect(written(current({ agent: "a" }))).toEqual(["path | *a\u2028b | deny"]);
});

test("keys nested in keys are reported as they are written", () => {
  const rules = `---\npermission:\n  edit: ${"[{".repeat(40)}a${"}]".repeat(40)}\n---\n`;
  const config = setup({ "agent/agents/a.md": rules }).current({ agent: "a" });
  expect(written(config)).toEqual(["edit | * | ask"]);
  expect(told(config)).toMatch(/:3: "\[\{\[\{.* is not an action/);
});

test("deep process substitutions are refused before they are parsed", () => {
  expect(() => parseWithinLimits(`echo a${"/<(".repeat(300)}`)).toThrow(/limit/);
  expect(() => parseWithinLimits(`echo ${"{a,b} <(".repeat(300)}`)).toThrow(/limit/);
});

test("a very long pattern with brackets and question marks does not match a short text", () => {
  expect(wildcard(`${"[?".repeat(30_000)}*`)("[a")).toBe(false);
});

test("a long detour in a path costs few looks at the disk", () => {
  const { host, cwd } = layOut({ policy: {}, files: { "project/a": "" } });
  const real = vi.fn(host.disk.real);
  expect(realPath({ ...host, disk: { ...host.disk, real } }, `${cwd}/${"./".repeat(3000)}a`)).toBe(`${cwd}/a`);
  expect(real.mock.calls.length).toBeLessThan(20);
});

test("a chain that goes ever deeper into folders meets the limit on steps", () => {
  expect(actionOf(`true${" && cd a".repeat(5000)}`, { "*": "allow" })).toBe("deny");
  expect(actionOf(`true${" && cd a".repeat(100)}`, { "*": "allow" })).toBe("allow");
});

test("braces with too many words count towards the limit on steps", () => {
  expect(actionOf(`echo${" {1..99999}".repeat(200)}`, { "*": "allow" })).toBe("deny");
  expect(actionOf("echo {1..99999} {1..99999}", { "*": "allow" })).toBe("allow");
});
