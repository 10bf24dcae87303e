import { expand } from "brace-expansion";
import type { Word, WordPart } from "unbash";
import { MAX_WORDS } from "../limits.ts";

/** Below the lengths and depths at which the library cuts its answer short without saying so. */
const MAX_TEMPLATE = 1900;

/** The parser does not see the braces in `{a}b,c}`, which bash expands. */
export function hasBraces({ parts, text }: Word): boolean {
  if (!text.includes("{")) return false;
  if (parts?.some(({ type }) => type === "BraceExpansion")) return true;
  const bare = parts?.map((part) => (part.type === "Literal" ? part.text : "")).join("") ?? text;
  const inside = bare.slice(bare.indexOf("{"), bare.lastIndexOf("}") + 1);
  return inside.includes(",") || inside.includes("..");
}

/** The texts that a word's braces stand for, still to be expanded, or `undefined` if there are too many. */
export function expandBraces(parts: readonly WordPart[]): string[] | undefined {
  // The library knows nothing of quotes and substitutions, so they travel as private-use characters.
  const kept: string[] = [];
  const keep = (text: string) => String.fromCharCode(0xe000 + kept.push(text) - 1);
  const bare = (text: string) => text.replace(/\\.|[$\ue000-\uf8ff]/gs, keep);
  const templateOf = (part: WordPart): string => {
    if (part.type === "BraceExpansion")
      return part.parts ? `{${part.parts.map(templateOf).join("")}}` : bare(part.text);
    return part.type === "Literal" || part.type === "Glob" ? bare(part.text) : keep(part.text);
  };
  const template = parts.map(templateOf).join("");
  if (template.length > MAX_TEMPLATE) return undefined;
  const texts = expand(template, { max: MAX_WORDS + 1, maxLength: Number.POSITIVE_INFINITY });
  if (texts.length > MAX_WORDS) return undefined;
  return texts.map((text) => text.replace(/[\ue000-\uf8ff]/g, (mark) => kept[mark.charCodeAt(0) - 0xe000] ?? ""));
}
