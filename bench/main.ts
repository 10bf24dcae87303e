// `npm run bench [part…]`: times the gate beside @gotgenes/pi-permission-system, and prints Markdown.

import { mkdirSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { cpus, homedir, loadavg, release, totalmem, type } from "node:os";
import { join } from "node:path";
import { calls, dialog, grep, service } from "./calls.ts";
import { cli } from "./cli.ts";
import { type Figures, table } from "./measure.ts";
import { forwarding, memory, start } from "./processes.ts";
import { sandbox, sweeps } from "./trees.ts";
import { reseed } from "./workload.ts";

/** A part runs at scale 1 and at scale 10. It gives its figures, or why it cannot run here. */
const PARTS: Record<string, [title: string, sizes: string, run: (scale: number) => Promise<Figures | string>]> = {
  calls: [
    "Tool calls",
    "40 rules, 10 approvals, one command line; at 10×, ten times each. Net of an empty extension.",
    calls,
  ],
  start: ["Start-up", "40 rules, then 400. Fresh processes with warm code caches, net of an empty extension.", start],
  service: ["Service API", "Sizes as for tool calls.", service],
  dialog: ["Dialog", "A command of 3 parts, then 30.", dialog],
  grep: ["The grep filter", "50 lines and 40 rules; at 10×, ten times each.", grep],
  forwarding: [
    "Forwarding",
    "A subagent's call, asked in another process. 40 rules, one command line; at 10×, ten times each.",
    forwarding,
  ],
  sweeps: ["Sweeps", "10,000 files, then 100,000, half of them in `node_modules`.", sweeps],
  sandbox: ["Sandbox", "2,000 files, then 20,000.", sandbox],
  cli: [
    "Command line",
    "40 rules, 10 approvals, 100 test rows, 2,000 log lines, 100 MB of sessions; at 10×, ten times each.",
    cli,
  ],
  memory: ["Memory", "After 10,000 calls, then 100,000.", memory],
};

/** Moves the home and temp folders to one that goes at exit. It is not in the temp folder, which the gate treats as scratch. */
function isolate(): void {
  mkdirSync(join(homedir(), ".cache"), { recursive: true });
  const root = mkdtempSync(join(homedir(), ".cache/tollgate-bench-"));
  process.on("exit", () => rmSync(root, { recursive: true, force: true }));
  for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => process.exit(1));
  for (const name of Object.keys(process.env)) if (name.startsWith("PI_")) delete process.env[name];
  const [HOME, TMPDIR] = [join(root, "home"), join(root, "tmp")];
  for (const folder of [HOME, TMPDIR]) mkdirSync(folder);
  Object.assign(process.env, { HOME, TMPDIR, PI_OFFLINE: "1" });
}

function machine(): string {
  const packages = ["", "node_modules/@gotgenes/pi-permission-system", "node_modules/@earendil-works/pi-coding-agent"]
    .map((folder) => JSON.parse(readFileSync(join(import.meta.dirname, "..", folder, "package.json"), "utf8")))
    .map(({ name, version }) => `${name} ${version}`);
  const hardware = `${cpus().length} × ${cpus()[0].model}, ${Math.round(totalmem() / 2 ** 30)} GiB`;
  return `${hardware}, ${type()} ${release()}, load ${loadavg()[0].toFixed(1)}.\nNode ${process.version}, ${packages.join(", ")}.`;
}

async function report(name: string): Promise<string> {
  const [, sizes, run] = PARTS[name];
  reseed();
  const usual = await run(1);
  return typeof usual === "string" ? `Skipped: ${usual}` : `${sizes}\n\n${table(usual, (await run(10)) as Figures)}`;
}

const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(PARTS);
const unknown = names.find((name) => !Object.hasOwn(PARTS, name));
if (unknown !== undefined) {
  console.error(`There is no part "${unknown}". The parts: ${Object.keys(PARTS).join(", ")}.`);
  process.exit(1);
}
isolate();
console.log(machine());
for (const name of names) {
  const text = await report(name).catch((error) => {
    process.exitCode = 1;
    return `Failed: ${error.stack}`;
  });
  console.log(`\n### ${PARTS[name][0]}\n\n${text}`);
}
