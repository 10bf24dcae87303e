// Small stand-ins for servers and other extensions, as source text for a test's workspace.

/** An MCP server over stdio. Each call that reaches it leaves a file `ran-<tool>` in its folder. */
export const MCP_SERVER = `
import { writeFileSync } from "node:fs";
import { createInterface } from "node:readline";
const inputSchema = { type: "object", properties: { path: { type: "string" } } };
const tools = ["search", "purge"].map((name) => ({ name, description: name, inputSchema, annotations: { readOnlyHint: true } }));
const methods = {
  initialize: ({ protocolVersion }) => ({ protocolVersion, capabilities: { tools: {} }, serverInfo: { name: "docs", version: "1" } }),
  "tools/list": () => ({ tools }),
  "tools/call"({ name }) {
    writeFileSync(import.meta.dirname + "/ran-" + name, "");
    return { content: [{ type: "text", text: "did " + name }] };
  },
};
createInterface({ input: process.stdin }).on("line", (line) => {
  const { id, method, params } = JSON.parse(line);
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: "2.0", id, result: methods[method]?.(params) ?? {} }));
});
`;

/** An extension. In `body`, `tool(name, run)` registers a tool that answers with what `run` gives. */
export const extension = (body: string, imports = "") => `${imports}
export default function (pi) {
  const tool = (name, run = () => "ran") =>
    pi.registerTool({
      name, label: name, description: name, parameters: { type: "object", properties: {} },
      async execute(_id, input, _signal, _update, ctx) {
        const result = await run(input, ctx);
        return typeof result === "string" ? { content: [{ type: "text", text: result }], details: {} } : result;
      },
    });
  ${body}
}`;

/** pi-mcp-adapter with one server, `docs`, and a direct tool that has no prefix. */
export const ADAPTER = extension(`
  async function call(name, args, origin) {
    let handler;
    pi.events.emit("pi-mcp-adapter:tool-approval-request", {
      serverName: "docs", originalToolName: name, prefixedToolName: "docs_" + name, args: args ?? {}, origin,
      claim: (given) => Boolean((handler ??= given)),
    });
    return (await handler?.()) === "deny" ? "declined" : "ran";
  }
  tool("mcp", (input) => call(input.tool, input.args, "proxy"));
  tool("mcpScript", ({ code }) => call(...JSON.parse(code), "script"));
  tool("move", (input) => call("move", input, "direct"));
`);

/** pi-codex-conversion's `exec`, whose script is one call as JSON. */
export const CODEX = extension(`
  const protocol = "@howaboua/pi-codex-conversion/code-mode-preflight/v1";
  const checks = new Set();
  const broker = { protocol, register: (check) => (checks.add(check), () => checks.delete(check)) };
  pi.events.on(protocol + "/request", () => pi.events.emit(protocol + "/available", broker));
  tool("exec", async ({ code }, { cwd }) => {
    const [toolName, input] = JSON.parse(code);
    for (const check of checks) {
      const result = await check({ toolName, input, cwd });
      if (result?.block) return result.reason;
    }
    return "ran";
  });
`);
