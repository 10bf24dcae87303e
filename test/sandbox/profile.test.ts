import { execFileSync, execSync } from "node:child_process";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, relative } from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { localHost } from "../../src/config/host.ts";
import { openConfig } from "../../src/config/load.ts";
import { namesOf } from "../../src/pi/sandbox/network.ts";
import { judge } from "../../src/policy/decide.ts";
import { disarm } from "../../src/sandbox/git.ts";
import { profileOf } from "../../src/sandbox/profile.ts";
import { withoutSecrets } from "../../src/sandbox/run.ts";
import { sandboxSupport } from "../../src/sandbox/support.ts";

/** Paths start at a folder that holds `project`, `home` and `tmp`, and so do those in the results. */
function machine(files, permission = {}, { path = "{ROOT}/installed", grants = [], writable = [] } = {}) {
  const root = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), "profile-")));
  onTestFinished(() => {
    execFileSync("chmod", ["-R", "u+rwx", root]);
    fs.rmSync(root, { recursive: true });
  });
  const rooted = (value) => JSON.parse(JSON.stringify(value).replaceAll("{ROOT}", root));
  function write(name, text = "") {
    fs.mkdirSync(dirname(join(root, name)), { recursive: true });
    fs.writeFileSync(join(root, name), text);
  }
  for (const name of ["project/a.txt", "tmp/a.txt", ...files]) write(name);
  const config = rooted({ permission: { "*": "auto", ...permission } });
  write("home/.pi/agent/extensions/pi-tollgate/config.json", JSON.stringify(config));
  const place = (name) => ({ absolute: join(root, name), real: join(root, name) });
  const [cwd, agentDir] = [join(root, "project"), join(root, "home/.pi/agent")];
  const host = localHost(cwd, { home: place("home"), temp: [place("tmp")], agentDir, env: { PATH: rooted(path) } });
  const { policy } = openConfig({ agentDir, cwd, trusted: true }).current();
  const situation = { host, policy, sandboxed: true, grants: () => [rooted(grants)] };
  const raw = (command?) =>
    profileOf(situation, { writable, keepEnv: [] }, command && judge({ tool: "bash", input: { command } }, situation));
  const local = (paths) => paths.map((each) => relative(root, each.path ?? each)).filter((each) => !/^\.\./.test(each));
  function profile(command?) {
    const all = raw(command);
    return { writable: local(all.writable), readOnly: local(all.readOnly), hidden: local(all.hidden).sort() };
  }
  const sh = (command) => execSync(command, { cwd, stdio: "pipe", env: { PATH: process.env.PATH } });
  return { host, policy, write, raw, profile, local, sh };
}

describe("hidden", () => {
  const secrets = ["home/.aws/credentials", "other/.env", "project/a/b/c/d/.env"];

  test.each([{}, { "*": "allow" }, { "*": "ask" }, { path: "allow" }])("secrets, under %j", (permission) => {
    const { profile } = machine([...secrets, "project/.env.example", "project/node_modules/x/test.key"], permission);
    expect(profile().hidden).toEqual(["home/.aws", "other/.env", "project/a/b/c/d/.env"]);
  });

  test("not a secret that a rule or an approval names", () => {
    const grants = [{ surface: "path_read", pattern: "{ROOT}/other/.env", match: "same" }];
    expect(machine(secrets, { path: { "a/*": "allow" } }, { grants }).profile().hidden).toEqual(["home/.aws"]);
  });

  test("what ask and deny rules name, as a whole folder unless it has an exception", () => {
    const files = ["project/x/1", "project/y/1", "project/y/open", "project/node_modules/p/a.db", "far/a/b/c/d/1"];
    const path = { "x/*": "deny", "y/*": "ask", "y/open": "allow", "*.db": "deny" };
    const { profile } = machine(files, { path, external_directory: { "*": "deny", "{ROOT}/far/a/b/*": "deny" } });
    expect(profile().hidden).toEqual(["far/a/b", "project/node_modules/p/a.db", "project/x", "project/y/1"]);
  });

  test("a file that becomes a secret or appears after its folder was surveyed", () => {
    vi.setSystemTime(Date.now() + 60_000);
    onTestFinished(() => void vi.useRealTimers());
    const { profile, write, sh } = machine(["project/.npmrc", "project/sub/a"]);
    expect(profile().hidden).toEqual([]);
    write("project/.npmrc", "_authToken=abc");
    sh("sleep 0.05; touch -r sub stamp; touch sub/.env; touch -r stamp sub");
    expect(profile().hidden).toEqual(["project/.npmrc", "project/sub/.env"]);
  });
});

