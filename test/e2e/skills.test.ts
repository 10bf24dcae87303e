import { expect, test } from "vitest";
import { extension } from "../routes/stand-ins.ts";
import { bash, call, PACKAGE, workspace } from "../support/pi.ts";

function withSkills(skill) {
  const pi = workspace({ config: { permission: { "*": "allow", skill } } });
  const write = (file, name) =>
    pi.write(`${pi.agentDir}/skills/${file}`, `---\nname: ${name}\ndescription: About ${name}\n---\nBody of ${name}`);
  const files = {
    deploy: write("deploy/SKILL.md", "deploy"),
    review: write("review/SKILL.md", "review"),
    single: write("single.md", "single"),
  };
  return { pi, files };
}

const DENIED = { deploy: "deny", single: "deny" };

test("a denied skill is absent from the request, and its files cannot be read or searched", async () => {
  const { pi, files } = withSkills(DENIED);
  const turns = [
    ...Object.values(files).map((path) => call("read", { path })),
    bash(`cat ${files.deploy}`),
    call("grep", { pattern: "Body", path: `${pi.agentDir}/skills` }),
  ];
  const { results, requests } = await pi.print(turns, { args: ["--tools", "+grep"] });
  expect(results.map(({ isError }) => isError)).toEqual([true, false, true, true, false]);
  expect(results[4].text).toContain("Body of review");
  expect(JSON.stringify(requests[0])).toContain("About review");
  expect(JSON.stringify(requests)).not.toMatch(/(About|Body of) (deploy|single)/);
});

test("a denied skill also leaves a prompt that an earlier extension has rewritten", async () => {
  const { pi } = withSkills(DENIED);
  const rewrites = `pi.on("before_agent_start", ({ systemPrompt }) => ({ systemPrompt: systemPrompt + "Be brief." }));`;
  const extensions = [pi.write("../rewrites.js", extension(rewrites)), PACKAGE];
  const sent = JSON.stringify((await pi.print([], { gate: false, extensions })).requests);
  expect(sent).toMatch(/About review.*Be brief/);
  expect(sent).not.toMatch(/About (deploy|single)/);
});

test("/skill:name is refused, asked or sent as the rules say", async () => {
  const { pi } = withSkills({ deploy: { action: "deny", reason: "Not on Fridays" }, review: "ask" });
  const answers = ["No", "Yes"];
  const session = pi.start([], { answer: () => answers.shift() });
  await session.prompt("/skill:deploy now");
  await session.prompt("/skill:review");
  for (const message of ["/skill:review", "/skill:single"]) {
    session.send({ type: "prompt", message });
    await session.next("agent_settled");
  }
  const { requests, dialogs, notices } = await session.close();
  expect(dialogs).toHaveLength(2);
  expect(notices[0].message).toMatch(/^\/skill:deploy was not sent.*Not on Fridays/s);
  expect(requests).toHaveLength(2);
  expect(JSON.stringify(requests[1]).match(/Body of \w+/g)).toEqual(["Body of review", "Body of single"]);
});
