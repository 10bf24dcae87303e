// From the path that a model writes to the file that a tool opens.
import { fileURLToPath } from "node:url";
import type { FilePath } from "../effects.ts";
import type { Host } from "../host.ts";
import { locate } from "../paths.ts";

/** How a tool finds its file. `existing`: Pi's read, edit and searches. `new`: Pi's write. `any`: another's tool. */
export type Lookup = "existing" | "new" | "any";

/** The files that a tool may open for a path. Hosts differ on a leading `@`, so that gives both readings. */
export function openedFiles(host: Host, base: string, written: string, lookup: Lookup = "existing"): FilePath[] {
  const files = readings(host, base, written, lookup);
  return written.startsWith("@") ? [...files, ...readings(host, base, written.slice(1), lookup)] : files;
}

function readings(host: Host, base: string, written: string, lookup: Lookup): FilePath[] {
  // Pi applies `..` to the text, before any link is followed.
  const open = (spelling: string): FilePath => {
    const absolute = host.flavour.path.resolve(base, host.flavour.native(expand(host, spelling)));
    return { ...locate(host, base, absolute), written: spelling };
  };
  const given = open(written);
  if (lookup === "new") return [given];
  const found = RESPELLABLE.test(written) ? firstExisting(host, written, open) : undefined;
  if (lookup === "existing") return [found ?? given];
  // Another's tool may do as Pi does, or hand the path to the system as it is.
  const raw = written.includes("..") ? { ...locate(host, base, expand(host, written)), written } : given;
  return [...new Map([raw, found ?? given, given].map((file) => [file.real, file])).values()];
}

function expand({ flavour, home }: Host, spelling: string): string {
  if (spelling.startsWith("~") && (flavour.windows ? /^~([\\/]|$)/ : /^~(\/|$)/).test(spelling))
    return home.absolute + spelling.slice(1);
  // To Pi, `/c/a` is on drive C, but `/c/a\b` is in a folder named `c`.
  if (flavour.windows && spelling.startsWith("/") && spelling.includes("\\")) return `\\${spelling.slice(1)}`;
  if (!spelling.startsWith("file://")) return spelling;
  try {
    return fileURLToPath(spelling, { windows: flavour.windows });
  } catch {
    return spelling; // Pi rejects the same URLs, so nothing is opened.
  }
}

const RESPELLABLE = /[^ -~]|'| [AP]M\.|^file:/i;

/** Pi retries a missing name in the spellings that macOS gives it, then again with plain spaces. */
function firstExisting(host: Host, written: string, open: (spelling: string) => FilePath): FilePath | undefined {
  const text = written.startsWith("file://") ? expand(host, written) : written;
  const spellings = [text, text.replace(/[\u00A0\u2000-\u200A\u202F\u205F\u3000]/g, " ")].flatMap((spelling) => {
    const decomposed = spelling.normalize("NFD");
    const curly = [spelling, decomposed].map((form) => form.replaceAll("'", "\u2019"));
    return [spelling, spelling.replace(/ ([AP]M\.)/gi, "\u202F$1"), decomposed, ...curly];
  });
  return [...new Set(spellings)].map(open).find((file) => host.disk.kind(file.absolute));
}
