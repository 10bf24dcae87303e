// Interpreters. A grant is for one script or module, or for all code that is written in the command.

import type { Args, Does, Row, Usage } from "../row.ts";
import { installs, publishes, runsCode, runsTask, startThrough } from "./tooling.ts";

/** All inline forms share one grant, named after the usual option. */
export function runsInline(does: Does, option: string, rest: readonly string[] = []): void {
  does.risk("inline");
  does.grant([option]);
  for (const word of rest) does.as("guess", word);
}

export function runsScript(does: Does, [script = "", ...rest]: readonly string[]): void {
  does.risk("code");
  does.grant([script]);
  if (/^(https?|npm|jsr):/.test(script)) does.risk("network");
  else does.read(script);
  for (const word of rest) does.as("guess", word);
}

const isInput = (script: string | undefined): boolean =>
  script === undefined || /^(-|\/dev\/(stdin|fd\/\d+))$/.test(script);

/** Code comes from one of the `inline` options, else from the first operand, else from the input. */
const interprets =
  (usual: string, ...others: string[]) =>
  (args: Args, does: Does): void => {
    if (args.has(usual, ...others)) runsInline(does, usual, args.operands);
    else if (isInput(args.operands[0])) runsInline(does, usual, args.operands.slice(1));
    else runsScript(does, args.operands);
  };

const interpreter = (usage: Usage): Usage => ({ stopAtOperand: true, noAbbreviations: true, ...usage });

/** An option that replaces the script, as `node --test`. */
function runsMode(does: Does, words: readonly string[], operands: readonly string[]): void {
  does.risk("code");
  does.grant(words);
  for (const word of operands) does.as("guess", word);
}

function node(args: Args, does: Does): void {
  const [task] = args.values("--run");
  const preloads = [...args.values("-r"), ...args.values("--import"), ...args.values("--loader")];
  for (const module of preloads) if (module.startsWith("data:")) does.risk("inline");
  if (task !== undefined) runsMode(does, ["--run", task], args.operands);
  else if (args.has("--test") && !args.has("-e", "-p")) runsMode(does, ["--test"], args.operands);
  else if (args.program === "tsx" && args.operands[0] === "watch") runsScript(does, args.operands.slice(1));
  else interprets("-e", "-p")(args, does);
}

const NODE = interpreter({
  flags: "--test -c|--check -p|--print -i|--interactive",
  values: {
    text: `-e|--eval -pe --run --input-type -C|--conditions --test-name-pattern --test-skip-pattern --test-reporter
      --test-concurrency --test-timeout --title --disable-warning --unhandled-rejections`,
    guess: "-r|--require --import --loader|--experimental-loader --watch-path --test-reporter-destination",
    read: "--env-file --env-file-if-exists --tsconfig",
  },
  effects(args, does) {
    // `-p` takes the code as an operand, unless `-e` follows it.
    if (args.has("-pe")) runsInline(does, "-e", args.operands);
    else if (args.has("-p") && !args.has("-e")) runsInline(does, "-e", args.operands.slice(1));
    else node(args, does);
  },
});

/** Modules that are also programs, so that a rule for `pip` holds for `python -m pip`. */
const PROGRAM_MODULE =
  /^(pip|pipx|uv|poetry|pdm|hatch|pipenv|twine|pytest|tox|nox|mypy|pyright|ruff|black|isort|flake8|pylint|coverage)$/;

export function runsModule(args: Args, does: Does, [module = "", ...rest]: readonly string[]): void {
  does.risk("code");
  if (PROGRAM_MODULE.test(module)) startThrough({ ...args, unclear: false }, does, [module, ...rest]);
  else runsMode(does, ["-m", module], rest);
}

function python(args: Args, does: Does): void {
  // Both end Python's own options, so they are flags here and the first operand is their value.
  const mode = args.options.find(({ names }) => names[0] === "-c" || names[0] === "-m");
  const words = mode?.value === undefined ? args.operands : [mode.value, ...args.operands];
  if (mode?.names[0] === "-m") runsModule(args, does, words);
  else if (mode || isInput(words[0])) runsInline(does, "-c", words.slice(1));
  else runsScript(does, words);
}

