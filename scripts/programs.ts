// Writes docs/programs.md. Run it after a change to src/intent/commands/rows.
import { writeFileSync } from "node:fs";
import type { Row, Usage } from "../src/intent/commands/row.ts";
import { BUILTIN_ROWS } from "../src/intent/commands/rows/builtins.ts";
import { ROWS, rowOf } from "../src/intent/commands/rows/index.ts";
import type { Run } from "../src/intent/effects.ts";
import { shellIntent } from "../src/intent/shell/shell.ts";
import { memoryHost, NOTHING_DECLARED } from "../test/support/effects.ts";

export const PROGRAMS_FILE = new URL("../docs/programs.md", import.meta.url);

const KINDS = {
  Wrappers:
    "A wrapper is judged by the command that it starts, and needs no allow rule of its own. A rule that names the wrapper applies if it is stricter. A command that cannot be read asks.",
  "Commands that start others":
    "Both the program and the command that it starts are judged. The same holds for an option or a script that starts a command, such as `rg --pre`, `tar -I`, `git rebase -x` and awk's `system()`.",
  Runners:
    "A runner needs its own allow rule or approval. Ask and deny rules also see the command behind it, so a deny for `prisma *` stops `npx prisma`.",
  "Programs that `auto` can allow":
    "`auto` allows the uses that only read, or that change files named one by one, in the project and the temp folder. Other uses ask, as does any option that the row does not list.",
  "Programs that `auto` asks about":
    "These run code, use the network, show secrets or change the system. The row tells which, finds the files among the arguments and sets how wide an approval is. Some may print their version unasked.",
};
type Kind = keyof typeof KINDS;

const host = memoryHost();
const PAYLOAD = "payload";

/** Ways to hand a program a command. One of them fits each wrapper and runner. */
const HANDING = ["%", "1 %", "-- %", "-c %", "-x %", "-exec % ';'", "new %"];

function runsOf(command: string): { runs: Run[]; known: boolean } {
  const { effects } = shellIntent([{ command }], host, NOTHING_DECLARED);
  const known = effects.every(({ kind }) => kind !== "unknown");
  return { runs: effects.filter((effect) => effect.kind === "run"), known };
}

const isShell = (name: string) => rowOf(name) === rowOf("bash");

function startingKind(words: string): Kind | undefined {
  for (const form of HANDING) {
    const { runs } = runsOf(`${words} ${form.replace("%", PAYLOAD)}`);
    const inner = runs.find(({ program }) => program === PAYLOAD);
    // A shell's script is a file that it reads, even where it may come from PATH.
    if (inner?.passive && isShell(words)) continue;
    if (inner?.passive) return "Runners";
    if (inner) return runs[0]?.passive ? "Wrappers" : "Commands that start others";
  }
  return undefined;
}

/** Whether one of these commands runs the program without a risk, and asks for more than its version. */
const canBeAllowed = (commands: string[], names: string[]): boolean =>
  commands.some((command) => {
    const { runs, known } = runsOf(command);
    const own = runs.find(({ program }) => names.includes(program));
    return known && own?.risks.length === 0 && !/ (-[vV]|--?version|--help)$/.test(command);
  });

const subcommandsOf = ({ subcommands = {} }: Usage): [string, Usage][] =>
  Object.entries(subcommands).map(([names, usage]) => [names.replace(/\|.*/, ""), usage]);

/** Each subcommand of a usage, and each of theirs, as the words that name it. */
const below = (words: string, usage: Usage): string[] =>
  subcommandsOf(usage).flatMap(([name, inner]) => [`${words} ${name}`, ...below(`${words} ${name}`, inner)]);

function entriesOf(row: Row): [Kind, string][] {
  const names = row.names.split(" ");
  const allowed = canBeAllowed(Object.keys(row.examples), names);
  const plain: Kind = allowed ? "Programs that `auto` can allow" : "Programs that `auto` asks about";
  return names.flatMap((name): [Kind, string][] => {
    const starting = below(name, row).flatMap((words): [Kind, string][] => {
      const kind = startingKind(words);
      return kind === "Runners" ? [[kind, words]] : [];
    });
    const kind = startingKind(name) ?? plain;
    // `find` starts commands, and is also allowed on its own.
    const kinds: Kind[] = kind === "Commands that start others" ? [kind, plain] : [kind];
    return [...kinds.map((each): [Kind, string] => [each, name]), ...starting];
  });
}

const list = (names: string[]) =>
  names
    .sort()
    .map((name) => `\`${name}\``)
    .join(", ");

export function programsPage(): string {
  const entries = ROWS.filter((row) => !BUILTIN_ROWS.includes(row)).flatMap(entriesOf);
  const sections = Object.entries(KINDS).flatMap(([kind, text]) => [
    `## ${kind}`,
    text,
    list(entries.flatMap(([each, name]) => (each === kind ? name : []))),
  ]);
  return `${[
    "# Programs",
    "<!-- Written by `node scripts/programs.ts`. -->",
    "The gate knows each program below by a row in `src/intent/commands/rows`, which says what the program reads, writes and starts. Any other program counts as running code, and each of its arguments that names a file or looks like a path counts as read and written. `commandEffects` in the [configuration](configuration.md) narrows that.",
    "## The shell's own",
    "`command`, `builtin`, `exec`, `eval` and `trap` are wrappers, and so is `source` with a here-document. A script file given to `source` or to a shell counts as running code. Bookkeeping such as `cd` needs no allow rule.",
    list(BUILTIN_ROWS.flatMap((row) => row.names.split(" "))),
    ...sections,
  ].join("\n\n")}\n`;
}

if (import.meta.main) writeFileSync(PROGRAMS_FILE, programsPage());
