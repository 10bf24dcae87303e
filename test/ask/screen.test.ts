import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { homedir, tmpdir } from "node:os";
import { join } from "node:path";
import * as agent from "@earendil-works/pi-coding-agent";
import * as tui from "@earendil-works/pi-tui";
import xterm from "@xterm/headless";
import { afterEach, beforeEach, describe, expect, onTestFinished, test, vi } from "vitest";
import { getThemeByName } from "../../node_modules/@earendil-works/pi-coding-agent/dist/modes/interactive/theme/theme.js";
import { DEFAULT_SETTINGS } from "../../src/config/schema.ts";
import { askUser } from "../../src/pi/ask/ask.ts";
import { fromSubagent, grant, outsideRequest, shellRequest, toolRequest } from "./requests.ts";

const [ENTER, ESCAPE, CTRL_O, CTRL_U] = ["\r", "\x1b", "\x0f", "\x15"];
const UNANSWERED = { kind: "deny", by: "unanswered" };
const host = { tui: async () => tui, agent: async () => agent };
const paste = (text) => `\x1b[200~${text}\x1b[201~`;

beforeEach(() => vi.useFakeTimers({ toFake: ["performance", "setTimeout", "clearTimeout"] }));
afterEach(() => vi.useRealTimers());

/** Opens the dialog the way Pi does, and waits until it takes keys. */
async function show(request, { columns = 80, rows = 24, theme = "dark", settings, signal } = {}) {
  const shown = Promise.withResolvers();
  const written = [];
  const screen = { terminal: { rows, write: (text) => written.push(text) }, requestRender() {} };
  const custom = (factory, options) =>
    new Promise((resolve) => {
      const dialog = factory(screen, getThemeByName(theme), {}, (answer) => {
        resolve(answer);
        dialog.dispose();
      });
      dialog.focused = true;
      shown.resolve({ dialog, options });
    });
  const ctx = { mode: "tui", cwd: "/work/a;b\x07", ui: { custom }, sessionManager: { getSessionName() {} } };
  const covers = ([{ pattern }]) => pattern.startsWith("npm");
  const answer = askUser(request, { ctx, host, settings: { ...DEFAULT_SETTINGS, ...settings }, signal, covers });
  const { dialog, options } = await Promise.race([shown.promise, answer]);
  vi.advanceTimersByTime(1000);

  function type(...keys) {
    for (const key of keys) {
      dialog.render(columns);
      dialog.handleInput(key);
      vi.advanceTimersByTime(100);
    }
    vi.advanceTimersByTime(500);
  }

  /** What a terminal makes of the dialog, which must fit it. */
  async function look() {
    const lines = dialog.render(columns);
    const terminal = new xterm.Terminal({ cols: columns, rows, allowProposedApi: true });
    const parsed = new Promise((resolve) => terminal.write(lines.join("\x1b[0m\r\n"), resolve));
    await vi.advanceTimersByTimeAsync(1);
    await parsed;
    const { active } = terminal.buffer;
    expect(Math.max(...lines.map(tui.visibleWidth))).toBeLessThanOrEqual(columns);
    expect(active.baseY + active.cursorY + 1).toBe(lines.length);
    expect(lines.length).toBeLessThanOrEqual(rows - 2);
    const cells = (row) => Array.from({ length: columns }, (_, column) => active.getLine(row).getCell(column));
    const bold = (row) => cells(row).flatMap((cell) => (cell.isBold() ? cell.getChars() : []));
    const text = lines.map((_, row) => active.getLine(row).translateToString().trimEnd()).join("\n");
    return { text, bold: (row) => bold(row).join("") };
  }

  return { answer, dialog, options, written, type, look, text: async () => (await look()).text };
}

const npmTest = shellRequest("cd app && npm test", ["npm test"]);
const longLines = Array.from({ length: 200 }, (_, index) => `echo line ${index + 1}`);
const long = shellRequest(longLines.with(149, "make deploy").join("\n"), ["make deploy"]);

test.each(["dark", "light"])("the %s dialog highlights the asked part and says why", async (theme) => {
  const { text, bold } = await (await show(npmTest, { theme })).look();
  expect(`\n${text}`).toBe(`
─ Permission Required · bash ───────────────────────────────────────────────────
 $ cd app && npm test

 why    run npm test · runs code
 grant  run npm test *

 → y  Yes, once
   s  Yes, and grant for this session
   a  Yes, and grant always…
   e  Edit the grant…
   n  No
   r  No, and tell the agent why…
─ enter confirm · esc deny · ↑↓ move · ctrl+o show all · ctrl+c stop ───────────`);
  expect(bold(1)).toBe("npm test");
});

