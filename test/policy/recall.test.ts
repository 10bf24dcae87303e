import * as fs from "node:fs";
import { dirname, join } from "node:path";
import * as fc from "fast-check";
import { expect, test, vi } from "vitest";
import { judge } from "../../src/policy/decide.ts";
import { withRecall } from "../../src/policy/recall.ts";
import { layOut } from "../support/cases.ts";
import { policyOf } from "../support/verdicts.ts";

const RULES = { "*": "allow", bash: { "*": "allow", "make *": "ask" }, path: { "*": "allow", "*.env": "deny" } };
const bash = (command) => ({ tool: "bash", input: { command } });

function open(permission = RULES) {
  const files = { "project/a": "", "project/b.env": "", "project/src/c": "", "project/.git/HEAD": "" };
  const { host: machine, cwd } = layOut({ policy: {}, files });
  machine.env.NAME = "a";
  const { host, judge: recall } = withRecall(machine);
  const policy = policyOf(permission);
  const none = [];
  const situation = (more) => ({ host, policy, grants: () => [none], ...more });
  return { cwd, machine, host, situation, recall: (command, more) => recall(bash(command), situation(more)) };
}

test("a repeated command gets the verdict that it had", () => {
  const { recall } = open();
  expect(recall("cat a && make")).toBe(recall("cat a && make"));
});

test.each([
  ["a new link", "cat d", (at) => fs.symlinkSync("b.env", at("d"))],
  ["a new dangling link", "echo > d", (at) => fs.symlinkSync("new.env", at("d"))],
  ["a new file that its glob matches", "cat src/*", (at) => fs.writeFileSync(at("src/d.env"), "")],
  ["a new file that its search reaches", "grep -r x src", (at) => fs.writeFileSync(at("src/d.env"), "")],
  ["a variable's new value", "cat ./$NAME", (_, env) => Object.assign(env, { NAME: "b.env" })],
])("a repeated command meets %s", (_, command, change) => {
  const { recall, cwd, machine } = open();
  expect(recall(command).action).toBe("allow");
  change((name) => join(cwd, name), machine.env);
  expect(recall(command).action).toBe("deny");
});

test("rules, approvals, modes and skills that change are seen", () => {
  const { recall, host, cwd } = open({ ...RULES, skill: { hidden: "deny" }, bash: "auto" });
  const { grants } = recall("make");
  const changes = [
    { grants: () => [grants] },
    { autoApprove: true },
    { sandboxed: true },
    { policy: policyOf({ "*": "allow" }) },
  ];
  for (const change of changes) {
    expect(recall("make").action).toBe("ask");
    expect(recall("make", change).action).toBe("allow");
  }
  expect(recall("cat src/c").action).toBe("allow");
  host.skills = [{ name: "hidden", folder: join(cwd, "src") }];
  expect(recall("cat src/c").action).toBe("deny");
});

test.each([`"${"x".repeat(100_000)}"`, "{1..9000}"])("what is kept has a limit %#", (words) => {
  const { recall } = open();
  const first = recall("make");
  for (let index = 0; index < 20; index++) recall(`echo ${index} ${words}`);
  expect(recall("make")).not.toBe(first);
});

test("after any change to the files, the verdict is that of a fresh judging", async () => {
  const name = fc.constantFrom("a", "b.env", "src", "src/c", "src/d.env", "d", "d/c", ".gitignore", ".git", "HEAD");
  const change = fc.tuple(fc.constantFrom("write", "link", "folder", "remove"), name, name);
  const commands = ["cat a d/c", "cat */*", "rg x", "grep -R x src", "cd d && cat c", "git add -A", "cp -r src d"];
  // Listings are kept only once a folder's times have settled.
  vi.spyOn(Date, "now").mockImplementation(() => performance.timeOrigin + performance.now() + 10_000);
  const property = fc.property(fc.array(change, { minLength: 5 }), fc.boolean(), (changes, auto) => {
    const { recall, situation, cwd, machine } = open(auto ? { "*": "auto" } : RULES);
    for (const [how, path, other] of changes) {
      apply(how, join(cwd, path), other);
      for (const command of commands)
        expect(recall(command)).toEqual(judge(bash(command), situation({ host: machine })));
    }
  });
  await fc.assert(property, { numRuns: 40, seed: 1 }).finally(() => vi.restoreAllMocks());
});

function apply(how, path, other) {
  if (!fs.existsSync(`${dirname(path)}/.`)) return;
  fs.rmSync(path, { recursive: true, force: true });
  if (how === "write") fs.writeFileSync(path, other);
  if (how === "link") fs.symlinkSync(other, path);
  if (how === "folder") fs.mkdirSync(path);
}
