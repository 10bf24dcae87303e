// Finds the files that the limits cover. A sandbox takes paths, where the policy has patterns.

import { type Dirent, lstatSync, readdirSync } from "node:fs";
import type { FilePath } from "../intent/effects.ts";
import type { Host } from "../intent/host.ts";
import { remembered } from "../intent/memo.ts";
import { realPath } from "../intent/paths.ts";
import type { Finding, Policy } from "../policy/types.ts";
import { type Access, anyFileIn, fileRules, isBuiltIn, type Limits, limitsOf } from "./limits.ts";

/** A file or a whole folder, and what closes it. Without a finding, it could not be looked into. */
export type Closed = { path: string; finding?: Finding };
export type Found = Record<Access, Closed[]> & { repositories: string[] };
export type Root = { path: string; depth: number; writable: boolean };

const MAX_ENTRIES = 1_000_000;
/** A file system's clock is coarse, so a folder that has just changed may change again under the same time. */
const SETTLED_MS = 2000;
/** Packages ship test keys and editor settings, and installers must be able to replace them. */
const PACKAGES = /^(node_modules|(site|dist)-packages)$/;
const ACCESSES = ["read", "write"] as const;

type Mode = { writable: boolean; inPackages: boolean };
type Suspect = { path: FilePath; finding: Finding };
type Listing = {
  changed: number;
  size: number;
  files: number;
  folders: string[];
  repositories: string[];
  /** The files that may be closed, whatever they hold and whatever is granted. */
  suspects: Record<Access, Suspect[]>;
  /** Set if that goes for any new file too. */
  whole: Partial<Record<Access, Suspect>>;
};

const listingsOf = remembered((host: Host) => {
  // With no file readable, each one that is a secret by its content counts as one.
  const blind: Host = { ...host, disk: { ...host.disk, read: () => undefined } };
  return remembered((_: Policy) => ({ blind, listings: new Map<string, Listing>() }));
});

/** Only folders that have changed are listed and judged anew. The suspects in all of them are. */
export function survey(host: Host, policy: Policy, limits: Limits, roots: Root[]): Found {
  const { blind, listings } = listingsOf(host)(policy);
  const widest = limitsOf({ host: blind, policy });
  const hasRules = fileRules(policy).length > 0;
  const found: Found = { read: [], write: [], repositories: [] };
  let entries = 0;

  function listing(folder: string, mode: Mode): Listing {
    const key = `${+mode.writable}${+mode.inPackages}${folder}`;
    const changed = lstatSync(folder).ctimeMs;
    const known = listings.get(key);
    if (known?.changed === changed) return known;
    const suspect = (access: Access, path: FilePath) => {
      if ((access === "write" && !mode.writable) || (mode.inPackages && !hasRules)) return undefined;
      const finding = widest(access, path);
      return finding && !(mode.inPackages && isBuiltIn(finding)) ? { path, finding } : undefined;
    };
    const fresh = { changed, ...list(host, folder, suspect) };
    if (Date.now() - changed > SETTLED_MS) listings.set(key, fresh);
    return fresh;
  }

  const confirmed = (access: Access, { path, finding }: Suspect) =>
    finding.action === "deny" || finding.guarded ? finding : limits(access, path);

  /** Gives the accesses for which the folder is closed as a whole. */
  function visit(folder: string, depth: number, mode: Mode): Access[] {
    let here: Listing;
    try {
      here = listing(folder, mode);
    } catch (error) {
      // Confined code could shut a folder to keep it from this survey, and open it in its next run.
      if (mode.writable && (error as NodeJS.ErrnoException).code === "EACCES") found.read.push({ path: folder });
      return [];
    }
    entries += here.size;
    if (entries > MAX_ENTRIES) throw new Error(`there are more than ${MAX_ENTRIES} files to check, at ${folder}`);
    if (mode.writable) found.repositories.push(...here.repositories);
    const starts = { read: found.read.length, write: found.write.length };
    const inner = (depth > 1 ? here.folders : []).map((name) => {
      const path = join(folder, name);
      if (path === host.project.real) return [];
      return visit(path, depth - 1, PACKAGES.test(name) ? { ...mode, inPackages: true } : mode);
    });
    return ACCESSES.filter((access) => {
      let closed = 0;
      for (const suspect of here.suspects[access]) {
        const finding = confirmed(access, suspect);
        if (!finding) continue;
        found[access].push({ path: suspect.path.real, finding });
        closed++;
      }
      const finding = here.whole[access] && confirmed(access, here.whole[access]);
      if (!finding) return false;
      const hasException = closed < here.files || inner.some((accesses) => !accesses.includes(access));
      if (hasException && !(access === "write" && isBuiltIn(finding))) return false;
      found[access].splice(starts[access], Number.POSITIVE_INFINITY, { path: folder, finding });
      return true;
    });
  }

  for (const { path, depth, writable } of roots) visit(path, depth, { writable, inPackages: false });
  return found;
}

const join = (folder: string, name: string) => (folder === "/" ? `/${name}` : `${folder}/${name}`);

function list(host: Host, folder: string, suspect: (access: Access, path: FilePath) => Suspect | undefined) {
  const all = readdirSync(folder, { withFileTypes: true });
  const has = (wanted: string) => all.some(({ name }) => name === wanted);
  const isGit = ({ name }: Dirent) => name.length === 4 && name.toLowerCase() === ".git";
  const entries = all.filter((entry) => !isGit(entry));
  const files = entries.filter((entry) => !entry.isDirectory()).map((entry) => pathOf(host, folder, entry));
  const gits = all.filter(isGit).map(({ name }) => join(folder, name));
  // git's folder has to stay writable, but its config may hold a token.
  const configs = gits.map((git) => `${git}/config`).filter(host.disk.kind);
  const readable = [...files, ...configs.map((path) => ({ written: path, absolute: path, real: path }))];
  return {
    size: all.length,
    files: readable.length,
    folders: entries.filter((entry) => entry.isDirectory()).map(({ name }) => name),
    // git takes any folder with these names for a repository.
    repositories: has("HEAD") && (has("refs") || has("commondir")) ? [...gits, folder] : gits,
    suspects: {
      read: readable.flatMap((path) => suspect("read", path) ?? []),
      write: files.flatMap((path) => suspect("write", path) ?? []),
    },
    whole: { read: suspect("read", anyFileIn(folder)), write: suspect("write", anyFileIn(folder)) },
  };
}

function pathOf(host: Host, folder: string, entry: Dirent): FilePath {
  const absolute = join(folder, entry.name);
  return { written: absolute, absolute, real: entry.isSymbolicLink() ? realPath(host, absolute) : absolute };
}
