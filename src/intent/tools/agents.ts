// Tools that start another agent, or run a script that calls tools.
import type { Use } from "../effects.ts";
import { quote } from "../quote.ts";
import { tasksOf, whyChildUngated, whyScriptUngated, whyTypeUngated, whyUngated } from "./launches.ts";
import {
  type Call,
  decoded,
  each,
  field,
  files,
  type Input,
  isGiven,
  named,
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

const guarded = (usage: Use, why: string | undefined): Use => (why ? { ...usage, guarded: why } : usage);

/** These write agent files, which hold rules and decide which extensions a child loads. */
const EDITS_AGENTS = /^(create|update|delete|eject|reset)$/;

function subagent(input: Input, call: Call): Step[] {
  const configures = EDITS_AGENTS.test(String(input.action)) ? "changes what configures an agent" : undefined;
  const script = typeof input.workflow === "string" && /[\\/.]/.test(input.workflow) ? input.workflow : undefined;
  return [
    guarded(use(call.tool, "tool"), configures ?? whyUngated(input, call.about?.launches)),
    ...task(call, input, undefined),
    ...tasksOf(input).flatMap((part) => task(call, part, input.cwd)),
    ...files(call, script, READS),
    ...((script || input.workflow === true) && !call.about?.launches?.announced ? [GATED] : []),
  ];
}

/** One child of a workflow that has been allowed, so only what this child adds is a question. */
function workflowChild(input: Input, call: Call): Step[] {
  const commands = each(input.commands).flatMap((check) => {
    const [command, env] = [field(check, "command"), field(check, "env")];
    const exports = Object.entries(env ?? {}).map(([name, value]) => `export ${quote(`${name}=${value}`)}\n`);
    return shell(call, typeof command === "string" && exports.join("") + command, field(check, "cwd"));
  });
  return [
    guarded(named(call.tool), whyChildUngated(input, call.about?.launches)),
    ...worksIn(call, input.cwd),
    ...files(call, input.output, WRITES),
    ...commands,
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
      [{ tasks: '[{"gate":"make"}]' }, "use subagent (tool)", "shell make"],
      [{ workflow: "./flow.js" }, "use subagent (tool)", "read flow.js as read", "unknown command"],
      [{ workflow: true }, "use subagent (tool)", "unknown command"],
      [{ workflow: "review" }, "use subagent (tool)"],
    ],
  },
  {
    names: ["subagent_launch"],
    from: "pi-subagents",
    ways: [[]],
    does: workflowChild,
    examples: [
      [{ agent: "scout", cwd: "/project/src", output: "/project/a.md" }, "list src", "write a.md as write,edit"],
      [{ commands: [{ command: "make", cwd: "/project/src" }] }, "shell make in src"],
      [{ commands: [{ command: "make", env: { CC: "a b" } }] }, "shell export 'CC=a b'\nmake"],
    ],
  },
  {
    names: ["Agent"],
    from: "@tintinweb/pi-subagents",
    does: (input, call) => [guarded(use(call.tool, "tool"), whyTypeUngated(input, call.about?.launches))],
    examples: [[{ subagent_type: "Explore", prompt: "look at .env" }, "use Agent (tool)"]],
  },
  {
    names: ["SubagentWorkflow"],
    from: "@tintinweb/pi-subagents",
    does: ({ script, scriptPath }, call) => [
      guarded(use(call.tool, "inline"), whyScriptUngated({ script, scriptPath }, call.about?.launches)),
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
