// What a tool's row is, and the steps that rows are written in.
import { type Effect, type Risk, type Sweep, type ToolCall, UNKNOWN, type Unknown, type Use } from "../effects.ts";
import type { Host } from "../host.ts";
import { kindOf, locate } from "../paths.ts";
import type { ShellJob } from "../shell/job.ts";
import { type Lookup, openedFiles } from "./opened.ts";

export type Input = ToolCall["input"];

/** What is known of a launcher's children. `ungated` says why one would not load the gate. */
export type Launches = {
  ungated?: string;
  /** Each child of a workflow comes to the gate as a `subagent_launch` call. */
  announced?: boolean;
  /** Names are in lower case. */
  agents: { names: string[]; ungated?: string }[];
};

export type About = NonNullable<ToolCall["about"]> & { launches?: Launches };

/** A call, with the machine and the absolute base of its relative paths. */
export type Call = ToolCall & { about?: About; host: Host; base: string; servers: readonly string[] };

/** An effect, or a command whose effects the shell's walk will find. `source` is the text that it translates. */
export type Step = Effect | Job;
export type Job = ShellJob & { source?: string };

export type ToolRow = {
  names: readonly string[];
  /** The package that brings the tool. */
  from: string;
  /** `undefined`: the input is not this tool's, so it is an unknown tool of the same name. */
  does(input: Input, call: Call): Step[] | undefined;
  /** For each kind of call, the surfaces that must all allow it. Absent: the tool's own name. */
  ways?: Ways;
  /** Inputs for the first name, each followed by its steps. */
  examples: readonly (readonly [Input, ...string[]])[];
};

export type Ways = readonly (readonly string[])[];
export const BY_SHELL: Ways = [["bash"]];
export const BY_READING: Ways = [["read"]];
export const BY_EDITING: Ways = [["write", "edit"]];
export const BY_MCP: Ways = [["mcp"]];

export const isGiven = (value: unknown): boolean => value !== undefined && value !== null && value !== "";

export const isRecord = (value: unknown): value is Input =>
  typeof value === "object" && value !== null && !Array.isArray(value);

/** A field of something that may not be an object. */
export const field = (value: unknown, name: string): unknown => (isRecord(value) ? value[name] : undefined);

/** The values of an argument that may be absent, single or a list. */
export const each = (value: unknown): unknown[] => [value].flat().filter(isGiven);

/** Some tools also take a list or an object as JSON text. Other text stays as it is. */
export function decoded(value: unknown): unknown {
  try {
    return typeof value === "string" && /^\s*[[{]/.test(value) ? JSON.parse(value) : value;
  } catch {
    return value;
  }
}

export const use = (surface: string, ...risks: Risk[]): Use => ({ kind: "use", surface, targets: ["*"], risks });

/** The tool's name, for the rules that name it. */
export const named = (surface: string): Use => ({ ...use(surface), passive: true });

/** An argument is missing or ill-typed, so nothing can be judged. */
export const unreadable = (what: string): Unknown => ({
  kind: "unknown",
  of: "syntax",
  why: `its ${what} is missing or has an unexpected form`,
});

export const unknownCommand = (why: string): Unknown => ({ kind: "unknown", of: "command", why });

/** What a tool does with a file, and which file tools' rules judge that. */
export type Access = {
  lookup: Lookup;
  touches: readonly { kind: "read" | "write" | "list"; tools?: readonly string[]; guessed?: boolean }[];
};

export const READS: Access = { lookup: "any", touches: [{ kind: "read", tools: ["read"] }] };
export const WRITES: Access = { lookup: "any", touches: [{ kind: "write", tools: ["write", "edit"] }] };
export const EDITS: Access = { lookup: "any", touches: [{ kind: "read" }, ...WRITES.touches] };

export function file(call: Call, written: unknown, { lookup, touches }: Access): Effect[] {
  if (typeof written !== "string") return [unreadable("path")];
  const effects: Effect[] = [];
  for (const path of openedFiles(call.host, call.base, written, lookup))
    for (const touch of touches) effects.push({ path, ...touch });
  return effects;
}

export const files = (call: Call, written: unknown, access: Access): Effect[] =>
  each(written).flatMap((one) => file(call, one, access));

/** Reads a file, or the files below a folder. */
export const swept = (call: Call, written: unknown, sweep: Sweep): Effect[] =>
  file(call, written, READS).map((effect) =>
    effect.kind === "read" && kindOf(call.host, effect.path.real) === "folder" ? { ...effect, sweep } : effect,
  );

const isArgv = (value: unknown): value is string[] =>
  Array.isArray(value) && value.length > 0 && value.every((word) => typeof word === "string");

/** Shell text or an argument list, run in a folder. */
export function shell(call: Call, command: unknown, folder?: unknown): Step[] {
  if (typeof command !== "string" && !isArgv(command)) return [unreadable("command")];
  if (!isGiven(folder)) return [call.base === call.host.project.absolute ? { command } : { command, cwd: call.base }];
  if (typeof folder !== "string") return [unreadable("working folder"), { command, cwd: UNKNOWN }];
  return foldersMeant(call, folder).map((cwd) => ({ command, cwd }));
}

/** Tools differ on `~` and on `..` after a link, so each reading that exists counts. */
function foldersMeant({ host, base }: Call, written: string): string[] {
  const readings = [...openedFiles(host, base, written, "any"), locate(host, base, written)];
  const existing = readings.filter(({ real }) => host.disk.kind(real));
  const meant = existing.length > 0 ? existing : readings.slice(0, 1);
  return [...new Set(meant.map(({ absolute, real }) => (written.includes("..") ? real : absolute)))];
}

/** The same steps, for a command that may or may not run as the gate reads it. */
export const passively = (steps: Step[]): Step[] =>
  steps.flatMap((step) => ("command" in step ? [{ ...step, passive: true }] : []));

/** Ctrl+C and Ctrl+D start nothing. */
const STOP_KEYS = /^[\x03\x04]+|(?<=\n)[\x03\x04]+$/g;
/** Line editing, completion and history turn what is typed into something else. */
const EDITED = /[\0-\t\v-\x1f\x7f]|![^\s="']|^\^/m;

/** Text typed into a live process, which may be a shell in any folder. */
export function typed(text: unknown): Step[] {
  if (!isGiven(text)) return [];
  if (typeof text !== "string") return [unreadable("typed text")];
  const lines = text.replace(/\r\n?/g, "\n").replace(STOP_KEYS, "");
  const whole = lines.slice(0, lines.lastIndexOf("\n") + 1);
  const command = whole.replace(/[\0-\x08\v-\x1f\x7f]/g, "");
  const steps: Step[] = command.trim() ? [{ command, cwd: UNKNOWN }] : [];
  if (EDITED.test(lines)) return [...steps, unknownCommand("it types keys that edit or recall a line")];
  if (whole !== lines || whole.endsWith("\\\n")) return [...steps, unknownCommand("it types only part of a line")];
  return steps;
}
