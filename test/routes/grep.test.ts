import { expect, test } from "vitest";
import { filterGrep } from "../../src/pi/routes/grep.ts";
import { memoryHost } from "../support/effects.ts";
import { policyOf } from "../support/verdicts.ts";

const PROTECTED = { "*": "allow", path: { "*.env": "deny" } };

function filtered(text, { permission = PROTECTED, input = {}, host = memoryHost(), ...more } = {}) {
  const config = { policy: policyOf(permission) };
  const session = { host, config: () => config, superiors: [], grants: [], approvals: { grantsFor: () => [] } };
  return filterGrep({ input, content: [{ type: "text", text }], ...more }, () => session);
}
const textOf = (...args) => filtered(...args)?.content[0].text.replace(/\[pi-permission-system\] (\d+) .*/, "($1)");

test.each([
  ["README.md:1: a", undefined],
  ["No matches found", undefined],
  ["README.md:1: see .env:1: a", "README.md:1: see .env:1: a"],
  [".env-1- a\n.env:2: b\nREADME.md:1: a", "README.md:1: a\n\n(2)"],
  [".env:2: b\n\n[100 matches limit reached. Use limit=200]", "[100 matches limit reached. Use limit=200]\n\n(1)"],
  ["gone.env:1: b\nREADME.md:1: a", "README.md:1: a\n\n(1)"],
  // Other extensions' formats.
  ["--- .env ---\n.env:>>2:ab|b\n.env:  3:cd|c\nsrc/app.js:>>1:ef|a", "src/app.js:>>1:ef|a\n\n(3)"],
  ["/project/.env:2:b\n./README.md:1:a", "./README.md:1:a\n\n(1)"],
  ["README.md\n 1: a\n\n.env\n 2: b", "(4)"],
  ["README.md\n 1: a", undefined],
  ["docs/shortcut:1: b", "(1)"],
])("%j becomes %j", (text, expected) => {
  expect(textOf(text)).toBe(expected);
});

test("records that only the details hold go too", () => {
  const records = [{ path: "/project/.env", line: "b" }];
  expect(filtered("README.md:1: a", { details: { records, total: 2 }, structuredContent: records })).toEqual({
    content: [{ type: "text", text: "README.md:1: a" }],
    details: { total: 2 },
  });
});

test("an approved outside folder shows its files, but not its secrets", () => {
  const host = memoryHost({ "/outside/a.txt": "", "/outside/.env": "", "/project/a": "" });
  const options = { permission: { "*": "auto" }, input: { path: "/outside" }, host };
  expect(textOf("a.txt:1: a\n.env:1: b", options)).toBe("a.txt:1: a\n\n(1)");
});

const unlistable = () => {
  const host = memoryHost();
  const list = () => {
    throw new Error("no disk");
  };
  return { ...host, disk: { ...host.disk, list } };
};

test("a failure withholds the result", () => {
  expect(filtered("README.md:1: a", { host: unlistable(), details: { copy: "a" } })).toEqual({
    content: [{ type: "text", text: expect.stringMatching(/withheld.*no disk$/) }],
    details: {},
    isError: true,
  });
});

test("where no rule can protect a file, no folder is listed", () => {
  expect(filtered(".env:1: a", { host: unlistable(), permission: { "*": "allow" } })).toBeUndefined();
});
