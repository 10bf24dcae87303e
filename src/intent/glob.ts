import { UNLISTABLE } from "./host.ts";
import { MAX_WORDS } from "./limits.ts";
import { locate } from "./paths.ts";
import { isCopy, kindAt, spend, type Trace } from "./trace.ts";
import { glob } from "./wildcard.ts";

export type GlobOptions = { dotglob?: boolean; globstar?: boolean; nocaseglob?: boolean };

/** The paths that a glob matches, as the shell would spell them, or `undefined` if they are too many or cannot be known. */
export function expandGlob(
  trace: Trace,
  cwd: string,
  pattern: string,
  options: GlobOptions = {},
): string[] | undefined {
  const segments = pattern.split("/");
  if (segments.some(hasOddBracket)) return undefined;
  let found = [""];
  let unseen = false;
  for (const [index, segment] of segments.entries()) {
    const slash = index < segments.length - 1 ? "/" : "";
    const matches = glob(segment, options.nocaseglob);
    const visible = (name: string) => options.dotglob || name[0] !== "." || /^\\?\./.test(segment);
    const inside = (folder: string) => {
      const names = entriesOf(trace, cwd, folder);
      unseen ||= !names;
      return names?.filter(visible) ?? [];
    };
    if (segment === "**" && options.globstar) found = descendants(found, inside, slash);
    else if (/[*?[]/.test(segment.replace(/\\./gs, ""))) {
      found = found.flatMap((folder) => inside(folder).flatMap((name) => (matches(name) ? folder + name + slash : [])));
    } else found = found.map((folder) => folder + segment.replace(/\\(.)/gs, "$1") + slash);
    if (unseen || found.length > MAX_WORDS) return undefined;
  }
  const lastIsListed = /^[^\\]*[*?]/.test(segments.at(-1) ?? "");
  return found.filter((word) => word && (lastIsListed || exists(trace, cwd, word))).sort();
}

/** The matcher does not read a very long pattern, a named character or a broken class as the shell does. */
function hasOddBracket(segment: string): boolean {
  if (segment.length > 256) return /[?[]/.test(segment);
  if (!segment.includes("[")) return false;
  return /\[[^\]]*(\[[=.:]|\0[^\]]*$)/.test(segment.replace(/\[:\w+:\]|\[([=.]).\1\]/g, "\0"));
}

function descendants(folders: string[], inside: (folder: string) => string[], slash: string): string[] {
  const found = [...folders];
  for (const entry of found) {
    if (found.length > MAX_WORDS) break;
    for (const name of inside(entry)) found.push(`${entry}${name}/`);
  }
  return slash ? found : found.map((entry) => entry.slice(0, -1));
}

/** What the call copies into a folder, or may have opened up, is not on the disk to see. */
function entriesOf(trace: Trace, cwd: string, folder: string): string[] | undefined {
  const { real } = locate(trace.host, cwd, folder || ".");
  const entries = trace.host.disk.list(real);
  if (isCopy(trace, real) || (entries === UNLISTABLE && trace.made.size > 0)) return undefined;
  const names = entries.map(({ name }) => name);
  spend(trace, 1 + names.length / 16);
  const made = trace.made.get(real);
  return made ? [...new Set([...names, ...made.keys()])] : names;
}

function exists(trace: Trace, cwd: string, word: string): boolean {
  spend(trace, 4);
  const { absolute, real } = locate(trace.host, cwd, word);
  const kind = kindAt(trace, real);
  return word.endsWith("/") ? kind === "folder" : (kind ?? trace.host.disk.kind(absolute)) !== undefined;
}
