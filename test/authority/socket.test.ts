import { once } from "node:events";
import { rmSync } from "node:fs";
import { connect } from "node:net";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { setImmediate } from "node:timers/promises";
import { expect, onTestFinished, test, vi } from "vitest";
import { listen, send } from "../../src/authority/socket.ts";

const never = new AbortController().signal;
const no = (reason) => ({ answer: { kind: "deny", by: "user", reason } });

async function serving(serve) {
  const folder = listen(serve, expect.unreachable);
  onTestFinished(() => rmSync(folder, { recursive: true }));
  await setImmediate();
  return folder;
}

async function raw(folder, data) {
  const socket = connect(join(folder, "socket"));
  socket.write(data);
  return JSON.parse(await text(socket));
}

test("twenty askers each get their own reply, in whatever order they are answered", async () => {
  const waiting = [];
  const folder = await serving(({ name }) => new Promise((resolve) => waiting.push(() => resolve(no(name)))));
  const names = Array.from({ length: 20 }, (_, index) => `${index} ${"é".repeat(index * 10_000)}`);
  const replies = Promise.all(names.map((name) => send(folder, { name }, never)));
  await vi.waitUntil(() => waiting.length === 20);
  for (const answer of waiting.reverse()) answer();
  expect(await replies).toEqual(names.map(no));
});

test("an asker that goes away withdraws its question", async () => {
  const asker = new AbortController();
  const { promise: withdrawn, resolve } = Promise.withResolvers();
  const folder = await serving((_question, signal) => {
    asker.abort();
    return once(signal, "abort").then(resolve);
  });
  expect(await send(folder, {}, asker.signal)).toMatchObject({ answer: { kind: "deny" } });
  await withdrawn;
});

test.each([
  ["malformed", "{nonsense\n", "JSON"],
  ["oversized", "x".repeat(16_000_001), "larger than 16 MB"],
])("a %s message is refused unread", async (_name, data, cause) => {
  const serve = vi.fn();
  const { answer } = await raw(await serving(serve), data);
  expect(answer).toEqual({ kind: "deny", by: "unavailable", reason: expect.stringContaining(cause) });
  expect(serve).not.toHaveBeenCalled();
});

test("an answer sent along with the question is not read", async () => {
  const serve = vi.fn(async () => no("mine"));
  expect(await raw(await serving(serve), '{}\n{"answer":{"kind":"allow","by":"user"}}\n')).toEqual(no("mine"));
  expect(serve).toHaveBeenCalledOnce();
});

test.each([{}, null, { answer: { kind: "yes" } }, { verdict: { action: "ask", findings: [] } }])(
  "the reply %j is a refusal",
  async (reply) => {
    expect(await send(await serving(async () => reply), {}, never)).toMatchObject({ answer: { kind: "deny" } });
  },
);

test("a folder where nobody listens gives no reply", async () => {
  expect(await send(join(await serving(vi.fn()), "gone"), {}, never)).toBeUndefined();
});
