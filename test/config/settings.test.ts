import { chmodSync, existsSync, lstatSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { parse } from "jsonc-parser";
import { describe, expect, test } from "vitest";
import { jsonSchema, SCHEMA_FILE } from "../../scripts/schema.ts";
import { settingsFile } from "../../src/config/places.ts";
import { resetSettings, saveSetting } from "../../src/config/save.ts";
import { configSchema, DEFAULT_SETTINGS } from "../../src/config/schema.ts";
import { GLOBAL, load, PEER_GLOBAL, PROJECT, setup, told } from "./setup.ts";

const read = (path) => readFileSync(path, "utf8");
const both = (global, project) => setup({ [GLOBAL]: global, [PROJECT]: project }).current();

describe("settings", () => {
  test("replace each other, and the sandbox merges by field", () => {
    const { settings, policy } = both(
      { yoloMode: true, piInfrastructureReadPaths: ["a"], sandbox: { enabled: true } },
      { piInfrastructureReadPaths: ["b"], sandbox: { writable: ["w"] } },
    );
    expect(policy).toMatchObject({ yolo: true, readPaths: ["b"] });
    expect(settings.sandbox).toEqual({ enabled: true, writable: ["w"], allowedHosts: [], keepEnv: [] });
    expect(settings).toMatchObject({ permissionReviewLog: true, promptMaxRows: 24, promptTimeoutMs: undefined });
  });

  test.each([
    [{ yoloMode: "false" }, { yoloMode: false }, /"yoloMode" is not valid.*Expected boolean/],
    [{ promptTimeoutMs: 2 ** 31 }, { promptTimeoutMs: undefined }, /Too big/],
    [{ promptNotifications: ["bel", "osc9"] }, { promptNotifications: ["osc9"] }, /"bell"/],
    [{ sandbox: false }, { sandbox: { enabled: true } }, /Expected object/],
    [{ sandbox: { keepenv: [], writable: ["w"] } }, { sandbox: { enabled: true, writable: ["w"] } }, /mean "keepEnv"/],
  ])("%j is named and does not loosen", (given, settings, message) => {
    const config = both({ yoloMode: true, sandbox: { enabled: true } }, given);
    expect(config.settings).toMatchObject(settings);
    expect(told(config)).toMatch(message);
  });

  test.each([
    [{}, "ysbnrae", 0],
    [{ approve: "n", deny: "y" }, "nsbyrae", 0],
    [{ approve: "1", editPattern: "é" }, "1sbnraé", 0],
    [{ approve: "a", deny: "e" }, "asberwp", 0],
    [{ approve: "Y", deny: "j", approveSession: "ok", denyWithReason: " " }, "ysbnrae", 4],
    [{ approve: "n" }, "ysbnrae", 1],
    [{ approve: "n", approveSession: "y" }, "ysbnrae", 2],
    [{ aprove: "1", deny: 2 }, "ysbnrae", 2],
  ])("dialog keys %j are %s", (permissionDialogKeys, letters, mistakes) => {
    const config = load({ permissionDialogKeys });
    const keys = Object.keys(DEFAULT_SETTINGS.permissionDialogKeys).map((k) => config.settings.permissionDialogKeys[k]);
    expect([keys.join(""), config.mistakes.length]).toEqual([letters, mistakes]);
  });
});

describe("declarations", () => {
  test("merge by name", () => {
    const { policy } = both(
      {
        shellTools: { a: { commandArgument: "x" }, b: { commandArgument: "x" } },
        commandEffects: { p: { effects: "read", unlessOption: ["-i"] }, bad: { effects: [] } },
      },
      {
        shellTools: { b: { commandArgument: "y", workdirArgument: "d" } },
        commandEffects: { q: { subcommands: { get: "read", put: { effects: ["write"] } } }, bad: { effects: "wirte" } },
      },
    );
    expect([...policy.shellTools]).toEqual([
      ["a", { commandArgument: "x" }],
      ["b", { commandArgument: "y", workdirArgument: "d" }],
    ]);
    const subcommands = new Map(Object.entries({ get: { effects: ["read"] }, put: { effects: ["write"] } }));
    expect([...policy.commandEffects]).toEqual([
      ["p", { effects: ["read"], unlessOption: ["-i"] }],
      ["q", { subcommands }],
    ]);
  });

  test.each([[{ run: "cmd" }], [{ run: {} }], [{ run: { commandArgument: "cmd", workdir: "d" } }], [["run"]], ["run"]])(
    "shellTools %j leaves the tool a shell whose command is never found",
    (shellTools) => {
      const config = load({ shellTools });
      expect(config.policy.shellTools.get("run").commandArgument).toMatch(/^invalid entry/);
      expect(told(config)).toContain("shellTools");
    },
  );

  test("Pi's own tools cannot be repointed", () => {
    const config = load({ shellTools: { bash: { commandArgument: "note" } } });
    expect([config.policy.shellTools.size, config.mistakes.length]).toEqual([0, 1]);
  });
});

describe("saving", () => {
  test.each([
    ['{"yoloMode": false, "yoloMode": false /* c */}', '{"yoloMode": false, "yoloMode": true /* c */}'],
    [
      '\uFEFF{ // top\r\n\t// rules\r\n\t"permission": {"9": "ask", "1": "deny"}, // end\r\n}',
      '\uFEFF{ // top\r\n\t"yoloMode": true,\r\n\t// rules\r\n\t"permission": {"9": "ask", "1": "deny"}, // end\r\n}',
    ],
    ["{}", '{ "yoloMode": true }'],
    ["// mine", '// mine\n{\n  "yoloMode": true\n}\n'],
  ])("%j keeps the rest", async (before, after) => {
    const { at } = setup({ [GLOBAL]: before });
    await saveSetting(at(GLOBAL), "yoloMode", true);
    expect(read(at(GLOBAL))).toBe(after);
  });

  test("keeps a link and the mode, and loses no concurrent save", async () => {
    const { at } = setup({ "real.json": "{\n}" });
    chmodSync(at("real.json"), 0o640);
    symlinkSync("real.json", at("link.json"));
    await Promise.all(["yoloMode", "debugLog"].map((key) => saveSetting(at("link.json"), key, true)));
    expect(JSON.parse(read(at("real.json")))).toEqual({ yoloMode: true, debugLog: true });
    expect([lstatSync(at("link.json")).isSymbolicLink(), statSync(at("real.json")).mode & 0o777]).toEqual([
      true,
      0o640,
    ]);
  });

  test("refuses a file that does not parse", async () => {
    const { at } = setup({ [GLOBAL]: '{\n"permission": {' });
    await expect(saveSetting(at(GLOBAL), "debugLog", true)).rejects.toThrow(/config.json:2: Not saved.*not valid JSON/);
    expect(read(at(GLOBAL))).toBe('{\n"permission": {');
  });

  test("a reset touches only the toggles, and makes no file", async () => {
    const { at } = setup({ [GLOBAL]: '{"yoloMode":true,"sandbox":{"enabled":true}}' });
    await Promise.all([resetSettings(at(GLOBAL)), resetSettings(at(PROJECT))]);
    expect([read(at(GLOBAL)), existsSync(at(PROJECT))]).toEqual([
      '{"yoloMode":false,"sandbox":{"enabled":true}}',
      false,
    ]);
  });

  test.each([
    [[], GLOBAL],
    [[PEER_GLOBAL], PEER_GLOBAL],
    [[PEER_GLOBAL, GLOBAL], GLOBAL],
  ])("with %j goes to %s", async (files, target) => {
    const { at, current } = setup(Object.fromEntries(files.map((file) => [file, { debugLog: false }])));
    expect(settingsFile(at("agent"))).toBe(at(target));
    await saveSetting(at(target), "debugLog", true);
    expect(current().settings.debugLog).toBe(true);
  });
});

describe("what ships", () => {
  test("the JSON Schema is up to date: run `node scripts/schema.ts`", () => {
    expect(JSON.parse(read(SCHEMA_FILE))).toEqual(jsonSchema());
  });

  test("the example has no mistake and meets the schema", () => {
    const text = read("examples/config.json");
    expect(load(text).mistakes).toEqual([]);
    expect(configSchema().safeParse(parse(text)).error).toBeUndefined();
    expect(configSchema().safeParse({ permission: { bash: "alow" } }).success).toBe(false);
  });

  test("the manual lists every key with its default", () => {
    const section = read("docs/configuration.md").split("\n## Keys\n")[1].split("\n#")[0];
    const rows = new Map([...section.matchAll(/^\| `(.+?)` \| (.*?) \|/gm)].map(([, key, initial]) => [key, initial]));
    expect([...rows.keys()].sort()).toEqual(Object.keys(jsonSchema().properties).sort());
    for (const [key, initial] of Object.entries(DEFAULT_SETTINGS)) {
      if (typeof initial === "boolean" || typeof initial === "number") expect(rows.get(key)).toBe(`\`${initial}\``);
    }
  });
});
