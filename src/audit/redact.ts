// Finds secrets in text by what stands before them or by their shape. Each pattern scans the text once.

import { rememberedByText } from "../intent/memo.ts";

const REDACTED = "[redacted]";
const MAX_DEPTH = 20;
const MAX_REPEATED = 100;

const SECRET_WORD =
  /(?:password|passwd|passphrase|secret|token|(?:api|access|private|license)key|storepass|keypass|sshpass)$|^(?:pass|pw|pwd|auth|authorization|bearer|cookie|credentials?|creds|key|sig|signature|pat|jwt|otp|dsn)$/;
/** As the last word of a name, it says that the value is about a secret and not the secret itself. */
const ABOUT_WORD =
  /^(?:file|path|dir|name|id|url|uri|type|mode|count|length|size|limit|ttl|stdin|fd|sock|user|username|host|helper|env|ts|js|py|rs|go|json|txt|md)$/;

const isSecretName = rememberedByText((name) => {
  if (/^(?:PWD|--no-.*)$/.test(name)) return false;
  const words =
    name
      .replace(/([a-z])([A-Z])/g, "$1 $2")
      .toLowerCase()
      .match(/[a-z]+/g) ?? [];
  return words.some((word) => SECRET_WORD.test(word)) && !ABOUT_WORD.test(words.at(-1) ?? "");
}, 2000);

/** A bare `key` mostly names a column or an entry, so there only a long value counts. */
const isSecret = (name: string, value: string) => isSecretName(name) && (value.length >= 12 || !/^-*key$/i.test(name));

