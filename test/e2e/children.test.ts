import { execSync } from "node:child_process";
import { join } from "node:path";
import { expect, test } from "vitest";
import { extension } from "../routes/stand-ins.ts";
import { call, PACKAGE, workspace } from "../support/pi.ts";

const ALLOW_ALL = { permission: { "*": "allow" }, yoloMode: true };
const agent = (...lines) => ["---", ...lines, "---", "Help."].join("\r\n");

/** pi-subagents, whose tools answer with what is registered at that moment. */
function withPiSubagents(pi, first = "") {
  const write = (name, content) => pi.write(`../pi-subagents/${name}`, content);
  const exports = { "./required-child-extensions": "./bundle/required.js" };
  write("package.json", { name: "pi-subagents", type: "module", exports });
  write(
    "bundle/required.js",
    `export function registerRequiredChildExtensions(given) {
      if (globalThis.required) throw new Error("already registered");
      globalThis.required = given;
      return { dispose: () => delete globalThis.required };
    }`,
  );
  write("agents/codex.md", agent("name: codex-exec", "aliases: cx", "runner:", "  type: external-cli"));
  write("agents/scout.md", agent("name: scout", "description: Not external", "extensions:"));
  const tools = `for (const name of ["subagent", "subagent_launch"]) tool(name, () => JSON.stringify(globalThis.required));`;
  return [write("bundle/index.js", extension(first + tools))];
}

/** For each call, what its one dialog says, or else its result. */
async function outcomes(pi, calls, options) {
  const { events } = await pi.rpc(calls, { answer: () => "Yes", ...options });
  const seen = [];
  for (const { type, method, title, result } of events) {
    if (type === "tool_execution_start") seen.push([]);
    if (method === "select") seen.at(-1).push(title.replace(/\s+/g, " "));
    if (type === "tool_execution_end") seen.at(-1).push(result.content[0].text);
  }
  return seen;
}

const asks = (why) => [expect.stringContaining(why), expect.any(String)];

test("pi-subagents must load the gate, and a child that cannot asks even under allow and yolo", async () => {
  const pi = workspace({ config: ALLOW_ALL });
  const [scout, external, ...rest] = await outcomes(
    pi,
    [
      call("subagent", { agent: "scout" }),
      call("subagent", { agent: "codex-exec" }),
      call("subagent", { chain: [{ parallel: [{ agent: "cx" }] }] }),
      call("subagent", { agent: "scout", options: { machine: "build" } }),
      call("subagent_launch", { agent: "codex-exec", cwd: "." }),
      call("subagent", { action: "create", agent: "mine" }),
      call("subagent", { action: "get", agent: "codex-exec" }),
    ],
    { extensions: withPiSubagents(pi) },
  );
  expect(scout.map((text) => JSON.parse(text))).toMatchObject([
    { extensions: [{ path: join(PACKAGE, "src/index.ts") }], requireForAllRunners: true },
  ]);
  expect(external).toEqual(asks("starts the agent codex-exec without this gate"));
  expect(JSON.parse(external[1]).requireForAllRunners).toBe(false);
  expect(rest).toEqual([
    asks("another program than Pi"),
    asks("another machine"),
    asks("another program than Pi"),
    asks("configures an agent"),
    [expect.any(String)],
  ]);
});

test("a launch asks if another extension holds the registration, and no stops it", async () => {
  const pi = workspace();
  const extensions = withPiSubagents(pi, "globalThis.required = {};");
  expect(await outcomes(pi, [call("subagent", { agent: "scout" })], { extensions, answer: () => "No" })).toEqual([
    [expect.stringContaining("already registered"), expect.stringContaining("the user denied it")],
  ]);
});

const withAgentTool = (pi) => [pi.write("../agent.js", extension(`tool("Agent", (input) => JSON.stringify(input));`))];

test("an Agent keeps the gate, or asks where its file leaves the gate out", async () => {
  const pi = workspace({
    config: ALLOW_ALL,
    files: {
      ".pi/agents/a.md": agent("name: Lone Wolf", "isolated: true # no MCP"),
      ".pi/agents/bare.md": agent("extensions: false"),
      ".agents/agents/less.md": agent("exclude_extensions: [other, pi-tollgate]"),
      ".pi/agents/some.md": agent("extensions:", "  - other"),
      ".pi/agents/named.md": agent("extensions: other, pi-tollgate"),
    },
  });
  pi.write(`${pi.agentDir}/settings.json`, { packages: [PACKAGE] });
  const types = ["Explore", "named", "lone wolf", "bare", "less", "some", "misspelt"];
  const calls = types.map((type) => call("Agent", { subagent_type: type, isolated: true }));
  expect(await outcomes(pi, calls, { gate: false, extensions: withAgentTool(pi) })).toEqual([
    [expect.stringContaining('"isolated":false')],
    [expect.stringContaining('"isolated":false')],
    asks("isolated: true"),
    asks("under extensions"),
    asks("under exclude_extensions"),
    asks("under extensions"),
    asks("without this gate"),
  ]);
});

test("an Agent asks if the gate was loaded for one run only", async () => {
  const pi = workspace({ config: ALLOW_ALL });
  const calls = [call("Agent", { subagent_type: "Explore" })];
  expect(await outcomes(pi, calls, { extensions: withAgentTool(pi) })).toEqual([asks("pi install")]);
});

test("the old folder is reported only where it breaks a launch, with a command that fixes it", async () => {
  const pi = workspace();
  const extensions = withPiSubagents(pi);
  const told = async () => (await pi.rpc([], { extensions })).notices.map(({ message }) => message).join("\n");
  pi.write(`${pi.agentDir}/extensions/pi-permission-system/config.json`, { permission: { "*": "auto" } });
  expect(await told()).toBe("");
  pi.write(`${pi.agentDir}/agents/reader.md`, agent("permission:", "  write: deny"));
  const [, command] = /cannot start an agent.*\nTo fix it, run: (.*)/.exec(await told());
  execSync(command, { cwd: pi.root });
  expect(pi.exists(pi.configFile)).toBe(true);
  expect(await told()).toBe("");
});
