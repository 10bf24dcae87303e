// Where a confined command may write.

import { mkdirSync } from "node:fs";
import { join } from "node:path";
import type { FilePath, Touch } from "../intent/effects.ts";
import type { Host } from "../intent/host.ts";
import { remembered } from "../intent/memo.ts";
import { locate } from "../intent/paths.ts";
import type { Situation } from "../policy/context.ts";
import { decide } from "../policy/decide.ts";
import { hasProject } from "../policy/outside.ts";
import { pathPattern } from "../policy/path-pattern.ts";
import { expandHome, surfaceOf } from "../policy/rules.ts";
import type { Verdict } from "../policy/types.ts";
import { ancestorsOf, isInstalled, namesWholeFolder, within } from "./folders.ts";
import { anyFileIn, isBuiltIn, type Limits } from "./limits.ts";

/**
 * Each program's downloads and build results, under the home folder or, with `%`, the system's cache folder.
 * Folders that programs are started from, such as `.cargo/bin` and `.npm/_npx`, are left out.
 */
const CACHES = {
  npm: ".npm/_cacache .npm/_logs %node-gyp",
  yarn: ".yarn/berry/cache %yarn",
  pnpm: `${process.platform === "darwin" ? "Library" : ".local/share"}/pnpm/store %pnpm`,
  bun: ".bun/install/cache",
  pip: "%pip",
  uv: "%uv",
  poetry: "%pypoetry/cache %pypoetry/artifacts",
  cargo: ".cargo/registry .cargo/git",
  go: "go/pkg/mod go/pkg/sumdb %go-build",
  "golangci-lint": "%golangci-lint",
  mvn: ".m2/repository",
  gradle: ".gradle/caches",
  dotnet: ".nuget/packages",
  ccache: "%ccache",
  zig: "%zig",
  composer: "%composer",
};
const CARGO_LOCKS = [".cargo/.package-cache", ".cargo/.package-cache-mutate"];

type Extras = { named: readonly string[]; approved: string[]; git?: string };

/** `opened`: those of the writable places that the user chose. */
export function writableOf(situation: Situation, limits: Limits, { named, approved, git }: Extras) {
  const { host } = situation;
  const place = (path: string) => locate(host, host.project.real, path);
  const inside = (path: FilePath) => (host.disk.kind(path.real) === "folder" ? anyFileIn(path.real) : path);
  const isDenied = (path: FilePath) =>
    decide({ effects: [{ kind: "write", path: inside(path) }] }, situation).action === "deny";
  const project = hasProject(host) ? [host.project.real] : [];
  const temps = tempFolders(host);
  const chosen = [
    ...[...named.map((path) => expandHome(path, host.home.real)), ...approved].map(place),
    ...grantedFolders(situation)
      .map(place)
      .filter((path) => !isDenied(path)),
  ];
  const all = [...[...(git ? [git] : []), ...temps, ...cacheFolders(host)].map(place), ...chosen];

  const reachable = [...project, ...all.map(({ real }) => real)];
  function isOpen(path: FilePath): boolean {
    // A link in a writable folder leads wherever confined code wants.
    const isLink = (name: string) => host.disk.kind(name) === "link" && within(reachable, place(join(name, "..")).real);
    if (!host.disk.kind(path.real) || [path.absolute, ...ancestorsOf(path.absolute)].some(isLink)) return false;
    const finding = limits("write", inside(path));
    return finding === undefined || isBuiltIn(finding);
  }
  const open = all.filter(isOpen);
  return {
    writable: [...new Set([...project, ...open.map(({ real }) => real)])],
    opened: open.filter((path) => chosen.includes(path)).map(({ real }) => real),
    temp: temps[0] as string,
  };
}

/** A temp folder that holds the home folder would open that too, so a folder in it takes its place. */
function tempFolders({ temp, home }: Host): string[] {
  return temp.map(({ real }) => {
    if (!within([real], home.real)) return real;
    const own = join(real, `tollgate-tmp-${process.getuid?.()}`);
    mkdirSync(own, { recursive: true, mode: 0o700 });
    return own;
  });
}

/** A confined program could not make its own cache, so that is done for each one that is installed. */
const cacheFolders = remembered((host: Host): string[] => {
  const { home, env } = host;
  const system = env.XDG_CACHE_HOME || join(home.real, process.platform === "darwin" ? "Library/Caches" : ".cache");
  const caches = Object.entries(CACHES).flatMap(([program, names]) => {
    const folders = names
      .split(" ")
      .map((name) => (name[0] === "%" ? join(system, name.slice(1)) : join(home.real, name)));
    if (isInstalled(host, program)) folders.forEach(tryToMake);
    return folders;
  });
  return [...caches, ...CARGO_LOCKS.map((name) => join(home.real, name))].filter(host.disk.kind);
});

function tryToMake(folder: string): void {
  try {
    mkdirSync(folder, { recursive: true });
  } catch {
    // The program would fail to make it outside the sandbox too.
  }
}

/** What approvals and allow rules open for writing outside the project, where they name a file or a whole folder. */
function grantedFolders({ host, policy, grants }: Situation): string[] {
  const given = (grants?.() ?? []).flat().filter(({ surface }) => /^external_directory(_write)?$/.test(surface));
  const allowed = surfaceOf(policy, "external_directory_write").specific;
  const patterns = [
    ...given.filter(({ match }) => match === "wildcard"),
    ...allowed.filter(({ action }) => action === "allow"),
  ];
  return [
    ...given.filter(({ match }) => match === "same").map(({ pattern }) => pattern),
    ...given.filter(({ match }) => match === "under").map(({ pattern }) => pattern.slice(0, -2)),
    ...patterns.flatMap(({ pattern }) => {
      const { anchors, rest } = pathPattern(host, pattern);
      const isWhole = rest ? namesWholeFolder(pattern) : host.disk.kind(anchors[0] ?? "") === "file";
      return isWhole ? anchors : [];
    }),
  ];
}

/** Making, replacing or removing a file takes its folder. That opens only to a command that runs no code. */
export function approvedIn(host: Host, verdict: Verdict | undefined): { touches: Touch[]; writable: string[] } {
  const findings = verdict?.findings ?? [];
  const touches = findings.flatMap(({ effect, action, answeredBy }) =>
    "path" in effect && (action === "ask" || answeredBy === "grant") ? effect : [],
  );
  const writes = touches.filter(({ kind }) => kind === "write");
  const runsCode = findings.some(
    ({ effect }) =>
      effect.kind === "unknown" ||
      (effect.kind === "run" && (effect.env?.length || effect.risks.some((risk) => /code|inline|unclear/.test(risk)))),
  );
  const paths = writes
    .map(({ path }) => path.real)
    .filter((path) => !within([host.project.real], path) || !hasProject(host));
  if (runsCode) return { touches, writable: paths };
  return {
    // A hidden file cannot be written either.
    touches: [...touches, ...writes.map((touch): Touch => ({ ...touch, kind: "read" }))],
    writable: paths.map((path) => ancestorsOf(path).find(host.disk.kind) ?? path).filter((path) => path !== "/"),
  };
}
