// `--help` after a subcommand, for tools that print it before they look at the project.

import { remembered } from "../../memo.ts";
import type { Args, Usage } from "../row.ts";

/** Each listed subcommand only prints its help for `--help`. One that is not listed may be a plugin. */
export const withHelp = remembered(
  (usage: Usage): Usage => ({
    harmlessAlone: "--help",
    ...usage,
    subcommands:
      usage.subcommands &&
      Object.fromEntries(Object.entries(usage.subcommands).map(([names, inner]) => [names, withHelp(inner)])),
  }),
);

/** For a usage whose verb is an operand. It must list `--help` as a flag and add its risks itself. */
export const asksForHelp = ({ options, unclear, has, values }: Args): boolean =>
  options.length === 1 && has("--help") && values("--help").length === 0 && !unclear;
