// Reads a `bash` rule's pattern as the commands that it names.

import { programName } from "../intent/commands/program.ts";
import { usualName } from "../intent/commands/synonyms.ts";
import type { Joint } from "../intent/effects.ts";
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
};

export type CommandPattern = {
  stages: Stage[];
  /** For a pattern with a variable, a substitution or an open quote, which only the command as it is typed still shows. */
  typed?: Matcher;
};

const TOKEN = /\|\||&&|\|&?|;|\d?&?>>?|<|(?:"[^"]*"|'[^']*'|\\.|[^\s|;<>&]|&(?![&>]))+/gs;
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

const byProgram = remembered(({ specific }: Surface) => {
  const groups = Map.groupBy(specific.entries(), ([, { pattern }]) => {
    const [first = ""] = pattern.split(" ", 1);
    return /^[\w.+-]+$/.test(first) && !/[|;&]/.test(pattern) ? usualName(programName(first))[0] : undefined;
  });
  return { groups, merged: new Map<string | undefined, Rule[]>() };
});

/** The specific rules that could match a program, the strongest first. */
export function rulesAbout(surface: Surface, program: string): readonly Rule[] {
  const { groups, merged } = byProgram(surface);
  const [usual] = usualName(program);
  const name = groups.has(usual) ? usual : undefined;
  let rules = merged.get(name);
  if (!rules) {
    const entries = [...(groups.get(undefined) ?? []), ...((name !== undefined && groups.get(name)) || [])];
    rules = entries.sort(([a], [b]) => a - b).map(([, rule]) => rule);
    merged.set(name, rules);
  }
  return rules;
}
