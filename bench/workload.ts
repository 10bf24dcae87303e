// The projects, rules and calls that are measured. All come from a seed, and no generated command is ever run.

import { existsSync, mkdirSync, mkdtempSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join } from "node:path";

export type Call = { tool: string; input: Record<string, unknown> };
export const bash = (command: string): Call => ({ tool: "bash", input: { command } });
export const times = <Item>(length: number, make: (index: number) => Item) =>
  Array.from({ length }, (_, index) => make(index));

let seed = 1;
export function reseed(): void {
  seed = 1;
}
export function random(below: number): number {
  seed = (seed * 48_271) % 2_147_483_647;
  return seed % below;
}
const oneOf = <Item>(makers: (() => Item)[]) => makers[random(makers.length)]();

export function write(path: string, content: string | object): string {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, typeof content === "string" ? content : JSON.stringify(content));
  return path;
}

/** `main.ts` points the home folder at one that it removes. */
export const freshFolder = () => mkdtempSync(join(homedir(), "run-"));

const USUAL_FILES = 400;
const sourceAt = (index: number) => `src/part-${Math.floor(index / 20)}/file-${index % 20}.ts`;
export const source = () => sourceAt(random(USUAL_FILES / 2));
export const code = (length: number) => 'const value = compute("input", 42);\n'.repeat(length / 36);

/** A repository with a `.env`, and half of its files in `node_modules`. It is made once for each size and name. */
export function project(files = USUAL_FILES, name = "project"): string {
  const root = join(homedir(), `${name}-${files}`);
  if (existsSync(root)) return root;
  write(join(root, ".git/HEAD"), "ref: refs/heads/main\n");
  write(join(root, ".gitignore"), "node_modules\n.env\n");
  write(join(root, ".env"), "TOKEN=hidden\n");
  for (let index = 0; index < files / 2; index++) {
    write(join(root, sourceAt(index)), "");
    write(join(root, `node_modules/package-${Math.floor(index / 20)}/lib/file-${index % 20}.js`), "");
  }
  return root;
}

const READERS = "cat,cd,echo,find,git diff,git log,git status,grep,head,ls,rg,sed -n,sort,tail,wc".split(",");
const rules = (patterns: string[], action: string) => Object.fromEntries(patterns.map((each) => [each, action]));

/** About 40 rules for each step of scale. */
export function allowlist(scale: number) {
  const allowed = [...READERS, ...times(25 * scale - READERS.length, (index) => `tool-${index} check`)];
  const denied = ["git push --force *", ...times(5 * scale, (index) => `deploy-${index} *`)];
  const secrets = ["*.env", ...times(4 * scale, (index) => `*.secret-${index}`)];
  return {
    "*": "ask",
    ...rules(["read", "grep", "edit", "write"], "allow"),
    bash: {
      "*": "ask",
      ...Object.fromEntries(allowed.map((each) => [`${each} *`, "allow"])),
      ...rules(denied, "deny"),
    },
    path: { "*": "allow", ...rules(secrets, "deny") },
    external_directory: "ask",
  };
}

export const AUTO = { "*": "auto" };

const word = () => `name${random(1e6)}`;
const folder = () => dirname(source());

const READING = [
  () => "git status --short",
  () => `git log --oneline -${1 + random(50)} -- ${source()}`,
  () => `git diff HEAD~${random(9)} -- ${source()} | head -${random(200)}`,
  () => `sed -n '${1 + random(500)},${500 + random(500)}p' ${source()}`,
  () => `grep -rn "${word()}" ${folder()} --include='*.ts' | head -20`,
  () => `rg -n '${word()}|${word()}' ${folder()} 2>/dev/null`,
  () => `ls -la ${folder()} && wc -l ${source()} ${source()}`,
  () => `find ${folder()} -name '*${word()}*' -type f | sort`,
  () => `cat ${source()}; echo "--- ${word()}"; tail -n ${random(99)} ${source()}`,
];

const ACTING = [
  () => `npm test -- ${source()} 2>&1 | tail -${random(99)}`,
  () => `npm install ${word()}`,
  () => `git add ${source()} && git commit -m "Fix ${word()}"`,
  () => `rm -rf build/${word()}`,
  () => `curl -s https://example.com/${word()} | head -5`,
  () => `python3 - <<'EOF'\nimport json\nprint(json.dumps({"${word()}": ${random(99)}}))\nEOF`,
];

const command = (scale: number, last: (() => string)[]) =>
  bash([...times(scale - 1, () => oneOf(READING)), oneOf(last)].join(" && "));

const inside = (scale: number): Call =>
  oneOf<Call>([
    () => ({ tool: "read", input: { path: source() } }),
    () => ({ tool: "read", input: { path: source(), offset: random(500) } }),
    () => ({ tool: "edit", input: { path: source(), edits: [{ oldText: word(), newText: code(600 * scale) }] } }),
    () => ({ tool: "write", input: { path: `${folder()}/${word()}.ts`, content: code(2000 * scale) } }),
  ]);

const outside = (): Call => ({ tool: "read", input: { path: join(homedir(), `notes-${random(20)}/${word()}.md`) } });

/** Each kind has the same verdict under the allowlist and under `auto`. */
export const KINDS = {
  "shell, allowed": { verdict: "allow", make: (scale: number) => command(scale, READING) },
  "shell, asked": { verdict: "ask", make: (scale: number) => command(scale, ACTING) },
  "file, allowed": { verdict: "allow", make: inside },
  "file, asked": { verdict: "ask", make: outside },
} as const;

const MIX = [
  ...times(4, () => "shell, allowed"),
  ...times(3, () => "file, allowed"),
  "shell, asked",
  "shell, asked",
  "file, asked",
];

export function nextCall(scale: number) {
  const kind = MIX[random(MIX.length)] as keyof typeof KINDS;
  return { kind, verdict: KINDS[kind].verdict, call: KINDS[kind].make(scale) };
}

/** The content of an `approvals.json`. */
export const savedApprovals = (count: number) => ({
  version: 1,
  approvals: times(count, (index) => ({
    surface: "bash",
    pattern: `job-${index} *`,
    match: "same",
    date: "2026-01-01",
  })),
});
