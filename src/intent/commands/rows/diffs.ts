// Programs that apply a diff write the files that it names.

import type { Does } from "../row.ts";
import { isReadable } from "./streams.ts";

const HEADER = /^[ \tX]*(?:(?:---|\+\+\+|\*\*\*|Index:) (.*)|diff --git (.*))$/gm;

/** `files`: the diffs, or none for the program's input. `strip`: how many leading folders each name loses. */
export function applyDiffs(files: readonly string[], strip: string | undefined, does: Does): void {
  for (const text of files.length > 0 ? files.map(does.textOf) : [does.stdin]) {
    const names = text !== undefined && isReadable(text) && /^\d+$/.test(strip ?? "") ? namesIn(text) : [];
    if (names.length === 0 || names.some((name) => name.includes('"'))) {
      does.unknown("path", "the files to change are named in the patch", "write");
    }
    for (const name of new Set(names)) does.as("edit", name.split(/\/+/).slice(Number(strip)).join("/"));
  }
}

function namesIn(diff: string): string[] {
  const renamed = [...diff.matchAll(/^(?:rename|copy) (?:from|to|old|new) (.*)$/gm)].map(([, name]) => `a/${name}`);
  return [...diff.matchAll(HEADER)]
    .flatMap(([, single, pair = ""]) => single?.split("\t", 1) ?? pair.split(/ (?=b\/)/))
    .concat(renamed)
    .map((name) => name.trimEnd())
    .filter((name) => name !== "/dev/null");
}
