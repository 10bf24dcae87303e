// All that the command writes. Reports go to stdout; errors, notices and progress to stderr.

import { once } from "node:events";
import { styleText } from "node:util";
import type { Paint, Tone } from "../policy/explain.ts";
import { visible } from "../policy/wording.ts";

const STYLES = { allow: "green", ask: "yellow", deny: "red", strong: "bold", faint: "dim" } as const;
const PROGRESS_EVERY_MS = 200;
/** JSON leaves these as they are, yet a terminal acts on them. */
const ACTIVE = /[\x7f-\x9f\u2028-\u202e\u2066-\u2069]/g;

/** `styleText` leaves the text plain unless stdout is a terminal that wants colour. */
export const paint: Paint = (tone: Tone, text) => styleText(STYLES[tone], text);

/** A reader that has gone, such as `head`, is no fault. */
function stop(error: NodeJS.ErrnoException): void {
  if (error.code !== "EPIPE") warn(`The output cannot be written: ${error.message}`);
  process.exit(error.code === "EPIPE" ? process.exitCode : 1);
}

/** Resolves when there is room for more. */
export async function print(lines: readonly string[]): Promise<void> {
  const { stdout } = process;
  if (!stdout.listeners("error").includes(stop)) stdout.on("error", stop);
  if (lines.length > 0 && !stdout.write(`${lines.join("\n")}\n`)) await once(stdout, "drain");
}

export const toJson = (value: unknown, indent?: number): string =>
  JSON.stringify(value, null, indent).replace(
    ACTIVE,
    (mark) => `\\u${mark.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );

/** Prints a report as JSON or as text, and gives back its exit code. */
export async function report(json: boolean | undefined, data: unknown, text: () => string[], exitCode = 0) {
  // It is set first, so that it holds if the reader leaves early.
  process.exitCode = exitCode;
  await print(json ? [toJson(data, 2)] : text());
  return exitCode;
}

export const warn = (message: string): void =>
  console.error(`tollgate: ${message.split("\n").map(visible).join("\n")}`);

/** `1 rule`, `1,200 rules`. */
export const counted = (count: number, noun: string): string =>
  `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

/** One line on a terminal that is redrawn while long work goes on. Short work shows nothing. */
export function progress(): { show(text: () => string): void; clear(): void } {
  let due = performance.now() + PROGRESS_EVERY_MS;
  const draw = (text: string) => process.stderr.isTTY && process.stderr.write(`\r\x1b[K${text}`);
  return {
    show(text) {
      if (performance.now() < due) return;
      due = performance.now() + PROGRESS_EVERY_MS;
      draw(text());
    },
    clear: () => void draw(""),
  };
}
