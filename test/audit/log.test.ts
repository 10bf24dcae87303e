import { spawn } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { logPaths } from "../../src/audit/files.ts";
import { openLog } from "../../src/audit/log.ts";
import { outcomeOf } from "../../src/audit/outcome.ts";

const SOURCE = new URL("../../src/audit/log.ts", import.meta.url).href;
const SETTINGS = { permissionReviewLog: true, debugLog: false, reviewLogFieldMaxWidth: 1000 };

const linesOf = (file) => (fs.existsSync(file) ? fs.readFileSync(file, "utf8").split("\n").slice(0, -1) : []);

function setUp(changed = {}) {
  const agentDir = fs.mkdtempSync(join(tmpdir(), "log-"));
  const notices = [];
  const settings = { ...SETTINGS, ...changed };
  const log = openLog({ agentDir, settings: () => settings, report: (message) => notices.push(message) });
  onTestFinished(() => {
    log.flush();
    fs.rmSync(agentDir, { recursive: true });
  });
  const read = (stream = "review") => {
    log.flush();
    return logPaths(agentDir, stream).all.flatMap((file) => linesOf(file).map((line) => JSON.parse(line)));
  };
  const file = logPaths(agentDir).current;
  const seed = (text) => {
    fs.mkdirSync(dirname(file), { recursive: true });
    fs.writeFileSync(file, text, { mode: 0o644 });
  };
  return { agentDir, log, notices, read, file, seed };
}

function finding(action, effect, more = {}) {
  const rule = { surface: "bash", pattern: "git *", action, origin: "global", file: "config.json", line: 3 };
  return { effect, surface: "bash", action, rule, ...more };
}
const run = (...words) => ({ kind: "run", words, via: [] });

function request(action, more = {}, command = "git push", findings = [finding(action, run("git", "push"), more)]) {
  const verdict = { action, command, findings, grants: [] };
  return {
    id: "r1",
    source: "tool_call",
    toolCallId: "t1",
    call: { tool: "bash", input: { command } },
    verdict,
    cwd: "/p",
  };
}

const asked = request("ask");
const child = { ...asked, agent: "scout", subagent: { sessionId: "s2", parents: ["s1"] } };
const yes = (by, lifetime?) => ({ kind: "allow", by, remember: lifetime && { grants: [], lifetime } });
const no = (by, reason?) => ({ kind: "deny", by, reason });

test.each([
  ["blocked policy_denied rule deny policy_deny", request("deny")],
  ["auto_approved auto_approved yolo allow auto_approved", request("allow", { answeredBy: "yolo" })],
  [
    "session_approved session_approved session_approval allow session_approved",
    request("allow", { answeredBy: "grant" }),
  ],
  [
    "infrastructure_auto_allowed infrastructure_auto_allowed infrastructure_read allow infrastructure_auto_allowed",
    request("allow", { answeredBy: "infrastructure" }),
  ],
  ["approved approved user allow user_approved", asked, yes("user")],
  ["approved approved_for_session user allow user_approved_for_session", asked, yes("user", "project")],
  ["approved approved_for_session user allow user_approved_for_session", child, yes("user", "subagent")],
  ["approved approved_for_serving_session user allow user_approved_for_session", child, yes("user", "session")],
  ["approved approved authorizer allow authorizer_allowed", asked, yes("authorizer")],
  ["approved auto_approved auto_approve allow auto_approved", asked, yes("auto_approve")],
  ["session_approved session_approved session_approval allow session_approved", asked, yes("session_approval")],
  ["denied denied user deny user_denied", asked, no("user")],
  ["denied denied_with_reason authorizer deny authorizer_denied", asked, no("authorizer", "why")],
  ["denied confirmation_unavailable unavailable deny confirmation_unavailable", asked, no("unavailable")],
  ["denied confirmation_unavailable unanswered deny prompt_unanswered", asked, no("unanswered")],
])("logs and announces %s", (names, call, answer = undefined) => {
  const [event, resolution, kind, result, announced] = names.split(" ");
  const { log, read } = setUp();
  log.settled(call, answer);
  expect(read()[0]).toMatchObject({ event: `permission_request.${event}`, resolution, decidedBy: { kind } });
  expect(outcomeOf(call, answer).decision).toEqual({ result, resolution: announced });
});

test("a plain allow leaves no trace, except in the debug log", () => {
  const quiet = setUp();
  quiet.log.settled(request("allow"));
  quiet.log.flush();
  expect(fs.readdirSync(quiet.agentDir)).toEqual([]);
  const { log, read } = setUp({ debugLog: true, permissionReviewLog: false });
  log.settled(request("allow"));
  log.review("unwanted");
  expect(read()).toEqual([]);
  expect(read("debug")).toMatchObject([{ stream: "debug", event: "permission.decision", resolution: "policy_allow" }]);
});

