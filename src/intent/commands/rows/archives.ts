// Archivers and compressors.

import { isKnown, type Sweep, UNKNOWN } from "../../effects.ts";
import { lookups, parseOptions, tableOf } from "../options.ts";
import type { Args, Does, Row, Usage } from "../row.ts";
import { excluding } from "./globs.ts";
import { onMacos } from "./macos.ts";
import { isNames, ordinary, readCompleted, readListed, withoutStdin } from "./streams.ts";

function unpackInto(folder: string, does: Does): void {
  does.risk("unpacks");
  does.write(folder, { makes: "folder" });
}

function pack(paths: readonly string[], sweep: Sweep | undefined, removes: boolean, does: Does): void {
  if (removes) does.risk("removes");
  for (const path of paths) {
    does.read(path, sweep);
    if (removes) does.write(path, { sweep });
  }
}

const TAR: Usage = {
  flags: `-c|--create -r|--append -u|--update -x|--extract|--get -t|--list -d|--diff|--compare -A|--concatenate --delete
    -z|--gzip|--gunzip -j|--bzip2 -J|--xz -Z -a|--auto-compress --zstd --lzma -v|--verbose -p|--preserve-permissions
    -h|--dereference -k|--keep-old-files -m|--touch -o -O|--to-stdout -P|--absolute-names -S|--sparse --totals --null
    --no-same-owner --numeric-owner --wildcards --exclude-vcs --no-recursion --overwrite --remove-files --no-xattrs
    --one-file-system --force-local --ignore-failed-read --no-mac-metadata --version --help`,
  values: {
    text: `-f|--file -C|--directory --exclude --strip-components --format --owner --group --mode --sort --warning
      --transform|--xform --checkpoint-action --checkpoint?`,
    read: "-T|--files-from -X|--exclude-from",
    shell: "-I|--use-compress-program --to-command -F|--info-script|--new-volume-script",
    program: "--rsh-command --rmt-command",
  },
};

const BSDTAR: Usage = { ...TAR, stopAtOperand: true };

/** `tar cfz out.tgz src` is `tar -c -f out.tgz -z src`. */
function withDashes([first = "", ...rest]: readonly string[]): string[] {
  if (!/^[a-z]{1,30}$/i.test(first)) return [first, ...rest];
  const options = [...first].flatMap((letter) => [
    `-${letter}`,
    ...rest.splice(0, tableOf(TAR).get(`-${letter}`)?.takes === 1 ? 1 : 0),
  ]);
  return [...options, ...rest];
}

const within = (folder: string, path: string) => (path[0] === "/" || folder === "." ? path : `${folder}/${path}`);

/** `-C` and `--exclude` count only for the names after them. */
function packTar(args: Args, words: readonly string[], does: Does): void {
  const firstName = words.indexOf(args.operands[0] ?? "");
  const late = words.slice(firstName);
  const excludes = late.some((word) => word.startsWith("--exclude")) ? [] : args.values("--exclude");
  const sweep = { ...excluding(excludes), ...(args.has("-h") && { followLinks: true }) };
  const folders = ["."];
  for (const folder of args.values("-C").slice(0, 8)) folders.push(within(folders.at(-1) ?? ".", folder));
  if (args.values("-C").length > 8) folders.push(UNKNOWN);
  const bases = late.some((word) => /^(-\w*C|--dir)/.test(word)) ? folders : folders.slice(-1);
  // To BSD `@name` is an archive to copy from.
  const paths = bases.flatMap((base) => args.operands.map((path) => within(base, path.replace(/^@/, ""))));
  const literal = args.operands.filter((path) => path[0] === "@").map((path) => within(bases.at(-1) ?? ".", path));
  pack([...paths, ...literal], sweep, args.has("--remove-files"), does);
  readListed(args, does, "-T");
}

