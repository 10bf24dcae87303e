// Text cut into screen rows. A command can be megabytes long, so only the rows that are shown get painted.

import type { Theme, ThemeColor } from "@earendil-works/pi-coding-agent";
import type { Span } from "../../../intent/effects.ts";
import { visible } from "../../../policy/wording.ts";
import type { PiHost } from "../../host.ts";

export type Canvas = { tui: Awaited<ReturnType<PiHost["tui"]>>; theme: Theme; width: number };

export type Section = {
  /** One number a row. When space is short the lowest are shown, and Infinity marks mere context. */
  ranks: number[];
  paint(row: number, afterGap?: boolean): string;
};

type Row = { start: number; end: number; line: number; continues: boolean };

const TAB = "→ ";
const printed = (text: string) => (text === "\t" ? TAB : visible(text));

function wrap(text: string, width: number, canvas: Canvas): Row[] {
  const rows: Row[] = [];
  let [start, line] = [0, 1];
  do {
    const end = endOfRow(text, start, width, canvas);
    rows.push({ start, end, line, continues: start > 0 && text[start - 1] !== "\n" });
    const newline = Number(text[end] === "\n");
    [start, line] = [end + newline, line + newline];
  } while (start < text.length);
  return rows;
}

/** A full row ends after its last space, if that leaves it at least half full. */
function endOfRow(text: string, start: number, width: number, { tui }: Canvas): number {
  let [end, used, afterSpace] = [start, 0, 0];
  for (const character of text.slice(start)) {
    if (character === "\n") break;
    // A combining mark counts as a cell too, or a million of them would share one row.
    used += /[ -~]/.test(character) ? 1 : Math.max(1, tui.visibleWidth(printed(character)));
    if (used > width && end > start) return afterSpace || end;
    end += character.length;
    if (character === " " && used > width / 2) afterSpace = end;
  }
  return end;
}

/** Characters that had to be spelled out are set off, so that they differ from the same letters typed plainly. */
function painted(text: string, color: (text: string) => string, theme: Theme): string {
  return text.replace(/[ -~]+|./gsu, (piece) => {
    if (piece === "\t") return theme.fg("dim", TAB);
    return printed(piece) === piece ? color(piece) : theme.style(printed(piece), { fg: "error", inverse: true });
  });
}

const [OUTSIDE, INSIDE, FIRST] = [0, 1, 2];

/** The text with its asked parts highlighted, behind `sign` or, for several lines, line numbers. */
export function highlighted(text: string, spans: Span[], sign: string, canvas: Canvas): Section {
  const { theme } = canvas;
  const marks = new Uint8Array(text.length);
  let reached = 0;
  for (const [start, end] of spans.toSorted((a, b) => a[0] - b[0])) {
    marks.fill(INSIDE, Math.max(start, reached), end)[start] = FIRST;
    reached = Math.max(reached, end);
  }
  const lines = text.trimEnd().split("\n").length;
  const margin = String(lines).length;
  const rows = wrap(text, canvas.width - margin - 1, canvas);
  const asked = (piece: string) => theme.style(piece, { fg: "warning", bold: true });

  let depth = 0;
  const ranks = rows.map(({ start, end }) => {
    const own = marks.subarray(start, end);
    depth = own.includes(FIRST) ? 0 : depth + 1;
    return depth === 0 || own.includes(INSIDE) ? depth : Infinity;
  });
  const paint = (index: number, afterGap?: boolean) => {
    const { start, end, line, continues } = rows[index] as Row;
    const gutter = continues ? (afterGap ? "…" : "") : lines > 1 ? String(line) : sign;
    let row = `${theme.fg("dim", gutter.padStart(margin))} `;
    for (let from = start, to = start + 1; from < end; to++) {
      if (to < end && (marks[to] === OUTSIDE) === (marks[from] === OUTSIDE)) continue;
      row += painted(text.slice(from, to), marks[from] === OUTSIDE ? String : asked, theme);
      from = to;
    }
    return row;
  };
  return { ranks, paint };
}

const DIFF_COLORS: Record<string, ThemeColor> = { "+": "toolDiffAdded", "-": "toolDiffRemoved" };

/** Lines that each begin with `+`, `-` or a space. */
export function diff(lines: string[], canvas: Canvas): Section {
  const text = `${lines.map((line) => line.slice(1)).join("\n")}\n`;
  const rows = wrap(text, canvas.width - 2, canvas);
  const signOf = (index: number) => lines[(rows[index]?.line ?? 0) - 1]?.[0] ?? " ";

  let depth = 0;
  const ranks = rows.map((_, index) => {
    depth = signOf(index) === signOf(index - 1) ? depth + 1 : 0;
    return signOf(index) === " " ? Infinity : depth;
  });
  const paint = (index: number) => {
    const { start, end, continues } = rows[index] as Row;
    const color = (piece: string) => canvas.theme.fg(DIFF_COLORS[signOf(index)] ?? "toolDiffContext", piece);
    return `${color(continues ? " " : signOf(index))} ${painted(text.slice(start, end), color, canvas.theme)}`;
  };
  return { ranks, paint };
}

const LABEL_WIDTH = 7;

/** Short paragraphs, already styled and made visible, beside a label. */
export function labelled(label: string, paragraphs: string[], { tui, theme, width }: Canvas): Section {
  const rows = paragraphs.flatMap((text) => tui.wrapTextWithAnsi(text, Math.max(1, width - LABEL_WIDTH)));
  return {
    ranks: [...rows.keys()],
    paint: (index) => theme.fg("muted", (index === 0 ? label : "").padEnd(LABEL_WIDTH)) + rows[index],
  };
}

/** The rows it takes to show all but the context, and to say that context is hidden. */
export const essentialHeight = ({ ranks }: Section): number =>
  Math.min(ranks.length, ranks.filter((rank) => rank < Infinity).length + 1);

/** At most `height` rows. What does not fit is counted in the last one. */
export function excerpt({ ranks, paint }: Section, height: number, { tui, theme, width }: Canvas): string[] {
  if (ranks.length <= height) return ranks.map((_, row) => paint(row));
  if (height === 1) return [tui.truncateToWidth(paint(0), width - 1, "") + theme.fg("warning", "…")];
  const rankOf = (row: number) => ranks[row] ?? Infinity;
  const asked = [...ranks.keys()].filter((row) => rankOf(row) < Infinity);
  const room = height - 1;
  const chosen = new Set(asked.toSorted((a, b) => rankOf(a) - rankOf(b)).slice(0, room));
  const hiddenAsked = asked.length - chosen.size;
  for (let row = Math.min(asked[0] ?? 0, ranks.length - room); chosen.size < room; row++) chosen.add(row);

  const rows = [...chosen].sort((a, b) => a - b).map((row) => paint(row, !chosen.has(row - 1)));
  const note = `… ${ranks.length - room} more lines${hiddenAsked ? `, ${hiddenAsked} to review` : ""} (ctrl+o)`;
  return [...rows, theme.fg(hiddenAsked ? "warning" : "muted", note)];
}
