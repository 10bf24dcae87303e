import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { bash, call, workspace } from "../support/pi.ts";
import { enter, machine, tollgate } from "./setup.ts";

const SESSIONS = "home/.pi/agent/sessions/a";
const HEADER = { type: "session", version: 3, timestamp: "2026-02-01T00:00:00Z", cwd: "{ROOT}/project" };

function entryOf(given, timestamp = "2026-02-02T00:00:00Z") {
  const { tool, input } = typeof given === "string" ? bash(given) : given;
  return {
    type: "message",
    timestamp,
    message: { role: "assistant", content: [{ type: "toolCall", name: tool, arguments: input }] },
  };
}

const linesOf = (...entries) => entries.map((entry) => `${JSON.stringify(entry)}\n`).join("");
const session = (calls) => ({ [`${SESSIONS}/1.jsonl`]: linesOf(HEADER, ...calls.map((each) => entryOf(each))) });
const thrice = (calls) => [...calls, ...calls, ...calls];
const suggested = async (...args) => (await tollgate("suggest", "--json", ...args)).json();

describe("suggest", () => {
  test.each(["auto", "ask"])("prints rules that remove as many asks as it says, under %s", async (fallback) => {
    const reads = [call("read", { path: "../outside/docs/a.md" }), call("read", { path: "../outside/docs/deep/b.md" })];
    const calls = [
      "npm test",
      "npm test -- a | tail",
      "cargo build && cargo test",
      "git status",
      "curl example.com",
      ...reads,
    ];
    machine({ "*": fallback }, { ...session(thrice(calls)), "outside/docs/a.md": "", "outside/docs/deep/b.md": "" });
    const { verdicts, removed, rules } = await suggested();
    expect(rules).toContainEqual(expect.objectContaining({ patterns: ["npm test *"], action: "allow" }));
    expect(verdicts.ask - removed).toBe(3);
    const block = /^ {2}".*^ {2}}$/ms.exec((await tollgate("suggest")).out)[0];
    writeFileSync("new.json", `{ "permission": { "*": "${fallback}",\n${block} } }`);
    const { flipped, flips } = await suggested("--config", "new.json");
    expect(flipped).toBe(removed);
    expect(new Set(flips.map(({ from, to }) => `${from} ${to}`))).toEqual(new Set(["ask allow"]));
  });

  const UNSAFE = [
    ...[
      "rm -rf build",
      "rm a",
      "mv a b",
      "shred a",
      "git reset --hard",
      "git clean -fd",
      "git push",
      "git rebase main",
    ],
    ...[
      "git checkout main",
      "git read-tree HEAD",
      "npm publish",
      "npm install",
      "npm run deploy",
      "make clean",
      "make",
    ],
    ...["terraform destroy", "./scripts/drop-db.sh", "docker run x", "sudo make test", "kill 1", "curl example.com"],
    ...[
      "python3 -c 'print(1)'",
      "python3 - <<E\n1\nE",
      "node -e 1",
      "uv run python",
      "bash -s < a",
      "someinterpreter a.x",
    ],
    ...[
      "python3 /tmp/a.py",
      "./a\\*",
      "cat .env",
      "printenv",
      "cat ~/.config/gh/a",
      "cat /etc/hostname",
      "touch ../outside/a",
    ],
    ...["pnpm tsx a.ts", "python -m IPython", "python -m cProfile a.py", "php artisan tinker", "stack ghci", "vim a"],
    ...["npx rimraf a.js", "npm run cleanAll", "npm run predeploy", "npm run dropdb", "python manage.py flush"],
    ...["hg revert a", "jj abandon", "sqlite3 test", "cmake --build b", "npx concurrently a", "git merge test"],
    call("mcp__db__delete_rows", {}),
    call("mcp__db__query", {}),
    call("write", { path: ".pi/settings.json", content: "" }),
  ];
  test.each(["auto", "ask"])("allows nothing destructive, secret or open-ended, under %s", async (fallback) => {
    machine({ "*": fallback }, { ...session(thrice(UNSAFE)), "home/.config/gh/a": "", "project/.env": "" });
    const { verdicts, rules } = await suggested("-n", "99");
    expect(verdicts.ask).toBeGreaterThan(90);
    expect(rules.filter(({ action, patterns }) => action !== "auto" || /^(rm|mv|shred) /.test(patterns[0]))).toEqual(
      [],
    );
  });

  test("proposes builds, checks and the project's scripts", async () => {
    const routine = ["cargo clippy", "python -m pytest", "npx vitest", "npm run gen:types", "node tools/gen.js"];
    machine({ "*": "auto" }, session(thrice(routine)));
    expect((await suggested()).rules.map(({ patterns }) => patterns[0])).toEqual(routine.map((each) => `${each} *`));
  });

  test("refuses a day that does not exist", async () => {
    machine();
    expect(await tollgate("suggest", "--since", "2026-02-31")).toMatchObject({ code: 1, out: "" });
    expect((await tollgate("suggest", "--since", "2026-02-28T10:00")).code).toBe(0);
  });

  test("leaves alone what a rule asks for by name, and what came up once", async () => {
    machine({ "*": "auto", bash: { "npm test *": "ask" } }, session([...thrice(["npm test"]), "cargo test"]));
    expect(await suggested()).toMatchObject({ verdicts: { ask: 4 }, rules: [] });
  });

  test("shows what a stricter config would flip, with the rule", async () => {
    machine(undefined, {
      ...session(["ls", "git log", "git log -1"]),
      "project/new.json": { permission: { "*": "auto", bash: { "git *": "deny" } } },
    });
    const { out } = await tollgate("suggest", "--config", "new.json");
    expect(out).toMatch(
      /would flip 2 of 3 verdicts.\n\nallow → deny: 2 calls, by the bash rule "git \*" .*\n {2}such as: git log\n/,
    );
  });

  test("counts and skips what is damaged, and reads on", async () => {
    const { root } = machine(undefined, { [`${SESSIONS}/other.jsonl`]: "no session\n" });
    const good = JSON.stringify(entryOf("ls"));
    const long = JSON.stringify(entryOf(call("write", { path: "a", content: "é".repeat(2e6) })));
    const lines = [
      `\uFEFF${JSON.stringify({ ...HEADER, cwd: `${root}/project` })}`,
      good,
      good.slice(0, -9),
      '{"type":"mess',
      "",
      long,
      "x".repeat(40e6),
      good,
    ];
    writeFileSync(join(root, SESSIONS, "1.jsonl"), lines.join("\r\n"));
    expect(await suggested()).toMatchObject({ sessions: 1, damagedLines: 3, skippedFiles: 1, verdicts: { allow: 3 } });
  });

  test("counts a fork's copied history once, and a script's inner calls", async () => {
    const fork = { ...HEADER, timestamp: "2026-03-01T00:00:00Z", parentSession: `{ROOT}/${SESSIONS}/1.jsonl` };
    const nestedCalls = { calls: [{ name: "bash", arguments: { command: "make" } }] };
    const result = { type: "message", timestamp: "2026-03-02T00:00:00Z", message: { role: "toolResult", nestedCalls } };
    machine(undefined, { ...session(["ls"]), [`${SESSIONS}/2.jsonl`]: linesOf(fork, entryOf("ls"), result) });
    expect((await suggested()).verdicts).toEqual({ allow: 1, ask: 1, deny: 0 });
    expect((await suggested("--since", "2026-02-20")).verdicts).toEqual({ allow: 0, ask: 1, deny: 0 });
    expect((await tollgate("suggest", "--cwd", "../outside")).out).toContain("No sessions of");
  });

  test("reads what real Pi has written", async () => {
    const pi = workspace();
    await pi.print(thrice([bash("npm test"), bash("ls")]));
    enter({ ...pi, cwd: pi.project });
    expect(await suggested()).toMatchObject({
      damagedLines: 0,
      verdicts: { allow: 3, ask: 3 },
      rules: [{ patterns: ["npm test *"], asks: 3 }],
    });
  });
});
