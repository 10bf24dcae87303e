// rtk shortens the output of the command that it is given, and has a few commands of its own.

import { UNKNOWN } from "../../effects.ts";
import type { Args, Does, Row, Usage } from "../row.ts";
import { ordinary } from "./streams.ts";
import { wrap, wraps } from "./wrappers.ts";

const GLOBAL = "-v|--verbose -u|--ultra-compact --skip-env";

const READING: Usage = {
  flags: `${GLOBAL} -n|--line-numbers --keys-only`,
  values: { text: "-l|--level -m|--max-lines --tail-lines -d|--depth" },
  noAbbreviations: true,
};
const RUNNING: Usage = { flags: GLOBAL, values: { text: "-c|--command" }, stopAtOperand: true, noAbbreviations: true };

type Command = (words: string[], outer: Args, does: Does) => void;

const read: Command = (words, outer, does) =>
  wrap(outer, does, ["cat", ...ordinary(outer, words, READING, does).operands]);

const run: Command = (words, outer, does) => {
  const args = ordinary(outer, words, RUNNING, does);
  const scripts = [...args.values("-c"), args.operands.join(" ")].filter(Boolean);
  wraps({ ...args, unclear: args.unclear || outer.unclear }, does, scripts.length > 0);
  for (const script of scripts) does.script(script);
};

/** A lone word is split at its spaces, with no shell to read it. */
const proxy: Command = (words, outer, does) => {
  const [first = "", ...rest] = words;
  if (first[0] === "-") wrap(outer, does, [UNKNOWN]);
  else if (rest.length > 0) wrap(outer, does, words);
  else wrap(outer, does, /['"\\]/.test(first) ? [UNKNOWN] : (first.match(/\S+/g) ?? []));
};

/** Its own `-l`, `-m` and `-t` take a value, and only leave out lines or files. */
const grep: Command = (words, outer, does) => {
  const isOwn = (at: number) =>
    /^(-t|--file-type)$/.test(words[at] ?? "") || /^(-l|--max-len|--max) \d+$/.test(`${words[at]} ${words[at + 1]}`);
  const firstOperand = words.findIndex((word, at) => word[0] !== "-" && !isOwn(at - 1));
  const kept = words.filter((_, at) => at >= firstOperand || !(isOwn(at) || isOwn(at - 1)));
  wrap(outer, does, ["grep", "-r", ...kept]);
};

const COMMANDS: [names: RegExp, command: Command][] = [
  [/^(read|smart|json|log)$/, read],
  [/^(run|err|test|summary)$/, run],
  [/^proxy$/, proxy],
  [/^grep$/, grep],
  [/^lint$/, (words, outer, does) => wrap(outer, does, ["eslint", ...words])],
  [/^gain$/, (words, _, does) => words.includes("--reset") && does.risk("discards")],
  [/^(init|config|trust|untrust|learn|telemetry)$/, (_, __, does) => does.risk("configures")],
  // The others read the sessions of other agents.
  [/^(env|discover|session|cc-economics)$/, (_, __, does) => does.risk("secret")],
];

export const RTK_ROW: Row = {
  names: "rtk",
  flags: GLOBAL,
  stopAtOperand: true,
  effects(args, does) {
    const [name = "", ...words] = args.operands;
    const command = COMMANDS.find(([names]) => names.test(name))?.[1];
    if (!command) wrap(args, does, args.operands);
    else command(words, args, does);
    does.grant([name]);
  },
  examples: {
    "rtk ls src": ["list src", "run ls src"],
    "rtk read a --max-lines 20": ["read a", "run cat a"],
    "rtk err 'cat a'": ["read a", "run cat a"],
    "rtk run --command='cat a'": ["read a", "run cat a"],
    "rtk proxy 'cat a'": ["read a", "run cat a"],
    "rtk grep -l 80 x src": ["read src/{app.js,sub/deep.ts}", "run grep -r x src"],
    "rtk gain": [],
    "rtk discover": ["risk secret"],
  },
};
