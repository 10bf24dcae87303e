import { expect, test } from "vitest";

test("the tests run on the Node version that package.json installs", () => {
  const major = Number.parseInt(process.versions.node, 10);
  expect(major, 'Run "npm rebuild node", then "npm test".').toBeGreaterThanOrEqual(24);
});
