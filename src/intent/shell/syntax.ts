// From text to a tree, and what the parser lets pass although the shell would read it otherwise or not at all.

import { type Command, type HereDoc, type ParsedScript, parse, type SimpleExpansionPart, type Word } from "unbash";
import { exceed, MAX_NESTING, TOO_DEEP } from "../limits.ts";
import { type Cursor, type Scope, spanOf, unknown } from "./scope.ts";

/** The parser is slow on very deep input, so the plainest kind is refused before it starts. */
export function parseWithinLimits(text: string): ParsedScript {
  if (text.length > 2 * MAX_NESTING) {
    const open = { ")": 0, "}": 0 };
    for (const [mark] of text.matchAll(/\$[({]|[<>]\(|[)}]/g)) {
      const closer = /[{}]/.test(mark) ? "}" : ")";
      open[closer] = Math.max(0, open[closer] + (mark === closer ? -1 : 1));
      if (open[")"] + open["}"] > MAX_NESTING) exceed(TOO_DEEP);
    }
  }
  return parse(text);
}

export function checkScript(script: ParsedScript, scope: Scope): void {
  const error = script.errors?.[0];
  if (!error) return;
  if (/^maximum .*(depth|nest)/.test(error.message)) exceed(TOO_DEEP);
  unknown({ scope, span: spanOf(scope, script) }, error.message, "syntax");
}

const OPENING = /(?:[ \t]|\\\n)*\(/y;

/** The parser drops a `(` that follows a command's name, as in `print(1`. */
export function checkCommand({ name, redirects }: Command, cursor: Cursor): void {
  for (const { pos } of redirects) {
    const continued = /[\d}]\\\n$/.test(cursor.scope.source.slice(Math.max(0, pos - 3), pos));
    if (continued) unknown(cursor, "a redirection is split over two lines", "syntax");
  }
  if (!name) return;
  OPENING.lastIndex = name.end;
  if (OPENING.test(cursor.scope.source)) unknown(cursor, "unexpected token '('", "syntax");
  if (name.text[0] === "=") unknown(cursor, `${name.text}: zsh takes this for a program's path`);
}

/** The parser takes `$[` that is never closed, and `$` at the end of a continued line, for plain text. */
export function checkLiteral(text: string, cursor: Cursor): void {
  if (text.includes("$") && /\$(\[|\\\n)/.test(text.replace(/\\[$\\]/g, "."))) {
    unknown(cursor, "a $ begins an expansion that cannot be read", "syntax");
  }
}

/** Without `extglob` bash rejects `*(…)`, and to zsh it is a qualifier that can run code. */
export function checkExtendedGlob({ parts }: Word, cursor: Cursor): void {
  if (parts?.some(({ type }) => type === "ExtendedGlob") && !cursor.state.options.has("extglob")) {
    unknown(cursor, "an extended glob needs shopt -s extglob", "syntax");
  }
}

const NAME_GOES_ON = /(?:\\\n)+\w/y;

/** The parser ends `$name` at a continued line, and bash reads on. */
export function checkNameEnd({ end }: SimpleExpansionPart, cursor: Cursor): void {
  NAME_GOES_ON.lastIndex = end;
  if (NAME_GOES_ON.test(cursor.scope.source)) unknown(cursor, "a variable's name is split over two lines", "syntax");
}

const PLAIN_DELIMITER = /^(?:[^'"`$\\()[]|\\.|'[^'\n]*'|"[^"`$\\\n]*")+$/;

/** With any other delimiter, the parser and bash can disagree on where the text ends. */
export function checkDelimiter({ delimiter }: HereDoc, cursor: Cursor): void {
  if (!PLAIN_DELIMITER.test(delimiter?.text ?? "")) unknown(cursor, "a here-document has an odd delimiter", "syntax");
}

/** To dash, `((a))` is a subshell, `&> file a` starts `a`, `[[` is a program and `$'\'` is a whole word. */
const READ_OTHERWISE_BY_DASH =
  /(?<!\$)\(\(|&>>?[ \t]*[^\s;&|)]+[ \t]+[^\s;&|)#]|\[\[\s[^\]]{0,999}(\|\||[<>(])|\$'[^']{0,999}\\'/;

export function checkDialect(text: string, cursor: Pick<Cursor, "scope" | "span">): void {
  const shell = cursor.scope.via.at(-1) ?? "";
  if (/^(sh|dash|ash)$/.test(shell) && READ_OTHERWISE_BY_DASH.test(text)) {
    unknown(cursor, `${shell} may read this script otherwise than bash`);
  }
}