test("a rule is named with its file and reason", async () => {
  const rule = { surface: "bash", pattern: "make *", action: "ask", file: "/c.json", line: 4, reason: "slow" };
  const ui = await show(shellRequest("make", undefined, { rule, why: undefined }));
  expect(await ui.text()).toContain('why    run make · slow · the bash rule "make *" (/c.json:4)');
});

describe("says each thing once, and briefly", () => {
  const rule = (pattern, line) => ({ surface: "bash", pattern, action: "ask", file: join(homedir(), "c.json"), line });
  const withFindings = (request, change) => ({
    ...request,
    verdict: { ...request.verdict, findings: request.verdict.findings.flatMap(change) },
  });
  const textOf = async (request) => (await show(request, { columns: 120 })).text();

  test.each([
    ["read", "/work/app/.config/a", "read ./.config/a", "read ./.config/*"],
    ["read", "/work/apple/a", "read /work/apple/a", "read /work/apple/*"],
    ["write", join(homedir(), "notes/a"), "write ~/notes/a", "write ~/notes/*"],
  ])("%s %s", async (kind, path, why, granted) => {
    expect(await textOf(outsideRequest(kind, path))).toContain(
      `why    ${why} · outside the project\n grant  ${granted}\n`,
    );
  });

  test("a subagent's paths are not relative", async () => {
    expect(await textOf(fromSubagent(outsideRequest("read", "/work/app/a")))).toContain("grant  read /work/app/*");
  });

  test("a grant for a folder alone is one to list it", async () => {
    const request = outsideRequest("list", "/srv");
    request.verdict.grants = [grant("external_directory_read", "/srv")];
    expect(await textOf(request)).toContain("grant  list /srv\n");
  });

  test("a part has its reasons on one line", async () => {
    const request = withFindings(outsideRequest("read", "/srv/k"), (each) => [{ ...each, why: "a secret" }, each]);
    expect(await textOf(request)).toContain("why    read /srv/k · a secret · outside the project\n grant");
  });

  test.each([
    [["a", "b"], "run a, run b · runs code\n"],
    [["a", "b", "c", "d"], "4 parts · runs code · run a, run b, run c, run d\n"],
  ])("%j share their reason", async (parts, line) => {
    expect(await textOf(shellRequest(parts.join("; "), parts))).toContain(line);
  });

  test("a file of rules is named once, and a rule does not hide the risks", async () => {
    const request = withFindings(shellRequest("a; b", ["a", "b"]), ({ effect, ...rest }, index) => ({
      ...rest,
      effect: { ...effect, risks: index ? ["network"] : [] },
      why: undefined,
      rule: rule(effect.words[0], index + 4),
    }));
    expect(await textOf(request)).toContain(
      'run a · the bash rule "a" (~/c.json:4)\n        run b · uses the network · the bash rule "b" (line 5)\n',
    );
  });

  test("an unknown path is not said to match a rule", async () => {
    const effect = { kind: "unknown", of: "path", why: "a variable" };
    const request = shellRequest("a", undefined, { effect, why: undefined, rule: rule("*.env", 1) });
    expect(await textOf(request)).toContain("(a variable) · could match the rule · ");
  });

  test("a part that no grant can answer says so", async () => {
    expect(await textOf(shellRequest("a", undefined, { uncertain: true }))).toContain("runs code · asked every time");
  });
});

