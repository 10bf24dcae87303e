// The files that `auto` takes for secrets.

import type { FilePath } from "../intent/effects.ts";
import type { Host } from "../intent/host.ts";
import { remembered } from "../intent/memo.ts";
import { CREDENTIAL } from "../intent/variables.ts";

type SecretFiles = {
  what: string;
  /** Regular expressions for the end of a path, in lower case, each beginning at a name. */
  paths: string[];
  /** Such a file is often harmless, so it counts only if it holds this or cannot be read. */
  holds?: RegExp;
};

const SECRET_FILES: SecretFiles[] = [
  { what: "environment file", paths: ["#?\\.env([._~#-][^/]*)?", "[^/]*\\.env", "\\.dev\\.vars", "\\.flaskenv"] },
  { what: "process environment", paths: ["proc/([^/]*/){1,4}(environ|mem)"] },
  { what: "private key", paths: ["id_(rsa|dsa|ecdsa|ed25519)[^/]*", "[^/]*\\.(key|p8|p12|pfx|ppk|jks|keystore|kdbx)"] },
  { what: "private key", paths: ["[^/]*\\.pem"], holds: /PRIVATE KEY/ },
  { what: "key folder", paths: ["\\.(ssh|gnupg|password-store)/.*", "keychains/.*", "keyrings/.*"] },
  {
    what: "credentials",
    paths: [
      "\\.(aws|azure)/.*",
      "\\.config/(gcloud|op|rclone|sops|github-copilot)/.*",
      "\\.config/(gh/hosts|glab-cli/config)\\.yml",
      "\\.kube/config|[^/]*kubeconfig|\\.docker/config\\.json|huggingface/token",
      "[._]netrc|\\.(git-credentials|pypirc|pgpass|my\\.cnf|htpasswd|vault-token|s3cfg|boto)",
      "\\.?vault[-_]pass(word)?(\\.txt)?",
      "(\\.(pi/agent|codex)|opencode)/auth\\.json",
      "([^/]*[._-])?(credentials|secrets?)(\\.[\\w-]{1,40}){0,3}\\.(json|ya?ml|toml|ini|txt|xml|properties|conf)|\\.?credentials|\\.secrets?",
      "[^/]*(service[-_]?account|client[-_]secret)[^/]*\\.json",
      "\\.?secrets/([^/]*/){0,8}([^/.]*|[^/]*\\.(json|ya?ml|toml|ini|txt|conf))",
      "[^/]*\\.(tfvars|tfstate)(\\.(json|backup))?",
      "(key|keystore)\\.properties|local\\.settings\\.json|etc/g?shadow-?",
    ],
  },
  {
    what: "credentials",
    paths: [
      "\\.(npmrc|yarnrc\\.yml|envrc|mcp\\.json|gitconfig)",
      "\\.git/(modules/.*/)?config",
      "mcp\\.json|auth\\.json|token\\.json|models\\.json",
    ],
    holds: CREDENTIAL,
  },
  { what: "credentials", paths: ["auth\\.json"], holds: /"((github|gitlab|bitbucket)-\w+|http-basic|bearer)"/ },
  { what: "shell history", paths: ["\\.\\w+_history"] },
];

/** It never excuses a key: `api.example.com.key` is no example. */
const TEMPLATE =
  /[._-](example|sample|template|tmpl|dist|defaults|schema)(\.(env|local|json|ya?ml|toml|ini|txt|xml|properties|conf|tfvars))?$|\.(pub|md|d\.ts)$/;

const expressionOf = (paths: string[]) => new RegExp(`/(?:${paths.join("|")})$`, "s");
const expressions = remembered((table: SecretFiles[]) => ({
  any: expressionOf(table.flatMap(({ paths }) => paths)),
  each: table.map(({ paths }) => expressionOf(paths)),
}));

const keyOf = ({ flavour }: Host, path: string) => flavour.key(path).toLowerCase();

export function hasSecretName(host: Host, path: string): boolean {
  const key = keyOf(host, path);
  return expressions(SECRET_FILES).any.test(key) && !TEMPLATE.test(key);
}

/** What kind of secret a file is, under its own name or that of a link to it. */
export function secretIn(host: Host, { absolute, real }: FilePath): string | undefined {
  const names = (absolute === real ? [real] : [real, absolute]).filter((path) => hasSecretName(host, path));
  const kind = names.length > 0 ? host.disk.kind(real) : "folder";
  if (kind === "folder") return undefined;
  const { each } = expressions(SECRET_FILES);
  return SECRET_FILES.find(({ holds }, index) => {
    if (!names.some((path) => each[index]?.test(keyOf(host, path)))) return false;
    const text = holds && (kind ? host.disk.read(real) : "");
    return text === undefined || holds?.test(text);
  })?.what;
}
