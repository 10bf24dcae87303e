// Commands that install either what the project declares or the packages that they are given.

import type { Args, Does, Usage } from "../row.ts";
import { installs } from "./tooling.ts";

const IN_PROJECT = /^\.($|[/[])/;

/** Approving what a manifest or a lockfile lists does not approve a package by name. `own` begins the grant. */
export function grantInstall(
  { operands, values, unclear }: Pick<Args, "operands" | "values" | "unclear">,
  does: Does,
  own: readonly string[] = [],
): void {
  const remoteLists = values("--requirement").filter((file) => /:\/\/|^\/dev\/|\0/.test(file));
  const sources = [...operands, ...values("--editable"), ...values("--git"), ...remoteLists];
  const named = sources.filter((source) => !IN_PROJECT.test(source));
  // The word after an option that the row does not know may be that option's value.
  const doubtful = new Set(unclear ? does.words.filter((_, at) => does.words[at - 1]?.startsWith("-")) : []);
  if (named.length === 0) does.grant([...own, "(declared packages)"]);
  else does.grant(named.every((source) => doubtful.has(source)) ? "exact" : own);
}

export const installsEither = (usage?: Usage): Usage =>
  installs({ operands: "guess", effects: (args, does) => grantInstall(args, does), ...usage });

export const installsTools = installsEither({ risks: ["code", "network", "system"] });

export const SYSTEM_WIDE = { system: "--user --system --break-system-packages" };

export const PIP_INSTALL = installsEither({
  flags: "-U|--upgrade -q|--quiet -v --pre --no-deps --no-cache-dir --force-reinstall",
  values: {
    read: "-r|--requirement|--requirements -c|--constraint",
    write: "-t|--target -d|--dest",
    guess: "-e|--editable",
    text: "-i|--index-url --extra-index-url -p|--python",
  },
  riskyWith: SYSTEM_WIDE,
});
