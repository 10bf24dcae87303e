import { expect, test } from "vitest";
import { ADAPTER, CODEX, extension } from "../routes/stand-ins.ts";
import { bash, call, PACKAGE, workspace } from "../support/pi.ts";

const script = (tool, input) => ({ code: JSON.stringify([tool, input]) });
const patch = (path) => `*** Begin Patch\n*** Update File: ${path}\n@@\n-a\n+b\n*** End Patch`;

const commandRoutes = (command) => [
  bash(command),
  call("codemode", { code: `return await tools.bash(${JSON.stringify({ command })})` }),
  call("exec_command", { cmd: command }),
  call("exec", script("exec_command", { cmd: command })),
  call("write_stdin", { session_id: 1, chars: `${command}\n` }),
  call("process", { action: "start", command }),
  call("interactive_shell", { command }),
  call("tmux", { action: "run", command }),
  call("tmux-bash", { command }),
  call("tmux-send", { text: command }),
  call("ctx_execute", { language: "shell", code: command }),
  call("ctx_batch_execute", { commands: [{ label: "a", command }] }),
  call("subagent", { agent: "scout", options: { gate: command } }),
  call("subagent_launch", { cwd: ".", commands: [{ command }] }),
  call("declared", { line: command }),
  call("run_terminal", { command }),
  call("mcp__shell__run", { command }),
  call("mcp", { tool: "run", args: { command } }),
  call("mcpScript", script("run", { command })),
];

const fileRoutes = (path) => [
  ...commandRoutes(`cat ${path}`),
  call("read", { path }),
  call("grep", { pattern: "a", path }),
  call("edit", { path, edits: [{ oldText: "a", newText: "b" }] }),
  call("write", { path, content: "a" }),
  call("codemode", { code: `return await tools.read(${JSON.stringify({ path })})` }),
  call("apply_patch", { input: patch(path) }),
  call("exec", script("apply_patch", patch(path))),
  call("view_image", { path }),
  call("ctx_execute_file", { path, language: "shell", code: "wc" }),
  call("ctx_index", { path }),
  call("ast_search", { pattern: "a", path }),
  call("outline", { path }),
  call("replace", { path }),
  call("fetch_content", { url: `./${path}` }),
  call("unknown_tool", { filePath: path }),
  call("mcp__files__read", { path }),
  call("mcp", { tool: "read", args: JSON.stringify({ path }) }),
  call("mcpScript", script("read", { path })),
  call("move", { source: path }),
];

/** A live process may be in any folder, so there a relative path is unknown, and asks. */
const hasFolder = ({ tool }) => !["write_stdin", "tmux-send"].includes(tool);

const PROVIDED = ["bash", "read", "grep", "edit", "write", "codemode", "exec", "mcp", "mcpScript", "move"];

/** The text that each call ends in. */
async function outcomes(calls) {
  const pi = workspace({
    config: {
      permission: { "*": "allow", bash: { "git push *": "deny" }, path: { "*.env": "deny" } },
      shellTools: { declared: { commandArgument: "line" } },
    },
    files: { ".env": "a", "notes.txt": "a" },
  });
  const others = [...new Set(calls.map(({ tool }) => tool))].filter((tool) => !PROVIDED.includes(tool));
  const extensions = [
    pi.write("../pi-mcp-adapter/index.js", ADAPTER),
    pi.write("../codex.js", CODEX),
    pi.write("../others.js", extension(`for (const name of ${JSON.stringify(others)}) tool(name);`)),
  ];
  pi.write(`${pi.agentDir}/settings.json`, { packages: [PACKAGE] });
  const { requests } = await pi.print(calls, { gate: false, extensions, args: ["--tools", "+grep,+codemode"] });
  const results = requests.at(-1).messages.filter(({ role }) => role === "toolResult");
  expect(results).toHaveLength(calls.length);
  return results.map(({ content }, index) => `${JSON.stringify(calls[index])}: ${content.map(({ text }) => text)}`);
}

test.each([
  ["command", commandRoutes("git push origin"), 'denied by the bash rule "git push *"'],
  ["file", fileRoutes("~/app/.env"), 'denied by the path rule "*.env"'],
  ["file, by a relative path,", fileRoutes(".env").filter(hasFolder), 'denied by the path rule "*.env"'],
])("a denied %s is refused on every route", async (_, calls, rule) => {
  expect((await outcomes(calls)).filter((text) => !text.includes(rule))).toEqual([]);
});

