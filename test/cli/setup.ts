import { spawnSync } from "node:child_process";
import { dirname, join } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { onTestFinished, vi } from "vitest";
import { main } from "../../src/cli/main.ts";
import { layOut } from "../support/cases.ts";
import { PACKAGE } from "../support/pi.ts";

export const BIN = join(PACKAGE, "bin/tollgate.cjs");

/** Makes this process see a laid-out home and project until the test ends. */
export function enter({ cwd, home, agentDir }) {
  const before = process.cwd();
  vi.stubEnv("HOME", home);
  vi.stubEnv("PI_CODING_AGENT_DIR", agentDir);
  vi.stubEnv("PI_CODING_AGENT_SESSION_DIR", undefined);
  process.chdir(cwd);
  onTestFinished(() => {
    process.chdir(before);
    vi.unstubAllEnvs();
  });
}

/** Runs the command in this process. */
export async function tollgate(...args) {
  const written = { out: "", err: "" };
  const into = (stream) => (text) => {
    written[stream] += stripVTControlCharacters(text) === text ? text : `<styled>${text}`;
    return true;
  };
  const spies = [
    vi.spyOn(process.stdout, "write").mockImplementation(into("out")),
    vi.spyOn(console, "error").mockImplementation((text) => into("err")(`${text}\n`)),
  ];
  vi.stubEnv("NO_COLOR", "1");
  vi.stubEnv("FORCE_COLOR", undefined);
  try {
    const code = await main(args, PACKAGE);
    return { code, ...written, json: () => JSON.parse(written.out) };
  } finally {
    process.exitCode = undefined;
    for (const spy of spies) spy.mockRestore();
  }
}

/** A home and a project for one test. `files` start at the folder that holds both. */
export function machine(permission?, files = {}) {
  const configText = permission && JSON.stringify({ permission }, null, 2);
  const place = layOut({ policy: {}, configText, files });
  enter(place);
  return place;
}

export const envOf = ({ home, agentDir }) => ({
  PATH: `${dirname(process.execPath)}:/usr/bin:/bin`,
  HOME: home,
  PI_CODING_AGENT_DIR: agentDir,
});

/** Runs the real executable. */
export const spawned = (place, args, { bin = BIN, input = "" } = {}) =>
  spawnSync(bin, args, { cwd: place.cwd, env: envOf(place), encoding: "utf8", input });
