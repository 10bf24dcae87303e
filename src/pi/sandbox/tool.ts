// Pi's bash tool, with its commands confined.

import type { BashOperations, ExtensionContext, ToolDefinition } from "@earendil-works/pi-coding-agent";
import { isAllowed, type Request } from "../../authority/request.ts";
import { runConfined } from "../../sandbox/run.ts";
import type { Runtime } from "../../sandbox/runtime.ts";
import { type Session, situationOf } from "../session.ts";
import { connectionsOf } from "./network.ts";

const DESCRIPTION = `Commands run in a sandbox. They can write only in the project, the temp folder and build caches. \
They cannot read secrets or change git's config and hooks, and the user approves each new network host. \
Background processes end with the command and localhost is private to it, so start a server and its client in one command.`;

const UNCONFINED = {
  type: "boolean",
  description:
    "Run outside the sandbox. The user is asked every time, so set it only if the command needs what the sandbox withholds, such as credentials for git push.",
};

const WAY_OUT = 'If the task needs this, run the command again with "unconfined": true, which asks the user.';

/** With no runtime it is Pi's own tool again, since a tool cannot be unregistered. */
export async function bashTool(session: Session, runtime: Runtime | undefined): Promise<ToolDefinition> {
  const { createBashToolDefinition, createLocalBashOperations, getShellConfig } = await session.piHost.agent();
  const { shellPath, shellCommandPrefix: commandPrefix } = session.pi.getSettings();
  const define = (operations?: BashOperations) =>
    createBashToolDefinition(session.ctx.cwd, { operations, commandPrefix, shellPath }) as unknown as ToolDefinition;
  const plain = define();
  if (!runtime) return plain;
  const { shell } = getShellConfig(shellPath);
  // What runs before the sandbox must not be a shell that reads start-up files.
  const local = createLocalBashOperations({ shellPath: "/bin/sh" });

  const confined = (request: Request | undefined, ctx: ExtensionContext): BashOperations => ({
    exec(command, cwd, options) {
      const network = connectionsOf(request?.verdict.command ?? command, session, ctx);
      return runConfined(runtime, {
        command,
        shell,
        env: options.env ?? process.env,
        situation: situationOf(session),
        settings: session.config().settings.sandbox,
        verdict: request?.verdict,
        connect: network.connect,
        spawn: (line, env, hear) =>
          local.exec(line, cwd, {
            ...options,
            env,
            onData(chunk) {
              hear(chunk);
              options.onData(chunk);
            },
          }),
        report(met, left) {
          const refused = network.close();
          if (left.length > 0) session.notify(["Review what a sandboxed command left:", ...left].join("\n"));
          const lines = [...met, ...refused, ...left, ...(met.length > 0 ? [WAY_OUT] : [])];
          if (lines.length > 0) options.onData(Buffer.from(`\n${lines.map((line) => `[sandbox] ${line}\n`).join("")}`));
        },
      });
    },
  });

  const { properties } = plain.parameters as { properties?: object };
  return {
    ...plain,
    description: `${plain.description} ${DESCRIPTION}`,
    parameters: { ...plain.parameters, properties: { ...properties, unconfined: UNCONFINED } },
    // Otherwise confined code could swap a file for a link between a sibling call's verdict and its run.
    executionMode: "sequential",
    execute(id, input, signal, onUpdate, ctx) {
      // The verdict decides, and not the input, which a later extension may have changed.
      const decided = session.recent.findLast(({ request: each }) => each.toolCallId === id && !each.subagent);
      // A model may use an id twice, and a refused call must open nothing to another.
      const request = decided && isAllowed(decided.request, decided.answer) ? decided.request : undefined;
      const leaves = request?.verdict.findings.some(
        ({ effect }) => effect.kind === "use" && effect.surface === "unconfined bash",
      );
      return (leaves ? plain : define(confined(request, ctx))).execute(id, input, signal, onUpdate, ctx);
    },
  };
}
