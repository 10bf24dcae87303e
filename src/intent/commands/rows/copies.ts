// Programs that copy, move or link files.

import { isKnown, NAMES, type Sweep } from "../../effects.ts";
import { contains, locate, realPath } from "../../paths.ts";
import { sweepFiles } from "../../sweep.ts";
import type { Args, Does, Row } from "../row.ts";
import { alsoBsd, onMacos } from "./macos.ts";
import { lastName } from "./streams.ts";

/** Past this many links in a copied folder, all of it counts as one. */
const MAX_LINKS = 50;

type Transfer = { source: string; target: string };

/** Pairs each source with the path that it will have. */
function transfersOf(args: Args, does: Does): Transfer[] {
  const folder = args.values("-t").at(-1);
  const sources = folder === undefined ? args.operands.slice(0, -1) : args.operands;
  const destination = folder ?? args.operands.at(-1) ?? "";
  const isFolder = folder !== undefined || sources.length > 1 || does.kind(destination) === "folder";
  const into = (source: string) =>
    `${destination.replace(/\/$/, "")}/${args.has("--parents") ? source : lastName(source).replace(/^\.\.$/, ".")}`;
  if (args.has("-T") || !(isFolder || destination.endsWith("/"))) {
    return sources.map((source) => ({ source, target: destination }));
  }
  return sources.flatMap((source) => {
    // BSD copies what is in `folder/`, and `ln -n` replaces a link to a folder.
    const maybeOnto = args.program === "cp" ? source.endsWith("/") : args.program.endsWith("ln") && args.has("-n");
    const onto = maybeOnto || (!isFolder && does.kind(source) === "folder");
    return [{ source, target: into(source) }, ...(onto ? [{ source, target: destination }] : [])];
  });
}

function land({ source, target }: Transfer, sweep: Sweep | undefined, does: Does): void {
  const kind = does.kind(source);
  const namesFrom = sweep && kind === "folder" ? does.absolute(source) : undefined;
  does.write(target, namesFrom ? { sweep: { ...sweep, namesFrom }, makes: "folder" } : { makes: "file" });
}

/** Whoever holds a link can read and write all that it leads to. */
function link(to: string, at: string, does: Does): void {
  const reached = to[0] === "/" ? to : `${at.slice(0, at.lastIndexOf("/") + 1)}${to}`;
  does.read(reached, {});
  does.write(reached, { sweep: {} });
  does.write(at, { makes: "link" });
}

/** A link that is copied or moved as a link leads somewhere else from its new folder. */
export function carry(transfer: Transfer, sweep: Sweep | undefined, keepsLinks: boolean, does: Does): void {
  const path = keepsLinks && does.absolute(transfer.source);
  const to = path && does.host.disk.link(path);
  if (to) link(to, transfer.target, does);
  else land(transfer, sweep, does);
  if (!path || to || does.kind(path) !== "folder") return;
  // The disk does not show the new links yet, so the rest of the call must be told of them.
  const links: string[] = [];
  const root = { ...locate(does.host, path, path), written: transfer.target };
  sweepFiles(does.host, root, { only: { type: "link" } }, ({ written }) => links.push(written));
  for (const each of links.length > MAX_LINKS ? [transfer.target] : links) does.write(each, { makes: "link" });
}

function backUp(args: Args, targets: readonly Transfer[], does: Does): void {
  if (!args.has("-b", "--backup", "--suffix")) return;
  for (const { target } of targets) does.write(target + (args.values("--suffix").at(-1) ?? "~"));
}

/** `absolute`: the source is named from the working folder, as for a hard link, and not from the link's. */
function linkAll(transfers: readonly Transfer[], absolute: boolean, does: Does): void {
  for (const { source, target } of transfers) {
    if (absolute && !isKnown(source)) does.as("edit", source);
    link(absolute ? (does.absolute(source) ?? source) : source, target, does);
  }
}

/** To BSD `-r` is `-R -L`. */
const followsLinks = (args: Args, does: Does): boolean =>
  args.has("-L") || (args.program === "cp" && does.words.some((word) => /^-[a-zA-Z]*r/.test(word)) && onMacos(does));

function copy(args: Args, does: Does): void {
  const transfers = transfersOf(args, does);
  const recursive = args.has("-r", "-a") || args.unclear;
  const sweep = recursive ? (followsLinks(args, does) ? { followLinks: true } : {}) : undefined;
  backUp(args, transfers, does);
  if (args.has("-l", "-s")) linkAll(transfers, args.has("-l"), does);
  else {
    for (const transfer of transfers) {
      does.read(transfer.source, sweep);
      carry(transfer, sweep, (recursive || args.has("-P", "-d")) && !args.has("-L"), does);
    }
  }
}

