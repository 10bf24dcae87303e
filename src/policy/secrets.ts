// The files that `auto` takes for secrets.

import type { FilePath } from "../intent/effects.ts";
import type { Host } from "../intent/host.ts";

type SecretFiles = {
  what: string;
  /** Regular expressions for the end of a path, in lower case, each beginning at a name. */
  paths: string[];
  /** Such a file is often harmless, so it counts only if it holds this or cannot be read. */
  holds?: RegExp;
};

const SECRET_FILES: SecretFiles[] = [
  { what: "environment file", paths: ["\\.env([._-][^/]*)?", "[^/]*\\.env", "\\.dev\\.vars", "\\.flaskenv"] },
  { what: "process environment", paths: ["proc/.*/(environ|mem)"] },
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
      "(\\.(pi/agent|codex)|opencode)/auth\\.json",
      "\\.?(credentials|secrets?)(\\.[\\w-]+)*\\.(json|ya?ml|toml|ini|txt|xml|properties|conf)|\\.?credentials|\\.secrets?",
      "[^/]*(service[-_]?account|client[-_]secret)[^/]*\\.json",
      "\\.?secrets/(.*/)?([^/.]*|[^/]*\\.(json|ya?ml|toml|ini|txt|conf))",
      "[^/]*\\.(tfvars|tfstate)(\\.(json|backup))?",
      "etc/g?shadow-?",
    ],
  },
  {
    what: "credentials",
    paths: [
      "\\.(npmrc|yarnrc\\.yml|envrc|mcp\\.json|gitconfig)",
      "\\.git/config",
      "mcp\\.json|auth\\.json|models\\.json",
    ],
    holds:
      /(token|secret|password|api_?key|_auth|authorization)\w*"?\s*[=:]\s*["']?[^\s"'${[]|"(access|refresh|key)"\s*:\s*"\S{20}|:\/\/[^\s/:@]+:[^\s/@]+@/i,
  },
  { what: "shell history", paths: ["\\.\\w+_history"] },
];

const TEMPLATE = /[._-](example|sample|template|tmpl|dist|defaults|schema)([._-][^/]*)?$|\.(pub|md|d\.ts)$/;

const expressionOf = (paths: string[]) => new RegExp(`/(?:${paths.join("|")})$`, "s");
let compiled: { any: RegExp; each: RegExp[] } | undefined;

/** What kind of secret a file is, under its own name or that of a link to it. */
export function secretIn({ disk, flavour }: Host, { absolute, real }: FilePath): string | undefined {
  compiled ??= {
    any: expressionOf(SECRET_FILES.flatMap(({ paths }) => paths)),
    each: SECRET_FILES.map(({ paths }) => expressionOf(paths)),
  };
  const { any, each } = compiled;
  for (const path of absolute === real ? [real] : [real, absolute]) {
    const key = flavour.key(path).toLowerCase();
    if (!any.test(key) || TEMPLATE.test(key) || disk.kind(real) === "folder") continue;
    const found = SECRET_FILES.find(({ holds }, index) => {
      if (!each[index]?.test(key)) return false;
      const text = holds && (disk.kind(real) ? disk.read(real) : "");
      return text === undefined || holds?.test(text);
    });
    if (found) return found.what;
  }
  return undefined;
}
