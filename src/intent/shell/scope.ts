// Where in a script the walk stands.

import type { AndOr, CompoundList, ParsedScript, PipelineNode } from "unbash";
import type { Launch } from "../commands/does.ts";
import type { Span, Unknown } from "../effects.ts";
import { type Definition, merge, type State, type States } from "./state.ts";

/** The states in which a command may end, by its exit status. `output` is set where it is known. */
export type Outcome = { ok: States; fail: States; output?: string };

/** A `break`, `continue` or `return` on its way out. `loop` is the level of the loop that takes it, or 0. */
export type Jump = { state: State; loop: number; resumes: boolean };

/** `between`: it runs between commands, and subshells may inherit it. */
export type Trap = { text: string; span: Span; between: boolean };

/** Shared by the whole call. */
export type Progress = {
  depth: number;
  rounds: number;
  /** The states in which an error may make the shell drop the rest of a line. */
  aborts: State[];
  /** The functions that nothing has called. They are judged last, with any arguments. */
  unjudged: Map<Definition["node"], () => void>;
};

export type Scope = Omit<Launch, "cwd" | "env" | "builtin" | "runScript"> & {
  /** The text that the tree's offsets point into. */
  source: string;
  /** Where the script begins in the call's text. For text that is not the call's own, `span` is set instead. */
  offset: number;
  /** The functions and aliases that are being followed. */
  calling: readonly string[];
  inFunction: boolean;
  /** How many loops a `break` can leave from here. */
  loops: number;
  jumps: Jump[];
  /** The traps of this shell, and the states in which they may run. */
  traps: { set: Trap[]; states: States };
  progress: Progress;
  walker: Walker;
};

export type Walked = PipelineNode | AndOr | CompoundList | ParsedScript;

/** Words hold commands and commands hold words, so the parts of the walk reach each other through this. */
export type Walker = {
  node(node: Walked, states: States, scope: Scope): Outcome;
  /** Runs text in the present shell. */
  text(text: string, state: State, scope: Scope): Outcome;
  /** Runs a script in a subshell, and gives its output. */
  subshell(script: ParsedScript, state: State, scope: Scope): string;
  /** Runs text in a new shell, as `bash -c` does. */
  shell(text: string, args: readonly string[], launch: Launch, parent: Cursor): void;
};

/** One state on its way through a command's words, which may change it. */
export type Cursor = { state: State; scope: Scope; span: Span; globbed?: boolean };

export const spanOf = (scope: Scope, node: { pos: number; end: number }): Span =>
  scope.span ?? [scope.offset + node.pos, scope.offset + node.end];

/** The scope for text that is not part of the call's own, such as the value given to `eval`. */
export const within = ({ scope, span }: Cursor): Scope => ({ ...scope, span });

export function unknown(
  { scope, span }: Pick<Cursor, "scope" | "span">,
  why: string,
  of: Unknown["of"] = "command",
): void {
  const { trace, passive } = scope;
  trace.effects.push({ kind: "unknown", of: passive && of === "syntax" ? "command" : of, why, span, guessed: passive });
}

export const mayAbort = ({ scope, state }: Cursor): void => void scope.progress.aborts.push(state);

/** Takes a step that the shell may skip, and leaves a state that covers both. */
export function perhaps<Result>(cursor: Cursor, step: () => Result): Result {
  const before = cursor.state;
  const result = step();
  cursor.state = merge(before, cursor.state);
  return result;
}

export const NO_STATES: States = [];
export const NEVER_ENDS: Outcome = { ok: NO_STATES, fail: NO_STATES };

export const succeeds = (state: State): Outcome => ({ ok: [state], fail: NO_STATES, output: "" });

export function either(state: State, output?: string): Outcome {
  const states = [state];
  return { ok: states, fail: states, output };
}
