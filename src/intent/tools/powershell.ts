// Plain PowerShell commands and pipelines, as the shell text that does the same.
import type { Effect, Intent } from "../effects.ts";
import { CMDLETS, type Cmdlet, type Piped, PRINTERS, UNTRANSLATED } from "./cmdlets.ts";
import { BY_SHELL, type Call, passively, type Step, shell, type ToolRow, unknownCommand, unreadable } from "./row.ts";

/** One argument. `a, b` is a list of two parts. */
type Word = { raw: string; parts: string[] };
type Command = { words: Word[]; redirects: string[]; joint: string; plain: boolean; called?: boolean };

const PIECE = /'[^']*'|"[^"]*"|[^\s'";|&(){}<>,]+/g;
const PART = new RegExp(`(?:${PIECE.source})+`, "g");
const ASSIGNMENT = /\$[\w:]+[ \t]*\+?=/.source;
const TOKEN = new RegExp(
  [
    /(?<joint>&&|\|\||[;|\r\n])|[ \t]+|#[^\r\n]*/.source,
    /(?<discard>[1-6*]?>(?:&1|>?[ \t]*\$null\b))|(?<redirect>[1-6*]?>>?)/.source,
    `(?<word>(?!${ASSIGNMENT})${PART.source}(?:[ \\t]*,[ \\t]*${PART.source})*)|(?<other>${ASSIGNMENT}|[^])`,
  ].join("|"),
  "gi",
);
/** Expansions, escapes, splatting, and the typographic quotes and dashes that PowerShell obeys. */
const ACTIVE = /[$`\0-\x08\x85\u2013-\u2015\u2018-\u201e]|^@|^--%$/;

function isPlain(part: string): boolean {
  const pieces = part.match(PIECE) ?? [];
  // What follows a leading quoted string is another argument, unless a doubled quote goes on with it.
  if (/^['"]/.test(part) && pieces.some((piece) => piece[0] !== part[0])) return false;
  return pieces.every((piece) => !ACTIVE.test(piece.startsWith("'") ? piece.replace(/[$`]/g, "") : piece));
}

const unquoted = (part: string) =>
  part.replace(/(?:'[^']*')+|(?:"[^"]*")+/g, (text) =>
    text.slice(1, -1).replaceAll(text.charAt(0).repeat(2), text.charAt(0)),
  );

const BARE =
  /^(?!(if|then|el(se|if)|fi|for|while|until|do|done|case|esac|in|select|function|time|coproc)$)[\w./:@+-]+$/;
