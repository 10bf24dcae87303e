// Matches a rule's pattern against a file.

import type { FilePath } from "../intent/effects.ts";
import type { Host } from "../intent/host.ts";
import { remembered, rememberedByText } from "../intent/memo.ts";
import { type Matcher, wildcard } from "../intent/wildcard.ts";
import { type Context, once } from "./context.ts";
import { expandHome, type Surface } from "./rules.ts";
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

const patternsOn = remembered((host: Host) => rememberedByText((source) => compile(host, source)));

export const pathPattern = (host: Host, source: string): PathPattern => patternsOn(host)(source);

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

/** Where a pattern's folder really is at this moment. */
export function linkedAnchor(pattern: PathPattern, context: Context): string | undefined {
  const { disk, flavour } = context.host;
  if (!pattern.mayBeLink) return undefined;
  const real = once(context, pattern, () => disk.real(pattern.anchors[0] ?? ""));
  return real && flavour.key(real);
}

/** `throughLinks`: also if the pattern's folder is a link to where the file is. */
export function matchesPath(pattern: PathPattern, absolute: string, context: Context, throughLinks: boolean): boolean {
  const key = context.host.flavour.key(absolute);
  if (pattern.anchors.length === 0) return pattern.rest?.(key) ?? false;
  if (pattern.anchors.some((anchor) => matchesAt(anchor, pattern, key))) return true;
  const linked = throughLinks && linkedAnchor(pattern, context);
  return Boolean(linked && matchesAt(linked, pattern, key));
}

/** An ask or deny rule is also read as an ignore file would read it: `keys/` is a whole folder, and `**` may be no folder. */
function waysToRead({ pattern, action }: Rule): string[] {
  if (action === "allow") return [pattern];
  const whole = pattern.replace(/\w(?<!\$HOME)\/$/, "$&*");
  return [...new Set([pattern, whole, whole.replaceAll("/**/", "/")])];
}

/** `wider`: it is not the rule as it is written. */
type Reading = { rule: Rule; pattern: PathPattern; wider: boolean };

/** Each way to read each specific rule of a surface, the strongest first. */
export const readingsOn = remembered((host: Host) =>
  remembered(({ specific }: Surface) =>
    specific.flatMap((rule) =>
      waysToRead(rule).map(
        (source, index): Reading => ({
          rule,
          pattern: pathPattern(host, source),
          wider: index > 0 || rule.mended === true,
        }),
      ),
    ),
  ),
);

/** The last specific rule that matches a file at one of its places. Only ask and deny rules see how it is `written`. */
export function lastPathRule(surface: Surface, path: FilePath, place: "real" | "absolute", context: Context) {
  const readings = readingsOn(context.host)(surface);
  const at = path[place];
  const linked = path.real !== path.absolute;
  const written = at === path.absolute ? context.host.flavour.key(path.written) : undefined;
  function matches({ rule, pattern }: Reading): boolean {
    const restricts = rule.action !== "allow";
    if (restricts && written !== undefined && pattern.written?.(written)) return true;
    return matchesPath(pattern, at, context, restricts || linked);
  }
  const last = readings.find(matches);
  if (!last?.wider) return last?.rule;
  // A wider reading does not soften a deny that matches as written.
  const plain = readings.find((reading) => !reading.wider && matches(reading))?.rule;
  if (!plain && last.rule.mended && last.rule.action === "ask" && surface.catchAll?.action === "deny") return undefined;
  return plain?.action === "deny" && last.rule.action !== "deny" ? plain : last.rule;
}
