import { defineConfig } from "vitest/config";

export default defineConfig({
  // Many tests start real Pi, which is slow on a busy machine.
  test: { include: ["test/**/*.test.ts"], testTimeout: 120_000, hookTimeout: 120_000 },
});
