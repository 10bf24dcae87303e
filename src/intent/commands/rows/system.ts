// Programs that tell about the machine, compute, or change the system.

import { isKnown, PLAIN } from "../../effects.ts";
import type { Args, Does, Row, Usage } from "../row.ts";
import { revealVariable } from "./scripts.ts";
import { printCount, printWord } from "./streams.ts";

function printDate(format: string, does: Does): void {
  const printed = format.replaceAll("%F", "%Y-%m-%d").replace(/(%[sYymdHMSNj])+/g, PLAIN);
  if (printed[0] === "+" && !printed.includes("%")) does.prints(`${printed.slice(1)}\n`);
}

function date(args: Args, does: Does): void {
  if (!args.has("-j") && args.operands.some((operand) => operand[0] !== "+")) does.risk("system");
  if (args.operands.length === 1 && args.options.every(({ names }) => names.includes("-u")))
    printDate(args.operands.join(), does);
  else if (/^\+(%[sYymdHMS])+$/.test(args.operands.join()) && !args.has("-f")) printCount(args, does);
  // On BSD the word after `-f` is a format.
  for (const file of args.values("-f")) if (!file.includes("%") || does.kind(file)) does.as("read", file);
}

/** BSD-style `e`, and `-E` on macOS, add each process's environment. */
function ps({ operands: words }: Args, does: Does): void {
  const takesValue = (word = "") => /^(-?[a-zA-Z]*[oOpUt]|-[a-zA-Z]*[CGgu]|--(sort|format|pid|ppid|user))$/.test(word);
  const shows = (word: string, at: number) =>
    /^[^\x01]*[\0\x02]|env/.test(word) || (!takesValue(words[at - 1]) && /^([a-zA-Z]*e|-[a-zA-Z]*E)/.test(word));
  // When dashed options do not parse, procps reads them again in the BSD style.
  const retried = words.some((word) => /^-[a-zA-Z]*e/.test(word)) && words.some((word) => /^-?[a-zA-Z]*x/.test(word));
  const skipsValue = words.some((word, at) => takesValue(words[at - 1]) && /^[auxwe]*e[auxwe]*$/.test(word));
  if (words.some(shows) || retried || skipsValue) does.risk("secret");
}

function open({ operands }: Args, does: Does): void {
  for (const operand of operands) {
    if (/^https?:/.test(operand)) does.risk("network");
    else does.as("guess", operand);
  }
}

const LOOKS: Usage = { operands: "text" };
const CHANGES: Usage = { risks: ["system"], operands: "text", grantOperands: 1 };

