// Which rule would answer an ask, if there is one that is safe to propose.

import { rowOf } from "../../intent/commands/rows/index.ts";
import type { Risk, Run } from "../../intent/effects.ts";
import { below } from "../../intent/paths.ts";
import { intentOf } from "../../intent/tools/intent.ts";
import { allows } from "../../policy/allows.ts";
import type { Situation } from "../../policy/context.ts";
import { isCatchAll } from "../../policy/rules.ts";
import type { Finding, Verdict } from "../../policy/types.ts";
import { cache } from "./replay.ts";

/** One or two lines of a config. A folder takes two: itself, and all that is in it. */
export type Proposal = { surface: string; patterns: string[]; action: "allow" | "auto" };

const words = (list: string) => new RegExp(`(?<![a-z])(${list.split(/\s+/).join("|")})(?![a-z])`, "i");

/** The gate cannot see into a script or a foreign tool, so its name is all the warning there is. */
const DESTRUCTIVE_WORDS = words("del rm kill stop down push apply sync prod production seed db gc");
/** These count inside a word too, as in `predeploy` and `dropdb`. */
const DESTRUCTIVE_STEMS =
  /delete|destroy|remove|rimraf|drop|prune|purge|(?<!p)reset|clean|clobber|wipe|erase|nuke|flush|truncate|uninstall|deploy|publish|release|teardown|migrat|rollback|revert/i;
const apart = (name: string) => name.replace(/(?<=[a-z])(?=[A-Z])/g, "_");
const soundsDestructive = (name: string) => DESTRUCTIVE_WORDS.test(apart(name)) || DESTRUCTIVE_STEMS.test(name);

/** No list of interpreters or destructive programs is ever whole, so only what has one of these forms is allowed. */
const ROUTINE = [
  // A build or a check, named by the last word.
  /(^|[ /])(build|compile|test|check|typecheck|lint|fmt|format|vet|clippy|bench|doc|verify|analyze) \*$/,
  /(^|[ /])(pytest|unittest|mypy|pyright|pylint|flake8|black|ruff|ty|biome|vitest|jest|mocha|tsc|eslint|prettier|rspec|rubocop|phpunit)( run)? \*$/,
  // One script, by its file or by its name in the project.
  /^(?!.* -m ).*\.(py|[cm]?[jt]s|sh|rb|pl|php|lua|go|R) \*$/,
  /^((npm|pnpm|yarn|bun) run|deno task|make|just) \w[\w:.-]* \*$/,
  /^((npm|pnpm|yarn) (start|dev)|cargo run|go run \.\S*|pre-commit run|git commit) \*$/,
];
/** What follows their target is any command, or is run elsewhere. */
const RUNS_ANYTHING = words("docker podman nerdctl kubectl ssh sqlite duckdb");
const SOUNDS_OPEN = words("eval exec execute run shell repl sh x");
const SOUNDS_LIKE_READING = words(
  "get list search read find status view show describe ask question todo todos diagnostics",
);
const SOUNDS_LIKE_MORE = words(
  "write create update set put post send replace edit fetch web url http sql secret secrets env",
);

/** A pattern is narrow if the gate would grant these additions under the very same pattern, as no worse. */
const ADDITIONS = ["--force", "-f x", "--hard", "-D x", "--delete x", "-rf x", "-- .", "-c x", "-e x", "clean", "x.py"];
const MILD: readonly Risk[] = ["code", "unclear"];
/** Text from a call must not become a wildcard, or a path out of the project. */
const PLAIN_PATTERN = /^(?!.*(\.\.|(^|[ =])[/~]))[\w@%+=:,./ -]+ \*$/;
const PRIVATE_FOLDER = /^\/(etc|proc|sys|dev|root|run|var|private)(\/[^/]+)?$/;
const MAX_PATTERNS = 2000;

const isMild = ({ risks }: Run) => risks.every((risk) => MILD.includes(risk));
const safety = cache<boolean>(MAX_PATTERNS);

