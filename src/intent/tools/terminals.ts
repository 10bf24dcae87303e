// Other extensions' tools that run commands or type into live processes.
import { UNKNOWN } from "../effects.ts";
import { powershell } from "./powershell.ts";
import {
  BY_SHELL,
  type Call,
  each,
  field,
  files,
  type Input,
  isGiven,
  passively,
  READS,
  type Step,
  shell,
  type ToolRow,
  typed,
  unknownCommand,
  unreadable,
  use,
} from "./row.ts";

const PLAIN_SHELL = /^(\/(usr\/(local\/)?|opt\/homebrew\/)?bin\/)?(ba|da|z)?sh$/;

function execCommand(input: Input, call: Call): Step[] {
  const [folder] = each([input.workdir, input.cwd, input.working_directory]);
  const commands = [input.cmd, input.command].filter(isGiven);
  const program = isGiven(input.shell) ? input.shell : "bash";
  if (commands.length === 0 || typeof program !== "string") return [unreadable("command or shell")];
  return commands.flatMap((command) => {
    if (PLAIN_SHELL.test(program)) return shell(call, command, folder);
    if (/^(pwsh|powershell)(\.exe)?$/i.test(program)) return powershell(call, command, folder);
    return [...shell(call, [program, "-c", UNKNOWN], folder), ...shell(call, command, folder)];
  });
}

const KEYS = new Map([
  ["enter", "\n"],
  ["return", "\n"],
  ["ctrl+c", "\x03"],
  ["ctrl+d", "\x04"],
]);

/** Any other key could complete, edit or recall a line, as Escape can. */
const keyText = (key: unknown) => (typeof key === "string" && KEYS.get(key.toLowerCase())) || "\x1b";

function typedInto({ input, inputPaste, inputKeys, inputHex, submit }: Input): Step[] {
  const texts = each([input, inputPaste]);
  if (texts.some((text) => typeof text !== "string")) return [unreadable("typed text")];
  const keys = [...each(inputHex).map(() => "\x1b"), ...each(inputKeys).map(keyText), submit ? "\n" : ""].join("");
  // Text and a paste together run into one line, in an order that the call does not show.
  const joined = texts.length > 1 ? [unknownCommand("it types and pastes at once")] : [];
  return [...(texts.length > 0 ? texts : [""]).flatMap((text) => typed(text + keys)), ...joined];
}

function interactiveShell(input: Input, call: Call): Step[] {
  const commands = [input.command, field(field(input.monitor, "detector"), "detectorCommand")].filter(isGiven);
  return [
    ...(isGiven(input.spawn) ? [use(call.tool, "tool")] : []),
    ...commands.flatMap((command) => shell(call, command, input.cwd)),
    ...files(call, field(field(input.monitor, "fileWatch"), "path"), READS),
    ...typedInto(input),
  ];
}

