// Remote shells, file transfer and network probes.

import { isKnown, type NameTest, type Sweep, UNKNOWN } from "../../effects.ts";
import { parseOptions } from "../options.ts";
import type { Args, Does, Row } from "../row.ts";
import { carry } from "./copies.ts";
import { group, publishes, usesNetwork } from "./tooling.ts";

/** Some of ssh's settings start a program on this machine. */
function sshSettings(does: Does, settings: readonly string[]): void {
  for (const setting of settings) {
    const [, name = "", value = ""] = /^\s*(\w*)[\s=]*(.*)/s.exec(setting) ?? [];
    if (/^(Proxy|Local|KnownHosts)Command$/i.test(name)) does.as("shell", value);
    else if (/^IdentityFile$/i.test(name)) does.read(value.replace(/^(~|%d)(?=\/)/, does.host.home.absolute));
    else if (!name || /Provider$|^XAuthLocation$/i.test(name))
      does.unknown("command", "an ssh setting can start a program");
  }
}

// What the other machine does cannot be seen, and its paths are not ours, so the remote command is only text.
const SSH = publishes({
  flags: "-4 -6 -A -a -C -f -G -g -K -k -M -N -n -q -s -T -t -v -X -x -Y -y",
  values: { text: "-B -b -c -D -e -J -L -l -m -O -o -P -p -Q -R -S -W -w", read: "-F -i -I", write: "-E" },
  harmlessAlone: "-V",
  stopAtOperand: true,
  effects(args, does) {
    const [host, ...rest] = args.operands;
    // Options may follow the host too.
    const later = parseOptions(rest, SSH).options;
    for (const { spec, value } of later) if (spec?.role && value) does.as(spec.role, value);
    sshSettings(does, [
      ...args.values("-o"),
      ...later.flatMap(({ names, value = "" }) => (names[0] === "-o" ? value : [])),
    ]);
    does.grant(host === undefined || args.has("-F") ? "exact" : [host]);
  },
});

const hostOf = (word: string): string | undefined => /^(?:(?:rsync|scp):\/\/[^/]+|[^/:]{2,}:)/.exec(word)?.[0];

/** Copies the other operands to the last. Any of them may be on another machine. */
function copy(args: Args, does: Does, sweep: Sweep | undefined): void {
  const { operands } = args;
  const hosts = operands.flatMap((word) => hostOf(word) ?? []);
  const sources = operands.slice(0, Math.max(1, operands.length - 1));
  const [target] = operands.slice(sources.length);
  if (hosts.length > 0 || !operands.every(isKnown)) does.risk("network");
  does.grant(hosts.length > 0 ? [...new Set(hosts)] : "exact");
  for (const source of sources.filter((word) => !hostOf(word))) does.read(source, sweep);
  if (target === undefined) return;
  if (hostOf(target)) does.risk("publishes");
  else for (const source of sources) receive(args, does, source, target, sweep);
}

/** Whether the source goes into the target under its own name, rather than onto it. */
function landsInside(args: Args, does: Does, source: string, target: string): boolean {
  if (args.program === "rsync") {
    // With a final slash rsync copies what is in a folder. Without, it makes the target and puts the folder in it.
    if (/(^|\/)\.?$/.test(source)) return false;
    if (does.kind(source) === "folder") return true;
  }
  return does.kind(target) === "folder" || target.endsWith("/") || args.operands.length > 2;
}

