import { DefaultPackageManager, SettingsManager } from "@earendil-works/pi-coding-agent";
import { describe, expect, test, vi } from "vitest";
import { PACKAGE } from "../support/pi.ts";
import { machine, tollgate } from "./setup.ts";

const AGENT = "home/.pi/agent";
const packageAt = (folder, name = "pi-tollgate") => ({
  [`${folder}/package.json`]: { name, version: "1.0.0", pi: { extensions: ["./src/index.ts"] } },
  [`${folder}/src/index.ts`]: "",
});
const settings = (content) => ({ [`${AGENT}/settings.json`]: content });
const FROM_NPM = packageAt(`${AGENT}/npm/node_modules/pi-tollgate`);
const INSTALLED = { ...FROM_NPM, ...settings({ packages: ["npm:pi-tollgate"] }) };

async function messagesFor(permission, files = {}) {
  machine(permission, { ...INSTALLED, ...files });
  return (await tollgate("doctor", "--json")).json().problems.map(({ message }) => message);
}

describe("doctor on rules", () => {
  test("lists the files, and fails on a mistake with its line and a suggestion", async () => {
    machine({ bash: { "ls *": "alow" } }, INSTALLED);
    const { code, out } = await tollgate("doctor");
    expect(code).toBe(1);
    expect(out).toMatch(/global: \S+config\.json \(1 rule\)/);
    expect(out).toMatch(/mistake \S+config\.json:4: "alow" is not an action.*\n +Did you mean "allow"\?/);
  });

  test.each([
    [{ bash: { "git push *": "deny", "git *": "allow" } }, 'overrides the earlier "git push *" (deny, line 4)'],
    [{ bash: { "a *": "allow", "b *": "allow", "c *": "allow", "d *": "allow", "*": "ask" } }, "and 1 more"],
    [{ path: { "~/.ssh/id": "deny", "$HOME/*": "allow" } }, 'overrides the earlier "~/.ssh/id"'],
    [{ bash: { "cd * && make": "allow" } }, "never matches"],
    [{ "Read(.env)": "deny" }, "no tool has such a name"],
    [{ deploy: { "prod*": "deny" } }, "knows no arguments"],
    [{ bash: { "git push:*": "deny" } }, "has a colon"],
    [{ path: { "*.[a-z]": "deny" } }, "as plain text"],
    [{ bash: { "python *": "allow" }, path: { "*.env": "deny" } }, '"python *" (allow) lets the agent run any code'],
    [{ bash: { "uv run *": "allow", "git push *": "deny" } }, 'as in "uv run python -c …"'],
    [{ "*": "allow", bash: { "rm *": "deny" } }, 'fallback "*": "allow" lets the agent run any code'],
  ])("remarks on %j", async (permission, message) => {
    expect(await messagesFor(permission)).toEqual([expect.stringContaining(message)]);
  });

  test.each([
    { bash: { "git *": "allow", "git push *": "deny" } },
    { bash: { "git push *": "deny", "git push": "allow" } },
    { bash: { "ls *": "deny", "ls ?": "allow" } },
    { bash: { "curl * | sh": "deny", "curl *": "allow" } },
    { bash: { "python *": "allow" } },
    { bash: { "python -m pytest *": "allow", "node --check *": "allow", "rm *": "deny" } },
    { bash: { "python *": "allow", "python -c *": "ask", "rm *": "deny" }, "*": "ask" },
    { path: { "*.env.*": "deny", "*.env.example": "allow", "${HOME}/a,b": "deny" } },
    { read: { "a/*": "deny" }, write: { "*": "allow" } },
  ])("has nothing against %j", async (permission) => {
    expect(await messagesFor(permission)).toEqual([]);
  });

  test("does not take an untrusted file to override a trusted one", async () => {
    const project = {
      "project/.pi/extensions/pi-tollgate/config.json": { permission: { bash: { "git *": "allow" } } },
    };
    expect(await messagesFor({ bash: { "git push *": "deny" } }, project)).toEqual([
      expect.stringContaining("not trusted"),
    ]);
  });
});

