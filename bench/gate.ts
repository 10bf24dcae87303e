// Loads an extension with Pi's own loader, and sends calls through Pi's own pipeline. The model and the UI are stand-ins.

import assert from "node:assert/strict";
import { join } from "node:path";
import { fauxAssistantMessage, fauxProvider } from "@earendil-works/pi-ai";
import * as pi from "@earendil-works/pi-coding-agent";
import { timed } from "./measure.ts";
import { bash, type Call, freshFolder, project, write } from "./workload.ts";

const PACKAGE = join(import.meta.dirname, "..");
const CONFIG_FOLDERS = { ours: "pi-tollgate", peer: "pi-permission-system", empty: "empty" };
export type Side = keyof typeof CONFIG_FOLDERS;
export type Gate = Awaited<ReturnType<typeof openGate>>;
type Options = { cwd?: string; agentDir?: string; mode?: "rpc" | "tui" | "print"; settings?: object; ui?: object };

function entryOf(side: Side, agentDir: string): string {
  if (side === "empty")
    return write(join(agentDir, "empty.js"), 'export default (pi) => pi.on("tool_call", () => {});');
  return side === "ours" ? PACKAGE : join(PACKAGE, "node_modules/@gotgenes/pi-permission-system");
}

async function createSession(entry: string, cwd: string, agentDir: string) {
  pi.initTheme();
  const settingsManager = pi.SettingsManager.create(cwd, agentDir, { projectTrusted: true });
  const common = { cwd, agentDir, settingsManager };
  const resourceLoader = new pi.DefaultResourceLoader({ ...common, additionalExtensionPaths: [entry] });
  await resourceLoader.reload();
  assert.deepEqual(resourceLoader.getExtensions().errors, []);
  const model = fauxProvider();
  const authPath = join(agentDir, "auth.json");
  const modelRuntime = await pi.ModelRuntime.create({ authPath, modelsPath: null, refreshOnCreate: false });
  modelRuntime.registerNativeProvider(model.provider);
  const sessionManager = pi.SessionManager.inMemory(cwd);
  const parts = { resourceLoader, modelRuntime, sessionManager, model: model.getModel(), tools: ["+grep"] };
  const { session } = await pi.createAgentSession({ ...common, ...parts });
  return { session, model, modelRuntime };
}

/** Holds the model's reply back, so that calls are judged during a run, as in real use. Gives the way to end it. */
async function startRun(session: pi.AgentSession, model: ReturnType<typeof fauxProvider>) {
  const [reached, reply] = [Promise.withResolvers<void>(), Promise.withResolvers()];
  model.setResponses([
    () => {
      reached.resolve();
      return reply.promise;
    },
  ]);
  const run = session.prompt("go");
  await Promise.race([reached.promise, run.then(() => assert.fail("The run did not reach the model."))]);
  return () => {
    reply.resolve(fauxAssistantMessage("done"));
    return run;
  };
}

export async function openGate(side: Side, permission: object, options: Options = {}) {
  const { cwd = project(), agentDir = freshFolder(), mode = "rpc" } = options;
  write(join(agentDir, "extensions", CONFIG_FOLDERS[side], "config.json"), { permission, ...options.settings });
  // Several gates share this process, and each finds its files through this variable.
  const enter = () => Object.assign(process.env, { PI_CODING_AGENT_DIR: agentDir });
  enter();
  const { session, model, modelRuntime } = await createSession(entryOf(side, agentDir), cwd, agentDir);
  const seen = { calls: 0, dialogs: 0, notices: [] as string[] };
  let choice = 0;
  const ui = {
    ...session.extensionRunner.getUIContext(),
    notify: (message: string) => void seen.notices.push(message),
    async select(_title: string, labels: string[]) {
      seen.dialogs++;
      return labels[choice];
    },
    ...options.ui,
  };
  const onError = ({ error }) => assert.fail(`${side}: ${error}`);
  await session.bindExtensions({ mode, uiContext: mode === "print" ? undefined : ui, onError });
  const endRun = await startRun(session, model);

  /** Gives the microseconds until the verdict, which must be the expected one. A dialog is answered with yes at once. */
  async function time({ tool, input }: Call, expected: "allow" | "ask" | "deny"): Promise<number> {
    enter();
    const { dialogs } = seen;
    const toolCall = { type: "toolCall", id: `call-${++seen.calls}`, name: tool, arguments: input };
    const assistantMessage = { role: "assistant", content: [toolCall] };
    const event = { toolCall, args: input, assistantMessage, context: session.agent.state };
    const { micros, result } = await timed(() => session.agent.beforeToolCall(event));
    const verdict = result?.block ? "deny" : seen.dialogs > dialogs ? "ask" : "allow";
    if (verdict !== (side === "empty" ? "allow" : expected))
      assert.fail(`${side}: ${verdict}, not ${expected}, for ${JSON.stringify(input)}. ${result?.reason ?? ""}`);
    return micros;
  }

  /** Approves this many programs for the session, through the dialog's second option. */
  async function approve(count: number): Promise<void> {
    choice = 1;
    for (let index = 0; index < count; index++) await time(bash(`job-${index} run`), "ask");
    choice = 0;
    await time(bash("job-0 run"), "allow");
  }

  async function close(): Promise<void> {
    enter();
    await endRun();
    await session.extensionRunner.emit({ type: "session_shutdown", reason: "quit" });
    session.dispose();
    await modelRuntime.dispose();
  }

  return { side, session, seen, ui, enter, time, approve, close };
}

/** Opens the gates in order, and closes them after the work. */
export async function withGates<Result>(
  wanted: Parameters<typeof openGate>[],
  work: (gates: Gate[]) => Promise<Result>,
): Promise<Result> {
  const gates: Gate[] = [];
  try {
    for (const each of wanted) gates.push(await openGate(...each));
    return await work(gates);
  } finally {
    for (const gate of gates.reverse()) await gate.close();
  }
}
