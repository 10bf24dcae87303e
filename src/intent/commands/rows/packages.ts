// The package managers and frameworks of Ruby, PHP, Elixir and Dart, and the system's own.

import type { Row } from "../row.ts";
import { installsTools } from "./installers.ts";
import { runsInline, runsScript } from "./interpreters.ts";
import {
  aliasVerb,
  changesSystem,
  configures,
  deletesRemotely,
  discardsData,
  each,
  group,
  installs,
  installsGlobally,
  publishes,
  runner,
  runsCode,
  runsInlineCode,
  runsTask,
  runsTasks,
  showsSecret,
  usesNetwork,
  withPatterns,
} from "./tooling.ts";

export const PACKAGES: Row[] = [
  {
    names: "bundle bundler",
    ...runsCode({
      subcommands: {
        "exec|e|ex|exe": runner(),
        "install|i": installs(),
        ...each("update add", installs()),
        config: configures(),
      },
    }),
    examples: { "bundle exec rake test": ["risk code", "sees rake test", "grant bundle exec rake test *"] },
  },
  {
    names: "gem",
    ...runsCode({
      subcommands: {
        "install|i": installsTools,
        update: installsGlobally(),
        uninstall: changesSystem(),
        ...each("push owner", publishes()),
        yank: deletesRemotely(),
      },
    }),
    examples: { "gem install x": ["risk code", "risk network", "risk system"] },
  },
  {
    names: "rails",
    ...runsCode({
      // It runs each of its words that names a task.
      effects(_, does) {
        const tasks = does.words[1]?.includes(":") ? does.words.filter((word) => /^\w+(:\w+)+$/.test(word)) : [];
        if (tasks.length > 1) does.grant("exact");
        runsTasks(does, tasks);
      },
      subcommands: {
        "test|t": withPatterns("-n|--name"),
        routes: withPatterns("-g|--grep"),
        "runner|r": {
          effects: ({ operands }, does) =>
            operands[0]?.endsWith(".rb") ? runsScript(does, operands) : runsInline(does, "-"),
        },
        "console|c": runsInlineCode(),
        ...each("credentials:show credentials:edit", showsSecret()),
      },
    }),
    examples: {
      "rails runner 1": ["risk inline"],
      "rails db:drop": ["risk code", "risk discards"],
      "rails db:migrate db:seed": ["risk code", "grant rails db:migrate db:seed"],
    },
  },
  {
    names: "composer",
    ...runsCode({
      values: { folder: "-d|--working-dir" },
      sharedOptions: true,
      subcommands: {
        "install|i": installs(),
        "update|u|upgrade": installs(),
        "require|r": installs(),
        "remove|rm|uninstall": runsCode(),
        "run-script|run": runsTask(),
        exec: runner(),
        global: group(installsGlobally()),
        config: configures(),
      },
    }),
    examples: { "composer run lint": ["risk code", "grant composer run-script lint *"] },
  },
  {
    names: "mix",
    ...runsCode({
      subcommands: {
        ...each("deps.get deps.update", installs()),
        "hex.publish": publishes(),
        run: { risks: ["code"], values: { text: "-e|--eval" }, riskyWith: { inline: "-e" }, grantOperands: 1 },
        ...each("ecto.drop ecto.reset", discardsData()),
      },
    }),
    examples: { "mix test": ["risk code", "grant mix test *"], "mix hex.publish": ["risk network", "risk publishes"] },
  },
  {
    names: "dart flutter",
    ...runsCode({
      subcommands: {
        pub: { risks: ["code", "network"], subcommands: { publish: publishes(), global: group(installsGlobally()) } },
      },
    }),
    examples: { "dart pub get": ["risk code", "risk network", "grant dart pub get *"] },
  },
  {
    names: "brew apt apt-get dnf yum zypper apk port snap flatpak winget choco scoop",
    // Whatever is not known to be a question changes the machine.
    ...usesNetwork({
      flags: "-y -q",
      harmlessAlone: "--version --prefix",
      values: { text: "-o -t" },
      grantOperands: 1,
      operands: ["text", "guess"],
    }),
    effects({ operands: [action] }, does) {
      if (action && !/^(list|ls|info|show|search|policy|deps|outdated|leaves|doctor|config)$/.test(action))
        does.risk("system");
      if (!action) does.grant("exact");
      aliasVerb(does, action, "uninstall|remove|rm|erase|del install|add");
    },
    examples: {
      "brew info jq": ["risk network", "grant brew info *"],
      "apt-get -y install jq": ["risk network", "risk system"],
    },
  },
];
