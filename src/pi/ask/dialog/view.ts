// Draws a state of the dialog into a given number of rows. The options always show; the text above them gives way.

import type { Lifetime } from "../../../authority/request.ts";
import { clip, visible } from "../../../policy/wording.ts";
import { type Choice, titleOf } from "../prompt.ts";
import { type Content, grantSection } from "./content.ts";
import { choicesOf, type State } from "./state.ts";
import { type Canvas, essentialHeight, excerpt, type Section } from "./text.ts";

export type Frame = {
  content: Content;
  canvas: Canvas;
  height: number;
  call: Section[];
  reasons: Section[];
};

const CHOICES: Record<Choice, { label: string; verb: string }> = {
  approve: { label: "Yes, once", verb: "approve" },
  approveSession: { label: "Yes, and grant for this session", verb: "approve for this session" },
  approveSessionBoth: { label: "Same, for reads and writes", verb: "approve reads and writes" },
  approveAlways: { label: "Yes, and grant always…", verb: "approve always" },
  editPattern: { label: "Edit the grant…", verb: "edit the grant" },
  deny: { label: "No", verb: "deny" },
  denyWithReason: { label: "No, and tell the agent why…", verb: "deny with a reason" },
};

const LIFETIMES: Record<Lifetime, string> = {
  subagent: "For this subagent only",
  session: "For the whole session",
  project: "In this project",
  everywhere: "Everywhere",
};

const REFUSALS = { reason: "Type a reason, or esc to go back.", pattern: "That would not allow this call." };

/** Text is inset by one column on each side. */
export const MARGINS = 2;
const BORDERS = 2;

/** `field` is the text field as drawn. */
export function draw(state: State, frame: Frame, field: string, secondsLeft: number | undefined): string[] {
  const { canvas, content } = frame;
  const { tui, theme } = canvas;
  const body = state.step.name === "everything" ? pageOf(state, frame) : summary(state, frame, field);
  const title = [
    theme.bold(theme.fg("accent", titleOf(content.request))),
    secondsLeft !== undefined && theme.fg("warning", `denies in ${secondsLeft}s`),
    visible(clip(content.request.call.tool, 100)),
  ];
  const rows = [border(title, canvas), ...body.map((row) => ` ${row}`), border(hints(state, frame), canvas)];
  // One line that is too wide would crash Pi.
  const columns = canvas.width + MARGINS;
  return rows.map((row) => (tui.visibleWidth(row) > columns ? tui.truncateToWidth(row, columns, "…") : row));
}

/** A rule that carries as many of the parts as fit. */
function border(all: (string | false)[], { tui, theme, width }: Canvas): string {
  const parts = all.filter(Boolean);
  const text = () => parts.join(theme.fg("dim", " · "));
  while (parts.length > 1 && tui.visibleWidth(text()) > width - 2) parts.pop();
  const rest = "─".repeat(Math.max(0, width - 1 - tui.visibleWidth(text())));
  return theme.fg("border", "─ ") + text() + (rest && theme.fg("border", ` ${rest}`));
}

function hints(state: State, frame: Frame): string[] {
  const { theme } = frame.canvas;
  const { step, armed, settling, setup } = state;
  if (state.typingUntil) return [theme.fg("warning", "Typing ignored. Pause, then choose.")];
  if (armed) return [theme.fg("warning", `Press ${setup.keys[armed]} again to ${CHOICES[armed].verb}.`)];
  if ("refused" in step && step.refused) return [theme.fg("error", REFUSALS[step.name])];
  return (settling ? [CHOICES[settling.choice].label] : keyHints(state, frame)).map((text) => theme.fg("muted", text));
}