/** Perl and Ruby as stream editors: the operands are files to read, or with `-i` to rewrite. */
function filtersLines(args: Args, does: Does): void {
  if (!args.has("-i", "-n", "-p")) {
    interprets("-e", "-E")(args, does);
    return;
  }
  const inline = args.has("-e", "-E");
  if (inline) runsInline(does, "-e");
  else runsScript(does, args.operands.slice(0, 1));
  for (const file of args.operands.slice(inline ? 0 : 1)) {
    does.read(file);
    if (args.has("-i")) does.write(file, { option: "-i" });
    for (const suffix of args.values("-i")) if (suffix) does.write(file + suffix, { option: "-i" });
  }
}

const LINE_FLAGS = "-0 -1 -2 -3 -4 -5 -6 -7 -a -c -l -n -p -s -w -S -i? -F? -x?";

function java(args: Args, does: Does): void {
  const [main = "", ...rest] = args.operands;
  if (args.has("-jar") || main.endsWith(".java")) runsScript(does, args.operands);
  else runsMode(does, [main], rest);
}

const denoRun = interpreter({
  flags: "-A -q -r",
  values: { read: "-c|--config --import-map --env-file?", text: "--ext --location --seed" },
  effects: interprets("-"),
});

export const INTERPRETERS: Row[] = [
  { names: "node nodejs", ...NODE, harmlessAlone: "-v|--version -h|--help", examples: {} },
  { names: "tsx ts-node vite-node jiti zx", ...NODE, examples: {} },
  {
    names:
      "python python2 python3 py pypy pypy3 python2.7 python3.8 python3.9 python3.10 python3.11 python3.12 python3.13 python3.14 python3.15",
    ...interpreter({
      flags: "-c? -m? -b -B -d -E -i -I -O -P -q -s -S -u -v -x -3",
      values: { text: "-W -X --check-hash-based-pycs" },
      harmlessAlone: "-V|--version -h|--help",
      effects: python,
    }),
    examples: {},
  },
  {
    names: "perl",
    ...interpreter({
      flags: `${LINE_FLAGS} -g -t -T -W -X -C? -M? -m? -d?`,
      values: { text: "-e -E", list: "-I" },
      harmlessAlone: "-v|--version",
      effects: filtersLines,
    }),
    examples: {},
  },
  {
    names: "ruby jruby",
    ...interpreter({
      flags: `${LINE_FLAGS} -d -W? -E?`,
      values: { text: "-e", guess: "-r -I", folder: "-C" },
      harmlessAlone: "-v|--version",
      effects: filtersLines,
    }),
    examples: {},
  },
  {
    names: "php",
    ...interpreter({
      flags: "-l -n -a -q -f",
      values: { text: "-r -R -B -E -d -S", read: "-c", list: "-t" },
      harmlessAlone: "-v|--version",
      effects(args, does) {
        if (args.has("-S")) runsMode(does, ["-S"], args.operands);
        else interprets("-r", "-R", "-B", "-E")(args, does);
        if (args.operands[0] === "artisan") does.grant(args.operands.slice(0, 2));
      },
    }),
    examples: {},
  },
  {
    names: "lua luajit Rscript julia elixir groovy osascript tclsh guile racket runghc",
    ...interpreter({ values: { text: "-e|--eval -E -l" }, effects: interprets("-e", "-E") }),
    examples: {},
  },
  {
    names: "java",
    ...interpreter({
      flags: "-jar -m|--module -D? -X? -ea",
      values: { guess: "-cp|-classpath|--class-path -p|--module-path", text: "--add-modules --add-opens --source" },
      harmlessAlone: "-version|--version",
      effects: java,
    }),
    examples: {},
  },
  {
    names: "deno",
    flags: "-A -q",
    harmlessAlone: "-V|-v|--version",
    subcommands: {
      run: denoRun,
      serve: denoRun,
      eval: { risks: ["inline"], operands: "text" },
      repl: { risks: ["inline"], values: { text: "--eval" } },
      task: runsTask({ values: { folder: "--cwd" } }),
      test: runsCode({ values: { text: "--filter" } }),
      "install|i": installs({ riskyWith: { system: "-g|--global" } }),
      add: installs(),
      publish: publishes(),
      deploy: publishes(),
    },
    examples: {},
  },
];
