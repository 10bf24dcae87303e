import { cpSync, mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { PACKAGE } from "../support/pi.ts";
import { machine, spawned } from "./setup.ts";

/** Runs a copy of the package that has only these parts, through a link as npm makes one. */
function install(folder, ...parts) {
  const place = machine();
  const copy = join(place.root, folder);
  mkdirSync(copy, { recursive: true });
  for (const part of ["package.json", "bin", ...parts]) {
    if (part === "node_modules") symlinkSync(join(PACKAGE, part), join(copy, part));
    else cpSync(join(PACKAGE, part), join(copy, part), { recursive: true });
  }
  const bin = join(place.root, "tollgate");
  symlinkSync(join(copy, "bin/tollgate.cjs"), bin);
  return (...args) => spawned(place, args, { bin });
}

test.each([
  ["the bundle", "node_modules/pi-tollgate", "dist"],
  ["the sources", "gate", "src"],
  ["the sources under node_modules", "node_modules/pi-tollgate", "src"],
])("the command runs from %s", (_name, folder, part) => {
  const run = install(folder, part, "node_modules");
  expect(run("explain", "npm test")).toMatchObject({ status: 2, stderr: "" });
  for (const command of ["--version", "init", "doctor", "suggest", "approvals"]) {
    expect(run(command), command).toMatchObject({ status: 0, stderr: "" });
  }
});

test("without its dependencies it says what to run, with no stack trace", () => {
  expect(install("gate", "src")("doctor")).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/^.*\n.*"npm ci".*\n$/),
  });
});
