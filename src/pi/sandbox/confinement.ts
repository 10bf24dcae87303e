// Whether the sandbox confines `bash` in a session. If it does not, calls get the verdicts of unconfined ones.

import { realPath } from "../../intent/paths.ts";
import { profileOf } from "../../sandbox/profile.ts";
import { acquireRuntime, type Runtime, releaseRuntime } from "../../sandbox/runtime.ts";
import { startProblem } from "../../sandbox/support.ts";
import { type Session, situationOf } from "../session.ts";
import { bashTool } from "./tool.ts";

export type Confinement = {
  turn(on: boolean): Promise<void>;
  /** Looks again who owns `bash`, since an extension can take it at any time. */
  check(): undefined;
  close(): Promise<void>;
};

const STATUS_KEY = "pi-tollgate-sandbox";

export function openConfinement(session: Session): Confinement {
  const { pi, ctx, host, piHost } = session;
  let wanted = false;
  let runtime: Runtime | undefined;
  let problem: string | undefined;
  let status: string | undefined;

  async function start(): Promise<void> {
    problem = startProblem(host);
    if (problem) return;
    try {
      runtime = await acquireRuntime();
      // The first survey is the slow one, and it may find the project too large.
      profileOf(situationOf(session), session.config().settings.sandbox);
      await register();
    } catch (error) {
      problem = `It failed to start: ${(error as Error).message}`;
      runtime = undefined;
      await releaseRuntime();
    }
  }

  async function register(): Promise<void> {
    const tool = await bashTool(session, runtime);
    // Registering would also activate a tool that is switched off.
    const active = pi.getActiveTools();
    pi.registerTool(tool);
    if (!active.includes("bash")) pi.setActiveTools(active);
  }

  function ownerProblem(): string | undefined {
    const owner = pi.getAllTools().find(({ name }) => name === "bash")?.sourceInfo.path;
    if (owner === undefined) return "This session has no bash tool.";
    if (owner === piHost.entry || realPath(host, owner) === realPath(host, piHost.entry)) return undefined;
    return `The bash tool belongs to ${owner}. Remove that extension, or load pi-tollgate before it.`;
  }

  function check(): undefined {
    const cause = wanted ? (problem ?? ownerProblem()) : undefined;
    session.sandboxed = runtime !== undefined && cause === undefined;
    if (cause) session.notify(`The sandbox is not in force, so commands are judged as unconfined. ${cause}`);
    const now = session.sandboxed ? "sandbox" : cause && "sandbox unavailable";
    if (now !== status) ctx.ui.setStatus(STATUS_KEY, now);
    status = now;
  }

  async function close(): Promise<void> {
    session.sandboxed = false;
    if (!runtime) return;
    runtime = undefined;
    await releaseRuntime();
  }

  async function turn(on: boolean): Promise<void> {
    const changed = on !== wanted;
    wanted = on;
    if (changed && on) await start();
    if (!on && runtime) await close().then(register);
    check();
  }

  return { turn, check, close };
}
