// The toolchains of Rust, Go, C, .NET and Swift.

import type { Row, Usage } from "../row.ts";
import { migrates } from "./databases.ts";
import { installsEither, installsTools } from "./installers.ts";
import {
  changesSystem,
  checker,
  configures,
  deletesRemotely,
  each,
  group,
  installs,
  installsGlobally,
  publishes,
  releases,
  runner,
  runsCode,
  runsInlineCode,
  showsSecret,
  withPatterns,
} from "./tooling.ts";

const CARGO_VALUES = {
  text: "-p|--package -F|--features --target --profile --bin --example --test --bench -j|--jobs --exclude --skip",
  read: "--manifest-path",
  write: "--target-dir",
};
const cargoBuild = runsCode({ flags: "-r|--release", values: CARGO_VALUES });
/** The operands are parts of tests' names. */
const cargoTest = runsCode({ ...cargoBuild, operands: "text" });

const CARGO: Record<string, Usage> = {
  "build|b": cargoBuild,
  "check|c": cargoBuild,
  "run|r": cargoBuild,
  "doc|d": cargoBuild,
  "test|t": cargoTest,
  bench: cargoTest,
  nextest: group(withPatterns("-E|--filterset")),
  // `test --accept` does all that its other subcommands do.
  insta: runsCode(),
  watch: runsCode({
    values: { text: "-x|--exec -s|--shell -i|--ignore" },
    operands: "guess",
    effects(args, does) {
      const scripts = [...args.values("-x").map((command) => `cargo ${command}`), ...args.values("-s")];
      for (const script of scripts) does.script(script, { passive: true });
      if (args.beforeDashes !== undefined) does.start(args.operands.slice(args.beforeDashes), { passive: true });
      does.grant("exact");
    },
  }),
  sqlx: migrates,
  ...each("clippy fmt fix tree metadata clean", cargoBuild),
  ...each("add update fetch vendor search", installs()),
  ...each("install binstall", {
    ...installsTools,
    flags: "--locked -f|--force",
    values: { text: "--git", read: "--path" },
  }),
  "remove|rm": runsCode(),
  uninstall: changesSystem(),
  publish: releases,
  owner: publishes(),
  // It only rehearses unless told otherwise, and approving that must not approve the release.
  release: publishes({
    flags: "-x|--execute",
    operands: "guess",
    effects: (args, does) => args.has("-x") || does.grant("exact"),
  }),
  yank: deletesRemotely(),
  ...each("login logout", configures()),
  ...each("xtask make fuzz", group()),
};

const GO_VALUES = {
  text: `-run -skip -bench -fuzz -list -tags -ldflags -gcflags -asmflags -count -timeout -p -parallel -benchtime -cpu
    -coverpkg -covermode -mod -f`,
  write: "-o -coverprofile -cpuprofile -memprofile -blockprofile -mutexprofile -trace -outputdir",
  shell: "-exec -toolexec -vettool",
  folder: "-C",
};
const goBuild = runsCode({ values: GO_VALUES });
const goCheck = { ...checker("-v -race -short -cover -failfast -json -benchmem -trimpath", ""), values: GO_VALUES };

