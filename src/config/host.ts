import { homedir, tmpdir } from "node:os";
import { join, resolve } from "node:path";
import type { Host } from "../intent/host.ts";
import { POSIX, placeOf, WINDOWS } from "../intent/paths.ts";
import { disk } from "./disk.ts";

/** This machine, seen from a project folder. */
export function localHost(cwd: string, given: Partial<Host> = {}): Host {
  const windows = process.platform === "win32";
  const machine = { disk, flavour: windows ? WINDOWS : POSIX };
  const home = homedir();
  return {
    ...machine,
    env: process.env,
    project: placeOf(machine, resolve(cwd)),
    home: placeOf(machine, home),
    temp: [...new Set(windows ? [tmpdir()] : [tmpdir(), "/tmp"])].map((folder) => placeOf(machine, folder)),
    agentDir: resolve(process.env.PI_CODING_AGENT_DIR?.replace(/^~(?=$|[\\/])/, () => home) || join(home, ".pi/agent")),
    ownFolders: [],
    piFolders: [resolve(process.execPath, windows ? "../node_modules" : "../../lib/node_modules")],
    skills: [],
    ...given,
  };
}
