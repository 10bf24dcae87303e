import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { PROGRAMS_FILE, programsPage } from "../../scripts/programs.ts";
import { ROWS } from "../../src/intent/commands/rows/index.ts";
import { effectsOf, memoryHost } from "../support/effects.ts";

describe.each(ROWS.map((row) => [row.names, row]))("%s", (names, { examples }) => {
  test("has examples", () => expect(Object.keys(examples)).not.toEqual([]));

  test.each(Object.entries(examples))("%s", (command, expected) => {
    const grant = expected.some((line) => line.startsWith("grant "));
    expect(effectsOf(command, { own: names.toLowerCase().split(" "), grant })).toEqual(expected.toSorted());
  });
});

test("no program has two rows", () => {
  const names = ROWS.flatMap((row) => row.names.split(" "));
  expect(names.filter((name, index) => names.indexOf(name) !== index)).toEqual([]);
});

test("docs/programs.md is what `node scripts/programs.ts` writes", () => {
  expect(readFileSync(PROGRAMS_FILE, "utf8")).toBe(programsPage());
});

test.each(["zcat dump", "gzip -dc dump", "zgrep a dump", "unzip -p dump"])("%s finds the packed file", (command) => {
  const host = memoryHost({ "/project/dump.gz": "", "/project/dump.zip": "" });
  expect(effectsOf(command, { host })).toContain(command.startsWith("unzip") ? "read dump.zip" : "read dump.gz");
});
