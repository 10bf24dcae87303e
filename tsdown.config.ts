import { defineConfig } from "tsdown";

export default defineConfig({
  entry: { extension: "src/pi/extension.ts" },
  fixedExtension: false,
  dts: false,
  minify: true,
  // What start-up needs is bundled. The other dependencies are imported on first use.
  deps: { alwaysBundle: [/^(unbash|zod|jsonc-parser|brace-expansion|ignore)(\/|$)/], onlyBundle: false },
  // The package's main file is UMD, whose require() calls a bundler cannot follow.
  alias: { "jsonc-parser": "jsonc-parser/lib/esm/main.js" },
});
