import { mkdirSync, symlinkSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { describeMistake } from "../../src/config/mistakes.ts";
import { GLOBAL, load, PROJECT, rulesOf, setup, told, written } from "./setup.ts";

describe("rules", () => {
  test("keep their order, file and line", () => {
    const { current, at } = setup({
      [GLOBAL]: '{"permission":{"read":{\n"*":"allow",\n"2024":"deny",\n"__proto__":"ask",\n"*":"deny"}}}',
    });
    expect(current().policy.rules.slice(1)).toEqual(
      [
        ["*", "allow", 2],
        ["2024", "deny", 3],
        ["__proto__", "ask", 4],
        ["*", "deny", 5],
      ].map(([pattern, action, line]) => ({
        surface: "read",
        pattern,
        action,
        line,
        origin: "global",
        file: at(GLOBAL),
      })),
    );
  });

  test.each([
    '\uFEFF{"permission":{"bash":{"rm *":"deny"}}}',
    '// mine\r\n{\r\n"permission":{/* x */"bash":{"rm *":"deny",},},\r\n}',
    '{"permission":{"bash":{"rm *":" DENY"}}}',
    '{"permission":{"bash":{"rm *":{"action":"Deny"}}}}',
  ])("%j reads as a clean file", (text) => {
    const config = load(text);
    expect([written(config), config.mistakes]).toEqual([["bash | rm * | deny"], []]);
  });

  test("any action takes a reason, at any level", () => {
    const rule = (action) => ({ action, reason: `why ${action}` });
    const { policy } = load({ permission: { "*": rule("auto"), edit: rule("ask"), bash: { ls: rule("allow") } } });
    expect(policy.rules.slice(1).map((r) => [r.pattern, r.reason])).toEqual([
      ["*", "why auto"],
      ["*", "why ask"],
      ["ls", "why allow"],
    ]);
  });

  test("a program named action is a pattern among others", () => {
    expect(written(load({ permission: { bash: { action: "allow", "rm *": "deny" } } }))).toEqual([
      "bash | action | allow",
      "bash | rm * | deny",
    ]);
  });

  test("directed surfaces rank after the bare one", () => {
    expect(written(load({ permission: { path_write: "deny", path: "allow" } }))).toEqual([
      "path | * | allow",
      "path_write | * | deny",
    ]);
  });

  test("a key for one of Pi's MCP tools outranks the mcp surface, and an allow brings the baseline", () => {
    const config = load({ permission: { mcp__gh__rm: "deny", mcp: "allow" } });
    expect(written(config)).toEqual([
      ...["status", "list", "search", "describe", "connect"].map((name) => `mcp | mcp_${name} | allow`),
      "mcp__gh__rm | * | deny",
      "mcp | * | allow",
      "mcp | mcp__gh__rm | deny",
    ]);
    expect(config.mistakes.map(({ level }) => level)).toEqual(["notice"]);
    expect(written(load({ permission: { mcp: "ask" } }))).toEqual(["mcp | * | ask"]);
  });

  test.each([
    ["", "auto"],
    ["// nothing yet", "auto"],
    ['{"yoloMode":true}', "auto"],
    ['{"subagentPermission":{"bash":"deny"}}', "auto"],
    ['{"permission":{}}', "ask"],
    ['{"permission":null}', "ask"],
    ['{"permissions":{"*":"allow"}}', "ask"],
    ['{"defaultPolicy":{"tools":"allow"}}', "ask"],
  ])("the fallback of %j is %s", (text, action) => {
    const { rules } = setup({ [GLOBAL]: text }).current({ subagent: true }).policy;
    expect(rules.findLast((rule) => rule.surface === "*").action).toBe(action);
  });
});

describe("mistakes", () => {
  test.each([
    ['{\n"debuglog":true}', [], /:2: Unknown key "debuglog". Did you mean "debugLog"\?/],
    ["", [], /This file is empty/],
    [
      '{"permission":{"bash":{"rm\u00a0*":"deny","ls ":"allow"}}}',
      ["bash | rm\u00a0* | deny", "bash | rm * | deny", "bash | ls  | allow"],
      /unusual space. Did you mean "rm \*"/,
    ],
    [
      '{"permission":{"bash":{"git push:*":"deny"}}}',
      ["bash | git push:* | deny", "bash | git push * | deny"],
      /colon/,
    ],
    ['{"permission":{"bash":{"git:*":"allow"}}}', ["bash | git:* | allow"], /mean "git \*"/],
    [
      '{"permission":{"bash":{"git push -f *":"deny","git push:*":"ask"}}}',
      ["bash | git push -f * | deny", "bash | git push:* | ask", "bash | git push * | ask"],
      /colon/,
    ],
    [
      '{"permission":{"path":{"*.{env,pem}":"deny"}}}',
      ["path | *.{env,pem} | deny", "path | *.env | deny", "path | *.pem | deny"],
      /braces.*"\*.env" and "\*.pem"/,
    ],
    ['{"permission":{"git clean *":"deny"}}', ["git clean * | * | deny", "bash | git clean * | deny"], /not a surface/],
    ['{"permission":{"Bash(rm:*)":"deny"}}', ["Bash(rm:*) | * | deny", "bash | rm * | deny"], /Move it under "bash"/],
    ['{"bash":"deny","permission":{"bash":"allow"}}', ["bash | * | allow", "bash | * | deny"], /stands outside/],
    ['{"toolDiffPrompt":true}', [], /"toolDiffPrompt" has no effect here/],
    ['{"constructor":1,"__proto__":{}}', [], /"constructor".*\n.*"__proto__"/],
    ['{"permission":{"bash":{\n"ls":"alow"}}}', ["bash | ls | ask"], /:2: "alow" is not an action.*mean "allow"/],
    ['{"permission":{"bash":true}}', ["bash | * | ask"], /"true" is not an action/],
    ['{"permission":{"bash":{"git":{"push":"deny"}}}}', ["bash | git | ask"], /is not an action/],
    ['{"permission":{"ls":{"action":"deny","reson":"x"}}}', ["ls | * | deny"], /mean "reason"/],
    ['{"permission":{"*":{"*":"deny","ls":"allow"}}}', ["* | * | deny"], /takes no patterns/],
    ['{"permission":"allow"}', [], /must map surfaces to rules/],
    ['{"permission":"deny"}', ["* | * | deny"], /must map surfaces to rules/],
    ['{"permision":{"*":"allow","edit":"deny"}}', ["edit | * | deny"], /mean "permission"/],
    [
      '{"defaultPolicy":{"tools":"deny","skills":"ask"},"tools":{"read":"allow","edit":"deny"},"bash":{"rm *":"deny"}}',
      ["* | * | deny", "skill | * | ask", "edit | * | deny", "bash | rm * | deny"],
      /"defaultPolicy" stands outside "permission"/,
    ],
  ])("%s", (text, rules, message) => {
    const config = load(text);
    expect(written(config)).toEqual(rules);
    expect(told(config)).toMatch(message);
  });

  test.each([
    ["paths", "path"],
    ["Bash", "bash"],
    ["bsah", "bash"],
    ["skills", "skill"],
    ["MCP", "mcp"],
    ["LS", "ls"],
    ["path-write", "path_write"],
    ["external_directories", "external_directory"],
  ])("the denies of %s hold for %s, and its allows do not", (slip, surface) => {
    const config = load({ permission: { [slip]: { a: "deny", b: "allow" }, [surface]: "ask" } });
    expect(written(config).filter((rule) => rule.startsWith(`${surface} `))).toEqual([
      `${surface} | * | ask`,
      `${surface} | a | deny`,
    ]);
    expect(told(config)).toContain(`"${slip}" is not a known surface`);
  });

  test.each(["list", "todo", "bash_bg", "batch", "lsp", "patch", "exit", "scp", "fffind", "ffgrep", "read*"])(
    "%s is a tool in its own right",
    (tool) => {
      const config = load({ permission: { [tool]: "deny" } });
      expect([written(config), config.mistakes]).toEqual([[`${tool} | * | deny`], []]);
    },
  );

  test("an ask on a misspelt surface does not lift a deny", () => {
    const { policy } = load({ permission: { path: { "*": "allow", "*.env": "deny" }, paths: "ask" } });
    expect(rulesOf(policy).filter((rule) => rule.startsWith("path "))).toEqual([
      "path | * | allow",
      "path | * | ask",
      "path | *.env | deny",
    ]);
  });

  test("a flood of mistakes is cut short", () => {
    const { mistakes } = load(Object.fromEntries(Array.from({ length: 500 }, (_, n) => [`key${n}`, 1])));
    expect([mistakes.length, mistakes.at(-1).message]).toEqual([51, "It has more mistakes."]);
  });

  test("a description is one line of plain text", () => {
    expect(
      describeMistake({ file: "a\nb", line: 3, message: "\x1b[2J\u202e", suggestion: "Fix.", level: "mistake" }),
    ).toBe("a\\u{a}b:3: \\u{1b}[2J\\u{202e} Fix.");
  });
});

describe("a file that cannot be used", () => {
  test("asks, and leaves every deny that can be read", () => {
    const { current, at } = setup({
      [GLOBAL]: { yoloMode: true, permission: { "*": "allow", edit: "deny" } },
      [PROJECT]: '{"permission":{"edit":"allow",\n"bash":{"rm *":"deny" "sudo *":"deny"',
    });
    const config = current();
    expect(config.policy).toMatchObject({ yolo: false, broken: { action: "ask", file: at(PROJECT), line: 2 } });
    expect(written(config)).toEqual(["* | * | allow", "edit | * | deny", "bash | rm * | deny", "bash | sudo * | deny"]);
    expect(config.mistakes).toHaveLength(1);
  });

  test.each([
    ["comma expected", '{"a":1 "b":2}'],
    ["does not hold a JSON object", "[]"],
    ["more than 32 levels", `{"a":${"[".repeat(50_000)}`],
    ["more than 50000 values", `{${'"bash":"ask",'.repeat(60_000)}}`],
    ["limit of 1 MB", `{}${" ".repeat(1_000_000)}`],
    ["not UTF-8", Buffer.from("{}", "utf16le")],
    ["not UTF-8", Buffer.from('{"permission":{"path":{"é":"deny"}}}', "latin1")],
  ])("%s", (cause, content) => {
    const config = load(content);
    expect(config.policy.broken.reason).toContain(cause);
    expect(told(config)).toContain(cause);
  });

  test("a folder, a dangling link, and a named file that is missing", () => {
    const { current, at } = setup();
    mkdirSync(at(GLOBAL), { recursive: true });
    mkdirSync(at(`${PROJECT}/..`), { recursive: true });
    symlinkSync("gone", at(PROJECT));
    expect(told(current())).toMatch(/not a regular file.*\n.*cannot be read \(ENOENT\)/);
    expect(setup({}, { globalFile: at("none.json") }).current().policy.broken.reason).toContain("does not exist");
  });
});
