// Compilers, build tools and package managers of the other ecosystems, and the system's own.

import type { Row, Usage } from "../row.ts";
import { runsInline, runsScript } from "./interpreters.ts";
import {
  buildsTargets,
  changesSystem,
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
      subcommands: {
        ...CARGO,
        ...each("+stable +beta +nightly", { subcommands: CARGO }),
      },
    }),
    examples: {},
  },
  {
    names: "rustup",
    ...runsCode({
      subcommands: {
        run: runner({ effects: ({ operands }, does) => does.start(operands.slice(1), { passive: true }) }),
        ...each("install update default self", installsGlobally()),
        ...each("toolchain target component override", {
          grantOperands: 1,
          effects: ({ operands }, does) => operands[0] !== "list" && does.risk("system"),
        }),
      },
    }),
    examples: {},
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
        doc: { operands: "text" },
        env: { riskyWith: { configures: "-w -u" }, operands: "text" },
      },
    }),
    examples: {},
  },
  {
    names:
      "gofmt gofumpt goimports staticcheck govulncheck gotestsum rustfmt rubocop rspec phpunit pest phpstan ctest clang-format clang-tidy swiftlint ktlint",
    ...withPatterns("-run -R -E -e|--example --filter"),
    examples: {},
  },
  { names: "golangci-lint", ...group(runsCode({ operands: ["text", "guess"] })), examples: {} },
  {
    names: "gcc g++ cc c++ clang clang++",
    ...runsCode({
      values: { write: "-o -MF", list: "-I -L -isystem", text: "-D -U -l -x -std", read: "-include" },
      harmlessAlone: "--version -dumpversion -dumpmachine",
    }),
    examples: {},
  },
  { names: "rustc javac kotlinc swiftc ghc", ...runsCode({ values: { write: "-o -d --out-dir" } }), examples: {} },
  {
    names: "make gmake",
    ...buildsTargets({
      flags: "-B -k -s -n -i -w -j|--jobs?",
      values: { folder: "-C|--directory", read: "-f|--file|--makefile", list: "-I", text: "-o -W -E|--eval" },
      riskyWith: { inline: "-E" },
      harmlessAlone: "-v|--version",
    }),
    examples: {},
  },
  {
    names: "ninja",
    ...buildsTargets({ values: { folder: "-C", read: "-f", text: "-j -k -l -d" }, harmlessAlone: "--version" }),
    examples: {},
  },
  { names: "task", ...buildsTargets({ values: { folder: "-d|--dir", read: "-t|--taskfile" } }), examples: {} },
  { names: "rake sbt lein", ...buildsTargets({ values: { folder: "-C", read: "-f|--rakefile" } }), examples: {} },
  {
    names: "mvn mvnw",
    ...buildsTargets({ values: { text: "-D -P -T -pl|--projects -rf", read: "-f|--file -s|--settings" } }),
    examples: {},
  },
  {
    names: "gradle gradlew",
    ...buildsTargets({ values: { text: "--tests -x|--exclude-task -D -P --console", folder: "-p|--project-dir" } }),
    examples: {},
  },
  {
    names: "just",
    ...runsTask({
      stopAtOperand: true,
      values: { folder: "-d|--working-directory", read: "-f|--justfile", text: "--set:2", shell: "-c|--command" },
    }),
    examples: {},
  },
  {
    names: "cmake",
    ...runsCode({
      values: { text: "-D -G -t|--target --config --preset", list: "-S", write: "-B --build" },
      riskyWith: { system: "--install" },
      harmlessAlone: "--version",
      operands: "guess",
      // Its command mode copies, removes and starts anything.
      effects: (args, does) => args.has("-E", "-P") && does.grant("exact"),
    }),
    examples: {},
  },
  { names: "bazel bazelisk buck2", ...group(runsCode({ operands: "text" })), examples: {} },
  {
    names: "dotnet",
    ...runsCode({
      subcommands: {
        test: withPatterns("--filter"),
        ...each("restore add", installs()),
        tool: group(installs({ riskyWith: { system: "-g|--global" } })),
        nuget: { subcommands: { push: publishes(), delete: deletesRemotely() } },
        ef: { grantOperands: 2 },
        "user-secrets": showsSecret(),
      },
    }),
    examples: {},
  },
  {
    names: "swift",
    ...runsCode({ subcommands: { test: withPatterns("--filter --skip"), package: group() } }),
    examples: {},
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
    examples: {},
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
    examples: {},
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
        "console|c": { risks: ["inline"] },
        ...each("credentials:show credentials:edit", showsSecret()),
        ...each("db:drop db:reset db:purge", { risks: ["discards"] }),
      },
    }),
    examples: {},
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
    examples: {},
  },
  {
    names: "mix",
    ...runsCode({
      subcommands: {
        ...each("deps.get deps.update", installs()),
        "hex.publish": publishes(),
        run: { values: { text: "-e|--eval" }, riskyWith: { inline: "-e" }, grantOperands: 1 },
        ...each("ecto.drop ecto.reset", { risks: ["discards"] }),
      },
    }),
    examples: {},
  },
  {
    names: "dart flutter",
    ...runsCode({ subcommands: { pub: { subcommands: { publish: publishes(), global: group(installsGlobally()) } } } }),
    examples: {},
  },
  {
    names: "brew apt apt-get dnf yum zypper apk port snap flatpak winget choco scoop",
    // Whatever is not known to be a question changes the machine.
    ...usesNetwork({ flags: "-y -q", values: { text: "-o -t" }, grantOperands: 1, operands: ["text", "guess"] }),
    effects({ operands: [action] }, does) {
      if (action && !/^(list|ls|info|show|search|policy|deps|outdated|leaves|doctor|config)$/.test(action))
        does.risk("system");
      if (!action) does.grant("exact");
    },
    examples: {},
  },
];
