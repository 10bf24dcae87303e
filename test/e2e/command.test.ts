// The slash command in real Pi.

import { describe, expect, test } from "vitest";
import { openApprovals } from "../../src/authority/approvals.ts";
import { bash, workspace } from "../support/pi.ts";

const config = { permission: { "*": "auto", bash: { "mkdir *": { action: "deny", reason: "No folders." } } } };
const files = { "mark.sh": "#!/bin/sh\necho x >> marks\n" };
const MARK = [bash("./mark.sh"), "Done."];

/** Each dialog is answered with the option that holds the next of `answers`. */
function open(pi, turns = [], answers = []) {
  const answer = ({ options }) => {
    const next = answers.shift();
    return typeof next === "string" && options ? options.find((option) => option.includes(next)) : next;
  };
  const session = pi.start(turns, { answer });
  async function type(text) {
    const before = session.run.notices.length;
    await session.prompt(text);
    return session.run.notices
      .slice(before)
      .map(({ message }) => message)
      .join("\n");
  }
  const status = () => session.run.events.findLast(({ statusKey }) => statusKey === "pi-permission-system")?.statusText;
  return { ...session, type, status };
}

describe("the slash command", () => {
  test("shows the rules, a verdict and the latest decisions", async () => {
    const pi = workspace({ config, files });
    const { type, run } = open(pi, [bash("mkdir a"), ...MARK], ["No", "Recent"]);
    const shown = await type("/permission-system show");
    expect(shown).toMatch(/^permission-system: yoloMode=off, permissionReviewLog=on, debugLog=off\n/);
    expect(shown).toContain(
      `global: ${pi.configFile}\n  auto  * (the fallback)  line 3\n  deny  bash "mkdir *"  line 5`,
    );
    expect(await type("/permission-system path")).toBe(`permission-system config: ${pi.configFile}`);
    for (const typed of ["touch b; mkdir a", '"touch b; mkdir a"']) {
      expect(await type(`/tollgate explain ${typed}`)).toMatch(/^deny: .*mkdir a\n {2}deny .*Reason: No folders/s);
    }
    expect(pi.exists("b")).toBe(false);
    await type("go");
    expect(run.results[0].text).toContain("(~/.pi/agent/extensions/pi-tollgate/config.json:5)");
    expect(run.results[0].text).toMatch(/go on without it or ask the user\.\nReason: No folders\.$/);
    expect(await type("/tollgate explain cat .env")).not.toMatch(/allow read \.env/);
    expect(await type("/tollgate")).toMatch(
      /deny {2}mkdir a\n.*"mkdir \*".*\ndeny {2}\.\/mark\.sh\n +runs code.*\n +user denied$/,
    );
    expect(await type("/tollgate shwo")).toMatch(/Did you mean "show"\?\nUsage/);
  });

  test("revokes a session's approval and a saved one", async () => {
    const pi = workspace({ files });
    const answers = ["for this session"];
    const { type, run } = open(pi, [...MARK, ...MARK, ...MARK], answers);
    await type("go");
    expect(await type("/tollgate revoke s1")).toBe("Revoked: run ./mark.sh * (this session)");
    const store = openApprovals(pi.agentDir, expect.unreachable);
    await store.save([{ surface: "bash", pattern: "./mark.sh *", match: "same", risks: ["code"] }], pi.project);
    await type("go");
    answers.push("mark.sh", false, "mark.sh", true);
    expect(await type("/tollgate approvals")).toBe("Revoked: run ./mark.sh * (this project)");
    await type("go");
    expect(run.results.map(({ isError }) => isError)).toEqual([false, false, true]);
    expect(store.list()).toEqual([]);
  });

  test("an approval keeps its id when another is revoked", async () => {
    const pi = workspace({ files: { ...files, "other.sh": files["mark.sh"] } });
    const { type } = open(pi, [bash("./mark.sh; ./other.sh")], ["for this session"]);
    await type("go");
    expect(await type("/tollgate revoke s1")).toContain("Revoked: run ./mark.sh");
    expect(await type("/tollgate revoke s1")).toContain("No approval");
    expect(await type("/tollgate revoke s2")).toContain("Revoked: run ./other.sh");
  });

  test("auto-approves in sight, and never past a deny or wider than asked", async () => {
    const pi = workspace({ config, files });
    const { type, run, status } = open(pi, [bash("mkdir a"), ...MARK, ...MARK]);
    expect(await type("/permission-system:auto-approve on agent x")).toContain("Usage");
    expect(status()).toBeUndefined();
    await type("/tollgate auto-approve on");
    expect(status()).toBe("auto-approve");
    await type("go");
    await type("/permission-system:auto-approve off");
    expect(status()).toBeUndefined();
    await type("go");
    expect(run.results.map(({ isError }) => isError)).toEqual([true, false, true]);
    expect(run.dialogs).toHaveLength(1);
  });

  test("saves and resets a switch, and keeps the rest of the file", async () => {
    const text = '{\n  // mine\n  "yoloMode": false,\n  "permission": { "*": "ask" }\n}\n';
    const pi = workspace({ config: text });
    const { type, status } = open(pi, [], ["YOLO mode: off", undefined, "Debug logging"]);
    await type("/permission-system");
    expect([pi.read(pi.configFile), status()]).toEqual([text.replace("false", "true"), "yolo"]);
    await type("/permission-system reset");
    expect([pi.read(pi.configFile), status()]).toEqual([text, undefined]);
    pi.write(pi.configFile, "{ oops");
    expect(await type("/tollgate settings")).toContain("Not saved");
    expect(pi.read(pi.configFile)).toBe("{ oops");
  });
});
