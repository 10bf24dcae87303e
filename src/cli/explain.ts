// `tollgate explain`: the verdict on one call.

import { readFileSync } from "node:fs";
import type { ToolCall } from "../intent/effects.ts";
import { judge } from "../policy/decide.ts";
import { explain } from "../policy/explain.ts";
import { type GateOptions, openGate } from "./gate.ts";
import { paint, report } from "./output.ts";
import { parseObject } from "./pi-files.ts";

type Options = GateOptions & { tool?: string; input?: string };

const EXIT_CODES = { allow: 0, ask: 2, deny: 3 };
const SANDBOX_NOTE = "The sandbox is on, and this verdict counts on it.";

const orStdin = (text: string): string => (text === "-" ? new TextDecoder().decode(readFileSync(0)) : text);

function callOf(command: string | undefined, { tool = "bash", input }: Options): ToolCall {
  if (input === undefined) {
    if (command !== undefined && /^(bash|powershell)$/.test(tool))
      return { tool, input: { command: orStdin(command) } };
    throw new Error(`Give a command, or --tool and --input: tollgate explain --tool read --input '{"path":".env"}'`);
  }
  if (command !== undefined) throw new Error("Give either a command or --input, not both.");
  const parsed = parseObject(orStdin(input));
  if (!parsed) throw new Error(`--input must be a JSON object, such as '{"path":".env"}'.`);
  return { tool, input: parsed };
}

export function explainCall([command]: string[], options: Options): Promise<number> {
  const call = callOf(command, options);
  const { situation } = openGate(options);
  const verdict = judge(call, situation);
  const note = situation.sandboxed && call.tool === "bash" ? ["", paint("faint", SANDBOX_NOTE)] : [];
  return report(options.json, verdict, () => [...explain(verdict, paint), ...note], EXIT_CODES[verdict.action]);
}
