import type { HereDoc, Redirect, Redirection } from "unbash";
import { runOf } from "../commands/describe.ts";
import { type FilePath, NAMES, PLAIN, PLAIN_OR_NONE, UNKNOWN } from "../effects.ts";
import { touch } from "../touch.ts";
import { assignNamed } from "./arithmetic.ts";
import { readingsOf } from "./fields.ts";
import { type Cursor, type Outcome, perhaps, spanOf, unknown } from "./scope.ts";
import { type State, union } from "./state.ts";
import { checkDelimiter, checkLiteral } from "./syntax.ts";
import { launchOf } from "./variables.ts";
import { expandQuoted, expandText, expandWord } from "./words.ts";

export type Streams = {
  /** The command's input, if a redirection gives it one. */
  stdin?: string;
  /** What the command prints goes elsewhere, or is mixed with its errors. */
  diverted?: boolean;
  /** A redirection may fail, and then the command does not run. */
  mayFail?: boolean;
  redirects: string[];
};

/** Records the files that redirections open. */
export function redirect(redirections: readonly Redirection[], cursor: Cursor): Streams {
  const streams: Streams = { redirects: [] };
  for (const node of redirections) {
    const descriptor = descriptorOf(node, cursor);
    // For a program, the shell expands the word after it has forked, so that an assignment in it is lost.
    const input = perhaps(cursor, () => follow(node, descriptor, streams, cursor));
    if (descriptor === 0) streams.stdin = input;
    streams.diverted ||= descriptor === 1 || node.operator === ">&";
  }
  return streams;
}

/** The outcome of a command once its redirections are counted. */
export function redirected({ ok, fail, output }: Outcome, streams: Streams, before: State): Outcome {
  const printed = streams.diverted ? undefined : streams.mayFail ? orNothing(output) : output;
  return { ok, fail: streams.mayFail ? union(fail, [before]) : fail, output: printed };
}

/** The output of a command that may not run. A sweep's names may be none anyway. */
function orNothing(output: string | undefined): string | undefined {
  if (output === `${PLAIN}\n`) return `${PLAIN_OR_NONE}\n`;
  return output?.includes(NAMES) || /^\x01+\n$/.test(output ?? "") ? output : undefined;
}

/** For `{name}>file` the shell picks a number from 10 up. */
function descriptorOf({ descriptor, operator }: Redirection, cursor: Cursor): number {
  if (!descriptor) return operator[0] === "<" ? 0 : 1;
  if (descriptor.type === "FileDescriptor") return descriptor.value;
  assignNamed(descriptor.name, PLAIN, cursor);
  return 10;
}

/** Gives the text that can be read from the descriptor. */
function follow(node: Redirection, descriptor: number, streams: Streams, cursor: Cursor): string {
  if (node.type === "HereDoc") return textOf(node, cursor);
  if (!node.target) unknown(cursor, "a redirection has no target", "syntax");
  else if (node.type === "HereString") return `${expandText(node.target, cursor)}\n`;
  else {
    streams.mayFail ||= !/^(\/dev\/null|[12])$/.test(node.target.text) || node.operator === "<";
    for (const words of readingsOf(expandWord(node.target, cursor), cursor))
      for (const word of words) open(word, descriptor, node, streams, cursor);
  }
  return UNKNOWN;
}

function textOf(node: HereDoc, cursor: Cursor): string {
  checkDelimiter(node, cursor);
  const { body, delimiter, operator } = node;
  if (!delimiter?.quoted && !body.parts) checkLiteral(body.text, cursor);
  const unescaped = () => body.text.replace(/\\([$`\\])|\\\n/g, "$1");
  const text = delimiter?.quoted ? body.text : body.parts ? expandQuoted(body.parts, cursor) : unescaped();
  return operator === "<<-" ? text.replace(/^\t+/gm, "") : text;
}

function open(word: string, descriptor: number, node: Redirect, streams: Streams, cursor: Cursor): void {
  const { operator } = node;
  if (operator === "<&") {
    // `/dev/stdout` opens again, for writing, whatever file is put there.
    if (descriptor !== 0 && /^[03-9]/.test(word)) unknown(cursor, "an input becomes an output", "path");
  } else if (/^\/dev\/(tcp|udp)\//.test(word)) {
    const run = runOf([word], word, launchOf(cursor));
    cursor.scope.trace.effects.push({ ...run, span: spanOf(cursor.scope, node), risks: ["network", "publishes"] });
  } else if (operator !== ">&" || namesFile(word, cursor)) {
    const path = openFile(word, descriptor, node, cursor);
    for (const target of new Set([word, path ? path.absolute : word])) streams.redirects.push(`${operator} ${target}`);
  }
}

/** The target of `>&` is a descriptor, or else a file whose name bash expands a second time. */
function namesFile(word: string, cursor: Cursor): boolean {
  if (/[$`~*?[\\'"]/.test(word)) unknown(cursor, "the target of >& is expanded twice");
  return !/^([\d\x01]+-?|-)$/.test(word);
}

function openFile(word: string, descriptor: number, node: Redirect, cursor: Cursor): FilePath | undefined {
  const { operator } = node;
  const { trace, passive } = cursor.scope;
  const span = spanOf(cursor.scope, node);
  const reads = operator[0] === "<";
  const writes = operator !== "<" || descriptor === 1 || descriptor === 2 || descriptor > 9;
  const read = reads ? touch(trace, cursor.state.cwd, word, { kind: "read", span, passive }) : undefined;
  return writes ? touch(trace, cursor.state.cwd, word, { kind: "write", by: "redirect", span, passive }) : read;
}
