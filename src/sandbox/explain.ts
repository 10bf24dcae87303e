// Tells the model what the sandbox stopped. The system reports no refused read, so the command's own errors say.

import { basename } from "node:path";
import { visible } from "../policy/wording.ts";
import { within } from "./folders.ts";
import type { Barred, Profile } from "./profile.ts";

const READ_ONLY = /read-only file system|EROFS/i;
const REFUSED = /read-only file system|permission denied|resource busy|not permitted|E(ROFS|ACCES|BUSY|PERM)/i;
const MISSING = /no such file|ENOENT/i;
const OFFLINE =
  /connection refused|(failed to|couldn't) connect|resolve host|name resolution|network is unreachable|ECONNREFUSED|EAI_AGAIN|ENETUNREACH/i;
const SOCKET = /(socket|\.sock|listen|connect).*(not permitted|EPERM)|(not permitted|EPERM).*(socket|\.sock)/i;
export const MAX_NAMED = 8;
const MAX_LINE = 1000;

/** One line for each limit that the output shows signs of. */
export function limitsMet(output: string, failed: boolean, { hidden, readOnly, writable }: Profile): string[] {
  const lines = output.split("\n").map((line) => line.slice(0, MAX_LINE));
  // git takes a hidden file for a changed one, and advises a commit or a stash that cannot help.
  const clashes = output.includes("would be overwritten by");
  const refused = lines.filter((line) => REFUSED.test(line) || (clashes && line.startsWith("\t")));
  const missing = lines.filter((line) => MISSING.test(line));
  const covers = (root: string) => (entry: Barred) => within([entry.path], root);
  const coversRoot = (entry: Barred) =>
    refused.some((line) => READ_ONLY.test(line)) && writable.some((root) => covers(root)(entry));
  const unread = hidden.filter((entry) => refused.some(names(entry)) || missing.some(names(entry, "/")));
  const unwritten = readOnly.filter(
    (entry) => (refused.some(names(entry)) || coversRoot(entry)) && !unread.some(({ path }) => path === entry.path),
  );
  const elsewhere = refused.some((line) => READ_ONLY.test(line) && !unwritten.some((entry) => names(entry)(line)));
  return [
    ...unread.slice(0, MAX_NAMED).map(({ path, why }) => `${path} cannot be read: ${why}.`),
    ...unwritten.slice(0, MAX_NAMED).map(({ path, why }) => `${path} cannot be changed: ${why}.`),
    elsewhere && `Only these can be written: ${writable.filter((root) => !readOnly.some(covers(root))).join(", ")}.`,
    refused.some((line) => SOCKET.test(line)) && "Unix sockets cannot be used.",
    failed &&
      OFFLINE.test(output) &&
      "Only programs that obey HTTP_PROXY reach the network, and localhost is this command's own. For a server outside the sandbox, set no_proxy= NO_PROXY= for the client.",
  ].flatMap((line) => (line ? visible(line) : []));
}

/** Errors name files from any folder, so the last name has to do. In git's folder it is too common a word alone. */
function names({ path }: Barred, after = ""): (line: string) => boolean {
  const name = (/\.git\/[^/]+$/.exec(path)?.[0] ?? basename(path)) + after;
  return (line) => {
    const at = line.indexOf(name);
    return at >= 0 && !/[\w.-]/.test((line[at - 1] ?? "") + (after ? "" : (line[at + name.length] ?? "")));
  };
}