function move(args: Args, does: Does): void {
  const { flavour, project } = does.host;
  const inProject = (word: string) =>
    contains(flavour, project.real, realPath(does.host, flavour.path.dirname(does.absolute(word) ?? flavour.path.sep)));
  const transfers = transfersOf(args, does);
  backUp(args, transfers, does);
  for (const transfer of transfers) {
    const { source, target } = transfer;
    const isMany = source.includes(NAMES) || ((does.bulk || does.kind(source) === "folder") && inProject(source));
    if (isMany && !inProject(target)) does.risk("removes");
    does.read(source, {});
    carry(transfer, {}, true, does);
    does.write(source, { sweep: {} });
  }
}

export const COPY_ROWS: Row[] = [
  alsoBsd({
    names: "cp gcp",
    flags: `-r|-R|--recursive -a|--archive -b --backup? -c -d -f|--force -i|--interactive -H -l|--link -L|--dereference
      -n|--no-clobber -P|--no-dereference -p --preserve? --parents --reflink? --remove-destination -s|--symbolic-link
      -T|--no-target-directory -u --update? -v|--verbose -x|--one-file-system -X`,
    // `-S` is left out: it takes no value on macOS.
    values: { text: "-t|--target-directory --suffix --no-preserve --sparse" },
    implies: { "-a": "-r -d -p" },
    effects: copy,
    examples: {
      "cp a b": ["read a", "write b"],
      "cp -t docs a b": ["read a", "read b", "write docs/a", "write docs/b"],
      "cp -r src build": ["read src/{app.js,sub/deep.ts}", "write build/src/{app.js,sub/deep.ts}"],
      "cp -S a b docs": [
        "read a",
        "read b",
        "risk unclear",
        "write docs/a",
        "write docs/b",
        "read docs?",
        "write docs?",
      ],
      "cp -l a c": ["read a", "write a", "write c"],
      "cp -r docs c && cat c/shortcut": [
        "read c/shortcut",
        "read docs/{guide.md,shortcut}",
        "run cat c/shortcut",
        "unknown path",
        "write c/shortcut",
        "write c/{guide.md,shortcut}",
      ],
    },
  }),
  alsoBsd({
    names: "mv gmv",
    flags: `-b --backup? -f|--force -i|--interactive -n|--no-clobber -T|--no-target-directory -u --update? -v|--verbose`,
    values: { text: "-t|--target-directory -S|--suffix" },
    effects: move,
    examples: {
      "mv a docs": ["read a", "write a", "write docs/a"],
      "mv src lib": [
        "read src/{app.js,sub/deep.ts}",
        "write lib/{app.js,sub/deep.ts}",
        "write src/{app.js,sub/deep.ts}",
      ],
      "mv src /tmp/src": [
        "read src/{app.js,sub/deep.ts}",
        "risk removes",
        "write /tmp/src/{app.js,sub/deep.ts}",
        "write src/{app.js,sub/deep.ts}",
      ],
    },
  }),
  alsoBsd({
    names: "ln link gln",
    flags: `-s|--symbolic -f|--force -n|-h|--no-dereference -i|--interactive -r|--relative -v|--verbose -L -P -b --backup?
      -T|--no-target-directory`,
    values: { text: "-t|--target-directory -S|--suffix" },
    effects(args, does) {
      const lone = args.operands.length === 1 && !args.has("-t");
      const transfers = transfersOf(lone ? { ...args, operands: [...args.operands, "."] } : args, does);
      backUp(args, transfers, does);
      linkAll(transfers, args.has("-r") || !args.has("-s"), does);
    },
    examples: {
      "ln -s ../a docs/c": ["read a", "write a", "write docs/c"],
      "ln a docs": ["read a", "write a", "write docs/a"],
      "ln -s src/sub": ["read src/sub/{deep.ts}", "write src/sub/{deep.ts}", "write sub"],
    },
  }),
  alsoBsd(
    {
      names: "install ginstall",
      flags:
        "-c -C|--compare -d|--directory -D -p|--preserve-timestamps -s|--strip -T|--no-target-directory -v|--verbose",
      values: { text: "-t|--target-directory -m|--mode -o|--owner -g|--group", program: "--strip-program" },
      effects(args, does) {
        if (args.has("-d")) for (const folder of args.operands) does.write(folder, { makes: "folder" });
        for (const transfer of args.has("-d") ? [] : transfersOf(args, does)) {
          does.read(transfer.source);
          land(transfer, undefined, does);
        }
      },
      examples: {
        "install -m 755 a docs": ["read a", "write docs/a"],
        "install -d c d": ["write c", "write d"],
        "install --strip a b": ["read a", "write b"],
      },
    },
    "-D -T",
  ),
];
