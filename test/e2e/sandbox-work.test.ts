import { execSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { expect, test, vi } from "vitest";
import { openApprovals } from "../../src/authority/approvals.ts";
import { quote } from "../../src/intent/quote.ts";
import { needsSandbox, ON } from "../sandbox/available.ts";
import { bash, workspace } from "../support/pi.ts";

needsSandbox();

const texts = ({ results }) => results.map(({ text }) => text);
const failures = ({ results }) => results.filter(({ isError }) => isError);

function repository(files = {}) {
  const identity = "[user]\nname = Test\nemail = test@example.com\n[init]\ndefaultBranch = main\n";
  const pi = workspace({ config: ON, files: { "../home/.gitconfig": identity, "a.txt": "a\n", ...files } });
  const sh = (command) =>
    execSync(command, { cwd: pi.project, env: { PATH: process.env.PATH, HOME: pi.home }, encoding: "utf8" });
  sh("git init -q && git add -A && git commit -qm first");
  const traces = () => [readdirSync(pi.project), pi.exists(".git/commondir"), sh("git ls-files -t")];
  return { ...pi, sh, traces };
}

test("git works as it does outside, beside tracked and untracked secrets", async () => {
  const pi = repository({ "fixtures/test.key": "hunter2", "../home/.config/git/ignore": "*.log\n" });
  pi.write(".env", "hunter2");
  pi.write("debug.log", "");
  pi.write("../stash.sh", "echo c > c.txt && git stash -uq && test ! -e c.txt && git stash pop >/dev/null");
  pi.write("../commit.sh", "echo b > b.txt && git add -A && git commit -qm second && git show --name-status --format=");
  const run = await pi.rpc(
    [
      "git status --short",
      "sh ../commit.sh",
      "sh ../stash.sh && git status --short",
      "git clean -nd",
      "git worktree add -q trees/one && cd trees/one && git commit -q --allow-empty -m third",
      "git worktree list | wc -l",
      "git worktree add -q trees/two --no-checkout",
      "git worktree remove --force trees/two",
    ].map(bash),
    { answer: () => "Yes" },
  );
  expect(failures(run)).toEqual([]);
  expect(texts(run).slice(0, 4)).toEqual(["(no output)", "A\tb.txt\n", "?? c.txt\n", "Would remove c.txt\n"]);
  expect(texts(run)[5]).toBe("2\n");
  expect(run.notices).toEqual([]);
  expect(pi.traces()).toEqual([
    [".env", ".git", "a.txt", "b.txt", "c.txt", "debug.log", "fixtures", "trees"],
    false,
    "H a.txt\nH b.txt\nH fixtures/test.key\n",
  ]);
});

test("a project that is a linked worktree can commit", async () => {
  const pi = repository();
  pi.sh("mv .git ../main.git && rm a.txt && git -C ../main.git worktree add -q ../project -b side");
  const run = await pi.rpc([bash("echo b > b.txt && git add -A && git commit -qm second")]);
  expect([failures(run), run.dialogs, run.notices]).toEqual([[], [], []]);
  expect(pi.sh("git log --format=%s")).toBe("second\nfirst\n");
});

test("searches, temp files, quoting, timeouts and loopback servers work", async () => {
  const server = `const server = require("http").createServer((_, response) => response.end("served"));
    server.listen(0, "127.0.0.1", async () => {
      console.log(await (await fetch("http://127.0.0.1:" + server.address().port)).text());
      process.exit();
    });`;
  const pi = repository({ "server.cjs": server, "temp.sh": "d=$(mktemp -d) && cp -r . $d && rm -rf $d" });
  const run = await pi.rpc([
    ...["grep -r '^a$' .", "sh temp.sh", `echo "it's" '$0!' $#`, "node server.cjs"].map(bash),
    { tool: "bash", input: { command: "sleep 60", timeout: 1 } },
  ]);
  expect(texts(run)).toEqual([
    "./a.txt:a\n",
    "(no output)",
    "it's $0! 0\n",
    "served\n",
    "Command timed out after 1 seconds",
  ]);
  expect(readdirSync(pi.project)).toEqual([".git", "a.txt", "server.cjs", "temp.sh"]);
});

test("confined code cannot leave anything that the user's git runs", async () => {
  const marker = "touch ../../home/ran ../home/ran #";
  const script = `git config core.fsmonitor '${marker}'
    echo > .git/hooks/pre-commit; echo ../other > .git/commondir; mv .git moved
    git init -q sub && git -C sub commit -q --allow-empty -m one && git add sub
    git -C sub config core.fsmonitor '${marker}'
    git init -q plain; echo > .envrc`;
  const pi = repository({ "t.sh": script });
  const run = await pi.rpc([bash("sh t.sh")]);
  pi.sh("git status");
  expect(["../home/ran", ".git/hooks/pre-commit", ".git/commondir", "moved"].filter(pi.exists)).toEqual([]);
  expect(["sub/.git/config.disabled", "plain/.git/config"].map(pi.exists)).toEqual([true, true]);
  expect(run.notices[0].message).toMatch(/config\.disabled.*\n.*\.envrc is new \(will be obeyed by the shell\)/);
});

const WAIT = "touch started; while [ ! -e go ]; do sleep 0.1; done; mkdir .pi/extensions || mkdir -p .pi/extensions";
const until = (check) => vi.waitFor(check, { timeout: 60_000, interval: 100 });

test("nothing is left in the project after Pi is killed", async () => {
  const pi = repository({ "wait.sh": WAIT, "test.key": "", started: "" });
  const before = pi.traces();
  pi.sh("rm started");
  const session = pi.start([bash("sh wait.sh")]);
  session.send({ type: "prompt", message: "go" });
  await until(() => expect(pi.exists("started")).toBe(true));
  const relays = pi.sh(`cat /proc/${session.child.pid}/task/*/children`).split(" ").filter(Boolean);
  const socat = relays.filter((pid) => pi.sh(`cat /proc/${pid}/comm`) === "socat\n");
  // A logout signals the clean-up too.
  const janitors = relays.filter((pid) => pi.sh(`cat /proc/${pid}/cmdline`).includes("flock"));
  expect(janitors).toHaveLength(1);
  process.kill(-Number(janitors[0]), "SIGTERM");
  session.child.kill("SIGKILL");
  await until(() => expect(pi.traces()).toEqual(before));
  for (const pid of socat) process.kill(Number(pid));
});

test("no file stays marked when a reset drops another from the index", async () => {
  const pi = repository({ "kept é.key": "" });
  pi.sh("git branch old && touch added.key && git add -A && git commit -qm second");
  pi.write("../switch.sh", "git reset -q old");
  await pi.rpc([bash("sh ../switch.sh")], { answer: () => "Yes" });
  expect(pi.sh("git -c core.quotePath=false ls-files -t")).toBe("H a.txt\nH kept é.key\n");
});

test("the model is told when a hidden file is what stops a checkout", async () => {
  const pi = repository({ "test.key": "", "../switch.sh": "git checkout old" });
  pi.sh("git branch old && echo new > test.key && git commit -qam second");
  const run = await pi.rpc([bash("sh ../switch.sh")], { answer: () => "Yes" });
  expect(texts(run)[0]).toContain(`[sandbox] ${pi.path("test.key")} cannot be read: a secret`);
});

test("marks are undone once another git lets go of the index, and commands run meanwhile", async () => {
  const pi = repository({ "test.key": "", "lock.sh": "touch .git/index.lock; sleep 0.1" });
  const before = pi.traces();
  expect(texts(await pi.print([bash("sh lock.sh"), bash("sleep 2; echo ran")]))[1]).toBe("ran\n");
  pi.sh("rm .git/index.lock");
  await until(() => expect(pi.traces()).toEqual(before));
});

test("the repositories in a folder that is approved during a command keep their hooks", async () => {
  const pi = repository({ "wait.sh": WAIT });
  pi.sh("git init -q ~/work/app && touch ~/work/app/.git/hooks/pre-commit");
  const run = pi.rpc([bash("sh wait.sh")]);
  await until(() => expect(pi.exists("started")).toBe(true));
  const grant = { surface: "external_directory_write", pattern: `${pi.home}/work/*`, match: "under" } as const;
  await openApprovals(pi.agentDir, () => {}).save([grant], undefined);
  pi.write("go", "");
  expect([(await run).notices, pi.exists("../home/work/app/.git/hooks/pre-commit")]).toEqual([[], true]);
});

test("one Pi's clean-up leaves another's protection in place", async () => {
  const pi = repository({ "wait.sh": WAIT, "first.sh": "touch first; while [ ! -e started ]; do sleep 0.1; done" });
  const first = pi.print([bash("sh first.sh")]);
  await until(() => expect(pi.exists("first")).toBe(true));
  const second = pi.print([bash("sh wait.sh")]);
  await first;
  pi.write("go", "");
  expect(texts(await second)[0]).toContain("Read-only file system");
  await until(() => expect(pi.exists(".pi")).toBe(false));
});

test("a Pi that is started inside has its asks refused", async () => {
  const pi = repository();
  const inner = pi.command([bash("rm -rf a.txt")]);
  const line = [...inner.argv, "--mode", "json", "-p", "go"].map(quote).join(" ");
  const variables = `PI_CODING_AGENT_DIR=$PWD/agent SCRIPTED_REQUESTS= SCRIPTED_TURNS=${inner.env.SCRIPTED_TURNS}`;
  pi.write(
    "inner.sh",
    `PI_IS_SUBAGENT=1 PI_SUBAGENT_PARENT_SESSION=$PI_SESSION_ID ${variables} ${line} | grep tool_execution_end`,
  );
  const run = await pi.rpc([bash("sh inner.sh")], { answer: () => "Yes" });
  expect(texts(run)[0]).toContain("nobody can be asked");
  expect([run.dialogs, pi.exists("a.txt")]).toEqual([[], true]);
});
