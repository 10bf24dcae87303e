import { expect, test } from "vitest";
import { effectsOf } from "../support/effects.ts";

const effects = (words) => effectsOf(`sed ${words}`, { own: ["sed"] });

test.each([
  "1,5p",
  "$d",
  "0~4p;2,+3d",
  "/w x/,/e y/!{p;q5}",
  "\\,a/w,Ip",
  "s|/usr|/opt|2g",
  "s/[/]w x/e/",
  "s/[[:space:]]*$//;s/a\\/w x//",
  "y/ew/we/",
  ":a;N;$!ba;s/\\n/ /g",
  "1a w x; e rm y",
  "1i\\\nw x\\\ne y",
  "# w x",
])("the script %j only edits its input", (script) => {
  expect(effects(`'${script}'`)).toEqual([]);
});

test.each([
  ["'w out; p'", ["write out; p"]],
  ["'s/a/b/gw out'", ["write out"]],
  ["'/a/{W out\n}'", ["write out"]],
  ["'1r .env'", ["read .env"]],
  ["':a;R .env'", ["read .env"]],
  ["'s/a/[/;w out'", ["write out"]],
  ["'1a text\nw out'", ["write out"]],
  ["-e '1a\\' -e text -e 'w out'", ["write out"]],
  ["'w /dev/stdout'", []],
  ["'1e cat .env'", ["read .env", "run cat .env"]],
  ["e", ["unknown command"]],
  ["'s/a/b/ge'", ["unknown command"]],
  ["'s/a/b'", ["unknown command"]],
  ["k", ["unknown command"]],
  ['-n "$((1 + RANDOM))p"', []],
  ["-i .bak p a", ["read a", "write a", "write a.bak"]],
  ["-i '' -e p a", ["read a", "write a"]],
  ["-n p a --in-place", ["read a", "write a"]],
  ["-i'old/*' p a", ["read a", "unknown path", "write a"]],
])("sed %s", (words, expected) => {
  expect(effects(words)).toEqual(expected);
});

test("a script that is known only at run time is an unknown command", () => {
  expect(effects('"s/a/$(cat b)/"')).toContain("unknown command");
});

test("BSD's script after a bare -i and a suffix is judged too", () => {
  expect(effects("-i p 'w /outside/x' a")).toContain("write /outside/x");
});
