// JavaScript's package managers, runners and everyday tools.

import { parseOptions } from "../options.ts";
import type { Args, Does, Row, Usage } from "../row.ts";
import { installsEither } from "./installers.ts";
import { runsInline } from "./interpreters.ts";
import {
  checker,
  configures,
  deletesRemotely,
  each,
  group,
  guessExcept,
  installs,
  installsGlobally,
  publishes,
  releases,
  runner,
  runsCode,
  runsTask,
  runsTasks,
  settings,
  showsSecret,
  startThrough,
  usesNetwork,
  withPatterns,
} from "./tooling.ts";

const GLOBAL = "-g|--global";
const TEST_PATTERNS = "-t|--testNamePattern --testPathPattern --testPathPatterns --testPathIgnorePatterns -g|--grep";
const TEST_FLAGS = `--run --watch? --watchAll? --verbose --silent --bail? --ci --runInBand --coverage --no-coverage
  --passWithNoTests --no-cache --no-color --reporter?`;

function execute(args: Args, does: Does): void {
  const scripts = args.has("--shell-mode") ? [args.operands.join(" ")] : args.values("--call");
  for (const script of scripts) does.script(script, { passive: true });
  if (scripts.length > 0) does.grant("exact");
  else startThrough(args, does, args.operands);
}

const EXEC_FLAGS = `-y|--yes --no --no-install -q|--quiet -s|--silent --offline --prefer-offline --prefer-online --bun
  --ignore-scripts --ignore-existing --workspaces|-ws --include-workspace-root --verbose -v|--version -h|--help`;

const npx = runner({
  flags: EXEC_FLAGS,
  values: { text: "-p|--package -c|--call -w|--workspace --registry --loglevel --node-options", folder: "--prefix" },
  riskyWith: { network: "-p" },
  effects: execute,
});
const pnpx = runner({
  flags: `${EXEC_FLAGS} -c|--shell-mode --parallel`,
  values: { text: "-p|--package --allow-build" },
  riskyWith: { network: "-p" },
  effects: execute,
});

/** After `--` the words go to the script, which is most often a test runner. */
const test: Usage = runsCode({
  flags: TEST_FLAGS,
  values: { text: TEST_PATTERNS },
  effects({ operands, unclear }, does) {
    const onlyReads = !unclear && operands[0] !== "init" && !parseOptions(operands, test).unknownOption;
    guessExcept(operands, TEST_PATTERNS, does, onlyReads ? ["read"] : undefined);
  },
});
const run: Usage = {
  ...test,
  effects(args, does) {
    runsTask().effects?.(args, does);
    const [script = "", ...rest] = args.operands;
    if (/^test(:(unit|integration|e2e))?$/.test(script)) test.effects?.({ ...args, operands: rest }, does);
    else guessExcept(rest, TEST_PATTERNS, does);
  },
};
/** Asking about global packages changes nothing. */
const asks = runsCode({ flags: GLOBAL });

const install = installsEither({
  flags: `-D|--save-dev -E|--save-exact --save --no-save -f|--force --legacy-peer-deps --ignore-scripts --no-audit --no-fund
    --frozen-lockfile`,
  implies: { "--location": "-g" },
});

/** What npm, pnpm, yarn and bun have in common. */
const COMMON: Record<string, Usage> = {
  "run|run-script": run,
  "test|t|tst": test,
  ...each("jest vitest mocha", test),
  "uninstall|remove|rm|un|r|unlink": runsCode(),
  "update|up|upgrade|udpate": installs(),
  "create|init|innit": group(installs()),
  "link|ln": runsCode({ risks: ["code", "system"] }),
  "ls|list|ll|la": asks,
  ...each("root prefix bin why", asks),
  outdated: installs({ flags: GLOBAL }),
  audit: group(installs()),
  "view|info|show|v": usesNetwork({ operands: "text" }),
  "search|find|s|se": usesNetwork({ operands: "text" }),
  publish: releases,
  ...each("deprecate dist-tag owner access team release", publishes()),
  unpublish: deletesRemotely(),
  "config|c": { ...settings, flags: GLOBAL },
  set: configures({ operands: "text" }),
  get: {
    risks: ["code"],
    effects: (args, does) => settings.effects?.({ ...args, operands: ["get", ...args.operands] }, does),
  },
  "login|adduser|add-user": configures(),
  logout: configures(),
  token: showsSecret(),
  ...each("cache pkg version store", group()),
};

