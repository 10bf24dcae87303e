import { type PlatformPath, posix, win32 } from "node:path";
import type { FilePath } from "./effects.ts";
import type { EntryKind, Host, Place } from "./host.ts";
import { MAX_PATH } from "./limits.ts";

/** How one family of systems spells paths. */
export type Flavour = {
  windows: boolean;
  path: PlatformPath;
  /** A path as a shell or a model writes it, in the system's own terms. */
  native(written: string): string;
  /** The form in which paths are compared with each other and with patterns: `/` between names. */
  key(path: string): string;
};

export const POSIX: Flavour = { windows: false, path: posix, native: (written) => written, key: (path) => path };

export const WINDOWS: Flavour = {
  windows: true,
  path: win32,
  native: (written) =>
    written
      .replace(/^[\\/]{2}[?.][\\/]UNC[\\/]/i, "\\\\")
      .replace(/^[\\/]{2}[?.][\\/](?=[a-z]:)/i, "")
      .replace(/^[\\/]{2}(?:localhost|127\.0\.0\.1)[\\/]([a-z])\$(?:[\\/]|$)/i, "$1:\\")
      .replace(/^\/(?:mnt\/|cygdrive\/)?([a-z])(?:\/|$)/i, "$1:\\")
      .split(/([\\/])/)
      .map(windowsName)
      .join(""),
  key: (path) => path.replaceAll("\\", "/").toLowerCase(),
};

/** Windows opens `a.txt` for `a.txt.`, `a.txt ` and `a.txt:stream`. */
function windowsName(name: string, index: number): string {
  if (name === "." || name === "..") return name;
  const stream = name.indexOf(":", index === 0 ? 2 : 0);
  let end = stream < 0 ? name.length : stream;
  while (name[end - 1] === "." || name[end - 1] === " ") end--;
  // A name that vanished would turn the separator after it into a root.
  return name && (name.slice(0, end) || ".");
}

/**
 * The one containment test: the part of `path` below `folder`, which is empty for the folder itself,
 * or `undefined` if it lies elsewhere. Both are absolute. The result is in the flavour's key form.
 */
export function below(flavour: Flavour, folder: string, path: string): string | undefined {
  const outer = tidy(flavour, folder);
  const inner = tidy(flavour, path);
  if (!inner.startsWith(outer)) return undefined;
  if (inner.length === outer.length) return "";
  if (outer.endsWith("/")) return inner.slice(outer.length);
  return inner[outer.length] === "/" ? inner.slice(outer.length + 1) : undefined;
}

export const contains = (flavour: Flavour, folder: string, path: string): boolean =>
  below(flavour, folder, path) !== undefined;

const UNTIDY = /[\\/](\.\.?)?([\\/]|$)/;
const tidy = (flavour: Flavour, path: string) => flavour.key(UNTIDY.test(path) ? flavour.path.resolve(path) : path);

/** A path as a program opens it: links are followed before `..` is applied. */
export function locate(host: Host, base: string, written: string): FilePath {
  const { path, native, windows } = host.flavour;
  const spelled = native(written);
  const joined = windows ? path.resolve(base, spelled) : path.isAbsolute(spelled) ? spelled : `${base}/${spelled}`;
  return { written, absolute: UNTIDY.test(joined) ? path.resolve(joined) : joined, real: realPath(host, joined) };
}

export const placeOf = (host: Pick<Host, "disk" | "flavour">, absolute: string): Place => ({
  absolute,
  real: realPath(host, absolute),
});

/** What is at a path once links are followed. */
export function kindOf(host: Host, path: string): EntryKind | undefined {
  const kind = host.disk.kind(path);
  return kind === "link" ? host.disk.kind(realPath(host, path)) : kind;
}

const MAX_LINKS = 40;
const LONG_PATH = 256;

/** Where a path really is, or would be if it were created: dangling links are followed too. */
export function realPath({ disk, flavour }: Pick<Host, "disk" | "flavour">, start: string): string {
  const { path } = flavour;
  let links = 0;
  const follow = (current: string): string => {
    const real = disk.real(current);
    if (real) return real;
    const parent = path.dirname(current);
    if (parent === current) return current;
    // Nothing exists below a missing folder, so a long path is halved instead of being tried name by name.
    const half =
      current.length > LONG_PATH ? current.slice(0, current.lastIndexOf(path.sep, current.length / 2) + 1) : "";
    const realHalf = half && disk.real(half);
    // Nor is a detour such as `./././` walked again for each name after it.
    if (realHalf && realHalf.length + 1 < half.length) return follow(realHalf + current.slice(half.length - 1));
    if (half && !realHalf) {
      const whole = path.join(follow(half), current.slice(half.length));
      return whole !== current && current.includes("..", half.length) ? follow(whole) : whole;
    }
    const folder = follow(parent);
    const entry = path.join(folder, path.basename(current));
    const target = disk.link(entry);
    if (!target || links++ >= MAX_LINKS) return entry;
    return follow(path.isAbsolute(target) ? target : `${path.dirname(entry)}${path.sep}${target}`);
  };
  return start.length > MAX_PATH ? path.resolve(start) : follow(start);
}