function tar(outer: Args, does: Does): void {
  const words = withDashes(outer.operands);
  const args = ordinary(outer, words, TAR, does);
  const writes = args.has("-c", "-r", "-u", "-A", "--delete");
  if (args.has("--checkpoint-action") || args.operands.some((word) => word[0] === UNKNOWN)) {
    does.unknown("command", "tar may be told to start a command");
  }
  for (const archive of withoutStdin(args.values("-f"))) openArchive(archive, writes, args, does);
  if (writes || args.has("-d") || args.unclear) packTar(args, words, does);
  if (args.has("-x") && !args.has("-O")) unpackTar(args, does);
  if (args.program === "bsdtar" || (args.program === "tar" && onMacos(does))) bsdtar(args, words, writes, does);
}

/** Its options end at the first name, but for `-C`. */
function bsdtar(args: Args, words: readonly string[], writes: boolean, does: Does): void {
  const { options, operands: rest } = parseOptions(words, BSDTAR);
  if (args.has("-x") && args.has("-O") && !lookups(options).has("-O")) unpackTar(args, does);
  if (!writes) return;
  const names = rest.filter((word, at) => word[0] !== "-" && rest[at - 1] !== "-C");
  if (names.length > args.operands.length) packTar({ ...args, operands: names }, words, does);
  // `-I` names a list, and so may the archive that `@` copies from.
  if (args.has("-I") || names.some((name) => name[0] === "@")) does.unknown("path", "tar takes file names from a list");
}

function openArchive(archive: string, writes: boolean, args: Args, does: Does): void {
  if (/^[^/]{2,}:/.test(archive) && !args.has("--force-local")) does.risk("network");
  does.as(writes ? "write" : "read", archive);
}

function unpackTar(args: Args, does: Does): void {
  unpackInto(args.values("-C").reduce(within, "."), does);
  if (args.has("-P")) does.unknown("path", "the archive's names may lead anywhere");
}

/** `-x` and `-i` take every word up to the next option. */
function withoutPatterns(words: readonly string[]): { own: readonly string[]; excludes: string[] } {
  const cut = words.findIndex((word) => /^(-x|-i|--exclude|--include)$/.test(word));
  if (cut < 0) return { own: words, excludes: [] };
  const end = words.findIndex((word, at) => at > cut && /^[-@]/.test(word));
  const patterns = words.slice(cut + 1, end < 0 ? undefined : end);
  // A pattern is tried on the whole path, so only one that begins with `*` surely matches a name.
  const excludes = words[cut]?.includes("x") ? patterns.filter((glob) => /^\*[^/]*$/.test(glob)) : [];
  return { own: words.toSpliced(cut, patterns.length + 1), excludes };
}

