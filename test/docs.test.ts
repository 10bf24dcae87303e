import { existsSync, globSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, test } from "vitest";
import { describeMistake } from "../src/config/mistakes.ts";
import { layOut } from "./support/cases.ts";

const ROOT = join(import.meta.dirname, "..");
const PAGES = globSync(["*.md", "docs/*.md"], { cwd: ROOT }).map((name) => [
  name,
  readFileSync(join(ROOT, name), "utf8"),
]);
const CONFIG = /^```jsonc?\n([^`]*"(?:permission|shellTools|commandEffects|sandbox|authorizerChain)"[^`]*)```/gm;
const VERDICT = /^\| `(.+?)` \| (allow|ask|deny) \|/gm;

const configs = PAGES.flatMap(([name, text]) => [...text.matchAll(CONFIG)].map(([, config]) => [name, config]));

/** A table of commands and verdicts is about the last config before it on its page, or about none. */
const verdicts = PAGES.flatMap(([name, text]) =>
  [...text.matchAll(VERDICT)].map(({ 1: command, 2: action, index }) => {
    const config = [...text.slice(0, index).matchAll(CONFIG)].at(-1)?.[1];
    return [name, command.replaceAll("\\|", "|"), action, config];
  }),
);

test("the manual has examples to check", () => {
  expect(Math.min(configs.length, verdicts.length)).toBeGreaterThan(8);
});

test.each(configs)("a config in %s has no mistake", (_, configText) => {
  expect(layOut({ configText }).config.mistakes.map(describeMistake)).toEqual([]);
});

test.each(verdicts)("%s: %s is %s", (_, command, action, configText) => {
  expect(layOut({ configText }).judge({ tool: "bash", input: { command } }).action).toBe(action);
});

const anchorsOf = (text) =>
  [...text.matchAll(/^#+ (.*)/gm)].map(([, title]) =>
    title
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-"),
  );

describe.each(PAGES)("%s", (name, text) => {
  test("its links lead somewhere", () => {
    const broken = [...text.matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g)].filter(([, file, anchor]) => {
      const path = join(ROOT, file ? join(dirname(name), file) : name);
      return !existsSync(path) || (anchor && !anchorsOf(readFileSync(path, "utf8")).includes(anchor));
    });
    expect(broken.map(([link]) => link)).toEqual([]);
  });
});

test("the README lists every page", () => {
  const readme = readFileSync(join(ROOT, "README.md"), "utf8");
  expect(
    PAGES.map(([name]) => name).filter((name) => name.startsWith("docs/") && !readme.includes(`(${name})`)),
  ).toEqual([]);
});
