// Programs that read files and print them, whole or changed.

import { PLAIN } from "../../effects.ts";
import type { Row } from "../row.ts";
import {
  inputThenOutput,
  NUMBERED_LINES,
  passCount,
  passNames,
  printCount,
  readCompleted,
  readListed,
  withoutStdin,
} from "./streams.ts";

export const TEXT_ROWS: Row[] = [
  {
    names: "cat",
    flags: `-A|--show-all -b|--number-nonblank -e -E|--show-ends -n|--number -s|--squeeze-blank -t -T|--show-tabs -u -l
      -v|--show-nonprinting`,
    operands: "read",
    effects(args, does) {
      if (args.options.length + withoutStdin(args.operands).length === 0) does.prints(does.stdin);
    },
    examples: { "cat -n a b": ["read a", "read b"], "cat -- -n": ["read -n"] },
  },
  {
    names: "head tail",
    // `-b` takes a value only on BSD.
    flags: "-NUM -q|--quiet|--silent -v|--verbose -z|--zero-terminated -f -F -r -b? --follow? --retry",
    values: { text: "-n|--lines -c|--bytes -s|--sleep-interval --pid --max-unchanged-stats" },
    operands: "read",
    effects(args, does) {
      if (!args.has("-c", "-b", "-v")) passNames(args.operands, does);
    },
    examples: { "head -20 a": ["read a"], "tail -f -n +3 a b": ["read a", "read b"], "tail -b a": ["read a"] },
  },
  {
    names: "wc",
    flags: "-c|--bytes -m|--chars -l|--lines -L|--max-line-length -w|--words",
    values: { text: "--total", read: "--files0-from" },
    operands: "read",
    effects(args, does) {
      readListed(args, does, "--files0-from");
      if (args.operands.length === 0 && args.options.length === 1 && !args.has("--files0-from")) {
        does.prints(`${PLAIN}\n`);
      }
    },
    examples: { "wc -l a": ["read a"], "wc --files0-from=a": ["read a", "unknown path"] },
  },
  {
    names: "sort",
    flags: `-b|--ignore-leading-blanks -d|--dictionary-order -f|--ignore-case -g|--general-numeric-sort -M|--month-sort
      -i|--ignore-nonprinting -h|--human-numeric-sort -n|--numeric-sort -R|--random-sort -r|--reverse -V|--version-sort
      -c -C --check? -m|--merge -s|--stable -u|--unique -z|--zero-terminated --debug`,
    values: {
      text: "-k|--key -t|--field-separator -S|--buffer-size --sort --parallel --batch-size",
      read: "--files0-from --random-source",
      write: "-o|--output -T|--temporary-directory",
      program: "--compress-program",
    },
    operands: "read",
    effects(args, does) {
      readListed(args, does, "--files0-from");
      if (!args.has("--files0-from", "--debug")) passNames(args.operands, does);
    },
    examples: {
      "sort -t / -rnk2 a": ["read a"],
      "sort --out=b a": ["read a", "write b"],
      "sort --compress-program=packer a": ["read a", "risk code", "run packer …", "unknown path"],
    },
  },
  {
    names: "uniq",
    flags: `-c|--count -d|--repeated -D --all-repeated? --group? -i|--ignore-case -u|--unique -z|--zero-terminated`,
    values: { text: "-f|--skip-fields -s|--skip-chars -w|--check-chars" },
    effects(args, does) {
      // `+2` is the old form of `-s 2`.
      inputThenOutput(
        args.operands.filter((word) => !/^\+\d+$/.test(word)),
        does,
      );
      if (!args.has("-c")) passNames(args.operands, does);
    },
    examples: { "uniq -c a": ["read a"], "uniq a b": ["read a", "write b"], "uniq +2 a": ["read a"] },
  },
  {
    names: "tac",
    flags: "-b|--before -r|--regex",
    values: { text: "-s|--separator" },
    operands: "read",
    effects(args, does) {
      if (args.options.length === 0) passNames(args.operands, does);
    },
    examples: { "tac a": ["read a"], "tac -s / a": ["read a"] },
  },
  {
    names: "shuf",
    flags: "-e|--echo -r|--repeat -z|--zero-terminated",
    values: { text: "-i|--input-range -n|--head-count", read: "--random-source", write: "-o|--output" },
    effects(args, does) {
      if (args.has("-e", "-i")) return;
      for (const file of args.operands) does.read(file);
      passNames(args.operands, does);
    },
    examples: { "shuf -n 1 a": ["read a"], "shuf -e a b -o c": ["write c"] },
  },
  {
    names: "tee",
    flags: "-a|--append -i|--ignore-interrupts -p --output-error?",
    operands: "write",
    effects: (_, does) => does.prints(does.stdin),
    examples: { "tee -a a b": ["write a", "write b"], tee: [] },
  },
  {
    names: "cut",
    flags: "-n -w -s|--only-delimited -z|--zero-terminated --complement",
    values: { text: "-b|--bytes -c|--characters -d|--delimiter -f|--fields --output-delimiter" },
    operands: "read",
    effects(args, does) {
      const field = args.options.map(({ names, value }) => `${names[0]}${value}`).sort();
      if (field.join() === "-d:,-f1" && args.operands.length === 0 && does.stdin === NUMBERED_LINES)
        printCount(args, does);
    },
    examples: { "cut -d / -f 1 a": ["read a"], "cut -c1-80": [] },
  },
  {
    names: "tr",
    flags: "-c|-C|--complement -d|--delete -s|--squeeze-repeats -t|--truncate-set1 -u",
    stopAtOperand: true,
    operands: "text",
    effects: ({ has, operands }, does) =>
      has("-d") && !has("-c") && /^( |\\[nt]|\[:(space|blank):\])+$/.test(operands.join()) && passCount(does),
    examples: { "tr / -": [], "tr -d .env": [] },
  },
  {
    names: "nl",
    flags: "-p|--no-renumber",
    values: {
      text: `-b|--body-numbering -d|--section-delimiter -f|--footer-numbering -h|--header-numbering -i|--line-increment
        -l|--join-blank-lines -n|--number-format -s|--number-separator -v|--starting-line-number -w|--number-width`,
    },
    operands: "read",
    examples: { "nl -ba a": ["read a"], "nl -s / a": ["read a"] },
  },
  {
    names: "paste",
    flags: "-s|--serial -z|--zero-terminated",
    values: { text: "-d|--delimiters" },
    operands: "read",
    examples: { "paste a b": ["read a", "read b"], "paste -sd / a": ["read a"] },
  },
  {
    names: "join",
    // On BSD `-a` needs no value.
    flags: "-i|--ignore-case -z|--zero-terminated --check-order --nocheck-order --header -a?",
    values: { text: "-e -j -o -t -v -1 -2" },
    operands: "read",
    examples: { "join -a a b": ["read a", "read b"], "join -t / -1 2 a b": ["read a", "read b"] },
  },
  {
    names: "comm",
    flags: "-1 -2 -3 -i -z|--zero-terminated --check-order --nocheck-order --total",
    values: { text: "--output-delimiter" },
    operands: "read",
    examples: { "comm -12 a b": ["read a", "read b"], "comm --total a b": ["read a", "read b"] },
  },
  {
    names: "column",
    flags: "-t|--table -x|--fillrows -J|--json -L|--keep-empty-lines -d|--table-noheadings -e -n?",
    values: { text: "-c|--output-width -s|--separator -o|--output-separator -N|--table-columns -R|--table-right" },
    operands: "read",
    examples: { "column -t a": ["read a"], "column -ts / a": ["read a"] },
  },
  {
    names: "fold fmt",
    flags: "-NUM -b|--bytes -s|--spaces|--split-only -c|--crown-margin -u|--uniform-spacing -m -n",
    values: { text: "-w|--width -g|--goal --prefix" },
    operands: "read",
    examples: { "fold -sw 80 a": ["read a"], "fmt -72 a": ["read a"] },
  },
  {
    names: "expand unexpand",
    flags: "-NUM -i|--initial -a|--all --first-only",
    values: { text: "-t|--tabs" },
    operands: "read",
    examples: { "expand -t 2 a": ["read a"], "unexpand -a a": ["read a"] },
  },
  {
    names: "pr",
    flags: "-NUM -d -m -t -T -n?",
    values: { text: "-h -l -w" },
    operands: "read",
    examples: { "pr -tn a": ["read a"] },
  },
  { names: "rev tsort", operands: "read", examples: { "rev a": ["read a"], "tsort a": ["read a"] } },
  {
    names: "col",
    flags: "-b -f -h -p -x",
    values: { text: "-l" },
    operands: "text",
    examples: { "col -bx": [], "col -l 9": [] },
  },
  {
    names: "base64 base32",
    flags: "-d|-D|--decode --ignore-garbage",
    // On GNU `-i` is a flag, and the word after it is read all the same.
    values: { text: "-w|--wrap -b|--break", read: "-i|--input", write: "-o|--output" },
    operands: "read",
    examples: { "base64 -w0 a": ["read a"], "base64 -i a -o b": ["read a", "write b"] },
  },
  {
    names: "iconv",
    flags: "-c -l|--list -s|--silent --verbose",
    values: { text: "-f|--from-code -t|--to-code", write: "-o|--output" },
    operands: "read",
    examples: { "iconv -f latin1 -t utf8 a": ["read a"], "iconv a -o b": ["read a", "write b"] },
  },
  {
    names: "zcat gzcat bzcat xzcat zstdcat lz4cat",
    flags: "-f|--force -q|--quiet",
    operands: "read",
    effects: ({ operands }, does) => readCompleted(operands, does),
    examples: { "zcat a.gz": ["read a.gz"], "xzcat -f a": ["read a"] },
  },
  {
    names: "less more",
    // `-p` is left out: to the `more` of macOS its value is keys to press.
    flags: "-E -e -F -f -i -I -M -m -N -n -q -R -r -S -s -X -x?",
    values: { write: "-o|-O|--log-file" },
    effects({ operands }, does) {
      for (const operand of operands) {
        if (operand[0] !== "+") does.read(operand);
        else if (!/^\+(\d*[gG]?|F)$/.test(operand)) does.unknown("command", "the pager is given keys to press");
      }
    },
    examples: {
      "less -N +G a": ["read a"],
      "less '+!id' a": ["read a", "unknown command"],
      "more -p a": ["read a", "risk unclear"],
    },
  },
  {
    names: "bat batcat",
    flags: "-A|--show-all -p|--plain -n|--number -P|--no-paging -u -f|--force-colorization -S -L|--list-languages",
    values: {
      text: `-l|--language -r|--line-range -H|--highlight-line --style --color --theme --paging --wrap --tabs
        --decorations --file-name --terminal-width`,
      shell: "--pager",
    },
    effects({ operands }, does) {
      if (operands[0] === "cache") does.risk("configures");
      for (const file of operands) does.read(file);
    },
    examples: { "bat -p -r 1:9 a": ["read a"], "bat --pager 'rm b' a": ["read a", "run rm b", "write b"] },
  },
  {
    names: "runiq",
    flags: "-c|--count -i|--invert -s|--statistics",
    values: { text: "-f|--filter" },
    operands: "read",
    examples: { "runiq a": ["read a"], "runiq -f digest a": ["read a"] },
  },
];
