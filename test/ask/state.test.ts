import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { DIALOG_KEYS } from "../../src/config/schema.ts";
import { choicesOf, nextTick, open, press, tick } from "../../src/pi/ask/dialog/state.ts";
import { grant } from "./requests.ts";

const NPM = [grant("bash", "npm test *", { risks: ["code"] })];
const READ = [grant("path_read", "/srv/*")];
const ONCE = { kind: "allow", by: "user" };
const NO = { kind: "deny", by: "user" };
const granted = (lifetime, grants = NPM) => ({ ...ONCE, remember: { grants, lifetime } });

function opened({ grants = NPM, timeout, ...setup } = {}) {
  const covers = (all) => all.every(({ pattern }) => pattern.includes("*"));
  return open({ keys: DIALOG_KEYS, doublePress: true, subagent: false, covers, ...setup }, grants, 0, timeout);
}

function until(state, now) {
  return !state.answer && nextTick(state) <= now ? until(tick(state, nextTick(state)), now) : state;
}

/**
 * Keys come 100 ms apart, starting a second after the dialog opens. `+N` sets the next gap, `@N` the next time,
 * `held:KEY` is a key repeat and `enter=TEXT` submits a field, with `_` for a space.
 */
function play(script, options) {
  let state = opened(options);
  let at = 1000;
  for (const token of script.split(" ")) {
    if (/^[+@]\d/.test(token)) {
      at = Number(token.slice(1)) + (token[0] === "+" ? at - 100 : 0);
      continue;
    }
    const [, held, name, text] = /^(held:)?([^=]+)(?:=(.*))?$/.exec(token);
    const key = { name, at, repeat: !!held, text: text?.replaceAll("_", " "), scroll: { page: 10, last: 25 } };
    state = press(until(state, at), key);
    at += 100;
  }
  return until(state, at + 60_000);
}

const answers = (options) => (script, answer) => expect(play(script, options).answer).toEqual(answer);

describe("keys", () => {
  test.each([
    ["y", undefined],
    ["y y", ONCE],
    ["@500 enter", ONCE],
    ["@500 enter +30 enter +30 enter", undefined],
    ["y +5000 y", ONCE],
    ["y +600 n +600 y", undefined],
    ["y down y", undefined],
    ["s s", granted("session")],
    ["s +600 enter", granted("session")],
    ["n n", NO],
    ["b b", undefined],
    ["enter", ONCE],
    ["down enter", granted("session")],
    ["j enter", granted("session")],
    ["j j k +600 enter", granted("session")],
    ["up up enter", NO],
    ["escape", NO],
    ["escape enter", NO],
    ["ctrl+c", { ...NO, stopRun: true }],
    ["a a", undefined],
    ["a a enter", granted("project")],
    ["a a down enter", granted("everywhere")],
    ["a a escape", undefined],
    ["a a escape escape", NO],
    ["a a +600 y y", undefined],
    ["r r u s e enter=_use_pnpm", { ...NO, reason: "use pnpm" }],
    ["r r paste enter=pasted", { ...NO, reason: "pasted" }],
    ["r r enter=_", undefined],
    ["r r y y", undefined],
    ["r r x escape y y", ONCE],
    ["r r ctrl+c", { ...NO, stopRun: true }],
  ])("%s", answers());

  test("b grants both directions", () => {
    const both = [...READ, grant("path_write", "/srv/*")];
    answers({ grants: READ })("b b", granted("session", both));
    answers({ grants: READ, subagent: true })("b b +600 enter", granted("subagent", both));
  });

  test.each([
    ["s s", undefined],
    ["s s +600 enter", granted("subagent")],
    ["s s +600 down enter", granted("session")],
    ["s s +600 escape y y", ONCE],
  ])("for a subagent: %s", answers({ subagent: true }));

  test.each([
    ["y", ONCE],
    ["s", granted("session")],
    ["a +600 enter", granted("project")],
    ["y e s enter", undefined],
    ["r u n enter=un", undefined],
  ])("with single presses: %s", answers({ doublePress: false }));

  test.each([
    ["1 1", ONCE],
    ["y y", undefined],
    ["ä ä", NO],
  ])("remapped: %s", answers({ keys: { ...DIALOG_KEYS, approve: "1", deny: "ä" } }));

  test.each([
    [[], "approve deny denyWithReason"],
    [[grant("bash", "node -e *", { sessionOnly: true })], "approve approveSession editPattern deny denyWithReason"],
    [READ, "approve approveSession approveSessionBoth approveAlways editPattern deny denyWithReason"],
    [[...READ, ...NPM], "approve approveSession approveAlways editPattern deny denyWithReason"],
  ])("options for %j", (grants, choices) => {
    expect(choicesOf(opened({ grants })).join(" ")).toBe(choices);
  });
});