/** Its switches may begin with a slash, as `/p:Name=value`. */
const msbuild = runsCode({
  values: { text: "--filter --urls", write: "-o|--output --results-directory" },
  effects({ operands }, does) {
    for (const word of operands)
      does.as("guess", word.replace(/^\/(\w+:(\w+=)?|(nologo|restore|m|bl|warnaserror)$)/i, ""));
  },
});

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
      "cargo insta accept": ["risk code", "grant cargo insta *"],
      "cargo watch -s 'make lint'": ["risk code", "sees make lint", "grant cargo watch -s 'make lint'"],
      "cargo sqlx database drop": ["risk code", "risk discards"],
      "cargo release patch": ["risk network", "risk publishes", "grant cargo release patch"],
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
        ...each("build test vet list", goCheck),
        ...each("generate fmt fix", goBuild),
        run: { ...goBuild, stopAtOperand: true, grantOperands: 1 },
        get: installsEither({ flags: "-u -t -v" }),
        install: { ...installsTools, flags: "-v", values: GO_VALUES },
        mod: group(installs({ values: { text: "-replace" } })),
        ...each("work tool", group()),
        doc: runsCode({ operands: "text" }),
        env: { risks: ["code"], riskyWith: { configures: "-w -u" }, operands: "text" },
      },
    }),
    examples: {
      "go test -run /Foo -count=1": ["risk code", "grant go test *"],
      "go vet -v ./src": ["risk code", "read src?"],
      "go fmt ./src": ["risk code", "read src?", "write src?"],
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
    names: "gofumpt goimports staticcheck govulncheck",
    ...checker("-l -d -e", ""),
    examples: {
      "goimports -l src": ["risk code", "read src?"],
      "goimports -e -w src": ["risk code", "read src?", "write src?"],
    },
  },
  {
    names: "rspec phpunit pest phpstan rubocop",
    ...checker("--fail-fast --stop-on-failure --no-progress", "-e|--example --filter --only --level"),
    examples: {
      "rspec -e /api src": ["risk code", "read src?", "grant rspec *"],
      "rubocop -a src": ["risk code", "read src?", "write src?"],
    },
  },
  {
    names: "gotestsum ctest clang-format clang-tidy ktlint",
    ...withPatterns("-run -R -E"),
    examples: { "ctest -R /api": ["risk code", "grant ctest *"] },
  },
  {
    names: "rustfmt swiftlint",
    ...checker("--check", "--edition", ({ has }) => has("--check")),
    examples: { "rustfmt --check src": ["risk code", "read src?"] },
  },
  {
    names: "golangci-lint",
    ...group(runsCode({ operands: ["text", "guess"] })),
    examples: { "golangci-lint run": ["risk code", "grant golangci-lint run *"] },
  },
  {
    names: "gcc g++ cc c++ clang clang++",
    ...runsCode({
      values: { write: "-o -MF", text: "-D -U -l -x -std -I -L -isystem", read: "-include" },
      harmlessAlone: "-v --version -dumpversion -dumpmachine",
      operands: "guess",
      effects(args, does) {
        // A compiler looks in the system's folders anyway.
        for (const folder of ["-I", "-L", "-isystem"].flatMap(args.values)) {
          if (!/^\/(usr|opt\/homebrew)(\/\w[\w.+@-]*)*\/?$/.test(folder)) does.list(folder);
        }
      },
    }),
    examples: { "gcc -o out -I docs -I/usr/include/x a.c": ["risk code", "write out", "list docs"] },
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
        ...each("build test publish pack clean run msbuild", msbuild),
        restore: { ...msbuild, risks: ["code", "network"] },
        add: installs(),
        tool: group(installs({ riskyWith: { system: "-g|--global" } })),
        nuget: { risks: ["code"], subcommands: { push: publishes(), delete: deletesRemotely() } },
        ef: runsCode({ grantOperands: 2 }),
        "user-secrets": showsSecret(),
      },
    }),
    examples: {
      "dotnet test --filter /a": ["risk code", "grant dotnet test *"],
      "dotnet nuget push": ["risk network", "risk publishes"],
      "dotnet build /p:A=1 /v:q /nologo /p:OutDir=/outside": ["risk code", "read /outside?", "write /outside?"],
    },
  },
  { names: "msbuild", ...msbuild, examples: { "msbuild /t:Build": ["risk code", "grant msbuild *"] } },
  {
    names: "gdb lldb",
    // A debugger's commands can start anything.
    ...runsInlineCode({ values: { text: "-ex -iex -o" }, flags: "-batch -b -q --args" }),
    examples: { "gdb -batch -ex run ./a": ["risk inline", "read a?", "write a?", "grant gdb *"] },
  },
  {
    names: "swift",
    ...runsCode({ subcommands: { test: withPatterns("--filter --skip"), package: group() } }),
    examples: { "swift package resolve": ["risk code", "grant swift package resolve *"] },
  },
];
