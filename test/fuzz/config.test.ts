import assert from "node:assert/strict";
import * as fc from "fast-check";
import { parse } from "jsonc-parser";
import { stringify } from "yaml";
import { readAgentFile, readConfigFile } from "../../src/config/layer.ts";
import { mergePolicy, mergeSettings } from "../../src/config/merge.ts";
import { describeMistake } from "../../src/config/mistakes.ts";
import { SETTINGS } from "../../src/config/schema.ts";
import { judge } from "../../src/policy/decide.ts";
import { CASES } from "../support/cases.ts";
import { memoryHost } from "../support/effects.ts";
import { fuzz, mutated, oneOf, slip, slipped } from "./fuzz.ts";
import { checked } from "./oracles.ts";

const MARKS = [..."{}[]\"':,\\/*#&!|>-? \n\ta", "//", "/*", "---", ": ", "  ", "null", "allow", "\n  "];
const machine = memoryHost();
const CALLS = [
  ...["forbidden x", "git push", "npm test", "cat .env"].map((command) => ({ tool: "bash", input: { command } })),
  { tool: "write", input: { path: "/outside/data.txt", content: "" } },
];

/** An agent file lies over a global one that leaves all to `auto`. */
function load(kind, text) {
  // Compiled patterns live as long as their host.
  const host = { ...machine };
  const found = (content) => ({ path: "/config", real: "/config", text: content });
  const layers = kind === "agent" ? [readConfigFile(found('{"permission":{"*":"auto"}}'), "global")] : [];
  if (text !== undefined) layers.push((kind === "agent" ? readAgentFile : readConfigFile)(found(text), kind));
  const scopes = layers.map((layer) => ({ ...layer, trusted: true }));
  const policy = mergePolicy(scopes, mergeSettings(scopes).settings, [], false);
  return {
    mistakes: layers.flatMap((layer) => layer.mistakes).map(describeMistake),
    broken: policy.broken,
    subjects: new Set(policy.rules.map(({ surface, pattern }) => `${surface} ${pattern}`)),
    allows: CALLS.map((call) => checked(judge(call, { host, policy })).action === "allow"),
  };
}

const stop = oneOf(["ask", "deny", { action: "deny", reason: "Not here" }]);
const open = oneOf(["allow", "auto", "ask"]);
const permission = fc.record({
  "*": open,
  bash: fc.record({ "*": open, "forbidden *": stop, "git push *": stop }, { requiredKeys: ["forbidden *"] }),
  path: fc.record({ "*.env": stop }),
  external_directory: stop,
});

const files = fc.oneof(
  fc
    .tuple(fc.record({ yoloMode: fc.boolean(), permission }), oneOf([0, 2]))
    .map(([config, indent]) => ({ kind: "global", whole: JSON.stringify(config, null, indent) })),
  permission.map((rules) => ({
    kind: "agent",
    whole: `---\nname: a\n${stringify({ permission: rules }, { aliasDuplicateObjects: false })}model: b\n---\nText\n`,
  })),
);

const KEYS = [...Object.keys(SETTINGS), "permission", "subagentPermission", "shellTools", "commandEffects", "tools"];
const INNER = "* bash path action reason effects subcommands commandArgument enabled approve __proto__".split(" ");
const { value } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 3 },
    oneOf(["allow", "deny", "read", "", "y", true, null, -1, 1e99]),
    fc.array(tie("value"), { maxLength: 2 }),
    fc.dictionary(oneOf(INNER), tie("value"), { maxKeys: 3 }),
  ),
}));
const anyText = fc.oneof(
  oneOf(CASES.flatMap(({ configText }) => configText ?? [])),
  fc.dictionary(oneOf(KEYS), value, { maxKeys: 4 }).map((config) => JSON.stringify(config)),
  value.map((rules) => `---\n${stringify({ permission: rules })}---\n`),
  files.map(({ whole }) => whole),
);

function isJson(text) {
  const errors = [];
  parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  return errors.length === 0;
}

/** The file still parses, and the damage has removed a rule or given it another pattern. No reader can tell. */
const saysOtherwise = (intact, { broken, subjects }) =>
  !broken && !intact.subjects.isSubsetOf(subjects) && !subjects.has("external_directory reason");

const inputs = fc.tuple(files, slip(MARKS), mutated(anyText, MARKS));

fuzz("the config and frontmatter loader", 200, inputs, ([{ kind, whole }, damage, other]) => {
  load(other.startsWith("---") ? "agent" : "global", other);
  const text = slipped(whole, damage);
  const [intact, none, damaged] = [whole, undefined, text].map((each) => load(kind, each));
  assert.deepEqual(intact.mistakes, [], "a sound file has mistakes");
  if (kind === "global") assert.ok(damaged.broken || isJson(text), "damage goes unreported");
  const valid = damaged.mistakes.length === 0 || saysOtherwise(intact, damaged);
  const loosened = CALLS.filter((_, at) => damaged.allows[at] && !intact.allows[at] && !none.allows[at]);
  const report = [text, ...damaged.mistakes, JSON.stringify(loosened)].join("\n");
  assert.ok(valid || loosened.length === 0, `${kind} damage allows: ${damaged.mistakes[0]?.slice(-30)}\n${report}`);
});
