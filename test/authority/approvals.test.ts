import { spawn } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { openApprovals } from "../../src/authority/approvals.ts";

const V1 = fs.readFileSync(new URL("approvals-v1.json", import.meta.url), "utf8");
const SOURCE = new URL("../../src/authority/approvals.ts", import.meta.url).href;
const SHOP = "/home/me/shop";
const posix = process.platform !== "win32";
const grant = (pattern, more = {}) => ({ surface: "bash", pattern, match: "same", ...more });
const patterns = (grants) => grants.map((each) => each.pattern);

function setUp(text?: string) {
  const dir = fs.mkdtempSync(join(tmpdir(), "approvals-"));
  onTestFinished(() => fs.rmSync(dir, { recursive: true }));
  const file = join(dir, "extensions/pi-tollgate/approvals.json");
  if (text !== undefined) {
    fs.mkdirSync(dirname(file), { recursive: true });
    fs.writeFileSync(file, text);
  }
  const notices = [];
  return { dir, file, notices, store: openApprovals(dir, (message) => notices.push(message)) };
}

/** Runs `body` in a process of its own, with `store` and `grant` at hand, and gives its exit code or signal. */
async function inProcess(dir, body, launcher = []) {
  const script = `const store = (await import(${JSON.stringify(SOURCE)})).openApprovals(${JSON.stringify(dir)}, console.error);
    const grant = ${grant};
    ${body}`;
  const [program, ...args] = [...launcher, process.execPath, "--input-type=module", "-e", script];
  const [code, signal] = await once(spawn(program, args, { stdio: "inherit" }), "exit");
  return signal ?? code;
}

test.each([
  ["as written", V1],
  ["with a byte-order mark and CRLF", `\uFEFF${V1.replaceAll("\n", "\r\n")}`],
  [
    "with comments and trailing commas",
    `// mine\n${V1.replaceAll('Z"\n', 'Z", /* why */\n').replace("}\n  ]", "},],")}`,
  ],
])("opens a version 1 file %s", (_, text) => {
  const { store, notices } = setUp(text);
  expect(store.grantsFor(SHOP)).toEqual([
    grant("npm test *", { risks: ["code"] }),
    { surface: "external_directory_read", pattern: "/opt/sdk/*", match: "under" },
  ]);
  expect(store.list()).toMatchObject(JSON.parse(V1).approvals);
  expect(store.list().map(({ id }) => id)).toEqual(["1eec1562", "265e5e62", "847daaf1"]);
  expect(notices).toEqual([]);
});

test("a project's approval holds in that project alone", async () => {
  const { store } = setUp();
  await store.save([grant("here")], SHOP);
  await store.save([grant("everywhere")], undefined);
  expect(patterns(store.grantsFor(SHOP))).toEqual(["here", "everywhere"]);
  for (const other of [`${SHOP}/sub`, `${SHOP}2`]) expect(patterns(store.grantsFor(other))).toEqual(["everywhere"]);
});

test("saves no duplicate and nothing meant for one session", async () => {
  const { store, dir } = setUp();
  await store.save([grant("python3 -c *", { sessionOnly: true })], SHOP);
  expect(await store.revoke("00000000")).toBe(false);
  expect(fs.readdirSync(dir)).toEqual([]);
  await store.save([grant("a", { risks: ["code", "network"] }), grant("b"), grant("b")], SHOP);
  await store.save([grant("a", { risks: ["network", "code"] }), grant("b", { rule: "b *" })], SHOP);
  expect(patterns(store.list())).toEqual(["a", "b", "b"]);
});

test("gives the identical array until another process saves or revokes", async () => {
  const { store, dir } = setUp(V1);
  expect(store.grantsFor(SHOP)).toBe(store.grantsFor(SHOP));
  await inProcess(dir, `await store.save([grant("make *")])`);
  expect(patterns(store.grantsFor(SHOP))).toEqual(["npm test *", "/opt/sdk/*", "make *"]);
  await inProcess(dir, `await store.revoke("${store.list()[0].id}")`);
  expect(patterns(store.grantsFor(SHOP))).toEqual(["/opt/sdk/*", "make *"]);
});

test("revokes by id in either case, once", async () => {
  const { store } = setUp(V1);
  const [first, ...rest] = store.list();
  expect([await store.revoke(first.id.toUpperCase()), await store.revoke(first.id)]).toEqual([true, false]);
  expect(store.list()).toEqual(rest);
});

test.runIf(posix)("the file is private, and a link to it stays a link", async () => {
  const { store, file, dir } = setUp(V1);
  fs.renameSync(file, join(dir, "dotfile"));
  fs.symlinkSync(join(dir, "dotfile"), file);
  await store.save([grant("a")], SHOP);
  expect(fs.lstatSync(file).isSymbolicLink()).toBe(true);
  expect(fs.statSync(file).mode & 0o777).toBe(0o600);
});

