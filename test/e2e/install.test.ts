import { cpSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { bash, PACKAGE, workspace } from "../support/pi.ts";

const config = { permission: { "*": "allow", bash: { "*": "allow", "mkdir *": "deny" } } };
const attempts = [bash("touch allowed"), bash("mkdir denied")];
const BLOCKED = expect.stringContaining("every tool call is blocked");
const THROWS = "export default () => { throw new Error('no luck'); };";
// RPC mode has no /reload of its own.
const RELOADER = `export default (pi) => pi.registerCommand("again", { handler: (_args, ctx) => ctx.reload() });`;

/** A workspace with its own copy of the package, made of these parts besides the manifest and the sources. */
function install(...parts: ("dist" | "node_modules")[]) {
  const pi = workspace({ config });
  const gate = join(pi.root, "gate");
  for (const part of ["package.json", "src", ...parts]) {
    if (part === "node_modules") symlinkSync(join(PACKAGE, part), join(gate, part));
    else cpSync(join(PACKAGE, part), join(gate, part), { recursive: true });
  }
  const made = () => ["allowed", "denied"].filter(pi.exists);
  const extensions = [pi.write("../reloader.ts", RELOADER)];
  return { ...pi, gate, made, start: (turns) => pi.start(turns, { gate, extensions }) };
}

describe("a working install", () => {
  test("runs from the bundle, without the sources", async () => {
    const pi = install("dist", "node_modules");
    rmSync(join(pi.gate, "src/pi"), { recursive: true });
    await pi.print(attempts, { gate: pi.gate });
    expect(pi.made()).toEqual(["allowed"]);
  });

  test("runs from the sources when there is no bundle", async () => {
    const pi = install("node_modules");
    await pi.print(attempts, { gate: pi.gate });
    expect(pi.made()).toEqual(["allowed"]);
  });

  test("runs from the sources on a Node that does not read TypeScript", async () => {
    const pi = install("node_modules");
    await pi.print(attempts, { gate: pi.gate, env: { NODE_OPTIONS: "--no-experimental-strip-types" } });
    expect(pi.made()).toEqual(["allowed"]);
  });

  test("goes on working after a reload", async () => {
    const pi = install("dist", "node_modules");
    const session = pi.start([bash("echo first"), "Done.", ...attempts]);
    for (const message of ["go", "/again", "go"]) await session.prompt(message);
    const { results } = await session.close();
    expect(results.map(({ isError }) => isError)).toEqual([false, false, true]);
    expect(pi.made()).toEqual(["allowed"]);
  });
});

describe("a broken install blocks every call", () => {
  test("and says what to run when the dependencies are missing", async () => {
    const pi = install();
    const { results, stderr } = await pi.print(attempts, { gate: pi.gate });
    expect(results).toMatchObject([{ text: BLOCKED }, { text: BLOCKED }]);
    expect(stderr).toContain(`"npm ci" in ${pi.gate}`);
    expect(pi.made()).toEqual([]);
  });

  test.each([
    ["does not parse", "export default ("],
    ["is empty", ""],
    ["throws as it starts", THROWS],
  ])("and tells the user when the bundle %s", async (_fault, bundle) => {
    const pi = install("node_modules");
    pi.write("../gate/dist/extension.js", bundle);
    const { results, notices } = await pi.rpc(attempts, { gate: pi.gate });
    expect(results).toMatchObject([{ text: BLOCKED }, { text: BLOCKED }]);
    expect(notices).toEqual([{ level: "error", message: BLOCKED }]);
    expect(pi.made()).toEqual([]);
  });

  test("when it breaks at a reload", async () => {
    const pi = install("node_modules");
    const session = pi.start([bash("echo first"), "Done.", ...attempts]);
    await session.prompt("go");
    pi.write("../gate/dist/extension.js", THROWS);
    for (const message of ["/again", "go"]) await session.prompt(message);
    const { results, notices } = await session.close();
    expect(results).toMatchObject([{ text: "first\n" }, { text: BLOCKED }, { text: BLOCKED }]);
    expect(notices).toContainEqual({ level: "error", message: expect.stringContaining("no luck") });
    expect(pi.made()).toEqual([]);
  });
});
