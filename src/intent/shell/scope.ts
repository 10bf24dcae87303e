// Where in a script the walk stands.

import type { ParsedScript } from "unbash";
import type { Launch } from "../commands/does.ts";
import type { Span, Unknown } from "../effects.ts";
import type { Definition, State } from "./state.ts";

/** The states in which a command may end, by its exit status. `output` is set where it is known. */
export type Outcome = { ok: readonly State[]; fail: readonly State[]; output?: string };

export type Scope = Omit<Launch, "cwd" | "env" | "builtin" | "runScript"> & {
  /** Where the script begins in the call's text. For text that is not the call's own, `span` is set instead. */
  offset: number;
  depth: number;
  /** The functions and aliases that are being followed. */
  calling: readonly string[];
  /** The states at each `break`, `continue` and `return`, for the loop or function around it. */
  jumps: State[];
  /** The traps of this shell, and the states in which they may run. */
  traps: { texts: { text: string; span: Span }[]; states: readonly State[] };
  /** Shared by the whole call: the rounds of loops so far, and the functions that are judged last, with any arguments. */
  progress: { rounds: number; unjudged: Map<Definition["node"], () => void> };
  walker: Walker;
};

/** Words hold commands and commands hold words, so the parts of the walk reach each other through this. */
export type Walker = {
  /** Runs a script in a subshell, and gives its output. */
  subshell(script: ParsedScript, state: State, scope: Scope): string;
  /** Runs text in the present shell. */
  text(text: string, state: State, scope: Scope): Outcome;
  body(definition: Definition, state: State, scope: Scope): Outcome;
  runScript: (scope: Scope) => Launch["runScript"];
};

/** One state on its way through a command's words, which may change it. */
export type Cursor = { state: State; scope: Scope; span: Span; globbed?: boolean };

export const spanOf = ({ span, offset }: Scope, node: { pos: number; end: number }): Span =>
  span ?? [offset + node.pos, offset + node.end];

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

export const either = (state: State, output?: string): Outcome => {
  const states = [state];
  return { ok: states, fail: states, output };
};
