// Which program a command's first word names.

import { isKnown } from "../effects.ts";
import type { Host } from "../host.ts";
import { contains, locate } from "../paths.ts";
import type { Launch } from "./does.ts";
import type { Usage } from "./row.ts";
import { rowOf } from "./rows/index.ts";
import { uniform } from "./usage.ts";

export type Program = {
  /** In lower case and without its folder, as rules know it. Some file systems ignore case. */
  name: string;
  /** Its name if that finds the same program, or else its full path. */
  spelling: string;
  row?: Usage;
  /** It is named by a path outside the system's folders, so it need not be what its name says. */
  foreign?: boolean;
  /** The other name of the program that it is a link to. */
  linkedTo?: string;
};

const SYSTEM_FOLDERS = ["/bin", "/sbin", "/usr/bin", "/usr/sbin", "/usr/local/bin", "/opt/homebrew/bin"];

export const programName = (word: string): string =>
  word
    .slice(Math.max(word.lastIndexOf("/"), word.lastIndexOf("\\")) + 1)
    .toLowerCase()
    .replace(/\.(exe|cmd|bat)$/, "");

export function identify(word: string, { trace: { host }, cwd }: Launch): Program {
  const known = rowOf(word);
  if (known) return { name: word, spelling: word, row: uniform(known) };
  const name = programName(word);
  const found = rowOf(name);
  const row = found && uniform(found);
  if (word === name || (host.flavour.windows && !/[\\/]/.test(word))) return { name, spelling: name, row };
  if (!word.includes("/")) return { name, spelling: word, row, foreign: row !== undefined };
  if (!isKnown(word) || (cwd === undefined && word[0] !== "/")) return { name, spelling: word, row, foreign: true };
  const { absolute, real } = locate(host, cwd ?? "/", word);
  if (!word.includes("..") && isInstalledIn(host, host.flavour.path.dirname(absolute))) {
    return { name, spelling: host.flavour.path.basename(absolute), row };
  }
  const target = programName(real);
  return { name, spelling: absolute, row, foreign: true, linkedTo: target === name ? undefined : target };
}

/** The absolute folders on the inherited `PATH`. */
export const searchPath = ({ env, flavour: { path } }: Host): string[] =>
  (env.PATH ?? "").split(path.delimiter).filter((folder) => path.isAbsolute(folder));

function isInstalledIn(host: Host, folder: string): boolean {
  if (SYSTEM_FOLDERS.includes(folder)) return true;
  return searchPath(host).includes(folder) && !contains(host.flavour, host.project.absolute, folder);
}
