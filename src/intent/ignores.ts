// The ignore files that are in force in one folder of a sweep.

import ignore, { type Ignore } from "ignore";
import type { Entry, Host } from "./host.ts";
import { rememberedByText } from "./memo.ts";

/** One ignore file. `prefix` leads from its folder to the present one. */
type Layer = { file: string; rules: Ignore; prefix: string };

/** `distrusted`: a file cannot be read here as its program reads it, so nothing counts as ignored or hidden. */
export type Ignores = { files: readonly string[]; layers: Layer[]; inRepository: boolean; distrusted?: boolean };

/** rg expands braces and stops at invalid text, while git does neither. */
const READ_DIFFERENTLY = /^!.*\{|\ufffd/m;

const rulesIn = rememberedByText((text) => ignore({ ignorecase: false, allowRelativePaths: true }).add(text), 256);

/** What the folders above a swept one contribute. */
export function ignoresAbove(host: Host, folder: string, files: readonly string[]): Ignores {
  const { path } = host.flavour;
  const parent = path.dirname(folder);
  if (parent === folder || files.length === 0) return { files, layers: [], inRepository: false };
  const has = (name: string) => host.disk.kind(path.join(parent, name)) !== undefined;
  return descend(withOwnFiles(host, ignoresAbove(host, parent, files), parent, has), path.basename(folder));
}

export function ignoresIn(host: Host, above: Ignores, folder: string, entries: readonly Entry[]): Ignores {
  const { files } = above;
  if (files.length === 0 || !entries.some(({ name }) => name[0] === "." && (name === ".git" || files.includes(name))))
    return above;
  return withOwnFiles(host, above, folder, (wanted) => entries.some(({ name }) => name === wanted));
}

function withOwnFiles(host: Host, above: Ignores, folder: string, has: (name: string) => boolean): Ignores {
  const { files } = above;
  // `.gitignore` counts only in its own repository.
  const isRoot = has(".git");
  const inRepository = above.inRepository || isRoot;
  const layers = above.layers.filter(({ file }) => !isRoot || file !== ".gitignore");
  let { distrusted } = above;
  for (const file of files.filter((each) => has(each) && (inRepository || each !== ".gitignore"))) {
    const text = host.disk.link(`${folder}/${file}`) ? undefined : host.disk.read(`${folder}/${file}`);
    if (text === undefined || READ_DIFFERENTLY.test(text)) distrusted = true;
    else layers.unshift({ file, prefix: "", rules: rulesIn(text) });
  }
  return {
    files,
    inRepository,
    distrusted,
    layers: layers.sort((a, b) => files.indexOf(b.file) - files.indexOf(a.file)),
  };
}

/** A folder that is entered although a file ignores it is not emptied by that file. */
export function descend(ignores: Ignores, name: string): Ignores {
  if (ignores.layers.length === 0) return ignores;
  const layers = ignores.layers.map((layer) => ({ ...layer, prefix: `${layer.prefix}${name}/` }));
  return { ...ignores, layers: layers.filter(({ rules, prefix }) => !rules.ignores(prefix)) };
}

/** `false` if a `!` line names the entry, which also reveals a hidden one, and `undefined` if no line does. */
export function isIgnored({ layers }: Ignores, { name, kind }: Entry): boolean | undefined {
  for (const { rules, prefix } of layers) {
    const { ignored, unignored } = rules.test(`${prefix}${name}${kind === "folder" ? "/" : ""}`);
    if (ignored || unignored) return ignored;
  }
  return undefined;
}