test("records an aliased shell, with the strictest findings first and their number bounded", () => {
  const { log, read } = setUp();
  const findings = [...Array(30).fill(finding("allow", run("ls"))), finding("ask", run("git", "push"))];
  log.waiting({ ...request("ask", {}, "ls; git push", findings), call: { tool: "exec_command", input: {} } });
  const [line] = read();
  expect(line).toMatchObject({
    timestamp: expect.stringMatching(/^\d{4}-.*Z$/),
    extension: "pi-permission-system",
    stream: "review",
    event: "permission_request.waiting",
    requestId: "r1",
    toolName: "bash",
    invokedToolName: "exec_command",
    command: "ls; git push",
    executedUnit: "git push",
    matchedPattern: "git *",
    path: null,
    resolution: null,
    findingsOmitted: 11,
  });
  expect(line.findings[0]).toMatchObject({ value: "git push", action: "ask", rule: { file: "config.json", line: 3 } });
});

test("marks a subagent's request as forwarded", () => {
  const { log, read } = setUp();
  log.waiting(child);
  log.settled(child, no("user", "not now"));
  expect(read()).toMatchObject([
    { event: "forwarded_permission.prompted", requesterAgentName: "scout" },
    { event: "permission_request.waiting", forwarded: true, requesterSessionId: "s2" },
    { event: "permission_request.denied", denialReason: "not now" },
    { event: "forwarded_permission.denied", requestId: "r1" },
  ]);
});

test("records a failure of the gate", () => {
  const { log, read } = setUp();
  log.failed({ call: asked.call }, new TypeError("bad token=abc"));
  expect(read()).toMatchObject([
    { resolution: "gate_error", toolName: "bash", command: "git push", error: "TypeError: bad token=[redacted]" },
  ]);
});

const write = { kind: "write", path: { written: "a.txt", absolute: "/p/a.txt", real: "/p/a.txt" } };
const use = { kind: "use", surface: "other", targets: ["*"], risks: [] };

test.each([
  ["write", write, { path: "a.txt", content: "PRIVATE" }],
  ["edit", write, { path: "a.txt", edits: [{ oldText: "PRIVATE", newText: "PRIVATE" }] }],
  ["patcher", write, { file_path: "a.txt", hunks: [{ after: "PRIVATE" }] }],
  ["other", use, { to: "a.txt", a: "PRIVATE\n", b: "PRIVATE".repeat(50), headers: { Authorization: "PRIVATE" } }],
])("keeps the contents given to %s out", (tool, effect, input) => {
  const { log, read } = setUp();
  log.waiting({ ...asked, call: { tool, input }, verdict: { action: "ask", findings: [finding("ask", effect)] } });
  const [line] = read();
  expect(line.toolInputPreview).toContain("a.txt");
  expect(JSON.stringify(line)).not.toContain("PRIVATE");
});

test("keeps secrets and here-documents out of every field", () => {
  const { log, read } = setUp();
  vi.stubEnv("SERVICE_TOKEN", "PRIVATE-env");
  onTestFinished(() => vi.unstubAllEnvs());
  const command = "TOKEN=PRIVATE-1; tool $TOKEN $SERVICE_TOKEN --password 'a PRIVATE' <<EOF\nPRIVATE\nEOF";
  const words = run("tool", "PRIVATE-1", "PRIVATE-env", "--password", "a PRIVATE", "--secret=b PRIVATE", "x\nPRIVATE");
  const remember = { lifetime: "session", grants: [{ surface: "bash", pattern: command, match: "same" }] };
  log.settled(request("ask", {}, command, [finding("ask", words)]), { kind: "allow", by: "user", remember });
  const [line] = read();
  expect(line.executedUnit).toMatch(/^tool \[redacted\] \[redacted\] --password/);
  expect(JSON.stringify(line)).not.toContain("PRIVATE");
});

test("cuts values after redacting them, and text stays text", () => {
  const { log, read, file } = setUp({ reviewLogFieldMaxWidth: 12 });
  log.review("mine", { url: "x://me:hunter2hunter2@host", event: "forged", text: "a\n\x1b\x9b\u202e" });
  expect(read()).toMatchObject([{ event: "mine", url: "x://me:[reda…", text: "a\n\x1b\x9b\u202e" }]);
  expect(fs.readFileSync(file, "utf8")).not.toMatch(/[\x1b\x9b\u202e]/);
});

