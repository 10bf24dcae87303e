// The git subcommands that talk to other repositories.

import { PLAIN } from "../../../effects.ts";
import type { Args, Does, Usage } from "../../row.ts";
import { likelyBranch } from "./repository.ts";
import { showsSettings } from "./settings.ts";

/** The other repository may be a folder on this machine. */
function reaches(does: Does, role: "read" | "write", repository = ""): void {
  if (/^(file:\/\/|\/|\.\.?(\/|$))/.test(repository)) does.as(role, repository.replace("file://", ""));
  if (repository.startsWith("ext::")) does.unknown("command", "git starts the command in an ext:: address");
}

const DEPTH = "--depth --deepen --shallow-since --shallow-exclude -j|--jobs --filter --server-option";

const fetch = {
  risks: ["network"],
  flags: "-p|--prune -r|--rebase? -f|--force -t|--tags -q|--quiet -v|--verbose",
  harmlessAlone: "-h --help",
  values: { text: `${DEPTH} --refmap --negotiation-tip -s|--strategy -X|--strategy-option`, shell: "--upload-pack" },
  effects: (args, does) => reaches(does, "read", args.operands[0]),
} satisfies Usage;

function push(args: Args, does: Does): void {
  const { operands, has } = args;
  if (!has("-n")) does.risk("publishes");
  if (operands.some((refspec) => /^[+:]/.test(refspec))) does.risk("overwrites");
  if (operands.some((refspec) => refspec[0] === "+")) does.means({ options: [{ names: ["-f", "--force"] }] });
  if (operands.some((refspec) => /^:./.test(refspec))) does.means({ options: [{ names: ["-d", "--delete"] }] });
  if (has("--mirror")) does.means({ options: [{ names: ["-f", "--force"] }] });
  nameBranches(args, does);
  reaches(does, "write", operands[0]);
}

/** `HEAD:refs/heads/main` pushes to `main`, and so do `HEAD` and a bare push while that is the branch. */
function nameBranches({ operands: [remote, ...refspecs], has }: Args, does: Does): void {
  for (const refspec of refspecs) {
    const target = refspec.replace(/^\+?(.*:)?((refs\/)?heads\/)?/, "");
    does.alias(refspec, [(/^(HEAD|@)$/.test(target) && likelyBranch(does)) || target]);
  }
  const everyBranch = has("--all", "--mirror") || refspecs.some((refspec) => refspec.endsWith("heads/*"));
  const present =
    refspecs.some((refspec) => /^\+?(HEAD|@)$/.test(refspec)) || (refspecs.length === 0 && !has("--tags"));
  const branch = everyBranch ? PLAIN : present && likelyBranch(does);
  if (branch) does.means({ implied: remote ? [branch] : ["origin", branch] });
}

function clone({ operands: [source = "", target] }: Args, does: Does): void {
  reaches(does, "read", source);
  does.write(target ?? /([^/:]*?)(\.git)?\/*$/.exec(source.slice(-300))?.[1] ?? ".", { makes: "folder" });
}

const secret: Usage = { risks: ["secret"], operands: "text" };
const installs: Usage = { risks: ["network", "code"], values: { text: `${DEPTH} -b|--branch --name` } };

export const TRANSFER: Record<string, Usage> = {
  fetch,
  pull: { ...fetch, risks: ["network", "code"] },
  "ls-remote": {
    ...fetch,
    effects: (args, does) => (args.has("--get-url") ? showsSettings(does) : fetch.effects(args, does)),
  },
  push: {
    risks: ["network"],
    flags: "-u|--set-upstream -n|--dry-run -q|--quiet -v|--verbose -4 -6 --all --tags --no-verify",
    values: { text: "-o|--push-option --repo", shell: "--receive-pack|--exec" },
    riskyWith: { overwrites: "-f|--force --force-with-lease? -d|--delete --mirror --prune" },
    harmlessAlone: "-h --help",
    effects: push,
  },
  clone: {
    risks: ["network"],
    flags: "-q -v -n -l -s",
    values: {
      text: `${DEPTH} -b|--branch -o|--origin -c|--config --revision`,
      read: "--template --reference",
      write: "--separate-git-dir",
      shell: "-u|--upload-pack",
    },
    riskyWith: { configures: "-c --template" },
    effects: clone,
  },
  submodule: {
    flags: "-q|--quiet --cached",
    subcommands: {
      status: { flags: "--cached --recursive", operands: "list" },
      summary: { flags: "--cached --files", values: { text: "-n|--summary-limit" }, operands: "text" },
      add: installs,
      update: { ...installs, riskyWith: { discards: "-f|--force" } },
      deinit: { risks: ["discards"] },
      "set-url": { risks: ["configures"], operands: "text" },
      foreach: {
        risks: ["code"],
        flags: "--recursive -q|--quiet",
        stopAtOperand: true,
        effects: ({ operands }, does) => (operands.length === 1 ? does.script(operands.join()) : does.start(operands)),
      },
    },
  },
  lfs: { risks: ["code"], subcommands: { push: { risks: ["publishes"] }, install: { risks: ["configures"] } } },
  subtree: { risks: ["code"], effects: ({ operands }, does) => operands.includes("push") && does.risk("publishes") },
  "send-email": { risks: ["publishes"] },
  "send-pack": { risks: ["publishes", "overwrites"] },
  credential: secret,
  "credential-store": secret,
  "credential-cache": secret,
  "credential-osxkeychain": secret,
  "credential-manager": secret,
};
