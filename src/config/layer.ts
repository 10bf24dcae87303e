import type { CommandEffect, ShellTool } from "../intent/effects.ts";
import type { Origin, Rule } from "../policy/types.ts";
import { parseFrontmatter, RULE_KEYS } from "./frontmatter.ts";
import { didYouMean, type Mistake, nearest, quoted } from "./mistakes.ts";
import { type Block, inDoubt, readBlock, readMisspeltBlock, type Source, SURFACES } from "./rules.ts";
import { IDLE_KEYS, SETTINGS } from "./schema.ts";
import { readCommandEffects, readSetting, readShellTools } from "./settings.ts";
import { type Fault, type Node, type Parsed, parseJson } from "./tree.ts";
import type { FileText } from "./watch.ts";

/** What one file says. */
export type Layer = {
  file: string;
  real: string;
  origin: Origin;
  blocks: Block[];
  subagentBlocks: Block[];
  settings: { key: keyof typeof SETTINGS; value: unknown; line: number }[];
  shellTools: [string, ShellTool][];
  commandEffects: [string, CommandEffect | undefined][];
  mistakes: Mistake[];
  broken?: Rule;
  /** The first line with an action that is not understood. */
  unclearAt?: number;
};

type ReadKey = (node: Node, layer: Layer, source: Source) => void;

const MAX_MISTAKES = 50;

const forSubagents = (source: Source): Source => ({ ...source, origin: "subagent" });

const READERS: Record<string, ReadKey> = {
  $schema() {},
  permission: (node, layer, source) => layer.blocks.push(readBlock(node, source)),
  subagentPermission: (node, layer, source) => layer.subagentBlocks.push(readBlock(node, forSubagents(source))),
  shellTools(node, layer, { report }) {
    for (const entry of readShellTools(node, report)) layer.shellTools.push(entry);
  },
  commandEffects(node, layer, { report }) {
    for (const entry of readCommandEffects(node, report)) layer.commandEffects.push(entry);
  },
};

const OLD_SURFACES = new Map([
  ["tools", "*"],
  ["skills", "skill"],
  ["special", "external_directory"],
]);

/** The surfaces that a top-level key stands for, as in the first format of pi-permission-system. */
function straySurfaces(node: Node): Node[] | undefined {
  const renamed = (entry: Node): Node => ({ ...entry, key: OLD_SURFACES.get(entry.key) ?? entry.key });
  if (node.key === "defaultPolicy") return node.entries?.map(renamed) ?? [{ ...node, key: "*" }];
  if (node.key === "tools" || node.key === "special") return node.entries ?? [];
  return ["*", "skills", ...SURFACES].includes(node.key) ? [renamed(node)] : undefined;
}

function readStrayRules(node: Node, source: Source): Block {
  const message = `${quoted(node.key)} stands outside "permission". Only its ask and deny rules apply.`;
  source.report(node.line, message, 'Move its rules under "permission", by surface and then by pattern.');
  return inDoubt(readBlock(node, source));
}

function readUnknownKey(node: Node, layer: Layer, source: Source): void {
  const known = [...Object.keys(READERS), ...Object.keys(SETTINGS)];
  const meant = nearest(node.key, known);
  const entries = straySurfaces(node);
  if (entries) {
    layer.blocks.push(readStrayRules({ ...node, entries }, source));
  } else if (meant === "permission") {
    layer.blocks.push(readMisspeltBlock(node, meant, source));
  } else if (meant === "subagentPermission") {
    layer.subagentBlocks.push(readMisspeltBlock(node, meant, forSubagents(source)));
  } else {
    source.report(node.line, `Unknown key ${quoted(node.key)}.`, didYouMean(node.key, known, "Remove it."));
  }
}

const readConfigKey: ReadKey = (node, layer, source) => {
  const { key, line } = node;
  if (Object.hasOwn(READERS, key)) {
    READERS[key]?.(node, layer, source);
  } else if (Object.hasOwn(SETTINGS, key)) {
    const name = key as keyof typeof SETTINGS;
    const earlier = layer.settings.findLast((setting) => setting.key === name);
    if (earlier) source.report(line, `"${key}" is also set on line ${earlier.line}. This one counts.`, "Remove one.");
    if (earlier) layer.settings.splice(layer.settings.indexOf(earlier), 1);
    layer.settings.push({ key: name, value: readSetting(name, node, source.report), line });
  } else if (Object.hasOwn(IDLE_KEYS, key)) {
    source.report(line, `"${key}" has no effect here.`, IDLE_KEYS[key] as string, "notice");
  } else {
    readUnknownKey(node, layer, source);
  }
};

const readAgentKey: ReadKey = (node, layer, source) => {
  const meant = nearest(node.key, RULE_KEYS);
  if (meant === node.key) layer.blocks.push(readBlock(node, source));
  else if (meant) layer.blocks.push(readMisspeltBlock(node, meant, source));
  else layer.blocks.push(readStrayRules({ ...node, entries: [node] }, source));
};

/** Keeps of a broken file only what tightens. Its other mistakes may stem from the fault, so they are left out. */
function asBroken(layer: Layer, { line, message, suggestion }: Fault): Layer {
  const { file } = layer;
  const reason = `${file} cannot be used: ${message}.`;
  return {
    ...layer,
    blocks: layer.blocks.map(inDoubt),
    subagentBlocks: layer.subagentBlocks.map(inDoubt),
    settings: [],
    commandEffects: [],
    mistakes: [{ file, line, message: `Every call asks, because ${message}.`, suggestion, level: "mistake" }],
    broken: { surface: "*", pattern: "*", action: "ask", reason, origin: "builtin", file, line },
  };
}

function readLayer(found: FileText, origin: Origin, parsed: Parsed, readKey: ReadKey): Layer {
  const { path: file, real } = found;
  const mistakes: Mistake[] = [];
  const lists = { blocks: [], subagentBlocks: [], settings: [], shellTools: [], commandEffects: [] };
  const layer: Layer = { file, real, origin, mistakes, ...lists };
  const source: Source = {
    file,
    origin,
    unclear(line) {
      layer.unclearAt ??= line;
    },
    report(line, message, suggestion, level = "mistake") {
      if (mistakes.length < MAX_MISTAKES) mistakes.push({ file, line, message, suggestion, level });
      else mistakes[MAX_MISTAKES] = { file, message: "It has more mistakes.", suggestion: "Fix these first.", level };
    },
  };
  for (const node of parsed.root?.entries ?? []) readKey(node, layer, source);
  const fault = found.fault ?? parsed.fault;
  // A failed write looks like this.
  if (found.text === "") source.report(undefined, "This file is empty.", "Restore it or remove it.", "notice");
  return fault ? asBroken(layer, fault) : layer;
}

export const readConfigFile = (found: FileText, origin: Origin): Layer =>
  readLayer(found, origin, parseJson(found.text), readConfigKey);

export const readAgentFile = (found: FileText, origin: Origin): Layer =>
  readLayer(found, origin, parseFrontmatter(found.text), readAgentKey);
