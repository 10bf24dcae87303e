// The command-line clients of GitHub and GitLab.

import { isKnown } from "../../effects.ts";
import type { Args, Does, Row, Usage } from "../row.ts";
import { asksForHelp, withHelp } from "./help.ts";
import { byVerb } from "./services.ts";
import { aliasVerb, configures, each, readNamed, showsSecret, usesNetwork } from "./tooling.ts";

const VALUES = {
  text: `-R|--repo -q|--jq --json -L|--limit --state -A|--author --assignee -l|--label -B|--base -H|--head --reviewer
    --milestone --branch --workflow --job --pattern --hostname --status --commit --event --interval --name --ref --env
    --add-label --remove-label --add-reviewer --add-assignee --reason --target`,
  prose: "-t|--title -b|--body -S|--search -n|--notes --subject --description --message --comment? --desc",
  read: "-F|--body-file --notes-file --env-file",
  write: "-D|--dir -O|--output",
  // A format to some verbs, and a file to others.
  guess: "--template",
};

const FLAGS = `--help -c -d -w -s -m -r -y --yes --web --draft --fill --comments --name-only --patch --watch --required --log
  --log-failed --failed --exit-status --squash --merge --rebase --auto --delete-branch --approve --generate-notes --all
  --public --private --clobber --force --admin`;

/** What a letter stands for depends on the verb. */
const SHORT_FLAGS = new Map([
  ["merge", "-s|--squash -m|--merge -r|--rebase -d|--delete-branch"],
  ["review", "-a|--approve -r|--request-changes -c|--comment"],
  ["create", "-d|--draft -f|--fill"],
  ["close", "-d|--delete-branch"],
  ["delete", "-y|--yes"],
]);

/** Any other may be an alias of the user's. */
const VERBS =
  /^(list|ls|view|status|diff|checks|watch|create|new|edit|delete|close|reopen|comment|merge|review|ready|checkout|clone|fork|sync|rename|archive|run|rerun|cancel|enable|disable|download|upload|set|get|add|update-branch)$/;

