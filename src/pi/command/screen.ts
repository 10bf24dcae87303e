// How the slash command speaks to the user in each of Pi's modes.

import type { ExtensionContext, ThemeColor } from "@earendil-works/pi-coding-agent";
import type { Paint, Tone } from "../../policy/explain.ts";

const COLOURS: Record<Tone, ThemeColor> = {
  allow: "success",
  ask: "warning",
  deny: "error",
  strong: "accent",
  faint: "muted",
};

export const paintFor = (ctx: ExtensionContext): Paint =>
  ctx.mode === "tui" ? (tone, text) => ctx.ui.theme.fg(COLOURS[tone], text) : (_tone, text) => text;

export function say(ctx: ExtensionContext, lines: string[], level: "info" | "warning" | "error" = "info"): void {
  // Pi dims a notice, and these are meant to be read.
  const shown = ctx.mode === "tui" && level === "info" ? lines.map((line) => `\x1b[22;39m${line}`) : lines;
  if (ctx.hasUI) ctx.ui.notify(shown.join("\n"), level);
  else console.error(shown.join("\n"));
}

/** The item whose label the user picks. An RPC client can answer with any text, and that picks none. */
export async function pick<Item extends { label: string }>(ctx: ExtensionContext, title: string, items: Item[]) {
  const answer = await ctx.ui.select(
    title,
    items.map(({ label }) => label),
  );
  return items.find(({ label }) => label === answer);
}
