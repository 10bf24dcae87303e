// Programs that apply a diff write the files that it names.

import type { Does } from "../row.ts";
import { isReadable } from "./streams.ts";

/** `patch` also finds a header that is indented, or quoted with `- ` as in a mail digest. */
const HEADER =
  /^[ \tX]*(?:(?:(?:- )*--- |\+\+\+ |\*\*\* |Index:)(.*)|diff --git (.*)|(?:rename|copy) (?:from|to|old|new) (.*))/s;
const STAMP = / (?:\d\d)?\d\d-\d\d-\d\d(?: [\d:.]+)?(?: [+-][\d:]+)?$/;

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
  return diff
    .split("\n")
    .flatMap((line) => {
      const [, single, pair, renamed] = HEADER.exec(line) ?? [];
      if (single !== undefined) return readingsOf(single.trimStart());
      if (renamed !== undefined) return `a/${renamed}`;
      return pair?.split(pair.includes(" b/") ? / (?=b\/)/ : " ") ?? [];
    })
    .map((name) => name.trimEnd())
    .filter((name) => name !== "/dev/null");
}

/** A tab ends the name. Without one, git reads up to a time stamp, and `patch` up to the first space. */
const readingsOf = (header: string): string[] =>
  header.includes("\t")
    ? header.split("\t", 1)
    : [header.trimEnd().replace(STAMP, ""), ...header.split(/[ \r\v\f]/, 1)];
