// Programs that make, change or remove files.

import { isKnown, PLAIN, UNKNOWN } from "../../effects.ts";
import { patchedFiles } from "../../tools/patch.ts";
import type { Args, Does, Row } from "../row.ts";
import { applyDiffs } from "./diffs.ts";
import { alsoBsd } from "./macos.ts";
import { isNames, isReadable } from "./streams.ts";

function remove(args: Args, does: Does, recursive: boolean): void {
  if (recursive) does.risk("removes");
  for (const path of args.operands) does.write(path, recursive ? { sweep: {} } : {});
}

function changeAttributes(args: Args, does: Does): void {
  // chmod's `-x` is a mode and not an option.
  const modeIsGiven = args.has("--reference", "-r", "-w", "-x", "-X", "-s", "-t");
  const sweep = args.has("-R") ? { followLinks: args.has("-L") } : undefined;
  const [written = "", mode] = /^0*([0-7]{3})$/.exec(args.operands[0] ?? "") ?? [];
  if (mode) does.alias(written, [mode, `0${mode}`]);
  for (const path of args.operands.slice(modeIsGiven ? 0 : 1)) does.write(path, { sweep });
}

function dd({ operands }: Args, does: Does): void {
  for (const operand of operands) {
    const [name = "", value = ""] = operand.split(/=(.*)/s);
    // bash expands a tilde after the `=` of any word that looks like an assignment.
    const path = value.replace(/^~(?=\/)/, () => does.host.home.absolute);
    if (name === "if") does.read(path);
    else if (name === "of") does.write(path);
    else if (!isKnown(name)) does.as("edit", UNKNOWN);
  }
}

const tempFolder = (args: Args, does: Does): string =>
  args.values("-p").at(-1) || args.values("--tmpdir").at(-1) || does.host.temp[0]?.absolute || UNKNOWN;

function mktemp(args: Args, does: Does): void {
  const [template = "tmp", ...more] = args.operands;
  // BSD takes any number of templates.
  for (const other of more) does.write(other.replace(/X+$/, PLAIN));
  // Where the template has no run of X, BSD adds one.
  const pattern = template.includes("XXX") ? template : `${template}.XXX`;
  const name = pattern.replace(/X{3,}/g, PLAIN) + args.values("--suffix").join("");
  const inTemp = args.operands.length === 0 || args.has("-t", "--tmpdir", "-p");
  const path = inTemp ? `${tempFolder(args, does)}/${name}` : name;
  // In a folder that is not there it fails, and prints nothing.
  const succeeds = does.kind(does.host.flavour.path.dirname(path)) === "folder";
  does.write(path, { makes: args.has("-d") ? "folder" : "file" });
  if (succeeds) does.prints(`${path}\n`);
}

function patch(args: Args, does: Does): void {
  const [original, patchFile] = args.operands;
  if (patchFile !== undefined) does.read(patchFile);
  if (original !== undefined) does.read(original);
  if (args.has("--dry-run")) return;
  // An ed script in a patch is handed to `ed`, and a patch can make links.
  does.risk("unpacks");
  if (original === undefined) applyDiffs(args.values("-i"), args.values("-p").at(-1), does);
  else does.write(original);
}