export const SYSTEM_ROWS: Row[] = [
  {
    names: "date gdate",
    flags: "-u|--utc|--universal -R|--rfc-email -I|--iso-8601? -j -n",
    values: { text: "-d|--date -v -f|--file --rfc-3339 -s|--set", list: "-r|--reference" },
    riskyWith: { system: "-s" },
    effects: date,
    examples: {
      'touch "c-$(date +%s)"': ["run touch c-…", "write c-…"],
      "date -d yesterday +%D": [],
      "date -s 10:00": ["risk system"],
      "date -f a": ["read a"],
    },
  },
  {
    names: "sleep yes cal factor locale tty free vm_stat sw_vers lscpu lsb_release groups logname sync clear getconf",
    raw: true,
    operands: "text",
    examples: { "sleep 1": [], "free -h": [] },
  },
  {
    names: "which whereis type where",
    raw: true,
    operands: "text",
    examples: { "which -a node": [], "type ./a": [] },
  },
  {
    names: "expr tput uname id numfmt",
    raw: true,
    operands: "text",
    examples: { "expr 4 / 2": [], "uname -a": [] },
  },
  {
    names: "uuidgen",
    flags: "-r|--random -t|--time",
    examples: { uuidgen: [], "uuidgen -o ./a": ["read a?", "risk unclear", "write a?"] },
  },
  {
    names: "uptime who",
    flags: "-a -b -H -p|--pretty -s|--since -u",
    operands: "read",
    examples: { "uptime -p": [], "who a": ["read a"] },
  },
  {
    names: "nproc",
    raw: true,
    effects: (args, does) => /^(--all)?$/.test(args.operands.join()) && does.prints(`${PLAIN}\n`),
    examples: { "nproc --all": [], 'ls "c-$(nproc)"': ["list c-…", "run ls c-…"] },
  },
  {
    names: "whoami",
    raw: true,
    effects(args, does) {
      const { env, home } = does.host;
      if (args.operands.length > 0) return;
      if (home.absolute.endsWith(`/${env.USER}`)) does.prints(`${env.USER}\n`);
      else printWord(args, does);
    },
    examples: { 'ls "c-$(whoami)"': ["list c-", "list c-…", "run ls c-", "run ls c-…"] },
  },
  {
    names: "seq",
    flags: "-NUM -w|--equal-width",
    values: { text: "-f|--format -s|--separator" },
    effects(args, does) {
      const counts = args.operands.every((operand) => /^[\d\x01]+$/.test(operand));
      if (counts && args.options.every(({ names }) => names.includes("-w"))) printCount(args, does);
    },
    examples: { "for n in $(seq 3); do touch c$n; done": ["run touch c…", "write c…"], "seq -s / 3": [] },
  },
  {
    names: "bc",
    flags: "-l|--mathlib -q|--quiet -s -w",
    values: { text: "-e|--expression" },
    operands: "read",
    examples: { "bc -l": [], "bc a": ["read a"] },
  },
  {
    names: "hostname",
    flags: "-s|--short -f|--fqdn -d|--domain -i -I",
    effects({ operands }, does) {
      if (operands.length > 0) does.risk("system");
    },
    examples: { "hostname -s": [], "hostname other": ["risk system"] },
  },
  {
    names: "sysctl",
    raw: true,
    effects({ operands }, does) {
      if (operands.every((word) => /^(-[nh]|(hw|machdep|vm|fs)(\.\w+)+|kern\.os\w+)$/.test(word))) return;
      does.risk("system");
      does.grant("exact");
      for (const word of operands) does.as("guess", word);
    },
    examples: { "sysctl -n hw.ncpu": [], "sysctl vm.swappiness=1": ["risk system"] },
  },
  {
    names: "printenv",
    flags: "-0|--null",
    effects({ operands }, does) {
      for (const name of operands.length > 0 ? operands : [undefined]) revealVariable(name, does);
    },
    examples: { printenv: ["risk secret"], "printenv HOME": [], "printenv HOME API_KEY": ["risk secret"] },
  },
  {
    names: "ps",
    raw: true,
    effects: ps,
    examples: { "ps -ef": [], "ps aux": [], "ps -o etime -p 1": [], "ps auxe": ["risk secret"] },
  },
  {
    names: "pgrep pidof pstree",
    flags: "-a -c|--count -f|--full -i -l|--list-name -n -o -p -q -s -v -x|--exact",
    values: { text: "-d -g -G -P|--parent -t -u -U" },
    operands: "text",
    examples: { "pgrep -fl ./a": [], "pidof node": [] },
  },
  {
    names: "lsof",
    flags: "-a -b -l -n -P -t -w -R -U -i? -s? -F?",
    values: { text: "-c -d -p -u" },
    effects({ operands }, does) {
      for (const operand of operands) if (!/^\+|^\w*[:@]/.test(operand)) does.list(operand);
    },
    examples: { "lsof -nP -i :3000": [], "lsof a": ["list a"] },
  },
  {
    names: "netstat ss",
    flags: "-a -e -i -l -n -o -p -r -s -t -u -v -x -4 -6 -H",
    riskyWith: { system: "-K|--kill" },
    operands: "text",
    examples: { "ss -tlnp": [], "ss -K": ["risk system"] },
  },
  {
    names: "kill",
    raw: true,
    effects({ operands: [first = "", ...rest] }, does) {
      if (!/^-[0lL]$/.test(first) || rest.some((word) => /^[-\0]/.test(word))) does.risk("system");
      does.grant("exact");
      const signal = /^(-s|-n|--signal)$/.test(first) ? rest.shift() : /^-(?:s(?!ig)|-signal=)?(.+)/.exec(first)?.[1];
      if (/^(9|(sig)?kill)$/i.test(signal ?? ""))
        does.means({ options: [{ names: ["-9", "-KILL", "-SIGKILL"] }], operands: rest });
    },
    examples: { "kill -9 1": ["risk system"], "kill -0 1": [] },
  },
  {
    names: "pkill killall",
    raw: true,
    risks: ["system"],
    effects: (_, does) => does.grant("exact"),
    examples: { "pkill -f ./a": ["risk system"] },
  },
  {
    names: "man apropos whatis",
    flags: "-a|--all -f|--whatis -k|--apropos -w|--where|--path",
    values: { shell: "-P|--pager" },
    effects({ operands }, does) {
      // A page given by its path is typeset, and can include any file.
      for (const page of operands.filter((operand) => operand.includes("/") || !isKnown(operand))) {
        does.read(page);
        does.risk("code");
      }
    },
    examples: { "man 1 ls": [], "man ./a": ["read a", "risk code"], "man -P 'rm b' ls": ["run rm b", "write b"] },
  },
  {
    names: "open xdg-open",
    flags: "-e -g -n -R -t -W",
    values: { text: "-a -b" },
    risks: ["code"],
    effects: open,
    examples: {
      "open notes.txt": ["read notes.txt?", "risk code", "write notes.txt?"],
      "open https://example.com": ["risk code", "risk network"],
    },
  },
  {
    names: "pbcopy wl-copy",
    risks: ["system"],
    operands: "text",
    examples: { pbcopy: ["risk system"], "wl-copy a": ["risk system"] },
  },
  {
    names: "pbpaste wl-paste",
    risks: ["secret"],
    operands: "text",
    examples: { pbpaste: ["risk secret"], "wl-paste": ["risk secret"] },
  },
  {
    names: "systemctl",
    flags: "--user --system -a|--all -l|--full -q|--quiet --no-pager --no-legend --now --failed",
    values: { text: "-t|--type --state -n|--lines -p|--property" },
    sharedOptions: true,
    subcommands: {
      status: LOOKS,
      "is-active": LOOKS,
      "is-enabled": LOOKS,
      "list-units": LOOKS,
      "list-unit-files": LOOKS,
      "list-timers": LOOKS,
      start: CHANGES,
      stop: CHANGES,
      restart: CHANGES,
      reload: CHANGES,
      "daemon-reload": CHANGES,
      "show-environment": { risks: ["secret"] },
    },
    examples: { "systemctl status nginx --no-pager": [], "systemctl --user restart web": ["risk system"] },
  },
  {
    names: "launchctl",
    subcommands: { list: LOOKS, "getenv|export|print": { risks: ["secret"], operands: "text" } },
    examples: { "launchctl list": [], "launchctl getenv TOKEN": ["risk secret"] },
  },
  {
    names: "crontab",
    flags: "-l -e -r -i",
    values: { text: "-u" },
    risks: ["system"],
    operands: "read",
    effects(args, does) {
      if (!args.has("-l", "-r")) does.unknown("command", "a crontab holds commands that run later");
      does.grant("exact");
    },
    examples: { "crontab -l": ["risk system"], "crontab a": ["read a", "risk system", "unknown command"] },
  },
  {
    names: "shutdown reboot halt poweroff mount umount mkfs fdisk diskutil service renice",
    risks: ["system"],
    operands: "guess",
    effects: (_, does) => does.grant("exact"),
    examples: { reboot: ["risk system"], "umount ./a": ["read a?", "risk system", "write a?"] },
  },
];
