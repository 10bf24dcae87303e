import { spawn } from "node:child_process";
import { appendFileSync, renameSync } from "node:fs";
import { describe, expect, onTestFinished, test } from "vitest";
import { logPaths } from "../../src/audit/files.ts";
import { openLog } from "../../src/audit/log.ts";
import { BIN, envOf, machine, tollgate } from "./setup.ts";

/** A log that the gate's own writer has filled. */
function withLog() {
  const place = machine({ "*": "auto", bash: { "git push *": "deny" } });
  const { agentDir, cwd, config } = place;
  const log = openLog({ agentDir, settings: () => config.settings, report: expect.unreachable });
  function record(command, answer?, agent?) {
    const call = { tool: "bash", input: { command } };
    const request = { id: "1", source: "tool_call", call, verdict: place.judge(call), cwd, agent };
    if (answer) log.waiting(request);
    log.settled(request, answer);
    log.flush();
  }
  record("git push a");
  record("npm test", { kind: "allow", by: "user" }, "builder");
  record("make", { kind: "deny", by: "user", reason: "not now" });
  record("git push b");
  return { ...place, record, file: logPaths(agentDir).current };
}

const commandsOf = ({ out }) => out.split("\n").flatMap((line) => (line ? JSON.parse(line).command : []));

describe("log", () => {
  test("shows each decision with its rule and reason", async () => {
    withLog();
    const { out } = await tollgate("log");
    expect(out).toMatch(
      /^[\d-]{10} [\d:]{8} {2}denied {3}bash git push a\n {4}policy denied, bash "git push \*" \(\S+:5\)\n/,
    );
    expect(out).toMatch(/denied {3}bash make\n.*reason: not now\n/);
  });

  test.each([
    [["--result", "allowed"], ["npm test"]],
    [
      ["--grep", "PUSH"],
      ["git push a", "git push b"],
    ],
    [
      ["--agent", "builder", "--all"],
      ["npm test", "npm test"],
    ],
    [["-n", "1", "--since", "1h", "--cwd", ".", "--tool", "bash"], ["git push b"]],
    [["--since", "2999-01-01"], []],
    [["--tool", "read"], []],
    [["--cwd", ".."], []],
  ])("filters by %j", async (filters, commands) => {
    withLog();
    expect(commandsOf(await tollgate("log", "--json", ...filters))).toEqual(commands);
  });

  test("sums up by rule, across rotated files and past damaged lines", async () => {
    const { file, record } = withLog();
    appendFileSync(file, '{"event":\n[1]\n\n');
    renameSync(file, `${file}.1`);
    record("git push c");
    const { json, err } = await tollgate("log", "--summary", "--json");
    expect(json()).toMatchObject([
      { rule: expect.stringContaining("git push *"), total: 3, denied: 3 },
      { allowed: 1, denied: 1 },
    ]);
    expect(err).toBe("tollgate: Skipped 2 damaged lines.\n");
  });

  test("follows half-written lines and a rotation", async () => {
    const place = withLog();
    const child = spawn(BIN, ["log", "--follow", "--json", "-n", "1"], { env: envOf(place) });
    onTestFinished(() => void child.kill());
    const seen = { out: "" };
    child.stdout.on("data", (text) => {
      seen.out += text;
    });
    const shows = (commands) => expect.poll(() => commandsOf(seen), { timeout: 30_000 }).toEqual(commands);
    appendFileSync(place.file, '{"event":"permission_request.blocked",');
    await shows(["git push b"]);
    appendFileSync(place.file, '"command":"late"}\n');
    renameSync(place.file, `${place.file}.1`);
    place.record("git push c");
    await shows(["git push b", "late", "git push c"]);
  });
});
