import { execFileSync } from "node:child_process";
import { existsSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { quote } from "../../src/intent/quote.ts";
import { bash, call, PACKAGE, workspace } from "../support/pi.ts";

vi.setConfig({ testTimeout: 60_000 });

const permission = { "*": "allow", bash: { "*": "allow", "touch *": "ask" } };
const GATE_CONFIG = ".pi/extensions/pi-tollgate/config.json";

/** A call that runs a shell script, which starts `pi -p` on these turns. Its results go to `NAME.out`. */
function child(pi, name, turns, { cwd = pi.project, agent = "", args = [] } = {}) {
  const tag = agent ? ["--append-system-prompt", `<active_agent name="${agent}"/>`] : [];
  const { argv, env } = pi.command(turns, { args: [...tag, ...args, "--mode", "json", "-p", "go"] });
  const variables = `SCRIPTED_TURNS=${quote(env.SCRIPTED_TURNS)} SCRIPTED_REQUESTS=`;
  const line = `cd ${quote(cwd)} && ${variables} ${argv.map(quote).join(" ")} </dev/null >${quote(pi.path(`${name}.out`))}`;
  pi.write(`${name}.sh`, `#!/bin/sh\n${line}\n`);
  return bash(`./${name}.sh`);
}

const resultsOf = (pi, name) =>
  pi
    .read(`${name}.out`)
    .split("\n")
    .filter((line) => line.includes('"tool_execution_end"'))
    .map((line) => JSON.parse(line))
    .map(({ isError, result }) => (isError ? result.content[0].text : "ran"));

const choosing =
  (...starts) =>
  ({ options }) =>
    options.find((option) => starts.some((start) => option.startsWith(start)));

test("a grandchild's asks raise the root's dialog: yes runs the command and no does not", async () => {
  const pi = workspace({ config: { permission } });
  const inner = child(pi, "inner", [bash("touch yes"), bash("touch no")], {
    agent: "worker",
    args: ["--auto-approve"],
  });
  const answer = ({ title }) => (title.includes("touch yes") ? "Yes" : "No");
  const { dialogs } = await pi.rpc([child(pi, "outer", [inner])], { answer });
  expect(dialogs.map(({ title }) => title)).toEqual(
    Array(2).fill(expect.stringMatching(/\(Subagent\)\nsubagent +: worker/)),
  );
  expect(["yes", "no"].filter(pi.exists)).toEqual(["yes"]);
  expect(resultsOf(pi, "inner")).toEqual(["ran", expect.stringContaining("the user denied it")]);
});

test.each([
  ["This subagent", 3],
  ["The whole session", 1],
])("a grant to %j leaves %i asks", async (scope, count) => {
  const pi = workspace({ config: { permission } });
  const twice = [bash("touch a"), bash("touch a")];
  const turns = [child(pi, "one", twice), child(pi, "two", twice), bash("touch a")];
  const { dialogs } = await pi.rpc(turns, { answer: choosing("Yes, for this", "Yes, allow", scope) });
  expect(dialogs.filter(({ options }) => options.includes("Yes"))).toHaveLength(count);
  expect([...resultsOf(pi, "one"), ...resultsOf(pi, "two")]).toEqual(Array(4).fill("ran"));
});

test("subagentPermission binds children only, and the parent's allow does not answer it", async () => {
  const pi = workspace({ config: { permission, subagentPermission: { bash: { "mkdir *": "deny", "ls *": "ask" } } } });
  const { dialogs } = await pi.rpc([child(pi, "one", [bash("mkdir child"), bash("ls")]), bash("mkdir parent; ls")]);
  expect(["child", "parent"].filter(pi.exists)).toEqual(["parent"]);
  expect(dialogs).toHaveLength(1);
});

test("the parent's project denies bind a child in another folder, whose own rules allow everything", async () => {
  const projectConfig = { permission: { bash: { "mkdir *": "deny" }, path: { "private/*": "deny" } } };
  const pi = workspace({
    config: { permission },
    projectConfig,
    files: { "private/a": "x", "../other/private/a": "y" },
  });
  const turns = [
    bash("mkdir made"),
    bash("cat ../project/private/a"),
    bash("$(node -p \"'mkdir'\") made"),
    bash("cat ../other/private/a"),
  ];
  await pi.print([child(pi, "one", turns, { cwd: pi.path("../other") })]);
  const refused = expect.stringContaining("did not run");
  expect(resultsOf(pi, "one")).toEqual([refused, refused, refused, "ran"]);
});

test("a parent agent's denies bind its child's grep results and its service", async () => {
  const files = { "private/a": "key hidden", "open.txt": "key shown" };
  const pi = workspace({ config: { permission: { "*": "allow" } }, files });
  const rules = '  write: deny\n  path:\n    "private/*": deny\n  bash:\n    "rm *": deny';
  pi.write(join(pi.agentDir, "agents/lead.md"), `---\npermission:\n${rules}\n---\n`);
  const consumer = pi.write(
    "../consumer.js",
    `import { writeFileSync } from "node:fs";
    export default (pi) => pi.on("agent_end", () => {
      const { checkPermission } = globalThis[Symbol.for("@gotgenes/pi-permission-system:service")];
      const asked = [["bash", "rm a"], ["path", "private/a"], ["write"], ["bash", "ls"], ["bash"]];
      writeFileSync("states", asked.map((each) => checkPermission(...each).state).join());
    });`,
  );
  const grep = child(pi, "one", [call("grep", { pattern: "key" })], { args: ["--tools", "+grep", "-e", consumer] });
  await pi.print([grep], { args: ["--append-system-prompt", '<active_agent name="lead"/>'] });
  expect(pi.read("one.out")).toContain("key shown");
  expect(pi.read("one.out")).not.toContain("key hidden");
  expect(pi.read("states")).toBe("deny,deny,deny,allow,allow");
});

test("an agent's own allow outranks the config's deny, but not its parent agent's deny", async () => {
  const pi = workspace({ config: { permission: { "*": "allow", bash: { "mkdir *": "deny" } } } });
  pi.write(join(pi.agentDir, "agents/worker.md"), "---\npermission:\n  bash: allow\n---\n");
  pi.write(join(pi.agentDir, "agents/lead.md"), '---\npermission:\n  bash:\n    "touch *": deny\n---\n');
  const args = ["--append-system-prompt", '<active_agent name="lead"/>'];
  await pi.print([child(pi, "one", [bash("mkdir a"), bash("touch b")], { agent: "worker" })], { args });
  expect(["a", "b"].filter(pi.exists)).toEqual(["a"]);
});

test("a worktree is the project over again, with the project's allows and denies", async () => {
  const config = { permission: { ...permission, external_directory: "deny" } };
  const pi = workspace({ config, files: { "private/a": "x" } });
  const git = (...words) =>
    execFileSync("git", ["-c", "user.name=t", "-c", "user.email=t@t", ...words], { cwd: pi.project, stdio: "pipe" });
  git("init");
  git("add", ".");
  git("commit", "-m", "first");
  git("worktree", "add", "../tree");
  pi.write(GATE_CONFIG, { permission: { bash: { "touch *": "allow" }, path: { "private/*": "deny" } } });
  const turns = [bash("touch made"), bash("cat private/a")];
  const { dialogs } = await pi.rpc([child(pi, "one", turns, { cwd: pi.path("../tree") })], { args: ["--approve"] });
  expect(resultsOf(pi, "one")).toEqual(["ran", expect.stringContaining("a rule denies it")]);
  expect(dialogs).toEqual([]);
});

test("a parent with no UI answers by its --auto-approve, and otherwise refuses", async () => {
  const pi = workspace({ config: { permission } });
  await pi.print([child(pi, "one", [bash("touch a")])], { args: ["--auto-approve"] });
  await pi.print([child(pi, "two", [bash("touch b")])]);
  expect(["a", "b"].filter(pi.exists)).toEqual(["a"]);
  expect(resultsOf(pi, "two")).toEqual([expect.stringContaining("nobody can be asked")]);
});

test("a child is refused when its parent dies with the dialog open, and afterwards", async () => {
  const pi = workspace({ config: { permission } });
  const session = pi.start([child(pi, "one", [bash("touch a"), bash("touch b"), bash("mkdir done")])], {
    env: { TMPDIR: pi.root },
    answer: () => new Promise(() => session.child.kill("SIGKILL")),
  });
  session.send({ type: "prompt", message: "go" });
  await vi.waitUntil(() => pi.exists("done"), 50_000);
  expect(resultsOf(pi, "one").slice(0, 2)).toEqual([
    expect.stringContaining("The parent session gave no answer"),
    expect.stringContaining("No parent session"),
  ]);
  expect(["a", "b"].filter(pi.exists)).toEqual([]);
});

test("a child that stops waiting closes its dialog, so the next one can open", async () => {
  const pi = workspace({ config: { permission, forwardingTimeoutMs: 1000 } });
  const answer = ({ title }) => (title.includes("Subagent") ? new Promise(() => {}) : "Yes");
  await pi.rpc([child(pi, "one", [bash("touch a")]), bash("touch b")], { answer });
  expect(resultsOf(pi, "one")).toEqual([expect.stringContaining("did not answer in 1000 ms")]);
  expect(["a", "b"].filter(pi.exists)).toEqual(["b"]);
});

test("the socket's folder is private, guarded in parent and child, and gone at exit", async () => {
  const pi = workspace({
    config: { permission: { "*": "allow" } },
    files: { "where.sh": '#!/bin/sh\necho "$PI_TOLLGATE_PARENTS"' },
  });
  const session = pi.start([bash("./where.sh"), "Done.", bash("./later.sh")]);
  await session.prompt("go");
  const [{ folder }] = JSON.parse(session.run.results[0].text);
  expect(statSync(folder).mode & 0o777).toBe(0o700);
  child(pi, "later", [call("write", { path: join(folder, "socket"), content: "" })]);
  await session.prompt("go");
  expect((await session.close()).dialogs).toMatchObject([{ title: expect.stringContaining("<self-protection>") }]);
  expect(existsSync(folder)).toBe(false);
});

test.each([
  ["a launcher's variable", () => ({ env: { PI_SUBAGENT_CHILD: "1" } }), false],
  ["a parent's id", () => ({ env: { PI_SUBAGENT_PARENT_SESSION: "other" } }), false],
  ["a damaged variable of ours", () => ({ env: { PI_TOLLGATE_PARENTS: "[{}]" } }), false],
  ["a blank variable", () => ({ env: { PI_IS_SUBAGENT: " " } }), true],
  ["the subagents' folder", (dir) => ({ args: ["--session-dir", `${dir}/subagent-sessions/a`] }), false],
  ["a folder that shares its prefix", (dir) => ({ args: ["--session-dir", `${dir}/subagent-sessions-2`] }), true],
])("marked by %s", async (_name, options, isRoot) => {
  const pi = workspace({ config: { permission, subagentPermission: { bash: "deny" } } });
  await pi.print([bash("mkdir a")], options(pi.agentDir));
  expect(pi.exists("a")).toBe(isRoot);
});

test("a session in the parent's process asks it directly, and leaves it the root", async () => {
  const pi = workspace({ config: { permission, subagentPermission: { bash: { "mkdir *": "deny" } } } });
  const launcher = pi.write(
    "../launcher.ts",
    `import { createAgentSession, DefaultResourceLoader, getAgentDir, SessionManager } from "@earendil-works/pi-coding-agent";
    export default (pi) => pi.registerCommand("delegate", { handler: async (_text, { cwd, model }) => {
      const slot = Symbol.for("@gotgenes/pi-permission-system:service");
      const root = globalThis[slot];
      const additionalExtensionPaths = ${JSON.stringify([PACKAGE, join(PACKAGE, "test/support/scripted-model.ts")])};
      const resourceLoader = new DefaultResourceLoader({ cwd, agentDir: getAgentDir(), additionalExtensionPaths });
      await resourceLoader.reload();
      const { session } = await createAgentSession({ cwd, model, resourceLoader, sessionManager: SessionManager.inMemory(cwd) });
      await session.bindExtensions({});
      await session.prompt("go");
      if (globalThis[slot] !== root) throw new Error("The child took the root's slot.");
    } });`,
  );
  const answer = ({ title }) => (title.includes("touch yes") ? "Yes" : "No");
  const session = pi.start(["touch yes", "touch no", "mkdir denied"].map(bash), { extensions: [launcher], answer });
  await session.prompt("/delegate");
  const { dialogs, events } = await session.close();
  expect(events.filter(({ type }) => type === "extension_error")).toEqual([]);
  expect(dialogs.map(({ title }) => title)).toEqual(Array(2).fill(expect.stringContaining("(Subagent)")));
  expect(["yes", "no", "denied"].filter(pi.exists)).toEqual(["yes"]);
});
