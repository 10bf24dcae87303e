import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import { connect } from "node:net";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { setImmediate } from "node:timers/promises";
import * as fc from "fast-check";
import { afterAll, beforeAll } from "vitest";
import { judgeForwarded } from "../../src/authority/forwarded.ts";
import { parse, questionOf, replyIn } from "../../src/authority/message.ts";
import { listen } from "../../src/authority/socket.ts";
import { memoryHost } from "../support/effects.ts";
import { policyOf, verdictOf } from "../support/verdicts.ts";
import { fuzz, mutated, ODD, oneOf } from "./fuzz.ts";
import { COMMANDS, checked } from "./oracles.ts";

const MARKS = [...'{}[]",:\\ \n0a/', "\\u0000", "null", '"a":', "../"];
const parent = { host: memoryHost(), policy: policyOf({ "*": "auto", bash: { "forbidden *": "deny" } }) };
const superior = { project: parent.host.project, policyFor: () => parent.policy };

let folder = "";
/** What was thrown after a question had passed its check. */
const crashes = [];

async function serve(sent) {
  const question = parse("question", sent);
  try {
    return { verdict: checked(judgeForwarded(question, { ...question.call, cwd: question.cwd }, superior, parent)) };
  } catch (error) {
    crashes.push(error);
    throw error;
  }
}

beforeAll(async () => {
  folder = listen(serve, assert.ifError);
  await setImmediate();
});
afterAll(() => rmSync(folder, { recursive: true }));

function questionFor(command) {
  const call = { tool: "bash", input: { command } };
  const request = { source: "tool_call", call, cwd: "/project", verdict: verdictOf(command, { "*": "auto" }) };
  return questionOf(request, { to: "parent", subagent: { sessionId: "child", parents: ["parent"] }, env: { A: "b" } });
}

/** The question as JSON, with the value at one place replaced. */
function replaced([command, place, value]) {
  const question = questionFor(command);
  let count = 0;
  JSON.stringify(question, (_, each) => ++count && each);
  let left = place % count;
  return JSON.stringify(question, (_, each) => (left-- === 0 ? value : each));
}

const commands = fc.tuple(oneOf(["", "forbidden x\n"]), oneOf(COMMANDS)).map((parts) => parts.join(""));
const values = fc.oneof(
  fc.jsonValue({ maxDepth: 2 }),
  oneOf([...ODD, "", "read", "edit", "skill_input", "use", "run"]),
);
const messages = fc.oneof(
  fc.tuple(commands, fc.noBias(fc.nat(999)), values).map(replaced),
  mutated(
    commands.map((command) => JSON.stringify(questionFor(command))),
    MARKS,
  ),
  fc.json({ maxDepth: 2 }),
);

async function exchange(message, cut) {
  const socket = connect(join(folder, "socket"));
  const bytes = Buffer.from(`${message}\n`);
  const reply = text(socket);
  const at = cut % (bytes.indexOf("\n") + 1);
  await new Promise((resolve) => socket.write(bytes.subarray(0, at), resolve));
  await setImmediate();
  socket.write(bytes.subarray(at, bytes.indexOf("\n") + 1000));
  return JSON.parse(await reply);
}

function wellFormed(message) {
  try {
    return parse("question", JSON.parse(message.split("\n")[0]));
  } catch {
    return undefined;
  }
}

fuzz("the socket protocol", 200, fc.tuple(messages, fc.nat(2000)), async ([message, cut]) => {
  const reply = await exchange(message, cut);
  assert.ifError(crashes.pop());
  const question = wellFormed(message);
  if (!question) return assert.equal(replyIn(reply).answer?.kind, "deny", "a malformed message is not refused");
  assert.ok(reply.verdict, "a sound message gets no verdict");
  const { source, call } = question;
  if (source !== "skill_input" && call.tool === "bash" && call.input.command?.startsWith?.("forbidden x\n"))
    assert.notEqual(reply.verdict.action, "allow", "a denied command is allowed");
});
