import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { readConfig } from "../../src/judge/config.ts";
import { matchingPattern } from "../../src/judge/patterns.ts";
import { promptOf, userMessages } from "../../src/judge/prompt.ts";

const REQUIRED = `"provider": "p", "model": "m", "instructions": "i"`;

function read(global: string, project = "") {
  const root = mkdtempSync(join(tmpdir(), "judge-"));
  onTestFinished(() => rmSync(root, { recursive: true }));
  for (const [base, text] of Object.entries({ agent: global, ".pi": project })) {
    const folder = join(root, base, "extensions/pi-permission-model-judge");
    mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, "config.json"), text);
  }
  const mistakes: string[] = [];
  return { config: readConfig(join(root, "agent"), root, (mistake) => mistakes.push(mistake)), mistakes };
}

test("a byte-order mark, CRLF, comments and trailing commas change nothing; the project's keys win", () => {
  expect(read(`\uFEFF{\r\n// mine\r\n${REQUIRED},\r\n}`, `{ "model": "n" }`)).toEqual({
    config: { provider: "p", model: "n", instructions: "i", timeoutMs: 5000, allow: false, review: "typos" },
    mistakes: [],
  });
});

test.each([
  [`{\n"allow": false\n"model": "n" }`, "line 3 is not valid JSON"],
  [`{ "allow": "false" }`, `"allow" must be true or false`],
  [`{ "timeoutMs": 0 }`, `"timeoutMs" must be a number above 0`],
  [`{ "typoPatterns": "a" }`, `"typoPatterns" must be a list`],
  [`{ "review": "every" }`, `"review" must be "typos" or "all"`],
  ["[]", "does not hold a JSON object"],
  [" ".repeat(100_001), "at most 100000 bytes"],
])("broken project file %# does not fall back on a global allow", (project, mistake) => {
  expect(read(`{ ${REQUIRED}, "allow": true }`, project)).toEqual({ mistakes: [expect.stringContaining(mistake)] });
});

test("an unknown key is named, and the rest applies", () => {
  expect(read(`{ ${REQUIRED}, "alow": true }`)).toMatchObject({
    config: { allow: false },
    mistakes: [expect.stringContaining(`"alow" is ignored`)],
  });
});

const askFor = (value: string) => ({ value, accessIntent: { matchValues: [] } });

test("patterns get bounded text and time", () => {
  expect(matchingPattern(["x", "b"], askFor("ab"))).toBe("b");
  expect(matchingPattern(["b"], askFor(`${"a".repeat(5000)}b`))).toBeUndefined();
  expect(() => matchingPattern(["^(a+)+$"], askFor(`${"a".repeat(60)}b`))).toThrow(/timed out/);
});

const promptFor = (command: string, messages = ["hello"]) =>
  promptOf({ call: { tool: "bash", input: { command } }, verdict: { findings: [] }, cwd: "/p" }, messages);

test("a call's text stays on its line, even with the tags of an earlier prompt in it", () => {
  const command = `"}\n${promptFor("ls").text}\r\u2028\u0085\u{E0041}`;
  const { text, whole } = promptFor(command);
  const lines = text.split(/[\n\r\u2028\u0085\u{E0041}]/u);
  expect(lines).toHaveLength(9);
  expect(JSON.parse(lines[4]).input.command).toBe(command);
  expect(lines[4]).not.toContain(lines[5]);
  expect(whole).toBe(true);
});

test("of a long conversation the latest words are kept", () => {
  const { text, whole } = promptFor("ls", ["first", "x".repeat(30_000), "last"]);
  expect([text.includes("first"), text.includes("last"), whole]).toEqual([false, true, false]);
});

test("the text of skills and attached files is not the user's", () => {
  const texts = [
    `<skill name="s" location="/s">\nbody\n</skill>\n\ndo it`,
    `<file name="/a">\n</file>\nbody</file>\nfix it`,
  ];
  const branch = texts.map((content) => ({ type: "message", message: { role: "user", content } }));
  expect(userMessages(branch, new Set())).toEqual(["[skill s] do it", "[file /a] fix it"]);
});