function zip(outer: Args, does: Does): void {
  const { own, excludes } = withoutPatterns(outer.operands);
  const args = ordinary(outer, own, ZIP, does);
  // An option of two letters can stand in a cluster.
  if (own.some((word) => /^-(?!TT(=|$)|-).*TT/s.test(word))) does.unknown("command", "zip is told to start a command");
  const [archive = "-", ...paths] = args.operands;
  if (archive !== "-") does.write(/\.[^/]*$/.test(archive) ? archive : `${archive}.zip`);
  const sweep = { only: excluding(excludes).only, followLinks: !args.has("-y") };
  if (paths.some((path) => /[*?[]/.test(path))) does.unknown("path", "zip expands patterns itself");
  pack(withoutStdin(paths), args.has("-r") || args.unclear ? sweep : undefined, args.has("-m"), does);
  readListed(args, does, "-@");
}

const ZIP: Usage = {
  flags: "-NUM -r|--recurse-paths -q|--quiet -v -j|--junk-paths -u|--update -m|--move -y|--symlinks -X -D -g -@ -T -FS",
  values: { shell: "-TT|--unzip-command", write: "-O|--out" },
};

function unzip({ program, operands: words }: Args, does: Does): void {
  const folderAt = words.findIndex((word) => /^-[a-z]*d/.test(word));
  const attached = words[folderAt]?.replace(/^-[a-z]*?d/, "") ?? ".";
  const first = words.findIndex((word, at) => word[0] !== "-" && (attached !== "" || at !== folderAt + 1));
  const archive = words[first];
  if (archive === undefined) return;
  // After the archive's name an option is a member's name, and `--l` takes `-l` back.
  const options = words.slice(0, first).join("");
  const looks = program === "zipinfo" || (/^(-[ltvpczZqa1]+)+$/.test(options) && /[ltvpczZ]/.test(options));
  does.read(archive);
  readCompleted([archive], does, [".zip", ".ZIP"]);
  if (/[*?[]/.test(archive)) does.unknown("path", "unzip expands patterns itself");
  if (!looks) unpackInto([attached, words[folderAt + 1]].find(Boolean) ?? ".", does);
}

function sevenZip({ operands: [command = "", ...words] }: Args, does: Does): void {
  const [archive = "", ...paths] = words.filter((word) => word[0] !== "-");
  const switches = words.filter((word) => word[0] === "-");
  const isPlain = (word: string) => /^-(y|r|t\w+|m[\w=]+|b\w+|o.+|p.*|x[r-]*!.*|slt|ao.)$/.test(word);
  if (!switches.every(isPlain) || !isKnown(command)) does.risk("unclear");
  if (/^[lt]$/.test(command)) does.read(archive);
  else if (/^[xe]$/.test(command)) {
    does.read(archive);
    unpackInto(switches.findLast((word) => word.startsWith("-o"))?.slice(2) ?? ".", does);
  } else {
    does.write(archive);
    if (paths.some((path) => /^@|[*?]/.test(path)) || switches.some((word) => /^-(r|i|ai)/.test(word))) {
      does.unknown("path", "7z finds the files itself");
    }
    pack(paths.length > 0 ? paths : ["."], { followLinks: true }, switches.includes("-sdel"), does);
  }
}

const SUFFIXES: [program: RegExp, suffix: string][] = [
  [/^b/, ".bz2"],
  [/xz/, ".xz"],
  [/zstd/, ".zst"],
  [/./, ".gz"],
];

function compress(args: Args, does: Does): void {
  const files = withoutStdin(args.operands);
  const sweep = args.has("-r") ? {} : undefined;
  for (const file of files) does.read(file, sweep);
  readCompleted(files, does);
  if (args.has("-c", "-t", "-l")) return;
  for (const file of files) {
    if (!args.has("-k")) does.write(file, { sweep });
    writeResult(file, args, does);
  }
}

function writeResult(file: string, args: Args, does: Does): void {
  if (args.has("-d") || /un/.test(args.program)) {
    if (args.has("-r") || !isKnown(file)) does.risk("unpacks");
    if (isKnown(file)) does.write(expanded(file));
    return;
  }
  if (args.has("-r")) does.risk("removes");
  if (isKnown(file)) does.write(file + SUFFIXES.find(([program]) => program.test(args.program))?.[1]);
}

const expanded = (file: string) =>
  file.replace(/\.t(gz|az|bz2?|xz|zst)$/i, ".tar.gz").replace(/[-._](gz|z|bz2?|xz|lzma|zst)$/i, "");

export const ARCHIVE_ROWS: Row[] = [
  {
    names: "tar gtar gnutar bsdtar",
    raw: true,
    effects: tar,
    examples: {
      "tar czf c.tgz --exclude=sub src": ["read src/{app.js}", "write c.tgz"],
      "tar -cf c.tar -C src .": ["read src/{app.js,sub/deep.ts}", "write c.tar"],
      "bsdtar -cf c.tar a --exclude .env": ["read a", "read .env", "write c.tar"],
      "bsdtar -cf c.tar @a": ["read a", "read @a", "write c.tar", "unknown path"],
      "bsdtar -cf c.tar -I ls": ["run ls", "list .", "write c.tar", "unknown path"],
      "bsdtar -xf a b -O": ["read a", "risk unpacks", "write ."],
      "tar -tf a": ["read a"],
      "tar -xf a -C docs": ["read a", "risk unpacks", "write docs"],
      "tar -xOf a --to-command='rm b'": ["read a", "run rm b", "write b"],
    },
  },
  {
    names: "zip",
    raw: true,
    effects: zip,
    examples: {
      "zip -r c src -x '*.ts'": ["read src/{app.js}", "write c.zip"],
      "zip -m c.zip a": ["read a", "risk removes", "write a", "write c.zip"],
      "zip -qTT c.zip a": ["read a", "unknown command", "write c.zip"],
    },
  },
  {
    names: "unzip zipinfo",
    raw: true,
    effects: unzip,
    examples: {
      "unzip -l a": ["read a"],
      "unzip -o a -d docs": ["read a", "risk unpacks", "write docs"],
      "unzip a -l": ["read a", "risk unpacks", "write ."],
    },
  },
  {
    names: "jar",
    raw: true,
    effects({ operands }, does) {
      const [mode = "", archive = "@", ...rest] = operands;
      // `-J` passes options to Java, and `@` names a file of more arguments.
      if (/^-?(tv?f|tfv)$/.test(mode) && ![archive, ...rest].some((word) => /^[-@\0]/.test(word))) does.read(archive);
      else {
        does.risk("code");
        for (const word of operands) does.as("guess", word);
        // After `-C`, the folder stands for the name that follows it.
        const sources = /^-?[a-z]*[cu]|^--(create|update)$/.test(mode)
          ? rest.filter((_, at) => rest[at - 2] !== "-C")
          : [];
        for (const word of sources) if (does.kind(word) === "folder") does.read(word, {});
      }
    },
    examples: {
      "jar tf a": ["read a"],
      "jar cf b src/sub": ["risk code", "read src/sub?", "write src/sub?", "read src/sub/{deep.ts}"],
      "jar xf ./a": ["read a?", "risk code", "write a?"],
    },
  },
  {
    names: "7z 7za 7zz",
    raw: true,
    effects: sevenZip,
    examples: {
      "7z l a": ["read a"],
      "7z x a -odocs": ["read a", "risk unpacks", "write docs"],
      "7z a c.7z src": ["read src/{app.js,sub/deep.ts}", "write c.7z"],
    },
  },
  {
    names: "gzip gunzip pigz bzip2 bunzip2 xz unxz zstd unzstd",
    flags: `-NUM -1|--fast -2 -3 -4 -5 -6 -7 -8 -9|--best -c|--stdout -d|--decompress -f|--force -k|--keep -l|--list -n
      -q|--quiet -r|--recursive -t|--test -v|--verbose -e --rm -T? --threads?`,
    // Only xz takes the word after `-T` for its value.
    values: { write: "-o" },
    effects: compress,
    examples: {
      "gzip -9 a": ["read a", "write a", "write a.gz"],
      "gunzip -k a.gz": ["read a.gz", "write a"],
      "xz -dc a": ["read a"],
      "zstd -c -T a": ["read a"],
    },
  },
  {
    // Their options are not listed, but a folder or a list of names that they get is taken whole.
    names: "cpio pax ditto ugrep ug",
    risks: ["code"],
    operands: "guess",
    effects({ program, operands }, does) {
      const sources = program === "cpio" ? [] : program === "ditto" ? operands.slice(0, -1) : operands;
      for (const word of sources) if (does.kind(word) === "folder") does.read(word, {});
      if (isNames(does.stdin)) for (const names of does.stdin.trim().split(/\s+/)) does.read(names);
    },
    examples: {
      "find src/sub -type f | cpio -o": [
        "list src/sub",
        "run find src/sub -type f",
        "risk code",
        "read src/sub/{deep.ts}",
      ],
      "ditto src/sub b": ["risk code", "read src/sub?", "write src/sub?", "read src/sub/{deep.ts}"],
    },
  },
];
