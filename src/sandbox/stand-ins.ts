// Linux can only mount over what exists, so a protected name that is absent needs a stand-in while a command runs.
// They are empty folders where they can be, which git and most other programs pass over.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, writeFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import type { Host } from "../intent/host.ts";
import { remembered } from "../intent/memo.ts";
import { quote } from "../intent/quote.ts";
import { escapeGlob } from "../intent/wildcard.ts";
import { within } from "./folders.ts";
import type { Repository } from "./git.ts";
import type { Barred, Profile } from "./profile.ts";

/** The runtime protects these in the working folder. Left to it, they would be devices, which break `grep -r`. */
const RUNTIME_NAMES =
  ".gitconfig .bashrc .bash_profile .zshrc .zprofile .profile .ripgreprc .mcp.json .vscode .idea .claude";

/**
 * Undoes a command's traces when its input ends, so also when Pi is killed or a logout signals every process.
 * Removing a stand-in would lift the mount of any other command that uses it, even in another Pi, so each holds
 * a shared lock until it is done. A line of output tells Pi to stop waiting.
 */
const JANITOR = `trap '' PIPE HUP INT TERM; exec 8<"$1"; flock -s 8; echo; undo=$(cat)
flock -u 8; flock -n 8 || { echo; flock 8; }; eval "$undo"`;

export type Janitor = { later(command: string): void; finish(): Promise<unknown> };

export async function startJanitor({ project }: Host): Promise<Janitor> {
  const child = spawn("/bin/sh", ["-c", JANITOR, "sh", project.real], {
    detached: true,
    stdio: ["pipe", "pipe", "ignore"],
  });
  const ended = once(child, "exit");
  const heard = () => Promise.race([once(child.stdout, "data"), ended]);
  child.stdin.on("error", () => {});
  await heard();
  return {
    later: (command) => void child.stdin.write(`${command}\n`),
    async finish() {
      child.stdin.end();
      await heard();
      child.stdout.destroy();
      child.unref();
    },
  };
}

const words = (list: string[]) => list.map(quote).join(" ");

/** Makes the stand-ins and gives every entry that has to be mounted. */
export function placeStandIns(host: Host, { readOnly, writable }: Profile, janitor: Janitor): Barred[] {
  const cwd = process.cwd();
  const ofRuntime = (name: string, standIn: Barred["standIn"]) => ({ path: join(cwd, name), why: "", standIn });
  const wanted = [...readOnly];
  if (within(writable, cwd) && cwd !== host.home.real) {
    const names = [
      ...RUNTIME_NAMES.split(" ").map((name) => ofRuntime(name, "folder")),
      ofRuntime(".gitmodules", { text: "" }),
    ];
    const closed = readOnly.map(({ path }) => path);
    wanted.push(...names.filter(({ path }) => !within(closed, path)));
  }

  const absent = wanted.filter(({ path }) => !host.disk.kind(path) && within(writable, path));
  const missing = (path: string): string[] => (host.disk.kind(path) ? [] : [path, ...missing(dirname(path))]);
  // Pi's caches in the temp folder are shared with other projects, whose commands this lock does not know of.
  const lasting = (path: string) => host.temp.some(({ real }) => dirname(path) === real);
  const folders = absent.flatMap(({ path, standIn }) => missing(standIn === "folder" ? path : dirname(path)));
  for (const { path, standIn } of absent) {
    if (typeof standIn === "object")
      janitor.later(`${standIn.text ? "" : `[ -s ${quote(path)} ] || `}rm -f ${quote(path)}`);
  }
  janitor.later(
    `rmdir ${words(
      folders
        .filter((path) => !lasting(path))
        .sort()
        .reverse(),
    )}`,
  );
  absent.forEach(make);
  return wanted;
}

