import { globSync, mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { bash, call, PACKAGE, workspace } from "../support/pi.ts";

const PEER = join(PACKAGE, "node_modules/@gotgenes/pi-permission-system");
const config = {
  permission: {
    "*": "ask",
    bash: { "ls *": "allow", "rm *": { action: "deny", reason: "Keep it" } },
    read: "allow",
    write: "deny",
    path: { "*.env": "deny" },
    external_directory_read: { "/srv/*": "allow" },
    skill: { deploy: "deny" },
    mcp: { "github_*": "allow" },
    fetch_file: "allow",
  },
};

/** Runs `body` with the service at the end of the run, and gives what it returns. */
async function consume(
  body: string,
  { turns = [], setUp = "", answer = "Yes", from = join(PACKAGE, "src/api.ts"), pi = workspace({ config }) } = {},
) {
  const source = `
    import { writeFileSync } from "node:fs";
    import { getPermissionsService } from ${JSON.stringify(from)};
    export default (pi) => {
      const events = [];
      for (const name of ["ready", "ui_prompt", "decision"]) pi.events.on("permissions:" + name, (data) => events.push({ name, ...data }));
      pi.on("session_start", () => { const service = getPermissionsService(); ${setUp} });
      pi.on("agent_end", (_event, ctx) => {
        const service = getPermissionsService();
        writeFileSync("out.json", JSON.stringify((() => { ${body} })()));
      });
    };`;
  const extensions = [pi.write("../consumer.ts", source)];
  const run = await pi.rpc(turns, {
    extensions,
    answer: ({ options }) => options?.find((each) => each.startsWith(answer)),
  });
  return { ...run, out: JSON.parse(pi.read("out.json")) };
}

test("checkPermission answers for one surface, approvals included", async () => {
  const rows = [
    [["bash", "ls -l"], { state: "allow", source: "bash", origin: "global", matchedPattern: "ls *", command: "ls -l" }],
    [["bash", "ls && /bin/rm x"], { state: "deny", reason: "Keep it" }],
    [["bash", "ls .env"], { state: "allow" }],
    [["bash", "node --test"], { state: "allow", source: "session", origin: "session" }],
    [["bash"], { state: "ask" }],
    [["read", ".env"], { state: "allow", source: "tool" }],
    [["path", "a/.env"], { state: "deny", source: "special", matchedPattern: "*.env" }],
    [["path", "a.txt"], { state: "allow" }],
    [["external_directory_read", "/srv/a"], { state: "allow" }],
    [["external_directory", "/srv/a"], { state: "ask" }],
    [["skill", "deploy"], { state: "deny", source: "skill" }],
    [["mcp", "github:search"], { state: "allow", source: "mcp" }],
    [["other", "x"], { state: "ask", source: "default", toolName: "other" }],
  ];
  const body = `return ${JSON.stringify(rows.map(([given]) => given))}.map((given) => service.checkPermission(...given));`;
  const { out } = await consume(body, { turns: [bash("node --test")], answer: "Yes, allow" });
  expect(out).toMatchObject(rows.map(([, expected]) => expected));
});

test("the other queries, and both slots", async () => {
  const { out } = await consume(`return [
    ["read", "write", "bash"].map((tool) => service.getToolPermission(tool)),
    ["read", "write", "bash"].map((tool) => service.isToolFullyDenied(tool)),
    service.checkToolCall({ tool: "read", input: { path: ".env" } }),
    getPermissionsService(ctx.sessionManager.getSessionId()) === service,
  ];`);
  expect(out).toMatchObject([["allow", "deny", "ask"], [false, true, false], { action: "deny" }, true]);
});

test("a name can be registered once, until it is given up", async () => {
  const { out } = await consume(`
    const first = () => "first";
    const undo = service.registerToolInputFormatter("x", first);
    let error;
    try { service.registerToolInputFormatter("x", () => ""); } catch (thrown) { error = thrown.message; }
    undo();
    service.registerToolInputFormatter("x", () => "second");
    undo();
    return [error, service.getToolInputFormatter("x")({})];`);
  expect(out).toEqual(['A formatter is already registered for "x".', "second"]);
});

test("an extractor's path is judged, and a formatter's text is shown", async () => {
  const setUp = `
    for (const name of ["fetch_file", "deploy"])
      pi.registerTool({ name, label: name, description: name, parameters: { type: "object", properties: {} }, execute: async () => ({ content: [] }) });
    service.registerToolAccessExtractor("fetch_file", ({ id }) => id.concat(".env"));
    service.registerToolInputFormatter("deploy", () => "to production");`;
  const turns = [call("fetch_file", { id: "prod" }), call("fetch_file", {}), call("deploy", { id: 1 })];
  const { results, dialogs } = await consume("return 0;", { setUp, turns });
  expect(results[0].text).toContain('"*.env"');
  expect(results[1]).toMatchObject({ isError: true, text: expect.stringContaining("access extractor") });
  expect(dialogs).toMatchObject([{ title: expect.stringContaining("to production") }]);
});

test("events tell of readiness, each prompt and each decision", async () => {
  const { out } = await consume("return events;", { turns: ["ls", "rm a", "node -e 1"].map(bash) });
  const ready = { name: "ready", sessionId: expect.any(String), adjudicatesLocally: true, projectTrusted: false };
  const { requestId } = out[4];
  expect(out).toMatchObject([
    ready,
    ready,
    { name: "decision", surface: "bash", value: "ls", result: "allow", resolution: "policy_allow", origin: "global" },
    { name: "decision", result: "deny", resolution: "policy_deny", matchedPattern: "rm *", agentName: null },
    { name: "ui_prompt", surface: "bash", value: "node -e 1", forwarding: null, request: { toolName: "bash" } },
    { name: "decision", requestId, result: "allow", resolution: "user_approved" },
  ]);
  expect(requestId).toBeTypeOf("string");
});

test("a consumer that imports the peer by name gets this service, with the peer installed but not loaded", async () => {
  const pi = workspace({ config });
  mkdirSync(pi.path("../node_modules/@gotgenes"), { recursive: true });
  symlinkSync(PEER, pi.path("../node_modules/@gotgenes/pi-permission-system"));
  pi.write(join(pi.agentDir, "settings.json"), { packages: [{ source: PEER, extensions: [] }] });
  const body = `return service.checkToolCall({ tool: "bash", input: { command: "rm a" } }).action;`;
  const { out, notices } = await consume(body, { pi, from: "@gotgenes/pi-permission-system" });
  expect(out).toBe("deny");
  expect(notices).toEqual([]);
}, 60_000);

test("if the peer is loaded too, the user is told once", async () => {
  const { notices } = await workspace({ config }).rpc([bash("ls"), bash("ls")], { extensions: [PEER] });
  expect(notices.filter(({ message }) => message.includes("is loaded too"))).toHaveLength(1);
}, 60_000);

test("the log begins with the config files", async () => {
  const pi = workspace({ config });
  await pi.print([]);
  const [file] = globSync(join(pi.agentDir, "extensions/*/logs/*review.jsonl"));
  const { event, scopes } = JSON.parse(pi.read(file).split("\n")[0]);
  expect(event).toBe("config.resolved");
  expect(scopes).toContainEqual({ name: "global", path: pi.configFile, exists: true });
});
