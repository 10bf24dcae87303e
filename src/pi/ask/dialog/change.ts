// What an edit or a write would change, as lines that begin with `+`, `-` or a space.

import { readFile, stat } from "node:fs/promises";
import type { Request } from "../../../authority/request.ts";
import type { PiHost } from "../../host.ts";

const LARGEST_FILE = 1_000_000;
/** Comparing takes time that grows with the square of the changed lines. */
const MOST_COMPARED_LINES = 1000;
const CONTEXT_LINES = 2;

type Edit = { oldText: string; newText: string };

export async function changeOf({ call: { input }, verdict }: Request, host: PiHost): Promise<string[] | undefined> {
  const written = verdict.findings.map(({ effect }) => effect).find(({ kind }) => kind === "write");
  if (verdict.command !== undefined || !written || !("path" in written)) return undefined;
  const edits =
    typeof input.content === "string"
      ? [{ oldText: await contentOf(written.path.real), newText: input.content }]
      : input.edits;
  if (!Array.isArray(edits) || !edits.every(isEdit)) return undefined;
  const { generateDiffString } = await host.agent();

  return edits.flatMap(({ oldText, newText }, index) => {
    const [before, after] = withoutCommonEnds(linesOf(oldText), linesOf(newText));
    const lines =
      before.length + after.length > MOST_COMPARED_LINES
        ? [...before.map((line) => `-${line}`), ...after.map((line) => `+${line}`)]
        : linesOf(generateDiffString(textOf(before), textOf(after), CONTEXT_LINES).diff).map(withoutNumber);
    return index > 0 ? [" ...", ...lines] : lines;
  });
}

const isEdit = (edit: Partial<Edit> | null): edit is Edit =>
  typeof edit?.oldText === "string" && typeof edit.newText === "string";

const linesOf = (text: string) => (text ? text.replace(/\n$/, "").split("\n") : []);
const textOf = (lines: string[]) => lines.map((line) => `${line}\n`).join("");
/** The numbers count from the start of the compared text, not of the file. */
const withoutNumber = (line: string) => line.replace(/^(.) *\d* /, "$1");

function withoutCommonEnds(before: string[], after: string[]): [string[], string[]] {
  const shorter = Math.min(before.length, after.length);
  let [head, tail] = [0, 0];
  while (head < shorter && before[head] === after[head]) head++;
  while (head + tail < shorter && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  const middle = (lines: string[]) =>
    lines.slice(Math.max(0, head - CONTEXT_LINES), lines.length - tail + CONTEXT_LINES);
  return [middle(before), middle(after)];
}

/** Empty for a new file. Devices and pipes are never opened, since reading one could block. */
async function contentOf(path: string): Promise<string> {
  const unseen = "(the present content, which cannot be shown)";
  const entry = await stat(path).catch(() => undefined);
  if (!entry) return "";
  return entry.isFile() && entry.size <= LARGEST_FILE ? readFile(path, "utf8").catch(() => unseen) : unseen;
}