test("a command and a file that no rule names pass on every route", async () => {
  const calls = fileRoutes("notes.txt").filter(hasFolder);
  const all = await outcomes([...calls, ...commandRoutes("echo hello")]);
  expect(all.filter((text) => /pi-permission-system|not found/.test(text))).toEqual([]);
});

test("an unknown tool that carries a command gets one hint", async () => {
  const pi = workspace({ config: { permission: { "*": "allow" } } });
  const extensions = [pi.write("../tools.js", extension(`tool("run_terminal"); tool("exec_command");`))];
  const turns = ["run_terminal", "run_terminal", "exec_command"].map((tool) => call(tool, { cmd: "ls" }));
  const { notices } = await pi.rpc(turns, { extensions });
  expect(notices.map(({ message }) => message)).toEqual([
    expect.stringContaining('"shellTools": { "run_terminal": { "commandArgument": "cmd" } }'),
  ]);
});

const GREP = { args: ["--tools", "+grep,+codemode"] };

test.each([
  ["a rule", { permission: { "*": "allow", path: { "*.env": "deny" } } }],
  ["no config", undefined],
])("with %s, grep gives the other matches and no line of .env", async (_, config) => {
  const files = { ".env": "before\nTOKEN=hunter2\nafter\n", "src/app.ts": "use(TOKEN); // see .env:1: there\n" };
  const { results, requests } = await workspace({ config, files }).print(
    [
      call("grep", { pattern: "TOKEN", context: 1 }),
      call("codemode", { code: "return await tools.grep({ pattern: 'TOKEN' })" }),
    ],
    GREP,
  );
  expect(results[0].text).toMatch(/^src\/app.ts:1: use\(TOKEN\).*\n\n.* 3 lines were left out/);
  expect(results.at(-1).text).toContain("use(TOKEN)");
  expect(JSON.stringify([results, requests.at(-1).messages.slice(1)])).not.toMatch(/hunter2|- before|- after/);
});

test("grep's second copy and odd file names keep nothing of a protected file", async () => {
  const pi = workspace({
    config: { permission: { "*": "allow", path: { "*.env": "deny", "..data/*": "deny" } } },
    files: {
      a: "key open",
      "a:1: b.env": "key hunter2",
      "a-1- b.env": "key hunter2",
      "back\\slash.env": "key hunter2",
      "..data/token": "key hunter2",
      token: "key",
      "..data/line\nbreak": "key hunter2",
      "long/.env": `key hunter2 ${"x".repeat(400)}\n`.repeat(300),
    },
  });
  const turns = [
    call("grep", { pattern: "key", glob: "!long" }),
    call("grep", { pattern: "key", path: "long", limit: 999 }),
  ];
  const { results, events } = await pi.print(turns, GREP);
  expect(results[0].text).toContain("a:1: key open");
  expect(results[1].text).toContain("KB limit reached");
  expect(JSON.stringify(events)).not.toContain("hunter2");
});

const toolsSent = ({ messages }) =>
  messages
    .filter(({ role }) => role === "system")
    .reduce((names, { toolsAdded = [], toolsRemoved = [] }) => {
      const gone = toolsRemoved.map(({ name }) => name);
      return [...names.filter((name) => !gone.includes(name)), ...toolsAdded.map(({ name }) => name)];
    }, [])
    .sort()
    .join(" ");

test("a denied tool leaves the list, stays out without a change to the prompt, and returns after a reload", async () => {
  const pi = workspace({ config: { permission: { "*": "allow", write: "deny", grep: "deny" } } });
  const reload = `pi.registerCommand("again", { handler: (_, ctx) => ctx.reload() });`;
  const session = pi.start([], { extensions: [pi.write("../reload.js", extension(reload))] });
  await session.prompt("one");
  await session.prompt("two");
  await session.prompt("/again");
  pi.write(pi.configFile, { permission: { "*": "allow" } });
  await session.prompt("three");
  const { requests } = await session.close();
  expect(requests.map(toolsSent)).toEqual(["bash edit read", "bash edit read", "bash edit read write"]);
  expect(requests[1].messages.filter(({ role }) => role === "system")).toHaveLength(1);
});
