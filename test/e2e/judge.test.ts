import { globSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { bash, call, PACKAGE, workspace } from "../support/pi.ts";

const JUDGE = join(PACKAGE, "src/judge/index.ts");
const MODEL = join(PACKAGE, "test/judge/faux-judge.ts");
const FILE = "extensions/pi-permission-model-judge/config.json";
const VALID = { provider: "judge", model: "j", instructions: "Catch mistakes.", review: "all" };
const ALLOW = { verdict: "allow" };
const DENY = { verdict: "deny", reason: "Use b instead" };
const TOKEN = `ghp_${"a1B2".repeat(9)}`;

function withJudge(settings: object | undefined, replies: unknown[], authorizerChain = ["model-judge"]) {
  const pi = workspace({ config: { authorizerChain, permission: { "*": "auto", bash: { "touch *": "ask" } } } });
  if (settings) pi.write(join(pi.agentDir, FILE), { ...VALID, ...settings });
  const env = { JUDGE_REPLIES: JSON.stringify(replies), JUDGE_REQUESTS: pi.write("../asked.jsonl", "") };
  const lines = (file: string) => pi.read(file).split("\n").filter(Boolean);
  const decisions = () =>
    globSync(join(pi.agentDir, "extensions/*/logs/*review*"))
      .flatMap(lines)
      .map((line) => JSON.parse(line))
      .filter(({ event }) => event === "model_judge.decision");
  return { pi, options: { extensions: [JUDGE, MODEL], env }, asked: () => lines(env.JUDGE_REQUESTS), decisions };
}

const touches = (count: number) => Array.from({ length: count }, (_, index) => bash(`touch f${index}`));

test("a deny stops the call with its reason, is logged and is paid for", async () => {
  const { pi, options, decisions } = withJudge({}, [DENY]);
  const { results, dialogs } = await pi.rpc([bash("touch a")], options);
  expect(results[0].text).toMatch(/model-judge denied it.*Reason: Use b instead\./s);
  expect([dialogs, pi.exists("a")]).toEqual([[], false]);
  expect(decisions()).toEqual([
    expect.objectContaining({
      ...DENY,
      requestId: expect.any(String),
      surface: "bash",
      path: null,
      matchedPattern: null,
      modelCalled: true,
      modelId: "judge/j",
      latencyMs: expect.any(Number),
      api: expect.any(String),
      toolChoice: "auto",
      deferReason: null,
    }),
  ]);
  const [session] = globSync(join(pi.agentDir, "sessions/**/*.jsonl"));
  expect(pi.read(session)).toMatch(/"kind":"model_judge","provider":"judge","model":"j"/);
});

test("an allow while that is off, a timeout, an error and nonsense each leave it to the user", async () => {
  const cases = [
    [ALLOW, "non-deny-verdict"],
    ["hang", "timeout"],
    ["error", "call-failed"],
    ["deny", "no-tool-call"],
    [[DENY, ALLOW], "no-tool-call"],
    [{ verdict: "maybe" }, "non-deny-verdict"],
    [{ verdict: "deny", reason: " " }, "non-deny-verdict"],
  ];
  const replies = cases.map(([reply]) => reply);
  const { pi, options, decisions } = withJudge({ timeoutMs: 1500 }, replies);
  const { dialogs, results } = await pi.rpc(touches(cases.length), options);
  expect(dialogs).toHaveLength(cases.length);
  expect(results.every(({ isError }) => isError)).toBe(true);
  expect(decisions()).toMatchObject(cases.map(([, deferReason]) => ({ verdict: "defer", deferReason })));
});

test("with allow on it approves, but not what was redacted or cut, or needs a person", async () => {
  const { pi, options, decisions } = withJudge({ allow: true, review: undefined }, [ALLOW, ALLOW, ALLOW, ALLOW]);
  const commands = ["touch a", `touch b # ${TOKEN}`, `touch c # ${"x".repeat(30_000)}`, "touch ../d"];
  await pi.print(commands.map(bash), options);
  expect(["a", "b", "c", "../d"].filter(pi.exists)).toEqual(["a"]);
  expect(decisions().map((each) => each.deferReason)).toEqual([null, "partial-view", "partial-view", "needs-person"]);
});

test("it sees the user's words and the effects, and no tool output, assistant text or secret", async () => {
  const { pi, options, asked } = withJudge({}, [DENY, DENY]);
  pi.write("notes.txt", "TOOL-OUTPUT");
  const relay = `export default (pi) => { let sent; pi.on("tool_result", () => {
    if (!sent) pi.sendUserMessage("RELAYED-OUTPUT", { deliverAs: "steer" });
    sent = true;
  }); };`;
  const session = pi.start(
    [
      ["ASSISTANT-TEXT", bash("cat notes.txt")],
      bash(`touch a ${TOKEN} $MY_API_KEY`),
      call("write", { path: ".env", content: "DB=plain-looking" }),
    ],
    {
      extensions: [...options.extensions, pi.write("../relay.js", relay)],
      env: { ...options.env, MY_API_KEY: "Inherited-1234567" },
    },
  );
  await session.prompt("Never touch a. DB_PASSWORD=Typed-7654321");
  const { requests } = await session.close();
  const hidden = ["TOOL-OUTPUT", "RELAYED-OUTPUT", "ASSISTANT-TEXT", TOKEN, "Typed-7654321", "plain-looking"];
  for (const text of hidden) expect(JSON.stringify(requests)).toContain(text);
  for (const text of [...hidden, "Inherited-1234567"]) expect(asked().join()).not.toContain(text);
  for (const text of ["Catch mistakes.", "Never touch a.", pi.path("a")]) expect(asked()[0]).toContain(text);
  expect(asked()[1]).toContain(pi.path(".env"));
});

test("typoPatterns picks what is reviewed", async () => {
  const { pi, options, asked, decisions } = withJudge({ typoPatterns: ["(", "/porject/"] }, [DENY]);
  const reads = ["../other/a", "../porject/a"].map((path) => call("read", { path }));
  const { dialogs, results, notices } = await pi.rpc(reads, options);
  expect([dialogs.length, asked().length]).toEqual([1, 1]);
  expect(results[1].text).toContain(DENY.reason);
  expect(decisions()).toMatchObject([{ surface: "external_directory", matchedPattern: "/porject/" }]);
  expect(notices).toMatchObject([{ message: expect.stringContaining("Invalid regular expression") }]);
});

test.each([
  [undefined, 0],
  [["porject"], 1],
])("a file of the other package, with the patterns %j, costs %i calls as it did there", async (typoPatterns, count) => {
  const { pi, options, asked } = withJudge({ review: undefined, typoPatterns }, [DENY, DENY]);
  const { dialogs } = await pi.rpc([bash("touch porject"), call("read", { path: "../porject/a" })], options);
  expect([asked().length, dialogs.length]).toEqual([count, 2 - count]);
});

test("it does nothing until the chain names it", async () => {
  const { pi, options, asked } = withJudge({}, [DENY], []);
  const { dialogs, notices } = await pi.rpc(touches(1), options);
  expect([dialogs.length, asked(), notices]).toEqual([1, [], []]);
});

test.each([
  [undefined, 'Set "provider", "model", "instructions"'],
  [{ model: "other" }, "no model judge/other"],
])("with the config %j it defers and says so once", async (settings, notice) => {
  const { pi, options } = withJudge(settings, []);
  const { dialogs, notices } = await pi.rpc(touches(2), options);
  expect(dialogs).toHaveLength(2);
  expect(notices).toMatchObject([{ message: expect.stringContaining(notice) }]);
});

test.each([
  ["--approve", true],
  ["--no-approve", false],
])("a project's file under %s", async (flag, runs) => {
  const { pi, options } = withJudge({}, [ALLOW]);
  pi.write(join(".pi", FILE), { allow: true });
  await pi.print([bash("touch a")], { ...options, args: [flag] });
  expect(pi.exists("a")).toBe(runs);
});

test("a project's file that appears in a session is not trusted", async () => {
  const { pi, options, decisions } = withJudge({}, [ALLOW]);
  const session = pi.start(["ready", bash("touch a")], options);
  await session.prompt("wait");
  pi.write(join(".pi", FILE), { allow: true });
  await session.prompt("go");
  await session.close();
  expect(decisions()).toMatchObject([{ deferReason: "non-deny-verdict" }]);
});

test.each(["before", "after"])("it steps aside for a judge that is loaded %s it", async (order) => {
  const { pi, options, asked } = withJudge({}, [DENY]);
  const other = pi.write(
    "../other.js",
    `export default (pi) => { let undo; pi.events.on("permissions:ready", ({ sessionId }) => {
      const service = globalThis[Symbol.for("@gotgenes/pi-permission-system:session-services")].get(sessionId);
      undo ??= service.registerAuthorizer("model-judge", () => ({ kind: "deny", reason: "The other judge" }));
    }); };`,
  );
  // Without the package's manifest, so that the order is the one given here.
  const gate = join(PACKAGE, "src/index.ts");
  const extensions = order === "before" ? [other, JUDGE, MODEL] : [JUDGE, MODEL, other];
  const { results, stderr } = await pi.print(touches(1), { ...options, gate, extensions });
  expect(results[0].text).toContain("The other judge");
  expect([asked(), stderr]).toEqual([[], ""]);
});

test("Pi runs as usual if the judge is loaded without the gate", async () => {
  const { pi, options } = withJudge({}, []);
  const { stderr } = await pi.print([bash("touch a")], { ...options, gate: false });
  expect([pi.exists("a"), stderr]).toEqual([true, ""]);
});
