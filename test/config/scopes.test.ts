import { mkdirSync, renameSync, rmSync, symlinkSync, utimesSync } from "node:fs";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { openConfig } from "../../src/config/load.ts";
import { isTrusted } from "../../src/config/trust.ts";
import { GLOBAL, PEER_GLOBAL, PEER_PROJECT, PROJECT, rulesOf, setup, told, written } from "./setup.ts";

const bash = (pattern, action = "deny") => ({ bash: { [pattern]: action } });
const only = (pattern, action?) => ({ permission: bash(pattern, action) });

test("scopes follow each other, weakest first", () => {
  const { current } = setup({
    [PEER_GLOBAL]: { ...only("1"), subagentPermission: bash("5") },
    [GLOBAL]: only("2"),
    [PEER_PROJECT]: only("3"),
    [PROJECT]: only("4"),
    "agent/agents/a.md": "---\ntollgate:\n  bash:\n    7: deny\npermission:\n  bash:\n    6: deny\n---",
    "project/.pi/agents/a.md": "---\npermission:\n  bash:\n    8: deny\n---",
  });
  const order = (who) => current(who).policy.rules.map((rule) => `${rule.pattern} ${rule.origin}`);
  expect(order({ agent: "a", subagent: true }).join()).toBe(
    "* builtin,1 global,2 global,3 project,4 project,5 subagent,6 agent,7 agent,8 project-agent",
  );
  expect(order({})).toHaveLength(5);
});

test("a named file stands in for both global files", () => {
  const { at, place } = setup({ [GLOBAL]: only("a"), [PEER_GLOBAL]: only("b"), "c.json": only("c") });
  expect(written(openConfig({ ...place, globalFile: at("c.json") }).current())).toEqual(["bash | c | deny"]);
});

test("the policy names the real files", () => {
  const { at, current } = setup({ "dotfiles/gate.json": {} });
  mkdirSync(at(`${GLOBAL}/..`), { recursive: true });
  symlinkSync(at("dotfiles/gate.json"), at(GLOBAL));
  expect(current().policy.files).toEqual([at("dotfiles/gate.json")]);
  expect(current().files.filter((file) => file.exists)).toEqual([{ origin: "global", path: at(GLOBAL), exists: true }]);
});

test("a legacy file is named and not read", () => {
  const config = setup({ "agent/pi-permissions.jsonc": { yoloMode: true } }).current();
  expect(config.policy.yolo).toBe(false);
  expect(told(config)).toMatch(/pi-permissions.jsonc: This old file is not read/);
});

// Files just written are read again on every call, so the second run moves the clock to test the cached way.
describe.each([0, 60_000])("with files %i ms old", (age) => {
  const aged = (files?) => {
    vi.setSystemTime(Date.now() + age);
    onTestFinished(() => vi.useRealTimers());
    if (age === 0) vi.useRealTimers();
    return setup(files);
  };

  test("new, edited, replaced and deleted files apply at once", () => {
    const { current, write, at } = aged();
    expect(written(current())).toEqual([]);
    write(PROJECT, only("a"));
    expect(written(current())).toEqual(["bash | a | deny"]);
    write(PROJECT, only("bb"));
    expect(written(current())).toEqual(["bash | bb | deny"]);
    write("next.json", only("cc"));
    renameSync(at("next.json"), at(PROJECT));
    expect(written(current())).toEqual(["bash | cc | deny"]);
    rmSync(at(PROJECT));
    expect(written(current())).toEqual([]);
  });

  test("the config is the same object while the files say the same", () => {
    const { current, write } = aged({ [GLOBAL]: only("a") });
    const first = current();
    expect(current()).toBe(first);
    write("project/.pi/settings.json", {});
    write(GLOBAL, only("a"));
    expect(current()).toBe(first);
  });

  test("a new agent file and a new MCP server apply at once", () => {
    const { current, write } = aged({ [GLOBAL]: { permission: { mcp: { gh: "deny" } } } });
    expect(current({ agent: "a" }).policy.mcpServers).toEqual([]);
    write("agent/mcp.json", { mcpServers: { gh: {} } });
    write("project/.pi/mcp.json", { "mcp-servers": { db: {} } });
    expect(current({ agent: "a" }).policy.mcpServers).toEqual(["gh", "db"]);
    write("agent/agents/a.md", "---\npermission:\n  edit: deny\n---");
    expect(written(current({ agent: "a" }))).toContain("edit | * | deny");
  });
});