describe("doctor on the install", () => {
  const filtered = (...extensions) => ({
    ...FROM_NPM,
    ...settings({ packages: [{ source: "npm:pi-tollgate", extensions }] }),
  });
  const inExtensions = packageAt(`${AGENT}/extensions/gate`);
  const cloned = (source) => ({
    ...packageAt(`${AGENT}/git/example.com/team/gate`),
    ...settings({ packages: [source] }),
  });

  test.each([
    ["nothing", {}, undefined],
    ["a config folder alone", { [`${AGENT}/extensions/pi-tollgate/config.json`]: {} }, undefined],
    ["an npm package", INSTALLED, "loads"],
    ["a pinned one", { ...FROM_NPM, ...settings({ packages: ["npm:pi-tollgate@1.0.0"] }) }, "loads"],
    ["one that is not in the settings", FROM_NPM, undefined],
    ["a git package", cloned("git:example.com/team/gate@v1"), "loads"],
    ["one by its URL", cloned("https://example.com/team/gate.git"), "loads"],
    ["one over ssh", cloned("git:git@example.com:team/gate"), "loads"],
    ["a folder", { ...packageAt("outside/gate"), ...settings({ packages: ["../../../outside/gate"] }) }, "loads"],
    ["an entry file", { ...packageAt("home/gate"), ...settings({ extensions: ["~/gate/src/index.ts"] }) }, "loads"],
    ["a folder that is gone", settings({ packages: ["~/pi-tollgate"] }), "missing"],
    ["the extensions folder", inExtensions, "loads"],
    ["that, switched off", { ...inExtensions, ...settings({ extensions: ["-extensions/gate/src/index.ts"] }) }, "off"],
    ["an empty filter", filtered(), "off"],
    ["a filter that takes it out", filtered("-src/index.ts"), "off"],
    ["a filter that puts it back", filtered("!*.ts", "+src/index.ts"), "loads"],
    ["a filter on other files", filtered("!other.ts"), "loads"],
  ])("agrees with Pi's own resolver on %s", async (_name, files, state) => {
    const { cwd, agentDir } = machine(undefined, files);
    vi.stubEnv("PI_OFFLINE", "1");
    const { code, json } = await tollgate("doctor", "--json");
    expect(json().installs[0]?.state).toBe(state);
    expect(code).toBe(state === "off" || state === "missing" ? 1 : 0);
    const manager = new DefaultPackageManager({
      cwd,
      agentDir,
      settingsManager: SettingsManager.create(cwd, agentDir),
    });
    const { extensions } = await manager.resolve(async () => "skip");
    expect(extensions.some(({ path, enabled }) => enabled && path.endsWith("src/index.ts"))).toBe(state === "loads");
  });

  test("warns of the old folder only if pi-subagents is there to trip on it", async () => {
    const subagents = {
      ...packageAt(`${AGENT}/npm/node_modules/pi-subagents`, "pi-subagents"),
      ...settings({ packages: ["npm:pi-tollgate", "npm:pi-subagents"] }),
    };
    expect(await messagesFor({ "*": "ask" }, subagents)).toEqual([
      expect.stringContaining("pi-subagents cannot launch"),
    ]);
    expect(await messagesFor({ "*": "ask" })).toEqual([]);
  });

  test("fails when the sandbox cannot start, and explain then does not count on it", async () => {
    machine(undefined, {
      ...INSTALLED,
      [`${AGENT}/extensions/pi-tollgate/config.json`]: { sandbox: { enabled: true } },
    });
    vi.stubEnv("SANDBOX_RUNTIME", "1");
    expect(await tollgate("doctor")).toMatchObject({ code: 1, out: expect.stringContaining("cannot start") });
    expect((await tollgate("explain", "npm test")).code).toBe(2);
  });

  test("fails when Pi loads pi-permission-system as well", async () => {
    const name = "@gotgenes/pi-permission-system";
    const peer = packageAt(`${AGENT}/npm/node_modules/${name}`, name);
    machine(undefined, { ...FROM_NPM, ...peer, ...settings({ packages: ["npm:pi-tollgate", `npm:${name}`] }) });
    expect(await tollgate("doctor")).toMatchObject({ code: 1, out: expect.stringContaining(`pi remove npm:${name}`) });
  });

  test("offers to install this very copy, and no name from a registry", async () => {
    machine();
    expect((await tollgate("doctor")).out).toContain(`pi install ${PACKAGE}\n`);
  });
});

test("explain says so if the sandbox is on but cannot start", async () => {
  machine(undefined, { [`${AGENT}/extensions/pi-tollgate/config.json`]: { sandbox: { enabled: true } } });
  vi.stubEnv("SANDBOX_RUNTIME", "1");
  expect(await tollgate("explain", "npm test")).toMatchObject({ code: 2, err: expect.stringContaining("unconfined") });
});

test("doctor says that code in the sandbox can get round a deny on a command", async (context) => {
  const config = { sandbox: { enabled: true }, permission: { "*": "auto", bash: { "git push *": "deny" } } };
  machine(undefined, { ...INSTALLED, [`${AGENT}/extensions/pi-tollgate/config.json`]: config });
  const { out } = await tollgate("doctor");
  context.skip(out.includes("cannot start"), "the sandbox cannot start here");
  expect(out).toContain('only "path" and "network" rules bind a program');
});
