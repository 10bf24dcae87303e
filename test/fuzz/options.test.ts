import assert from "node:assert/strict";
import * as fc from "fast-check";
import { parseOptions, tableOf } from "../../src/intent/commands/options.ts";
import { ROWS } from "../../src/intent/commands/rows/index.ts";
import { singleQuoted } from "../shell/grammar.ts";
import { fuzz, mutated, oneOf } from "./fuzz.ts";
import { checkCommand, permissions } from "./oracles.ts";

const MARKS = [..."-=,:/.*?[]{}()!@%+\\~ 0a", "--", "..", "**", "{a,b}", "{}", "../"];
const VALUES = [
  ..."- -- . .. / ~ .env src src/app.js docs/shortcut /outside 0 -1 1e99 a=b {} ; + ( ) ! * HEAD:.env".split(" "),
  ...["", "cat .env", "https://example.com/a", "host:a", "@.env", "constructor", "__proto__"],
];
const UNQUOTED = ["$unset", '"$(date)"', "*", "src/*", "-$unset", "<(ls)", "$(find .)", "< .env", "<<< a"];

/** Each usage of a row, with the subcommands that lead to it. */
const usagesOf = (usage, path = []) => [
  { usage, path },
  ...Object.entries(usage.subcommands ?? {}).flatMap(([names, inner]) =>
    usagesOf(inner, [...path, names.split("|")[0]]),
  ),
];

function commandsOf(row) {
  const examples = Object.keys(row.examples);
  const seen = oneOf([...VALUES, ...examples.flatMap((example) => example.split(" "))]);
  const built = usagesOf(row).map(({ usage, path }) => {
    const option = oneOf(["--unheard-of", ...tableOf(usage).keys()]);
    const attached = fc.tuple(option, oneOf(["", "="]), seen).map((parts) => parts.join(""));
    const cluster = fc.tuple(option, option).map(([first, second]) => first + second.slice(1));
    const plain = fc.oneof(option, option, seen, seen, attached, cluster, mutated(fc.oneof(seen, attached), MARKS));
    const word = fc.oneof({ arbitrary: plain.map(singleQuoted), weight: 9 }, { arbitrary: oneOf(UNQUOTED), weight: 1 });
    return fc
      .tuple(oneOf(row.names.split(" ")), fc.array(word, { maxLength: 7 }))
      .map(([name, words]) => [name, ...path, ...words].join(" "));
  });
  return fc.oneof(...built, built[0], mutated(oneOf(examples), MARKS));
}

const commands = fc.oneof(...ROWS.map(commandsOf));
const usages = oneOf(ROWS.flatMap((row) => usagesOf(row)).map((_, index) => index));
const USAGES = ROWS.flatMap((row) => usagesOf(row));

fuzz("the option parser with every row", 600, fc.tuple(commands, permissions, usages), ([command, permission, at]) => {
  checkCommand(command, permission);
  const words = command.replaceAll("'", "").split(" ");
  const { usage } = USAGES[at];
  const { operands, options } = parseOptions(["--", ...words], usage);
  assert.deepEqual([operands.slice(usage.raw ? 1 : 0), options], [words, []], "an option is read after --");
});
