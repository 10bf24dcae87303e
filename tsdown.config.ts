import { defineConfig, type UserConfig } from "tsdown";

/** Only tests read the rows' examples. The formatter puts each field at the start of a line, and its end in that column. */
const EXAMPLES = /^( +)examples: [{[](?:.*[}\]],$|\n[\s\S]*?^\1[}\]],$)/gm;

const shared = {
  plugins: [
    {
      name: "drop-examples",
      transform: (code, id) => (id.includes("/src/intent/") ? code.replace(EXAMPLES, "") : null),
    },
  ],
  fixedExtension: false,
  dts: false,
  minify: true,
  // What start-up needs is bundled. The other dependencies are imported on first use.
  deps: { alwaysBundle: [/^(unbash|zod|jsonc-parser|brace-expansion|ignore|commander)(\/|$)/], onlyBundle: false },
  // The package's main file is UMD, whose require() calls a bundler cannot follow.
  alias: { "jsonc-parser": "jsonc-parser/lib/esm/main.js" },
  // All that start-up needs stays in one file, also what a lazy part shares with it.
  outputOptions: {
    codeSplitting: { groups: [{ name: "core", tags: ["$initial"] }] },
    // Plain ASCII is quicker to decode and to compile.
    charset: "ascii",
  },
} satisfies UserConfig;

// Each is built alone, so that none loads a file that only another needs.
export default defineConfig([
  { ...shared, entry: { extension: "src/pi/extension.ts" } },
  // Importing Node's own modules as ESM evaluates all that they export, which is slow.
  {
    ...shared,
    entry: { main: "src/cli/main.ts" },
    outDir: "dist/cli",
    format: "cjs",
    checks: { legacyCjs: false },
  },
  { entry: { api: "src/api.ts" }, outDir: "dist/api", fixedExtension: false, dts: true },
]);