// A value, with its text in the first group that matches. It ends where a substitution begins, so that redaction
// hides no command. A quote before a space closes an earlier string and opens none.
const VALUE =
  /(?![\\]?["'](?:[\s;|&)]|$))(?:\\"((?:(?!\\"|\$\()[^\n`])*)(?=\\"|\$\(|`)|"((?:\\.|(?!\$\()[^"\\\n`])*)(?="|\$\(|`)|\$?'((?:'\\''|[^'\n])*)'|(?:\\?["'])?((?:\\[^"]|(?!\$\()[^\s"'`;|&<>()\\])+))/dy;
const HEADER_VALUE = /(?:(?:basic|bearer|token|digest) )?((?:(?!\\"|\$\()[^"'`\n])+)/diy;
const VARIABLE = /^\$(?:[A-Z_][A-Z\d_]*|\{\w+\})$/;

type Clue = {
  /** What stands before the secret. Its groups may give the `name` that must be a secret's. */
  before: RegExp;
  value?: RegExp;
};

/** An option of one of these programs, later in the same command. */
function optionOf(programs: string, option: string): Clue {
  return { before: new RegExp(String.raw`(?<=\s)(?:${option})(?<=\b(?:${programs})\s[^\n;|&]{0,300})`, "g") };
}

const shape = (pattern: RegExp): Clue => ({ before: pattern, value: /([\w.+/=~-]+)/dy });

const CLUES: Clue[] = [
  // NAME=value, --flag=value, ?query=value, "json": "value", yaml: value
  {
    before:
      /(?<![\w.-])(?<name>[\w.-]+)(?:\\?["']\]?[ \t]*[:=]>?[ \t]*|=|:[ \t]+|[ \t]+:?=[ \t]+)(?![={[]|(?<=: )(?:bearer|basic|token) )/gi,
  },
  // A quoted header, or a quoted assignment given to an option, runs to the closing quote.
  { before: /(?<=["'])(?<name>[\w-]+):(?!\/\/) */g, value: HEADER_VALUE },
  { before: /(?<=(?:\s-e|env|export|-arg|-literal|-var)[ =]["'])(?<name>[\w.-]+)=/g, value: HEADER_VALUE },
  { before: /\b(?:authorization: *(?:basic|token)|bearer) +/gi },
  { before: /(?<!\S)(?<name>--?[a-z][\w.-]+)[ \t]+(?![-\s])/gi },
  { before: /\b(?:set|add|setx|setenv)[ \t]+(?:-[\w-]+[ \t]+){0,3}(?<name>[\w.:/@-]{1,200})[ \t]+(?![-\s])/g },
  { before: /\b(?:identified by|password) +(?=\\?["'])/gi },
  { before: /\blogin \S{1,100} password +/g },
  // The password of a URL may hold `@`. A long user name with no password is a token.
  { before: /:\/\/[^\s/:"']*:/g, value: /([^\s/"'`;|&]+)@/dy },
  { before: /:\/\//g, value: /([\w-]{20,})[:@]/dy },
  {
    before:
      /(?<!\S)(?:-[a-zA-Z]{0,5}[uU]|--(?:proxy-)?user|--auth)[ =]?["']?(?!\d+:\d|\$U?ID)[\w.@+$\\-]{0,100}:(?!\/\/)/g,
  },
  optionOf("mysql\\w*|mariadb[\\w-]*|7z[az]?|rar|unrar", "-p(?=\\S)"),
  optionOf("sshpass|login|mongo\\w*", "-p ?"),
  optionOf("redis-cli|https?|xh", "-a "),
  optionOf("zip|unzip|sqlcmd|bcp|ipmitool|mosquitto_[ps]ub", "-P ?"),
  optionOf("ldap\\w+|add-generic-password", "-w "),
  optionOf("curl", "-b "),
  optionOf("ssh-keygen", "-[NP] "),
  optionOf("openssl", "-[kK] "),
  optionOf("secret set", "(?:-b|--body)[ =]"),
  { before: /(?<=\s)pass:/g },
  {
    before:
      /\b(?:echo|printf)(?: -n| ["']?%s(?:\\n)?["']?)? (?=[^|\n]{1,500}\|[^|\n;]{0,200}(?:sudo -\w*S|password-stdin|with-token|chpasswd))/g,
  },
  shape(
    /(?<![\w-])(?=(?:gh[pousr]_|github_pat_|glpat-|npm_|hf_|gsk_|dop_v1_|shpat_|whsec_)[A-Za-z\d-]{16}|github_pat_)/g,
  ),
  shape(/(?<![\w-])(?=(?:[sr]k_(?:live|test)_|sk-|xai-|xox[a-z]-|xapp-|pypi-Ag|AIza|ya29\.|hvs\.|SG\.)[\w-]{20})/g),
  shape(/(?<![\w-])(?=(?:AKIA|ASIA)[A-Z\d]{16}\b|eyJ[\w-]{8,}\.[\w-]{8}|AGE-SECRET-KEY-)/g),
  shape(/hooks\.slack\.com\/services\/|discord(?:app)?\.com\/api\/webhooks\/|api\.telegram\.org\/bot\d+:/g),
  { before: /-----BEGIN [A-Z ]{0,30}PRIVATE KEY(?: BLOCK)?-----/g, value: /((?:(?!-----END)[^"'`;|&])+)/dy },
];

type Span = [start: number, end: number];

function valueAt(text: string, at: number, pattern: RegExp): Span | undefined {
  pattern.lastIndex = at;
  return pattern.exec(text)?.indices?.slice(1).find(Boolean);
}

function* spansOf(text: string, { before, value = VALUE }: Clue): Generator<Span> {
  let reached = 0;
  for (const match of text.matchAll(before)) {
    const name = match.groups?.name ?? "secret";
    const at = match.index + match[0].length;
    const span = at >= reached && isSecretName(name) && valueAt(text, at, value);
    if (!span) continue;
    reached = span[1];
    const found = text.slice(...span);
    if (found && !VARIABLE.test(found) && isSecret(name, found)) yield span;
  }
}

const scan = (text: string) => CLUES.flatMap((clue) => [...spansOf(text, clue)]).sort((a, b) => a[0] - b[0]);

// Records repeat most of their text, such as rules, folders and a command's words.
const scanOnce = rememberedByText(scan, 2000);
const secretSpans = (text: string) => (text.length > 2000 ? scan(text) : scanOnce(text));

/** The text with each token, password and key replaced by `[redacted]`. */
export function redact(text: string): string {
  let result = "";
  let reached = -1;
  for (const [start, end] of secretSpans(text)) {
    if (start > reached) result += text.slice(Math.max(reached, 0), start) + REDACTED;
    reached = Math.max(reached, end);
  }
  return result + text.slice(Math.max(reached, 0));
}

/** A copy of JSON-like data with each string changed. Nesting past the limit, and so any cycle, is left out. */
export function mapStrings(value: unknown, change: (text: string, key: string) => string): unknown {
  const above: unknown[] = [];
  function visit(item: unknown, key: string): unknown {
    if (typeof item === "string") return change(item, key);
    if (item instanceof Error || typeof item === "bigint") return change(String(item), key);
    if (typeof item !== "object" || item === null || item instanceof Date) return item;
    if (above.length >= MAX_DEPTH || above.includes(item)) return "…";
    above.push(item);
    const copy = Array.isArray(item)
      ? item.map((each) => visit(each, key))
      : Object.fromEntries(Object.entries(item).map(([name, each]) => [name, visit(each, name)]));
    above.pop();
    return copy;
  }
  return visit(value, "");
}

/** Unlike a word or a path, it is unlikely to stand elsewhere by chance. */
const isDistinctive = (secret: string) => /^(?![/~.$]|[a-z]+$)\S{8,}$/.test(secret);

/** The values of the variables that have a secret's name. */
export const secretsOf = (env: Readonly<Record<string, string | undefined>>): string[] =>
  Object.entries(env).flatMap(([name, value = ""]) => (isSecret(name, value) && isDistinctive(value) ? value : []));

/**
 * Redacts every string in JSON-like data, and those under a secret's name whole. A secret that is `known`, or found in
 * one place, goes in all others too: after `TOKEN=… ; tool $TOKEN` it stands among the words with nothing to mark it.
 */
export function redactDeep(value: unknown, known: readonly string[] = []): unknown {
  const found = new Set(known);
  mapStrings(value, (text, key) => {
    const secrets = isSecret(key, text) ? [text] : secretSpans(text).map((span) => text.slice(...span));
    for (const secret of secrets.filter(isDistinctive)) found.add(secret);
    return text;
  });
  const repeated = [...found].slice(0, MAX_REPEATED).sort((a, b) => b.length - a.length);
  return mapStrings(value, (text, key) =>
    isSecret(key, text) ? REDACTED : repeated.reduce((rest, secret) => rest.replaceAll(secret, REDACTED), redact(text)),
  );
}