describe("editing the grant", () => {
  const edited = { ...NPM[0], pattern: "npm *", match: "wildcard" };

  test.each([
    ["e e enter=npm_*", undefined],
    ["e e enter=npm_* enter", granted("session", [edited])],
    ["e e enter=npm_* a a enter", granted("project", [edited])],
    ["e e enter=npm_test_* enter", granted("session")],
    ["e e enter=yarn escape s s", granted("session")],
  ])("%s", answers());

  test("a pattern that does not cover the call is refused, until it is changed", () => {
    expect(play("e e enter=yarn").step).toEqual({ name: "pattern", index: 0, refused: true });
    expect(play("e e enter=yarn x").step).toEqual({ name: "pattern", index: 0 });
  });

  test("several grants are edited in turn", () => {
    answers({ grants: [...READ, ...NPM] })("e e enter=/srv/* enter=npm_* enter", granted("session", [...READ, edited]));
  });
});

describe("typing", () => {
  test.each([
    ["@100 y y", undefined],
    ["@300 y y", undefined],
    ["@100 y y +600 y y", ONCE],
    ["@399 enter", undefined],
    ["@399 escape", undefined],
    ["@399 ctrl+c", undefined],
    ["@400 enter", ONCE],
    ["@350 y enter", undefined],
    ["s s h", undefined],
    ["s s +249 h", undefined],
    ["s s +250 h", granted("session")],
    ["y y enter", undefined],
    ["y enter", undefined],
    ["k enter", undefined],
    ["y e s enter", undefined],
    ["a a r o n enter", undefined],
    ["x y y", undefined],
    ["x escape", undefined],
    ["x +900 enter +900 enter", undefined],
    ["x +1000 y y", ONCE],
    ["n o +5000 enter", undefined],
    ["a a r o n +5000 enter", undefined],
    ["s o +1000 enter enter", ONCE],
    ["x +1000 down down enter", granted("session")],
    ["x +1000 escape", NO],
    ["x ctrl+c", { ...NO, stopRun: true }],
    ["paste enter", undefined],
    ["backspace enter", undefined],
  ])("%s", answers());

  test.each([
    ["y +500 held:y held:y", undefined],
    ["y +500 held:y y", ONCE],
    ["held:enter", undefined],
    ["a a held:enter", undefined],
    ["down held:down enter enter", granted("project")],
    // Terminals that do not mark repeats.
    ["y +500 y +30 y +30 y", undefined],
    ["n +500 n +30 n +30 n", undefined],
    ["@200 enter enter enter enter enter", undefined],
  ])("a held key: %s", answers());

  const word = fc.oneof(
    fc.constantFrom(..."the tests pass yes yy ss ssh aardvark say sass a y s j k jj eerie err nay baa".split(" ")),
    fc.string({ unit: fc.constantFrom(..."ysabenrjk"), minLength: 1, maxLength: 6 }),
    fc.string({ unit: "grapheme-ascii", minLength: 1 }),
  );
  // `j` then Enter, or `a a` then Enter, is how a user means to approve.
  const sentence = fc
    .array(word, { minLength: 1, maxLength: 8 })
    .map((words) => words.join(" "))
    .filter((text) => !/^([jk]*j|aaj*)$/.test(text));
  const gaps = fc.array(fc.integer({ min: 10, max: 249 }), { minLength: 1, maxLength: 20 });
  const setups = fc.record({ grants: fc.constantFrom(NPM, READ, []), subagent: fc.boolean() });

  test("a sentence ended with Enter never approves, whenever it starts", async () => {
    const starts = fc.integer({ min: -3000, max: 3000 });
    const property = fc.property(sentence, gaps, starts, setups, (text, pauses, start, setup) => {
      let state = opened(setup);
      let at = start;
      [...text, "enter"].forEach((name, index) => {
        if (at >= 0) state = press(until(state, at), { name, at, text });
        at += pauses[index % pauses.length];
      });
      expect(until(state, at + 60_000).answer?.kind).not.toBe("allow");
    });
    await fc.assert(property, { numRuns: 20_000 });
  }, 60_000);
});

describe("the full view", () => {
  test.each([
    ["ctrl+o", 0],
    ["ctrl+o up", 0],
    ["ctrl+o down j held:j", 3],
    ["ctrl+o pageDown held:pageDown pageDown", 25],
    ["ctrl+o end pageUp", 15],
    ["ctrl+o end home", 0],
  ])("%s", (script, top) => {
    expect(play(script).step).toEqual({ name: "everything", top });
  });

  test.each([
    ["ctrl+o escape", undefined],
    ["ctrl+o enter", undefined],
    ["ctrl+o ctrl+o enter", ONCE],
    ["ctrl+o y y", ONCE],
  ])("%s", answers());
});

test("the timeout denies, unless a key has stopped the clock", () => {
  expect(until(opened({ timeout: 5000 }), 4999).answer).toBeUndefined();
  expect(until(opened({ timeout: 5000 }), 5000).answer).toEqual({ kind: "deny", by: "unanswered" });
  expect(play("down", { timeout: 5000 }).answer).toBeUndefined();
});