/** What the pattern's command would do with these words in place of its star. */
const effectsWith = (addition: string, pattern: string, { host, policy }: Situation) =>
  intentOf({ tool: "bash", input: { command: pattern.slice(0, -1) + addition } }, host, policy).effects;

function isNarrow(pattern: string, { program }: Run, situation: Situation): boolean {
  const [name = "", ...rest] = pattern.split(" ").slice(0, -1);
  if (RUNS_ANYTHING.test(pattern) || !ROUTINE.some((form) => form.test(pattern))) return false;
  // A program that the gate does not know may be an interpreter.
  if (!name.includes("/") && !rowOf(program) && (rest.length === 0 || SOUNDS_OPEN.test(rest.join(" ")))) return false;
  return ADDITIONS.flatMap((addition) => effectsWith(addition, pattern, situation))
    .filter((effect) => effect.kind === "run")
    .every((run) => isMild(run) && (run.passive || run.risks.length === 0 || run.grant === pattern));
}

const onlyReads = (pattern: string, situation: Situation): boolean =>
  effectsWith("x y", pattern, situation).every(({ kind }) => kind !== "write");

function forCommand(run: Run, { command }: Verdict, situation: Situation): Proposal | undefined {
  const { grant: pattern = "" } = run;
  if (!PLAIN_PATTERN.test(pattern) || soundsDestructive(pattern) || !isMild(run)) return undefined;
  const context = { ...situation, intent: { effects: [], command }, runRules: [], worked: new Map() };
  // `auto` allows the harmless uses of a program, and goes on asking for the others.
  const action = run.risks.length === 0 ? "auto" : "allow";
  const fits = action === "auto" ? !run.env : run.risks.includes("code") && allows(pattern, run, context);
  const isSafe = () => (action === "auto" ? onlyReads(pattern, situation) : isNarrow(pattern, run, situation));
  return fits && safety(`${action} ${pattern}`, isSafe) ? { surface: "bash", patterns: [pattern], action } : undefined;
}

function forTool(surface: string, target: string): Proposal | undefined {
  const name = apart(target === "*" ? surface : target);
  const reads =
    SOUNDS_LIKE_READING.test(name) &&
    !soundsDestructive(name) &&
    ![SOUNDS_OPEN, SOUNDS_LIKE_MORE].some((sound) => sound.test(name));
  return (reads || surface === "skill") && /^[\w:.-]+$/.test(name)
    ? { surface, patterns: [target], action: "allow" }
    : undefined;
}

/** Hidden folders of the home folder and the system's own are where credentials live. */
function forFolder(folder: string, { host }: Situation): Proposal | undefined {
  const inHome = below(host.flavour, host.home.real, folder);
  const hidden = inHome === undefined ? PRIVATE_FOLDER.test(folder) : /^(\.|Library(\/|$)|AppData)/.test(inHome);
  if (/[*?]|\/\.git(\/|$)/.test(folder) || host.disk.kind(folder) !== "folder") return undefined;
  if (hidden && !/\/(node_modules|site-packages|registry)\//.test(folder)) return undefined;
  const spelling = inHome === undefined ? folder : `~/${inHome}`;
  return { surface: "external_directory_read", patterns: [spelling, `${spelling}/*`], action: "allow" };
}

/** Nothing is proposed against a rule in which the user asks for just this, or for a secret. */
export function proposalFor(finding: Finding, verdict: Verdict, situation: Situation): Proposal | undefined {
  const { effect, surface, grant, rule, secret } = finding;
  if (!grant || secret || (rule.action === "ask" && !isCatchAll(rule))) return undefined;
  if (effect.kind === "run") return forCommand(effect, verdict, situation);
  if (effect.kind === "use") return forTool(surface, grant.pattern);
  if (/^(read|grep|find|ls)$/.test(surface)) return { surface, patterns: ["*"], action: "auto" };
  return surface === "external_directory_read" && grant.match === "under"
    ? forFolder(grant.pattern.slice(0, -2), situation)
    : undefined;
}
