// Writes schema/config.schema.json. Run it after a change to src/config/schema.ts.
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { toJSONSchema } from "zod/mini";
import { configSchema } from "../src/config/schema.ts";

export const SCHEMA_FILE = new URL("../schema/config.schema.json", import.meta.url);

export const jsonSchema = () => ({
  title: "pi-tollgate configuration",
  // With these two, editors accept what the gate accepts.
  allowComments: true,
  allowTrailingCommas: true,
  ...toJSONSchema(configSchema(), { io: "input", target: "draft-7" }),
});

if (import.meta.main) {
  writeFileSync(SCHEMA_FILE, `${JSON.stringify(jsonSchema(), null, 2)}\n`);
  execFileSync("npx", ["biome", "format", "--write", fileURLToPath(SCHEMA_FILE)], { stdio: "inherit" });
}
