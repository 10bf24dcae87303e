// macOS has BSD's programs under the same names, and they take some words for files that GNU's take for options.
// Either kind may come first on PATH there, so both readings count.

import type { Host } from "../../host.ts";
import { remembered } from "../../memo.ts";
import { lookups, parseOptions } from "../options.ts";
import type { Args, Does, Row, Usage } from "../row.ts";

const isMacos = remembered(({ disk }: Host) => disk.kind("/System/Library") === "folder");
export const onMacos = ({ host }: Does): boolean => isMacos(host);

/** The arguments as BSD's program reads them, unless this is not macOS or the program would refuse them. */
export function bsdArgs(args: Args, does: Does, usage: Usage): Args | undefined {
  if (args.options.length === 0 || args.program[0] === "g" || !onMacos(does)) return undefined;
  const { options, operands, unknownOption } = parseOptions(does.words.slice(1), usage);
  const files = operands.filter((word) => word[0] !== "-" || does.kind(word));
  return unknownOption ? undefined : { ...args, options, operands: files, ...lookups(options) };
}

/** BSD's options end at the first operand. `text` are those that take a value only there. */
export function alsoBsd(row: Row, text = ""): Row {
  const usage = { ...row, values: { ...row.values, guess: text }, stopAtOperand: true };
  return {
    ...row,
    effects(args, does) {
      const bsd = bsdArgs(args, does, usage);
      // What the first reading makes must not turn the target of the second into a folder.
      const target = bsd?.operands.at(-1);
      const kind = target === undefined ? undefined : does.kind(target);
      row.effects?.(args, does);
      if (!bsd || (bsd.options.length === args.options.length && bsd.operands.length === args.operands.length)) return;
      row.effects?.(bsd, { ...does, kind: (path) => (path === target ? kind : does.kind(path)) });
      if (row.operands === "write") for (const file of bsd.operands) does.write(file);
    },
  };
}
