import * as fc from "fast-check";
import { expect, test } from "vitest";
import { glob, wildcard } from "../../src/intent/wildcard.ts";

const textOf = (letters) => fc.string({ unit: fc.constantFrom(...letters), maxLength: 12 });

test("a pattern matches what the obvious regular expression does", async () => {
  const property = fc.property(textOf("ab/.\n😀*?*"), textOf("ab/.\n😀"), (pattern, text) => {
    const source = pattern.replaceAll(".", "\\.").replaceAll("?", ".").replaceAll("*", ".*");
    expect(wildcard(pattern)(text)).toBe(new RegExp(`^${source}$`, "su").test(text));
  });
  await fc.assert(property, { numRuns: 20_000, seed: 1 });
});

test("many stars on a long text give an answer", () => {
  expect(wildcard("*a*a*a*a*a?*b")("a".repeat(1_000_000))).toBe(false);
});

test.each([
  ["[a-c]x", "bx", true],
  ["[!a-c]x", "bx", false],
  ["[]a]", "]", true],
  ["[[:digit:]]*", "7up", true],
  ["[z-a]", "m", false],
  ["\\*", "*", true],
  ["\\*", "a", false],
  ["a[", "a[", true],
  ["*.[ch]", "x.cc", false],
])("the glob %s on %s gives %s", (pattern, text, expected) => expect(glob(pattern)(text)).toBe(expected));