function keyHints(state: State, frame: Frame): string[] {
  const { step } = state;
  const enter = state.cursor === undefined ? "enter select" : "enter confirm";
  if (step.name === "menu") return [enter, "esc deny", "↑↓ move", "ctrl+o show all", "ctrl+c stop"];
  if (step.name !== "everything") return [enter, "esc back"];
  const { page, last } = scrollOf(state, frame);
  const top = Math.min(step.top, last);
  return [`${top + 1}-${top + page} of ${last + page}`, "esc back", "↑↓ scroll", "pgup pgdn home end"];
}

function controls(state: State, { theme }: Canvas, field: string): string[] {
  const { step, setup, grants } = state;
  const option = (selected: boolean, label: string) =>
    selected ? theme.bold(theme.fg("accent", `→ ${label}`)) : `  ${label}`;
  if (step.name === "reason") return [theme.bold("Tell the agent why, or what to do"), field];
  if (step.name === "pattern") {
    const count = grants.length > 1 ? ` ${step.index + 1} of ${grants.length}` : "";
    return [theme.bold(`Edit grant${count}`) + theme.fg("muted", " · * is any text"), field];
  }
  if (step.name === "lifetime") {
    const options = step.among.map((lifetime, index) => option(index === step.cursor, LIFETIMES[lifetime]));
    return [theme.bold(step.among.includes("project") ? "Grant always" : "Grant for this session"), ...options];
  }
  return choicesOf(state).map((choice, index) =>
    option(index === state.cursor, `${theme.fg("accent", setup.keys[choice])}  ${CHOICES[choice].label}`),
  );
}

function factsOf({ step, grants }: State, { reasons, content, canvas }: Frame): Section[] {
  return [...reasons, grantSection(step.name === "lifetime" ? step.grants : grants, content, canvas)];
}

function summary(state: State, frame: Frame, field: string): string[] {
  const { call, canvas } = frame;
  const below = controls(state, canvas, field);
  const sections = [...call, ...factsOf(state, frame)];
  const sizes = sections.map(({ ranks }) => ranks.length);
  const room = frame.height - BORDERS - below.length;
  // Blank rows go first when space is short.
  const gap = room - 2 >= sum(sizes.map((size) => Math.min(size, 2))) ? [""] : [];
  const least = sizes.map((size, index) => Math.min(size, index === call.length - 1 ? 2 : 1));
  const grow = (from: number[], to: number[]) => share(room - 2 * gap.length, from, to);
  const heights = grow(grow(least, sections.map(essentialHeight)), sizes);
  const texts = sections.map((section, index) => excerpt(section, heights[index] ?? 0, canvas));
  return [...texts.slice(0, call.length).flat(), ...gap, ...texts.slice(call.length).flat(), ...gap, ...below];
}

const sum = (numbers: number[]) => numbers.reduce((total, number) => total + number, 0);

/** Deals out the spare rows in turn, until each section has the height that it wants. */
function share(room: number, least: number[], wanted: number[]): number[] {
  const heights = [...least];
  for (let turn = 0; turn < room * heights.length && sum(heights) < room; turn++) {
    const index = turn % heights.length;
    const height = heights[index] ?? 0;
    if (height < (wanted[index] ?? 0)) heights[index] = height + 1;
  }
  return heights;
}

const BLANK: Section = { ranks: [Infinity], paint: () => "" };
const allSections = (state: State, frame: Frame) => [...frame.call, BLANK, ...factsOf(state, frame)];

export function scrollOf(state: State, frame: Frame): { page: number; last: number } {
  const total = sum(allSections(state, frame).map(({ ranks }) => ranks.length));
  const page = Math.max(1, Math.min(total, frame.height - BORDERS));
  return { page, last: total - page };
}

function pageOf(state: State, frame: Frame): string[] {
  const { page, last } = scrollOf(state, frame);
  const rows: string[] = [];
  let skip = "top" in state.step ? Math.min(state.step.top, last) : 0;
  for (const { ranks, paint } of allSections(state, frame)) {
    for (let row = skip; row < ranks.length && rows.length < page; row++) rows.push(paint(row));
    skip = Math.max(0, skip - ranks.length);
  }
  return rows;
}