const quoted = (text: string) => (BARE.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`);

/** A path for the shell. Cmdlets expand `~` even inside quotes. */
const pathWord = (path: string) =>
  path
    .replaceAll("\\", "/")
    .replace(/^(~\/|~$)?(.*)$/s, (_, home = "", rest) => home + (rest && quoted(rest.replace(/^-/, "./-"))));

/** Wildcards match hidden files here, and `Env:` or `HKLM:` is no folder. */
const isFile = (path: string) => !/[*?[]|^[^\\/]{2,}:|^[-+]?$/.test(path);

const blank = (joint: string): Command => ({ words: [], redirects: [], joint, plain: true });

const isBlank = ({ words, redirects }: Command) => words.length + redirects.length === 0;

/** Cuts at every operator and bracket, so that commands inside what cannot be read still meet the rules. */
function commandsOf(text: string): Command[] {
  let command = blank(";");
  const commands = [command];
  let redirect = "";
  for (const { groups: token = {}, index } of text.matchAll(TOKEN)) {
    if (token.word) {
      addWord(command, token.word, redirect);
      redirect = "";
    } else if (token.redirect) {
      redirect = token.redirect.replace(/^[^>]/, "");
      // Inside a word, `>` is not always an operator.
      command.plain &&= /\s/.test(text.charAt(index - 1));
    } else if (token.other === "&" && command.words.length === 0) {
      command.called = true;
    } else if (token.other || (token.joint && !isBlank(command))) {
      command.plain &&= !token.other && !redirect;
      command = blank(token.joint?.trim() || ";");
      commands.push(command);
    }
  }
  command.plain &&= !redirect;
  return commands;
}

function addWord(command: Command, raw: string, redirect: string): void {
  const written = raw.match(PART) ?? [];
  const parts = written.map(unquoted);
  command.plain &&= written.every(isPlain) && (!redirect || parts.every(isFile));
  if (redirect) command.redirects.push(...parts.map((path) => `${redirect} ${pathWord(path)}`));
  else command.words.push({ raw, parts });
}

/** The parameter that a name stands for: any case, and any beginning that only one has. */
function parameterOf(cmdlet: Cmdlet, written: string): string | undefined {
  const name = written
    .toLowerCase()
    .replace(/^(literal|file)path$/, "path")
    .replace(/^ea$/, "erroraction");
  const known = [
    ...cmdlet.positional,
    ...(cmdlet.values?.split(" ") ?? []),
    ...Object.keys(cmdlet.switches ?? {}),
    "ErrorAction",
  ];
  const begun = known.filter((one) => one.toLowerCase().startsWith(name));
  return begun.find((one) => one.length === name.length) ?? (begun.length === 1 ? begun[0] : undefined);
}

/** Each parameter's values, or `undefined` if an argument fits none. */
function bind(cmdlet: Cmdlet, words: Word[]): Map<string, string[]> | undefined {
  const bound = new Map<string, string[]>();
  const bare: Word[] = [];
  const rest = words.values();
  for (const word of rest) {
    if (!word.raw.startsWith("-")) {
      bare.push(word);
      continue;
    }
    const name = parameterOf(cmdlet, word.raw.slice(1));
    const parts = name && cmdlet.switches?.[name] === undefined ? rest.next().value?.parts : [];
    if (!name || !parts || bound.has(name)) return undefined;
    bound.set(name, parts);
  }
  const open = cmdlet.positional.filter((name) => !bound.has(name));
  for (const [index, name] of open.slice(0, bare.length).entries()) bound.set(name, bare[index]?.parts ?? []);
  return bare.length > open.length ? undefined : bound;
}

/** New-Item also makes folders, and links, which have no translation. */
const ITEM_TYPES = new Map([
  ["file", "touch"],
  ["directory", "mkdir"],
]);

/** `text` is absent where the command has no translation. `also` is the cmdlet as a rule would name it. */
type Translation = { text?: string; also?: string };

function asProgram(cmdlet: Cmdlet, words: Word[], piped: Piped): Translation {
  const bound = bind(cmdlet, words);
  if (!bound) return {};
  const switches = Object.entries(cmdlet.switches ?? {}).filter(([name]) => bound.has(name));
  const also = [cmdlet.names.split(" ")[0], ...switches.map(([name]) => `-${name}`)].join(" ");
  const type = bound.get("ItemType");
  const program = type ? ITEM_TYPES.get(type.join().toLowerCase()) : cmdlet.becomes;
  const given = bound.get("Path") ?? [];
  // Listing `src\*.ts` shows no more than listing `src`.
  const sources = program === "ls" ? given.map((path) => path.replace(/(?<=^|[\\/])[\w.-]*\*[\w.*-]*$/, ".")) : given;
  const paths = [...sources, ...(cmdlet.positional.includes("Destination") ? (bound.get("Destination") ?? ["."]) : [])];
  if (!program || !paths.every(isFile) || (given.length === 0 && piped !== cmdlet.pathless)) return { also };
  return {
    text: [program, ...switches.map(([, option]) => option), ...paths.map(pathWord)].filter(Boolean).join(" "),
    also,
  };
}

/** A program's argument. Bare wildcards stay open, since most programs on Windows expand them. */
function argument({ raw, parts }: Word): string {
  if (parts.length > 1) return raw.startsWith("-") ? quoted(parts.join()) : parts.map(quoted).join(" ");
  const [text = ""] = parts;
  if (/^~([\\/]|$)/.test(raw)) return pathWord(text);
  return /^[\w./\\*?-]+$/.test(raw) && /[*?]/.test(raw) ? raw.replaceAll("\\", "/") : quoted(text);
}

const BY_NAME = new Map(
  CMDLETS.flatMap((cmdlet) =>
    cmdlet.names
      .toLowerCase()
      .split(" ")
      .map((name) => [name, cmdlet]),
  ),
);

const programOf = (name: string) => name.replaceAll("\\", "/").replace(/\.(exe|com|cmd|bat)$/, "");
const nameOf = ({ words }: Command) => words[0]?.parts.join().toLowerCase() ?? "";
const literally = (command: Command) =>
  [quoted(programOf(nameOf(command))), ...command.words.slice(1).map(argument)].join(" ");

function translate(command: Command, piped: Piped): Translation {
  const [first, ...words] = command.words;
  const name = nameOf(command);
  // Without `&`, a string, a number or a `[type]` starts an expression. `cd..` and `D:` change the folder.
  if (!first || (!command.called && /^['"[!+-]|^\d+\b|^cd[.\\~]|:$/i.test(first.raw))) return {};
  const cmdlet = BY_NAME.get(name);
  if (cmdlet) return asProgram(cmdlet, words, piped);
  const printer = PRINTERS.get(name);
  if (printer)
    return {
      text: printer === "echo" ? ["echo", ...words.map(({ parts }) => quoted(parts.join(" ")))].join(" ") : printer,
    };
  // Windows PowerShell passes a `"` on unescaped, which splits the argument anew.
  const splits = words.some(({ parts }) => parts.join().includes('"'));
  return splits || UNTRANSLATED.test(programOf(name).replace(/^.*\//, "")) ? {} : { text: literally(command) };
}

/** The shell text, the cmdlets behind it, and whether the text says all that the script does. */
function scriptOf(commands: Command[]): { text: string; cmdlets: string; whole: boolean } {
  const script: string[] = [];
  const cmdlets = new Set<string>();
  let whole = true;
  let piped: Piped = "nothing";
  for (const command of commands) {
    if (command.joint !== "|") piped = "nothing";
    const { text, also } = translate(command, piped);
    whole &&= text !== undefined;
    if (piped !== "files") piped = output(also);
    if (also) cmdlets.add(also);
    script.push(command.joint, text ?? literally(command), ...command.redirects);
  }
  return { text: script.slice(1).join(" "), cmdlets: [...cmdlets].join("; "), whole };
}

/** Most cmdlets hand on the files that they touch, not text. */
const output = (cmdlet: string | undefined): Piped => (cmdlet && !cmdlet.startsWith("Get-Content") ? "files" : "text");

/** PowerShell gets its script as one argument, which Windows limits to a quarter of this. */
const MAX_LENGTH = 128 * 1024;
const TOO_LONG = "it is over the limit of 128 KB for a PowerShell command";

export function powershell(call: Call, source: unknown, folder?: unknown): Step[] {
  if (typeof source !== "string") return [unreadable("command")];
  if (source.length > MAX_LENGTH) return [{ kind: "unknown", of: "limit", why: TOO_LONG }];
  const commands = commandsOf(source);
  const { text, cmdlets, whole } = scriptOf(commands.filter((command) => !isBlank(command)));
  const jobs = (command: string) =>
    command ? shell(call, command, folder).map((step) => ("kind" in step ? step : { ...step, source })) : [];
  const byName = passively(jobs(cmdlets));
  if (whole && commands.every(({ plain }) => plain)) return [...jobs(text), ...byName];
  return [unknownCommand("it is more than plain PowerShell commands"), ...passively(jobs(text)), ...byName];
}

/** The user is shown the script that will run, and no span points into that. */
export function asWritten(source: string, translated: readonly Effect[]): Intent {
  const effects = translated.map(({ span: _, ...effect }) =>
    // A cmdlet's own name, the only kind with a capital, is there for rules. Its translation carries the risks.
    effect.kind === "run" && effect.passive && /^[A-Z]\w+-\w+$/.test(effect.words[0] ?? "")
      ? { ...effect, risks: [] }
      : effect,
  );
  return { command: source, effects };
}

export const POWERSHELL: ToolRow = {
  names: ["powershell"],
  from: "Pi",
  ways: BY_SHELL,
  does: (input, call) => powershell(call, input.command),
  examples: [
    [{ command: "Git.exe push" }, "shell git push"],
    [{ command: "del -r .\\src" }, "shell rm -r ./src", "passive shell Remove-Item -Recurse"],
    [{ command: "iex $text" }, "unknown command", "passive shell iex '$text'"],
    [{}, "unknown syntax"],
  ],
};
