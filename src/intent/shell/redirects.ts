import type { HereDoc, Redirect, Redirection } from "unbash";
import { runOf } from "../commands/describe.ts";
import { PLAIN, UNKNOWN } from "../effects.ts";
import { touch } from "../touch.ts";
import { assign, nameIn } from "./arithmetic.ts";
import { type Cursor, spanOf, unknown } from "./scope.ts";
import { launchOf } from "./variables.ts";
import { expandQuoted, expandText, expandWord } from "./words.ts";

export type Streams = {
  /** The command's input, if a redirection gives it one. */
  stdin?: string;
  /** What the command prints goes elsewhere, or is mixed with its errors. */
  diverted?: boolean;
  redirects: string[];
};

/** Records the files that redirections open. */
export function redirect(redirections: readonly Redirection[], cursor: Cursor): Streams {
  const streams: Streams = { redirects: [] };
  for (const node of redirections) {
    const { descriptor } = node;
    const named = descriptor?.type === "FileDescriptorVariable" && nameIn(descriptor.name, cursor);
    if (named) assign(named, [PLAIN], cursor);
    const number = descriptor ? ("value" in descriptor ? descriptor.value : 10) : node.operator[0] === "<" ? 0 : 1;
    let input = UNKNOWN;
    if (node.type === "HereDoc") input = textOf(node, cursor);
    else if (!node.target) unknown(cursor, "a redirection has no target", "syntax");
    else if (node.type === "HereString") input = `${expandText(node.target, cursor)}\n`;
    else for (const word of expandWord(node.target, cursor)) open(word, number, node, streams, cursor);
    if (number === 0) streams.stdin = input;
    streams.diverted ||= number === 1 || node.operator === ">&";
  }
  return streams;
}

function textOf({ body, delimiter, operator }: HereDoc, cursor: Cursor): string {
  const unescaped = () => body.text.replace(/\\([$`\\])|\\\n/g, "$1");
  const text = delimiter?.quoted ? body.text : body.parts ? expandQuoted(body.parts, cursor) : unescaped();
  return operator === "<<-" ? text.replace(/^\t+/gm, "") : text;
}

function open(word: string, descriptor: number, node: Redirect, streams: Streams, cursor: Cursor): void {
  const { operator } = node;
  const { trace, passive } = cursor.scope;
  const span = spanOf(cursor.scope, node);
  if (operator === "<&" || (operator === ">&" && /^([\d\x01]+-?|-)$/.test(word))) {
    // `/dev/stdout` opens again, for writing, whatever file is put there.
    if (descriptor !== 0 && /^[03-9]/.test(word) && operator === "<&")
      unknown(cursor, "an input becomes an output", "path");
    return;
  }
  if (/^\/dev\/(tcp|udp)\//.test(word)) {
    trace.effects.push({ ...runOf([word], word, launchOf(cursor)), span, risks: ["network", "publishes"] });
    return;
  }
  const reads = operator[0] === "<";
  const writes = operator !== "<" || descriptor === 1 || descriptor === 2 || descriptor > 9;
  const read = reads ? touch(trace, cursor.state.cwd, word, { kind: "read", span, passive }) : undefined;
  const written = writes
    ? touch(trace, cursor.state.cwd, word, { kind: "write", by: "redirect", span, passive })
    : read;
  for (const target of new Set([word, written?.absolute ?? word])) streams.redirects.push(`${operator} ${target}`);
}
