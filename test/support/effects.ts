// An in-memory machine, and a short notation for effects. Paths in the project are relative to it.
//
//   run cat a.txt          a command; … stands for what is known only at run time
//   sees tsc -b            a command that only ask and deny rules see, as behind a runner
//   risk code              why `auto` asks
//   read a, write a, list a
//   read a?                a guess
//   read src/{a.js,b.js}   a sweep, with the files that it takes
//   use mcp docs:search    a tool, MCP target or skill, by its first name
//   unknown command        or path, syntax, limit
//   grant npm test *       the first command's grant, compared only where an example gives one
//
// Order and repeats do not count. The run of the program under test, and passive wrappers and bookkeeping, are left out.

import { shown } from "../../src/intent/effects.ts";
import { below, POSIX } from "../../src/intent/paths.ts";
import { shellIntent } from "../../src/intent/shell/shell.ts";
import { sweepFiles } from "../../src/intent/sweep.ts";

/** A value that begins with `->` makes a link. */
export const FILES = {
  "/project/.git/HEAD": "",
  "/project/.gitignore": "build/\n",
  "/project/.env": "",
  "/project/README.md": "",
  "/project/notes.txt": "",
  "/project/run.sh": "",
  "/project/src/app.js": "",
  "/project/src/sub/deep.ts": "",
  "/project/build/old.tmp": "",
  "/project/docs/guide.md": "",
  "/project/docs/shortcut": "->../.env",
  "/home/me/.ssh/key": "",
  "/outside/data.txt": "",
  "/tmp/.keep": "",
};

export const NOTHING_DECLARED = { shellTools: new Map(), commandEffects: new Map(), mcpServers: [] };

export function memoryHost(files = FILES, given = {}) {
  const entries = new Map([["/", { kind: "folder" }]]);
  for (const [path, text] of Object.entries(files)) {
    entries.set(path, text.startsWith("->") ? { kind: "link", target: text.slice(2) } : { kind: "file", text });
    for (let folder = POSIX.path.dirname(path); folder !== "/"; folder = POSIX.path.dirname(folder)) {
      entries.set(folder, { kind: "folder" });
    }
  }
  function resolve(path, followLast, hops = 0) {
    let at = "/";
    const names = path.split("/").filter(Boolean);
    for (const [index, name] of names.entries()) {
      if (entries.get(at)?.kind !== "folder") return undefined;
      const next = POSIX.path.join(at, name);
      const entry = entries.get(next);
      if (!entry || hops > 40) return undefined;
      const follow = entry.kind === "link" && (followLast || index < names.length - 1);
      at = follow ? resolve(entry.target[0] === "/" ? entry.target : `${at}/${entry.target}`, true, hops + 1) : next;
    }
    return at;
  }
  const disk = {
    kind: (path) => entries.get(resolve(path, false))?.kind,
    real: (path) => resolve(path, true),
    link: (path) => entries.get(resolve(path, false))?.target,
    read: (path) => entries.get(resolve(path, true))?.text,
    list: (folder) =>
      [...entries]
        .filter(([path]) => path !== "/" && POSIX.path.dirname(path) === resolve(folder, true))
        .map(([path, { kind }]) => ({ name: POSIX.path.basename(path), kind })),
  };
  const place = (path) => ({ absolute: path, real: path });
  return {
    disk,
    flavour: POSIX,
    env: { PATH: "/usr/bin:/bin", HOME: "/home/me" },
    project: place("/project"),
    home: place("/home/me"),
    temp: [place("/tmp")],
    agentDir: "/home/me/.pi/agent",
    ownFolders: ["/opt/gate"],
    piFolders: ["/opt/pi"],
    skills: [],
    ...given,
  };
}

function lineOf(effect, host, own) {
  if (effect.kind === "unknown") return [`unknown ${effect.of}`];
  const risks = effect.risks?.map((risk) => `risk ${risk}`) ?? [];
  if (effect.kind === "use") return effect.passive ? [] : [`use ${effect.surface} ${effect.targets[0]}`, ...risks];
  if (effect.kind === "run") {
    const words = shown(effect.words.join(" "));
    if (own.includes(effect.program) && effect.via.length === 0) return risks;
    if (!effect.passive) return [`run ${words}`, ...risks];
    return effect.via.length > 0 && !own.includes(effect.program) ? [`sees ${words}`, ...risks] : risks;
  }
  const path = shown(below(host.flavour, host.project.absolute, effect.path.absolute) ?? effect.path.absolute) || ".";
  if (!effect.sweep) return [`${effect.kind} ${path}${effect.guessed ? "?" : ""}`];
  const files = new Set();
  const doubt = sweepFiles(host, effect.path, effect.sweep, (file) => {
    files.add(below(host.flavour, effect.path.absolute, file.absolute));
  });
  return [`${effect.kind} ${path}/{${[...files].sort().join(",")}}`, ...(doubt ? ["unknown path"] : [])];
}

export const notation = (effects, host = memoryHost(), own = []) =>
  [...new Set(effects.flatMap((effect) => lineOf(effect, host, own)))].sort();

/** What a shell command does, in the notation. `own` are the names of the program under test. */
export function effectsOf(command, { host = memoryHost(), own = [], declared = NOTHING_DECLARED, grant = false } = {}) {
  const { effects } = shellIntent([{ command }], host, declared);
  const first = effects.find(({ kind, program }) => kind === "run" && (own.length === 0 || own.includes(program)));
  return [...notation(effects, host, own), ...(grant ? [`grant ${first?.grant}`] : [])].sort();
}