function receive(args: Args, does: Does, source: string, target: string, sweep: Sweep | undefined): void {
  const remote = hostOf(source);
  const name = source.slice(remote?.length).split("/").findLast(Boolean) ?? "";
  const pathFor = (entry: string) => (landsInside(args, does, source, target) ? `${target}/${entry}` : target);
  if (remote) {
    if (sweep) does.risk("unpacks");
    does.write(pathFor(name.replace(/[*?[{].*/s, UNKNOWN)));
    return;
  }
  carry({ source, target: pathFor(name) }, sweep, args.has("-a", "--links") && !args.has("-L"), does);
}

/** The excludes that are plain names. An include may take any of them back. */
function rsyncSweep(args: Args): Sweep {
  const followLinks = args.has("-L", "-k");
  const patterns = args.has("--include", "-f", "--include-from") ? [] : args.values("--exclude");
  const named = (pattern: RegExp): NameTest => ({
    any: patterns.flatMap((exclude) => pattern.exec(exclude)?.[1] ?? []).map((name) => ({ name })),
  });
  return { followLinks, prune: named(/^([^/]+)\/?$/), only: { not: named(/^([^/]+)$/) } };
}

const RSYNC_DELETES =
  "--delete|--del --delete-before --delete-during --delete-delay --delete-after --delete-excluded --remove-source-files";

function rsync(args: Args, does: Does): void {
  copy(args, does, args.has("-a", "-r", "-d", "--files-from") ? rsyncSweep(args) : undefined);
  if (args.has("--files-from")) does.unknown("path", "rsync reads the names of files from a list");
  if (!args.has(...RSYNC_DELETES.split(/[ |]/))) return;
  const target = args.operands.at(-1) ?? "";
  does.risk(hostOf(target) ? "overwrites" : "removes");
  const emptied = args.has("--remove-source-files") ? args.operands : [target];
  for (const folder of emptied) if (!hostOf(folder)) does.write(folder, { sweep: {} });
}

export const NETWORK: Row[] = [
  {
    names: "ssh autossh mosh",
    ...SSH,
    examples: {
      "ssh -p 22 build cat /etc/hosts": ["risk network", "risk publishes", "grant ssh build *"],
      "ssh build -o 'ProxyCommand rm a'": ["risk network", "risk publishes", "run rm a", "write a"],
    },
  },
  {
    names: "scp",
    ...usesNetwork({
      flags: "-3 -4 -6 -A -B -C -O -p -q -R -r -T -v",
      values: { text: "-c -J -l -o -P -X", read: "-F -i", program: "-S -D" },
      effects(args, does) {
        sshSettings(does, args.values("-o"));
        copy(args, does, args.has("-r") ? { followLinks: true } : undefined);
      },
    }),
    examples: {
      "scp .env build:/tmp": ["risk network", "risk publishes", "read .env", "grant scp build: *"],
      "scp build:/etc/hosts docs": ["risk network", "write docs/hosts"],
    },
  },
  {
    names: "sftp",
    ...publishes({
      flags: "-4 -6 -A -a -C -f -N -p -q -r -v",
      values: { text: "-B -c -J -l -o -P -R -s -X", read: "-F -i -b", program: "-S -D" },
      operands: ["text", "write"],
      effects(args, does) {
        sshSettings(does, args.values("-o"));
        does.unknown("path", "sftp takes its commands from its input");
        does.grant("exact");
      },
    }),
    examples: { "sftp -b notes.txt build": ["risk network", "risk publishes", "read notes.txt", "unknown path"] },
  },
  {
    names: "rsync",
    flags: `-a|--archive -r|--recursive -d|--dirs -v|--verbose -q|--quiet -z|--compress -h|--human-readable -P --progress
      --partial --stats -n|--dry-run -c|--checksum -u|--update -t|--times -p|--perms -o|--owner -g|--group -l|--links
      -L|--copy-links -k|--copy-dirlinks -H|--hard-links -A|--acls -X|--xattrs -S|--sparse -W|--whole-file -D -E -O
      -x|--one-file-system -i|--itemize-changes -m|--prune-empty-dirs -I|--ignore-times --size-only --existing
      --ignore-existing --no-perms --no-owner --no-group --no-times --mkpath --safe-links ${RSYNC_DELETES}`,
    values: {
      text: "--exclude --include -f|--filter --info --bwlimit --timeout --port --max-size --min-size --chmod --rsync-path",
      read: "--exclude-from --include-from --files-from --password-file",
      write: "--log-file",
      shell: "-e|--rsh",
    },
    // A filter can merge rules from any file, and errors print its lines.
    riskyWith: { unclear: "-f" },
    harmlessAlone: "-V|--version --help",
    noAbbreviations: true,
    effects: rsync,
    examples: {
      "rsync -a --exclude sub src/ out": ["read src/{app.js}", "write out/{app.js}"],
      "rsync -a src out": ["read src/{app.js,sub/deep.ts}", "write out/src/{app.js,sub/deep.ts}"],
      "rsync -az --delete src/ build:src": [
        "risk network",
        "risk publishes",
        "risk overwrites",
        "read src/{app.js,sub/deep.ts}",
      ],
      "rsync -a docs/shortcut src/sub": [
        "read docs/shortcut",
        "read src/.env",
        "write src/.env",
        "write src/sub/shortcut",
      ],
    },
  },
  {
    names: "nc ncat netcat telnet",
    ...usesNetwork({
      flags: "-4 -6 -k -l -n -N -u -v -z",
      values: { text: "-p -s -w -i -q -x -X", shell: "-e|--exec -c|--sh-exec", write: "-o|--output" },
      effects(args, does) {
        if (!args.has("-z")) does.risk("publishes");
        if (args.has("-U")) for (const socket of args.operands) does.as("edit", socket);
        does.grant(args.operands.length > 0 ? args.operands : "exact");
      },
    }),
    examples: {
      "nc -z localhost 80": ["risk network"],
      'nc -c "rm a" example.com 80': ["risk network", "risk publishes", "run rm a", "write a"],
    },
  },
  {
    names: "ping ping6 traceroute tracepath mtr",
    ...group(usesNetwork({ values: { text: "-c -i -W -w -t -s -m -I" }, operands: "text" })),
    examples: { "ping -c 1 example.com": ["risk network", "grant ping example.com *"] },
  },
  {
    names: "dig host nslookup whois",
    ...usesNetwork({ values: { read: "-f -k" }, operands: "text" }),
    examples: { "dig -f .env": ["risk network", "read .env"] },
  },
];
