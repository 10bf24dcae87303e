// Programs that list, measure or compare files.

import { isKnown, type Sweep } from "../../effects.ts";
import type { Args, Does, Row, Usage } from "../row.ts";
import { excluding } from "./globs.ts";
import { lastName, ordinary, printCount, readListed, withoutStdin } from "./streams.ts";

const orHere = (operands: string[]) => (operands.length > 0 ? operands : ["."]);

function listOperands({ operands }: Args, does: Does): void {
  for (const path of orHere(operands)) does.list(path);
}

function compare(args: Args, does: Does): void {
  const paths = withoutStdin([...args.operands, ...args.values("--from-file"), ...args.values("--to-file")]);
  const files = paths.filter((path) => does.kind(path) !== "folder");
  const sweep: Sweep = {
    search: "--exclude={}",
    followLinks: true,
    ...excluding(args.values("-x")),
    ...(args.has("-r") ? {} : { maxDepth: 1 }),
  };
  for (const path of paths) {
    // Against one file, a folder stands for its file of the same name.
    const namesake = paths.length === 2 && files.length === 1 && files[0] !== path && does.kind(files[0] ?? "");
    if (namesake === "file") does.read(`${path}/${lastName(files[0] ?? "")}`);
    else does.read(path, sweep);
  }
}

function folderOf(path: string): string {
  const end = path.lastIndexOf(lastName(path));
  const names = path.slice(0, end).split("/");
  return names.slice(0, names.findLastIndex(Boolean) + 1).join("/") || (path[0] === "/" ? "/" : ".");
}

const withoutSuffix = (name: string, suffix = "") =>
  suffix && name !== suffix && name.endsWith(suffix) ? name.slice(0, -suffix.length) : name;

function printName(args: Args, does: Does, nameOf: (path: string) => string): void {
  const [path] = args.operands;
  if (path && args.options.length === 0 && args.operands.every(isKnown)) does.prints(`${nameOf(path)}\n`);
}

const TREE: Usage = {
  flags: `-a -d -l -f -x -q -N -Q -p -u -g -s -h -D -F -v -t -c -U -r -i -A -S -n -C -X -J --si --du --prune --inodes
    --dirsfirst --filesfirst --noreport --gitignore --ignore-case --matchdirs --help --version`,
  values: { text: "-L -P -I --charset --filelimit --timefmt --sort", write: "-o" },
  noAbbreviations: true,
};

function tree(outer: Args, does: Does): void {
  listOperands(ordinary(outer, outer.operands, TREE, does), does);
  // A letter's value is always the next word, and the rest of the cluster is more options.
  if (outer.operands.some((word) => /^-(?!-)[^PIoL]*([PIo].|L\d*\D)/.test(word))) {
    does.unknown("path", "which word tree takes for its output cannot be told");
  }
}

function fselect({ operands }: Args, does: Does): void {
  const query = operands.join(" ");
  const [, root] = /\bfrom\s+([\w./-]+)(?=$|\s+(?:where|order|limit|into)\b)/i.exec(query) ?? [];
  // An option can make it take its queries from its input.
  const hidden = root ? /^-|\bfrom\b.*\bfrom\b/is : /^-|\bfrom\b|[/~]|\.\./i;
  if (!isKnown(query) || hidden.test(query)) does.unknown("path", "the query's folders cannot be told");
  else if (/contains|sha\d|line_count/i.test(query)) does.read(root ?? ".", {});
  else does.list(root ?? ".");
}

