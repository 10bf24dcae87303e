// Measures the `tollgate` command on input that it generates: `npm run build && node bench/cli.ts [megabytes]`.

import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { cpus, homedir } from "node:os";
import { dirname, join } from "node:path";

const BIN = join(import.meta.dirname, "../bin/tollgate.cjs");
const MEGABYTES = Number(process.argv[2] ?? 1000);
const STARTS = 41;
const PROJECTS = 8;
const FILES = 200;
const CALLS_PER_SESSION = 300;

// Not under the temp folder, which the gate treats as scratch space.
mkdirSync(join(homedir(), ".cache"), { recursive: true });
const root = mkdtempSync(join(homedir(), ".cache/tollgate-bench-"));
const agentDir = join(root, "home/.pi/agent");
const projectAt = (index: number) => join(root, `project-${index % PROJECTS}`);

function write(path: string, text: string): string {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
  return path;
}

const usageFile = join(root, "usage.json");
const reporter = write(
  join(root, "usage.cjs"),
  `process.on("exit", () => require("fs").writeFileSync(${JSON.stringify(usageFile)}, JSON.stringify(process.resourceUsage())));`,
);

function measure(...args: string[]) {
  const env = { PATH: process.env.PATH, HOME: join(root, "home") };
  const start = performance.now();
  const { stdout, stderr, status } = spawnSync(process.execPath, ["-r", reporter, ...args], { cwd: projectAt(0), env });
  const wall = performance.now() - start;
  if (status !== 0 && status !== 2) throw new Error(`${args.join(" ")} failed: ${stderr}`);
  const { userCPUTime, systemCPUTime, maxRSS } = JSON.parse(readFileSync(usageFile, "utf8"));
  return { wall, cpu: (userCPUTime + systemCPUTime) / 1000, megabytes: (maxRSS * 1024) / 1e6, stdout: String(stdout) };
}

let seed = 1;
function random(below: number): number {
  seed = (seed * 48_271) % 2_147_483_647;
  return seed % below;
}

const source = () => `src/part-${random(10)}/file-${random(FILES / 10)}.ts`;
const text = (length: number) => 'const value = compute("input", 42);\n'.repeat(length / 36);
const bash = (command: string) => ({ name: "bash", arguments: { command } });

/** Half of the calls are commands, and more than half of those never repeat. */
const CALLS = [
  () => ({ name: "read", arguments: { path: source(), offset: random(500) } }),
  () => ({ name: "read", arguments: { path: source() } }),
  () => ({ name: "read", arguments: { path: source() } }),
  () => ({ name: "edit", arguments: { path: source(), edits: [{ oldText: text(300), newText: text(random(900)) }] } }),
  () => ({ name: "write", arguments: { path: source(), content: text(random(4000)) } }),
  () => bash(["git status", "git diff --stat", "npm run build", "npm test 2>&1 | tail -30"][random(4)] as string),
  () => bash(`sed -n '${random(500)},${500 + random(500)}p' ${source()}`),
  () => bash(`grep -rn "name${random(1e6)}" src --include='*.ts' | head -20`),
  () => bash(`npm test -- ${source()}`),
  () => bash(`git add ${source()} && git commit -m "Fix fault ${random(1e6)}"`),
];

function sessionText(index: number): string {
  const timestamp = "2026-01-01T00:00:00.000Z";
  const usage = {
    input: 1200,
    output: 300,
    cacheRead: 50_000,
    cacheWrite: 0,
    totalTokens: 51_500,
    cost: { total: 0.02 },
  };
  const entry = (message: object) => ({
    type: "message",
    id: `${random(1e8)}`,
    parentId: `${random(1e8)}`,
    timestamp,
    message,
  });
  const turns = Array.from({ length: CALLS_PER_SESSION }, () => {
    const call = { type: "toolCall", id: `call_${random(1e9)}`, ...CALLS[random(CALLS.length)]?.() };
    const output = [{ type: "text", text: text(random(6000)) }];
    return [
      entry({ role: "assistant", content: [{ type: "thinking", thinking: text(random(1000)) }, call], usage }),
      entry({ role: "toolResult", toolCallId: call.id, toolName: call.name, content: output, isError: false }),
    ];
  });
  const header = { type: "session", version: 3, id: `${index}`, timestamp, cwd: projectAt(index) };
  return [header, ...turns.flat()].map((line) => `${JSON.stringify(line)}\n`).join("");
}

function benchExplain(): void {
  const command = "git status && npm test 2>&1 | tail -20";
  const runs = Array.from({ length: STARTS }, () => [measure("-e", "0"), measure(BIN, "explain", command)] as const);
  for (const clock of ["wall", "cpu"] as const) {
    const median = (side: 0 | 1) => runs.map((run) => run[side][clock]).sort((a, b) => a - b)[STARTS >> 1] as number;
    const [node, explain, goal] = [median(0), median(1), 1.5 * median(0) + 30].map((time) => time.toFixed(0));
    console.log(
      `explain, ${clock} time: ${explain} ms; node -e 0: ${node} ms; goal: ${goal} ms (medians of ${STARTS})`,
    );
  }
}

function benchSuggest(): void {
  for (let index = 0, bytes = 0; bytes < MEGABYTES * 1e6; index++) {
    const session = sessionText(index);
    write(join(agentDir, `sessions/project-${index % PROJECTS}/${index}.jsonl`), session);
    bytes += session.length;
  }
  const { wall, cpu, megabytes, stdout } = measure(BIN, "suggest", "--json");
  const { bytes, verdicts, rules } = JSON.parse(stdout);
  const rate = (time: number) => `${(bytes / 1000 / time).toFixed(0)} MB/s`;
  console.log(
    `suggest: ${(bytes / 1e6).toFixed(0)} MB, ${verdicts.allow + verdicts.ask + verdicts.deny} calls, ${rules.length} rules proposed`,
  );
  console.log(`suggest: ${rate(wall)} by wall time, ${rate(cpu)} by CPU time; peak memory ${megabytes.toFixed(0)} MB`);
}

try {
  const permission = { "*": "auto", bash: { "git push --force *": "deny" }, path: { "*.env": "deny" } };
  write(join(agentDir, "extensions/pi-tollgate/config.json"), JSON.stringify({ permission }));
  for (let index = 0; index < PROJECTS; index++) {
    write(join(projectAt(index), ".git/HEAD"), "ref: refs/heads/main\n");
    for (let file = 0; file < FILES; file++)
      write(join(projectAt(index), `src/part-${file % 10}/file-${Math.floor(file / 10)}.ts`), "");
  }
  console.log(`${cpus().length} × ${cpus()[0]?.model}, Node ${process.version}`);
  benchExplain();
  benchSuggest();
} finally {
  rmSync(root, { recursive: true, force: true });
}
