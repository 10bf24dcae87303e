import { expect, test } from "vitest";
import { describeMistake } from "../src/config/mistakes.ts";
import { refusalOf } from "../src/pi/refusal.ts";
import { CASES, layOut } from "./support/cases.ts";

test.each(CASES)("$id: $why", (each) => {
  const { judge, config } = layOut(each);
  const verdict = judge(each);
  expect(each.expect).toContain(verdict.action);
  expect(JSON.parse(JSON.stringify(verdict))).toEqual(verdict);
  if (each.reasonIncludes) expect(refusalOf({ verdict })).toContain(each.reasonIncludes);
  if (each.noticeIncludes) expect(config.mistakes.map(describeMistake).join()).toContain(each.noticeIncludes);
});

test.each(CASES.filter(({ tool }) => tool === "bash"))("$id holds for an aliased shell", (each) => {
  const { judge, config } = layOut(each);
  const shellTools = new Map([["my_shell", { commandArgument: "line" }]]);
  const { untrusted } = config.policy;
  const policy = { ...config.policy, shellTools, untrusted: untrusted && { ...untrusted, shellTools } };
  expect(judge({ tool: "my_shell", input: { line: each.input.command } }, { policy }).action).toBe(judge(each).action);
});
