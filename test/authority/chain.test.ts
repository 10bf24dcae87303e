import { expect, onTestFinished, test, vi } from "vitest";
import { consultChain } from "../../src/authority/chain.ts";

const deny = { name: "deny", consult: () => ({ kind: "deny", reason: { not: "text" } }) };
const options = (given = {}) => ({ mayAllow: true, signal: new AbortController().signal, onFault: vi.fn(), ...given });

test("a link that never answers is given up, told so, and reported", async () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const consult = vi.fn(() => new Promise(() => {}));
  const given = options();
  const answer = consultChain([{ name: "slow", consult }, deny], given);
  await vi.advanceTimersByTimeAsync(60_000);
  expect(await answer).toEqual({ kind: "deny", by: "authorizer", link: "deny" });
  expect(consult.mock.calls[0][0].aborted).toBe(true);
  expect(given.onFault).toHaveBeenCalledExactlyOnceWith("slow", new Error("no answer in 60 s"));
});

test("an abort ends the wait, and no further link is consulted", async () => {
  const run = new AbortController();
  const slow = { name: "slow", consult: () => new Promise(() => {}) };
  const answer = consultChain([slow, deny], options({ signal: run.signal }));
  run.abort();
  expect(await answer).toBeUndefined();
});

test("an allow that is not the link's to give passes the ask on", async () => {
  const allow = { name: "allow", consult: () => ({ kind: "allow", remember: { grants: [], lifetime: "everywhere" } }) };
  expect(await consultChain([allow, deny], options({ mayAllow: false }))).toMatchObject({ link: "deny" });
  expect(await consultChain([allow, deny], options())).toEqual({ kind: "allow", by: "authorizer", link: "allow" });
});