export const FILE_ROWS: Row[] = [
  {
    names: "rm grm",
    flags: `-r|-R|--recursive -f|--force -i -I --interactive? -d|--dir -v|--verbose -P -x --one-file-system
      --preserve-root? --no-preserve-root`,
    removes: true,
    effects: (args, does) => remove(args, does, args.has("-r")),
    examples: {
      "rm -f a b": ["write a", "write b"],
      "rm -fr src": ["risk removes", "write src/{app.js,sub/deep.ts}"],
      "rm -- -r": ["write -r"],
    },
  },
  {
    names: "trash trash-put",
    flags: "-r|-R -f|--force -v|--verbose -F",
    removes: true,
    effects(args, does) {
      const hasFolder = args.operands.some((path) => does.kind(path) === "folder");
      remove(args, does, hasFolder);
    },
    examples: { "trash a": ["write a"], "trash src": ["risk removes", "write src/{app.js,sub/deep.ts}"] },
  },
  {
    names: "unlink gunlink",
    removes: true,
    operands: "write",
    examples: { "unlink a": ["write a"], "unlink -- -a": ["write -a"] },
  },
  {
    names: "rmdir grmdir",
    flags: "-p|--parents -v|--verbose --ignore-fail-on-non-empty",
    operands: "write",
    examples: { "rmdir docs": ["write docs"], "rmdir -p c/d": ["write c/d"] },
  },
  {
    names: "shred gshred",
    flags: "-f|--force -u --remove? -v|--verbose -x|--exact -z|--zero",
    values: { text: "-n|--iterations -s|--size", read: "--random-source" },
    removes: true,
    operands: "write",
    examples: { "shred -u a": ["write a"], "shred --random-source=b a": ["read b", "write a"] },
  },
  alsoBsd({
    names: "truncate gtruncate",
    flags: "-c|--no-create -o|--io-blocks",
    values: { text: "-s|--size", list: "-r|--reference" },
    removes: true,
    operands: "write",
    examples: { "truncate -s 0 a": ["write a"], "truncate -r b a": ["list b", "write a"] },
  }),
  alsoBsd({
    names: "mkdir",
    flags: "-p|--parents -v|--verbose",
    values: { text: "-m|--mode" },
    effects({ operands }, does) {
      for (const folder of operands) does.write(folder, { makes: "folder" });
    },
    examples: {
      "mkdir -p c/d": ["write c/d"],
      "mkdir -m 700 c && cp a c": ["read a", "run cp a c", "write c", "write c/a"],
    },
  }),
  alsoBsd({
    names: "touch mkfifo",
    flags: "-a -c|--no-create -f -h|--no-dereference -m",
    values: { text: "-d|--date -t --time", list: "-r|--reference" },
    operands: "write",
    examples: { "touch c d": ["write c", "write d"], "touch -r a c": ["list a", "write c"] },
  }),
  {
    names: "mktemp",
    flags: "-d|--directory -u|--dry-run -q|--quiet -t --tmpdir?",
    values: { text: "-p --suffix" },
    effects: mktemp,
    examples: {
      'cat "$(mktemp)"': ["read /tmp/tmp.…", "run cat /tmp/tmp.…", "write /tmp/tmp.…"],
      "mktemp c.XXX /outside/d": ["write c.…", "write /outside/d"],
      "mktemp -d docs/c.XXXX": ["write docs/c.…"],
    },
  },
  alsoBsd({
    names: "chmod chown chgrp gchmod gchown gchgrp",
    flags: "-R|--recursive -c|--changes -f|--silent|--quiet -v|--verbose -h -H -L -P -r -w -x -X -s -t",
    values: { list: "--reference" },
    effects: changeAttributes,
    examples: {
      "chmod +x a": ["write a"],
      "chmod -x a": ["write a"],
      "chown -R me src": ["write src/{app.js,sub/deep.ts}"],
    },
  }),
  {
    names: "dd gdd",
    effects: dd,
    examples: { "dd if=a of=b bs=1k": ["read a", "write b"], 'dd "$(cat a)"': ["read a", "run cat a", "unknown path"] },
  },
  {
    names: "split",
    flags: "-NUM -d --numeric-suffixes? -x -e|--elide-empty-files -u --verbose",
    values: {
      text: "-a|--suffix-length -b|--bytes -C|--line-bytes -l|--lines -n|--number -t|--separator --additional-suffix",
      shell: "--filter",
    },
    effects(args, does) {
      const [input = "-", prefix = "x"] = args.operands;
      does.as("read", input);
      does.write(prefix + PLAIN + (args.values("--additional-suffix").at(-1) ?? ""));
      // The letters that it adds could complete a name such as `.git`.
      if (/(^|\/)\.[^/]*$|\.$/.test(prefix)) does.unknown("path", "split completes a hidden name or an extension");
    },
    examples: {
      "split -l 9 a part-": ["read a", "write part-…"],
      "split --filter='rm b' a": ["read a", "run rm b", "write b", "write x…"],
    },
  },
  {
    names: "patch",
    flags: `-b|--backup -E -f|--force -l|--ignore-whitespace -N|--forward -R|--reverse -s|--silent|--quiet -t|--batch
      -u|--unified --dry-run|--check --verbose --binary --no-backup-if-mismatch`,
    values: {
      text: "-p|--strip -F|--fuzz",
      read: "-i|--input",
      write: "-o|--output -r|--reject-file",
      folder: "-d|--directory",
    },
    effects: patch,
    examples: {
      "patch a b": ["read a", "read b", "risk unpacks", "write a"],
      "patch -p1 -i b": ["read b", "risk unpacks", "unknown path"],
      "patch -p1 <<'END'\n--- old/a\n+++ new/c\nEND": ["read a", "read c", "risk unpacks", "write a", "write c"],
      "patch --dry-run -i b": ["read b"],
    },
  },
  {
    names: "apply_patch applypatch",
    raw: true,
    effects({ operands: [given] }, does) {
      const text = given ?? does.stdin;
      const files = isReadable(text) ? patchedFiles(text) : undefined;
      if (given !== undefined) does.as("prose", given);
      if (!files) does.unknown("path", "the patch cannot be read", "write");
      for (const file of files ?? []) does.as("edit", file);
    },
    examples: {
      "apply_patch <<'END'\n*** Begin Patch\n*** Delete File: a\n*** End Patch\nEND": ["read a", "write a"],
      "cat a | apply_patch": ["read a", "run cat a", "unknown path"],
    },
  },
  {
    names: "sd",
    flags: "-p|--preview -F|-s|--fixed-strings",
    values: { text: "-f|--flags -n|--max-replacements" },
    effects(args, does) {
      for (const file of args.operands.slice(2)) does.as(args.has("-p") ? "read" : "edit", file);
    },
    examples: { "sd /x /y a": ["read a", "write a"], "sd -p x y a": ["read a"] },
  },
  {
    names: "sad",
    flags: "-0|--read0 -k|--commit -e|--exact",
    values: { text: "-f|--flags -u|--unified" },
    effects(args, does) {
      const files = isKnown(does.stdin) || isNames(does.stdin) ? does.stdin.split("\n").filter(Boolean) : [UNKNOWN];
      for (const file of files) {
        does.read(file);
        if (args.has("-k")) does.write(file, { option: "-k" });
      }
    },
    examples: {
      "echo a | sad x y": ["read a", "run echo a"],
      "echo a | sad -k x y": ["read a", "run echo a", "write a"],
      "cat a | sad x y": ["read a", "run cat a", "unknown path"],
    },
  },
  {
    names: "dos2unix unix2dos",
    flags: "-k|--keepdate -q|--quiet -f|--force",
    operands: "edit",
    examples: { "dos2unix a": ["read a", "write a"], "unix2dos -k a": ["read a", "write a"] },
  },
];
