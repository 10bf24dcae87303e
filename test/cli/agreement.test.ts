// `tollgate explain` beside the extension, which runs here in a real Pi session.

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import * as agent from "@earendil-works/pi-coding-agent";
import { expect, onTestFinished, test } from "vitest";
import { openApprovals } from "../../src/authority/approvals.ts";
import extension from "../../src/pi/extension.ts";
import { CASES, layOut } from "../support/cases.ts";
import { PACKAGE } from "../support/pi.ts";
import { enter, spawned, tollgate } from "./setup.ts";

const EXIT_CODES = { allow: 0, ask: 2, deny: 3 };
const PI_HOST = {
  entry: join(PACKAGE, "src/index.ts"),
  root: PACKAGE,
  tui: () => import("@earendil-works/pi-tui"),
  agent: async () => agent,
};

/** Trust and approvals are saved, since a command outside Pi can know of no others. */
async function prepare(row) {
  const place = layOut(row);
  const { agentDir, cwd } = place;
  enter(place);
  writeFileSync(join(agentDir, "trust.json"), JSON.stringify({ [cwd]: row.trusted ?? true }));
  const grants = (row.granted ?? []).flatMap((call) => place.judge(call, { grants: undefined }).grants);
  await openApprovals(agentDir, expect.unreachable).save(grants, cwd);
  const input = place.withRoot(row.input);
  return { place, input, args: ["explain", "--tool", row.tool, "--input", JSON.stringify(input), "--json"] };
}

let modelRuntime: agent.ModelRuntime | undefined;

/** What a user of the extension would see: a dialog, a refusal or neither. */
async function inPi({ cwd, agentDir }, { tool, trusted = true }, input) {
  const settingsManager = agent.SettingsManager.create(cwd, agentDir, { projectTrusted: trusted });
  const resourceLoader = new agent.DefaultResourceLoader({
    cwd,
    agentDir,
    settingsManager,
    noExtensions: true,
    extensionFactories: [(pi) => extension(pi, PI_HOST)],
  });
  await resourceLoader.reload();
  modelRuntime ??= await agent.ModelRuntime.create({
    authPath: join(agentDir, "auth.json"),
    modelsPath: null,
    refreshOnCreate: false,
  });
  const sessionManager = agent.SessionManager.inMemory(cwd);
  const { session } = await agent.createAgentSession({
    cwd,
    agentDir,
    settingsManager,
    resourceLoader,
    sessionManager,
    modelRuntime,
  });
  const runner = session.extensionRunner;
  onTestFinished(async () => {
    await runner.emit({ type: "session_shutdown", reason: "quit" });
    session.dispose();
  });
  let asked = false;
  async function select() {
    asked = true;
    return "No";
  }
  await session.bindExtensions({ mode: "rpc", uiContext: { ...runner.getUIContext(), select } });
  const result = await runner.emitToolCall({ type: "tool_call", toolName: tool, toolCallId: "1", input });
  return asked ? "ask" : result?.block ? "deny" : "allow";
}

agent.initTheme();
const named = CASES.map((row) => [`${row.tool} ${JSON.stringify(row.input).slice(0, 100)}`, row]);

test.each(named)("%s", async (_name, row) => {
  const { place, input, args } = await prepare(row);
  const { code, json } = await tollgate(...args);
  const action = await inPi(place, row, input);
  expect([json().action, code]).toEqual([action, EXIT_CODES[action]]);
});

const SAMPLE_SIZE = 12;
const sample = named.filter((_row, index) => index % Math.ceil(named.length / SAMPLE_SIZE) === 0);

test.each(sample)("through the executable: %s", async (_name, row) => {
  const { place, input, args } = await prepare(row);
  const { status, stdout } = spawned(place, args);
  const action = await inPi(place, row, input);
  expect([JSON.parse(stdout).action, status]).toEqual([action, EXIT_CODES[action]]);
});
