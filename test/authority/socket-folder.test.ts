import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readdirSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { listen } from "../../src/authority/socket.ts";

const KILLED = `import { listen } from ${JSON.stringify(import.meta.resolve("../../src/authority/socket.ts"))};
console.log(listen(() => {}, console.error));
setTimeout(() => process.kill(process.pid, "SIGKILL"), 50);`;

test("the next process removes a killed one's folder, and nothing else", async () => {
  // Short enough for a socket's path, wherever the test runs.
  const temp = mkdtempSync(join(tmpdir().length < 40 ? tmpdir() : "/tmp", "t-"));
  onTestFinished(() => rmSync(temp, { recursive: true }));
  vi.stubEnv("TMPDIR", temp);
  onTestFinished(() => void vi.unstubAllEnvs());
  const killed = basename(String(spawnSync(process.execPath, ["--input-type=module", "-e", KILLED]).stdout).trim());
  expect(readdirSync(join(temp, killed))).toEqual(["socket"]);

  const [, , space, pid] = killed.split("-");
  const running = `pi-tollgate-${space}-${process.pid}-aaaaaa`;
  const inContainer = `pi-tollgate-1-${pid}-aaaaaa`;
  const link = `pi-tollgate-${space}-${pid}-aaaaaa`;
  for (const name of [running, inContainer]) mkdirSync(join(temp, name));
  writeFileSync(join(temp, running, "socket"), "");
  symlinkSync(running, join(temp, link));

  const own = basename(listen(vi.fn(), expect.unreachable));
  await vi.waitUntil(() => !readdirSync(temp).includes(killed), 5000);
  expect(readdirSync(temp).sort()).toEqual([own, running, inContainer, link].sort());
  expect(readdirSync(join(temp, running))).toEqual(["socket"]);
});
