// What the arguments of a tool without a row appear to name.
import type { Unknown } from "../effects.ts";
import { quote } from "../quote.ts";
import { openedFiles } from "./opened.ts";
import { type Access, type Call, each, field, file, type Input, passively, type Step, shell } from "./row.ts";

const MAX_DEPTH = 64;
const MAX_TEXTS = 10_000;
const MAX_PATH = 4096;

const GUESSED: Access = {
  lookup: "any",
  touches: [
    { kind: "read", guessed: true },
    { kind: "write", guessed: true },
  ],
};

const COMMAND_KEY = /(^|_)(command|cmd)(_line)?s?$/;
const FOLDER_KEYS = ["cwd", "workdir", "working_directory", "workingDirectory"];
const PATH_KEY = /(^|_)((file_?)?path|file(_?name)?|(work)?dir|directory|directorie|folder|cwd|root)s?$/;
const PROSE_KEY =
  /(^|_)(content|text|string|str|body|message|prompt|task|query|querie|question|answer|description|summary|title|label|comment|note|reason|thought|pattern|regex|selector|code|script|sql)s?$/;

type Argument = { key: string; value: unknown; owner: unknown };

/** The texts and commands at any depth, each with its key in snake case. `false` if there are too many. */
function collect(found: Argument[], argument: Argument, depth: number): boolean {
  const { key, value } = argument;
  const argv = /^(command|cmd)$/.test(key) && Array.isArray(value) && typeof value[0] === "string";
  if (typeof value === "string" || argv) return found.push(argument) <= MAX_TEXTS;
  if (typeof value !== "object" || value === null) return true;
  if (depth > MAX_DEPTH) return false;
  if (Array.isArray(value)) return value.every((item) => collect(found, { ...argument, value: item }, depth + 1));
  return Object.entries(value).every(([name, item]) => {
    const snake = name.replace(/(?<=[a-z])(?=[A-Z])|-/g, "_").toLowerCase();
    return collect(found, { key: snake, value: item, owner: value }, depth + 1);
  });
}

function isPath(call: Call, key: string, text: string): boolean {
  if (key === "path") return text !== "";
  if (text.length > MAX_PATH || /^$|\n|^(?!file:)[a-z][a-z\d+.-]+:\/\//i.test(text)) return false;
  if (PATH_KEY.test(key)) return true;
  if (PROSE_KEY.test(key) || /^[\\/.~]$/.test(text)) return false;
  const exists = (written: string) =>
    openedFiles(call.host, call.base, written).some((path) => call.host.disk.kind(path.absolute));
  if (/\s/.test(text)) return exists(text);
  // `/api/users` and `owner/repo` are told from files by their first name.
  return (
    /^(\.\.?[\\/]|~[\\/]|file:\/\/|[a-z]:[\\/]|\.\w)/i.test(text) || exists(/^[\\/]?[^\\/]+/.exec(text)?.[0] ?? text)
  );
}

/** Many tools take the program in `command` and its words in `args`. */
function withArguments(command: unknown, owner: unknown): unknown {
  const words = field(owner, "args") ?? field(owner, "arguments");
  if (typeof command !== "string" || !Array.isArray(words)) return command;
  return [command, ...words.map((word) => quote(typeof word === "string" ? word : JSON.stringify(word)))].join(" ");
}

const TOO_MANY: Unknown = {
  kind: "unknown",
  of: "path",
  why: "its arguments are too many to search for paths",
  guessed: true,
};

/** Paths answer to the path surfaces alone, and commands to the ask and deny rules that name them. */
export function guessed(call: Call, input: unknown): Step[] {
  const found: Argument[] = [];
  const complete = collect(found, { key: "", value: input, owner: undefined }, 0);
  const paths = new Set(each(call.about?.path));
  const commands: Step[] = [];
  for (const { key, value, owner } of found) {
    if (COMMAND_KEY.test(key))
      commands.push(...passively(shell(call, withArguments(value, owner), folderOf(owner) ?? folderOf(input))));
    else if (isPath(call, key, String(value))) paths.add(value);
  }
  return [...[...paths].flatMap((path) => file(call, path, GUESSED)), ...commands, ...(complete ? [] : [TOO_MANY])];
}

const folderOf = (owner: unknown) => each(FOLDER_KEYS.map((key) => field(owner, key)))[0];

/** The name of the argument in which an unknown tool seems to carry its command. */
export const commandArgumentOf = (input: Input): string | undefined =>
  ["command", "cmd"].find((key) => typeof each(input[key])[0] === "string");
