// The stored form of saved approvals. Every later release must still open version 1.

import { readFileSync, statSync } from "node:fs";
import { getNodeValue, type ParseError, parseTree, printParseErrorCode } from "jsonc-parser";
import { RISKS } from "../intent/effects.ts";
import type { Grant } from "../policy/types.ts";

const VERSION = 1;
const MAX_BYTES = 10_000_000;

/** One approval in the file. Without a project it holds everywhere. */
export type Entry = Omit<Grant, "sessionOnly"> & Readonly<{ project?: string; date: string }>;

const isText = (value: unknown) => typeof value === "string" && value !== "";
const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value);

const FIELDS: Record<keyof Entry, (value: unknown) => boolean> = {
  surface: isText,
  pattern: isText,
  match: (value) => value === "same" || value === "under" || value === "wildcard",
  risks: (value) => value === undefined || (Array.isArray(value) && value.every(isText)),
  rule: (value) => value === undefined || typeof value === "string",
  project: (value) => value === undefined || isText(value),
  date: isText,
};

/** Why an entry cannot be used. A field that we do not know may be meant to narrow it, as a misspelt `project` is. */
export function faultOf(entry: unknown): string | undefined {
  if (!isObject(entry)) return "it is not an object";
  const unknown = Object.keys(entry).find((key) => !Object.hasOwn(FIELDS, key));
  if (unknown !== undefined) return `it has the unknown field ${JSON.stringify(unknown)}`;
  const bad = Object.entries(FIELDS).find(([key, fits]) => !fits(entry[key]));
  return bad && `its "${bad[0]}" is missing or not valid`;
}

export const isEntry = (entry: unknown): entry is Entry => faultOf(entry) === undefined;

/** The fields that say what is granted, in a fixed order. A risk that we do not know covers nothing. */
export function grantOf({ surface, pattern, match, risks, rule }: Grant): Grant {
  const known = risks?.filter((risk) => Object.hasOwn(RISKS, risk));
  return { surface, pattern, match, ...(known && { risks: known }), ...(rule !== undefined && { rule }) };
}

function parseText(text: string): unknown {
  const errors: ParseError[] = [];
  const tree = parseTree(text, errors, { allowTrailingComma: true });
  const [first] = errors;
  // Unlike `parse`, this keeps `__proto__` as a plain key.
  if (!first) return tree && getNodeValue(tree);
  const line = text.slice(0, first.offset).split("\n").length;
  throw new Error(`it is not valid JSON (${printParseErrorCode(first.error)} on line ${line})`);
}

function entriesOf(content: unknown): unknown[] {
  const { version, approvals, ...rest } = isObject(content) ? content : {};
  if (typeof version === "number" && version > VERSION) {
    throw new Error(`it has version ${version}, so it needs a newer pi-tollgate`);
  }
  if (version !== VERSION || !Array.isArray(approvals) || Object.keys(rest).length > 0) {
    throw new Error(`it must hold "version": ${VERSION}, a list "approvals" and nothing else`);
  }
  return approvals;
}

/** All entries, usable or not, so that writing them back loses none. Throws if the file is damaged or newer. */
export function readEntries(file: string): unknown[] {
  const stats = statSync(file, { throwIfNoEntry: false });
  if (!stats) return [];
  if (!stats.isFile()) throw new Error("it is not a file");
  if (stats.size > MAX_BYTES) throw new Error(`it is larger than ${MAX_BYTES / 1e6} MB`);
  const text = new TextDecoder().decode(readFileSync(file));
  return text.trim() === "" ? [] : entriesOf(parseText(text));
}

/** The file's text. It is never one that `readEntries` would refuse. */
export function formatEntries(approvals: unknown[]): string {
  const text = `${JSON.stringify({ version: VERSION, approvals }, null, 2)}\n`;
  if (Buffer.byteLength(text) > MAX_BYTES) throw new Error(`it would be larger than ${MAX_BYTES / 1e6} MB`);
  return text;
}