test("a record that cannot be read costs no other", () => {
  const { log, read } = setUp();
  log.waiting({});
  log.review("next");
  expect(read()).toMatchObject([{ fieldsLost: "TypeError" }, { event: "next" }]);
});

test("writes by itself after the call, and at once when the queue is full", async () => {
  const { log, file } = setUp();
  log.review("one");
  expect(linesOf(file)).toEqual([]);
  await vi.waitFor(() => expect(linesOf(file)).toHaveLength(1));
  for (let n = 0; n < 1001; n++) log.review("many");
  expect(linesOf(file)).toHaveLength(1001);
});

test("uses the folder of pi-permission-system only while it exists", () => {
  const { log, agentDir } = setUp();
  const name = "logs/pi-permission-system-permission-review.jsonl";
  for (const folder of ["pi-tollgate", "pi-permission-system"]) {
    log.review(folder);
    log.flush();
    expect(linesOf(join(agentDir, "extensions", folder, name))).toEqual([
      expect.stringContaining(`"event":"${folder}"`),
    ]);
    if (folder === "pi-tollgate") fs.mkdirSync(join(agentDir, "extensions/pi-permission-system"));
  }
});

test.runIf(process.platform !== "win32")("makes an old file private, and starts afresh after its torn line", () => {
  const { log, file, seed } = setUp();
  seed('{"torn');
  fs.utimesSync(file, 0, 0);
  log.review("whole");
  log.flush();
  expect(JSON.parse(linesOf(file)[1]).event).toBe("whole");
  expect(fs.statSync(file).mode & 0o777).toBe(0o600);
});

test("rotation drops the oldest file and gets past a dead process's lock", () => {
  const { log, file, seed } = setUp();
  seed("x".repeat(10_000_000));
  for (const n of [1, 2, 3, 4]) fs.writeFileSync(`${file}.${n}`, `was ${n}\n`);
  fs.mkdirSync(`${file}.lock`);
  fs.utimesSync(`${file}.lock`, 0, 0);
  log.review("fresh");
  log.flush();
  expect([2, 3, 4].flatMap((n) => linesOf(`${file}.${n}`))).toEqual(["was 1", "was 2", "was 3"]);
  expect([fs.statSync(`${file}.1`).size, linesOf(file).length]).toEqual([10_000_000, 1]);
  expect(fs.readdirSync(dirname(file))).toHaveLength(5);
});

test("a folder that cannot be made gives one notice, and logging resumes when it can", () => {
  const { log, read, notices, agentDir } = setUp();
  fs.writeFileSync(join(agentDir, "extensions"), "");
  for (const event of ["one", "two"]) {
    log.review(event);
    log.flush();
  }
  fs.rmSync(join(agentDir, "extensions"));
  log.review("three");
  expect(read()).toMatchObject([{ event: "three" }]);
  expect(notices).toEqual([expect.stringMatching(/review log cannot be written.*extensions/)]);
});

async function inProcess(agentDir, body, launcher = []) {
  const script = `const { openLog } = await import(${JSON.stringify(SOURCE)});
    const notices = [];
    const settings = () => (${JSON.stringify(SETTINGS)});
    const log = openLog({ agentDir: ${JSON.stringify(agentDir)}, settings, report: (text) => notices.push(text) });
    ${body}`;
  const [program, ...args] = [...launcher, process.execPath, "--input-type=module", "-e", script];
  return (await once(spawn(program, args, { stdio: "inherit" }), "exit"))[0];
}

test.runIf(process.platform !== "win32")("running out of room gives one notice", async () => {
  const body = `process.on("SIGXFSZ", () => {});
    for (let n = 0; n < 50; n++) { log.review("e", { pad: "x".repeat(900) }); log.flush(); }
    process.exit(10 + notices.length)`;
  expect(await inProcess(setUp().agentDir, body, ["sh", "-c", 'ulimit -f 8; exec "$@"', "sh"])).toBe(11);
});

test("six processes write whole lines across a rotation, up to their exit", { timeout: 60_000 }, async () => {
  const { agentDir, read, file, seed } = setUp();
  seed(`${JSON.stringify({ pad: "x".repeat(9_000_000) })}\n`);
  const writer = (id) => `for (let n = 0; n < 503; n++) {
      log.review("${id} " + n, { pad: "x".repeat(900) });
      if (n % 10 === 9) log.flush();
    }
    ${id % 2 ? "process.exit(0)" : ""}`;
  await Promise.all([0, 1, 2, 3, 4, 5].map((id) => inProcess(agentDir, writer(id))));
  const events = read().flatMap((line) => line.event ?? []);
  expect([events.length, new Set(events).size]).toEqual([3018, 3018]);
  expect(fs.existsSync(`${file}.1`)).toBe(true);
});
