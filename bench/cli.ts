// Each `tollgate` command in a fresh process, on files that are generated here.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { appendFileSync, globSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { withGates } from "./gate.ts";
import { type Figures, interleaved, settled } from "./measure.ts";
import * as work from "./workload.ts";

const { code, nextCall, random, times, write } = work;
const BIN = join(import.meta.dirname, "../bin/tollgate.cjs");
const PROJECTS = 8;
const CALLS_PER_SESSION = 300;
const REPORTER = 'process.on("exit", () => require("fs").writeSync(3, String(process.resourceUsage().maxRSS)));';

function node(agentDir: string, args: string[], expected: RegExp) {
  const reporter = write(join(agentDir, "peak.cjs"), REPORTER);
  const env = { ...process.env, PI_CODING_AGENT_DIR: agentDir };
  const options = { cwd: work.project(), env, encoding: "utf8", stdio: ["ignore", "pipe", "pipe", "pipe"] };
  const start = performance.now();
  const { stdout, stderr, status, output } = spawnSync(process.execPath, ["-r", reporter, ...args], options);
  const micros = (performance.now() - start) * 1000;
  assert(status === 0 && expected.test(stdout), `${args.join(" ")} gave ${status}: ${stdout}${stderr}`);
  return { micros, stdout, megabytes: (Number(output[3]) * 1024) / 1e6 };
}

function sessionText(index: number): string {
  const timestamp = "2026-01-01T00:00:00.000Z";
  const usage = { input: 1200, output: 300, cacheRead: 50_000, totalTokens: 51_500, cost: { total: 0.02 } };
  const entry = (message: object) => ({ type: "message", id: `${random(1e8)}`, parentId: null, timestamp, message });
  const turns = times(CALLS_PER_SESSION, () => {
    const { tool, input } = nextCall(1).call;
    const call = { type: "toolCall", id: `call_${random(1e9)}`, name: tool, arguments: input };
    const content = [{ type: "text", text: code(random(6000)) }];
    return [
      entry({ role: "assistant", content: [{ type: "thinking", thinking: code(random(1000)) }, call], usage }),
      entry({ role: "toolResult", toolCallId: call.id, toolName: tool, content, isError: false }),
    ];
  });
  const cwd = work.project(undefined, `project-${index % PROJECTS}`);
  const header = { type: "session", version: 3, id: `${index}`, timestamp, cwd };
  return [header, ...turns.flat()].map((line) => `${JSON.stringify(line)}\n`).join("");
}

function suggest(agentDir: string, scale: number): Figures {
  let [sessions, bytes] = [0, 0];
  for (; bytes < 100e6 * scale; sessions++) {
    const text = sessionText(sessions);
    write(join(agentDir, `sessions/project-${sessions % PROJECTS}/${sessions}.jsonl`), text);
    bytes += text.length;
  }
  const { micros, stdout, megabytes } = node(agentDir, [BIN, "suggest", "--json"], /npm test/);
  rmSync(join(agentDir, "sessions"), { recursive: true });
  const { allow, ask, deny } = JSON.parse(stdout).verdicts;
  assert.deepEqual([allow + ask, deny], [sessions * CALLS_PER_SESSION, 0]);
  return {
    "`suggest`": { ours: micros },
    "`suggest`, rate": { ours: bytes / micros, unit: "MB/s" },
    "`suggest`, peak memory": { ours: megabytes, unit: "MB" },
  };
}

/** An agent folder with a config, saved approvals and a log that the gate itself has written. */
async function usedAgentDir(scale: number): Promise<string> {
  const agentDir = work.freshFolder();
  await withGates([["ours", work.allowlist(scale), { agentDir }]], async ([gate]) => {
    for (let index = 0; index < 100; index++) await gate.time(work.KINDS["shell, asked"].make(1), "ask");
  });
  const [log] = globSync(join(agentDir, "**/*.jsonl"));
  const lines = readFileSync(log, "utf8").split(/(?<=\n)/);
  appendFileSync(log, times(2000 * scale - lines.length, (index) => lines[index % lines.length]).join(""));
  write(join(agentDir, "extensions/pi-tollgate/approvals.json"), work.savedApprovals(10 * scale));
  return agentDir;
}

export async function cli(scale: number): Promise<Figures> {
  const agentDir = await usedAgentDir(scale);
  const rows = { allow: [], ask: [] };
  for (const { verdict, call } of times(100 * scale, () => nextCall(1))) rows[verdict].push(call);
  const { command } = work.KINDS["shell, allowed"].make(scale).input;
  const runs = Object.entries({
    "node -e 0": [["-e", "0"], /^$/],
    explain: [[BIN, "explain", command], /allow/i],
    doctor: [[BIN, "doctor"], /config\.json/],
    "init --print": [[BIN, "init", "--print"], /"permission"/],
    test: [[BIN, "test", write(join(agentDir, "table.json"), rows)], new RegExp(`^${100 * scale} passed`)],
    approvals: [[BIN, "approvals"], new RegExp(`job-${10 * scale - 1}`)],
    log: [[BIN, "log"], /npm install/],
    "log --summary": [[BIN, "log", "--summary"], /bash/],
  });
  const samples = await interleaved(runs, 25, async ([, [args, expected]]) => node(agentDir, args, expected).micros);
  const figures = Object.fromEntries(runs.map(([name], index) => [`\`${name}\``, { ours: settled(samples[index]) }]));
  return { ...figures, ...suggest(agentDir, scale) };
}
