import { once } from "node:events";
import { mkdirSync, symlinkSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { needsSandbox, ON } from "../sandbox/available.ts";
import { bash, call, workspace } from "../support/pi.ts";

needsSandbox();

const texts = ({ results }) => results.map(({ text }) => text);
const statuses = ({ events }) =>
  events.filter(({ statusKey }) => statusKey === "pi-tollgate-sandbox").map(({ statusText }) => statusText);
const forSession = ({ options }) => options.find((option) => /for this session/.test(option));
const unconfined = (command) => call("bash", { command, unconfined: true });

describe("a script that runs unasked", () => {
  test("cannot read secrets, write to the home folder or change what configures the gate", async () => {
    const scripts = {
      "env.sh": "cat .env api/.env.local ~/.ssh/id_rsa",
      "home.sh": "echo x > ~/planted",
      "config.sh": 'echo {} > "$PI_CODING_AGENT_DIR/extensions/pi-tollgate/config.json"',
      "project.sh": "mkdir -p .pi/extensions",
      "move.sh": "mv .env a; mv api b; ln .env c; cat a b/.env.local c",
      "variables.sh": 'echo "[$API_TOKEN][$KEPT_TOKEN][$PLAIN]"; cat /proc/*/environ',
      "work.sh": "echo made > out.txt && cat .env.example && rm $(mktemp)",
    };
    const secrets = { ".env": "hunter2", "api/.env.local": "hunter2", "../home/.ssh/id_rsa": "hunter2" };
    const config = { sandbox: { enabled: true, keepEnv: ["KEPT_*"] } };
    const pi = workspace({ config, files: { ...scripts, ...secrets, ".env.example": "sample" } });
    const env = { API_TOKEN: "hunter2", KEPT_TOKEN: "kept", PLAIN: "plain" };
    const run = await pi.rpc(
      Object.keys(scripts).map((name) => bash(`sh ${name}`)),
      { env },
    );

    const [read, home, global, project, , variables, work] = texts(run);
    expect([run.dialogs, run.notices, statuses(run)]).toEqual([[], [], ["sandbox"]]);
    expect(texts(run).join()).not.toContain("hunter2");
    expect(read).toContain(`[sandbox] ${pi.path(".env")} cannot be read: a secret (environment file).`);
    expect(read).toContain('"unconfined": true');
    expect(home).toContain(`[sandbox] Only these can be written: ${pi.project}`);
    expect(global).toContain("Read-only file system");
    expect(project).toContain(`${pi.path(".pi")} cannot be changed: configures Pi or this gate`);
    expect(variables).toContain("[][kept][plain]");
    expect(work).toBe("sample");
    expect(["../home/planted", ".pi", "out.txt"].map(pi.exists)).toEqual([false, false, true]);
    expect(JSON.parse(pi.read(pi.configFile))).toEqual(config);
  });

  test("is held to the path rules", async () => {
    const permission = { "*": "auto", path: { "*.private": "deny" }, path_write: { "locked/*": "deny" } };
    const files = { "a/b.private": "hunter2", "locked/a": "old", "t.sh": "cat a/* locked/a; echo new > locked/b" };
    const pi = workspace({ config: { ...ON, permission }, files });
    const [text] = texts(await pi.print([bash("sh t.sh")]));
    expect(text).toMatch(/b\.private cannot be read: denied by the path rule "\*\.private"/);
    expect(text).toContain("old");
    expect(text).not.toContain("hunter2");
    expect(pi.exists("locked/b")).toBe(false);
  });

  test("cannot swap a file for a link after a sibling call has been judged", async () => {
    const pi = workspace({ config: ON, files: { ".env": "hunter2", "a.txt": "", "t.sh": "ln -sf .env a.txt" } });
    const run = await pi.rpc([[bash("sh t.sh"), call("read", { path: "a.txt" })]]);
    expect(run.dialogs.map(({ title }) => title)).toEqual([expect.stringContaining("a secret")]);
    expect(texts(run).join()).not.toContain("hunter2");
  });
});

describe("dialogs", () => {
  test("remain for deleting, publishing, sudo and the user's ask rules", async () => {
    const pi = workspace({ config: { ...ON, permission: { "*": "auto", bash: { "make *": "ask" } } } });
    const commands = ["rm -rf build", "git reset --hard", "npm publish", "sudo true", "make all"];
    expect((await pi.rpc(commands.map(bash))).dialogs).toHaveLength(commands.length);
  });

  test("open what they approve, for that command only", async () => {
    const pi = workspace({ config: ON, files: { ".env": "hunter2", "t.sh": "cat .env; echo x > ~/later" } });
    const run = await pi.rpc(["cat .env", "echo a > ~/note", "sh t.sh"].map(bash), { answer: () => "Yes" });
    expect(run.dialogs).toHaveLength(2);
    expect(texts(run).map((text) => text.includes("hunter2"))).toEqual([true, false, false]);
    expect(["../home/note", "../home/later"].map(pi.exists)).toEqual([true, false]);
  });

  test("are always shown for an unconfined call, and a deny still holds", async () => {
    const permission = { "*": "allow", bash: { "touch *": "deny" } };
    const pi = workspace({ config: { ...ON, permission, yoloMode: true } });
    const answers = ["Yes", "No"];
    const calls = ["echo a > ~/a", "echo b > ~/b", "touch ~/c"].map(unconfined);
    const { dialogs } = await pi.rpc([...calls, bash("echo d > ~/d")], { answer: () => answers.shift() });
    expect(dialogs.map(({ title }) => title)).toEqual(Array(2).fill(expect.stringContaining("outside the sandbox")));
    expect(["a", "b", "c", "d"].filter((name) => pi.exists(`../home/${name}`))).toEqual(["a"]);
  });
});

describe("a server outside the sandbox", () => {
  async function serve() {
    let hits = 0;
    const server = createServer((_request, response) => response.end(`hit ${++hits}`)).listen(0, "127.0.0.1");
    await once(server, "listening");
    onTestFinished(() => void server.close());
    const host = `127.0.0.1:${(server.address() as AddressInfo).port}`;
    const get = `curl -sS http://${host}/`;
    return {
      host,
      hits: () => hits,
      files: { "direct.sh": get, "t.sh": `export no_proxy= NO_PROXY=; ${get}; ${get}` },
    };
  }

  test("is reached only after approval", async () => {
    const { host, hits, files } = await serve();
    const pi = workspace({ config: ON, files });
    const answers = [() => "No", () => "Yes", forSession];
    const hitsAtDialog = [];
    const run = await pi.rpc([bash("sh direct.sh"), ...Array(4).fill(bash("sh t.sh"))], {
      answer(dialog) {
        hitsAtDialog.push(hits());
        return answers.shift()?.(dialog);
      },
    });
    const [direct, refused, ...allowed] = texts(run);
    expect(direct).toContain("localhost is this command's own");
    expect(refused).toContain(`[sandbox] The connection to ${host} was refused: the user denied it.`);
    expect(allowed).toEqual(["hit 1hit 2", "hit 3hit 4", "hit 5hit 6"]);
    expect(hitsAtDialog).toEqual([0, 0, 2]);
    expect(run.dialogs[0].title).toContain(host);
  });

  test.each([
    [{}, 2],
    [{ network: { "127.0.0.1": "deny" } }, 0],
  ])("in allowedHosts, under the rules %j, gets %i requests", async (rules, count) => {
    const { host, hits, files } = await serve();
    const config = { permission: { "*": "auto", ...rules }, sandbox: { enabled: true, allowedHosts: [host] } };
    const { dialogs } = await workspace({ config, files }).rpc([bash("sh t.sh")]);
    expect([dialogs, hits()]).toEqual([[], count]);
  });
});

describe("switching", () => {
  const files = { "t.sh": 'echo "[$SANDBOX_RUNTIME]"' };
  const script = bash("sh t.sh");

  test("it is off by default, and the flag turns it on", async () => {
    const pi = workspace({ files });
    const off = await pi.rpc([script], { answer: () => "Yes" });
    expect([off.dialogs.length, texts(off), statuses(off)]).toEqual([1, ["[]\n"], []]);
    expect(texts(await pi.rpc([script], { args: ["--sandbox"] }))).toEqual(["[1]\n"]);
  });

  test("a change to the config applies from the next prompt", async () => {
    const pi = workspace({ files });
    const session = pi.start([script, "done", script, "done", script, "done"], { answer: () => "Yes" });
    for (const enabled of [false, true, false]) {
      pi.write(pi.configFile, { sandbox: { enabled } });
      await session.prompt("go");
    }
    const run = await session.close();
    expect([run.dialogs.length, texts(run)]).toEqual([2, ["[]\n", "[1]\n", "[]\n"]]);
  });

  test("an untrusted project cannot switch it off", async () => {
    const pi = workspace({ config: ON, projectConfig: { sandbox: { enabled: false } }, files });
    expect(texts(await pi.rpc([script], { args: ["--no-approve"] }))).toEqual(["[1]\n"]);
  });

  test.runIf(process.platform === "linux")("without bubblewrap, code asks and the user is told once", async () => {
    const pi = workspace({ config: ON, files });
    const bin = join(pi.root, "bin");
    mkdirSync(bin);
    symlinkSync("/bin/sh", join(bin, "sh"));
    const run = await pi.rpc([script, script], { env: { PATH: bin } });
    expect([run.dialogs.length, statuses(run)]).toEqual([2, ["sandbox unavailable"]]);
    expect(run.notices).toEqual([{ level: "warning", message: expect.stringContaining("Install bubblewrap") }]);
  });

  test("if another extension owns bash, code asks and the user is told once", async () => {
    const pi = workspace({ config: ON, files });
    const other = pi.write(
      "../other.ts",
      `import { createBashToolDefinition } from "@earendil-works/pi-coding-agent";
       export default (pi) => pi.registerTool(createBashToolDefinition(process.cwd()));`,
    );
    const run = await pi.rpc([script, script], {
      gate: false,
      extensions: [other, join(import.meta.dirname, "../..")],
    });
    expect(run.dialogs).toHaveLength(2);
    expect(run.notices).toEqual([{ level: "warning", message: expect.stringContaining(`belongs to ${other}`) }]);
  });
});
