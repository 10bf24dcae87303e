// The words for effects, rules and grants. Each result is one line that is safe to print in a terminal.

import { type Effect, shown, type Touch, type Unknown, type Use } from "../intent/effects.ts";
import type { Finding, Grant, Rule } from "./types.ts";

const NOT_PRINTABLE_ASCII = /[^ -~]/;
const UNSEEN = /(?! )[\p{Cc}\p{Cf}\p{Cs}\p{Z}\p{Default_Ignorable_Code_Point}]/gu;
const CONTROL_NAMES: Record<string, string> = { "\0": "NUL", "\t": "TAB", "\n": "LF", "\r": "CR", "\x1b": "ESC" };

/** Spells out each character that would hide, reorder or restyle text, as `<ESC>` or `<U+202E>`. */
export const visible = (text: string): string =>
  NOT_PRINTABLE_ASCII.test(text) ? text.replace(UNSEEN, spelledOut) : text;

function spelledOut(character: string): string {
  const code = character.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0");
  return `<${CONTROL_NAMES[character] ?? `U+${code}`}>`;
}

/** The first `max` characters, with an ellipsis if there are more. */
export const clip = (text: string, max: number): string =>
  text.length > max ? `${text.slice(0, max).replace(/[\ud800-\udbff]$/, "")}…` : text;

const PHRASE_LENGTH = 200;
const phrase = (word: string, max = PHRASE_LENGTH): string => visible(shown(clip(word, max)));

/** `run git push`, `read .env`. Text from the call is cut at `max` characters. */
export function describeEffect(effect: Effect, max = PHRASE_LENGTH): string {
  if (effect.kind === "run") return `run ${phrase(commandLine(effect.words, max), max)}`;
  if (effect.kind === "use" && effect.surface === "network")
    return `connect to ${phrase(effect.targets[0] ?? "", max)}`;
  if (effect.kind === "use" && effect.surface === "unconfined bash") return "leave the sandbox";
  if (effect.kind === "use") return `use ${phrase(usedName(effect), max)}`;
  if (effect.kind === "unknown") return phrase(unknownAct(effect), max);
  return `${effect.kind} ${touched(effect, max)}`;
}

function commandLine(words: readonly string[], max: number): string {
  let line = "";
  for (const word of words) {
    if (line.length > max) break;
    const text = shown(clip(word, max));
    line += ` ${/^$|\s/.test(text) ? `"${text}"` : text}`;
  }
  return line.slice(1);
}

function usedName({ surface, targets }: Use): string {
  if (surface === "mcp") return `the MCP tool ${targets[0]}`;
  return surface === "skill" ? `the skill ${targets[0]}` : `the tool ${surface}`;
}

function unknownAct({ of, why: given, access, word }: Unknown): string {
  // The reason may open with the word, which is either named already or says nothing.
  const opening = `${word ? shown(word) : "…"}: `;
  const why = given.startsWith(opening) ? given.slice(opening.length) : given;
  if (of === "path") return `${access ?? "use"} ${word && shown(word) !== "…" ? word : "an unknown path"} (${why})`;
  const what = { command: "an unknown command", syntax: "a command that does not parse", limit: "too large a command" };
  return `run ${what[of]} (${why})`;
}

function touched({ path, sweep }: Touch, max: number): string {
  const link = path.real === path.absolute ? "" : ` (a link to ${phrase(path.real, max)})`;
  return `${sweep ? "the files under " : ""}${phrase(path.written, max)}${link}`;
}

/** `the bash rule "git push *" (/etc/config.json:12)`, `the default (auto)`. */
export function describeRule({ surface, pattern, action, origin, file, line }: Rule): string {
  const place = file === undefined ? origin : visible(line === undefined ? file : `${file}:${line}`);
  if (origin === "builtin" && /^<.*>$/.test(pattern))
    return `the built-in rule ${phrase(pattern)}${file === undefined ? "" : ` (${place})`}`;
  if (surface === "*") return origin === "builtin" ? `the default (${action})` : `the fallback "*" (${place})`;
  return `the ${phrase(surface)} rule "${phrase(pattern)}" (${place})`;
}

/** `run git push: publishes or changes something remote; asked by the default (auto)`. */
export const describeFinding = (finding: Finding): string =>
  `${describeEffect(finding.effect)}: ${describeCause(finding)}`;

export const ANSWERERS = { grant: "an approval", yolo: "auto-approve", infrastructure: "the rule for Pi's own files" };

/** `runs code; asked by the default (auto)`. */
export function describeCause({ action, rule, why, answeredBy }: Finding): string {
  const verb = { allow: "allowed", ask: "asked", deny: "denied" }[action];
  const cause = `${verb} by ${answeredBy ? ANSWERERS[answeredBy] : describeRule(rule)}`;
  return `${why ? `${phrase(why)}; ` : ""}${cause}`;
}

/** `read` or `write` for a grant on one direction of a path surface. */
export const directionOf = ({ surface }: Grant): string | undefined =>
  /^(?:path|external_directory)_(read|write)$/.exec(surface)?.[1];

/** Their names are the verbs for what they do. */
const FILE_TOOLS = ["read", "write", "edit"];

/** `run npm test *`, `read /srv/docs/*`. Text from the call is cut at `max` characters. */
export function describeGrant(grant: Grant, max = PHRASE_LENGTH): string {
  const { surface, sessionOnly } = grant;
  const pattern = phrase(grant.pattern, max);
  if (surface === "bash") return `run ${pattern}${sessionOnly ? " (any code)" : ""}`;
  if (surface === "mcp") return `use the MCP tool ${pattern}`;
  if (surface === "skill") return `use the skill ${pattern}`;
  if (surface === "network") return `connect to ${pattern}`;
  if (surface === "path" || surface === "external_directory") return `read and write ${pattern}`;
  const direction = FILE_TOOLS.includes(surface) ? surface : directionOf(grant);
  if (direction) return `${direction} ${pattern}`;
  return `use the tool ${phrase(surface)}${pattern === "*" ? "" : ` on ${pattern}`}`;
}
