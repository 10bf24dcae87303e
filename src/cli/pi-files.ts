// What the extension learns from a running Pi, read here from Pi's files.

import { basename, dirname, join } from "node:path";
import { upwards } from "../config/places.ts";
import { isTrusted } from "../config/trust.ts";
import { searchPath } from "../intent/commands/program.ts";
import type { Host } from "../intent/host.ts";
import { isRecord } from "../intent/tools/row.ts";

export type JsonObject = Readonly<Record<string, unknown>>;

const MAX_SKILL_DEPTH = 3;

export const textOf = (value: unknown): string | undefined => (typeof value === "string" ? value : undefined);

/** Nothing unless the text is one JSON object. */
export function parseObject(text: string): JsonObject | undefined {
  try {
    const value: unknown = JSON.parse(text.replace(/^\uFEFF/, ""));
    return isRecord(value) ? value : undefined;
  } catch {
    return undefined;
  }
}

export const readObject = ({ disk }: Host, file: string): JsonObject => parseObject(disk.read(file) ?? "{}") ?? {};

/** The folders with Pi's settings and resources, the strongest last. */
export const piBases = (host: Host, trusted: boolean): string[] =>
  trusted ? [host.agentDir, join(host.project.absolute, ".pi")] : [host.agentDir];

export const piSetting = (host: Host, trusted: boolean, key: string): string | undefined =>
  piBases(host, trusted)
    .map((base) => textOf(readObject(host, join(base, "settings.json"))[key]))
    .findLast((value) => value !== undefined);

/** Whether Pi would start here with the project trusted, and without asking. */
export function isProjectTrusted(host: Host): boolean {
  const where = { agentDir: host.agentDir, cwd: host.project.absolute };
  if (isTrusted(where)) return true;
  if (piSetting(host, false, "defaultProjectTrust") !== "always") return false;
  const answers = readObject(host, join(host.agentDir, "trust.json"));
  return isTrusted({ ...where, piTrusts: upwards(host.project.real).every((folder) => answers[folder] !== false) });
}

/** The package of the `pi` command, if that is on `PATH`. */
export function piFolder(host: Host): string | undefined {
  const { disk } = host;
  const command = searchPath(host)
    .map((folder) => join(folder, "pi"))
    .find((path) => disk.kind(path));
  const real = command && disk.real(command);
  return real ? upwards(dirname(real)).find((folder) => basename(folder) === "pi-coding-agent") : undefined;
}

/** The skills in Pi's standard folders. Those of packages are known only inside Pi. */
export function skillsOf(host: Host, trusted: boolean): Host["skills"] {
  const { disk, home, project } = host;
  function skillsIn(folder: string, depth: number): Host["skills"] {
    const text = disk.read(join(folder, "SKILL.md"));
    if (text !== undefined) return [{ name: /^name:\s*["']?([\w-]+)/m.exec(text)?.[1] ?? basename(folder), folder }];
    const inner = depth < MAX_SKILL_DEPTH ? disk.list(folder) : [];
    return inner
      .filter(({ name, kind }) => kind !== "file" && !/^(\.|node_modules$)/.test(name))
      .flatMap(({ name }) => skillsIn(join(folder, name), depth + 1));
  }
  const shared = (trusted ? [home, project] : [home]).map(({ absolute }) => join(absolute, ".agents"));
  return [...piBases(host, trusted), ...shared]
    .map((base) => join(base, "skills"))
    .filter((folder) => disk.kind(folder))
    .flatMap((folder) => skillsIn(folder, 0));
}
