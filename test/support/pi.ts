// Runs the real `pi` binary with the gate and a scripted model, in folders that last for one test.
//
//   const pi = workspace({ config: { permission: { "*": "ask" } }, files: { "a.txt": "hello" } });
//   const { results } = await pi.print([bash("cat a.txt")]);
//   const { dialogs } = await pi.rpc([bash("touch b")], { answer: () => "Yes" });
//   expect(pi.exists("b")).toBe(true);

import { spawn } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import { delimiter, dirname, join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { onTestFinished } from "vitest";
import { throwawayFolder } from "./scratch.ts";
import type { Call, Turn } from "./scripted-model.ts";

export const PACKAGE = resolve(import.meta.dirname, "../..");
const PI = join(PACKAGE, "node_modules/.bin/pi");
const MODEL = join(import.meta.dirname, "scripted-model.ts");
const CONFIG = "extensions/pi-tollgate/config.json";
const DIALOG_METHODS = ["select", "confirm", "input", "editor"];

/** Text is written as it is, anything else as JSON. */
type Content = string | object;
type Dialog = { method: string; title: string; options?: string[]; message?: string };
/** An option or text, a boolean for `confirm`, or undefined to cancel. */
type Answer = string | boolean | undefined;
type RunOptions = {
  /** The gate's package folder (this checkout by default), or false for none. */
  gate?: string | false;
  /** More extensions, loaded after the gate. */
  extensions?: string[];
  /** Such as `--approve` to trust the project, or `--tools +grep`. */
  args?: string[];
  env?: Record<string, string>;
  /** Answers each dialog in RPC mode. Without it, dialogs are cancelled. */
  answer?: (dialog: Dialog) => Answer | Promise<Answer>;
};
type Run = {
  /** Tool results, in the order in which they finished. */
  results: { tool: string; isError: boolean; text: string }[];
  dialogs: Dialog[];
  notices: { level: string; message: string }[];
  /** What the model was sent, one entry per reply. Filled in when Pi exits. */
  requests: { messages: object[] }[];
  /** Every line of Pi's output, parsed. */
  events: Record<string, unknown>[];
  stderr: string;
};

export const call = (tool: string, input: Call["input"]): Call => ({ tool, input });
export const bash = (command: string): Call => call("bash", { command });

/** Call this inside a test. Relative paths, here and in the result's functions, start at the project. */
export function workspace(layout: { config?: Content; projectConfig?: Content; files?: Record<string, Content> } = {}) {
  refuseStaleBundle();
  const root = throwawayFolder();
  const project = join(root, "project");
  const home = join(root, "home");
  const agentDir = join(home, ".pi/agent");
  const configFile = join(agentDir, CONFIG);
  for (const folder of [project, agentDir]) fs.mkdirSync(folder, { recursive: true });

  const path = (name: string) => resolve(project, name);
  const exists = (name: string) => fs.existsSync(path(name));
  const read = (name: string) => fs.readFileSync(path(name), "utf8");
  /** Returns the file's absolute path. A file that starts with `#!` is executable. */
  function write(name: string, content: Content): string {
    const text = typeof content === "string" ? content : JSON.stringify(content, null, 2);
    fs.mkdirSync(dirname(path(name)), { recursive: true });
    fs.writeFileSync(path(name), text, { mode: text.startsWith("#!") ? 0o755 : 0o644 });
    return path(name);
  }

  if (layout.config !== undefined) write(configFile, layout.config);
  if (layout.projectConfig !== undefined) write(join(".pi", CONFIG), layout.projectConfig);
  for (const [name, content] of Object.entries(layout.files ?? {})) write(name, content);

  let runs = 0;
  /** How to start Pi on these turns, for a test that starts it another way, such as in tmux. */
  function command(turns: Turn[], { gate = PACKAGE, extensions = [], args = [], env }: RunOptions = {}) {
    const run = join(root, `run-${++runs}`);
    const loaded = [...(gate ? [gate] : []), ...extensions, MODEL].flatMap((extension) => ["-e", extension]);
    return {
      argv: [process.execPath, PI, ...loaded, "--model", "scripted/model", ...args],
      cwd: project,
      env: {
        PATH: [dirname(process.execPath), process.env.PATH].join(delimiter),
        LANG: "C.UTF-8",
        HOME: home,
        PI_CODING_AGENT_DIR: agentDir,
        PI_OFFLINE: "1",
        SCRIPTED_TURNS: write(join(run, "turns.json"), turns),
        SCRIPTED_REQUESTS: write(join(run, "requests.jsonl"), ""),
        ...env,
      },
    };
  }

  /** Starts Pi in RPC mode and leaves it running, for several prompts or slash commands. */
  const start = (turns: Turn[], options: RunOptions = {}) =>
    launch(command(turns, options), ["--mode", "rpc"], options.answer);

  /** Plays the turns in RPC mode, where dialogs can open. */
  async function rpc(turns: Turn[], options?: RunOptions): Promise<Run> {
    const session = start(turns, options);
    await session.prompt("go");
    return session.close();
  }

  /** Plays the turns in print mode (with JSON output), where there is no UI. */
  const print = (turns: Turn[], options?: RunOptions): Promise<Run> =>
    launch(command(turns, options), ["--mode", "json", "-p", "go"]).close();

  return { root, project, home, agentDir, configFile, path, exists, read, write, command, start, rpc, print };
}

type Command = { argv: string[]; cwd: string; env: { SCRIPTED_REQUESTS: string } };

function launch({ argv: [program, ...args], cwd, env }: Command, mode: string[], answer?: RunOptions["answer"]) {
  const child = spawn(program, [...args, ...mode], { cwd, env });
  const run: Run = { results: [], dialogs: [], notices: [], requests: [], events: [], stderr: "" };
  const exited = once(child, "close");
  onTestFinished(() => void child.kill("SIGKILL"));
  child.stderr.setEncoding("utf8").on("data", (text) => {
    run.stderr += text;
  });
  // A Pi that has died is reported by whatever waits for it.
  child.stdin.on("error", () => {});
  const send = (message: object) => void child.stdin.write(`${JSON.stringify(message)}\n`);
  const failure = () => new Error(`Pi exited with ${child.exitCode ?? child.signalCode}:\n${run.stderr}`);

  createInterface({ input: child.stdout }).on("line", async (line) => {
    const event = JSON.parse(line);
    record(run, event);
    child.emit(`pi:${event.type}`, event);
    if (!DIALOG_METHODS.includes(event.method)) return;
    send({ type: "extension_ui_response", id: event.id, ...toResponse(await answer?.(event)) });
  });

  /** Resolves with Pi's next event of this type. */
  async function next(type: string) {
    const [event] = await Promise.race([once(child, `pi:${type}`), exited.then(() => Promise.reject(failure()))]);
    return event;
  }

  /** Resolves when the agent has finished or, for an extension's slash command, when its handler has. */
  async function prompt(message: string): Promise<void> {
    send({ type: "prompt", message });
    await next(message.startsWith("/") ? "response" : "agent_settled");
  }

  async function close(): Promise<Run> {
    child.stdin.end();
    await exited;
    if (child.exitCode !== 0) throw failure();
    const requests = fs.readFileSync(env.SCRIPTED_REQUESTS, "utf8").split("\n").filter(Boolean);
    return Object.assign(run, { requests: requests.map((line) => JSON.parse(line)) });
  }

  return { run, child, send, next, prompt, close };
}

function record(run: Run, event): void {
  run.events.push(event);
  if (event.type === "tool_execution_end") {
    const text = event.result.content.map((part) => part.text ?? "").join("");
    run.results.push({ tool: event.toolName, isError: event.isError, text });
  }
  if (event.method === "notify") run.notices.push({ level: event.notifyType ?? "info", message: event.message });
  if (DIALOG_METHODS.includes(event.method)) run.dialogs.push(event);
}

function toResponse(answer: Answer) {
  if (answer === undefined) return { cancelled: true };
  return typeof answer === "boolean" ? { confirmed: answer } : { value: answer };
}

/** The entry prefers the bundle, so an old one would be tested in place of the sources. */
function refuseStaleBundle(): void {
  const changed = (file: string) => fs.statSync(join(PACKAGE, file), { throwIfNoEntry: false })?.mtimeMs ?? Infinity;
  const built = changed("dist/extension.js");
  const newer = fs.globSync("src/**/*.ts", { cwd: PACKAGE }).find((file) => changed(file) > built);
  if (newer) throw new Error(`${newer} is newer than the bundle. Run "npm run build", or delete dist.`);
}
