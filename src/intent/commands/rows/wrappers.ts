// Programs that start another command, and are judged by it.

import { UNKNOWN } from "../../effects.ts";
import type { Args, Does, Row, Start } from "../row.ts";
import { isReadable } from "./streams.ts";

/** A wrapper with something to start needs no allow rule, and cannot be followed past an option that we do not know. */
export function wraps(args: Args, does: Does, hasPayload: boolean): boolean {
  if (args.unclear) does.unknown("command", `what ${args.program} starts cannot be told`);
  does.passive(hasPayload);
  return hasPayload;
}

function wrap(args: Args, does: Does, words: readonly string[], how?: Start): void {
  if (wraps(args, does, words.length > 0)) does.start(words, how);
}

const startOperands = (args: Args, does: Does) => wrap(args, does, args.operands);
const startAfterOne = (args: Args, does: Does) => wrap(args, does, args.operands.slice(1));

/** Starts words that may begin with `NAME=value`. */
function startWithVariables(words: readonly string[], does: Does, how: Start = {}): boolean {
  const first = words.findIndex((word) => !/^[^=\0\x02]+=/.test(word));
  if (first >= 0) does.start(words.slice(first), { ...how, env: words.slice(0, first) });
  return first >= 0;
}

function env(args: Args, does: Does): void {
  const cwd = args.values("-C").at(-1);
  const [split, ...more] = args.values("-S");
  if (split !== undefined) {
    // The text may hold options of env itself. Its quotes, escapes and variables are not the shell's.
    const plain = isReadable(split) && !/[\\$#]|['"]\S*['"]\S/.test(split) && more.length === 0;
    const words = (split.match(/'[^']*'|"[^"]*"|\S+/g) ?? []).map((word) => word.replace(/^(['"])(.*)\1$/s, "$2"));
    const readable = plain && !words.some((word) => /['"]/.test(word)) && args.options.at(-1)?.names[0] === "-S";
    wrap(args, does, readable ? ["env", ...words, ...args.operands] : [UNKNOWN], { cwd });
    return;
  }
  const words = args.operands.slice(args.operands[0] === "-" ? 1 : 0);
  const started = wraps(args, does, startWithVariables(words, does, { cwd }));
  if (!started && !args.has("-i")) does.risk("secret");
}

function asAnotherUser(args: Args, does: Does): void {
  if (args.has("-e")) for (const file of args.operands) does.as("edit", file);
  else if (args.has("-s", "-i") && args.operands.length === 0) does.script(does.stdin);
  else startWithVariables(args.operands, does, { cwd: args.has("-i") ? UNKNOWN : args.values("-D").at(-1) });
  if (args.unclear) does.unknown("command", `what ${args.program} starts cannot be told`);
  does.grant("exact");
}

/** rtk shortens the output of the command that it is given, and has a few commands of its own. */
function rtk(args: Args, does: Does): void {
  const [name = "", ...rest] = args.operands;
  if (/^(gain|discover|session|cc-economics)$/.test(name)) return;
  if (/^(init|config|trust|untrust|learn|telemetry)$/.test(name)) does.risk("configures");
  else if (/^(read|smart|json|log)$/.test(name)) wrap(args, does, ["cat", ...rest]);
  else if (name === "proxy") wrap(args, does, rest);
  else if (name === "env") does.risk("secret");
  else if (name === "lint") wrap(args, does, ["eslint", ...rest]);
  else if (name === "grep") wrap(args, does, ["grep", "-r", ...rest]);
  else if (!/^(run|err|test|summary)$/.test(name)) wrap(args, does, args.operands);
  else if (wraps(args, does, rest.length > 0)) does.script(rest.slice(rest[0] === "-c" ? 1 : 0).join(" "));
}

export const WRAPPER_ROWS: Row[] = [
  {
    names: "env",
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
    },
  },
  {
    names: "time gtime",
    flags: "-p|--portability -v|--verbose -a|--append -q|--quiet -l -h",
    values: { text: "-f|--format", write: "-o|--output" },
    stopAtOperand: true,
    effects: startOperands,
    examples: {
      "\\time -o b cat a": ["read a", "run cat a", "write b"],
      "\\time --odd cat a": ["read a", "risk unclear", "run cat a", "unknown command"],
    },
  },
  {
    names: "timeout gtimeout",
    flags: "--preserve-status|-p --foreground|-f -v|--verbose",
    values: { text: "-k|--kill-after -s|--signal" },
    stopAtOperand: true,
    effects: startAfterOne,
    examples: {
      "timeout -k 1 5s cat a": ["read a", "run cat a"],
      'timeout 5 "$(cat a)"': ["read a", "run cat a", "unknown command"],
    },
  },
  {
    names: "nice",
    flags: "-NUM",
    values: { text: "-n|--adjustment" },
    stopAtOperand: true,
    effects: startOperands,
    examples: {
      "nice -n 5 cat a": ["read a", "run cat a"],
      "nice --odd cat a": ["read a", "risk unclear", "run cat a", "unknown command"],
    },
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
      "ionice --odd cat a": ["read a", "risk unclear", "run cat a", "unknown command"],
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
      "chrt --odd 0 cat a": ["read a", "risk unclear", "run cat a", "unknown command"],
    },
  },
  {
    names: "nohup busybox toybox unbuffer chronic",
    stopAtOperand: true,
    effects: startOperands,
    examples: {
      "nohup cat a": ["read a", "run cat a"],
      "busybox cat a": ["read a", "run cat a"],
      'nohup "$(cat a)"': ["read a", "run cat a", "unknown command"],
    },
  },
  {
    names: "setsid",
    flags: "-c|--ctty -f|--fork -w|--wait",
    stopAtOperand: true,
    effects: startOperands,
    examples: {
      "setsid -w cat a": ["read a", "run cat a"],
      "setsid --odd cat a": ["read a", "risk unclear", "run cat a", "unknown command"],
    },
  },
  {
    names: "stdbuf gstdbuf",
    values: { text: "-i|--input -o|--output -e|--error" },
    stopAtOperand: true,
    effects: startOperands,
    examples: {
      "stdbuf -oL cat a": ["read a", "run cat a"],
      "stdbuf --odd cat a": ["read a", "risk unclear", "run cat a", "unknown command"],
    },
  },
  {
    names: "caffeinate",
    flags: "-d -i -m -s -u",
    values: { text: "-t -w" },
    stopAtOperand: true,
    effects: startOperands,
    examples: {
      "caffeinate -i cat a": ["read a", "run cat a"],
      "caffeinate -z cat a": ["read a", "risk unclear", "run cat a", "unknown command"],
    },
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
    flags: "-f -c -C -t -T -r -v -x -y -q -k -z -Z",
    values: { text: "-e -s -P -a", write: "-o|--output" },
    // It shows the memory of what it traces, the environment included.
    risks: ["secret"],
    riskyWith: { system: "-p?" },
    stopAtOperand: true,
    effects(args, does) {
      for (const output of args.values("-o"))
        if (/^[|!]/.test(output)) does.script(output.slice(1), { stdin: UNKNOWN });
      startOperands(args, does);
      does.passive(false);
    },
    examples: {
      "strace -f -o b cat a": ["read a", "risk secret", "run cat a", "write b"],
      "strace --odd cat a": ["read a", "risk secret", "run cat a", "unknown command"],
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
    flags: "-N -i|--ignore-failure --show-output",
    values: {
      text: "-w|--warmup -r|--runs -m|--min-runs -M|--max-runs -n|--command-name -u|--time-unit --style --sort",
      shell: "-p|--prepare -s|--setup -c|--cleanup --conclude --reference",
      read: "--input",
      write: "--export-json --export-csv --export-markdown",
    },
    effects(args, does) {
      wraps(args, does, args.operands.length > 0);
      for (const command of args.operands) does.script(command, { stdin: UNKNOWN });
    },
    examples: {
      "hyperfine -w 1 'cat a' ls": ["list .", "read a", "run cat a", "run ls"],
      "hyperfine --shell=fish ls": ["list .", "risk unclear", "run ls", "unknown command"],
    },
  },
  {
    names: "rtk",
    flags: "-v|--verbose -u|--ultra-compact --skip-env",
    stopAtOperand: true,
    effects: rtk,
    examples: {
      "rtk ls src": ["list src", "run ls src"],
      "rtk read a": ["read a", "run cat a"],
      "rtk err 'cat a'": ["read a", "run cat a"],
      'rtk proxy "$(cat a)"': ["read a", "run cat a", "unknown command"],
    },
  },
  {
    names: "sudo doas",
    flags: `-A|--askpass -b|--background -E --preserve-env? -e|--edit -H|--set-home -i|--login -k -K -l|--list -S|--stdin
      -n|--non-interactive -P -s|--shell -v|--validate`,
    values: { text: "-u|--user -g|--group -p|--prompt -C -D|--chdir -T" },
    risks: ["privileged"],
    stopAtOperand: true,
    effects: asAnotherUser,
    examples: {
      "sudo -u root cat a": ["read a", "risk privileged", "run cat a"],
      "sudo -e a": ["read a", "risk privileged", "write a"],
      "cat a | sudo -s": ["read a", "risk privileged", "run cat a", "unknown command"],
      "doas --odd cat a": ["read a", "risk privileged", "run cat a", "unknown command"],
    },
  },
  {
    names: "su runuser",
    flags: "-l|--login -m|-p|--preserve-environment -P|--pty -f",
    values: { text: "-c|--command -g|--group -u|--user", program: "-s|--shell" },
    risks: ["privileged"],
    effects(args, does) {
      const cwd = args.has("-l") || args.operands[0] === "-" ? UNKNOWN : undefined;
      if (args.has("-u")) does.start(args.operands);
      else if (args.unclear || args.operands.filter((word) => word !== "-").length > 1) does.start([UNKNOWN]);
      else does.script(args.values("-c").at(-1) ?? does.stdin, { cwd });
      does.grant("exact");
    },
    examples: {
      "su root -c 'cat a'": ["read a", "risk privileged", "run cat a"],
      "cat a | su": ["read a", "risk privileged", "run cat a", "unknown command"],
    },
  },
  {
    names: "chroot",
    values: { text: "--userspec --groups -u -g -G" },
    risks: ["privileged"],
    stopAtOperand: true,
    effects({ operands: [root = "", ...words] }, does) {
      does.list(root);
      does.unknown("path", "paths mean something else under another root");
      if (words.length > 0) does.start(words);
      else does.script(does.stdin);
    },
    examples: {
      "chroot src cat a": ["list src", "read a", "risk privileged", "run cat a", "unknown path"],
      "cat a | chroot src": ["list src", "read a", "risk privileged", "run cat a", "unknown command", "unknown path"],
    },
  },
];
