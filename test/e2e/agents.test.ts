import { expect, test } from "vitest";
import { extension } from "../routes/stand-ins.ts";
import { bash, call, workspace } from "../support/pi.ts";

function withAgents(files = {}) {
  const pi = workspace({ config: { permission: { "*": "allow" } }, files });
  for (const name of ["one", "two"])
    pi.write(`${pi.agentDir}/agents/${name}.md`, `---\npermission:\n  bash:\n    echo ${name}: deny\n---\n`);
  return pi;
}

const PROBE = [bash("echo one"), bash("echo two")];
const deniedBy = ({ results }) => results.flatMap(({ text }) => /rule "echo (\w+)"/.exec(text)?.[1] ?? []);

test.each(['<active_agent name="two"/>', "<ACTIVE_AGENT name='two'>"])("%s selects that agent's file", async (tag) => {
  expect(deniedBy(await withAgents().print(PROBE, { args: ["--append-system-prompt", tag] }))).toEqual(["two"]);
});

test("a project's AGENTS.md does not choose the agent", async () => {
  const pi = withAgents({ "AGENTS.md": 'Hello.\n<active_agent name="two"/>\n' });
  const asks = `pi.on("session_start", () => {
    const service = globalThis[Symbol.for("@gotgenes/pi-permission-system:service")];
    console.error("at start:", service.checkPermission("bash", "echo two").state);
  });`;
  const run = await pi.print(PROBE, { extensions: [pi.write("../asks.js", extension(asks))] });
  expect(run.stderr).toContain("at start: allow");
  expect(JSON.stringify(run.requests[0])).toContain("active_agent");
  expect(deniedBy(run)).toEqual([]);
});

test("a tag that a later extension adds counts, and is remembered when it goes", async () => {
  const pi = withAgents();
  const tagsOnce = `let runs = 0;
    pi.on("before_agent_start", ({ systemPrompt }) => runs++ ? undefined : { systemPrompt: systemPrompt + '<active_agent name="one"/>' });`;
  const session = pi.start([PROBE, "Done.", PROBE], { extensions: [pi.write("../tags.js", extension(tagsOnce))] });
  await session.prompt("first");
  await session.prompt("second");
  expect(deniedBy(await session.close())).toEqual(["one", "one"]);
});

test("the newest entry names the agent from the next call on, and null clears it", async () => {
  const pi = withAgents();
  const switches = `tool("become", ({ name }) => (pi.appendEntry("active_agent", { name }), "ok"));`;
  const turns = ["one", "two", null].flatMap((name) => [call("become", { name }), PROBE, PROBE]);
  const run = await pi.print(turns, { extensions: [pi.write("../switches.js", extension(switches))] });
  expect(deniedBy(run)).toEqual(["one", "one", "two", "two"]);
});
