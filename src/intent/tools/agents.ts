// Tools that start another agent, or run a script that calls tools.
import {
  type Call,
  decoded,
  each,
  field,
  files,
  type Input,
  isGiven,
  READS,
  type Step,
  shell,
  type ToolRow,
  unknownCommand,
  use,
  WRITES,
} from "./row.ts";

/** A child works in its folder, so that is judged as a shell's working folder is. */
const worksIn = (call: Call, folder: unknown) => files(call, folder, { lookup: "any", touches: [{ kind: "list" }] });

/** A script's `gate` is a shell command, which only running the script would reveal. */
const GATED = unknownCommand("its script can run shell commands");

function task(call: Call, input: unknown, outerFolder: unknown): Step[] {
  const [folder] = each([field(input, "cwd"), outerFolder]);
  const checks = [input, decoded(field(input, "options"))].flatMap((options) => [
    ...each(decoded(field(options, "gate"))),
    ...each(field(decoded(field(options, "acceptance")), "verify")),
  ]);
  const there =
    typeof folder === "string" ? { ...call, base: call.host.flavour.path.resolve(call.base, folder) } : call;
  const output = field(input, "output");
  return [
    ...worksIn(call, field(input, "cwd")),
    ...(typeof output === "boolean" ? [] : files(there, output, WRITES)),
    ...checks.flatMap((check) => shell(there, field(check, "command") ?? check, field(check, "cwd"))),
  ];
}

function subagent(input: Input, call: Call): Step[] {
  const tasks = [...each(input.tasks), ...each(input.chain)].flatMap((part) => [
    part,
    ...each(field(part, "parallel")),
  ]);
  const script = typeof input.workflow === "string" && /[\\/.]/.test(input.workflow) ? input.workflow : undefined;
  return [
    use(call.tool, "tool"),
    ...task(call, input, undefined),
    ...tasks.flatMap((part) => task(call, part, input.cwd)),
    ...files(call, script, READS),
    ...(script ? [GATED] : []),
  ];
}

const runsScript = (input: Input, call: Call) =>
  typeof input.code === "string" ? [use(call.tool, "inline")] : undefined;

export const AGENT_TOOLS: ToolRow[] = [
  {
    names: ["subagent"],
    from: "pi-subagents",
    does: subagent,
    examples: [
      [{ agent: "scout", task: "cat .env", output: false }, "use subagent (tool)"],
      [{ cwd: "src", output: "a.md" }, "use subagent (tool)", "list src", "write src/a.md as write,edit"],
      [{ options: { gate: "make" } }, "use subagent (tool)", "shell make"],
      [
        { options: { gate: { command: "make" }, acceptance: { verify: [{ command: "npm test" }] } } },
        "use subagent (tool)",
        "shell make",
        "shell npm test",
      ],
      [{ tasks: [{ cwd: "src", gate: "make" }] }, "use subagent (tool)", "list src", "shell make in src"],
      [{ workflow: "./flow.js" }, "use subagent (tool)", "read flow.js as read", "unknown command"],
      [{ workflow: "review" }, "use subagent (tool)"],
    ],
  },
  {
    names: ["Agent"],
    from: "@tintinweb/pi-subagents",
    does: (_, call) => [use(call.tool, "tool")],
    examples: [[{ subagent_type: "Explore", prompt: "look at .env" }, "use Agent (tool)"]],
  },
  {
    names: ["SubagentWorkflow"],
    from: "@tintinweb/pi-subagents",
    does: ({ script, scriptPath }, call) => [
      use(call.tool, "inline"),
      ...files(call, scriptPath, READS),
      ...(isGiven(scriptPath) || typeof script !== "string" || /\bgate\b/.test(script) ? [GATED] : []),
    ],
    examples: [
      [{ script: "await agent('look')" }, "use SubagentWorkflow (inline)"],
      [{ script: "await agent('fix', { gate: 'make' })" }, "use SubagentWorkflow (inline)", "unknown command"],
      [{ scriptPath: "a.js" }, "use SubagentWorkflow (inline)", "read a.js as read", "unknown command"],
    ],
  },
  {
    names: ["tmux-coding-agent"],
    from: "pi-tmux",
    does: ({ folder, piArgs }, call) => [
      use(call.tool, "tool"),
      ...(isGiven(piArgs) ? shell(call, typeof piArgs === "string" && `pi ${piArgs}`, folder) : worksIn(call, folder)),
    ],
    examples: [
      [{ name: "a", folder: "src" }, "use tmux-coding-agent (tool)", "list src"],
      [{ name: "a", folder: "src", piArgs: "-ne; ls" }, "use tmux-coding-agent (tool)", "shell pi -ne; ls in src"],
    ],
  },
  {
    names: ["exec"],
    from: "@howaboua/pi-codex-conversion",
    does: runsScript,
    examples: [
      [{ code: "await tools.exec_command({ cmd: 'ls' })" }, "use exec (inline)"],
      [{ command: "ls" }, "use exec (tool)", "passive shell ls"],
    ],
  },
  {
    names: ["mcpScript"],
    from: "pi-mcp-adapter",
    does: runsScript,
    examples: [[{ code: "await tools.docs_search({})" }, "use mcpScript (inline)"]],
  },
];
