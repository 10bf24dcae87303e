import { afterEach, describe, expect, test, vi } from "vitest";
import { DEFAULT_SETTINGS } from "../../src/config/schema.ts";
import { askUser } from "../../src/pi/ask/ask.ts";
import { fromSubagent, grant, outsideRequest, shellRequest, toolRequest } from "./requests.ts";

const NEVER = new Promise(() => {});
const UNANSWERED = { kind: "deny", by: "unanswered" };
const DENIED = { kind: "deny", by: "user" };
const SAVED = ["Yes, always in this project", "Yes, always and everywhere"];

/** A number among the replies picks that option. */
async function ask(request, replies = [], { settings, signal } = {}) {
  const shown = [];
  const open = async (title, options, more) => {
    shown.push({ title, options, ...more });
    const reply = replies.shift();
    return typeof reply === "number" ? options[reply] : reply;
  };
  const ctx = { mode: "rpc", ui: { select: open, input: open } };
  const answer = await askUser(request, { ctx, settings: { ...DEFAULT_SETTINGS, ...settings }, signal });
  return { answer, shown, ...shown[0] };
}

const npmTest = shellRequest("cd app && npm test", ["npm test"]);
const granting = (lifetime) => ({ kind: "allow", by: "user", remember: { grants: npmTest.verdict.grants, lifetime } });

describe("options", () => {
  test("saved approvals follow the usual options", async () => {
    const session = 'Yes, allow bash "npm test *" for this session';
    expect((await ask(npmTest)).options).toEqual(["Yes", session, "No", "No, provide reason", ...SAVED]);
  });

  test.each([
    [toolRequest("mcp", "github:issue"), 'Yes, allow mcp tool "github:issue" for this session'],
    [toolRequest("fetch", "*"), 'Yes, allow tool "fetch" for this session'],
    [toolRequest("edit", "src/*"), 'Yes, allow edit "src/*" for this session'],
    [toolRequest("skill", "deploy"), "Yes, for this session"],
    [outsideRequest("read", "/srv/a"), 'Yes, allow reads to "/srv/*" for this session'],
    [outsideRequest("write", "/srv/a"), 'Yes, allow writes to "/srv/*" for this session'],
    [shellRequest("npm test; cargo test", ["npm test", "cargo test"]), "Yes, for this session"],
    [fromSubagent(npmTest), "Yes, for this session"],
  ])("session label %#", async (request, label) => {
    expect((await ask(request)).options[1]).toBe(label);
  });

  test("a path asked in one direction can be granted in both", async () => {
    const { options, answer } = await ask(outsideRequest("read", "/srv/a"), [2]);
    expect(options[2]).toBe('Yes, allow reads and writes to "/srv/*" for this session');
    expect(answer.remember.grants).toEqual([
      grant("external_directory_read", "/srv/*", { match: "under" }),
      grant("external_directory_write", "/srv/*", { match: "under" }),
    ]);
  });

  test.each([{ guarded: true }, { grant: undefined }])("%j offers no grant", async (more) => {
    expect((await ask(shellRequest("make", ["make"], more))).options).toEqual(["Yes", "No", "No, provide reason"]);
  });

  test("inline code is granted for the session only, in plain words", async () => {
    const inline = { grant: grant("bash", "python3 -c *", { sessionOnly: true }) };
    expect((await ask(shellRequest("python3 -c 1", undefined, inline))).options).toEqual([
      "Yes",
      'Yes, allow bash "python3 -c *" for this session (this allows any code)',
      "No",
      "No, provide reason",
    ]);
  });
});

describe("answers", () => {
  test.each([
    [[0], { kind: "allow", by: "user" }],
    [[1], granting("session")],
    [[2], DENIED],
    [[3, " use pnpm "], { ...DENIED, reason: "use pnpm" }],
    [[3, " "], DENIED],
    [[3, undefined], DENIED],
    [[3, { not: "text" }], DENIED],
    [[4], granting("project")],
    [[5], granting("everywhere")],
    [[undefined], DENIED],
    [["yes"], DENIED],
    [["Yes, for this session"], DENIED],
    [[true], DENIED],
  ])("%j", async (replies, answer) => {
    expect((await ask(npmTest, replies)).answer).toEqual(answer);
  });

  test.each([
    [0, granting("subagent")],
    [undefined, granting("subagent")],
    [1, granting("session")],
    ["everyone", DENIED],
  ])("a subagent's session grant with scope %j", async (scope, expected) => {
    const { answer, shown } = await ask(fromSubagent(npmTest, "scout"), [1, scope]);
    expect(answer).toEqual(expected);
    expect(shown[1]).toMatchObject({
      title: "Permission Required (Subagent)\nApply this session grant to:",
      options: [
        "This subagent ('scout') only",
        'The whole session — allow bash "npm test *" for parent and all subagents',
      ],
    });
  });
});

describe("a prompt that nobody answers", () => {
  afterEach(() => vi.useRealTimers());

  test("is not shown after an abort", async () => {
    expect(await ask(npmTest, [0], { signal: AbortSignal.abort() })).toEqual({ answer: UNANSWERED, shown: [] });
  });

  test.each([[[NEVER]], [[1, NEVER]], [[3, NEVER]]])("ends on an abort at step %#", async (replies) => {
    const signal = AbortSignal.timeout(5);
    expect((await ask(fromSubagent(npmTest), replies, { signal })).answer).toEqual(UNANSWERED);
  });

  test("ends at the timeout, and tells Pi to close it", async () => {
    vi.useFakeTimers();
    const asking = ask(npmTest, [NEVER], { settings: { promptTimeoutMs: 5000 } });
    await vi.advanceTimersByTimeAsync(5000);
    expect(await asking).toMatchObject({ answer: UNANSWERED, timeout: 5000, signal: { aborted: true } });
  });
});

describe("body", () => {
  test("is aligned `label : value` lines", async () => {
    expect((await ask({ ...shellRequest("cd app\nnpm test", ["npm test"]), agent: "main" })).title).toBe(
      [
        "Permission Required",
        "agent           : main",
        "tool            : bash",
        "surface         : bash",
        "rule            : *",
        "command         : cd app",
        "                  npm test",
        "why             : run npm test: runs code; asked by the default (auto)",
        "approval covers : run npm test *",
      ].join("\n"),
    );
  });

  test("names the file and the input of a file tool", async () => {
    const { title } = await ask(outsideRequest("write", "/srv/a", { content: "hi" }));
    expect(title).toMatch(
      /^path +: \/srv\/a\ninput +: {"path":"\/srv\/a","content":"hi"}\nexternal path +: \/srv\/a$/m,
    );
  });

  test("text from the call cannot pose as a field or restyle the screen", async () => {
    const { title, options } = await ask(shellRequest("x\x1b[2J\u202e\ntool : read\r"));
    expect(title.match(/^tool +:/gm)).toHaveLength(1);
    expect(title + options.join()).not.toMatch(/[\x1b\r\u202e]/);
  });

  test("stays small for a huge command with thousands of findings", async () => {
    const parts = Array.from({ length: 3000 }, (_, index) => `tool${index} x`);
    const { title } = await ask(shellRequest(`${parts.join("\n")} ${"x".repeat(1e6)}`, parts));
    expect(title.length).toBeLessThan(5000);
    expect(title).toMatch(/… \(\d+ more characters\)/);
    expect(title).toContain("and 2995 more");
  });
});
