// Interpreters. A grant is for one script or module, or for all code that is written in the command.

import { lookups, parseOptions } from "../options.ts";
import type { Args, Does, Row, Usage } from "../row.ts";
import { withHelp } from "./help.ts";
import { grantInstall, installsEither, PIP_INSTALL } from "./installers.ts";
import { each, guessSettings, installs, publishes, releases, runsCode, runsInlineCode, runsTask } from "./tooling.ts";

/** All inline forms share one grant, named after the usual option. */
export function runsInline(does: Does, option: string, rest: readonly string[] = []): void {
  does.risk("inline");
  does.grant([option]);
  for (const word of rest) does.as("guess", word);
}

/** These scripts stand for a whole framework's commands. */
const FRAMEWORK = /(^|\/)(manage\.py|setup\.py|artisan|bin\/(console|rails|rake|magento)|spark|yii|ace(\.js)?)$/;

export function runsScript(does: Does, [script = "", ...rest]: readonly string[]): void {
  does.risk("code");
  const command = rest[0]?.startsWith("-") ? rest : rest.slice(0, 1);
  does.grant([script, ...(FRAMEWORK.test(script) ? command : [])]);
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

/** Approving a check of a script's syntax does not approve running it. */
function checksSyntax(args: Args, does: Does, option: string): void {
  if (args.has(option) && args.options.length === 1) does.grant([option]);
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
  flags: `--test -c|--check -p|--print -i|--interactive --watch --no-warnings --enable-source-maps --expose-gc --inspect?
    --experimental-strip-types --experimental-vm-modules --trace-warnings --max-old-space-size? --test-only`,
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
    checksSyntax(args, does, "--check");
  },
});

/** Modules that are also programs, so that a rule for `pip` holds for `python -m pip`. */
const MANAGER_MODULE = /^(pip|pipx|uv|poetry|pdm|hatch|pipenv|twine)$/;
const TOOL_MODULE = /^(pytest|tox|nox|mypy|pyright|ruff|black|isort|flake8|pylint|coverage)$/;

export function runsModule(does: Does, [module = "", ...rest]: readonly string[]): void {
  does.risk("code");
  if (/^(timeit|code|asyncio|pdb)$/.test(module)) does.risk("inline");
  const isManager = MANAGER_MODULE.test(module);
  if (isManager || TOOL_MODULE.test(module)) does.start([module, ...rest], { passive: true });
  else for (const word of rest) does.as("guess", word);
  const [subcommand = ""] = rest;
  if (isManager) grantManager(does, module, rest);
  else if (module === "coverage" && subcommand === "run") grantMeasured(does, ["-m", module, "run"], rest.slice(1));
  else if (/^(cProfile|profile|trace|runpy)$/.test(module)) grantMeasured(does, ["-m", module], rest);
  else does.grant(["-m", module]);
}

/** The grant keeps the subcommand, as it does for the program itself. */
function grantManager(does: Does, module: string, words: readonly string[]): void {
  const command = words.slice(0, /^(pip|tool)$/.test(words[0] ?? "") ? 2 : 1);
  const own = ["-m", module, ...command];
  const verb = command.at(-1) ?? "";
  if (/^(install|download|wheel|update)$/.test(verb)) {
    const { options, operands, unknownOption } = parseOptions(words.slice(command.length), PIP_INSTALL);
    grantInstall({ operands, unclear: unknownOption, ...lookups(options) }, does, own);
  } else does.grant(/^(?!run$)[a-z]+$/.test(verb) ? own : "exact");
}

/** A profiler runs any script or module, so the grant names it. After an option, a word may be that option's value. */
function grantMeasured(does: Does, own: readonly string[], words: readonly string[]): void {
  const [first = "-", second = "-"] = words.slice(words.findIndex((word) => !/^--(\w[\w-]*=|branch$)/.test(word)));
  const target = first === "-m" ? [first, second] : [first];
  does.grant(target.at(-1)?.startsWith("-") ? "exact" : [...own, ...target]);
}

function python(args: Args, does: Does): void {
  // Both end Python's own options, so they are flags here and the first operand is their value.
  const mode = args.options.find(({ names }) => names[0] === "-c" || names[0] === "-m");
  const words = mode?.value === undefined ? args.operands : [mode.value, ...args.operands];
  if (mode?.names[0] === "-m") runsModule(does, words);
  else if (mode || isInput(words[0])) runsInline(does, "-c", words.slice(1));
  else runsScript(does, words);
  // After the script it goes on with the code in its input.
  if (args.has("-i")) runsInline(does, "-c");
}

