// What a session pays as it goes: verdicts, the service API, the dialog and the grep filter.

import assert from "node:assert/strict";
import { type Gate, openGate, withGates } from "./gate.ts";
import { type Figures, interleaved, quantile, settled, timed } from "./measure.ts";
import { AUTO, allowlist, bash, KINDS, nextCall, source, times } from "./workload.ts";

export function calls(scale: number): Promise<Figures> {
  const rules = allowlist(scale);
  const sides = [
    ["ours", rules],
    ["peer", rules],
    ["ours", AUTO],
    ["empty", {}],
  ] satisfies Parameters<typeof openGate>[];
  return withGates(sides, async (gates) => {
    for (const gate of gates) await gate.approve(10 * scale);
    for (const gate of gates.slice(0, 2)) await gate.time({ tool: "read", input: { path: ".env" } }, "deny");
    // The peer is too slow at ten times the size for as many calls.
    const [warmUp, measured] = scale === 1 ? [1000, 4000] : [50, 600];
    const work = times(warmUp + measured, () => nextCall(scale));
    const samples = await interleaved(gates, work.length, (gate, at) => gate.time(work[at].call, work[at].verdict));
    const [listed, automatic]: Figures[] = [{}, {}];
    for (const kind of Object.keys(KINDS)) {
      const ofKind = samples.map((each) => each.filter((_, at) => at >= warmUp && work[at].kind === kind));
      for (const percent of [50, 99]) {
        // Pi's usual share is taken off. Its own p99 falls on other calls than ours.
        const [ours, peer, auto] = ofKind.map((each) => quantile(each, percent / 100) - quantile(ofKind[3]));
        listed[`${kind}, p${percent}`] = { ours, peer };
        automatic[`\`auto\`: ${kind}, p${percent}`] = { ours: auto };
      }
    }
    return { ...listed, ...automatic };
  });
}

const BATCH = 20;

export async function service(scale: number): Promise<Figures> {
  const questions = {
    "`checkPermission`, command": [
      () => KINDS["shell, allowed"].make(scale).input.command,
      (api, text) => api.checkPermission("bash", text).state,
    ],
    "`checkPermission`, path": [source, (api, path) => api.checkPermission("path", path).state],
    "`getToolPermission`": [() => "read", (api, tool) => api.getToolPermission(tool)],
  };
  const sides = [];
  for (const side of ["ours", "peer"] as const) {
    const gate = await openGate(side, allowlist(scale));
    await gate.approve(10 * scale);
    const api = globalThis[Symbol.for("@gotgenes/pi-permission-system:service")];
    assert.equal(api.checkPermission("bash", "git push --force origin").state, "deny");
    sides.push({ gate, api });
  }
  const figures: Figures = {};
  for (const [name, [make, ask]] of Object.entries(questions)) {
    const batches = times(scale === 1 ? 100 : 10, () => times(BATCH, make));
    const samples = await interleaved(sides, batches.length, async ({ gate, api }, round) => {
      gate.enter();
      const { micros, result } = await timed(() => batches[round].map((value) => ask(api, value)));
      assert.deepEqual(new Set(result), new Set(["allow"]), `${gate.side}: ${name}`);
      return micros / BATCH;
    });
    figures[name] = { ours: settled(samples[0]), peer: settled(samples[1]) };
  }
  for (const { gate } of sides) await gate.close();
  return figures;
}

/** Raises the terminal dialog, and gives its component and the way to refuse it. */
async function openDialog(side: "ours" | "peer", command: string) {
  const shown = Promise.withResolvers<{ render(width: number): string[]; invalidate(): void }>();
  const screen = { terminal: { rows: 50, columns: 100, write() {} }, requestRender() {} };
  const custom = (create) => new Promise((done) => shown.resolve(create(screen, gate.ui.theme, {}, done)));
  const gate: Gate = await openGate(side, allowlist(1), { mode: "tui", ui: { custom } });
  const refused = gate.time(bash(command), "deny");
  const component = await Promise.race([shown.promise, refused.then(() => assert.fail(`${side} showed no dialog.`))]);
  async function close() {
    component.handleInput("\x1b");
    await gate.close();
    await refused;
  }
  return { component, close };
}

export async function dialog(scale: number): Promise<Figures> {
  const command = times(3 * scale, (index) => `npm install package-${index} --save-exact`).join(" && ");
  const dialogs = [await openDialog("ours", command), await openDialog("peer", command)];
  const figures: Figures = {};
  for (const [name, widths] of Object.entries({ redraw: [100], "redraw after a resize": [100, 90] })) {
    const samples = await interleaved(dialogs, 500, async ({ component }, round) => {
      const { micros, result } = await timed(() => component.render(widths[round % widths.length]));
      assert.match(result.join("\n"), /package-0/);
      return micros;
    });
    figures[name] = { ours: settled(samples[0]), peer: settled(samples[1]) };
  }
  for (const { close } of dialogs) await close();
  return figures;
}

export function grep(scale: number): Promise<Figures> {
  const rules = allowlist(scale);
  return withGates(
    [
      ["ours", rules],
      ["empty", {}],
    ],
    async (gates) => {
      const figures: Figures = {};
      for (const [name, secret] of Object.entries({
        "nothing to remove": [],
        "a line to remove": [".env:1: TOKEN=hidden"],
      })) {
        const samples = await interleaved(gates, 50, async ({ side, session, enter }, round) => {
          const lines = times(50 * scale, (index) => `${source()}:${index + 1}: const value = compute(${round});`);
          const text = [...lines, ...secret].join("\n");
          const call = { toolName: "grep", toolCallId: `grep-${round}`, input: { pattern: "value|TOKEN" } };
          const event = { type: "tool_result", ...call, content: [{ type: "text", text }], isError: false };
          enter();
          const { micros, result } = await timed(() => session.extensionRunner.emitToolResult(event));
          const shown = result?.content[0].text ?? text;
          assert(side === "empty" || (shown.startsWith(lines.join("\n")) && !shown.includes("hidden")), shown);
          return micros;
        });
        figures[name] = { ours: settled(samples[0]) - settled(samples[1]) };
      }
      return figures;
    },
  );
}