test("an edit that keeps the size and the time is seen", () => {
  const { current, write, at } = setup();
  for (const pattern of "abcdefghij") {
    write(GLOBAL, only(pattern));
    utimesSync(at(GLOBAL), 1, 1);
    expect(written(current())).toEqual([`bash | ${pattern} | deny`]);
  }
});

describe("an untrusted project", () => {
  const untrusted = (files) => setup(files, { trusted: false }).current();

  test("adds its rules and declarations only to the second policy", () => {
    const config = untrusted({
      [GLOBAL]: { shellTools: { run: { commandArgument: "cmd" } } },
      [PROJECT]: {
        ...only("*", "allow"),
        shellTools: { run: { commandArgument: "note" } },
        commandEffects: { shred: { effects: [] } },
      },
    });
    const { policy } = config;
    expect(rulesOf(policy)).toEqual(["* | * | auto"]);
    expect([policy.shellTools.get("run"), policy.commandEffects.size]).toEqual([{ commandArgument: "cmd" }, 0]);
    expect(rulesOf(policy.untrusted)).toEqual(["* | * | ask", "bash | * | allow"]);
    expect(told(config)).toContain("not trusted, so the file cannot allow more");
  });

  test("without files there is no second policy", () => {
    expect(untrusted({ [GLOBAL]: only("a") }).policy.untrusted).toBeUndefined();
  });

  test.each([
    { yoloMode: true },
    { authorizerChain: ["judge"] },
    { permissionReviewLog: false },
    { debugLog: true },
    { piInfrastructureReadPaths: ["/"] },
    { permissionDialogKeys: { approve: "n", deny: "y" } },
    { doublePressToConfirm: false },
    { promptFieldMaxWidth: 1 },
    { sandbox: { enabled: false } },
    { sandbox: { allowedHosts: ["*"] } },
  ])("cannot set %j", (given) => {
    const global = { [GLOBAL]: { sandbox: { enabled: true } } };
    const config = untrusted({ ...global, [PROJECT]: given });
    expect(config.settings).toEqual(untrusted(global).settings);
    expect(config.policy.untrusted).toMatchObject({ yolo: false, readPaths: [] });
    expect(told(config)).toContain(`cannot change "${Object.keys(given)}"`);
  });

  test("can switch yoloMode off", () => {
    const config = untrusted({ [GLOBAL]: { yoloMode: true }, [PROJECT]: { yoloMode: false } });
    expect([config.policy.yolo, config.mistakes]).toEqual([false, []]);
  });
});

describe("isTrusted", () => {
  test.each([
    [{}, true, false],
    [{ "project/.pi/agents/a.md": "" }, true, false],
    [{ [PROJECT]: "" }, true, true],
    [{ [PROJECT]: "" }, false, false],
    [{ [PROJECT]: "" }, undefined, false],
    [{ ".agents/skills/a/SKILL.md": "" }, true, true],
  ])("with %j and Pi saying %s is %s", (files, piTrusts, expected) => {
    expect(isTrusted({ ...setup(files).place, piTrusts })).toBe(expected);
  });

  test("the nearest saved answer counts", () => {
    const { place, write, at } = setup();
    const { agentDir, cwd } = place;
    write("agent/trust.json", { [at("")]: true, [cwd]: false });
    expect(isTrusted({ agentDir, cwd })).toBe(false);
    write("agent/trust.json", { [at("")]: true, [cwd]: null });
    expect([isTrusted({ agentDir, cwd }), isTrusted({ agentDir, cwd, piTrusts: true })]).toEqual([true, true]);
  });

  test("what appears after the start is no consent, even after a reload", async () => {
    const { place, write } = setup();
    expect(isTrusted({ ...place, piTrusts: true })).toBe(false);
    write(PROJECT, {});
    write("agent/trust.json", { [place.cwd]: true });
    vi.resetModules();
    const reloaded = await import("../../src/config/trust.ts");
    expect(reloaded.isTrusted({ ...place, piTrusts: true })).toBe(false);
  });
});
