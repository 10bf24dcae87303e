// Programs that start another command, and are judged by it.

import { UNKNOWN } from "../../effects.ts";
import type { Args, Does, Row, Start, Usage } from "../row.ts";
import { isReadable } from "./streams.ts";

/** A wrapper with something to start needs no allow rule, and cannot be followed past an option that we do not know. */
export function wraps(args: Args, does: Does, hasPayload: boolean): boolean {
  if (args.unclear) does.unknown("command", `what ${args.program} starts cannot be told`);
  does.passive(hasPayload);
  return hasPayload;
}

export function wrap(args: Args, does: Does, words: readonly string[], how?: Start): void {
  if (wraps(args, does, words.length > 0)) does.start(words, how);
}

const startOperands = (args: Args, does: Does) => wrap(args, does, args.operands);
const STARTS_OPERANDS: Usage = { stopAtOperand: true, effects: startOperands };

/** Starts words that may begin with `NAME=value`. */
export function startWithVariables(words: readonly string[], does: Does, how: Start = {}): boolean {
  const first = words.findIndex((word) => !/^[^=\0\x02]*=/.test(word));
  if (first >= 0) does.start(words.slice(first), { ...how, env: words.slice(0, first) });
  return first >= 0;
}

/** The words of `env -S`, if they can be told. Its quotes, escapes and variables are not the shell's. */
function splitString(text: string): string[] | undefined {
  const words = (text.match(/'[^']*'|"[^"]*"|\S+/g) ?? []).map((word) => word.replace(/^(['"])(.*)\1$/s, "$2"));
  const plain = isReadable(text) && !/[\\$#]|['"]\S*['"]\S/.test(text);
  return plain && !words.some((word) => /['"]/.test(word)) ? words : undefined;
}

function env(args: Args, does: Does): void {
  const cwd = args.values("-C").at(-1);
  const [split, ...more] = args.values("-S");
  if (split !== undefined) {
    // The text may hold options of env itself.
    const words = more.length === 0 && args.options.at(-1)?.names[0] === "-S" && splitString(split);
    wrap(args, does, words ? ["env", ...words, ...args.operands] : [UNKNOWN], { cwd });
    return;
  }
  // A lone dash is `-i`, and on BSD more options may follow it.
  if (args.operands[0] === "-") wrap(args, does, ["env", "-i", ...args.operands.slice(1)], { cwd });
  else if (!wraps(args, does, startWithVariables(args.operands, does, { cwd })) && !args.has("-i")) does.risk("secret");
}

export const WRAPPER_ROWS: Row[] = [
  {
    names: "env genv",
    flags: "-i|--ignore-environment -0|--null -v|--debug",
    values: { text: "-u|--unset -C|--chdir -S|--split-string" },
    stopAtOperand: true,
    effects: env,
    examples: {
      "env -u A LANG=C cat a": ["read a", "run cat a"],
      "env -C src cat a": ["list src", "read src/a", "run cat a"],
      "env -S 'cat -n' a": ["read a", "run cat -n a"],
      "env -S '$TOOL a'": ["unknown command"],
      env: ["risk secret"],
      "env =x cat a": ["read a", "run cat a"],
    },
  },
  {
    names: "time gtime",
    flags: "-p|--portability -v|--verbose -a|--append -q|--quiet -l -h",
    values: { text: "-f|--format", write: "-o|--output" },
    ...STARTS_OPERANDS,
    examples: { "\\time -o b cat a": ["read a", "run cat a", "write b"] },
  },
  {
    names: "timeout gtimeout",
    flags: "--preserve-status|-p --foreground|-f -v|--verbose",
    values: { text: "-k|--kill-after -s|--signal" },
    stopAtOperand: true,
    effects: (args, does) => wrap(args, does, args.operands.slice(1)),
    examples: {
      "timeout -k 1 5s cat a": ["read a", "run cat a"],
      'timeout 5 "$(cat a)"': ["read a", "run cat a", "unknown command"],
    },
  },
  {
    names: "nice gnice",
    flags: "-NUM",
    values: { text: "-n|--adjustment" },
    ...STARTS_OPERANDS,
    examples: { "nice -n 5 cat a": ["read a", "run cat a"] },
  },
  {
    names: "ionice",
    flags: "-t|--ignore",
    values: { text: "-c|--class -n|--classdata" },
    riskyWith: { system: "-p|--pid -P|--pgid -u|--uid" },
    stopAtOperand: true,
    effects: (args, does) => wrap(args, does, args.has("-p", "-P", "-u") ? [] : args.operands),
    examples: {
      "ionice -c 3 cat a": ["read a", "run cat a"],
      "ionice -c 3 -p 1": ["risk system"],
    },
  },
  {
    names: "taskset chrt",
    flags: "-a|--all-tasks -c|--cpu-list -b|--batch -f|--fifo -i|--idle -o|--other -r|--rr -v|--verbose",
    riskyWith: { system: "-p|--pid" },
    stopAtOperand: true,
    effects(args, does) {
      const hasNumber = /^[\d\x01]/.test(args.operands[0] ?? "") || args.program === "taskset";
      wrap(args, does, args.has("-p") ? [] : args.operands.slice(hasNumber ? 1 : 0));
    },
    examples: {
      "taskset -c 0,1 cat a": ["read a", "run cat a"],
      "chrt -p 5 1": ["risk system"],
    },
  },
  {
    names: "nohup gnohup busybox toybox unbuffer chronic",
    ...STARTS_OPERANDS,
    examples: {
      "nohup cat a": ["read a", "run cat a"],
      "busybox cat a": ["read a", "run cat a"],
      'nohup "$(cat a)"': ["read a", "run cat a", "unknown command"],
    },
  },
  {
    names: "setsid",
    flags: "-c|--ctty -f|--fork -w|--wait",
    ...STARTS_OPERANDS,
    examples: { "setsid -w cat a": ["read a", "run cat a"] },
  },
  {
    names: "stdbuf gstdbuf",
    values: { text: "-i|--input -o|--output -e|--error" },
    ...STARTS_OPERANDS,
    examples: { "stdbuf -oL cat a": ["read a", "run cat a"] },
  },
  {
    names: "caffeinate",
    flags: "-d -i -m -s -u",
    values: { text: "-t -w" },
    ...STARTS_OPERANDS,
    examples: { "caffeinate -i cat a": ["read a", "run cat a"] },
  },
  {
    // On macOS it starts its operands.
    names: "arch",
    flags: "-arm64 -arm64e -x86_64 -i386",
    values: { text: "-arch" },
    ...STARTS_OPERANDS,
    examples: { arch: [], "arch -arch arm64 cat a": ["read a", "run cat a"] },
  },
  {
    names: "watch",
    flags: `-b|--beep -c|--color -d|--differences? -e|--errexit -g|--chgexit -p|--precise -t|--no-title -w|--no-wrap
      -x|--exec`,
    values: { text: "-n|--interval -q|--equexit" },
    stopAtOperand: true,
    effects(args, does) {
      if (args.has("-x")) startOperands(args, does);
      else if (wraps(args, does, args.operands.length > 0)) does.script(args.operands.join(" "));
    },
    examples: {
      "watch -n 1 'cat a;' ls": ["list .", "read a", "run cat a", "run ls"],
      "watch -x cat 'a;'": ["read a;", "run cat a;"],
      'watch "$(cat a)"': ["read a", "run cat a", "unknown command"],
    },
  },
  {
    names: "flock",
    flags: "-s|--shared -x|-e|--exclusive -u|--unlock -n|--nb|--nonblock -o|--close -F|--no-fork --verbose",
    values: { text: "-w|--wait|--timeout -E|--conflict-exit-code" },
    stopAtOperand: true,
    effects(args, does) {
      const [lock = "", first, script = ""] = args.operands;
      if (!wraps(args, does, first !== undefined)) return;
      // The lock's content is never touched, but a missing file is made.
      if (does.kind(lock)) does.list(lock);
      else does.write(lock);
      if (first === "-c" || first === "--command") does.script(script);
      else does.start(args.operands.slice(1));
    },
    examples: {
      "flock -n lock cat a": ["read a", "run cat a", "write lock"],
      "flock lock -c 'cat a'": ["read a", "run cat a", "write lock"],
      'flock lock -c "$(cat a)"': ["read a", "run cat a", "unknown command", "write lock"],
    },
  },
  {
    names: "strace ltrace",
    // `-x` is left out: it takes a value only in ltrace.
    flags: "-f -c -C -t -T -r -v -y -q -k -z -Z",
    values: { text: "-e -s -P -a -p", write: "-o|--output" },
    // It shows the memory of what it traces, the environment included.
    risks: ["secret"],
    riskyWith: { system: "-p" },
    stopAtOperand: true,
    effects(args, does) {
      for (const output of args.values("-o"))
        if (/^[|!]/.test(output)) does.script(output.slice(1), { stdin: UNKNOWN });
      startOperands(args, does);
      does.passive(false);
    },
    examples: {
      "strace -f -o b cat a": ["read a", "risk secret", "run cat a", "write b"],
      "strace -p 1": ["risk secret", "risk system"],
    },
  },
  {
    names: "script",
    flags: "-a|--append -e|--return -f|--flush -q|--quiet -F -k",
    values: { text: "-c|--command" },
    stopAtOperand: true,
    effects(args, does) {
      const [log = "typescript", ...words] = args.operands;
      const command = args.values("-c").at(-1);
      does.write(log);
      wraps(args, does, true);
      if (command !== undefined) does.script(command);
      // GNU takes options after the log's name, and BSD a command.
      if (/^-[aefq]*c$/.test(words[0] ?? "") && words.length === 2) does.script(words[1] ?? "");
      else if (words.length > 0) does.start(words[0]?.startsWith("-") ? [UNKNOWN] : words);
      else if (command === undefined) does.script(does.stdin);
    },
    examples: {
      "script -qc 'cat a' b": ["read a", "run cat a", "write b"],
      "script -q b cat a": ["read a", "run cat a", "write b"],
      "cat a | script b": ["read a", "run cat a", "unknown command", "write b"],
    },
  },
  {
    names: "hyperfine",
    // With `-N` there is no shell, so its operators are arguments.
    flags: "-N -i|--ignore-failure --show-output",
    values: {
      text: "-w|--warmup -r|--runs -m|--min-runs -M|--max-runs -n|--command-name -u|--time-unit --style --sort",
      shell: "-p|--prepare -s|--setup -c|--cleanup --conclude --reference",
      read: "--input",
      write: "--export-json --export-csv --export-markdown",
    },
    effects(args, does) {
      wraps(args, does, args.operands.length > 0);
      if (args.has("-N") && args.operands.some((command) => /[<>;&|]/.test(command))) does.start([UNKNOWN]);
      for (const command of args.operands) does.script(command, { stdin: UNKNOWN });
    },
    examples: {
      "hyperfine -w 1 'cat a' ls": ["list .", "read a", "run cat a", "run ls"],
      "hyperfine --shell=fish ls": ["list .", "risk unclear", "run ls", "unknown command"],
      "hyperfine -N 'ls > b'": ["list .", "run ls", "unknown command", "write b"],
    },
  },
];
