import type { HereDoc, Redirect, Redirection, Word } from "unbash";
import { runOf } from "../commands/describe.ts";
import { type FilePath, isKnown, NAMES, PLAIN, UNKNOWN } from "../effects.ts";
import { anyLinesOf, MAYBE_COUNT, mayBeEmpty } from "../plain.ts";
import { touch } from "../touch.ts";
import { assignNamed } from "./arithmetic.ts";
import { possibleWords } from "./missing.ts";
import { type Cursor, type Outcome, perhaps, spanOf, unknown } from "./scope.ts";
import { type State, union } from "./state.ts";
import { checkDelimiter, checkLiteral } from "./syntax.ts";
import { launchOf } from "./variables.ts";
import { expandQuoted, expandText, expandWord, substitute } from "./words.ts";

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
function orNothing(output = UNKNOWN): string | undefined {
  if (output === `${PLAIN}\n`) return `${MAYBE_COUNT}\n`;
  return output.includes(NAMES) || mayBeEmpty(output.trimEnd()) ? output : undefined;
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
  else return followTarget(node.target, descriptor, node, streams, cursor);
  return UNKNOWN;
}

function followTarget(target: Word, descriptor: number, node: Redirect, streams: Streams, cursor: Cursor): string {
  const [part, more] = target.parts ?? [];
  if (
    node.operator === "<" &&
    part?.type === "ProcessSubstitution" &&
    part.text[0] === "<" &&
    !more &&
    descriptor === 0
  )
    return anyLinesOf(`${substitute(part, cursor)}\n`);
  const words = expandWord(target, cursor);
  streams.mayFail ||= node.operator === "<" ? !isReadable(words, cursor) : !/^(\/dev\/null|[12])$/.test(target.text);
  for (const list of possibleWords(words, [], cursor))
    for (const word of list) open(word, descriptor, node, streams, cursor);
  return UNKNOWN;
}

/** Nothing has run that could take the file away, nor will before a later round. */
function isReadable([word = UNKNOWN, more]: readonly string[], { state: { cwd }, scope }: Cursor): boolean {
  const { host, made } = scope.trace;
  if (more !== undefined || !isKnown(word) || cwd === undefined || scope.bulk || made.size > 0) return false;
  return host.disk.read(host.flavour.path.isAbsolute(word) ? word : `${cwd}/${word}`) !== undefined;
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