export const TERMINAL_TOOLS: ToolRow[] = [
  {
    names: ["exec_command"],
    from: "@howaboua/pi-codex-conversion",
    ways: BY_SHELL,
    does: execCommand,
    examples: [
      [{ cmd: "cat a", workdir: "src", shell: "/bin/bash" }, "shell cat a in src"],
      [{ command: ["echo", "a; b"], working_directory: "src" }, "argv echo|a; b in src"],
      [{ cmd: "ls", shell: "./bash" }, "argv ./bash|-c|…", "shell ls"],
      [{ cmd: "GIT status", shell: "pwsh" }, "shell git status"],
      [{ cmd: "ls", workdir: ["src"] }, "unknown syntax", "shell ls in …"],
      [{ cmd: { line: "ls" } }, "unknown syntax"],
      [{}, "unknown syntax"],
    ],
  },
  {
    names: ["write_stdin"],
    from: "@howaboua/pi-codex-conversion",
    ways: BY_SHELL,
    does: (input) => typed(input.chars),
    examples: [
      [{ session_id: 1, chars: "git push\r" }, "shell git push in …"],
      [{ session_id: 1, chars: "" }],
      [{ session_id: 1, chars: "\x03" }],
      [{ session_id: 1, chars: "ls\ngit pu" }, "shell ls in …", "unknown command"],
      [{ session_id: 1, chars: "git pu\\\n" }, "shell git pu\\ in …", "unknown command"],
      [{ session_id: 1, chars: "git pus\t\n" }, "shell git pus in …", "unknown command"],
      [{ session_id: 1, chars: "!!\n" }, "shell !! in …", "unknown command"],
      [{ session_id: 1, chars: 5 }, "unknown syntax"],
    ],
  },
  {
    names: ["process"],
    from: "@aliou/pi-processes",
    ways: BY_SHELL,
    does(input, call) {
      if (input.action === "start") return shell(call, input.command, input.cwd);
      if (input.action === "write") return typed(input.input);
      return ["list", "output", "stop", "update", "clear"].some((action) => action === input.action) ? [] : undefined;
    },
    examples: [
      [{ action: "start", command: "npm run dev", cwd: "web" }, "shell npm run dev in web"],
      [{ action: "write", id: "1", input: "rs\n" }, "shell rs in …"],
      [{ action: "output", id: "1" }],
      [{ action: "spawn", command: "ls" }, "use process (tool)", "passive shell ls"],
      [
        { action: "spawn", command: "git", args: ["push", "a b"] },
        "use process (tool)",
        "passive shell git push 'a b'",
      ],
      [{ action: "spawn", shellCommand: "git push" }, "use process (tool)", "passive shell git push"],
    ],
  },
  {
    names: ["interactive_shell"],
    from: "pi-interactive-shell",
    ways: [...BY_SHELL, ["interactive_shell"]],
    does: interactiveShell,
    examples: [
      [{ command: "vim a", cwd: "src" }, "shell vim a in src"],
      [{ spawn: { agent: "codex", prompt: "go" } }, "use interactive_shell (tool)"],
      [{ sessionId: "a" }],
      [{ sessionId: "a", input: "ls", submit: true }, "shell ls in …"],
      [{ sessionId: "a", inputPaste: "ls", inputKeys: ["Enter"] }, "shell ls in …"],
      [
        { sessionId: "a", input: "l", inputPaste: "s", submit: true },
        "shell l in …",
        "shell s in …",
        "unknown command",
      ],
      [{ sessionId: "a", inputKeys: ["up", "enter"] }, "unknown command"],
      [{ sessionId: "a", inputHex: ["0x6c"] }, "unknown command"],
      [{ monitor: { detector: { detectorCommand: "ls" }, fileWatch: { path: "a" } } }, "shell ls", "read a as read"],
    ],
  },
  {
    names: ["tmux"],
    from: "@victor-software-house/pi-tmux",
    ways: [...BY_SHELL, ["tmux"]],
    does(input, call) {
      if (input.action === "run") return shell(call, input.command, input.cwd);
      // Other packages' `tmux` tools send keys, so only a call that carries nothing more is taken to manage panes.
      const manages = Object.keys(input).every((key) => /^(action|name|window|pane|lines|limit|mode)$/.test(key));
      return manages ? [use(call.tool)] : undefined;
    },
    examples: [
      [{ action: "run", command: "make", cwd: "src" }, "shell make in src"],
      [{ action: "peek", name: "a" }, "use tmux"],
      [{ action: "send", keys: "make" }, "use tmux (tool)"],
    ],
  },
  {
    names: ["tmux-bash"],
    from: "pi-tmux",
    ways: BY_SHELL,
    does: (input, call) => shell(call, input.command),
    examples: [[{ name: "a", command: "make" }, "shell make"]],
  },
  {
    names: ["tmux-send"],
    from: "pi-tmux",
    ways: BY_SHELL,
    does: (input) => typedInto({ input: input.text, submit: input.enter !== false }),
    examples: [
      [{ name: "a", text: "make" }, "shell make in …"],
      [{ name: "a", text: "make", enter: false }, "unknown command"],
    ],
  },
  {
    names: ["nu"],
    from: "pi-hashline-readmap",
    // A plain Nushell command reads like bash, which is enough to find one that a rule forbids.
    // But there `>` and `<` compare.
    does: ({ command }, call) => [
      use(call.tool, "inline"),
      unknownCommand("it is Nushell"),
      ...passively(shell(call, typeof command === "string" && command.replace(/ [<>]=?(?= )/g, ""))),
    ],
    examples: [
      [{ command: "git push" }, "use nu (inline)", "unknown command", "passive shell git push"],
      [{ command: "ls | where size > 1kb" }, "use nu (inline)", "unknown command", "passive shell ls | where size 1kb"],
    ],
  },
];
