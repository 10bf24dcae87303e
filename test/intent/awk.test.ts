import { expect, test } from "vitest";
import { effectsOf } from "../support/effects.ts";

const effects = (words) => effectsOf(`awk ${words}`, { own: ["awk"] });

test.each([
  "NR > 5 && NR < 12",
  "$1 > 5 || /a|b/ { print ($2 > 3) }",
  "{ print $1 } $2 > 3",
  "{ print $1; if ($2 > 3) n++ }",
  '{ print "a > b | system(c)" }',
  '{ gsub(/[^/]+"/, ""); print $1 / 2, $2 / 3 }',
  "/[\\[\\]]/ { print a[$1 > 2] }",
  "{ getline; if (NR < 3) print }",
  '# system("x")\n{ print }',
  'BEGIN { print ENVIRON["HOME"] }',
  '{ print > "/dev/stderr" }',
])("the program %j only prints", (program) => {
  expect(effects(`'${program}'`)).toEqual([]);
});

test.each([
  ['{ printf("%s", $1) >> "out" }', ["write out"]],
  ['{ print $1,\n $2 > "out" }', ["write out"]],
  ['{ print > "out" $1 }', ["unknown path"]],
  ['{ print > "\\056env" }', ["unknown path"]],
  ['BEGIN { while ((getline line < ".env") > 0) print line }', ["read .env"]],
  ["{ getline a[(1)] < $1 }", ["unknown path"]],
  ['BEGIN { ARGV[1] = ".env"; ARGC = 2 } 1', ["unknown path"]],
  ['{ print | "sort" }', ["run sort"]],
  ['BEGIN { "cat .env" | getline }', ["read .env", "run cat .env"]],
  ['{ $1 "ls" | getline }', ["unknown command"]],
  ['{ system("ls " $1) }', ["unknown command"]],
  ['{ n = $1 / 2; system("ls"); n = n / 2 }', ["list .", "run ls"]],
  ['{ if (1) /"/; system("ls") } #"', ["unknown command"]],
  ['{ n++ /"/; system("ls") } #"', ["unknown command"]],
  ['BEGIN { f = "system"; @f("ls") }', ["unknown command"]],
  ['BEGIN { getline < "/inet/tcp/0/example.com/80" }', ["unknown command"]],
  ['BEGIN { print ENVIRON["API_KEY"] }', ["risk secret"]],
  ['BEGIN { print ENVIRON["API_" "KEY"] }', ["risk secret"]],
  ['{ print "open }', ["unknown command"]],
])("the program %j", (program, expected) => {
  expect(effects(`'${program}'`)).toEqual(expected);
});

test.each([
  ["-v limit=/a 1 x=1 - a", ["read a"]],
  ["-f b a", ["read a", "read b", "unknown command"]],
  ["-i inplace 1 a", ["read a", "write a"]],
])("awk %s", (words, expected) => {
  expect(effects(words)).toEqual(expected);
});