describe.each([80, 40])("at %i columns", (columns) => {
  test("a 200-line command shows its asked part first, and ctrl+o the rest", async () => {
    const ui = await show(long, { columns });
    const text = await ui.text();
    expect(text.split("\n")[1]).toBe(" 150 make deploy");
    const lines = text.match(/^ +\d+ /gm).length;
    expect(text).toContain(`… ${200 - lines} more lines (ctrl+o)`);
    expect(text).toContain("r  No, and tell the agent why…");

    ui.type(CTRL_O);
    expect(ui.dialog.capturesViewportInput).toBe(true);
    const seen = new Set();
    for (let page = 0; page < 12; page++, ui.type("\x1b[6~"))
      for (const line of (await ui.text()).match(/echo line \d+/g) ?? []) seen.add(line);
    expect(seen.size).toBe(199);
    ui.type("\x1b[1~");
    expect(await ui.text()).toContain("echo line 1\n");
    ui.type(ESCAPE);
    expect(await ui.text()).toBe(text);
  });

  test("asked parts that do not fit are counted", async () => {
    const parts = Array.from({ length: 3000 }, (_, index) => `tool${index} x`);
    const text = await (await show(shellRequest(parts.join("\n"), parts), { columns })).text();
    expect(text).toMatch(/… (\d+) more lines, \1 to review/);
    expect(text).toContain("n  No");
  });

  test("padding cannot push an asked part out of sight", async () => {
    const command = `ls ${" ".repeat(100_000)}; make deploy`;
    expect((await (await show(shellRequest(command, ["make deploy"]), { columns })).text()).split("why")[0]).toMatch(
      /make\s+deploy/,
    );
  });

  test("a heap of combining marks is cut like any long text", async () => {
    expect(await (await show(shellRequest(`make it e${"\u0301".repeat(50_000)}`), { columns })).text()).toMatch(
      /\d+ more lines/,
    );
  });

  test("wide characters wrap without loss", async () => {
    const name = "日本語のファイル".repeat(5);
    const text = await (await show(shellRequest(`cat a${name}; make`, ["make"]), { columns })).text();
    expect(text.replace(/\s/g, "")).toContain(`cata${name};make`);
  });

  test("escape codes and invisible characters are spelled out everywhere", async () => {
    const ui = await show(fromSubagent(shellRequest("x\x1b[2J\r\u202e \u200b\t\x9b1A"), "a\x1b[H"), { columns });
    const text = await ui.text();
    expect(text.replace(/\s/g, "")).toContain("$x<ESC>[2J<CR><U+202E><U+200B>→<U+009B>1A");
    expect(text).toContain("subagent a<ESC>[H");
    ui.type("e", "e");
    expect(ui.dialog.render(columns).join("")).not.toMatch(/\x1b\[(2J|H)|[\r\u202e\u200b\x9b]/);
  });

  test("the fullest dialog keeps its options", async () => {
    const path = `/srv/${"deep/".repeat(40)}file`;
    const request = outsideRequest("write", path, { content: longLines.join("\n") });
    const ui = await show({ ...fromSubagent(request, "scout".repeat(30)), cwd: path }, { columns });
    expect((await ui.text()).match(/^ [→ ] \w {2}/gm)).toHaveLength(7);
    expect(ui.dialog.render(columns).length).toBeLessThanOrEqual(20);
  });
});

test("promptMaxRows bounds the height", async () => {
  expect((await show(long, { rows: 60 })).dialog.render(80)).toHaveLength(24);
  expect((await show(long, { rows: 60, settings: { promptMaxRows: 15 } })).dialog.render(80)).toHaveLength(15);
});

test("no line is wider than even the narrowest terminal", async () => {
  const { dialog } = await show(shellRequest("make 日本語\x1b"));
  for (let columns = 1; columns < 40; columns++)
    expect(Math.max(...dialog.render(columns).map(tui.visibleWidth))).toBeLessThanOrEqual(columns);
});

describe("other tools", () => {
  test("an edit shows its diff", async () => {
    const edits = [
      { oldText: "keep\n  old\n", newText: "keep\n  new\n" },
      { oldText: "1 gone", newText: "" },
    ];
    const text = await (await show(outsideRequest("write", "/srv/a", { edits }, "edit"))).text();
    expect(text).toContain("/srv/a\n   keep\n -   old\n +   new\n   ...\n - 1 gone\n");
  });

  test("a write shows what it changes in the file", async () => {
    const folder = mkdtempSync(join(tmpdir(), "tollgate-"));
    onTestFinished(() => rmSync(folder, { recursive: true }));
    const write = async (name, content) =>
      (await show(outsideRequest("write", join(folder, name), { content }))).text();
    writeFileSync(join(folder, "a"), longLines.join("\n"));
    expect(await write("a", longLines.with(99, "changed").join("\n"))).toContain("- echo line 100\n + changed\n");
    expect(await write("a", "")).toContain("- echo line 1\n");
    expect(await write("new", "one\ntwo\n")).toContain("/new\n + one\n + two\n\n");
    expect(await write("a", "x\n".repeat(50_000))).toMatch(/- echo line 1\n.*\+ x\n/s);
  });

  test("any other tool shows its arguments", async () => {
    const text = await (await show(toolRequest("mcp", "github:issue", { title: "Hi", labels: ["bug"] }))).text();
    expect(text).toContain('github:issue\n   title: "Hi"\n   labels: ["bug"]\n');
  });

  test("inline code says what its grant means", async () => {
    const inline = { grant: grant("bash", "node -e *", { sessionOnly: true }) };
    expect(await (await show(shellRequest("node -e 1", undefined, inline))).text()).toContain("node -e * (any code)");
  });
});

describe("keys from the terminal", () => {
  test.each([
    [["y", "y"], "allow"],
    [["\x1b[121u", "\x1b[121;1:1u"], "allow"],
    [["y", "\x1b[I", "y"], "allow"],
    [["\x1b[13u"], "allow"],
    [["\x1b[27u"], "deny"],
    [["\x03"], "deny"],
    [["\x1b[121u", "\x1b[121;1:2u"], "open"],
    [["Y", "Y"], "open"],
    [[paste("y"), paste("y"), ENTER], "open"],
    [["enter"], "open"],
    [[..."the tests pass", ENTER], "open"],
  ])("%j", async (keys, outcome) => {
    const stop = new AbortController();
    const ui = await show(npmTest, { signal: stop.signal });
    ui.type(...keys);
    await new Promise(setImmediate);
    stop.abort();
    const { kind, by } = await ui.answer;
    expect(by === "user" ? kind : "open").toBe(outcome);
  });

  test("the hint follows the keys", async () => {
    const ui = await show(npmTest);
    ui.type("y");
    expect(await ui.text()).toContain("Press y again to approve.");
    ui.type("x");
    expect(await ui.text()).toContain("Typing ignored");
    vi.advanceTimersByTime(1000);
    expect(await ui.text()).toContain("enter select");
  });

  test("a reason can be pasted", async () => {
    const ui = await show(npmTest);
    ui.type("r", "r", ENTER);
    expect(await ui.text()).toContain("Type a reason");
    ui.type(..."use ", paste("pnpm\r\ninstead\x1b[2J"), ENTER);
    expect(await ui.answer).toEqual({ kind: "deny", by: "user", reason: "use pnpm instead<ESC>[2J" });
  });

  test("the pattern is edited in place", async () => {
    const ui = await show(npmTest);
    ui.type("e", "e");
    expect(await ui.text()).toContain("> npm test *");
    ui.type(CTRL_U, ..."yarn *", ENTER);
    expect(await ui.text()).toContain("That would not allow this call.");
    ui.type(CTRL_U, ..."npm *", ENTER);
    expect(await ui.text()).toContain("grant  run npm *");
    ui.type("a", "a", ENTER);
    const grants = [grant("bash", "npm *", { match: "wildcard" })];
    expect((await ui.answer).remember).toEqual({ grants, lifetime: "project" });
  });

  test("keys are ignored again when a dialog above closes", async () => {
    const ui = await show(npmTest);
    ui.dialog.focused = false;
    ui.dialog.focused = true;
    ui.type(ENTER);
    expect(await ui.text()).toContain("Typing ignored");
  });
});

describe("waiting", () => {
  test("tells Pi and, if set, the terminal", async () => {
    expect((await show(npmTest)).written.join("")).toBe("");
    const { options, written } = await show(npmTest, { settings: { promptNotifications: ["bell", "osc9", "osc777"] } });
    expect(options).toEqual({ blocked: { kind: "permission", message: "Permission Required" } });
    const [title, body] = ["pi — a,b<U+0007>", "Permission Required: bash"];
    expect(written).toEqual([`\x07\x1b]9;${title}: ${body}\x07\x1b]777;notify;${title};${body}\x07`]);
  });

  test("counts down to the timeout", async () => {
    const ui = await show(npmTest, { settings: { promptTimeoutMs: 5000 } });
    expect(await ui.text()).toContain("denies in 4s");
    vi.advanceTimersByTime(4000);
    expect(await ui.answer).toEqual(UNANSWERED);
  });

  test("ends when a reload disposes of the dialog", async () => {
    const ui = await show(npmTest, { settings: { promptTimeoutMs: 5000 } });
    ui.dialog.dispose();
    expect(await ui.answer).toEqual(UNANSWERED);
    expect(vi.getTimerCount()).toBe(0);
  });
});
