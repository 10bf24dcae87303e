// Build systems and task runners. A grant is for the targets that are named.

import type { Args, Does, Row } from "../row.ts";
import { buildsTargets, group, guessSettings, runsCode, runsTask, runsTasks } from "./tooling.ts";

/** A later word is an argument of the first recipe, or the next recipe. */
function just({ operands }: Args, does: Does): void {
  const justfile = does.textOf("justfile") ?? does.textOf("Justfile") ?? "";
  const recipes = new Set(justfile.match(/(?<=^@?)\w[\w-]*/gm));
  runsTasks(does, operands);
  does.grant(operands.length > 0 ? operands.filter((word, index) => index === 0 || recipes.has(word)) : "exact");
}

export const BUILDERS: Row[] = [
  {
    names: "make gmake",
    ...buildsTargets({
      flags: "-B -k -s -n|--dry-run -i -w -j|--jobs?",
      values: { folder: "-C|--directory", read: "-f|--file|--makefile", list: "-I", text: "-o -W -E|--eval" },
      riskyWith: { inline: "-E" },
      harmlessAlone: "-v|--version",
    }),
    examples: {
      "make -j 4 lint test V=1": ["risk code", "grant make lint test *"],
      "make -j$(nproc)": ["risk code", "run nproc", "grant make '(default target)' *"],
      "make -n clean": ["risk code", "grant make -n clean"],
      "make -C docs deploy": ["risk code", "risk publishes", "list docs"],
    },
  },
  {
    names: "ninja",
    ...buildsTargets({ values: { folder: "-C", read: "-f", text: "-j -k -l -d" }, harmlessAlone: "--version" }),
    examples: { "ninja -C build all": ["risk code", "list build", "grant ninja all *"] },
  },
  {
    names: "task",
    ...buildsTargets({ values: { folder: "-d|--dir", read: "-t|--taskfile" } }),
    examples: { "task lint -- -v": ["risk code", "grant task lint *"] },
  },
  {
    names: "rake sbt lein ant",
    ...buildsTargets({ values: { folder: "-C", read: "-f|--rakefile" } }),
    examples: { "rake release": ["risk code", "risk publishes"], "rake db:drop": ["risk code", "risk discards"] },
  },
  {
    names: "mvn mvnw",
    ...buildsTargets({ values: { text: "-D -P -T -pl|--projects -rf", read: "-f|--file -s|--settings" } }),
    examples: { "mvn -pl core clean test": ["risk code", "grant mvn clean test *"] },
  },
  {
    names: "gradle gradlew",
    ...buildsTargets({
      values: {
        text: "--tests -x|--exclude-task -D -P --console --configuration --warning-mode --dependency --args",
        folder: "-p|--project-dir",
      },
    }),
    examples: {
      "gradle test --tests a.B": ["risk code", "grant gradle test *"],
      "gradle :app:publish": ["risk code", "risk publishes"],
      "gradle check --warning-mode all": ["risk code", "grant gradle check *"],
      "gradle publishToMavenLocal": ["risk code"],
    },
  },
  {
    names: "just",
    ...runsTask({
      stopAtOperand: true,
      values: {
        folder: "-d|--working-directory",
        read: "-f|--justfile -E|--dotenv-path --dotenv-filename",
        text: "--set:2",
        shell: "-c|--command",
      },
      harmlessAlone: "-V|--version",
      effects: just,
    }),
    examples: {
      "just lint -f x": ["risk code", "grant just lint *"],
      "just --version": [],
      "just test deploy": ["risk code", "risk publishes"],
      "just -E .env lint": ["risk code", "read .env", "grant just lint *"],
    },
  },
  {
    names: "cmake",
    ...runsCode({
      values: { text: "-D -G -t|--target --config --preset", list: "-S", write: "-B --build" },
      riskyWith: { system: "--install" },
      harmlessAlone: "--version",
      operands: "guess",
      effects(args, does) {
        guessSettings(args, does);
        // Its command mode copies, removes and starts anything.
        if (args.has("-E", "-P")) does.grant("exact");
      },
    }),
    examples: {
      "cmake --build build": ["risk code", "write build"],
      "cmake -E true": ["risk code", "grant cmake -E true"],
    },
  },
  {
    names: "configure",
    ...runsCode({ values: { text: "--prefix --exec-prefix --libdir --sysconfdir --localstatedir" } }),
    examples: { "./configure --prefix=/usr/local": ["risk code", "read configure?"] },
  },
  {
    names: "xcodebuild",
    ...buildsTargets({
      values: {
        text: "-scheme -target -configuration -destination -sdk -arch -testPlan -only-testing -skip-testing",
        list: "-project -workspace",
        write: "-derivedDataPath -resultBundlePath -archivePath",
      },
      flags: "-quiet",
    }),
    examples: { "xcodebuild -scheme App -quiet test": ["risk code", "grant xcodebuild test *"] },
  },
  {
    names: "bazel bazelisk buck2",
    ...group(runsCode({ operands: "text" })),
    examples: { "bazel test //a:b": ["risk code", "grant bazel test *"] },
  },
];
