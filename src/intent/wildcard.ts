// The one matcher behind rule patterns and shell globs. Its time is linear in the text.

export type Matcher = (text: string) => boolean;

/** What stands between two stars: plain text, or the source of a regular expression that cannot backtrack. */
type Chunk = { text: string; source?: string; shortest: number };

/** A rule's pattern: `*` is any run of characters, `?` is one, and all else is literal. */
export function wildcard(pattern: string): Matcher {
  return matcher(
    pattern.split("*").map((text) => ({
      text,
      shortest: text.length,
      source: text.includes("?") ? text.split("?").map(escapeRegExp).join(".") : undefined,
    })),
  );
}

const GLOB_TOKEN = /\\.|\[[!^]?\]?(?:\[:\w+:\]|\[=.=\]|\[\..\.\]|\\.|[^\]\\]){0,256}\]|./gsu;

/** A shell glob, with brackets and backslashes. Its `*` matches slashes too, so callers go name by name. */
export function glob(pattern: string, ignoreCase = false): Matcher {
  let chunk: Chunk = { text: "", shortest: 0 };
  const chunks = [chunk];
  for (const token of pattern.match(GLOB_TOKEN) ?? []) {
    if (token === "*") {
      chunk = { text: "", shortest: 0 };
      chunks.push(chunk);
      continue;
    }
    const letter = token.replace(/^\\(?=.)/s, "");
    const set = token === "?" ? "." : /^\[./s.test(token) ? bracketSource(token) : undefined;
    if (set || ignoreCase) chunk.source ??= escapeRegExp(chunk.text);
    if (chunk.source !== undefined) chunk.source += set ?? escapeRegExp(letter);
    chunk.text += letter;
    chunk.shortest++;
  }
  return matcher(chunks, ignoreCase);
}

export const escapeGlob = (text: string): string => text.replace(/[\\*?[\]]/g, "\\$&");

const escapeRegExp = (text: string) => text.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");

const CLASSES: Record<string, string> = {
  alpha: "\\p{L}",
  alnum: "\\p{L}\\d",
  digit: "\\d",
  lower: "\\p{Ll}",
  upper: "\\p{Lu}",
  space: "\\s",
  blank: " \\t",
  punct: "!-\\/:-@\\[-`{-~",
  word: "\\w",
  graph: "\\S",
  print: "\\S ",
  cntrl: "\\p{Cc}",
  ascii: "\\p{ASCII}",
  xdigit: "\\da-fA-F",
};

function bracketSource(bracket: string): string {
  const negated = /^\[[!^]/.test(bracket);
  const members = bracket
    .slice(negated ? 2 : 1, -1)
    .replace(/\[([=.])(.)\1\]/gsu, "\\$2")
    .replace(/\[:(\w+):\]|\\?(.)-\\?(.)|\\?(.)/gsu, (_, name?: string, from = "", to = "", single?: string) => {
      if (name) return Object.hasOwn(CLASSES, name) ? (CLASSES[name] ?? "") : "";
      if (single) return codePoint(single);
      return (from.codePointAt(0) ?? 0) <= (to.codePointAt(0) ?? 0) ? `${codePoint(from)}-${codePoint(to)}` : "";
    });
  return `[${negated ? "^" : ""}${members}]`;
}

const codePoint = (letter: string) => `\\u{${letter.codePointAt(0)?.toString(16)}}`;

/** Taking each chunk at its earliest place is always right, so nothing is tried twice. */
function matcher(chunks: Chunk[], ignoreCase = false): Matcher {
  const last = chunks.length - 1;
  const steps = chunks.flatMap((chunk, index) =>
    last > 0 && chunk.text === "" ? [] : stepOver(chunk, index === 0, index === last, ignoreCase),
  );
  return (text) => {
    let at = 0;
    for (let index = 0; at >= 0 && index < steps.length; index++) at = (steps[index] as Step)(text, at);
    return at >= 0;
  };
}

/** Gives where a chunk ends when it is next found, or -1. */
type Step = (text: string, from: number) => number;

function stepOver({ text: chunk, source, shortest }: Chunk, first: boolean, last: boolean, ignoreCase: boolean): Step {
  if (source !== undefined) {
    const expression = new RegExp(`${first ? "^" : ""}${source}${last ? "$" : ""}`, ignoreCase ? "gsui" : "gsu");
    return (text, from) => {
      // An expression is compiled at its first use, and one that is far longer than any text may be too large for that.
      if (text.length - from < shortest) return -1;
      expression.lastIndex = from;
      return expression.test(text) ? expression.lastIndex : -1;
    };
  }
  if (first && last) return (text) => (text === chunk ? 0 : -1);
  if (first) return (text) => (text.startsWith(chunk) ? chunk.length : -1);
  if (last) return (text, from) => (text.length - chunk.length >= from && text.endsWith(chunk) ? 0 : -1);
  return (text, from) => {
    const found = text.indexOf(chunk, from);
    return found < 0 ? -1 : found + chunk.length;
  };
}
