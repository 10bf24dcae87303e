// Reads a file of any size line by line, as bytes, so that a line that is not wanted is never decoded.

import { readSync } from "node:fs";

const FIRST_SIZE = 1 << 20;
const LONGEST_LINE = 32 << 20;
const NEWLINE = 10;

/** Stands for a line over the limit. No reader takes it for a record. */
const TOO_LONG = Buffer.from("…");

/** An open file, and where its next line begins. */
export type Cursor = { descriptor: number; offset: number };

let buffer = Buffer.allocUnsafe(FIRST_SIZE);

/**
 * Each line is valid until the next is taken, and one file is read at a time.
 * In a file that is `growing`, a last line without its newline is left for later.
 */
export function* linesOf(cursor: Cursor, growing = false): Generator<Buffer> {
  let held = 0;
  let dropped = 0;
  for (;;) {
    if (held === LONGEST_LINE) [dropped, held] = [dropped + held, 0];
    else if (held === buffer.length) buffer = Buffer.concat([buffer], held * 2);
    const read = readSync(cursor.descriptor, buffer, held, buffer.length - held, cursor.offset + dropped + held);
    if (read === 0) break;
    const filled = buffer.subarray(0, held + read);
    let start = 0;
    for (let end = filled.indexOf(NEWLINE, held); end >= 0; end = filled.indexOf(NEWLINE, start)) {
      const line = dropped > 0 ? TOO_LONG : filled.subarray(start, end);
      cursor.offset += dropped + end + 1 - start;
      [start, dropped] = [end + 1, 0];
      yield line;
    }
    held = filled.copy(buffer, 0, start);
  }
  if (!growing && dropped + held > 0) yield dropped > 0 ? TOO_LONG : buffer.subarray(0, held);
}
