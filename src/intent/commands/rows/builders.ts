// Build systems and task runners. A grant is for the targets that are named.

import type { Row } from "../row.ts";
import { buildsTargets, group, runsCode, runsTask } from "./tooling.ts";

export const BUILDERS: Row[] = [
  {
    names: "make gmake",
    ...buildsTargets({
      flags: "-B -k -s -n -i -w -j|--jobs?",
      values: { folder: "-C|--directory", read: "-f|--file|--makefile", list: "-I", text: "-o -W -E|--eval" },
      riskyWith: { inline: "-E" },
      harmlessAlone: "-v|--version",
    }),
    examples: {
      "make -j 4 lint test V=1": ["risk code", "grant make lint test *"],
      make: ["risk code", "grant make"],
      "make -C docs deploy": ["risk code", "risk publishes", "list docs"],
    },
  },
  {
    names: "ninja",
    ...buildsTargets({ values: { folder: "-C", read: "-f", text: "-j -k -l -d" } }),
    examples: { "ninja -C build all": ["risk code", "list build", "grant ninja all *"] },
  },
  {
    names: "task",
    ...buildsTargets({ values: { folder: "-d|--dir", read: "-t|--taskfile" } }),
    examples: { "task lint -- -v": ["risk code", "grant task lint *"] },
  },
  {
    names: "rake sbt lein",
    ...buildsTargets({ values: { folder: "-C", read: "-f|--rakefile" } }),
    examples: { "rake release": ["risk code", "risk publishes"] },
  },
  {
    names: "mvn mvnw",
    ...buildsTargets({ values: { text: "-D -P -T -pl|--projects -rf", read: "-f|--file -s|--settings" } }),
    examples: { "mvn -pl core clean test": ["risk code", "grant mvn clean test *"] },
  },
  {
    names: "gradle gradlew",
    ...buildsTargets({ values: { text: "--tests -x|--exclude-task -D -P --console", folder: "-p|--project-dir" } }),
    examples: {
      "gradle test --tests a.B": ["risk code", "grant gradle test *"],
      "gradle :app:publish": ["risk code", "risk publishes"],
    },
  },
  {
    names: "just",
    ...runsTask({
      stopAtOperand: true,
      values: { folder: "-d|--working-directory", read: "-f|--justfile", text: "--set:2", shell: "-c|--command" },
    }),
    examples: { "just test -f x": ["risk code", "grant just test *"] },
  },
  {
    names: "cmake",
    ...runsCode({
      values: { text: "-D -G -t|--target --config --preset", list: "-S", write: "-B --build" },
      riskyWith: { system: "--install" },
      operands: "guess",
      // Its command mode copies, removes and starts anything.
      effects: (args, does) => args.has("-E", "-P") && does.grant("exact"),
    }),
    examples: {
      "cmake --build build": ["risk code", "write build"],
      "cmake -E true": ["risk code", "grant cmake -E true"],
    },
  },
  {
    names: "bazel bazelisk buck2",
    ...group(runsCode({ operands: "text" })),
    examples: { "bazel test //a:b": ["risk code", "grant bazel test *"] },
  },
];
