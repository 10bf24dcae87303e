// Runs a script in real bash among stub programs, and compares what happened with the script's effects.

import { spawn, spawnSync } from "node:child_process";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { isKnown } from "../../src/intent/effects.ts";
import { shellIntent } from "../../src/intent/shell/shell.ts";
import { memoryHost, NOTHING_DECLARED } from "../support/effects.ts";

const FILES = ["a.txt", "b.txt", "c d.txt", ".hidden", "sub/d.txt", "sub/a.txt", "sub/deep/e.txt"];
const WRAPPERS = ["bash", "env", "timeout", "nice", "nohup", "stdbuf", "setsid", "xargs"];
/** A stub reports on descriptor 9: the file that it was given as input, its folder, its name and its arguments. */
const REPORT = `cd -P .; printf '%s\\037' "$from" "$PWD" "\${0##*/}" "$@" '\x1e' >&9`;
const STUBS = { p: REPORT, q: `${REPORT}; echo out put`, no: `${REPORT}; exit 1`, take: `read -r from; ${REPORT}` };

const installed = (name) =>
  process.env.PATH.split(":")
    .map((folder) => join(folder, name))
    .find((path) => fs.existsSync(path));

/** The grammar needs bash 5 and the GNU wrappers. */
export const canCompare = WRAPPERS.every(installed) && spawnSync("bash", ["-c", "((BASH_VERSINFO >= 5))"]).status === 0;

export function throwawayFolder() {
  const root = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), "tollgate-bash-")));
  const [work, bin] = [join(root, "work"), join(root, "bin")];
  fs.mkdirSync(bin);
  for (const name of WRAPPERS) fs.symlinkSync(installed(name), join(bin, name));
  for (const [name, text] of Object.entries(STUBS))
    fs.writeFileSync(join(bin, name), `#!/bin/sh\n${text}\n`, { mode: 0o755 });
  const files = Object.fromEntries(FILES.map((name) => [join(work, name), `@${name.replaceAll("/", "%")}\n`]));
  const env = { PATH: bin, HOME: work, LC_ALL: "C", FUNCNEST: "4" };
  const place = { absolute: work, real: work };
  const host = memoryHost({ ...files, [join(work, "link")]: "->sub/deep" }, { env, project: place, home: place });

  function fill() {
    fs.rmSync(work, { recursive: true, force: true });
    for (const [path, text] of Object.entries(files)) {
      fs.mkdirSync(dirname(path), { recursive: true });
      fs.writeFileSync(path, text);
    }
    fs.symlinkSync("sub/deep", join(work, "link"));
  }
  fill();

  function bash(args) {
    const stdio = ["ignore", "ignore", "pipe", ...Array(6).fill("ignore"), "pipe"];
    const child = spawn(join(bin, "bash"), ["--norc", ...args], { cwd: work, env, stdio, detached: true });
    const timer = setTimeout(() => process.kill(-child.pid, "SIGKILL"), 3000);
    const text = { log: "", errors: "" };
    child.stdio[9].on("data", (data) => (text.log += data));
    child.stderr.on("data", (data) => (text.errors += data));
    return new Promise((resolve) =>
      child.on("close", (status) => {
        clearTimeout(timer);
        resolve({ ...text, status });
      }),
    );
  }

  async function run(script) {
    const { log } = await bash(["-c", "--", script]);
    const reports = log.split("\x1e\x1f").slice(0, -1);
    const runs = reports.map((report) => report.split("\x1f").slice(0, -1));
    const written = ["", "sub", "sub/deep"]
      .flatMap((folder) => fs.readdirSync(join(work, folder), { withFileTypes: true }))
      .filter((entry) => entry.isFile())
      .map((entry) => join(entry.parentPath, entry.name))
      .filter((path) => fs.readFileSync(path, "utf8") !== files[path]);
    if (written.some((path) => path in files)) fill();
    else for (const path of written) fs.rmSync(path);
    const read = runs.flatMap(([from]) => (from[0] === "@" ? join(work, from.slice(1).replaceAll("%", "/")) : []));
    return [
      ...runs.map(([, folder, ...words]) => ({ kind: "run", folder, words })),
      ...written.map((path) => ({ kind: "write", path })),
      ...read.filter((path) => path in files).map((path) => ({ kind: "read", path })),
    ];
  }

  return {
    run,
    /** Some errors in `[[ … ]]` leave the status at zero. */
    parses: (script) =>
      bash(["-n", "-c", "--", script]).then(
        ({ status, errors }) => status === 0 && !/syntax error|unexpected|expected/.test(errors),
      ),
    effectsOf: (command) => shellIntent([{ command }], host, NOTHING_DECLARED).effects,
    remove: () => fs.rmSync(root, { recursive: true }),
  };
}

/** Whether a glob sees what the script writes depends on branches and failures, so those files and their folders are left out. */
const textOf = (words) =>
  words
    .filter((word) => !/(^|\/)\.out\d+$|^(missing|deep)\/?$/.test(word))
    .map((word) => `\x1f${word.replace(/\/dev\/fd\/\d+/g, "/dev/fd/63")}`)
    .join("");

/** An unknown matches in its own place only: within one word, or any number of words where two of them meet. */
function fits(ours, theirs) {
  const tokens = ours.match(/\x1f(?:\0+\x1f)+\0+(?=\x1f|$)|\0(?:\x1f?\0)*|./gs) ?? [];
  return tokens.reduce((reached, token) => advance(reached, token, theirs), new Set([0])).has(theirs.length);
}

/** The places in a text at which a token can end, given those at which it can begin. */
function advance(reached, token, text) {
  if (isKnown(token)) return new Set([...reached].filter((at) => text[at] === token).map((at) => at + 1));
  const stretch = token === "\x01" ? /[\w-]/ : token.includes("\x1f") ? /./s : /[^\x1f]/;
  for (const at of reached) if (at < text.length && stretch.test(text[at])) reached.add(at + 1);
  return reached;
}

/** A command's first argument is a relative path, which shows the folder that we take it to run in. */
function inFolder(run, { folder, words: [, tag] }, effects) {
  if (run.adrift || !/^\.\/t\d+$/.test(tag)) return true;
  return effects.some((effect) => effect.run === run.id && effect.path?.real === join(folder, tag));
}

/** How an event is covered: `exact`, by an unknown `word` in its place, by an unknown `command`, or not at all. */
export function coverOf(event, effects) {
  const matches =
    event.kind === "run"
      ? effects
          .filter((run) => run.kind === "run" && fits(textOf(run.words), textOf(event.words)))
          .filter((run) => inFolder(run, event, effects))
          .map((run) => !run.adrift && run.words.every(isKnown))
      : effects
          .filter(({ guessed, kind, access }) => !guessed && (access ?? kind) === event.kind)
          .filter(({ path }) => !path || fits(path.real, event.path))
          .map(({ path }) => path?.real === event.path);
  if (matches.length > 0) return matches.includes(true) ? "exact" : "word";
  return effects.some(({ kind, of }) => kind === "unknown" && of !== "path") ? "command" : "missed";
}
