// The shell's builtins. What they do to the shell itself is in `shell/builtins.ts`.

import { isKnown, UNKNOWN } from "../../effects.ts";
import { isSpread, joinWords } from "../../shell/spread.ts";
import type { Args, Does, Row } from "../row.ts";
import { NUMBERED_LINES } from "./streams.ts";

export const FILE_TEST = /^-[abcdefgGhkLNOprsSuwx]$/;
export const FILE_COMPARISON = /^-(nt|ot|ef)$/;

/** With no names, these print every variable. */
function dumpsVariables({ operands, options, program }: Args, does: Does): void {
  if (operands.length > 0 || (program === "set" && options.length > 0)) return;
  does.risk("secret");
  does.passive(false);
}

export const BUILTIN_ROWS: Row[] = [
  {
    names: "cd pushd popd dirs",
    passive: true,
    flags: "-L -P -e -@ -n -c -l -p -v -NUM",
    operands: "text",
    examples: { "cd src && cat app.js": ["list src", "run cat app.js", "read src/app.js"] },
  },
  {
    names: "true false : exit return break continue shift let times unalias caller",
    passive: true,
    raw: true,
    operands: "text",
    effects: (_, does) => does.prints(""),
    examples: { ": .env": [] },
  },
  {
    names: "export declare typeset local readonly",
    passive: true,
    flags: "-a -A -c -f -F -g -i -I -l -n -p -r -t -u -x",
    stopAtOperand: true,
    effects: dumpsVariables,
    examples: { "export A=1": [], "declare -p": ["risk secret"] },
  },
  {
    names: "set",
    passive: true,
    raw: true,
    effects: dumpsVariables,
    examples: { "set -euo pipefail": [], set: ["risk secret"] },
  },
  {
    names: "unset shopt trap alias wait getopts umask ulimit jobs disown",
    passive: true,
    flags: "-a -c -d -f -h -l -m -n -o -q -r -s -t -u -v -H -S -P",
    values: { text: "-p?" },
    stopAtOperand: true,
    operands: "text",
    examples: {
      "trap 'rm notes.txt' EXIT": ["run rm notes.txt", "write notes.txt"],
      'trap "$1$x" EXIT': ["unknown command"],
    },
  },
  {
    names: "read",
    passive: true,
    flags: "-e -E -r -s",
    values: { text: "-a -d -i -n -N -p -t -u" },
    operands: "text",
    examples: { 'read -r f < notes.txt; cat "$f"': ["read notes.txt", "run cat …", "unknown path"] },
  },
  {
    names: "mapfile readarray",
    passive: true,
    flags: "-t",
    values: { text: "-d -n -O -s -u -c" },
    riskyWith: { code: "-C?" },
    effects(args, does) {
      if (args.has("-C") || args.unclear) does.unknown("command", "mapfile can run a callback");
    },
    examples: { "mapfile -t lines < notes.txt": ["read notes.txt"] },
  },
  {
    names: "eval",
    passive: true,
    raw: true,
    operands: "text",
    examples: { "eval 'cat' notes.txt": ["run cat notes.txt", "read notes.txt"], 'eval "$x"': ["unknown command"] },
  },
  {
    names: "command builtin",
    passive: true,
    flags: "-p -v -V",
    stopAtOperand: true,
    effects(args, does) {
      if (args.has("-v", "-V")) does.passive(false);
      // Behind a wrapper it is a program of its own, and the shell does not see what it starts.
      else if (!does.builtin) does.start(args.operands);
    },
    examples: {
      "command cat notes.txt": ["run cat notes.txt", "read notes.txt"],
      "command -v rm": [],
      "command $x": ["unknown command"],
    },
  },
  {
    names: "exec",
    passive: true,
    flags: "-c -l",
    values: { text: "-a" },
    stopAtOperand: true,
    effects(args, does) {
      // Some programs choose what to do by the name that they are started under.
      if (args.has("-a") || args.unclear) does.unknown("command", "exec can start a program under another name");
      does.start(args.operands);
    },
    examples: { "exec cat notes.txt": ["run cat notes.txt", "read notes.txt"], "exec $x": ["unknown command"] },
  },
  {
    // These are zsh's, which is the shell of some terminal tools.
    names: "noglob nocorrect repeat",
    raw: true,
    effects: ({ program, operands }, does) => does.start(operands.slice(program === "repeat" ? 1 : 0)),
    examples: { "noglob cat a": ["run cat a", "read a"], "repeat 2 cat a": ["run cat a", "read a"] },
  },
  {
    names: "source .",
    raw: true,
    effects({ operands }, does) {
      const [file = "", ...rest] = operands[0] === "--" ? operands.slice(1) : operands;
      if (/^\/dev\/(stdin|fd\/0)$/.test(file)) does.passive(true);
      else if (!isKnown(file) || /^\/(dev|proc)\//.test(file))
        does.unknown("command", "the sourced text is known only at run time");
      else {
        does.risk("code");
        does.read(file);
        does.grant([file]);
        for (const word of rest) does.guess(word);
      }
    },
    examples: { "source run.sh": ["risk code", "read run.sh"], "source <(cat)": ["run cat", "unknown command"] },
  },
  {
    names: "hash enable fc compgen complete bind",
    raw: true,
    effects({ program, operands }, does) {
      if (program === "hash" && operands.every((word) => /^(-r|\w[\w.-]*)$/.test(word))) does.passive(true);
      else does.unknown("command", `${program} can run commands or change what a name runs`);
    },
    examples: { "hash -r": [], "hash -p ./tool ls": ["unknown command"] },
  },
  {
    names: "test [",
    passive: true,
    raw: true,
    effects({ operands }, does) {
      for (const [index, word] of operands.entries()) {
        const [before = "", after = ""] = [operands[index - 1], operands[index + 1]];
        const joinsTests = before === "-a" && index > 1;
        const isFile =
          (FILE_TEST.test(before) && !joinsTests) || FILE_COMPARISON.test(before) || FILE_COMPARISON.test(after);
        if (isFile && word !== "]") does.list(word);
      }
    },
    examples: { "[ -f notes.txt ]": ["list notes.txt"], "test a != /": [] },
  },
  {
    names: "pwd",
    flags: "-L -P",
    effects: (args, does) => does.prints(`${(args.has("-P") ? undefined : does.cwd) ?? UNKNOWN}\n`),
    examples: { 'cat "$(pwd)/notes.txt"': ["run cat /project/notes.txt", "read notes.txt"] },
  },
  {
    names: "echo",
    raw: true,
    effects({ operands }, does) {
      const first = operands.findIndex((word) => !/^-[neE]+$/.test(word));
      const flags = operands.slice(0, first < 0 ? undefined : first).join("");
      const text = first < 0 ? "" : joinWords(operands.slice(first), " ");
      // Whether a backslash is an escape depends on the shell.
      const mayEscape = text.includes("\\") || text.includes(NUMBERED_LINES.trimEnd());
      does.prints(mayEscape ? UNKNOWN : flags.includes("n") ? text : `${text}\n`);
    },
    examples: { "echo .env": [], "cat $(echo -n notes.txt)": ["run cat notes.txt", "read notes.txt"] },
  },
  {
    names: "printf",
    values: { text: "-v" },
    stopAtOperand: true,
    effects(args, does) {
      const [format = "", ...values] = args.operands;
      const simple =
        !args.has("-v") &&
        /^([^%\\]|%s|\\n)*$/.test(format) &&
        format.length < 200 &&
        !(values.length > 1 && isSpread(values));
      const slots = format.split("%s");
      const rounds = slots.length === 1 ? 1 : Math.max(1, Math.ceil(values.length / (slots.length - 1)));
      let next = 0;
      const once = () => format.replace(/%s|\\n/g, (mark) => (mark === "%s" ? (values[next++] ?? "") : "\n"));
      does.prints(simple ? Array.from({ length: rounds }, once).join("") : UNKNOWN);
    },
    examples: { "cat $(printf '%s\\n' a b)": ["run cat a b", "read a", "read b"] },
  },
];
