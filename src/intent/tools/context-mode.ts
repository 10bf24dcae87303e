// The tools of context-mode, which comes as an extension and as an MCP server.
import {
  BY_SHELL,
  type Call,
  decoded,
  each,
  field,
  file,
  type Input,
  isGiven,
  passively,
  READS,
  type Step,
  shell,
  swept,
  type ToolRow,
  unreadable,
  use,
} from "./row.ts";

const from = "context-mode";

/** The command that does the same, so that a shell rule against the interpreter holds here too. */
const INTERPRETERS = new Map([
  ["javascript", ["node", "-e"]],
  ["typescript", ["node", "-e"]],
  ["python", ["python3", "-c"]],
  ["ruby", ["ruby", "-e"]],
  ["perl", ["perl", "-e"]],
  ["php", ["php", "-r"]],
  ["r", ["Rscript", "-e"]],
  ["elixir", ["elixir", "-e"]],
]);

function execute({ language, code, cwd }: Input, call: Call): Step[] {
  if (typeof language === "string" && /^(shell|bash|sh|zsh)$/i.test(language)) return shell(call, code, cwd);
  if (typeof language !== "string" || typeof code !== "string") return [unreadable("code or language")];
  const interpreter = INTERPRETERS.get(language);
  return [use(call.tool, "inline"), ...(interpreter ? passively(shell(call, [...interpreter, code], cwd)) : [])];
}

function batch(input: Input, call: Call): Step[] {
  const commands = each(decoded(input.commands)).map((entry) => field(entry, "command") ?? entry);
  return commands.length > 0
    ? commands.flatMap((command) => shell(call, command, input.cwd))
    : [unreadable("list of commands")];
}

export const CONTEXT_TOOLS: ToolRow[] = [
  {
    names: ["ctx_execute"],
    from,
    ways: [...BY_SHELL, ["ctx_execute"]],
    does: execute,
    examples: [
      [{ language: "shell", code: "ls", cwd: "src" }, "shell ls in src"],
      [{ language: "bash", code: "ls" }, "shell ls"],
      [{ language: "python", code: "print(1)" }, "use ctx_execute (inline)", "passive argv python3|-c|print(1)"],
      [{ language: "rust", code: "fn main() {}" }, "use ctx_execute (inline)"],
      [{ code: "ls" }, "unknown syntax"],
    ],
  },
  {
    names: ["ctx_execute_file"],
    from,
    ways: [
      ["read", "bash"],
      ["read", "ctx_execute_file"],
    ],
    does: (input, call) => [...file(call, input.path, READS), ...execute(input, call)],
    examples: [[{ path: "a", language: "shell", code: "wc" }, "read a as read", "shell wc"]],
  },
  {
    names: ["ctx_batch_execute"],
    from,
    ways: BY_SHELL,
    does: batch,
    examples: [
      [{ commands: [{ label: "a", command: "ls" }, "pwd"], cwd: "src" }, "shell ls in src", "shell pwd in src"],
      [{ commands: '[{"command":"ls"}]' }, "shell ls"],
      [{ commands: [{ label: "a" }] }, "unknown syntax"],
      [{}, "unknown syntax"],
    ],
  },
  {
    names: ["ctx_index"],
    from,
    ways: [[]],
    does: (input, call) =>
      isGiven(input.path) ? swept(call, input.path, { followLinks: !!input.followSymlinks }) : [],
    examples: [[{ path: "src" }, "read src/** as read"], [{ path: "a" }, "read a as read"], [{ content: ".env" }]],
  },
];
