// Tools that set up an environment and run a command in it.

import type { Args, Does, Row } from "../row.ts";
import { installsTools } from "./installers.ts";
import {
  changesSystem,
  configures,
  each,
  group,
  installsGlobally,
  runner,
  runsCode,
  runsTask,
  showsSecret,
  startThrough,
} from "./tooling.ts";

function afterAssignments(args: Args, does: Does): void {
  const at = args.operands.findIndex((word) => !/^\w+=/.test(word));
  startThrough(args, does, at < 0 ? [] : args.operands.slice(at), args.operands.slice(0, at));
}

/** The programs of this name are Node's, which takes a command, and Python's, which has subcommands. */
function dotenv(args: Args, does: Does): void {
  const [first = "", second] = args.operands;
  if (args.has("-p") || /^(list|get|decrypt|keypair)$/.test(first)) does.risk("secret");
  else if (first !== "run") startThrough(args, does, args.operands);
  else if (args.operands.includes("--")) startThrough(args, does, args.operands.slice(args.operands.indexOf("--") + 1));
  else startThrough({ ...args, unclear: args.unclear || second?.[0] === "-" }, does, args.operands.slice(1));
}

const nixShell = runsCode({
  raw: true,
  effects(args, does) {
    const at = args.operands.findIndex((word) => word === "-c" || word === "--command");
    startThrough(args, does, at < 0 ? [] : args.operands.slice(at + 1));
  },
});

export const ENVIRONMENTS: Row[] = [
  {
    names: "mise rtx",
    ...runsCode({
      flags: "-q|--quiet -v|--verbose -y|--yes --silent --raw",
      values: { folder: "-C|--cd", text: "-E|--env -j|--jobs" },
      sharedOptions: true,
      subcommands: {
        "run|r": runsTask({
          effects(args, does) {
            // `:::` begins another task.
            const tasks = args.operands.filter((_, at) => at === 0 || args.operands[at - 1] === ":::");
            for (const task of tasks) runsTask().effects?.({ ...args, operands: [task] }, does);
            if (tasks.length !== 1) does.grant("exact");
          },
        }),
        "exec|x": runsCode({
          values: { shell: "-c|--command" },
          effects: (args, does) => startThrough(args, does, args.operands.slice(args.beforeDashes ?? Infinity)),
        }),
        "install|i": installsTools,
        "use|u": installsGlobally(),
        "upgrade|up": installsGlobally(),
        ...each("uninstall prune implode self-update", changesSystem()),
        ...each("trust settings", configures()),
        "env|e": showsSecret(),
        set: showsSecret(),
        tasks: group(),
      },
    }),
    examples: {
      "mise run test:ci": ["risk code", "grant mise run test:ci *"],
      "mise run lint ::: deploy": ["risk code", "risk publishes"],
      "mise x node@24 -- npm test": ["risk code", "sees npm test", "grant mise exec npm test *"],
    },
  },
  {
    names: "direnv",
    ...runsCode({
      subcommands: {
        exec: runner({ effects: (args, does) => startThrough(args, does, args.operands.slice(1)) }),
        "allow|permit|grant": configures(),
        ...each("export dump", showsSecret()),
      },
    }),
    examples: { "direnv exec . make lint": ["risk code", "sees make lint"], "direnv allow": ["risk configures"] },
  },
  {
    names: "dotenv dotenvx env-cmd",
    ...runner({ flags: "-o|--override", values: { read: "-e -f|--file", text: "-v -p" }, effects: dotenv }),
    examples: {
      "dotenv -e .env -- jest": ["risk code", "read .env", "sees jest"],
      "dotenv list": ["risk code", "risk secret"],
    },
  },
  {
    names: "cross-env",
    ...runner({ effects: afterAssignments }),
    examples: { "cross-env A=1 jest": ["risk code", "sees jest", "grant cross-env jest *"] },
  },
  {
    names: "concurrently conc",
    ...runsCode({
      flags: "-k|--kill-others --kill-others-on-fail -r|--raw -g|--group --no-color",
      values: { text: "-n|--names -c|--prefix-colors -p|--prefix -s|--success -m|--max-processes" },
      effects({ operands }, does) {
        for (const command of operands)
          does.script(command.replace(/^(npm|pnpm|yarn|bun):/, "$1 run "), { passive: true });
        does.grant("exact");
      },
    }),
    examples: { "concurrently -k npm:dev 'tsc -w'": ["risk code", "sees npm run dev", "sees tsc -w"] },
  },
  {
    names: "xcrun",
    ...runner({
      flags: "-l -n -r -v --show-sdk-path --show-sdk-version",
      values: { text: "--sdk|-sdk --toolchain -f|--find" },
    }),
    examples: { "xcrun swift test": ["risk code", "sees swift test", "grant xcrun swift test *"] },
  },
  {
    names: "xvfb-run",
    ...runner({ flags: "-a|--auto-servernum", values: { text: "-s|--server-args -n|--server-num" } }),
    examples: { "xvfb-run -a npm test": ["risk code", "sees npm test", "grant xvfb-run npm test *"] },
  },
  {
    names: "valgrind",
    ...runner({
      flags: "-q -s -v",
      // An option's value is always attached.
      effects: (args, does) => startThrough({ ...args, unclear: false }, does, args.operands),
    }),
    examples: { "valgrind --leak-check=full jest": ["risk code", "sees jest", "grant valgrind jest *"] },
  },
  {
    names: "asdf pyenv rbenv nodenv fnm volta devbox",
    ...runsCode({
      subcommands: {
        ...each("exec run", runner({ values: { text: "--using --node" } })),
        install: installsTools,
        ...each("uninstall global", installsGlobally()),
      },
    }),
    examples: { "pyenv exec pytest": ["risk code", "sees pytest"] },
  },
  {
    names: "nix",
    ...runsCode({
      values: { text: "--extra-experimental-features --experimental-features" },
      subcommands: {
        ...each("develop shell", nixShell),
        run: runner({
          effects(args, does) {
            const [installable = ".", ...rest] = args.operands;
            const name = /^nixpkgs#([\w-]+)$/.exec(installable)?.[1];
            if (name) startThrough(args, does, [name, ...rest.slice(rest[0] === "--" ? 1 : 0)]);
            else does.grant([installable]);
          },
        }),
        profile: group(installsGlobally()),
        flake: group(),
      },
    }),
    examples: {
      "nix develop -c make lint": ["risk code", "sees make lint"],
      "nix run nixpkgs#jest -- -u": ["risk code", "sees jest -u"],
    },
  },
  {
    names: "nix-shell",
    ...runsCode({ values: { shell: "--run --command" }, operands: "guess", effects: (_, does) => does.grant("exact") }),
    examples: { 'nix-shell --run "rm a"': ["risk code", "run rm a", "write a"] },
  },
];
