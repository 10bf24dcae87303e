// Spellings of one decision share a grant. A grant is still shown and saved as it was spelled.

import { rememberedByText } from "../intent/memo.ts";

const NODE_RUNNER = String.raw`(npx|bunx|bun x|(npm|pnpm|yarn) exec|pnpm|yarn) |\./node_modules/\.bin/`;
const PYTHON_RUNNER = String.raw`((uv|poetry|pdm) run |\./\.?venv/bin/)?(python -m )?`;

/**
 * Applied in order. A tool on `PATH` is not the project's copy, which the agent can change.
 * A test runner is, because it runs the project's code either way.
 */
const SPELLINGS: [RegExp, string][] = [
  [/^\. /, "source "],
  [/^((?:uv|poetry|pdm) run |\.\/\.?venv\/bin\/)?(python|pip)3 /, "$1$2 "],
  [/^uv run python (?=\S+\.py \*$)/, "uv run "],
  [new RegExp(String.raw`^${PYTHON_RUNNER}(?=pytest \*$)`), ""],
  [new RegExp(String.raw`^(${NODE_RUNNER})(?=(vitest|jest|mocha) \*$)`), ""],
  [new RegExp(String.raw`^(${NODE_RUNNER})(?=(tsc|tsgo|eslint|prettier|biome) \*$)`), "npx "],
  [/^(npm|pnpm|yarn) run (?=(test|start) \*$)/, "$1 "],
  // Neither manager has a command of these names.
  [/^(pnpm|yarn) run (?=(build|lint|typecheck|format|dev|\w+:[\w:-]+) \*$)/, "$1 "],
];

export const usualSpelling = rememberedByText((grant) =>
  SPELLINGS.reduce((text, [spelling, usual]) => text.replace(spelling, usual), grant),
);

/** Approving any package approves those that the project declares. */
export const coveringGrants = (grant: string): string[] =>
  [...new Set([grant, grant.replace(" '(declared packages)'", "")])].map(usualSpelling);
