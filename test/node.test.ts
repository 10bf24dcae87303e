import { expect, test } from "vitest";

test("the tests run on a Node that Pi supports", () => {
  const [major, minor] = process.versions.node.split(".").map(Number);
  expect(major * 1000 + minor, 'Run "npm rebuild node", then "npm test".').toBeGreaterThanOrEqual(22_019);
});
