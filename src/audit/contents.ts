// Keeps the contents of files out of the logs. Only their size stays.

import type { Request } from "../authority/request.ts";
import { mapStrings } from "./redact.ts";

const LONGEST_VALUE = 200;
const CONTENT_KEY = /(?:contents?|text|body|data|patch|diff|edits?|str|string|lines|source|replace(?:ment)?)$/i;
const PATH_KEY = /(?:paths?|files?|filename|dir|directory|cwd)$/i;

const HERE_DOCUMENT = /(?<!<)<<(-?)[ \t]*(?:[\\"'$]*["']([^\s"'\\][^"'\\\n]{0,99})|\\?([^\s"'\\<>;|&()]+))/g;
const HERE_STRING = /(<<<[ \t]*)("(?:\\.|[^"\\])*"|'[^']*'|[^\s;|&<>()"']+)/g;
const PATCH = /\*\*\* Begin Patch[\s\S]*?(?:\*\*\* End Patch|$)/g;

const sizeOf = (text: string) => `[${text.length} characters]`;

/** Where the line that ends a here-document starts. Inside `bash -c "…"` or `$(…)` a closing mark may follow it. */
function endOfBody(lines: string[], from: number, [, dash, quoted, bare]: RegExpExecArray): number {
  const delimiter = quoted ?? bare;
  let at = from;
  for (; at < lines.length; at++) {
    const [, indent, word] = /^(\t*)([^"')\r]*)(?:["')]|\r?$)/.exec(lines[at] ?? "") ?? [];
    if (word === delimiter && (dash || !indent)) break;
  }
  return at;
}

/** Shell text without the bodies of here-documents, here-strings and patches, at any depth of quoting. */
export function withoutBodies(command: string): string {
  const lines = command.split("\n");
  const kept: string[] = [];
  for (let at = 0; at < lines.length; ) {
    const line = lines[at++] ?? "";
    kept.push(line);
    // In arithmetic, `<<` is a shift.
    for (const opening of line.replace(/\(\([^()]*\)\)/g, "").matchAll(HERE_DOCUMENT)) {
      const end = endOfBody(lines, at, opening);
      if (end > at) kept.push(sizeOf(lines.slice(at, end).join("\n")));
      kept.push(...lines.slice(end, end + 1));
      at = end + 1;
    }
  }
  return kept
    .join("\n")
    .replace(HERE_STRING, (_, operator: string, word: string) => operator + sizeOf(word))
    .replace(PATCH, sizeOf);
}

/** The text, or its size if it is long or has several lines. */
export const unlessBulky = (text: string, longest = LONGEST_VALUE): string =>
  text.length > longest || text.includes("\n") ? sizeOf(text) : text;

/** A tool's input without anything that may be a file's contents. Of a tool that writes, only the paths stay. */
export function inputWithoutContents({ call, verdict }: Request): unknown {
  const writes = verdict.findings.some(({ effect }) => effect.kind === "write");
  return mapStrings(call.input, (text, key) =>
    CONTENT_KEY.test(key) || (writes && !PATH_KEY.test(key)) ? sizeOf(text) : unlessBulky(text),
  );
}
