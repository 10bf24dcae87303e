import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { describe, expect, test } from "vitest";
import { openApprovals } from "../../src/authority/approvals.ts";
import { machine, tollgate } from "./setup.ts";

describe("init", () => {
  test.each([
    ["default", { allow: ["git status", "touch a"], ask: ["npm test", "cat .env"] }],
    [
      "read-only",
      {
        allow: ["git log", "ls > /dev/null"],
        ask: ["git branch x", "npm test"],
        deny: ["touch a", { tool: "write", input: { path: "a" } }],
      },
    ],
    [
      "strict",
      {
        allow: [{ tool: "read", input: { path: "a" } }],
        ask: ["ls", { tool: "read", input: { path: "id_rsa" } }],
        deny: ["cat .env", "git push -f"],
      },
    ],
    ["ci", { allow: ["npm test", "touch a"], ask: ["npm install"], deny: ["git push", "cat .env"] }],
  ])("writes the preset %s, which does what it says", async (preset, table) => {
    machine(undefined, { "project/table.json": table });
    const { file } = (await tollgate("init", preset, "--json")).json();
    const schema = /"\$schema": "(.*)"/.exec(readFileSync(file, "utf8"))[1];
    expect(existsSync(resolve(dirname(file), decodeURI(schema)))).toBe(true);
    expect((await tollgate("doctor", "--json")).json().problems.filter((problem) => problem.file === file)).toEqual([]);
    expect(await tollgate("test", "table.json")).toMatchObject({ code: 0, out: expect.stringContaining(" 0 failed") });
  });

  test("never overwrites", async () => {
    const file = ".pi/extensions/pi-tollgate/config.json";
    machine(undefined, { [`project/${file}`]: "mine" });
    expect(await tollgate("init", "--project")).toMatchObject({
      code: 1,
      err: expect.stringContaining("exists already"),
    });
    expect(readFileSync(file, "utf8")).toBe("mine");
  });

  test("names the preset that was meant, and the other file that is read", async () => {
    machine({ "*": "ask" });
    expect((await tollgate("init", "readonly")).err).toContain('Did you mean "read-only"?');
    expect((await tollgate("init")).out).toContain("pi-permission-system/config.json is read too");
  });
});

describe("test", () => {
  test("names the line of each failure, in a file as an editor saves it", async () => {
    const table = '\uFEFF{\r\n// ours\r\n"allow": ["ls",\r\n"git push",],\r\n}';
    machine({ "*": "auto", bash: { "git push *": "deny" } }, { "project/table.json": table });
    const { code, out } = await tollgate("test", "table.json");
    expect(code).toBe(1);
    expect(out).toMatch(
      /^FAIL table.json:4: expected allow, got deny: git push\n.*"git push \*".*1 passed, 1 failed\n$/s,
    );
  });

  test("fails on a mistake in the config", async () => {
    machine({ "*": "auto", bsah: "deny" }, { "project/table.json": { deny: ["ls"] } });
    expect((await tollgate("test", "table.json", "--json")).json()).toMatchObject({
      failed: 0,
      mistakes: [{ line: 4 }],
    });
    expect((await tollgate("test", "table.json")).code).toBe(1);
  });

  test.each([
    ["", "holds no calls"],
    ["{", "not valid JSON"],
    ['{ "alow": ["ls"] }', 'Did you mean "allow"?'],
    ['{ "allow": "ls" }', "must be a list"],
    ['{ "allow": [{ "tool": "read" }] }', "table.json:1: A call is"],
    ['{ "version": 2, "allow": ["ls"] }', "only version 1"],
  ])("refuses the table %j", async (table, message) => {
    machine(undefined, { "project/table.json": table });
    expect(await tollgate("test", "table.json")).toMatchObject({ code: 1, err: expect.stringContaining(message) });
  });
});

describe("approvals", () => {
  async function withApproval() {
    const place = machine(undefined, { "project/table.json": { ask: ["npm test"] } });
    const { grants } = place.judge({ tool: "bash", input: { command: "npm test" } });
    await openApprovals(place.agentDir, expect.unreachable).save(grants, place.cwd);
    const [{ id }] = (await tollgate("approvals", "--json")).json();
    return { ...place, id };
  }

  test("are listed, count for explain but not for test, and can be revoked", async () => {
    const { id, cwd } = await withApproval();
    expect((await tollgate("approvals")).out).toMatch(new RegExp(`^${id} .* run npm test \\* \\(in ${cwd}\\)\n$`));
    expect((await tollgate("explain", "npm test")).out).toContain("by an approval to run npm test *");
    expect((await tollgate("test", "table.json")).code).toBe(0);
    expect((await tollgate("approvals", "revoke", id.toUpperCase())).out).toContain("Revoked: run npm test *");
    expect((await tollgate("explain", "npm test")).code).toBe(2);
  });

  test("stay if one id is wrong", async () => {
    const { id } = await withApproval();
    expect((await tollgate("approvals", "revoke", id, "nope")).code).toBe(1);
    expect((await tollgate("approvals", "--json")).json()).toHaveLength(1);
  });

  test("in a damaged file are reported, by doctor too", async () => {
    const { agentDir } = await withApproval();
    writeFileSync(join(agentDir, "extensions/pi-tollgate/approvals.json"), "{");
    expect(await tollgate("approvals")).toMatchObject({ code: 1, err: expect.stringContaining("not valid JSON") });
    expect(await tollgate("doctor")).toMatchObject({ code: 1, out: expect.stringContaining("not valid JSON") });
  });
});