/** The filter language can print the environment. */
function filters(args: Args, does: Does): void {
  if (args.values("-q").some((filter) => /(?<![.\w"])env\b|\$ENV/.test(filter))) does.risk("secret");
}

/** Whoever lets the agent view a pull request means its diff and checks too, so these share a grant. */
const LOOKING = ["view", "list", "diff", "checks", "status", "watch"];

/** A family such as `gh pr`, whose first operand is the verb. */
const family = (more?: (args: Args, does: Does) => void): Usage => ({
  flags: FLAGS,
  values: VALUES,
  noAbbreviations: true,
  effects(args, does) {
    const [verb = ""] = args.operands;
    if (asksForHelp(args) && VERBS.test(verb)) return;
    byVerb(does, args.operands, 0, 1);
    readNamed(does, args.values("-F"), /^[^=]*=@(.+)/s);
    aliasVerb(does, verb, "create|new checkout|co delete|remove list|ls");
    const spellings =
      SHORT_FLAGS.get(verb)
        ?.split(" ")
        .map((option) => option.split("|")) ?? [];
    does.means({ options: spellings.filter((names) => args.has(...names)).map((names) => ({ names })) });
    if (LOOKING.includes(verb)) does.grant([LOOKING.join("|")]);
    filters(args, does);
    if (args.has("--clobber", "--force", "--admin")) does.risk("overwrites");
    // Checking out runs git's hooks.
    if (/^(checkout|co|clone)$/.test(verb)) does.risk("code");
    more?.(args, does);
  },
});

const uploads = (first: number) =>
  family(({ operands }, does) => {
    if (!/^(create|new|upload|add|edit)$/.test(operands[0] ?? "")) return;
    for (const file of operands.slice(first)) if (file !== "-") does.read(file.replace(/#[^/#]*$/, ""));
  });

/** GraphQL sends even its questions as fields. */
function sendsChanges(args: Args): boolean {
  const fields = [...args.values("-f"), ...args.values("-F")];
  const queries = args.operands[0] === "graphql" ? fields.filter((field) => field.startsWith("query=")) : [];
  if (args.has("--input")) return true;
  if (queries.length === 0) return fields.length > 0;
  return queries.some((query) => !isKnown(query) || /mutation|^query=@/.test(query));
}

function api(args: Args, does: Does): void {
  if (asksForHelp(args)) return;
  does.risk("network");
  readNamed(does, args.values("-F"), /^[^=]*=@(.+)/s);
  const method = args.values("-X").at(-1)?.toUpperCase() ?? (sendsChanges(args) ? "POST" : "GET");
  if (method !== "GET") does.means({ options: [{ names: ["-X", "--method"], value: method }] });
  if (method !== "GET" && method !== "HEAD") does.risk("publishes");
  if (method === "DELETE") does.risk("overwrites");
  filters(args, does);
}

export const FORGES: Row[] = [
  {
    names: "gh glab",
    ...withHelp({
      values: { text: "-R|--repo" },
      harmlessAlone: "--version --help",
      subcommands: {
        ...each(
          "pr mr issue run ci workflow label project cache secret variable ruleset org codespace|cs attestation",
          family(),
        ),
        repo: family(({ operands: [verb, , target] }, does) => verb === "clone" && target && does.write(target)),
        release: uploads(2),
        ...each("gist snippet ssh-key gpg-key", uploads(1)),
        ...each("search status browse", usesNetwork({ values: VALUES, operands: "prose", effects: filters })),
        api: {
          flags: "--help -i|--include --paginate --slurp --silent --verbose",
          values: {
            text: "-X|--method -H|--header -F|--field -q|--jq -t|--template -p|--preview --cache --hostname",
            prose: "-f|--raw-field",
            read: "--input",
          },
          noAbbreviations: true,
          effects: api,
        },
        auth: {
          subcommands: {
            status: usesNetwork({ flags: "-a", riskyWith: { secret: "-t|--show-token" } }),
            ...each("token git-credential", showsSecret()),
            ...each("login logout refresh switch setup-git", configures()),
          },
        },
        config: { subcommands: { get: showsSecret(), set: configures() } },
        alias: configures({ grantOperands: 1, operands: "text" }),
        "extension|ext|extensions": { risks: ["code", "network", "system"], grantOperands: 1 },
      },
    }),
    examples: {
      "gh pr create --help": [],
      "gh auth login --help": [],
      "gh pr land --help": ["risk network", "risk publishes"],
      "gh api user --help=false": ["risk network"],
      "gh secret set -f .env": ["risk network", "risk publishes", "risk unclear", "read .env?", "write .env?"],
      "gh workflow run ci -F a=@.env": ["risk network", "risk publishes", "read a=@.env", "read .env"],
      "gh pr view 4 --json title": ["risk network", "grant gh pr 'view|list|diff|checks|status|watch' *"],
      "gh run watch 4": ["risk network", "grant gh run 'view|list|diff|checks|status|watch' *"],
      "gh pr merge 4 --admin": ["risk network", "risk publishes", "risk overwrites", "grant gh pr merge 4 --admin"],
      "gh pr create --draft -t /api -F notes.txt": [
        "risk network",
        "risk publishes",
        "read notes.txt",
        "grant gh pr create *",
      ],
      "gh repo delete a/b": ["risk network", "risk publishes", "risk overwrites"],
      "gh gist create .env": ["risk network", "risk publishes", "read .env"],
      "gh api /repos/a/b/labels --jq .env": ["risk network"],
      "gh api user --jq env": ["risk network", "risk secret"],
      "gh api repos/a/b/issues -F body=@.env": ["risk network", "risk publishes", "read .env"],
      "gh api graphql -f query='{viewer{login}}'": ["risk network"],
      "gh api graphql --help": [],
      "gh auth token": ["risk secret"],
    },
  },
];
