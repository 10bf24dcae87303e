import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { onTestFinished, vi } from "vitest";
import { openConfig } from "../../src/config/load.ts";
import { describeMistake } from "../../src/config/mistakes.ts";

export const GLOBAL = "agent/extensions/pi-tollgate/config.json";
export const PEER_GLOBAL = "agent/extensions/pi-permission-system/config.json";
export const PROJECT = "project/.pi/extensions/pi-tollgate/config.json";
export const PEER_PROJECT = "project/.pi/extensions/pi-permission-system/config.json";

/** A throwaway machine with these files. Anything but text and bytes is written as JSON. */
export function setup(files = {}, where = {}) {
  const root = realpathSync(mkdtempSync(join(tmpdir(), "tollgate-config-")));
  const at = (path) => join(root, path);
  const write = (path, content) => {
    mkdirSync(dirname(at(path)), { recursive: true });
    writeFileSync(
      at(path),
      typeof content === "string" || Buffer.isBuffer(content) ? content : JSON.stringify(content),
    );
  };
  vi.stubEnv("HOME", at("home"));
  onTestFinished(() => {
    vi.unstubAllEnvs();
    rmSync(root, { recursive: true });
  });
  mkdirSync(at("project"));
  for (const [path, content] of Object.entries(files)) write(path, content);
  const place = { agentDir: at("agent"), cwd: at("project"), trusted: true, ...where };
  return { at, write, place, current: openConfig(place).current };
}

export const load = (content) => setup({ [GLOBAL]: content }).current();

export const rulesOf = (policy) => policy.rules.map((rule) => `${rule.surface} | ${rule.pattern} | ${rule.action}`);

/** The rules that come after the built-in fallback. */
export const written = ({ policy }) => rulesOf(policy).slice(1);

export const told = ({ mistakes }) => mistakes.map(describeMistake).join("\n");
