// Turns programs' file filters into the tests of a sweep. Where a filter cannot be told exactly, more is swept.

import { isKnown, type NameTest, type Sweep } from "../../effects.ts";

export const EVERY: NameTest = { all: [] };
export const NONE: NameTest = { any: [] };

/** More filters than this are not worth following. */
export const MAX_FILTERS = 200;

export function allOf(tests: readonly NameTest[]): NameTest {
  if (tests.includes(NONE)) return NONE;
  const all = tests.flatMap((test) => ("all" in test ? test.all : test));
  return all.length > 1 ? { all } : (all[0] ?? EVERY);
}

export function anyOf(tests: readonly NameTest[]): NameTest {
  if (tests.includes(EVERY)) return EVERY;
  const any = tests.flatMap((test) => ("any" in test ? test.any : test));
  return any.length > 1 ? { any } : (any[0] ?? NONE);
}

export function not(test: NameTest): NameTest {
  if (test === EVERY) return NONE;
  if (test === NONE) return EVERY;
  return "not" in test ? test.not : { not: test };
}

/** The fields of a sweep, without those that change nothing. */
export const filtered = (only: NameTest, prune: NameTest = NONE): Sweep => ({
  ...(only !== EVERY && { only }),
  ...(prune !== NONE && { prune }),
});

/** Escapes, named classes and `^` in a class mean different things to different programs. */
export const isPortable = (glob: string): boolean => isKnown(glob) && !/\\|\[[:^]/.test(glob);

export const named = (name: string, ignoreCase = false): NameTest => (ignoreCase ? { name, ignoreCase } : { name });

/** The entries that a glob on names surely matches. */
export const surely = (glob: string): NameTest => (isPortable(glob) && !glob.includes("/") ? { name: glob } : NONE);

/** Leaves out the files and folders with these names. */
export function excluding(globs: readonly string[]): Sweep {
  const excluded = anyOf(globs.map(surely));
  return filtered(not(excluded), excluded);
}

export function depthOf(values: readonly string[]): Sweep {
  const depth = values.at(-1) ?? "";
  return /^\d+$/.test(depth) ? { maxDepth: Number(depth) } : {};
}

/** The globs that `*.{js,ts}` stands for, or nothing if it cannot be told. */
function alternatives(glob: string): string[] | undefined {
  const [, before = glob, choices = "", after = ""] = /^([^{}]*)\{([^{}]*)\}([^{}]*)$/.exec(glob) ?? [];
  if (!isPortable(glob) || /[{}]/.test(before) || glob.length > 1000) return undefined;
  return choices.split(",").map((choice) => before + choice + after);
}

/** The entries under `folder` that a glob in the style of `.gitignore` may match. */
export function mayMatch(glob: string, folder: string, ignoreCase = false): NameTest {
  const one = (each: string): NameTest => {
    const names = each.split("/").filter(Boolean);
    const name = named((names.at(-1) ?? "*").replace("**", "*"), ignoreCase);
    const anchored = folder === "." && names.length > 1 && !ignoreCase && /^\w[\w.-]*$/.test(names[0] ?? "");
    return anchored ? allOf([{ path: `${names[0]}/*` }, name]) : name;
  };
  return anyOf(alternatives(glob)?.map(one) ?? [EVERY]);
}

/** The entries under `folder` that a glob in the style of `.gitignore` surely leaves out. */
export function leavesOut(glob: string, folder: string): NameTest {
  const one = (each: string): NameTest => {
    const whole = each.replace(/\/(\*\*)?$/, "");
    const kind: NameTest = whole === each ? EVERY : { type: "folder" };
    const name = whole.replace(/^\*\*\//, "");
    if (!name.includes("/") && (name !== whole || !each.endsWith("/**"))) return allOf([{ name }, kind]);
    // A glob with a slash starts at the working folder, and its wildcards stop at slashes.
    const prefix = folder === "." ? "" : `${folder.replace(/\/$/, "")}/`;
    const literal = !/[*?[]/.test(whole) && whole.startsWith(prefix) && !/^(\.*\/)/.test(whole);
    return literal ? allOf([{ path: whole.slice(prefix.length) }, kind]) : NONE;
  };
  return anyOf(alternatives(glob)?.map(one) ?? []);
}