export const INSPECT_ROWS: Row[] = [
  {
    names: "ls dir vdir",
    // `-I`, `-T` and `-w` take a value only on GNU, which is then harmlessly taken for a path.
    flags: `-1 -@ -a|--all -A|--almost-all -b|--escape -B -c -C -d|--directory -D -e -f -F --classify? -g -G|--no-group
      -h|--human-readable -H -i|--inode -I -k -l -L|--dereference -m -n|--numeric-uid-gid -N -o -O -p -P -q -Q
      -r|--reverse -R|--recursive -s|--size -S -t -T -u -U -v -w -W -x -X -Z|--context --color? --hyperlink? --author
      --si --full-time --file-type --group-directories-first --zero`,
    values: {
      text: `--block-size --format --hide --ignore --indicator-style --quoting-style --sort --time --time-style
        --tabsize --width`,
    },
    effects(args, does) {
      listOperands(args, does);
      const bare = args.program === "ls" && args.options.every(({ names }) => /^-[1tSr]$/.test(names[0] ?? ""));
      const files =
        bare &&
        args.operands.length > 0 &&
        args.operands.every((word) => /^\w[\w./-]*$/.test(word) && does.kind(word) === "file");
      if (files) does.prints(`${does.names(args.operands, { maxDepth: 0, passed: "split" })}\n`);
    },
    examples: { "ls -lah": ["list ."], "ls --color=auto src a": ["list a", "list src"] },
  },
  {
    names: "eza exa lsd",
    // `-L` takes no value in lsd.
    flags: `-1|--oneline -a|--all -A -l|--long -G|--grid -R|--recurse -T|--tree -F -d -D|--only-dirs -f|--only-files
      -r|--reverse -h|--header -g -b -B -i -m -S --git --git-ignore --icons? --color? --group-directories-first
      --no-user --no-time --no-permissions --no-filesize -L?`,
    values: { text: "--level --depth -I|--ignore-glob -s|--sort --time-style" },
    noAbbreviations: true,
    effects: listOperands,
    examples: { "eza -T -L2 src": ["list src"], "lsd -L src": ["list src"], "eza -la": ["list ."] },
  },
  {
    names: "tree",
    raw: true,
    effects: tree,
    examples: {
      "tree -L 2 -I node_modules": ["list ."],
      "tree -o a src": ["list src", "write a"],
      "tree -Lo 2 a": ["list 2", "list a", "unknown path"],
    },
  },
  {
    names: "du",
    flags: `-0|--null -a|--all -A --apparent-size -b|--bytes -c|--total -D -g -H -h|--human-readable --inodes -k -m -l
      -L|--dereference -P -S|--separate-dirs --si -s|--summarize --time? -x|--one-file-system`,
    values: { text: "-B|--block-size -d|--max-depth -t|--threshold -I --exclude", read: "-X|--exclude-from" },
    effects: listOperands,
    examples: { "du -sh src a": ["list a", "list src"], "du -d 1": ["list ."] },
  },
  {
    names: "df",
    flags: "-a|--all -g -h|--human-readable -H|--si -i|--inodes -k -l|--local -m -P -T|--print-type --total --output?",
    values: { text: "-B|--block-size -t|--type -x|--exclude-type" },
    operands: "list",
    examples: { "df -h": [], "df -h src": ["list src"] },
  },
  {
    names: "stat",
    flags: "-L|--dereference -f|--file-system -t|--terse -F -l -n -q -r -s -x",
    values: { text: "-c|--format --printf" },
    effects(args, does) {
      // On BSD the word after `-f` or `-t` is a format.
      const isFormat = (word: string) => args.has("-f", "-t") && word.includes("%") && !word.includes("..");
      for (const path of args.operands) if (path[0] === "/" || !isFormat(path)) does.list(path);
      if (args.operands.length === 1 && !args.has("-f", "--printf") && /^%[sXYZ]$/.test(args.values("-c").join()))
        printCount(args, does);
    },
    examples: { "stat -c %s a": ["list a"], "stat -f '%z %N' a": ["list a"] },
  },
  {
    names: "file",
    flags: `-b|--brief -i|-I|--mime --mime-type --mime-encoding --extension -h|--no-dereference -L|--dereference -k -N
      -r -s -z -0 -E`,
    values: { text: "-F|--separator -e|--exclude", read: "-f|--files-from" },
    operands: "read",
    effects: (args, does) => readListed(args, does, "-f"),
    examples: { "file -b a": ["read a"], "file -f a": ["read a", "unknown path"] },
  },
  {
    names: "realpath readlink",
    flags: `-f|--canonicalize -e|--canonicalize-existing -m|--canonicalize-missing -n|--no-newline -L -P -q|--quiet
      -s|--strip|--no-symlinks -v -z|--zero`,
    values: { text: "--relative-to --relative-base" },
    operands: "list",
    examples: { "realpath a": ["list a"], "readlink -f a": ["list a"] },
  },
  {
    names: "basename",
    flags: "-a|--multiple -z|--zero",
    values: { text: "-s|--suffix" },
    effects(args, does) {
      if (args.operands.length < 3) printName(args, does, (path) => withoutSuffix(lastName(path), args.operands[1]));
    },
    examples: { "basename /usr/bin/tool": [], 'cat "$(basename src/a.txt .txt)"': ["read a", "run cat a"] },
  },
  {
    names: "dirname",
    flags: "-z|--zero",
    effects(args, does) {
      if (args.operands.length === 1) printName(args, does, folderOf);
    },
    examples: { 'ls "$(dirname src//a/)"': ["list src", "run ls src"], 'ls "$(dirname a)"': ["list .", "run ls ."] },
  },
  {
    names: "md5sum sha1sum sha224sum sha256sum sha384sum sha512sum b2sum b3sum shasum cksum sum",
    flags: "-b|--binary -t|--text -c|--check -z|--zero --tag --quiet --status --strict --ignore-missing -w -r -s",
    values: { text: "-a|--algorithm -l|--length" },
    operands: "read",
    effects: (args, does) => readListed(args, does, "-c"),
    examples: { "shasum -a 256 a": ["read a"], "sha256sum -c a": ["read a", "unknown path"] },
  },
  {
    names: "md5",
    flags: "-p -q -r",
    values: { text: "-s" },
    operands: "read",
    examples: { "md5 -q a": ["read a"], "md5 -s a": [] },
  },
  {
    names: "cmp",
    flags: "-b|--print-bytes -l|--verbose -s|--quiet|--silent",
    values: { text: "-i|--ignore-initial -n|--bytes" },
    operands: ["read", "read", "text"],
    examples: { "cmp -s a b": ["read a", "read b"], "cmp a b 4 4": ["read a", "read b"] },
  },
  {
    names: "diff colordiff",
    flags: `-NUM -q|--brief -s|--report-identical-files -c --context? -u --unified? -e|--ed -n|--rcs -y|--side-by-side
      --left-column --suppress-common-lines -p|--show-c-function -t|--expand-tabs -T -r|--recursive --no-dereference
      -N|--new-file -P -i|--ignore-case -E -Z|--ignore-trailing-space -b|--ignore-space-change -w|--ignore-all-space
      -B|--ignore-blank-lines -a|--text --strip-trailing-cr -d|--minimal --color? --normal --speed-large-files`,
    values: {
      text: `-C -U -W|--width -F|--show-function-line -L|--label -x|--exclude -I|--ignore-matching-lines --tabsize
        --from-file --to-file --line-format --old-line-format --new-line-format --unchanged-line-format
        --changed-group-format --unchanged-group-format`,
      read: "-X|--exclude-from",
    },
    effects: compare,
    examples: {
      "diff -u a b": ["read a", "read b"],
      "diff -r -x '*.ts' src build": ["read build/{old.tmp}", "read src/{app.js}"],
      "diff --from-file=a b": ["read a", "read b"],
    },
  },
  {
    names: "tokei",
    flags: "-f|--files -C|--compact -v|--verbose -l|--languages --hidden --no-ignore",
    values: { text: "-e|--exclude -o|--output -s|--sort -r|--rsort -t|--type|--types -c|--columns -n|--num-format" },
    effects: listOperands,
    examples: { "tokei -e dist src": ["list src"], tokei: ["list ."] },
  },
  {
    names: "cloc",
    flags: "--by-file --by-file-by-lang --json --csv --md --yaml --quiet --hide-rate --fullpath",
    values: {
      text: "--exclude-dir --exclude-ext --exclude-lang --include-lang --include-ext",
      write: "--out|--report-file",
      shell: "--extract-with",
    },
    effects(args, does) {
      // It unpacks archives through a shell, and asks git about words that are not files.
      if (!args.operands.every((path) => does.kind(path) === "folder" || /^[\w./-]+$/.test(path))) does.risk("code");
      listOperands(args, does);
    },
    examples: { "cloc --exclude-dir=dist src": ["list src"], "cloc --out=a src": ["list src", "write a"] },
  },
  {
    names: "fselect",
    raw: true,
    effects: fselect,
    examples: {
      "fselect name from src where size gt 1": ["list src"],
      "fselect sha1 from src": ["read src/{app.js,sub/deep.ts}"],
      "fselect name from a, b": ["unknown path"],
      "fselect -i": ["unknown path"],
    },
  },
];