/** Perl and Ruby as stream editors: the operands are files to read, or with `-i` to rewrite. */
function filtersLines(args: Args, does: Does): void {
  if (!args.has("-i", "-n", "-p")) {
    interprets("-e", "-E")(args, does);
    checksSyntax(args, does, "-c");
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
  guessSettings(args, does);
  for (const list of [...args.values("-cp"), ...args.values("-p")])
    for (const entry of list.split(does.host.flavour.path.delimiter)) does.guess(entry, ["read"]);
  if (args.has("-jar") || main.endsWith(".java")) runsScript(does, args.operands);
  else runsMode(does, [main], rest);
}

const denoRun = interpreter({
  flags: "-A -q -r",
  values: { read: "-c|--config --import-map --env-file?", text: "--ext --location --seed" },
  effects: interprets("-"),
});

export const INTERPRETERS: Row[] = [
  {
    names: "node nodejs",
    ...NODE,
    harmlessAlone: "-v|--version -h|--help",
    examples: {
      "node --version": [],
      "node src/app.js -e .env": [
        "risk code",
        "read src/app.js",
        "read .env?",
        "write .env?",
        "grant node src/app.js *",
      ],
      "node -e '// .env'": ["risk inline", "grant node -e *"],
      "node -p ./a": ["risk inline", "grant node -e *"],
      "node <<< 1": ["risk inline", "grant node -e *"],
      "node --test": ["risk code", "grant node --test *"],
      "node --check a.js": ["risk code", "read a.js", "grant node --check *"],
    },
  },
  {
    names: "tsx ts-node vite-node jiti zx",
    ...NODE,
    examples: {
      "tsx watch a.ts": ["risk code", "read a.ts", "grant tsx a.ts *"],
      "tsx --version": ["risk inline", "risk unclear"],
    },
  },
  {
    names: "python python2 python3 py pypy pypy3",
    ...interpreter({
      flags: "-c? -m? -b -B -d -E -i -I -O -P -q -s -S -u -v -x -3",
      values: { text: "-W -X --check-hash-based-pycs" },
      harmlessAlone: "-V|--version -h|--help",
      effects: python,
    }),
    examples: {
      "python3 -V": [],
      "python3 -u a.py -c x": ["risk code", "read a.py", "grant python3 a.py *"],
      "python3 -c 'print(1)'": ["risk inline", "grant python3 -c *"],
      "python3 - <<< 1": ["risk inline", "grant python3 -c *"],
      "python3 -m http.server": ["risk code", "grant python3 -m http.server *"],
      "python3 -m pip install x": ["risk code", "risk network", "sees pip install x", "grant python3 -m pip install *"],
      "python3 -m cProfile a.py 1": ["risk code", "grant python3 -m cProfile a.py *"],
      "python3 -m cProfile -o b.py a.py": ["risk code", "grant python3 -m cProfile -o b.py a.py"],
      "python3 -m coverage run --branch -m unittest -v": [
        "risk code",
        "sees coverage run --branch -m unittest -v",
        "grant python3 -m coverage run -m unittest *",
      ],
      "python manage.py test shop": ["risk code", "read manage.py", "grant python manage.py test *"],
    },
  },
  {
    names: "perl",
    ...interpreter({
      flags: `${LINE_FLAGS} -g -t -T -W -X -C? -M? -m? -d?`,
      values: { text: "-e -E", list: "-I" },
      harmlessAlone: "-v|--version",
      effects: filtersLines,
    }),
    examples: {
      "perl -lne 'print if /a/' notes.txt": ["risk inline", "read notes.txt", "grant perl -e *"],
      "perl -0pi.bak -e s/a/b/ notes.txt": ["risk inline", "read notes.txt", "write notes.txt", "write notes.txt.bak"],
    },
  },
  {
    names: "ruby jruby",
    ...interpreter({
      flags: `${LINE_FLAGS} -d -W? -E?`,
      values: { text: "-e", guess: "-r -I", folder: "-C" },
      harmlessAlone: "-v|--version",
      effects: filtersLines,
    }),
    examples: { "ruby -v": [], "ruby -v a.rb": ["risk code", "read a.rb"] },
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
        checksSyntax(args, does, "-l");
      },
    }),
    examples: {
      "php -r 'echo 1;'": ["risk inline"],
      "php artisan test": ["risk code", "read artisan", "grant php artisan test *"],
    },
  },
  {
    names: "lua luajit rscript julia elixir groovy osascript tclsh guile racket runghc",
    ...interpreter({ values: { text: "-e|--eval -E -l" }, effects: interprets("-e", "-E") }),
    examples: { "julia -e 1": ["risk inline"], "lua a.lua": ["risk code", "read a.lua"] },
  },
  {
    names: "java",
    ...interpreter({
      flags: "-jar -m|--module -D? -X? -ea",
      values: { text: "-cp|-classpath|--class-path -p|--module-path --add-modules --add-opens --source" },
      harmlessAlone: "-version|--version",
      effects: java,
    }),
    examples: { "java -version": [], "java -Xmx1g -jar a.jar": ["risk code", "read a.jar", "grant java a.jar *"] },
  },
  {
    names: "deno",
    ...withHelp({
      // Alone, it runs its input.
      effects: (args, does) => args.subcommands.length === 0 && does.risk("inline"),
      flags: "-A -q",
      harmlessAlone: "-V|-v|--version --help",
      subcommands: {
        run: denoRun,
        serve: denoRun,
        eval: runsInlineCode({ operands: "text" }),
        repl: runsInlineCode({ values: { text: "--eval" } }),
        task: runsTask({ values: { folder: "--cwd" } }),
        test: runsCode({ values: { text: "--filter" } }),
        "install|i": installsEither({ riskyWith: { system: "-g|--global" } }),
        ...each("fmt lint check info doc bench compile coverage", runsCode()),
        add: installs(),
        publish: releases,
        // It is a script that is fetched first, even for its help.
        deploy: publishes({ harmlessAlone: "" }),
      },
    }),
    examples: {
      "deno test --help": [],
      deno: ["risk inline"],
      "deno run -A a.ts": ["risk code", "read a.ts", "grant deno run a.ts *"],
      "deno task dev": ["risk code", "grant deno task dev *"],
      "deno fmt": ["risk code", "grant deno fmt *"],
    },
  },
];