const manager = (usage: Usage): Usage =>
  runsCode({
    sharedOptions: true,
    riskyWith: { system: GLOBAL },
    ...usage,
    subcommands: { ...COMMON, ...usage.subcommands },
  });

/** A package manager's scripts are subcommands too, so this one is the project's own. */
const deploy = publishes();

export const JAVASCRIPT: Row[] = [
  {
    names: "npm",
    ...manager({
      flags: "-s|--silent -q|--quiet -y|--yes -D -S -E -f --workspaces|-ws --if-present --json --verbose",
      values: { folder: "-C|--prefix", text: "-w|--workspace --registry --loglevel --tag --omit --include --location" },
      riskyWith: { system: `${GLOBAL} --location` },
      subcommands: {
        "install|i|add|in|ins|inst|insta|instal|isnt|isnta|isntal|isntall": install,
        "install-test|it": install,
        "ci|clean-install|ic|install-clean": installs(),
        "exec|x": npx,
      },
    }),
    examples: {
      "npm --version": ["risk code"],
      "npm t -- --watch=false": ["risk code", "grant npm test *"],
      "npm -w web run build": ["risk code", "grant npm run build *"],
      "npm run deploy:prod": ["risk code", "risk publishes"],
      "npm i -D x": ["risk code", "risk network", "grant npm install *"],
      "npm install --omit dev": ["risk code", "risk network", "grant npm install '(declared packages)' *"],
      "npm install --cache x": ["risk code", "risk network", "grant npm install --cache x"],
      "npm install -g x": ["risk code", "risk network", "risk system"],
      "npm ls -g": ["risk code"],
      "npm config get registry": ["risk code"],
      "npm config list": ["risk code", "risk secret"],
      "npm exec -- tsc -b": ["risk code", "sees tsc -b", "grant npm exec tsc *"],
      "npm test -- --testPathPattern=/api -t /users": ["risk code"],
      "npm run test:unit -- -t /api ./a": ["risk code", "read a?"],
      "npm test -- -u ./a": ["risk code", "read a?", "write a?"],
      "npm run test:e2e": ["risk code", "grant npm run test:e2e *"],
      "npm publish --dry-run": ["risk network", "risk publishes", "grant npm publish --dry-run"],
    },
  },
  {
    names: "pnpm",
    ...manager({
      runsUnlisted: true,
      flags: "-r|--recursive -w|--workspace-root -s|--silent -D -P -E --parallel --stream --if-present",
      values: { folder: "-C|--dir", text: "-F|--filter --filter-prod --reporter --registry --workspace-concurrency" },
      subcommands: { "install|i": install, add: installs(), exec: pnpx, dlx: pnpx, deploy, env: installsGlobally() },
    }),
    examples: {
      "pnpm --filter ../web test": ["risk code", "grant pnpm test *"],
      "pnpm lint:fix": ["risk code", "sees lint:fix", "grant pnpm lint:fix *"],
      "pnpm dlx knip@5": ["risk code", "sees knip"],
    },
  },
  {
    names: "yarn yarnpkg",
    ...manager({
      runsUnlisted: true,
      flags: "-s|--silent -D -E -W --verbose --frozen-lockfile --immutable",
      values: { folder: "--cwd", text: "--registry" },
      subcommands: {
        install: installs(),
        add: installs(),
        exec: pnpx,
        dlx: pnpx,
        deploy,
        global: group(installsGlobally()),
        node: {
          risks: ["code"],
          raw: true,
          effects: (args, does) => startThrough(args, does, ["node", ...args.operands]),
        },
        npm: { risks: ["code"], subcommands: { publish: publishes(), login: configures(), info: usesNetwork() } },
        workspaces: runsCode({ effects: (_, does) => does.grant("exact") }),
        workspace: {
          risks: ["code"],
          raw: true,
          effects({ operands: [name = "", ...rest] }, does) {
            does.start(["yarn", ...rest], { passive: true });
            does.grant([name, ...rest.slice(0, rest[0] === "run" ? 2 : 1)]);
          },
        },
      },
    }),
    examples: {
      "yarn lint": ["risk code", "sees lint", "grant yarn lint *"],
      "yarn jest -t /api": ["risk code"],
      "yarn workspace web run build": ["risk code", "grant yarn workspace web run build *"],
    },
  },
  {
    names: "bun",
    ...manager({
      flags: "-b|--bun --watch --hot --silent -d -D",
      values: { folder: "--cwd", text: "-e|--eval -p|--print -F|--filter", read: "--env-file", guess: "-r|--preload" },
      harmlessAlone: "-v|--version --revision",
      effects: (args, does) => args.has("-e", "-p") && runsInline(does, "-e"),
      subcommands: {
        "run|run-script": {
          ...run,
          operands: "guess",
          effects: (args, does) => (args.operands[0] === "-" ? runsInline(does, "-") : run.effects?.(args, does)),
        },
        "install|i": install,
        // It adds a package that is not yet a dependency.
        "update|up|upgrade|udpate": install,
        "add|a": installs(),
        x: npx,
        exec: runsCode({ operands: "shell", grantOperands: 1 }),
        pm: group(),
        deploy,
      },
    }),
    examples: {
      "bun -e 1": ["risk code", "risk inline", "grant bun -e *"],
      "bun test -t /api": ["risk code", "grant bun test *"],
    },
  },
  {
    names: "npx bunx",
    ...npx,
    examples: {
      "npx -y tsc@5 --noEmit": ["risk code", "sees tsc --noEmit", "grant npx tsc *"],
      "npx tsx -e 1": ["risk code", "risk inline", "sees tsx -e 1", "grant npx tsx -e *"],
      "npx @biomejs/biome@2 ci": ["risk code", "sees biome ci", "grant npx @biomejs/biome *"],
      "npx @changesets/cli status": ["risk code", "sees cli status", "grant npx @changesets/cli status *"],
      "npx --frobnicate a b": ["risk code", "sees a b", "unknown command"],
    },
  },
  { names: "pnpx", ...pnpx, examples: { "pnpx knip": ["risk code", "sees knip"] } },
  {
    names: "corepack",
    ...runner(),
    examples: { "corepack pnpm publish": ["risk code", "risk network", "risk publishes", "sees pnpm publish"] },
  },
  { names: "jest vitest mocha ava tap", ...test, examples: { "vitest run -t /api": ["risk code", "grant vitest *"] } },
  {
    names: "eslint oxlint prettier stylelint markdownlint",
    ...checker(
      "--check|-c -l|--list-different -q|--quiet --no-color --no-warn-ignored --no-error-on-unmatched-pattern",
      "--rule --ignore-pattern --ext --max-warnings --log-level",
    ),
    examples: {
      "eslint src": ["risk code", "read src?", "grant eslint *"],
      "prettier --write src": ["risk code", "read src?", "write src?"],
    },
  },
  {
    names: "tsc tsgo vue-tsc knip esbuild rollup webpack tsup",
    ...checker("--noEmit --skipLibCheck --strict -p|--project", "--external --public-path", ({ has }) =>
      has("--noEmit"),
    ),
    examples: {
      "tsc --noEmit -p src": ["risk code", "read src?"],
      "tsc -p src": ["risk code", "read src?", "write src?"],
    },
  },
  {
    names: "biome",
    // Checking, linting and formatting are one decision.
    ...runsCode({ operands: ["text", "guess"] }),
    examples: { "biome format --write": ["risk code", "grant biome *"] },
  },
  {
    names: "playwright cypress vite next nuxt astro",
    ...group(withPatterns("-g|--grep --grep-invert --base")),
    effects: ({ operands }, does) => operands[0] === "install" && does.risk("network"),
    operands: ["text", "guess"],
    examples: {
      "playwright test -g /api": ["risk code", "grant playwright test *"],
      "playwright install": ["risk code", "risk network"],
    },
  },
  {
    names: "turbo nx lerna changeset",
    ...runsTask({
      values: { text: "-F|--filter --scope --concurrency --output-logs", folder: "--cwd" },
      operands: "text",
    }),
    effects(args, does) {
      const named = args.program === "turbo" ? args.beforeDashes : args.operands[0] === "run" ? 2 : 1;
      const tasks = args.operands.slice(0, named);
      runsTasks(does, tasks);
      does.grant(tasks.length > 0 ? tasks : "exact");
    },
    examples: {
      "turbo run build": ["risk code", "grant turbo run build *"],
      "turbo run test deploy": ["risk code", "risk publishes", "grant turbo run test deploy *"],
      "lerna publish": ["risk code", "risk publishes"],
    },
  },
];
