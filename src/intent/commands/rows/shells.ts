// Shells, and programs that type into them.

import { UNKNOWN } from "../../effects.ts";
import type { Args, Does, Row } from "../row.ts";
import { mayBeOption } from "./streams.ts";

/** Options that leave the meaning of a script alone. */
const PLAIN_OPTION = /^(-[cEeuxvnsl]*o?|\+[euxv]*o?|--(norc|noprofile|login|posix|verbose|no-rcs))$/;
const PLAIN_SETTING = /^(errexit|nounset|pipefail|xtrace|verbose|errtrace)$/;
const TAKES_VALUE = /^([-+][a-zA-Z]*[oO]|--rcfile|--init-file)$/;

function readOptions(words: readonly string[]) {
  const options: string[] = [];
  const settings: string[] = [];
  let next = 0;
  while (/^[-+]/.test(words[next] ?? "")) {
    const word = words[next++] ?? "";
    if (/^--?$/.test(word)) break;
    options.push(word);
    if (TAKES_VALUE.test(word)) settings.push(words[next++] ?? "");
  }
  const plain = options.every((word) => PLAIN_OPTION.test(word)) && settings.every((word) => PLAIN_SETTING.test(word));
  return { letters: options.filter((word) => /^-[^-]/.test(word)).join(""), plain, operands: words.slice(next) };
}

const isInput = (path: string) => /^\/(dev\/(stdin|fd\/0)|proc\/self\/fd\/0)$/.test(path);

function runFile(script: string, words: readonly string[], does: Does): void {
  if (mayBeOption(script) || /^\/(dev|proc)\//.test(does.absolute(script) ?? "/dev/")) {
    does.unknown("command", "the shell's script is known only at run time");
  }
  does.risk("code");
  does.grant([script]);
  for (const word of words) does.as("guess", word);
}

function runText(program: string, text: string, does: Does, how: Parameters<Does["script"]>[1]): void {
  does.script(text, how);
  // zsh has ways to run code, such as glob qualifiers and expansion flags, that bash reads as plain words.
  if (program === "zsh" && /\$\{[(~=^]|\$[~=^]|[^\s$<>(]\([^)]|(^|\s)=\S/.test(text)) {
    does.unknown("command", "the script may use syntax of zsh's own");
  }
}

function runInline(program: string, letters: string, operands: string[], does: Does): void {
  const [first = "", ...rest] = operands;
  does.passive(true);
  if (letters.includes("c")) runText(program, first, does, { args: rest.length > 0 ? rest : [program] });
  // Given both `-c` and `-s`, dash runs its input afterwards.
  if (letters.includes("c") && !letters.includes("s")) return;
  runText(program, does.stdin, does, { args: isInput(first) ? operands : [program, ...operands], stdin: UNKNOWN });
}

function shell({ program, operands: words }: Args, does: Does): void {
  if (/^--(version|help)$/.test(words.join(" "))) return;
  const { letters, plain, operands } = readOptions(words);
  const [first = "/dev/stdin", ...rest] = operands;
  const isFile = !/[cs]/.test(letters) && !isInput(first);
  if (!plain) does.unknown("command", `an option changes how ${program} reads its script`);
  if (isFile) does.read(first);
  // `-n` only checks the syntax.
  if (letters.includes("n") && plain) return;
  // Bash looks on PATH for a script that is not in the folder.
  if (isFile && /^\w[\w.-]*$/.test(first) && !does.kind(first)) does.start(operands, { passive: true });
  if (isFile) runFile(first, rest, does);
  else runInline(program, letters, operands, does);
}

function foreignShell({ program, operands: [first, ...rest] }: Args, does: Does): void {
  if (first === "--version" && rest.length === 0) return;
  if (first !== undefined && /^[^-].*\.(fish|nu|ps1|csh|xsh|elv)$/.test(first)) runFile(first, [first, ...rest], does);
  else does.unknown("command", `${program} has a language of its own`);
}

const TMUX_LOOKS = /^(ls|list-(sessions|windows|panes|clients)|has(-session)?|capture-pane|capturep|kill-\w+)$/;
const TMUX_STARTS = /^(new|new-session|neww|new-window|splitw|split-window)$/;

function startPane(words: readonly string[], does: Does): void {
  let next = 0;
  while (words[next]?.startsWith("-")) next += /^-[a-zA-Z]*[sntxycelpF]$/.test(words[next] ?? "") ? 2 : 1;
  const how = words.slice(0, next).some((word) => /^-\w*c/.test(word)) ? { cwd: UNKNOWN } : {};
  if (words.length > next + 1) does.start(words.slice(next), how);
  else does.script(words[next] ?? "", how);
}

function tmux({ operands: [command = "", ...words], unclear }: Args, does: Does): void {
  const simple = !unclear && !words.some((word) => /;$|#\(|[\0\x02]/.test(word));
  does.grant([command]);
  if (simple && TMUX_STARTS.test(command)) startPane(words, does);
  else if (!simple || !TMUX_LOOKS.test(command)) does.unknown("command", "tmux can type or start any command");
}

export const SHELL_ROWS: Row[] = [
  {
    names: "sh bash zsh dash ash ksh mksh rbash",
    raw: true,
    effects: shell,
    examples: {
      "bash -euo pipefail -c 'cat \"$1\"' _ a": ["read a", "run cat a"],
      "echo 'cat a' | sh": ["read a", "run cat a", "run echo cat a"],
      "cat a | sh": ["read a", "run cat a", "unknown command"],
      "bash ./a": ["read a", "risk code"],
      "bash -n a": ["read a"],
      "bash --rcfile a -ic ls": ["list .", "run ls", "unknown command"],
      "echo 'cat a' | dash -sc ls": ["list .", "read a", "run cat a", "run echo cat a", "run ls"],
    },
  },
  {
    names: "fish csh tcsh nu pwsh powershell cmd xonsh elvish",
    raw: true,
    effects: foreignShell,
    examples: { "fish -c ls": ["unknown command"], "fish ./a.fish": ["read a.fish?", "risk code", "write a.fish?"] },
  },
  {
    names: "tmux",
    flags: "-2 -u -V",
    values: { text: "-L -S" },
    risks: ["system"],
    stopAtOperand: true,
    effects: tmux,
    examples: {
      "tmux new -d -s work 'cat a'": ["read a", "risk system", "run cat a"],
      "tmux ls": ["risk system"],
      "tmux send-keys ls Enter": ["risk system", "unknown command"],
    },
  },
  {
    names: "screen at batch",
    raw: true,
    risks: ["system"],
    effects({ program, operands }, does) {
      if (!/^-(ls|list|l)$/.test(operands.join(" "))) does.unknown("command", `${program} can start any command`);
    },
    examples: { "screen -ls": ["risk system"], "at now": ["risk system", "unknown command"] },
  },
];
