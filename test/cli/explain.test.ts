import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { BIN, envOf, machine, spawned, tollgate } from "./setup.ts";

const RULES = { "*": "auto", bash: { "git push *": { action: "deny", reason: "Open a pull request." } } };
const PROJECT_FILE = "project/.pi/extensions/pi-tollgate/config.json";
const ALLOWS_MAKE = { permission: { "*": "auto", bash: { "make *": "allow" } } };

describe("explain", () => {
  test("shows each part with its rule, file and line", async () => {
    const { agentDir } = machine(RULES);
    const file = `${agentDir}/extensions/pi-permission-system/config.json`;
    const { code, out } = await tollgate("explain", "ls && git push origin");
    expect(code).toBe(3);
    expect(out).toMatch(/^deny: it is refused\n\nls\n {2}allow run ls\n/);
    expect(
      out,
    ).toContain(`git push origin\n  deny  run git push origin\n        by the bash rule "git push *" (${file}:5)
        Reason: Open a pull request.`);
  });

  test("runs nothing", async () => {
    machine({ "*": "allow" });
    expect((await tollgate("explain", "touch a; echo $(touch b)")).code).toBe(0);
    expect(["a", "b"].filter(existsSync)).toEqual([]);
  });

  test.each([[[]], [["--json"]]])("keeps escape codes off the terminal %j", async (flags) => {
    machine();
    const { out } = await tollgate("explain", "./x '\x1b[2J\x9b\u202e'", ...flags);
    expect(out).toContain("[2J");
    expect(out).not.toMatch(/[\x1b\x9b\u202e]/);
  });

  test("takes another config, project and agent", async () => {
    machine(
      { "*": "deny" },
      {
        "outside/new.json": { permission: { "*": "auto" } },
        "home/.pi/agent/agents/reader.md": "---\npermission:\n  bash: deny\n---\n",
      },
    );
    const codeOf = async (...args) =>
      (await tollgate("explain", "cat ../outside/a", "--config", "../outside/new.json", ...args)).code;
    expect([await codeOf(), await codeOf("--cwd", "../outside"), await codeOf("--agent", "reader")]).toEqual([2, 0, 3]);
    expect((await tollgate("explain", "ls", "--agent", "raeder")).err).toContain(
      'No file describes the agent "raeder"',
    );
  });

  test.each([
    ["nothing", {}, [], 2],
    ["--trust", {}, ["--trust"], 0],
    ["a default of always", { "home/.pi/agent/settings.json": { defaultProjectTrust: "always" } }, [], 0],
    [
      "a saved no over that default",
      {
        "home/.pi/agent/settings.json": { defaultProjectTrust: "always" },
        "home/.pi/agent/trust.json": { "/": false },
      },
      [],
      2,
    ],
  ])("trusts the project as Pi would, given %s", async (_given, files, flags, code) => {
    machine(undefined, { [PROJECT_FILE]: ALLOWS_MAKE, ...files });
    expect((await tollgate("explain", "make", ...flags)).code).toBe(code);
  });

  test("adds the rules for subagents", async () => {
    machine(undefined, { "project/new.json": { subagentPermission: { bash: "deny" } } });
    expect((await tollgate("explain", "ls", "--config", "new.json")).code).toBe(0);
    expect((await tollgate("explain", "ls", "--config", "new.json", "--subagent")).code).toBe(3);
  });

  test("knows the user's skills", async () => {
    const skill = "home/.pi/agent/skills/folder/SKILL.md";
    const { root } = machine({ "*": "allow", skill: { deploy: "deny" } }, { [skill]: "---\nname: deploy\n---\n" });
    expect((await tollgate("explain", "--tool", "read", "--input", `{"path":"${root}/${skill}"}`)).code).toBe(3);
  });

  test.each([
    [[], "Give a command"],
    [["rm", "-rf", "x"], "in quotes"],
    [["git", "push"], "in quotes"],
    [["--tool", "read", "--input", "{path"], "must be a JSON object"],
    [["ls", "--input", "{}"], "not both"],
    [["ls", "--cwd", "nowhere"], "The folder nowhere does not exist"],
    [["ls", "--config", "."], ". is not a file"],
  ])("refuses %j", async (args, message) => {
    machine();
    expect(await tollgate("explain", ...args)).toMatchObject({
      code: 1,
      out: "",
      err: expect.stringContaining(message),
    });
  });
});

describe("the executable", () => {
  test("reads a command from stdin, and prints no colour into a pipe", () => {
    const { status, stdout } = spawned(machine(RULES), ["explain", "-"], { input: "\uFEFFgit push\n" });
    expect(status).toBe(3);
    expect(stdout).not.toContain("\x1b");
  });

  test.each(["explain", "doctor", "init", "test", "suggest", "approvals", "log"])(
    "has help with examples for %s",
    (name) => {
      expect(spawned(machine(), [name, "--help"])).toMatchObject({
        status: 0,
        stdout: expect.stringContaining(`Examples:\n  tollgate ${name}`),
      });
    },
  );

  test.each([
    ["git push", 3],
    ["--help", 0],
  ])("is quiet on a closed pipe, and keeps its exit code: %s", async (word, expected) => {
    const place = machine(RULES);
    const child = spawn(BIN, ["explain", word], { env: envOf(place) });
    child.stdout.destroy();
    const [errors, [code]] = await Promise.all([child.stderr.toArray(), once(child, "close")]);
    expect([errors, code]).toEqual([[], expected]);
  });
});
