import { expect, test } from "vitest";
import {
  clip,
  describeEffect,
  describeFinding,
  describeGrant,
  describeRule,
  visible,
} from "../../src/policy/wording.ts";
import { AUTO, asksToRun, filePath, grant } from "./requests.ts";

test.each([
  ["plain 日本語 é 🙂", "plain 日本語 é 🙂"],
  ["a\x1b[31m\r\n\t\0", "a<ESC>[31m<CR><LF><TAB><NUL>"],
  ["\x07\x7f\x9b", "<U+0007><U+007F><U+009B>"],
  ["a\u202eb\u2066c\u200bd\ufeff", "a<U+202E>b<U+2066>c<U+200B>d<U+FEFF>"],
  ["rm\u00a0x\u2028\u3164\u{e0041}\ud800", "rm<U+00A0>x<U+2028><U+3164><U+E0041><U+D800>"],
])("visible(%j)", (text, expected) => {
  expect(visible(text)).toBe(expected);
});

test("clip keeps characters whole", () => {
  expect([clip("abc", 3), clip("abcd", 3), clip("ab🙂", 3)]).toEqual(["abc", "abc…", "ab…"]);
});

test.each([
  [{ kind: "run", words: ["git", "push"] }, "run git push"],
  [{ kind: "run", words: ["git", "commit", "-m", "a\nb", ""] }, 'run git commit -m "a<LF>b" ""'],
  [{ kind: "run", words: ["rm", "a/\0", "\x023\x02"] }, "run rm a/… …"],
  [{ kind: "run", words: ["a", "b".repeat(1e6), "c"] }, `run a ${"b".repeat(198)}…`],
  [{ kind: "read", path: filePath(".env", "/p/.env") }, "read .env"],
  [{ kind: "write", path: filePath("a", "/p/a", "/etc/a") }, "write a (a link to /etc/a)"],
  [{ kind: "read", path: filePath("src"), sweep: {} }, "read the files under src"],
  [{ kind: "use", surface: "fetch", targets: ["*"] }, "use the tool fetch"],
  [{ kind: "use", surface: "mcp", targets: ["gh:issue", "gh"] }, "use the MCP tool gh:issue"],
  [{ kind: "use", surface: "skill", targets: ["deploy"] }, "use the skill deploy"],
  [{ kind: "unknown", of: "command", why: "…: set at run time" }, "run an unknown command (set at run time)"],
  [{ kind: "unknown", of: "path", access: "read", word: "\0/a", why: "…/a: a variable" }, "read …/a (a variable)"],
  [{ kind: "unknown", of: "path", word: "\0", why: "a variable" }, "use an unknown path (a variable)"],
])("effect %#", (effect, expected) => {
  expect(describeEffect(effect)).toBe(expected);
});

test.each([
  [AUTO, "the default (auto)"],
  [{ ...AUTO, origin: "global", file: "/c.json", line: 2 }, 'the fallback "*" (/c.json:2)'],
  [{ ...AUTO, pattern: "<unparseable-bash-command>" }, "the built-in rule <unparseable-bash-command>"],
  [
    { surface: "bash", pattern: "rm *", origin: "project", file: "/c.json", line: 7 },
    'the bash rule "rm *" (/c.json:7)',
  ],
  [{ surface: "mcp", pattern: "mcp_list", origin: "baseline" }, 'the mcp rule "mcp_list" (baseline)'],
])("rule %#", (rule, expected) => {
  expect(describeRule(rule)).toBe(expected);
});

test.each([
  [{}, "run make: runs code; asked by the default (auto)"],
  [{ action: "deny", why: undefined }, "run make: denied by the default (auto)"],
  [{ action: "allow", answeredBy: "grant" }, "run make: runs code; allowed by an approval"],
])("finding %j", (more, expected) => {
  expect(describeFinding(asksToRun("make", "make", more))).toBe(expected);
});

test.each([
  [grant("bash", "npm test *"), "run npm test *"],
  [grant("bash", "node -e *", { sessionOnly: true }), "run node -e * (any code)"],
  [grant("external_directory_read", "/srv/*"), "read /srv/*"],
  [grant("path", ".env"), "read and write .env"],
  [grant("edit", "src/*"), "edit src/*"],
  [grant("grep", "src/*"), "use the tool grep on src/*"],
  [grant("fetch", "*"), "use the tool fetch"],
])("grant %j", (granted, expected) => {
  expect(describeGrant(granted)).toBe(expected);
});
