// `tollgate doctor`: the files in force, what is wrong in them, and whether Pi loads the gate.

import { join } from "node:path";
import { describeMistake, type Mistake } from "../../config/mistakes.ts";
import type { Host } from "../../intent/host.ts";
import { quote } from "../../intent/quote.ts";
import { visible } from "../../policy/wording.ts";
import { sandboxSupport } from "../../sandbox/support.ts";
import { type Gate, type GateOptions, gateOn, hasAgentFile, hostAt } from "../gate.ts";
import { counted, paint, report } from "../output.ts";
import { type Install, installsOf } from "./install.ts";
import { ruleNotices } from "./rules.ts";

function filesOf({ config: { files, policy }, trusted }: Gate) {
  const { rules } = policy.untrusted ?? policy;
  return files.map((file) => ({
    ...file,
    rules: rules.filter((rule) => rule.file === file.path).length,
    trusted: trusted || !file.origin.startsWith("project"),
  }));
}

function installProblems(installs: Install[], { agentDir }: Host, root: string): Mistake[] {
  const settingsFile = join(agentDir, "settings.json");
  const { "pi-tollgate": own = [], "pi-permission-system": peers = [] } = Object.groupBy(
    installs,
    (each) => each.package,
  );
  const loads = own.some(({ state }) => state === "loads");
  const twice = peers
    .filter(({ state }) => loads && state === "loads")
    .map(
      ({ from, source }): Mistake => ({
        file: from,
        message: "Pi loads pi-permission-system as well, so both gates judge every call, and both may ask.",
        suggestion: from.endsWith(".json")
          ? `Run: pi remove ${from === settingsFile ? "" : "-l "}${quote(source)}`
          : `Remove its code from ${source}.`,
        level: "mistake",
      }),
    );
  if (loads) return twice;
  if (own.length === 0) {
    const message = "pi-tollgate is not installed in Pi, so it guards only a Pi that is started with -e.";
    return [{ file: settingsFile, message, suggestion: `Run: pi install ${quote(root)}`, level: "notice" }];
  }
  return own.map(({ from, source, state }) => ({
    file: from,
    ...(state === "off"
      ? {
          message: `A filter switches ${source} off, so Pi runs without the gate.`,
          suggestion: "Switch it on with: pi config",
        }
      : {
          message: `The files of ${source} are missing, and until they are back Pi runs without the gate.`,
          suggestion: "Install it again.",
        }),
    level: "mistake",
  }));
}

/** pi-subagents takes the folder for an installed extension, and fails on its missing manifest. */
function oldFolderTrap(installs: Install[], { agentDir, disk }: Host): Mistake[] {
  const file = join(agentDir, "extensions/pi-permission-system");
  const launches = installs.some((each) => each.package === "pi-subagents" && each.state === "loads");
  const packages = [file, join(agentDir, "npm/node_modules/@gotgenes/pi-permission-system")];
  if (!launches || !disk.kind(file) || packages.some((folder) => disk.kind(join(folder, "package.json")))) return [];
  const message =
    "While this folder exists, pi-subagents cannot launch an agent that has an ask or deny rule of its own.";
  return [
    {
      file,
      message,
      suggestion: "Move its config.json to extensions/pi-tollgate, and remove the folder.",
      level: "notice",
    },
  ];
}

function sandboxProblems({ config, situation: { host, policy } }: Gate): Mistake[] {
  if (!config.settings.sandbox.enabled) return [];
  const { problem, unenforced } = sandboxSupport(host, policy);
  const file = "sandbox";
  if (problem)
    return [{ file, message: "It is switched on, but cannot start.", suggestion: problem, level: "mistake" }];
  return unenforced.map(({ message }) => ({ file, message: `Inside it, ${message}.`, level: "notice" }));
}

function modeNotes({ config, situation }: Gate, agent: string | undefined): string[] {
  return [
    ...(config.files.some(({ exists }) => exists) ? [] : ['None, so "auto" decides. tollgate init writes one.']),
    ...(agent === undefined || hasAgentFile(config) ? [] : [`No file describes the agent "${agent}".`]),
    ...(situation.sandboxed ? ["The sandbox is on, and can start."] : []),
    ...(config.policy.yolo ? ["yoloMode is on: asks are answered with yes. Denies still hold."] : []),
  ];
}

const STATES = { loads: "is loaded", missing: "is listed, but its files are missing", off: "is switched off" };

const section = (title: string, lines: string[]) =>
  lines.length > 0 ? [paint("strong", title), ...lines.map((line) => `  ${visible(line)}`), ""] : [];

function problemLines(problem: Mistake): string[] {
  const label = problem.level === "mistake" ? paint("deny", "mistake") : paint("ask", "notice ");
  const suggestion = problem.suggestion ? [`        ${paint("faint", visible(problem.suggestion))}`] : [];
  return [`${label} ${describeMistake({ ...problem, suggestion: undefined })}`, ...suggestion, ""];
}

export async function doctor(_operands: string[], options: GateOptions): Promise<number> {
  const host = hostAt(options.cwd);
  const stored: Mistake[] = [];
  const gate = gateOn(host, options, (message) => stored.push({ file: "approvals.json", message, level: "mistake" }));
  const approvals = gate.situation.grants?.().flat().length ?? 0;
  const files = filesOf(gate);
  const installs = installsOf(host, gate.trusted);
  const found = [
    ...gate.config.mistakes,
    ...stored,
    ...installProblems(installs, host, options.root),
    ...oldFolderTrap(installs, host),
    ...sandboxProblems(gate),
    ...ruleNotices(gate.situation),
  ];
  const problems = [...new Map(found.map((problem) => [describeMistake(problem), problem])).values()];
  const { mistake: mistakes = [], notice: notices = [] } = Object.groupBy(problems, ({ level }) => level);
  const notes = modeNotes(gate, options.agent);
  const text = () => [
    ...section("Files in force, weakest first", [
      ...files
        .filter(({ exists }) => exists)
        .map(
          ({ origin, path, rules, trusted }) =>
            `${origin}: ${path} (${counted(rules, "rule")}${trusted ? "" : "; not trusted, so it can only tighten"})`,
        ),
      ...notes,
      ...(approvals > 0 ? [`${counted(approvals, "saved approval")} for this project. See: tollgate approvals`] : []),
    ]),
    ...section(
      "In Pi",
      installs.map((each) => `${each.package} ${STATES[each.state]}: ${each.source}`),
    ),
    ...[...mistakes, ...notices].flatMap(problemLines),
    `${counted(mistakes.length, "mistake")}, ${counted(notices.length, "notice")}`,
  ];
  const data = { files, notes, approvals, installs, problems };
  return report(options.json, data, text, mistakes.length > 0 ? 1 : 0);
}
