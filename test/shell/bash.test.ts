// BASH_SCRIPTS sets how many scripts each comparison takes, and BASH_SEED the first one's seed.

import { afterAll, describe, expect, test } from "vitest";
import { canCompare, coverOf, throwawayFolder } from "./bash.ts";
import { mutantFrom, scriptFrom } from "./grammar.ts";

const COUNT = Number(process.env.BASH_SCRIPTS ?? 300);
const SEEDS = Array.from({ length: COUNT }, (_, index) => Number(process.env.BASH_SEED ?? 1) + index);

describe.runIf(canCompare)("compared with bash", { timeout: 120_000 + COUNT * 200 }, () => {
  const folder = canCompare && throwawayFolder();
  afterAll(() => folder.remove());

  async function compare(script, effects = folder.effectsOf(script)) {
    const events = await folder.run(script);
    const covers = events.map((event) => coverOf(event, effects));
    const worst = ["missed", "command", "word"].find((cover) => covers.includes(cover)) ?? "exact";
    return { worst, events: events.length, missed: events.filter((_, index) => covers[index] === "missed") };
  }

  test("all that bash runs or opens is among the effects", async ({ annotate }) => {
    const tally = { exact: 0, word: 0, command: 0, missed: 0, events: 0 };
    const misses = [];
    for (const seed of SEEDS) {
      const script = scriptFrom(seed);
      const { worst, events, missed } = await compare(script);
      tally[worst]++;
      tally.events += events;
      if (missed.length > 0) misses.push({ seed, script, missed });
    }
    await annotate(JSON.stringify(tally));
    expect(misses).toEqual([]);
    // Calling everything unknown, or running nothing, must not pass.
    expect(tally.exact).toBeGreaterThan(COUNT / 3);
    expect(tally.events).toBeGreaterThan(COUNT * 2);
  });

  test("a script with a slip is unparseable if bash rejects it, and loses nothing if bash runs it", async () => {
    const faults = [];
    for (const seed of SEEDS) {
      const script = mutantFrom(seed);
      const effects = folder.effectsOf(script);
      if (effects.some(({ of }) => of === "syntax")) continue;
      const missed = (await folder.parses(script)) ? (await compare(script, effects)).missed : ["the syntax error"];
      if (missed.length > 0) faults.push({ seed, script, missed });
    }
    expect(faults).toEqual([]);
  });

  test.each([
    ["p ./t0 a", "p ./t0 b"],
    ["p ./t0 'a b'", "p ./t0 a b"],
    ["p ./t0 a; q ./t1", "p ./t0 a"],
    ["cd sub; p ./t0", "p ./t0"],
    ["p ./t0 a b", 'p ./t0 "$(q)"'],
    ["p ./t0 a b", "p ./t0 $(q) c"],
    ["p ./t0 a.b", "p ./t0 $$"],
    [": > .out1", ": > .out2"],
    ["take ./t0 < a.txt", "take ./t0 < b.txt"],
  ])("the comparison tells %j from the effects of %j", async (script, other) => {
    expect((await compare(script)).worst).toBe("exact");
    expect((await compare(script, folder.effectsOf(other))).worst).toBe("missed");
  });
});
