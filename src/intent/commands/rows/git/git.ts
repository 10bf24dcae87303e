// git and its global options. The subcommands are in the files beside this one.

import type { Args, Does, Row } from "../../row.ts";
import { HISTORY } from "./history.ts";
import { QUERIES } from "./queries.ts";
import { REFS } from "./refs.ts";
import { findRepository } from "./repository.ts";
import { followAlias, followVariables } from "./settings.ts";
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
}

export const GIT: Row = {
  names: "git",
  flags: `-p|--paginate -P|--no-pager --no-optional-locks --no-replace-objects --no-lazy-fetch --no-advice --exec-path?
    --icase-pathspecs -v|--version -h|--help --html-path --man-path --info-path`,
  values: { folder: "-C", text: "-c --config-env --namespace", list: "--git-dir --work-tree" },
  riskyWith: { code: "--git-dir --work-tree --bare" },
  noAbbreviations: true,
  subcommands: { ...HISTORY, ...QUERIES, ...REFS, ...WORKTREE, ...TRANSFER },
  unlisted: followAlias,
  effects(args, does) {
    followVariables(does);
    if (args.options.length > 0) globalOptions(args, does);
    if (args.subcommands.length > 0 && findRepository(does).doubtful) does.risk("code");
  },
  examples: {
    "git status -sb": [],
    "git -C src -c color.ui=false --no-pager log --oneline -5": ["list src"],
    "git -c alias.up=push up": ["unknown command", "risk code"],
    "git -c diff.external=x diff": ["unknown command"],
    "git --git-dir=/outside log": ["list /outside", "risk code"],
    "git log --grep /api -S .env main..HEAD": [],
    "git log -- .env": ["list .env"],
    "git log -p .env": ["read .env"],
    "git log -L 1,2:.env": ["read .env"],
    "git log --frobnicate": ["risk unclear"],
    "git diff main -- '*.md' ':!docs'": ["read ./{README.md}"],
    "git diff $(git merge-base main HEAD)": [],
    "git diff --output=out --ext-diff": ["write out", "risk code"],
    "git diff --no-index src /outside": ["read src/{app.js,sub/deep.ts}", "read /outside/{data.txt}"],
    "git diff notes.txt /outside/data.txt": ["read notes.txt", "read /outside/data.txt"],
    "git -C src show HEAD~1:.env :./app.js": ["list src", "read .env", "read src/app.js"],
    "git show 'main@{10:00}'": [],
    "git cat-file -p :0:.env": ["read .env"],
    "git blame -L 1,5 HEAD notes.txt": ["read notes.txt"],
    "git grep -n .env -- src ':!*.ts'": ["read src/{app.js}"],
    "git grep -Oless x notes.txt": ["read notes.txt", "run less", "risk code"],
    "git ls-files src | xargs cat": ["list src", "read src/{app.js,sub/deep.ts}", "run cat … …"],
    'cat "$(git rev-parse --show-toplevel)/notes.txt"': ["read notes.txt", "run cat /project/notes.txt"],
    "git add -A": [
      "read ./{.env,.gitignore,README.md,docs/guide.md,docs/shortcut,notes.txt,run.sh,src/app.js,src/sub/deep.ts}",
    ],
    "git add -u": [],
    "git add '*/../.env'": ["read .env"],
    "git -C src add ':(icase)../.ENV'": ["list src", "read ./{.env}"],
    "git add '.*' ':!.gitignore' ':!.env/' ':/!./.env'": ["read ./{.env}"],
    "git add -f build": ["read build/{old.tmp}"],
    "git restore --staged notes.txt": ["list notes.txt"],
    "git restore notes.txt": ["write notes.txt", "risk discards"],
    "git reset HEAD notes.txt": ["list notes.txt"],
    "git reset :/fix": ["risk code"],
    "git reset --har": ["risk discards", "grant git reset --har"],
    "git rm --cached .env": ["list .env"],
    "git rm -r src": ["write src/{app.js,sub/deep.ts}", "risk removes"],
    "git mv notes.txt docs": ["read notes.txt", "write notes.txt", "write docs/notes.txt"],
    "git commit -am 'Ignore .env'": ["risk code", "grant git commit *"],
    "git checkout -b src main": ["risk code"],
    "git checkout main -- notes.txt": ["write notes.txt", "risk code", "risk discards"],
    "git clean -fdx build": ["write build/{old.tmp}", "risk discards"],
    "git clean -nd": [],
    "git branch -avv --contains HEAD": [],
    "git branch -v topic": ["risk code"],
    "git branch -D topic": ["risk discards"],
    "git tag -l 'v*'": [],
    "git tag -d v1": ["risk discards"],
    "git stash list": [],
    "git stash push -u src": ["read src/{app.js,sub/deep.ts}", "write src/{app.js,sub/deep.ts}", "risk code"],
    "git reflog main": [],
    "git reflog expire --all": ["risk discards"],
    "git config --get user.name": [],
    "git config user.name --get": ["risk configures", "grant git config user.name *"],
    "git config -f .env -l": ["read .env"],
    "git remote -v": [],
    "git remote set-url origin https://example.com/x": ["risk configures"],
    "git push -u origin main": ["risk network", "risk publishes", "grant git push *"],
    "git push -uf": ["risk network", "risk publishes", "risk overwrites"],
    "git push origin :old": ["risk network", "risk publishes", "risk overwrites"],
    "git clone https://example.com/a/b.git": ["risk network", "write b"],
    "git rebase -x 'rm a' main": ["risk code", "run rm a", "write a"],
    "git apply --check fix.patch": ["read fix.patch"],
    "git archive HEAD src/sub": ["read src/sub/{deep.ts}"],
    "git archive HEAD:src/sub": ["read src/sub/{deep.ts}"],
    "git format-patch -1 --stdout -- .env": ["risk code", "read .env"],
    "git cherry-pick -s main": ["risk code"],
  },
};
