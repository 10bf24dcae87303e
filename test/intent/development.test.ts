import { expect, test } from "vitest";
import { DEVELOPMENT_ROWS } from "../../src/intent/commands/rows/development.ts";
import { effectsOf, FILES, memoryHost } from "../support/effects.ts";
import { actionOf } from "../support/verdicts.ts";

const hostWith = (files) => memoryHost({ ...FILES, ...files });
const risksOf = (command, host) => effectsOf(command, { host }).filter((line) => line.startsWith("risk "));

const commandsOf = (words, { subcommands }) =>
  subcommands
    ? [
        `${words} unlisted`,
        ...Object.entries(subcommands).flatMap(([names, usage]) =>
          commandsOf(`${words} ${names.split("|")[0]}`, usage),
        ),
      ]
    : [`${words} a`];

test("but for git, gofmt and a local rsync, every use of a development tool has a risk", () => {
  const commands = DEVELOPMENT_ROWS.filter(({ names }) => !["git", "gofmt", "rsync"].includes(names)).flatMap((row) =>
    row.names.split(" ").flatMap((name) => commandsOf(name, row)),
  );
  expect(commands.length).toBeGreaterThan(1000);
  expect(commands.filter((command) => risksOf(command).length === 0)).toEqual([]);
});

test.each([
  ["git status", []],
  ["git -C src/sub status", []],
  ["git -C .git log", []],
  ["git -C /outside status", []],
  ["git -C missing status", []],
  ["git -C bare status", ["risk code"]],
  ["cd bare/refs && git log", ["risk code"]],
  ["git -C link log", ["risk code"]],
  ["touch src/HEAD && git -C src/sub log", ["risk code"]],
  ["cp -r bare copy && git -C copy log", ["risk code"]],
  ["ln -s bare/refs new && git -C new log", ["risk code"]],
  ['cd "$(cat notes.txt)" && git log', ["risk code"]],
])("a repository that no .git marks may be anyone's: %s", (command, risks) => {
  const host = hostWith({ "/project/bare/HEAD": "", "/project/bare/refs/keep": "", "/project/link": "->bare/refs" });
  expect(risksOf(command, host)).toEqual(risks);
});

const TOKEN_URL = '[remote "origin"]\n\turl = https://me:hunter2@example.com/a.git\n';

test.each([
  [{ "/project/.git/config": "[remote]\n\turl = ssh://git@example.com/a\n[user]\n\tsigningkey = AB12\n" }, []],
  [{ "/project/.git/config": TOKEN_URL }, ["risk secret"]],
  [{ "/home/me/.gitconfig": "[http]\n\textraHeader = Authorization: x\n" }, ["risk secret"]],
  [{ "/home/me/.gitconfig": "[include]\n\tpath = ~/work.inc\n", "/home/me/work.inc": TOKEN_URL }, ["risk secret"]],
])("git's settings are secret only if they hold a credential: %j", (files, risks) => {
  const host = hostWith(files);
  for (const command of ["git config -l", "git remote -v", "git config remote.origin.url", "git var -l"]) {
    expect(risksOf(command, host)).toEqual(risks);
  }
  expect(risksOf("git config user.name && git remote", host)).toEqual([]);
});

test.each([
  ["npm install", "npm install left-pad", "ask"],
  ["npm install", "npm i --frobnicate left-pad", "ask"],
  ["npm install", "cd src && npm i --legacy-peer-deps", "allow"],
  ["npm install --cache cache", "npm install left-pad", "ask"],
  ["npm install a", "npm install --save-dev b", "allow"],
  ["npm ci", "npm install left-pad", "ask"],
  ["pnpm install --frozen-lockfile", "pnpm i left-pad", "ask"],
  ["yarn", "yarn add left-pad", "ask"],
  ["bun install", "bun install left-pad", "ask"],
  ["bun update", "bun update left-pad", "ask"],
  ["deno install", "deno install npm:left-pad", "ask"],
  ["pip install -r notes.txt", "pip install -r notes.txt requests", "ask"],
  ["pip install -r notes.txt", "pip install -r https://example.com/a.txt", "ask"],
  ["pip install -r notes.txt", "pip3 install -e '.[dev]'", "allow"],
  ["pip install -e .", "pip install --editable=git+https://example.com/a", "ask"],
  ["python3 -m pip install -r notes.txt", "python3 -m pip install requests", "ask"],
  ["python3 -m pip install -r notes.txt", "python3 -m pip install .", "allow"],
  ["python3 -m uv pip list", "python3 -m uv pip install requests", "ask"],
  ["uv pip install -r notes.txt", "uv pip install requests", "ask"],
  ["uv run pip install .", "uv run pip install requests", "ask"],
  ["uv sync", "uv add requests", "ask"],
  ["uv tool install .", "uv tool install ruff", "ask"],
  ["pipenv install", "pipenv install requests", "ask"],
  ["conda install -y --file notes.txt", "conda install -y numpy", "ask"],
  ["bundle install", "bundle add rake", "ask"],
  ["composer install", "composer require a/b", "ask"],
  ["cargo install --path .", "cargo install --git=https://example.com/a", "ask"],
  ["go get ./...", "go get example.com/a", "ask"],
  ["go install ./cmd/a", "go install example.com/a@latest", "ask"],
  ["mise install", "mise install node@24", "ask"],
])("after approving %s, %s: %s", (approved, command, expected) => {
  const actionAfter = (call) => actionOf(call, { "*": "auto" }, { granted: [approved] });
  expect([actionAfter(approved), actionAfter(command)]).toEqual(["allow", expected]);
});
