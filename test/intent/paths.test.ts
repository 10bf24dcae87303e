import { mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, describe, expect, test } from "vitest";
import { localHost } from "../../src/config/host.ts";
import { below, contains, kindOf, locate, POSIX, WINDOWS } from "../../src/intent/paths.ts";

const CONTAINMENT = [
  [POSIX, "/a/b", "/a/b", ""],
  [POSIX, "/a/b/", "/a/b", ""],
  [POSIX, "/a/b", "/a/b/c/d", "c/d"],
  [POSIX, "/a/b", "/a//b/./c/", "c"],
  [POSIX, "/a/b", "/a/b/..c", "..c"],
  [POSIX, "/a/b", "/a/c/../b/d", "d"],
  [POSIX, "/", "/a", "a"],
  [POSIX, "/a/b", "/a/b/..", undefined],
  [POSIX, "/a/b", "/a/b/../c", undefined],
  [POSIX, "/a/b", "/a/bc", undefined],
  [POSIX, "/a/b", "/z/a/b", undefined],
  [POSIX, "/a/b", "/a/B/c", undefined],
  [POSIX, "/a/b", "/a/b\\c", undefined],
  [WINDOWS, "C:\\a\\b", "c:/A/B", ""],
  [WINDOWS, "C:\\a\\b", "C:\\A\\b\\C\\d", "c/d"],
  [WINDOWS, "C:\\a\\b", "C:\\a\\b\\..c", "..c"],
  [WINDOWS, "C:\\", "C:\\a", "a"],
  [WINDOWS, "\\\\host\\share", "\\\\HOST\\share\\a", "a"],
  [WINDOWS, "\\\\host\\share\\", "\\\\host\\share", ""],
  [WINDOWS, "C:\\a\\b", "C:\\a\\b\\..\\c", undefined],
  [WINDOWS, "C:\\a\\b", "C:\\a\\b/..", undefined],
  [WINDOWS, "C:\\a\\b", "C:\\a\\bc", undefined],
  [WINDOWS, "C:\\a\\b", "D:\\a\\b", undefined],
  [WINDOWS, "\\\\host\\share", "\\\\host\\share2\\a", undefined],
  [WINDOWS, "\\\\host\\share", "\\\\other\\share\\a", undefined],
];

for (const [flavour, folder, path, rest] of CONTAINMENT)
  test(`${path} below ${folder} is ${JSON.stringify(rest)}`, () => {
    expect(below(flavour, folder, path)).toBe(rest);
    expect(contains(flavour, folder, path)).toBe(rest !== undefined);
  });

describe("locate on Windows", () => {
  const local = localHost("/");
  const host = { ...local, flavour: WINDOWS, disk: { ...local.disk, kind: () => undefined } };

  test.each([
    ["src/a.ts", "c:/work/src/a.ts"],
    ["..\\other", "c:/other"],
    ["\\other", "c:/other"],
    ["C:.env", "c:/work/.env"],
    ["D:\\Data", "d:/data"],
    ["/d/data", "d:/data"],
    ["/d", "d:/"],
    ["/mnt/d/data", "d:/data"],
    ["/cygdrive/d/data", "d:/data"],
    ["/data/a", "c:/data/a"],
    ["\\\\host\\share\\a", "//host/share/a"],
    ["//host/share/../../a", "//host/share/a"],
    ["\\\\?\\C:\\work\\.env", "c:/work/.env"],
    ["\\\\.\\C:\\work\\.env", "c:/work/.env"],
    ["\\\\?\\UNC\\host\\share\\a", "//host/share/a"],
    ["\\\\localhost\\C$\\work\\.env", "c:/work/.env"],
    [".ENV. .", "c:/work/.env"],
    ["secrets.\\token", "c:/work/secrets/token"],
    ["...\\a", "c:/work/a"],
    [".env::$DATA", "c:/work/.env"],
    ["C:\\work\\.env:hidden", "c:/work/.env"],
    [".git::$INDEX_ALLOCATION\\config", "c:/work/.git/config"],
  ])("%s is %s", (written, key) => {
    const { absolute, real } = locate(host, "C:\\work", written);
    expect([absolute, real].map(WINDOWS.key)).toEqual([key, key]);
  });
});

describe("locate on this disk", () => {
  const root = realpathSync(mkdtempSync(join(tmpdir(), "tollgate-paths-")));
  afterAll(() => rmSync(root, { recursive: true }));
  mkdirSync(join(root, "deep/er"), { recursive: true });
  writeFileSync(join(root, "deep/file"), "");
  const links = {
    link: "deep/file",
    hop: join(root, "link"),
    folder: "deep/er",
    dangling: "deep/new",
    chain: "dangling",
    "deep/er/up": "../newer",
    through: "folder/../newest",
    loop: "pool",
    pool: "loop",
  };
  for (const [name, target] of Object.entries(links)) symlinkSync(target, join(root, name));
  const host = localHost(root);

  test.each([
    ["deep//./file", "deep/file", "deep/file"],
    ["link", "link", "deep/file"],
    ["hop", "hop", "deep/file"],
    ["folder/../file", "file", "deep/file"],
    ["folder/not/there", "folder/not/there", "deep/er/not/there"],
    ["missing/../link", "link", "deep/file"],
    ["dangling", "dangling", "deep/new"],
    ["chain/below", "chain/below", "deep/new/below"],
    ["folder/up", "folder/up", "deep/newer"],
    ["through", "through", "deep/newest"],
  ])("%s is named %s and really is %s", (written, absolute, real) => {
    expect(locate(host, root, written)).toEqual({ written, absolute: join(root, absolute), real: join(root, real) });
  });

  test("a loop of links ends at one of them", () => {
    expect([join(root, "loop/a"), join(root, "pool/a")]).toContain(locate(host, root, "loop/a").real);
  });

  test.each([2000, 100_000])("a path of %i missing folders is placed", (depth) => {
    const written = `${"a/".repeat(depth)}b`;
    expect(locate(host, root, written).real).toBe(join(root, written));
  });

  test("kindOf looks through links", () => {
    const kinds = ["hop", "folder", "dangling"].map((name) => kindOf(host, join(root, name)));
    expect(kinds).toEqual(["file", "folder", undefined]);
  });
});
