// Runs a property for a few rounds with a fixed seed. Inputs are only judged, never executed.
//
//   FUZZ_SECONDS=600 FUZZ_SEED=7 npx vitest run test/fuzz --maxWorkers 6
//
// A long run goes on after a fault, reports the smallest input of each kind, and also watches the time.

import { createContext, Script } from "node:vm";
import * as fc from "fast-check";
import { expect, test } from "vitest";

const SECONDS = Number(process.env.FUZZ_SECONDS ?? 0);
const SEED = Number(process.env.FUZZ_SEED ?? 1);
const HANG_MS = 20_000;
/** Processor time, which a busy machine does not stretch. The base covers lazy imports and garbage collection. */
const allowedMs = (size) => 1000 + size / 20;

const RUN = new Script("run()");
const context = createContext();

async function watched(check, input) {
  const before = process.cpuUsage();
  context.run = () => check(input);
  await RUN.runInContext(context, { timeout: HANG_MS, displayErrors: false });
  const spent = process.cpuUsage(before).user / 1000;
  if (spent > allowedMs(JSON.stringify(input).length)) throw new Error(`too slow\n${spent} ms`);
}

/** Up to 200 rounds. The smallest failure is the last one, and shrinking gets ten seconds. */
async function batch(arbitrary, check, seed, end) {
  const result = { rounds: 0, error: undefined, input: "" };
  let stop = end;
  const property = fc.asyncProperty(arbitrary, async (input) => {
    if (Date.now() > stop) return true;
    if (!result.error) result.rounds++;
    try {
      await watched(check, input);
      return true;
    } catch (error) {
      stop = Math.min(stop, Date.now() + 10_000);
      Object.assign(result, { error, input: JSON.stringify(input) });
      return false;
    }
  });
  await fc.assert(property, { seed, numRuns: 200 }).catch((error) => (result.error ??= error));
  return result;
}

async function runLong(name, arbitrary, check) {
  const end = Date.now() + SECONDS * 1000;
  const faults = new Map();
  let total = 0;
  for (let seed = SEED * 1e6; Date.now() < end; seed++) {
    const { rounds, error, input } = await batch(arbitrary, check, seed, end);
    total += rounds;
    const kind = error?.message.split("\n")[0].slice(0, 60);
    if (!error || input.length >= faults.get(kind)?.length) continue;
    faults.set(kind, input);
    const brief = input.replace(/(.{1,60}?)\1{20,}/g, (run, unit) => `«${unit} × ${run.length / unit.length}»`);
    process.stdout.write(`${name}, seed ${seed}: ${error.stack.slice(0, 700)}\n  ${brief.slice(0, 2000)}\n`);
  }
  process.stdout.write(`${name}: ${total} rounds in ${SECONDS} s\n`);
  expect([...faults.keys()]).toEqual([]);
}

export function fuzz(name, rounds, arbitrary, check) {
  const property = fc.asyncProperty(arbitrary, async (input) => void (await check(input)));
  test(name, { timeout: (SECONDS + 120) * 1000 }, () =>
    SECONDS ? runLong(name, arbitrary, check) : fc.assert(property, { seed: SEED, numRuns: rounds }),
  );
}

export const oneOf = (items) => fc.noBias(fc.nat(items.length - 1)).map((index) => items[index]);

export const joined = (piece, between = "", maxLength = 12) =>
  fc.array(piece, { maxLength, size: "max" }).map((pieces) => pieces.join(between));

/** Characters that readers treat specially, and the marks that stand for unknown text. */
export const ODD = [..."\0\x01\x02\x03\t\r\n \x1b\x85\u00a0\u2028\ufeff\ud800é😀", "__proto__", "constructor"];

/** One slip: a cut, a gap, an insertion or a copy. */
export const slip = (marks) =>
  fc.record({
    at: fc.noBias(fc.nat(9999)),
    drop: fc.oneof(fc.nat(2), fc.nat(2), fc.nat(30), fc.constant(1e9)),
    mark: fc.oneof(fc.constant(""), oneOf(marks), oneOf(marks), oneOf(ODD)),
    times: fc.constant(1),
  });

export function slipped(text, { at, drop, mark, times }) {
  const place = Math.floor((at / 1e4) * (text.length + 1));
  return text.slice(0, place) + mark.repeat(times) + text.slice(place + drop);
}

/** Text with a few slips. Now and then one is a long run of a mark, which shows up work that grows too fast. */
export function mutated(text, marks) {
  const run = fc.record({
    at: fc.noBias(fc.nat(9999)),
    drop: fc.nat(1),
    mark: joined(oneOf(marks), "", 3),
    times: oneOf(SECONDS ? [30, 190, 3000, 30_000] : [30, 190]),
  });
  const slips = fc.array(fc.oneof({ arbitrary: slip(marks), weight: 60 }, { arbitrary: run, weight: 1 }), {
    maxLength: 3,
  });
  return fc.tuple(text, slips).map(([whole, each]) => each.reduce(slipped, whole));
}
