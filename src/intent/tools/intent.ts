// From a tool call to its effects.
import { type Declared, type Effect, type Intent, type ToolCall, UNKNOWN } from "../effects.ts";
import type { Host } from "../host.ts";
import { shellIntent } from "../shell/shell.ts";
import { AGENT_TOOLS } from "./agents.ts";
import { CONTEXT_TOOLS } from "./context-mode.ts";
import { FILE_TOOLS } from "./files.ts";
import { commandArgumentOf, guessed } from "./guess.ts";
import { MCP_TOOLS, mayBeProxy, mcpSteps } from "./mcp.ts";
import { PI_TOOLS } from "./pi.ts";
import { asWritten, POWERSHELL, powershell } from "./powershell.ts";
import { BY_MCP, BY_SHELL, type Call, type Job, named, type Step, shell, use, type Ways } from "./row.ts";
import { skillsRead } from "./skills.ts";
import { TERMINAL_TOOLS } from "./terminals.ts";

export const TOOL_ROWS = [
  ...PI_TOOLS,
  POWERSHELL,
  ...MCP_TOOLS,
  ...TERMINAL_TOOLS,
  ...FILE_TOOLS,
  ...CONTEXT_TOOLS,
  ...AGENT_TOOLS,
];
const ROWS = new Map(TOOL_ROWS.flatMap((row) => row.names.map((name) => [name, row])));
const OWN_SURFACE = new Set(PI_TOOLS.flatMap((row) => row.names));

export function intentOf(call: ToolCall, host: Host, declared: Declared): Intent {
  const effects: Effect[] = [];
  const jobs: Job[] = [];
  for (const step of stepsOf(call, host, declared)) {
    if ("kind" in step) effects.push(step);
    // The prefix and the sandbox belong to Pi's `bash` alone.
    else if (call.tool !== "bash") jobs.push({ ...step, unconfined: true });
    else jobs.push({ ...step, prefix: host.shellPrefix, unconfined: call.input.unconfined === true });
  }
  const ran = jobs.length > 0 ? run(jobs, host, declared) : undefined;
  const intent = ran ? { ...ran, effects: effects.concat(ran.effects) } : { effects };
  if (host.skills.length > 0) intent.effects.push(...skillsRead(intent.effects, host));
  return intent;
}

function run(jobs: Job[], host: Host, declared: Declared): Intent {
  let { effects, command } = shellIntent(jobs, host, declared);
  // Text that may not be meant for a shell is no fault for not parsing, but it could still hide a command.
  if (jobs.every(({ passive, cwd }) => passive || cwd === UNKNOWN))
    effects = effects.map((effect) =>
      effect.kind === "unknown" && effect.of === "syntax" ? { ...effect, of: "command" } : effect,
    );
  const source = jobs[0]?.source;
  return source ? asWritten(source, effects) : { command, effects };
}

/** What a call does, with its commands not yet read. */
export function stepsOf(toolCall: ToolCall, host: Host, declared: Declared): Step[] {
  const call = placed(toolCall, host, declared);
  const steps = knownSteps(call, declared);
  if (!steps) return [use(call.tool, "tool"), ...guessed(call, call.input)];
  // The rules of Pi's file tools are about paths, and those of `bash` about commands.
  if (OWN_SURFACE.has(call.tool) || steps.some((step) => "surface" in step && step.surface === call.tool)) return steps;
  return [named(call.tool), ...steps];
}

/** The argument to declare under `shellTools`, if this is an unknown tool that seems to run commands. */
export function undeclaredCommand(call: ToolCall, host: Host, declared: Declared): string | undefined {
  if (call.tool === "bash") return undefined;
  const argument = commandArgumentOf(call.input);
  return argument && !knownSteps(placed(call, host, declared), declared) ? argument : undefined;
}

/** For each kind of call to a tool that the gate knows, the surfaces that must all allow it. */
export function waysOf(tool: string, declared: Declared, about?: ToolCall["about"]): Ways | undefined {
  if (declared.shellTools.has(tool)) return BY_SHELL;
  if (about?.mcpTool) return undefined;
  const row = ROWS.get(tool);
  if (row) return row.ways ?? [[tool]];
  return mayBeProxy(tool) ? BY_MCP : undefined;
}

function placed({ tool, input, about, cwd }: ToolCall, host: Host, declared: Declared): Call {
  const base = cwd ? host.flavour.path.resolve(host.project.absolute, cwd) : host.project.absolute;
  return { tool, input, about, host, base, servers: declared.mcpServers };
}

function knownSteps(call: Call, declared: Declared): Step[] | undefined {
  const { tool, input } = call;
  const alias = declared.shellTools.get(tool);
  // A server's tool may bear the name of one that has a row.
  if (!alias && call.about?.mcpTool) return mcpSteps(call);
  if (!alias) return ROWS.get(tool)?.does(input, call) ?? mcpSteps(call);
  // Read as bash, PowerShell's backslashes would hide its paths.
  const runs = tool === "powershell" ? powershell : shell;
  return runs(call, input[alias.commandArgument], alias.workdirArgument && input[alias.workdirArgument]);
}
