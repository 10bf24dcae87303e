// JavaScript's package managers, runners and everyday tools.

import type { Args, Does, Row, Usage } from "../row.ts";
import { runsInline } from "./interpreters.ts";
import {
  configures,
  deletesRemotely,
  each,
  group,
  installs,
  installsGlobally,
  publishes,
  runner,
  runsCode,
  runsTask,
  settings,
  showsSecret,
  startThrough,
  usesNetwork,
  withPatterns,
} from "./tooling.ts";

const GLOBAL = "-g|--global";
const TEST_PATTERNS = "-t|--testNamePattern --testPathPattern --testPathPatterns --testPathIgnorePatterns -g|--grep";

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
  effects: execute,
});
const pnpx = runner({
  flags: `${EXEC_FLAGS} -c|--shell-mode --parallel`,
  values: { text: "-p|--package --allow-build" },
  effects: execute,
});

const test = withPatterns(TEST_PATTERNS);
const run = runsTask({ values: { text: TEST_PATTERNS } });
/** Asking about global packages changes nothing. */
const asks = runsCode({ flags: GLOBAL });

/** What npm, pnpm, yarn and bun have in common. */
const COMMON: Record<string, Usage> = {
  "run|run-script|rum|urn": run,
  "test|t|tst": test,
  "uninstall|remove|rm|un|r|unlink": runsCode(),
  "update|up|upgrade|udpate": installs(),
  "create|init|innit": group(installs()),
  "link|ln": runsCode({ risks: ["code", "system"] }),
  "ls|list|ll|la": asks,
  ...each("root prefix bin why", asks),
  outdated: usesNetwork({ flags: GLOBAL }),
  audit: group(usesNetwork()),
  "view|info|show|v": usesNetwork({ operands: "text" }),
  "search|find|s|se": usesNetwork({ operands: "text" }),
  ...each("publish deprecate dist-tag owner access team release", publishes()),
  unpublish: deletesRemotely(),
  "config|c": { ...settings, flags: GLOBAL },
  set: configures({ operands: "text" }),
  get: { effects: (args, does) => settings.effects?.({ ...args, operands: ["get", ...args.operands] }, does) },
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
      subcommands: {
        "install|i|add|in|ins|inst|insta|instal|isnt|isnta|isntal|isntall": installs(),
        "ci|clean-install|ic|install-clean": installs(),
        "exec|x": npx,
      },
    }),
    examples: {},
  },
  {
    names: "pnpm",
    ...manager({
      flags: "-r|--recursive -w|--workspace-root -s|--silent -D -P -E --parallel --stream --if-present",
      values: { folder: "-C|--dir", text: "-F|--filter --filter-prod --reporter --registry --workspace-concurrency" },
      subcommands: { "install|i": installs(), add: installs(), exec: pnpx, dlx: pnpx, deploy, env: installsGlobally() },
    }),
    examples: {},
  },
  {
    names: "yarn yarnpkg",
    ...manager({
      flags: "-s|--silent -D -E -W --verbose --frozen-lockfile --immutable",
      values: { folder: "--cwd", text: "--registry" },
      // Alone, yarn installs.
      effects: (args, does) => args.subcommands.length === 0 && does.risk("network"),
      subcommands: {
        install: installs(),
        add: installs(),
        exec: pnpx,
        dlx: pnpx,
        deploy,
        global: group(installsGlobally()),
        node: { raw: true, effects: (args, does) => startThrough(args, does, ["node", ...args.operands]) },
        npm: { subcommands: { publish: publishes(), login: configures(), info: usesNetwork() } },
        workspace: {
          raw: true,
          effects({ operands: [name = "", ...rest] }, does) {
            does.start(["yarn", ...rest], { passive: true });
            does.grant([name, ...rest.slice(0, rest[0] === "run" ? 2 : 1)]);
          },
        },
      },
    }),
    examples: {},
  },
  {
    names: "bun",
    ...manager({
      flags: "-b|--bun --watch --hot --silent -d -D",
      values: { folder: "--cwd", text: "-e|--eval -p|--print -F|--filter", read: "--env-file", guess: "-r|--preload" },
      harmlessAlone: "-v|--version --revision",
      effects: (args, does) => args.has("-e", "-p") && runsInline(does, "-e"),
      subcommands: {
        "run|run-script|rum|urn": { ...run, operands: "guess" },
        "install|i": installs(),
        "add|a": installs(),
        x: npx,
        exec: { operands: "shell" },
        pm: group(),
        deploy,
      },
    }),
    examples: {},
  },
  { names: "npx bunx", ...npx, examples: {} },
  { names: "pnpx", ...pnpx, examples: {} },
  { names: "corepack", ...runner(), examples: {} },
  { names: "jest vitest mocha ava tap", ...test, examples: {} },
  {
    names: "tsc tsgo vue-tsc eslint oxlint prettier stylelint markdownlint knip esbuild rollup webpack tsup",
    ...withPatterns("--rule --ignore-pattern --ext --external --public-path"),
    examples: {},
  },
  {
    names: "biome playwright cypress vite next nuxt astro",
    ...group(withPatterns("-g|--grep --grep-invert --base")),
    effects: ({ operands }, does) => operands[0] === "install" && does.risk("network"),
    operands: ["text", "guess"],
    examples: {},
  },
  {
    names: "turbo nx lerna changeset",
    ...runsTask({ values: { text: "-F|--filter --scope", folder: "--cwd" } }),
    effects(args, does) {
      const task = args.operands.slice(0, args.operands[0] === "run" ? 2 : 1);
      runsTask().effects?.({ ...args, operands: task.slice(-1) }, does);
      if (task.length > 1) does.grant(task);
    },
    examples: {},
  },
];