function make({ path, standIn }: Barred): void {
  try {
    mkdirSync(standIn === "folder" ? path : dirname(path), { recursive: true });
    if (typeof standIn === "object") writeFileSync(path, standIn.text, { flag: "wx" });
  } catch {
    // Another command was quicker, or the folder cannot be written. The runtime covers the path either way.
  }
}

/** These keep the git that runs out here from starting anything. */
const GIT = ["--literal-pathspecs", "-c", "core.fsmonitor=false", "-c", "core.hooksPath=/dev/null"];

function git({ env }: Host, root: string, ...args: string[]): string {
  try {
    return execFileSync("git", ["-C", root, ...GIT, ...args], { env, encoding: "utf8", stdio: "pipe" });
  } catch {
    return "";
  }
}

const globalIgnoreFile = remembered(
  (host: Host) =>
    git(host, host.project.real, "config", "--path", "core.excludesFile").trim() ||
    join(host.env.XDG_CONFIG_HOME || join(host.home.real, ".config"), "git/ignore"),
);

/** Has git pass over stand-ins and hidden files, which it would try to add or remove. Gives the variables for that. */
export function hideFromGit(host: Host, profile: Profile, mounted: Barred[], janitor: Janitor): Record<string, string> {
  const { disk, env } = host;
  const { root, own } = profile.repository ?? { root: host.project.real, own: join(host.project.real, ".git") };
  const isEmpty = ({ path }: Barred) =>
    disk.kind(path) === "folder" ? disk.list(path).length === 0 : disk.read(path) === "";
  const inTree = (entries: Barred[]) =>
    entries.filter(({ path }) => within([root], path) && !within([own], path)).map(({ path }) => relative(root, path));
  const hidden = inTree(profile.hidden);

  const names = [...inTree(mounted.filter((entry) => entry.standIn && isEmpty(entry))), ...hidden];
  const lines = names.map((name) => `/${escapeGlob(name).replace(/[\r\n]| $/g, "?")}\n`);
  const folder = mkdtempSync(join(profile.temp, "tollgate-git-"));
  janitor.later(`rm -rf ${quote(folder)}`);
  writeFileSync(join(folder, "ignore"), `${disk.read(globalIgnoreFile(host)) ?? ""}\n${lines.join("")}`, {
    flag: "wx",
  });
  writeFileSync(join(folder, "config"), `[core]\nexcludesFile = ${JSON.stringify(join(folder, "ignore"))}\n`, {
    flag: "wx",
  });
  if (profile.repository && hidden.length > 0) skipTracked(host, profile.repository, hidden, janitor);
  const index = Number(env.GIT_CONFIG_COUNT) || 0;
  return {
    GIT_CONFIG_COUNT: `${index + 1}`,
    [`GIT_CONFIG_KEY_${index}`]: `includeIf.gitdir:${escapeGlob(own)}.path`,
    [`GIT_CONFIG_VALUE_${index}`]: join(folder, "config"),
  };
}

const INDEX_WAIT_SECONDS = 3600;

/** A tracked file that is hidden would look changed or deleted, and be committed so. */
function skipTracked(host: Host, { root }: Repository, hidden: string[], janitor: Janitor): void {
  const listed = git(host, root, "ls-files", "-z", "-t", "--", ...hidden).split("\0");
  const tracked = listed.filter((line) => line.startsWith("H ")).map((line) => line.slice(2));
  if (tracked.length === 0) return;
  const inRoot = words(["git", "-C", root, ...GIT]);
  // The command may take some of them out of the index, and one unknown name would fail them all.
  const undo = `${inRoot} ls-files -t -- ${words(tracked)} | sed -n 's/^S //p' | ${inRoot} update-index --no-skip-worktree --stdin`;
  // Another git holds the index for as long as its editor is open. Other commands go on meanwhile.
  janitor.later(
    `for try in $(seq ${INDEX_WAIT_SECONDS}); do ${undo} && break; echo; flock -u 8; sleep 1; flock 8; done`,
  );
  git(host, root, "update-index", "--skip-worktree", "--", ...tracked);
}
