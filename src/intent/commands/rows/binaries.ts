// Programs that show what is in a binary file.

import type { Args, Does, Row, Usage } from "../row.ts";
import { inputThenOutput, mayBeOption } from "./streams.ts";

/** xxd has no clusters: it goes by the first letter, and by the long name for whether a value follows. */
const XXD_WITH_VALUE = /^--?([cglnosR]|cols|groupsize|len|name|offset|seek|skip)$/;
const XXD_ALONE = /^--?([abCdEeipruvh]|ps|plain|revert|include|bits|help|version|[cglos][+-]?\d\w*)$/;

function xxd({ operands: words }: Args, does: Does): void {
  let next = 0;
  while (/^-./.test(words[next] ?? "")) {
    const word = words[next++] ?? "";
    if (XXD_WITH_VALUE.test(word)) next++;
    else if (!XXD_ALONE.test(word)) does.unknown("path", "which word xxd takes for its file cannot be told");
  }
  if (words.some(mayBeOption)) does.risk("unclear");
  inputThenOutput(words.slice(next), does);
}

/** In the binary utilities any word, even an option's value, can name a file of more arguments. */
const BINUTILS: Usage = {
  operands: "read",
  noAbbreviations: true,
  effects({ program, operands, options }, does) {
    const words = [...operands, ...options.map(({ value = "" }) => value)];
    for (const word of words.filter((each) => /^[@\0]/.test(each))) {
      does.read(word.replace(/^@/, ""));
      does.unknown("path", `${program} takes arguments from a file`);
    }
  },
};

export const BINARY_ROWS: Row[] = [
  {
    names: "od",
    flags: "-a -b -c -d -f -h -i -l -o -s -x -v|--output-duplicates -w|--width?",
    values: { text: "-A|--address-radix -j|--skip-bytes -N|--read-bytes -S -t|--format --endian" },
    operands: "read",
    examples: { "od -c a": ["read a"], "od -An -t x1 a": ["read a"] },
  },
  {
    names: "hexdump hd",
    flags: "-b -c -C|--canonical -d -o -x -v|--no-squeezing",
    values: { text: "-e|--format -n|--length -s|--skip", read: "-f|--format-file" },
    operands: "read",
    examples: { "hexdump -C -n 64 a": ["read a"], "hexdump -f b a": ["read a", "read b"] },
  },
  {
    names: "xxd",
    raw: true,
    effects: xxd,
    examples: {
      "xxd -offset 64 a": ["read a"],
      "xxd -r -p a b": ["read a", "write b"],
      "xxd -pc a": ["read a", "unknown path"],
    },
  },
  {
    names: "strings",
    flags: "-NUM -a|--all -d|--data -f|--print-file-name -o -w",
    values: { text: "-n|--bytes -t|--radix -e|--encoding" },
    ...BINUTILS,
    examples: { "strings -n 8 a": ["read a"], "strings -n @b a": ["read a", "read b", "unknown path"] },
  },
  {
    names: "nm size",
    flags: `-a -A -B -C --demangle? -D|--dynamic -g|--extern-only -j -m -n -o -p -P -r -S|--print-size -u|--undefined-only
      -U|--defined-only --size-sort`,
    ...BINUTILS,
    examples: { "nm -gC a": ["read a"], "size a": ["read a"] },
  },
  {
    // `-S` and `-l` are left out: they print the source files that a binary names.
    names: "objdump",
    flags: "-a -C --demangle? -d --disassemble? -D -f -h -p -r -R -s -t -T -w -x --no-show-raw-insn",
    values: { text: "-j|--section -M|--disassembler-options --start-address --stop-address" },
    ...BINUTILS,
    examples: { "objdump -d -M intel a": ["read a"], "objdump -S a": ["read a", "risk unclear"] },
  },
  {
    names: "readelf",
    flags:
      "-a|--all -A -d|--dynamic -e -h|--file-header -l -n|--notes -r -s|--syms --dyn-syms -S|--sections -V -W|--wide",
    ...BINUTILS,
    examples: { "readelf -hW a": ["read a"] },
  },
  {
    names: "otool",
    flags: "-D -f -h -l -L -t -v -V",
    ...BINUTILS,
    examples: { "otool -L a": ["read a"] },
  },
  {
    names: "c++filt",
    flags: "-_ -n -p -t",
    ...BINUTILS,
    operands: "text",
    examples: { "c++filt _Z1fv": [] },
  },
];
