// Starts real Pi with the gate and an offline scripted model, in a project that is removed afterwards.

import { spawnSync } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";

const here = (path: string) => join(import.meta.dirname, path);

// Not under the temp folder, which the gate treats as scratch space.
const cache = join(homedir(), ".cache");
mkdirSync(cache, { recursive: true });
const home = mkdtempSync(join(cache, "tollgate-demo-"));
const project = join(home, "project");
const agentDir = join(home, ".pi/agent");

try {
  mkdirSync(join(project, "build"), { recursive: true });
  writeFileSync(join(project, "notes.txt"), "TODO: remove the old build folder\n");
  writeFileSync(join(project, ".env"), "API_TOKEN=not-a-real-token\n");
  cpSync(here("config.json"), join(agentDir, "extensions/pi-tollgate/config.json"));
  writeFileSync(join(agentDir, "settings.json"), JSON.stringify({ quietStartup: true }));

  const extensions = ["-e", here(".."), "-e", here("../test/support/scripted-model.ts")];
  const args = [
    ...extensions,
    "--model",
    "scripted/model",
    "--no-session",
    ...process.argv.slice(2),
    "Tidy up this project.",
  ];
  const pi = spawnSync(process.execPath, [here("../node_modules/.bin/pi"), ...args], {
    cwd: project,
    stdio: "inherit",
    env: {
      ...process.env,
      HOME: home,
      PI_CODING_AGENT_DIR: agentDir,
      PI_OFFLINE: "1",
      SCRIPTED_TURNS: here("turns.json"),
    },
  });
  process.exitCode = pi.status ?? 1;
} finally {
  rmSync(home, { recursive: true, force: true });
}
