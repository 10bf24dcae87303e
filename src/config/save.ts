import { mkdirSync, readFileSync } from "node:fs";
import { dirname } from "node:path";
import { parseTree } from "jsonc-parser";
import { replaceFile } from "../storage/replace.ts";
import { describeMistake } from "./mistakes.ts";
import { DEFAULT_SETTINGS, type Settings } from "./schema.ts";
import { child, parseJson } from "./tree.ts";
import { readText } from "./watch.ts";

/** The settings that the slash command switches on and off. */
export const TOGGLES = ["yoloMode", "permissionReviewLog", "debugLog", "doublePressToConfirm"] as const;

const BOM = "\uFEFF";

const splice = (text: string, at: number, length: number, added: string): string =>
  text.slice(0, at) + added + text.slice(at + length);

/** The parser's own editor would change the first of two equal keys, and move a trailing comment to a new one. */
function withSetting(text: string, key: string, value: unknown): string {
  const json = JSON.stringify(value);
  const eol = /\r\n?/.exec(text)?.[0] ?? "\n";
  const root = parseTree(text, [], { allowTrailingComma: true });
  if (!root) return `${text}${/[^\r\n]$/.test(text) ? eol : ""}{${eol}  "${key}": ${json}${eol}}${eol}`;
  const properties = root.children ?? [];
  const old = properties.findLast((property) => property.children?.[0]?.value === key)?.children?.[1];
  if (old) return splice(text, old.offset, old.length, json);
  const entry = `"${key}": ${json}${properties.length > 0 ? "," : ""}`;
  const inside = root.offset + 1;
  const [lineEnd, indent] = /^[ \t]*(?:\/\/.*)?(?=[\r\n]+([ \t]*))/.exec(text.slice(inside)) ?? [];
  if (lineEnd === undefined) return splice(text, inside, 0, ` ${entry} `);
  return splice(text, inside + lineEnd.length, 0, `${eol}${indent || "  "}${entry}`);
}

async function editFile(file: string, edit: (text: string) => string): Promise<void> {
  const found = readText(file);
  const text = found?.text ?? "";
  const fault = found?.fault ?? parseJson(text).fault;
  if (fault) {
    throw new Error(
      describeMistake({ ...fault, file, message: `Not saved, because ${fault.message}.`, level: "mistake" }),
    );
  }
  const edited = edit(text);
  if (edited === text) return;
  const mark = found && readFileSync(file, "utf8").startsWith(BOM) ? BOM : "";
  mkdirSync(dirname(file), { recursive: true });
  replaceFile(file, mark + edited);
}

/** Sets one key and leaves every other byte as it is. It rejects a file that does not parse. */
export const saveSetting = <Key extends keyof Settings>(file: string, key: Key, value: NonNullable<Settings[Key]>) =>
  editFile(file, (text) => withSetting(text, key, value));

/** Puts the toggles that a file sets back to their defaults. */
export const resetSettings = (file: string) =>
  editFile(file, (text) => {
    const { root } = parseJson(text);
    const given = TOGGLES.filter((key) => child(root, key));
    return given.reduce((edited, key) => withSetting(edited, key, DEFAULT_SETTINGS[key]), text);
  });
