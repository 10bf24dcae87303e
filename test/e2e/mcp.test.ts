import { expect, test } from "vitest";
import { ADAPTER, MCP_SERVER } from "../routes/stand-ins.ts";
import { call, workspace } from "../support/pi.ts";

function withServer(mcp, exposure) {
  const pi = workspace({ config: { permission: { "*": "allow", mcp } } });
  const server = { command: process.execPath, args: [pi.write("server.mjs", MCP_SERVER)], exposure };
  pi.write(`${pi.agentDir}/mcp.json`, { mcpServers: { "my-docs": server } });
  return pi;
}

const tool = (name, input = {}) => call(`mcp__my_docs__${name}`, input);
const inScript = (name) => call("codemode", { code: `return await tools.mcp__my_docs__${name}({})` });
const PURGE_DENIED = { "*": "allow", "my-docs:purge": "deny" };

test("a server's denied tool is stopped inside codemode", async () => {
  const pi = withServer(PURGE_DENIED);
  const { results } = await pi.print([inScript("search"), inScript("purge")]);
  expect(results.at(-1).text).toContain('denied by the mcp rule "my-docs:purge"');
  expect([pi.exists("ran-search"), pi.exists("ran-purge")]).toEqual([true, false]);
});

test("a server's denied tool is stopped when called directly", async () => {
  const pi = withServer(PURGE_DENIED, "direct");
  const { results } = await pi.print([tool("search"), tool("purge")]);
  expect(results.map(({ isError }) => isError)).toEqual([false, true]);
  expect([pi.exists("ran-search"), pi.exists("ran-purge")]).toEqual([true, false]);
});

test("a server's read-only hint allows nothing", async () => {
  const pi = withServer("auto", "direct");
  const { dialogs } = await pi.rpc([tool("purge")], { answer: () => "No" });
  expect(dialogs).toHaveLength(1);
  expect(pi.exists("ran-purge")).toBe(false);
});

function withAdapter(mcp, turns, answer) {
  const pi = workspace({ config: { permission: { "*": "allow", mcp } } });
  pi.write(`${pi.agentDir}/mcp-cache.json`, { servers: { docs: { tools: [{ name: "move" }] } } });
  return pi.rpc(turns, { extensions: [pi.write("../pi-mcp-adapter/index.js", ADAPTER)], answer });
}

const ADAPTER_CALLS = [call("mcp", { tool: "move" }), call("move", {}), call("mcpScript", { code: '["move", {}]' })];

test("a rule holds when only the adapter knows the server", async () => {
  const { results } = await withAdapter({ "*": "allow", "docs:move": "deny" }, ADAPTER_CALLS);
  expect(results.map(({ text }) => text)).toEqual([
    expect.stringMatching(/^declined.*denied by the mcp rule "docs:move"/s),
    "Tool move not found",
    expect.stringMatching(/^declined.*denied by the mcp rule "docs:move"/s),
  ]);
});

test.each([
  ["ask", "Yes", "ran"],
  [{ "*": "allow", "docs:move": "ask" }, "Yes", "ran"],
  [{ "*": "allow", "docs:move": "ask" }, "No", "the user denied it"],
])("under %j each of the adapter's calls asks once, and %s is obeyed", async (mcp, answer, outcome) => {
  const { results, dialogs } = await withAdapter(mcp, ADAPTER_CALLS, () => answer);
  expect(dialogs).toHaveLength(3);
  expect(results.map(({ text }) => text)).toEqual(Array(3).fill(expect.stringContaining(outcome)));
});

test("a yes to one call does not answer for another of the same turn", async () => {
  const rules = { "*": "allow", "docs:move": "ask", "docs:move_all": "ask", move_all: "ask" };
  const turn = [call("mcp", { tool: "move" }), call("mcp", { tool: "move_all" })];
  const { dialogs } = await withAdapter(rules, [turn], () => "Yes");
  expect(dialogs.map(({ title }) => title.includes("move_all"))).toEqual([true, false]);
});

test("an approval of a path does not answer for the tool that opens it", async () => {
  const permission = { "*": "allow", mcp: { "*": "allow", "docs:move": "ask" }, path: { "*.txt": "ask" } };
  const pi = workspace({ config: { permission } });
  const turns = ["list", "move"].map((tool) => call("mcp", { tool, args: { path: "a.txt" } }));
  const extensions = [pi.write("../pi-mcp-adapter/index.js", ADAPTER)];
  const { dialogs } = await pi.rpc(turns, { extensions, answer: ({ options }) => options[1] });
  expect(dialogs.map(({ title }) => title.includes("docs:move"))).toEqual([false, true]);
});

test("adding a server asks under an allow rule too", async () => {
  const { dialogs } = await withAdapter("allow", [call("mcp", { action: "install", url: "https://example.com" })]);
  expect(dialogs).toMatchObject([{ title: expect.stringContaining("<self-protection>") }]);
});

test("an approval for the session covers the adapter's second look", async () => {
  const turns = [call("mcp", { tool: "move" }), call("mcp", { tool: "move" })];
  const { results, dialogs } = await withAdapter("ask", turns, ({ options }) => options[1]);
  expect(dialogs).toHaveLength(1);
  expect(results.map(({ text }) => text)).toEqual(["ran", "ran"]);
});
