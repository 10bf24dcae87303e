// The command-line clients of GitHub and GitLab.

import { isKnown } from "../../effects.ts";
import type { Args, Does, Row, Usage } from "../row.ts";
import { byVerb } from "./services.ts";
import { configures, each, showsSecret, usesNetwork } from "./tooling.ts";

const VALUES = {
  text: `-R|--repo -q|--jq --json --template -L|--limit --state -A|--author --assignee -l|--label -B|--base -H|--head
    --reviewer --milestone --branch --workflow --job --pattern --hostname`,
  prose: "-t|--title -b|--body -S|--search --notes --subject --description --message --comment? --desc",
  read: "-F|--body-file --notes-file --env-file",
  write: "-D|--dir -O|--output",
};

const asksForHelp = ({ options, has }: Args): boolean => options.length === 1 && has("--help");

/** The filter language can print the environment. */
function filters(args: Args, does: Does): void {
  if (args.values("-q").some((filter) => /(?<![.\w"])env\b|\$ENV/.test(filter))) does.risk("secret");
}

/** A family such as `gh pr`, whose first operand is the verb. */
const family = (more?: (args: Args, does: Does) => void): Usage => ({
  flags: "--help -d -w -s -m -r -y",
  values: VALUES,
  riskyWith: { overwrites: "--clobber --force" },
  noAbbreviations: true,
  effects(args, does) {
    if (asksForHelp(args)) return;
    byVerb(does, args.operands, 0, 1);
    filters(args, does);
    // Checking out runs git's hooks.
    if (/^(checkout|co|clone)$/.test(args.operands[0] ?? "")) does.risk("code");
    more?.(args, does);
  },
});

const uploads = (first: number) =>
  family(({ operands }, does) => {
    if (!/^(create|new|upload|add|edit)$/.test(operands[0] ?? "")) return;
    for (const file of operands.slice(first)) if (file !== "-") does.read(file.replace(/#[^/]*$/, ""));
  });

function api(args: Args, does: Does): void {
  if (asksForHelp(args)) return;
  const fields = [...args.values("-f"), ...args.values("-F")];
  for (const field of args.values("-F")) {
    const file = /^[^=]*=@(.+)/s.exec(field)?.[1];
    if (file && file !== "-") does.read(file);
  }
  const queries = fields.filter((field) => field.startsWith("query="));
  const onlyAsks =
    args.operands[0] === "graphql" &&
    queries.length > 0 &&
    queries.every((query) => isKnown(query) && !/mutation|^query=@/.test(query));
  const sends = args.has("--input") || (fields.length > 0 && !onlyAsks);
  const method = args.values("-X").at(-1)?.toUpperCase() ?? (sends ? "POST" : "GET");
  does.risk("network");
  if (method !== "GET" && method !== "HEAD") does.risk("publishes");
  if (method === "DELETE") does.risk("overwrites");
  filters(args, does);
}

export const FORGES: Row[] = [
  {
    names: "gh glab",
    values: { text: "-R|--repo" },
    harmlessAlone: "--version --help",
    subcommands: {
      ...each(
        "pr mr issue run ci workflow label project cache secret variable ruleset org codespace attestation",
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
    examples: {},
  },
];
