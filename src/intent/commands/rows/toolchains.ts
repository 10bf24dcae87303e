// Compilers and package managers of the other ecosystems, and the system's own.

import type { Row, Usage } from "../row.ts";
import { runsInline, runsScript } from "./interpreters.ts";
import {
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
  showsSecret,
  usesNetwork,
  withPatterns,
} from "./tooling.ts";

const CARGO_VALUES = {
  text: "-p|--package -F|--features --target --profile --bin --example --test --bench -j|--jobs --exclude --skip",
  read: "--manifest-path",
  write: "--target-dir",
};
const cargoBuild = runsCode({ values: CARGO_VALUES });
/** The operands are parts of tests' names. */
const cargoTest = runsCode({ values: CARGO_VALUES, operands: "text" });

const CARGO: Record<string, Usage> = {
  "build|b": cargoBuild,
  "check|c": cargoBuild,
  "run|r": cargoBuild,
  "doc|d": cargoBuild,
  "test|t": cargoTest,
  bench: cargoTest,
  nextest: group(withPatterns("-E|--filterset")),
  ...each("clippy fmt fix tree metadata clean", cargoBuild),
  ...each("add update fetch vendor search", installs()),
  ...each("install binstall", installsGlobally()),
  uninstall: changesSystem(),
  ...each("publish owner release", publishes()),
  yank: deletesRemotely(),
  ...each("login logout", configures()),
  ...each("xtask make insta", group()),
};

const GO_VALUES = {
  text: `-run -skip -bench -fuzz -list -tags -ldflags -gcflags -asmflags -count -timeout -p -parallel -benchtime -cpu
    -coverpkg -covermode -mod -f`,
  write: "-o -coverprofile -cpuprofile -memprofile -trace",
  shell: "-exec -toolexec -vettool",
  folder: "-C",
};
const goBuild = runsCode({ values: GO_VALUES });

export const TOOLCHAINS: Row[] = [
  {
    names: "cargo cross",
    ...runsCode({
      flags: "-q|--quiet -v|--verbose --locked --offline --frozen",
      values: { text: "--color -Z --config", folder: "-C" },
      subcommands: CARGO,
    }),
    examples: {
      "cargo t -p core src": ["risk code", "grant cargo test *"],
      "cargo +1.80 publish": ["risk code", "risk network", "risk publishes"],
      "cargo install x": ["risk code", "risk network", "risk system"],
    },
  },
  {
    names: "rustup",
    ...runsCode({
      subcommands: {
        run: runner({ effects: ({ operands }, does) => does.start(operands.slice(1), { passive: true }) }),
        ...each("install update default self", installsGlobally()),
        ...each("toolchain target component override", {
          risks: ["code"],
          grantOperands: 1,
          effects: ({ operands }, does) => operands[0] !== "list" && does.risk("system"),
        }),
      },
    }),
    examples: {
      "rustup run stable cargo test": ["risk code", "sees cargo test"],
      "rustup target add x": ["risk code", "risk system"],
    },
  },
  {
    names: "go",
    ...runsCode({
      values: { folder: "-C" },
      subcommands: {
        ...each("build test vet list generate fmt fix", goBuild),
        run: { ...goBuild, stopAtOperand: true, grantOperands: 1 },
        get: installs(),
        install: installsGlobally({ values: GO_VALUES }),
        mod: group(installs()),
        ...each("work tool", group()),
        doc: runsCode({ operands: "text" }),
        env: { risks: ["code"], riskyWith: { configures: "-w -u" }, operands: "text" },
      },
    }),
    examples: {
      "go test -run /Foo -count=1": ["risk code", "grant go test *"],
      "go build -o /tmp/x": ["risk code", "write /tmp/x"],
      "go env -w A=1": ["risk code", "risk configures"],
    },
  },
  {
    // It loads no settings and no plugins, unlike the formatters below.
    names: "gofmt",
    flags: "-d -e -l -s -w",
    values: { text: "-r" },
    stopAtOperand: true,
    effects(args, does) {
      const sweep = { only: { name: "[!.]*.go" } };
      for (const path of args.operands) {
        does.read(path, sweep);
        if (args.has("-w")) does.write(path, { option: "-w", sweep });
      }
    },
    examples: {
      "gofmt -l .": ["read ./{}"],
      "gofmt -s -w a.go": ["read a.go", "write a.go"],
      "gofmt .env": ["read .env"],
    },
  },
  {
    names:
      "gofumpt goimports staticcheck govulncheck gotestsum rustfmt rubocop rspec phpunit pest phpstan ctest clang-format clang-tidy swiftlint ktlint",
    ...withPatterns("-run -R -E -e|--example --filter"),
    examples: { "rspec -e /api": ["risk code", "grant rspec *"] },
  },
  {
    names: "golangci-lint",
    ...group(runsCode({ operands: ["text", "guess"] })),
    examples: { "golangci-lint run": ["risk code", "grant golangci-lint run *"] },
  },
  {
    names: "gcc g++ cc c++ clang clang++",
    ...runsCode({
      values: { write: "-o -MF", list: "-I -L -isystem", text: "-D -U -l -x -std", read: "-include" },
      harmlessAlone: "--version -dumpversion -dumpmachine",
    }),
    examples: { "gcc -o out -I docs a.c": ["risk code", "write out", "list docs"] },
  },
  {
    names: "rustc javac kotlinc swiftc ghc",
    ...runsCode({ values: { write: "-o -d --out-dir" } }),
    examples: { "rustc -o out a.rs": ["risk code", "write out"] },
  },
  {
    names: "dotnet",
    ...runsCode({
      subcommands: {
        test: withPatterns("--filter"),
        ...each("restore add", installs()),
        tool: group(installs({ riskyWith: { system: "-g|--global" } })),
        nuget: { risks: ["code"], subcommands: { push: publishes(), delete: deletesRemotely() } },
        ef: runsCode({ grantOperands: 2 }),
        "user-secrets": showsSecret(),
      },
    }),
    examples: {
      "dotnet test --filter /a": ["risk code", "grant dotnet test *"],
      "dotnet nuget push": ["risk network", "risk publishes"],
    },
  },
  {
    names: "swift",
    ...runsCode({ subcommands: { test: withPatterns("--filter --skip"), package: group() } }),
    examples: { "swift package resolve": ["risk code", "grant swift package resolve *"] },
  },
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
        "install|i": installsGlobally(),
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
      subcommands: {
        "test|t": withPatterns("-n|--name"),
        "runner|r": {
          effects: ({ operands }, does) =>
            operands[0]?.endsWith(".rb") ? runsScript(does, operands) : runsInline(does, "-"),
        },
        "console|c": runsInlineCode(),
        ...each("credentials:show credentials:edit", showsSecret()),
        ...each("db:drop db:reset db:purge", discardsData()),
      },
    }),
    examples: { "rails runner 1": ["risk inline"], "rails db:drop": ["risk code", "risk discards"] },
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
    },
    examples: {
      "brew info jq": ["risk network", "grant brew info *"],
      "apt-get -y install jq": ["risk network", "risk system"],
    },
  },
];
