import { existsSync, realpathSync } from "node:fs";
import { homedir } from "node:os";
import { isAbsolute, join, relative } from "node:path";
import { upwards } from "./places.ts";
import { parseJson } from "./tree.ts";
import { readText } from "./watch.ts";

const MAKES_PI_ASK = [
  "settings.json",
  "mcp.json",
  "extensions",
  "skills",
  "prompts",
  "themes",
  "SYSTEM.md",
  "APPEND_SYSTEM.md",
];

/** `/reload` evaluates this module afresh, so what was true at start is kept on the process. */
const CONSENT_AT_START = Symbol.for("pi-tollgate:consent-at-start");

const real = (path: string): string => (existsSync(path) ? realpathSync.native(path) : path);

function makesPiAsk(project: string): boolean {
  const home = real(homedir());
  return (
    MAKES_PI_ASK.some((name) => existsSync(join(project, ".pi", name))) ||
    upwards(project).some((folder) => folder !== home && existsSync(join(folder, ".agents/skills")))
  );
}

/** Whether the nearest answer in Pi's trust store is a yes. */
function hasSavedYes(agentDir: string, project: string): boolean {
  const { root, fault } = parseJson(readText(join(agentDir, "trust.json"))?.text ?? "");
  const answers = root?.entries?.filter(({ key, scalar }) => isAbsolute(key) && typeof scalar === "boolean") ?? [];
  const [nearest] = upwards(project).flatMap((folder) => answers.filter(({ key }) => relative(key, folder) === ""));
  return !fault && nearest?.scalar === true;
}

/**
 * Whether a project's files may loosen the rules. `piTrusts` is Pi's own answer; outside Pi, leave it out.
 * Pi also says yes when it had nothing to ask about, and saves that yes on `/reload` once the project has gained
 * such a file. So only what the first call in this process finds counts as the user's consent.
 */
export function isTrusted({ agentDir, cwd, piTrusts }: { agentDir: string; cwd: string; piTrusts?: boolean }): boolean {
  const project = real(cwd);
  if (piTrusts === undefined) return hasSavedYes(agentDir, project);
  const slots = globalThis as { [CONSENT_AT_START]?: Map<string, boolean> };
  slots[CONSENT_AT_START] ??= new Map();
  const consent = slots[CONSENT_AT_START];
  if (!consent.has(project)) consent.set(project, makesPiAsk(project) || hasSavedYes(agentDir, project));
  return piTrusts && consent.get(project) === true;
}
