// Reads a `bash` rule's pattern as the commands that it names.

import { programName } from "../intent/commands/program.ts";
import { usualName } from "../intent/commands/synonyms.ts";
import type { Joint, Run } from "../intent/effects.ts";
import type { Host } from "../intent/host.ts";
import { remembered, rememberedByText } from "../intent/memo.ts";
import { type Matcher, wildcard } from "../intent/wildcard.ts";
import { expandHome, type Surface } from "./rules.ts";
import type { Rule } from "./types.ts";

export type Token = {
  /** Without its quotes. */
  text: string;
  /** With a leading `~` or `$HOME` expanded. */
  expanded: string;
  matches: Matcher;
};

/** One simple command of a pattern. */
export type Stage = {
  tokens: Token[];
  /** The operator before it. */
  joint?: Joint | ";";
  /** For the words joined by spaces. */
  text: Matcher;
  expandedText: Matcher;
  /** For a line made by `lineOf`. */
  exactText: Matcher;
  redirects: boolean;
  /** The token that may name a script: the one after an interpreter, or else the first. */
  scriptAt: number;
};

export type CommandPattern = {
  stages: Stage[];
  /** For a pattern with a variable, a substitution or an open quote, which only the command as it is typed still shows. */
  typed?: Matcher;
};

const TOKEN = /\|\||&&|\|&?|;|\d?&?>>?|<|(?:"[^"]*"|'[^']*'|\\.|[^\s|;<>&]|&(?![&>]))+/gs;
const INTERPRETS_SCRIPT = /^(python[\d.]*|php|node|tsx|ruby|perl|(ba|z)?sh|source|\.) [^\s*?-][^\s*?]*( |$)/;
const JOINTS: Record<string, Stage["joint"]> = { "|": "|", "|&": "|", "&&": "&&", "||": "||", ";": ";" };

const patternsOn = remembered(({ home }: Host) => rememberedByText((source) => compile(source, home.absolute)));

export const commandPattern = (host: Host, source: string): CommandPattern => patternsOn(host)(source);

function compile(source: string, home: string): CommandPattern {
  const parts: { joint?: Stage["joint"]; words: string[] }[] = [{ words: [] }];
  for (const word of source.match(TOKEN) ?? []) {
    if (Object.hasOwn(JOINTS, word)) parts.push({ joint: JOINTS[word], words: [] });
    else parts.at(-1)?.words.push(word);
  }
  const stages = parts.map(({ joint, words }): Stage => {
    // `* | sh` means that shell, whatever its options.
    const tokens = (parts.length > 1 && words.length === 1 ? [...words, "*"] : words).map((word) =>
      tokenOf(word, home),
    );
    return {
      tokens,
      joint,
      text: textMatcher(tokens.map(({ text }) => text).join(" ")),
      expandedText: textMatcher(tokens.map(({ expanded }) => expanded).join(" ")),
      exactText: textMatcher(lineOf(tokens.map(({ expanded }) => expanded))),
      redirects: words.some((word) => /^(\d?&?>>?|<)$/.test(word)),
      scriptAt: Number(INTERPRETS_SCRIPT.test(words.join(" "))),
    };
  });
  return { stages, typed: /[$`~"']|<[<(]/.test(source) ? textMatcher(source) : undefined };
}

/** Words as one line in which a space always parts two words, so that `'a b'` cannot pass for `a b`. */
export function lineOf(words: readonly string[]): string {
  const spaced = words.some((word) => word.includes(" "));
  return (spaced ? words.map((word) => word.replaceAll(" ", "\x03")) : words).join(" ");
}

function tokenOf(word: string, home: string): Token {
  const text = word.replace(/"([^"]*)"|'([^']*)'|\\([^\w*])/gs, "$1$2$3");
  const expanded = text.replace(/^((?:[\w-]+=)?)(.*)$/s, (_, name, value) => name + expandHome(value, home));
  return { text, expanded, matches: wildcard(expanded) };
}

/** A final ` *` also matches the bare command. */
function textMatcher(pattern: string): Matcher {
  const whole = wildcard(pattern);
  const bare = /^(.*) \*+$/s.exec(pattern)?.[1];
  if (bare === undefined) return whole;
  const withoutArguments = wildcard(bare);
  return (text) => whole(text) || withoutArguments(text);
}

/** The usual name of the one program that a rule is about, if it has one. */
function programOf({ pattern, action }: Rule): string | undefined {
  const [first = ""] = pattern.split(" ", 1);
  const anyProgram = /[|;&]/.test(pattern) || (action !== "allow" && INTERPRETS_SCRIPT.test(pattern));
  return /^[\w.+-]+$/.test(first) && !anyProgram ? usualName(programName(first))[0] : undefined;
}

const byProgram = remembered(({ specific }: Surface) => {
  const groups = Map.groupBy(specific.entries(), ([, rule]) => programOf(rule));
  return rememberedByText((programs) => {
    const names = programs.split("/").map((program) => usualName(program)[0]);
    const entries = [...new Set([undefined, ...names])].flatMap((name) => groups.get(name) ?? []);
    return entries.sort(([a], [b]) => a - b).map(([, rule]) => rule);
  }, MAX_PROGRAMS);
});

const MAX_PROGRAMS = 500;

/** The specific rules that could match a command, the strongest first. */
export const rulesAbout = (surface: Surface, { program, script }: Run): readonly Rule[] =>
  byProgram(surface)(script ? `${program}/${programName(script.text)}` : program);
