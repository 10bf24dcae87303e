// Clients of remote services. Their commands are too many to list, so the verb tells what one does.

import type { Args, Does, Row, Usage } from "../row.ts";
import { asksForHelp } from "./help.ts";
import {
  aliasVerb,
  checker,
  configures,
  deletesRemotely,
  each,
  group,
  publishes,
  readNamed,
  releases,
  runsCode,
  showsSecret,
  usesNetwork,
} from "./tooling.ts";

const READS =
  /^(get|list|ls|describe|show|view|status|diff|checks|check|watch|logs?|tail|read|search|top|explain|history|version|info|whoami|help|events|wait|inspect|verify|trace|head|scan|query|filter|lookup|can-i|api-resources|api-versions|cluster-info|current-context|template|lint|preview|print|download|clone|checkout|co)(-|$)/;
const DELETES = /^(batch-)?(delete|del|rm|rb|remove|destroy|terminate|purge|uninstall|drain|prune|deregister)(-|$)/;
const CHANGES = /^(create|update|set|add|deploy|apply|start|stop|restart|reset|ssh|scp|put|submit|import|exec)(-|$)/;

/** The verb is among the operands from `from` up to `to`. One that is not known to read counts as a change. */
export function byVerb(does: Does, operands: readonly string[], from: number, to: number): void {
  const words = operands.slice(from, to);
  const deletes = words.findIndex((word) => DELETES.test(word));
  const at = deletes >= 0 ? deletes : words.findIndex((word) => READS.test(word) || CHANGES.test(word));
  does.risk("network");
  if (words.length > 0 && !READS.test(words[at] ?? "")) does.risk("publishes");
  if (deletes >= 0) does.risk("overwrites");
  does.grant(words.length === 0 ? "exact" : operands.slice(0, at < 0 ? to : from + at + 1));
}

const SECRETS =
  /secret|token|password|credential|\bkeys?\b|connection-string|kubeconfig|decrypt|\benv\b|^config$|variables/i;

function service(args: Args, does: Does, from: number, to: number): void {
  byVerb(does, args.operands, from, to);
  if (args.operands.slice(0, to + 1).some((word) => /^[\w:-]+$/.test(word) && SECRETS.test(word))) does.risk("secret");
}

const COPIES = /^(cp|copy|copyto|sync|bisync|rsync|mv|move|moveto|scp)$/;

/** A copy takes all that is in a local folder. The last word is where it goes. */
function uploads({ operands }: Args, does: Does): void {
  const verb = operands.findIndex((word) => COPIES.test(word));
  for (const word of verb < 0 ? [] : operands.slice(verb + 1, -1))
    if (does.kind(word) === "folder") does.read(word, {});
}

function s3Copy(does: Does, [source = "-", target = "-"]: readonly string[]): void {
  if (!/^(s3:|-$)/.test(source)) does.read(source, {});
  if (!/^(s3:|-$)/.test(target)) does.write(target);
}

function aws(args: Args, does: Does): void {
  const [name, operation = "", ...rest] = args.operands;
  readNamed(does, [...rest, ...args.options.map(({ value }) => value ?? "")], /fileb?:\/\/(.*)/);
  if (name === "configure") does.risk(/^(get|export-credentials|list)$/.test(operation) ? "secret" : "configures");
  service(args, does, 1, 2);
  if (/^s3 (cp|mv|sync)$/.test(`${name} ${operation}`)) s3Copy(does, rest);
  // Many names of resources look like paths.
  else for (const word of rest.filter((each) => does.kind(each))) does.as("guess", word);
}

/** Any other may be a plugin. */
const KUBERNETES_VERBS =
  /^(|get|describe|logs|exec|apply|create|delete|edit|patch|scale|rollout|set|run|cp|top|wait|label|annotate|drain|config|port-forward|install|upgrade|uninstall|rollback|template|lint|list|status|repo)$/;
const onlyHelps = (args: Args) => asksForHelp(args) && KUBERNETES_VERBS.test(args.operands[0] ?? "");