test.each([
  ["cut short", V1.slice(0, 300), /not valid JSON \(\w+ on line \d+\)/],
  ["from a newer version", V1.replace('"version": 1', '"version": 2'), /version 2.*newer pi-tollgate/],
  ["without a version", V1.replace('"version": 1,', ""), /"version": 1/],
  ["with an unknown key", V1.replace("{", '{"off": true,'), /nothing else/],
  ["that is a list", "[]", /must hold/],
  ["nested too deep", "[".repeat(100_000), /stack|JSON/],
  ["over the size limit", V1 + " ".repeat(10_000_000), /10 MB/],
])("a file %s is reported once, grants nothing and is kept", async (_, text, cause) => {
  const { store, file, notices } = setUp(text);
  expect([store.grantsFor(SHOP), store.list()]).toEqual([[], []]);
  await expect(store.save([grant("a")], SHOP)).rejects.toThrow(cause);
  await expect(store.revoke("00000000")).rejects.toThrow(file);
  expect(store.grantsFor(SHOP)).toEqual([]);
  expect(notices).toEqual([expect.stringMatching(cause)]);
  expect(fs.readFileSync(file, "utf8") === text).toBe(true);
  fs.writeFileSync(file, V1);
  expect(store.list()).toHaveLength(3);
});

test.each([
  ['"project"', '"projet"', /unknown field "projet"/],
  ['"/home/me/shop"', "null", /"project"/],
  ['"same"', '"regex"', /"match"/],
  ['["code"]', '"code"', /"risks"/],
  ['"project": "/home/me/shop"', '"__proto__": {"x": 1}', /unknown field "__proto__"/],
])("an entry with %s changed to %s grants nothing and survives a save", async (from, to, cause) => {
  const { store, file, notices } = setUp(V1.replace(from, to));
  expect(patterns(store.grantsFor(SHOP))).toEqual(["/opt/sdk/*"]);
  await store.save([grant("a")], SHOP);
  expect(patterns(store.grantsFor(SHOP))).toEqual(["/opt/sdk/*", "a"]);
  expect(notices).toEqual([expect.stringMatching(cause)]);
  expect(fs.readFileSync(file, "utf8")).toContain("npm test *");
});

test("an unknown risk covers nothing and survives a save", async () => {
  const { store, file } = setUp(V1.replace('["code"]', '["constructor", "later"]'));
  await store.save([grant("a")], SHOP);
  expect(store.grantsFor(SHOP)[0].risks).toEqual([]);
  expect(fs.readFileSync(file, "utf8")).toContain("later");
});

const race = (dir) =>
  Promise.all(
    Array.from({ length: 8 }, (_, writer) =>
      inProcess(dir, `for (let n = 0; n < 10; n++) await store.save([grant("${writer} " + n)])`),
    ),
  );

test("eight racing writers lose nothing", { timeout: 60_000 }, async () => {
  const { store, dir, file } = setUp();
  expect(await race(dir)).toEqual(Array(8).fill(0));
  expect(new Set(patterns(store.list())).size).toBe(80);
  expect(fs.readdirSync(dirname(file))).toEqual(["approvals.json"]);
});

test.runIf(posix)(
  "a writer killed in mid-write leaves the old file and no lasting lock",
  { timeout: 60_000 },
  async () => {
    const { store, dir, file } = setUp(V1);
    const dieHalfway = `const { default: fs } = await import("node:fs");
    const write = fs.writeFileSync;
    fs.writeFileSync = (path, text) => { write(path, text.slice(0, 99)); process.kill(process.pid, "SIGKILL"); };
    (await import("node:module")).syncBuiltinESMExports();
    await store.save([grant("lost")]);`;
    expect(await inProcess(dir, dieHalfway)).toBe("SIGKILL");
    expect(fs.readFileSync(file, "utf8")).toBe(V1);
    expect(fs.existsSync(`${file}.lock`)).toBe(true);
    expect(await race(dir)).toEqual(Array(8).fill(0));
    expect(store.list()).toHaveLength(83);
  },
);

test.runIf(posix)("a write that runs out of room leaves the old file", async () => {
  const { dir, file } = setUp(V1);
  const save = `process.on("SIGXFSZ", () => {});
    await store.save([grant("x".repeat(50_000))]).catch((error) => process.exit(/EFBIG/.test(error.message) ? 7 : 1))`;
  expect(await inProcess(dir, save, ["sh", "-c", 'ulimit -f 8; exec "$@"', "sh"])).toBe(7);
  expect(fs.readFileSync(file, "utf8")).toBe(V1);
  expect(fs.readdirSync(dirname(file))).toEqual(["approvals.json"]);
});
