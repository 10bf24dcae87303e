// Whether Pi loads the gate, or pi-permission-system, as Pi's settings and folders tell. Pi itself is not started.

import { basename, dirname, join, matchesGlob, relative, resolve } from "node:path";
import { upwards } from "../../config/places.ts";
import type { Host } from "../../intent/host.ts";
import { isRecord } from "../../intent/tools/row.ts";
import { expandHome } from "../../policy/rules.ts";
import { type JsonObject, piBases, readObject, textOf } from "../pi-files.ts";

export type Install = {
  package: "pi-tollgate" | "pi-permission-system" | "pi-subagents";
  /** As it is written in the settings, or its folder. */
  source: string;
  /** The settings file or folder that makes Pi look for it. */
  from: string;
  /** `missing`: its files are not there. `off`: a filter in the settings leaves it out. */
  state: "loads" | "missing" | "off";
};

/** `filter` holds patterns for the extension files, relative to `filterBase`. */
type Candidate = { source: string; from: string; path: string; filter?: string[]; filterBase: string };

const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);
const textsOf = (value: unknown): string[] => listOf(value).flatMap((item) => textOf(item) ?? []);
const isOverride = (entry: string) => /^[!+-]/.test(entry);

/** Where Pi keeps a package. An npm package that it has not installed itself may be a global one. */
function folderOf(source: string, base: string, host: Host): string {
  const name = /^npm:\s*(@?[^@]+)/.exec(source)?.[1]?.trim();
  if (name) {
    const own = join(base, "npm/node_modules", name);
    const others = base === host.agentDir ? host.piFolders.map((folder) => join(folder, name)) : [];
    return [own, ...others].find((folder) => host.disk.kind(folder)) ?? own;
  }
  if (!/^(git:|(https?|ssh):\/\/)/.test(source)) return resolve(base, expandHome(source, host.home.absolute));
  const address = source.replace(/^(git:(?!\/\/))?(\w+:\/\/)?([^@/]+@)?/, "").replace(/(\.git)?\/?([@#].*)?$/, "");
  return join(base, "git", address.replace(/:(\d+\/)?/, "/"));
}

function candidatesIn(base: string, host: Host): Candidate[] {
  const from = join(base, "settings.json");
  const settings = readObject(host, from);
  const packages = listOf(settings.packages).flatMap((entry): Candidate[] => {
    const { source, extensions, autoload } = isRecord(entry) ? entry : { source: entry };
    if (typeof source !== "string") return [];
    const path = folderOf(source, base, host);
    const filter = Array.isArray(extensions) ? textsOf(extensions) : undefined;
    // Such an entry only changes the files that it names.
    if (autoload === false && !filter?.length) return [];
    return [{ source, from, path, filter, filterBase: path }];
  });
  const entries = textsOf(settings.extensions);
  const filtered = { filter: entries.some(isOverride) ? entries.filter(isOverride) : undefined, filterBase: base };
  const listed = entries.filter((entry) => !isOverride(entry));
  const folder = join(base, "extensions");
  // The gate's config folder stands here too, and holds no package.
  const found = host.disk.list(folder).filter(({ name }) => host.disk.kind(join(folder, name, "package.json")));
  return [
    ...packages,
    ...listed.map((source) => ({ source, from, path: folderOf(source, base, host), ...filtered })),
    ...found.map(({ name }) => ({ source: join(folder, name), from: folder, path: join(folder, name), ...filtered })),
  ];
}

/** Pi's filter: plain patterns select, `!` removes, `+` puts a path back and `-` takes one out for good. */
function passes(file: string, { filter, filterBase }: Candidate): boolean {
  if (!filter) return true;
  const names = [relative(filterBase, file), basename(file), file];
  const given = (sign: RegExp) =>
    filter.filter((entry) => sign.test(entry)).map((entry) => entry.replace(/^[!+-]?(\.\/)?/, ""));
  const matches = (patterns: string[]) => patterns.some((pattern) => names.some((name) => matchesGlob(name, pattern)));
  const namesIt = (paths: string[]) => paths.some((path) => resolve(filterBase, path) === file);
  const selecting = given(/^[^!+-]/);
  const selected = filter.length > 0 && (selecting.length === 0 || matches(selecting)) && !matches(given(/^!/));
  return (selected || namesIt(given(/^\+/))) && !namesIt(given(/^-/));
}

const isFile = (path: string) => /\.[cm]?[jt]s$/.test(path);

function stateOf(candidate: Candidate, manifest: JsonObject, { disk }: Host): Install["state"] {
  const [declared = "index.ts"] = textsOf(Object(manifest.pi).extensions);
  const entry = isFile(candidate.path) ? candidate.path : resolve(candidate.path, declared);
  if (!disk.real(entry)) return "missing";
  return passes(entry, candidate) ? "loads" : "off";
}

function installOf(candidate: Candidate, host: Host): Install[] {
  const { source, from, path } = candidate;
  // An entry file lies in its package's folder, or in `src` there.
  const folders = isFile(path) ? upwards(dirname(path)).slice(0, 2) : [path];
  const folder = folders.find((each) => host.disk.kind(join(each, "package.json"))) ?? path;
  const manifest = readObject(host, join(folder, "package.json"));
  const [name] = /pi-(tollgate|permission-system)$|^pi-subagents$/.exec(textOf(manifest.name) ?? folder) ?? [];
  return name ? [{ package: name as Install["package"], source, from, state: stateOf(candidate, manifest, host) }] : [];
}

export function installsOf(host: Host, trusted: boolean): Install[] {
  const all = piBases(host, trusted).flatMap((base) =>
    candidatesIn(base, host).flatMap((each) => installOf(each, host)),
  );
  // A project's entry replaces the user's entry for the same package.
  const identity = ({ source, from }: Install) =>
    /^(npm|git|https?|ssh):/.test(source) ? folderOf(source, "/", host) : folderOf(source, dirname(from), host);
  return [...new Map(all.map((install) => [identity(install), install])).values()];
}
