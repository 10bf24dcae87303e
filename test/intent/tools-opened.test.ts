import { mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import * as fc from "fast-check";
import { afterAll, expect, test, vi } from "vitest";
import {
  resolveReadPath,
  resolveToCwd,
} from "../../node_modules/@earendil-works/pi-coding-agent/dist/core/tools/path-utils.js";
import { localHost } from "../../src/config/host.ts";
import { WINDOWS } from "../../src/intent/paths.ts";
import { openedFiles } from "../../src/intent/tools/opened.ts";

const root = realpathSync(mkdtempSync(join(tmpdir(), "tollgate-opened-")));
afterAll(() => rmSync(root, { recursive: true }));
// Pi never respells the project's or the home folder's own name.
const project = join(root, "o'brien");
vi.stubEnv("HOME", project);
const ON_DISK = [
  "pay roll",
  "both ways",
  "both\u00a0ways",
  "1\u202fPM.png",
  "cafe\u0301",
  "it\u2019s",
  "e\u0301\u2019 x",
  "%41",
  "@a",
];
for (const folder of [project, join(project, "deep/er"), join(root, "o\u2019brien")]) {
  mkdirSync(folder, { recursive: true });
  for (const name of ON_DISK) writeFileSync(join(folder, name), "");
}
symlinkSync("deep/er", join(project, "link"));
symlinkSync("nowhere", join(project, "dangling\u2019"));
const host = localHost(project);

const TYPED = [
  "pay\u00a0roll",
  "both\u3000ways",
  "1 PM.png",
  "1 pm.png",
  "1\u2003PM.png",
  "caf\u00e9",
  "it's",
  "\u00e9'\u205fx",
  "dangling'",
  "it%27s",
  "caf%C3%A9",
  "none'",
  " pay roll",
  "~",
  "$HOME",
];
const STARTS = [
  "",
  "./",
  "~/",
  "~x/",
  "@",
  "@~/",
  "link/",
  "link/../",
  "none/../",
  "deep//er/",
  `${project}/`,
  `file://${project}/`,
  `file://localhost${project}/link/`,
];

test("every spelling leads to the file that Pi opens", () => {
  const paths = STARTS.flatMap((start) => [...ON_DISK, ...TYPED].map((name) => start + name));
  for (const path of paths) {
    expect(openedFiles(host, project, path)[0].absolute, path).toBe(resolveReadPath(path, project));
    expect(openedFiles(host, project, path, "new")[0].absolute, path).toBe(resolveToCwd(path, project));
  }
});

test("so does any mixture of them", () => {
  const names = fc.array(fc.constantFrom(...ON_DISK, ...TYPED, "..", ".", "", "link", "deep", "er"), { maxLength: 4 });
  fc.assert(
    fc.property(fc.constantFrom(...STARTS), names, (start, rest) => {
      const path = start + rest.join("/");
      const opened = resolveReadPath(path, project);
      // Where Pi opens nothing, any answer will do.
      fc.pre(host.disk.kind(opened) !== undefined);
      expect(openedFiles(host, project, path)[0].absolute).toBe(opened);
    }),
    { numRuns: 1000 },
  );
});

const real = (path, lookup) =>
  openedFiles(host, project, path, lookup).map((file) => file.real.replace(`${project}/`, ""));

test("Pi applies .. before a link, and another's tool may do so after it", () => {
  expect(real("link/../a", "existing")).toEqual(["a"]);
  expect(real("link/../a", "any")).toEqual(["deep/a", "a"]);
});

test("a leading @ has both readings", () => {
  expect(real("@~/link/a", "new")).toEqual(["@~/link/a", "deep/er/a"]);
});

test.each([
  ["~\\.ssh\\id", "c:/users/me/.ssh/id"],
  ["/d/a", "d:/a"],
  ["/d/a\\b", "c:/d/a/b"],
  ["file:///D:/a%20b", "d:/a b"],
  ["file://host/share/a", "//host/share/a"],
  [".env.::$DATA", "c:/work/.env"],
])("on Windows %s is %s", (written, key) => {
  const home = { absolute: "C:\\Users\\me", real: "C:\\Users\\me" };
  const windows = { ...host, home, flavour: WINDOWS, disk: { ...host.disk, kind: () => undefined } };
  expect(openedFiles(windows, "C:\\work", written).map((file) => WINDOWS.key(file.real))).toEqual([key]);
});