function kubectlFiles(args: Args, does: Does): void {
  const [verb, source = ":", target = ":"] = args.operands;
  if (verb === "cp" && !source.includes(":")) does.read(source, {});
  if (verb === "cp" && !target.includes(":")) does.write(target);
  // For `logs`, `-f` means to follow.
  if (verb !== "logs") readNamed(does, args.values("-f"), /^(?!https?:)(.*)/s);
  readNamed(does, args.values("-o"), /-file=(.*)/s);
  for (const file of args.values("--from-file")) does.read(file.replace(/^[\w.-]+=/, ""), { maxDepth: 1 });
}

function kubectl(args: Args, does: Does): void {
  if (onlyHelps(args)) return;
  const [verb = ""] = args.operands;
  const command = args.operands.join(" ");
  const verbAt = /^(config|rollout|auth)$/.test(verb) ? 1 : 0;
  byVerb(does, args.operands, verbAt, verbAt + 1);
  if (/^config (?!view|get-|current-)/.test(command)) does.risk("configures");
  if (/^get( .*)?[ ,]secrets?\b|^create token\b/i.test(command)) does.risk("secret");
  kubectlFiles(args, does);
}

const TERRAFORM_VALUES = { read: "-var-file", write: "-out", text: "-var -target -replace" };
const terraformPlan = usesNetwork({ values: TERRAFORM_VALUES });

const TERRAFORM: Record<string, Usage> = {
  ...each("init plan refresh", terraformPlan),
  ...each("apply import taint untaint force-unlock test", {
    ...publishes({ values: TERRAFORM_VALUES }),
    riskyWith: { overwrites: "-destroy" },
  }),
  destroy: deletesRemotely({ values: TERRAFORM_VALUES }),
  ...each("output show console", showsSecret()),
  fmt: checker("-check -diff -recursive", "", ({ has }) => has("-check")),
  login: configures(),
  state: {
    risks: ["network"],
    subcommands: { ...each("pull show", showsSecret()), ...each("rm mv push replace-provider", deletesRemotely()) },
  },
  workspace: group({ effects: ({ operands }, does) => operands[0] === "delete" && does.risk("overwrites") }),
};

