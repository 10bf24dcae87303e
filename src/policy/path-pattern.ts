// Matches a rule's pattern against a file.

import type { FilePath } from "../intent/effects.ts";
import type { Host } from "../intent/host.ts";
import { type Matcher, wildcard } from "../intent/wildcard.ts";
import { type Context, once } from "./context.ts";
import { expandHome, remembered, type Surface } from "./rules.ts";
import type { Rule } from "./types.ts";

export type PathPattern = {
  /** Where its literal beginning leads, from the project. A pattern that begins with `*` has no such place. */
  anchors: string[];
  /** For what lies below an anchor. Absent if the pattern has no wildcard. */
  rest?: Matcher;
  /** The whole pattern, for a relative path as it is written. */
  written?: Matcher;
  /** The anchor is more than the project or the home folder, so it may be a link. */
  mayBeLink: boolean;
};

const compiled = remembered((_: Host) => new Map<string, PathPattern>());

export function pathPattern(host: Host, source: string): PathPattern {
  const known = compiled(host);
  return known.get(source) ?? (known.set(source, compile(host, source)).get(source) as PathPattern);
}

function compile({ flavour, home, project }: Host, source: string): PathPattern {
  const { path, key, native } = flavour;
  const pattern = key(expandHome(source, home.absolute));
  if (pattern[0] === "*") return { anchors: [], rest: wildcard(pattern), mayBeLink: false };
  const firstWildcard = pattern.search(/[*?]/);
  const end = firstWildcard < 0 ? pattern.length : pattern.lastIndexOf("/", firstWildcard) + 1;
  const folder = native(pattern.slice(0, end));
  const spellings = [path.resolve(project.absolute, folder), path.resolve(project.real, folder)];
  return {
    anchors: [...new Set(spellings.map(key))],
    rest: firstWildcard < 0 ? undefined : wildcard(pattern.slice(end)),
    written: path.isAbsolute(folder) ? undefined : wildcard(pattern),
    mayBeLink: folder !== "",
  };
}

function matchesAt(anchor: string, { rest }: PathPattern, key: string): boolean {
  if (!rest) return key === anchor;
  const start = anchor.endsWith("/") ? anchor.length : anchor.length + 1;
  return key[start - 1] === "/" && key.startsWith(anchor) && rest(key.slice(start));
}

/** `throughLinks`: also if the pattern's folder is a link to where the file is. */
export function matchesPath(pattern: PathPattern, absolute: string, context: Context, throughLinks: boolean): boolean {
  const { disk, flavour } = context.host;
  const key = flavour.key(absolute);
  const [anchor] = pattern.anchors;
  if (anchor === undefined) return pattern.rest?.(key) ?? false;
  if (pattern.anchors.some((each) => matchesAt(each, pattern, key))) return true;
  if (!throughLinks || !pattern.mayBeLink) return false;
  const real = once(context, pattern, () => disk.kind(anchor) && disk.real(anchor));
  return real !== undefined && matchesAt(flavour.key(real), pattern, key);
}

/**
 * The last specific rule that matches a file where it really is. Under the name that it was given,
 * a link can meet a stricter rule, but never a looser one.
 */
export function pathRules({ specific }: Surface, path: FilePath, context: Context): [real?: Rule, named?: Rule] {
  const { host } = context;
  const linked = path.real !== path.absolute;
  const lastFor = (absolute: string, named: boolean) =>
    specific.find((rule) => {
      const pattern = pathPattern(host, rule.pattern);
      const restricts = rule.action !== "allow";
      if (restricts && named && pattern.written?.(host.flavour.key(path.written))) return true;
      return matchesPath(pattern, absolute, context, restricts || linked);
    });
  return linked ? [lastFor(path.real, false), lastFor(path.absolute, true)] : [lastFor(path.real, true)];
}
