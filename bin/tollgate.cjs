#!/usr/bin/env node
// Starts the command from the bundle, or from the sources where there is none. CommonJS starts sooner.

const { existsSync, readFileSync } = require("node:fs");
const modules = require("node:module");
const { dirname, join } = require("node:path");

const root = dirname(__dirname);

function load() {
  modules.enableCompileCache();
  const bundle = join(root, "dist/cli/main.cjs");
  if (existsSync(bundle)) return require(bundle);
  if (!process.features.typescript || root.includes("node_modules")) stripTypesOnLoad();
  return require(join(root, "src/cli/main.ts"));
}

/** Node does not read TypeScript under node_modules, which is where npm puts a git install. */
function stripTypesOnLoad() {
  process.removeAllListeners("warning");
  modules.registerHooks({
    load(url, context, next) {
      if (!url.endsWith(".ts")) return next(url, context);
      const source = modules.stripTypeScriptTypes(readFileSync(new URL(url), "utf8"));
      return { format: "module", source, shortCircuit: true };
    },
  });
}

async function start() {
  try {
    process.exitCode = await load().main(process.argv.slice(2), root);
  } catch (error) {
    const remedy = modules.registerHooks
      ? `Reinstall pi-tollgate, or run "npm ci" in ${root}.`
      : `It needs Node 22.19 or newer, and this is ${process.version}.`;
    console.error(`tollgate could not start: ${String(error).split("\n", 1)[0]}\n${remedy}`);
    process.exitCode = 1;
  }
}

start();
