// `tollgate test`: checks a table of calls against the verdicts that its authors expect.

import { describeMistake, didYouMean, quoted } from "../config/mistakes.ts";
import { type Node, parseJson, plain } from "../config/tree.ts";
import { readText } from "../config/watch.ts";
import type { ToolCall } from "../intent/effects.ts";
import { isRecord } from "../intent/tools/row.ts";
import { judge } from "../policy/decide.ts";
import { explain } from "../policy/explain.ts";
import type { Action, Verdict } from "../policy/types.ts";
import { clip, visible } from "../policy/wording.ts";
import { existing, type GateOptions, openGate } from "./gate.ts";
import { counted, paint, report } from "./output.ts";

type Row = { line: number; call: ToolCall; expected: Action };
type Fail = (line: number | undefined, message: string, suggestion?: string) => never;

const VERSION = 1;
const ACTIONS: Action[] = ["allow", "ask", "deny"];
const EXAMPLE = 'For example: { "allow": ["git status"], "deny": [{ "tool": "read", "input": { "path": ".env" } }] }';
const CALL_LENGTH = 200;

function callOf(node: Node, fail: Fail): ToolCall {
  const value = plain(node);
  if (typeof value === "string") return { tool: "bash", input: { command: value } };
  const { tool, input, ...rest } = isRecord(value) ? value : {};
  if (typeof tool === "string" && isRecord(input) && Object.keys(rest).length === 0) return { tool, input };
  return fail(node.line, 'A call is a command, or an object with "tool" and "input" alone.', EXAMPLE);
}

function rowsUnder({ key, line, scalar, items }: Node, fail: Fail): Row[] {
  if (key === "version") return scalar === VERSION ? [] : fail(line, `This release reads only version ${VERSION}.`);
  const expected = ACTIONS.find((action) => action === key.toLowerCase());
  if (!expected) return fail(line, `Unknown key ${quoted(key)}.`, didYouMean(key, ACTIONS, EXAMPLE));
  if (!items) return fail(line, `"${key}" must be a list of calls.`, EXAMPLE);
  return items.map((item) => ({ line: item.line, call: callOf(item, fail), expected }));
}

function readTable(file: string): Row[] {
  const fail: Fail = (line, message, suggestion) => {
    throw new Error(describeMistake({ file, line, message, suggestion, level: "mistake" }));
  };
  const found = readText(existing(file, "file"));
  const parsed = parseJson(found?.text ?? "");
  const { line, message, suggestion } = found?.fault ?? parsed.fault ?? {};
  if (message) fail(line, `The table cannot be used, because ${message}.`, suggestion);
  const rows = (parsed.root?.entries ?? []).flatMap((node) => rowsUnder(node, fail));
  return rows.length > 0 ? rows : fail(undefined, "The table holds no calls.", EXAMPLE);
}

function failureLines(file: string, { line, call, expected, verdict }: Row & { verdict: Verdict }): string[] {
  const what = visible(clip(verdict.command ?? `${call.tool} ${JSON.stringify(call.input)}`, CALL_LENGTH));
  const [, , ...reasons] = explain({ ...verdict, grants: [] }, paint);
  return [
    `${paint("deny", "FAIL")} ${visible(file)}:${line}: expected ${expected}, got ${verdict.action}: ${what}`,
    ...reasons.filter(Boolean).map((reason) => `  ${reason}`),
    "",
  ];
}

export function testTable([file = ""]: string[], options: GateOptions): Promise<number> {
  const rows = readTable(file);
  const { situation, config } = openGate(options);
  // One person's approvals must not decide a team's test.
  const judged = rows.map((row) => ({ ...row, verdict: judge(row.call, { ...situation, grants: undefined }) }));
  const failures = judged.filter(({ expected, verdict }) => verdict.action !== expected);
  const passed = rows.length - failures.length;
  const mistakes = config.mistakes.filter(({ level }) => level === "mistake");
  const text = () => [
    ...failures.flatMap((failure) => failureLines(file, failure)),
    `${passed} passed, ${failures.length} failed`,
    ...(mistakes.length > 0 ? [`The config has ${counted(mistakes.length, "mistake")}, which fails the test.`] : []),
    ...(failures.length > 0 && config.policy.untrusted
      ? ["The project is not trusted. --trust lets its files allow."]
      : []),
  ];
  const data = { passed, failed: failures.length, failures, mistakes };
  return report(options.json, data, text, failures.length + mistakes.length > 0 ? 1 : 0);
}
