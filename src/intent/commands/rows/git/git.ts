// git and its global options. The subcommands are in the files beside this one.

import type { Args, Does, Row } from "../../row.ts";
import { HISTORY } from "./history.ts";
import { QUERIES } from "./queries.ts";
import { REFS } from "./refs.ts";
import { findRepository } from "./repository.ts";
import { TRANSFER } from "./transfer.ts";
import { WORKTREE } from "./worktree.ts";

// The harmless settings are listed, because a great many name a program or a file to obey.
const HARMLESS_KEY =
  /^((color|advice|column|i18n|status)\.[\w.]+|core\.(quotepath|abbrev|autocrlf|safecrlf|filemode|whitespace|longpaths)|user\.(name|email)|diff\.(noprefix|mnemonicprefix|renames|renamelimit|algorithm|context|colormoved)|log\.(date|decorate|follow|showsignature)|grep\.(linenumber|patterntype)|init\.defaultbranch|(commit|tag)\.gpgsign|pull\.(rebase|ff)|merge\.(ff|conflictstyle)|rebase\.auto(stash|squash)|gc\.auto)(=|$)/i;
const IDLE_HELPER =
  /^(core\.(pager|editor)|sequence\.editor|pager\.[\w-]+)=(|cat|true|false|:)$|^core\.fsmonitor=false$/i;

function globalOptions(args: Args, does: Does): void {
  const settings = [
    ...args.values("-c").filter((setting) => !IDLE_HELPER.test(setting)),
    ...args.values("--config-env"),
  ];
  if (settings.some((setting) => !HARMLESS_KEY.test(setting)) || args.values("--exec-path").some(Boolean)) {
    does.unknown("command", "a setting on git's command line can start any program");
  }
  // Its value comes from a variable, and an error message would print it.
  if (args.has("--config-env")) does.risk("secret");
  if (args.has("--icase-pathspecs", "--work-tree")) does.unknown("path", "git is told to look for its files elsewhere");
  if (args.subcommands.length > 0 && findRepository(does).doubtful) does.risk("code");
}

export const GIT: Row = {
  names: "git",
  flags: `-p|--paginate -P|--no-pager --no-optional-locks --no-replace-objects --no-lazy-fetch --no-advice --exec-path?
    --icase-pathspecs -v|--version -h|--help --html-path --man-path --info-path`,
  values: { folder: "-C", text: "-c --config-env --namespace", list: "--git-dir --work-tree" },
  riskyWith: { code: "--git-dir --work-tree --bare" },
  noAbbreviations: true,
  subcommands: { ...HISTORY, ...QUERIES, ...REFS, ...WORKTREE, ...TRANSFER },
  effects: globalOptions,
  examples: {},
};