describe("writable", () => {
  test("the project, temp, caches, and what settings, rules and approvals add", () => {
    const files = ["home/.cargo/registry/a", "home/.cargo/bin/a", "home/named/a", "ruled/a", "granted/a", "read/a"];
    const grants = [
      { surface: "external_directory_write", pattern: "{ROOT}/granted/*", match: "under" },
      { surface: "external_directory_read", pattern: "{ROOT}/read/*", match: "under" },
    ];
    const rules = { external_directory: { "{ROOT}/ruled/*": "allow", "{ROOT}/read/*.txt": "allow" } };
    const { writable } = machine(files, rules, { grants, writable: ["~/named"] }).profile();
    expect(writable).toEqual(["project", "tmp", "home/.cargo/registry", "home/named", "granted", "ruled"]);
  });

  test("the cache of an installed program that has none yet", () => {
    expect(machine(["installed/uv"]).profile().writable).toEqual(["project", "tmp", "home/.cache/uv"]);
  });

  test("not an approved folder that a rule now denies", () => {
    const grants = [{ surface: "external_directory_write", pattern: "{ROOT}/granted/*", match: "under" }];
    const { profile } = machine(["granted/a"], { external_directory: "deny" }, { grants });
    expect(profile().writable).toEqual(["project", "tmp"]);
  });

  test("not where a link or a `.git` of confined code's making leads", () => {
    const { profile, sh } = machine([], { external_directory: { "{ROOT}/tmp/out/*": "allow" } });
    profile();
    sh("ln -s ../home ../tmp/out; git init -q ../other; echo 'gitdir: ../other/.git' > .git");
    expect(profile().writable).toEqual(["project", "tmp"]);
  });

  test("the folder of an approved file, unless the command also runs code", () => {
    const { profile } = machine([]);
    expect(profile("echo > ~/new").writable).toContain("home");
    expect(profile("echo > ~/new; ./script").writable).not.toContain("home");
  });
});

test("read-only: what Pi, git, the shell and editors obey, and what write rules name", () => {
  const files = ["project/sub/.pi/a", "project/.vscode/a", "project/.envrc", "project/bin/a", "project/a.lock"];
  const rules = { path_write: { "*.lock": "deny", "later/*": "deny" } };
  const { profile, sh } = machine(files, rules, { path: "{ROOT}/project/bin" });
  sh("git init -q && git config core.hooksPath checks && git init -q sub");
  const names = `.pi .agents sub/.pi .vscode .envrc bin a.lock later checks
    .git/config .git/hooks .git/commondir sub/.git/config sub/.git/hooks`.split(/\s+/);
  const expected = [...names.map((name) => `project/${name}`), "tmp/jiti", "tmp/node-compile-cache"];
  expect(profile().readOnly.sort()).toEqual(expected.sort());
});

test.each([
  ["git init -q new && git -C new remote add origin ../x && git -C new config user.name A", []],
  ["git init -q new && git -C new config pager.fetch x", ["new/.git/config"]],
  ["git init -q new && echo '[core] fsmonitor = x' >> new/.git/config", ["new/.git/config"]],
  ["git init -q new && mkdir -p new/.git/hooks && touch new/.git/hooks/pre-commit", ["new/.git/hooks"]],
  ["git init -q new && rm -rf new/.git/hooks && ln -s ../../../home new/.git/hooks", ["new/.git/hooks"]],
  ["git init -q new && mkdir -p new/.git/hooks && chmod 300 new/.git/hooks && chmod 500 new/.git", ["new/.git/hooks"]],
  ["git init -q --bare new && git -C new config core.pager x", ["new/config"]],
  ["git init -q ../tmp/x && mkdir new && echo 'gitdir: ../../tmp/x/.git' > new/.git", ["new/.git"]],
  [
    "mkdir -p .git/worktrees/w && cd .git/worktrees/w && touch HEAD && echo .. > commondir",
    [".git/worktrees/w/commondir"],
  ],
  ["git config -f .git/config.worktree core.fsmonitor x", [".git/config.worktree"]],
])("after `%s`, %j is set aside", (command, names) => {
  const { host, raw, local, sh } = machine([]);
  sh("git init -q && git config alias.mine '!true'");
  const before = raw().git;
  sh(command);
  expect(local(disarm(host, before, raw().git))).toEqual(names.map((name) => `project/${name}.disabled`));
});

test("secret variables are removed, unless they are listed or git needs them", () => {
  const env = { HOME: "", NPM_TOKEN: "", DATABASE_URL: "", TEST_API_KEY: "", GIT_CONFIG_KEY_0: "" };
  expect(Object.keys(withoutSecrets(env, ["TEST_*"]))).toEqual(["HOME", "TEST_API_KEY", "GIT_CONFIG_KEY_0"]);
});

test.each([
  ["Example.COM.", 443, "example.com"],
  ["example.com", 22, "example.com:22"],
  ["localhost", 80, "localhost:80"],
  ["0x7f.1", 80, "127.0.0.1:80"],
  ["::1", 443, "[::1]:443"],
])("an approval of %s, port %i, covers %s", (host, port, name) => {
  expect(namesOf(host, port)[0]).toBe(name);
});

test("support names the rules that do not fully hold, and a PATH that defeats the sandbox", () => {
  const rules = { path: { "*.pem": "deny", "docs/*": "deny", "a.txt": "ask" }, external_directory_read: "ask" };
  const { host, policy } = machine([], rules, { path: ".:/usr/bin" });
  const { problem, unenforced } = sandboxSupport(host, policy);
  expect(problem).toContain("Take it off PATH");
  expect(unenforced.map(({ message }) => message.replace(/ \(.*\)/, ""))).toEqual([
    'the external_directory_read rule "*" does not stop programs from reading',
    'the path rule "*.pem" holds outside the project only 3 levels below the home folder',
    'the path rule "*.pem" does not stop programs from making a new file that it matches',
  ]);
});
