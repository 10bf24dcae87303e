import { expect, test } from "vitest";
import { effectsOf } from "../support/effects.ts";

const effects = (command) => effectsOf(command, { own: ["find", "xargs"] });
const reads = (command) => effects(command).filter((line) => line.startsWith("read "));

test.each([
  [". -name '*.js' -o -name '*.md'", "./{README.md,docs/guide.md,src/app.js}"],
  [". -name '*.js' -o -name '*.md' -print", "./{README.md,docs/guide.md}"],
  [". \\( -name '*.js' -o -iname 'readme*' \\) -print", "./{README.md,src/app.js}"],
  ["src -type f ! -name '*.js'", "src/{sub/deep.ts}"],
  ["src -name sub -prune -o -print", "src/{app.js}"],
  ["src -depth -name sub -prune -o -print", "src/{app.js,sub/deep.ts}"],
  ["src -name sub -newer run.sh -prune -o -print", "src/{app.js,sub/deep.ts}"],
  ["src -not -path 'src/sub/*'", "src/{app.js}"],
  ["src -not -path '*/sub/*'", "src/{app.js}"],
  ["src -path '*src*'", "src/{app.js,sub/deep.ts}"],
  ["src -maxdepth 1", "src/{app.js}"],
  ["src ! \\( -name '*.js' -size +1 \\)", "src/{app.js,sub/deep.ts}"],
  ["src -print -name '*.js'", "src/{app.js,sub/deep.ts}"],
  ["src -name '*.js' , -name '*.ts'", "src/{sub/deep.ts}"],
  ["docs -type f", "docs/{guide.md}"],
  ["-L docs -type f", "docs/{guide.md,shortcut}"],
])("find %s passes on %s", (words, files) => {
  expect(reads(`find ${words} | xargs cat`)).toEqual([`read ${files}`]);
});

test("each action gets only the files that reach it", () => {
  expect(effects("find src -name '*.js' -exec cat {} + -o -name '*.ts' -delete")).toEqual(
    expect.arrayContaining(["read src/{app.js}", "write src/{sub/deep.ts}", "risk removes"]),
  );
});

test.each([
  ["find src -printf '.env\\n' | xargs cat", "unknown path"],
  ["find src -exec echo .env \\; | xargs cat", "unknown path"],
  ["find src -exec cat {}.bak \\;", "unknown path"],
  ["find src -execdir cat x \\;", "unknown path"],
  ["find src -exec sh -c 'cat {}' \\;", "unknown command"],
  ['find src -name a "$(cat b)"', "unknown command"],
  ['find "$(cat b)" -name a', "unknown path"],
  ["find src -exec echo + -delete \\; -fls out", "write out"],
  ["find src -type f -exec rm {} \\;", "risk removes"],
  ["find src -name '*.js' | xargs uniq", "write src/{app.js}"],
])("%s has %s", (command, effect) => {
  expect(effects(command)).toContain(effect);
});