export const SERVICES: Row[] = [
  {
    names: "aws",
    ...usesNetwork({
      values: { text: "--profile --region --output --query --endpoint-url --color --name --path --exclude --include" },
      riskyWith: { secret: "--with-decryption", overwrites: "--delete" },

      effects: aws,
    }),
    examples: {
      "aws --profile dev logs tail /aws/lambda/f": ["risk network", "grant aws logs tail *"],
      "aws logs put-log-events --log-events file://.env": ["risk network", "risk publishes", "read .env"],
      "aws s3 cp .env s3://b/": ["risk network", "risk publishes", "read .env"],
      "aws ec2 terminate-instances": ["risk network", "risk publishes", "risk overwrites"],
      "aws secretsmanager get-secret-value": ["risk network", "risk secret"],
    },
  },
  {
    names: "gcloud az doctl",
    ...usesNetwork({
      values: {
        text: "--project --account --format --filter --region --zone --subscription --query -o -g -n --ids --scope",
      },
      operands: "guess",
      effects(args, does) {
        service(args, does, 0, 5);
        uploads(args, does);
      },
    }),
    examples: {
      "gcloud compute instances list": ["risk network", "grant gcloud compute instances list *"],
      "gcloud run deploy list": ["risk network", "risk publishes", "grant gcloud run deploy *"],
      "az group delete -n test": ["risk network", "risk publishes", "risk overwrites"],
      "gcloud auth print-access-token": ["risk network", "risk secret"],
    },
  },
  {
    names:
      "gsutil eksctl fly flyctl heroku vercel netlify wrangler firebase supabase railway pulumi cdk sam serverless argocd flux rclone",
    ...usesNetwork({
      risks: ["network", "code"],
      values: { text: "-a|--app --project --region -s|--stack --profile" },
      operands: "guess",
      effects(args, does) {
        service(args, does, 0, 2);
        uploads(args, does);
        // Alone, it deploys.
        if (args.program === "vercel" && args.operands.length === 0) does.risk("publishes");
      },
    }),
    examples: {
      "rclone copy src/sub r:b": [
        "risk code",
        "risk network",
        "risk publishes",
        "read src/sub?",
        "write src/sub?",
        "read src/sub/{deep.ts}",
      ],
      "fly status": ["risk code", "risk network"],
      "vercel --prod": ["risk code", "risk network", "risk publishes"],
    },
  },
  {
    names: "kubectl oc",
    flags: `-h|--help -A|--all-namespaces -i -t -w|--watch -R -p|--previous --all --follow --wait --no-headers --show-labels
        --timestamps --ignore-not-found --dry-run?`,
    values: {
      text: `-n|--namespace --context --cluster --user -s|--server -o|--output -l|--selector -c|--container -f|--filename
          --from-file --from-literal --as --tail --since --sort-by --field-selector --timeout --for --replicas --type`,
      read: "--kubeconfig -k|--kustomize --from-env-file --patch-file",
    },
    riskyWith: { secret: "--raw --flatten", overwrites: "--prune --force" },
    noAbbreviations: true,
    effects: kubectl,
    examples: {
      "kubectl rollout restart --help": [],
      "kubectl plugin-of-mine --help": ["risk network", "risk publishes"],
      "kubectl cp src web:/app": ["risk network", "risk publishes", "read src/{app.js,sub/deep.ts}"],
      "kubectl create cm a --from-file=src": ["risk network", "risk publishes", "read src/{app.js}"],
      "kubectl get po -o go-template-file=.env": ["risk network", "read .env"],
      "kubectl -n web get pods": ["risk network", "grant kubectl get *"],
      "kubectl get secrets": ["risk network", "risk secret"],
      "kubectl logs -f web": ["risk network"],
      "kubectl apply -f app.yml": ["risk network", "risk publishes", "read app.yml"],
      "kubectl delete pod web": ["risk network", "risk publishes", "risk overwrites"],
    },
  },
  {
    names: "helm",
    flags: "-h|--help -A|--all-namespaces -i|--install --create-namespace --atomic --debug --wait? --dry-run?",
    noAbbreviations: true,
    values: {
      text: "-n|--namespace --kube-context --set --set-string --version --timeout -o",
      read: "-f|--values --kubeconfig",
      program: "--post-renderer",
    },
    operands: "guess",
    effects(args, does) {
      if (onlyHelps(args)) return;
      byVerb(does, args.operands, 0, /^(repo|dep|dependency|plugin|registry)$/.test(args.operands[0] ?? "") ? 2 : 1);
      if (args.operands[0] === "get") does.risk("secret");
      aliasVerb(does, args.operands[0], "uninstall|un|delete|del list|ls");
    },
    examples: {
      "helm upgrade -h": [],
      "helm list": ["risk network"],
      "helm upgrade web chart -f ci.yml": ["risk network", "risk publishes", "read ci.yml", "grant helm upgrade *"],
    },
  },
  {
    names: "terraform tofu terragrunt",
    ...runsCode({ values: { folder: "-chdir" }, subcommands: TERRAFORM }),
    examples: {
      "terraform -chdir=docs plan -out=p": ["risk network", "list docs", "write docs/p"],
      "terraform apply -destroy": ["risk network", "risk publishes", "risk overwrites"],
      "terraform fmt": ["risk code"],
    },
  },
  {
    names: "semantic-release release-it np gh-pages goreleaser",
    ...releases,
    risks: ["code", "network", "publishes"],
    flags: "-d|--dry-run",
    grantOperands: 1,
    examples: {
      "goreleaser release": ["risk code", "risk network", "risk publishes", "grant goreleaser release *"],
      "semantic-release -d": ["risk code", "risk network", "risk publishes", "grant semantic-release -d"],
    },
  },
  {
    names: "ansible ansible-playbook",
    ...group(publishes()),
    examples: { "ansible-playbook site.yml": ["risk network", "risk publishes", "grant ansible-playbook site.yml *"] },
  },
];
