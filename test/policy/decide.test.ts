import { describe, expect, test } from "vitest";
import { actionOf, policyOf, verdictOf } from "../support/verdicts.ts";

const AUTO = { "*": "auto" };
const write = (path) => ["write", { path, content: "" }];

describe("auto", () => {
  test.each([
    ['d=$(mktemp -d); cp notes.txt "$d/a"; cat "$d/a"', "allow"],
    ['cd "$(mktemp -d)" && touch a', "allow"],
    ['for i in 1 2 3; do echo $((i * 2)) > "/tmp/out$i"; done', "allow"],
    ["n=$(wc -l < notes.txt); [ $n -gt 3 ] && head -n $((n - 1)) notes.txt", "allow"],
    ['[[ -n "$API_TOKEN" ]] && echo "${API_TOKEN:+set}"', "allow"],
    ['find src -name "*.js" | while read -r f; do wc -l "$f"; done', "allow"],
    ['echo x > "${TMPDIR:-/tmp}/scratch"', "allow"],
    ["echo $API_TOKEN", "ask"],
    ["x=$API_TOKEN; echo $x", "ask"],
    ["declare -p API_TOKEN", "ask"],
    ["export", "ask"],
    ["n=$(cat notes.txt); echo $((n + 1))", "ask"],
    ["touch -- --pre=tool; rg x *", "ask"],
    ["cd src; cat /proc/self/cwd/../.env", "ask"],
    ["echo x > /dev/stdin < notes.txt", "ask"],
    ["echo '!.env' > .ignore; rg x", "deny"],
    ["for f in a b; do rm $f; done", "ask"],
    ["ls --no-such-option", "ask"],
    ["git log | rg --hidden fix", "allow"],
    ["true | xargs rg --hidden fix", "deny"],
    ["git log | rg --hidden fix < /dev/null", "deny"],
    ["cp -r src lib; cat lib/*", "ask"],
  ])("%s: %s", (command, expected) => expect(actionOf(command, AUTO)).toBe(expected));

  test.each([
    [".GIT/config", {}],
    [".vscode/tasks.json", {}],
    ["hooks/pre-commit", { files: { "/project/.git/config": "[core]\n\thooksPath = hooks\n" } }],
    ["team.cfg", { files: { "/project/.git/config": "[include]\n\tpath = ../team.cfg\n" } }],
    ["bin/ls", { host: { env: { PATH: "/project/bin:/usr/bin" } } }],
  ])("asks before writing %s", (path, layout) => {
    expect(actionOf(write(path), AUTO, layout)).toBe("ask");
    expect(actionOf(write("src/new.js"), AUTO, layout)).toBe("allow");
  });

  test("a file that is often harmless is a secret only if it holds one", () => {
    const reading = (text) => actionOf("cat .npmrc", AUTO, { files: { "/project/.npmrc": text } });
    expect(["save-exact=true", "//a/:_authToken=${TOKEN}", "//a/:_authToken=abc"].map(reading)).toEqual([
      "allow",
      "allow",
      "ask",
    ]);
  });

  test("reads Pi's own docs", () => {
    expect(actionOf("cat /opt/pi/docs/tui.md", AUTO, { files: { "/opt/pi/docs/tui.md": "" } })).toBe("allow");
  });

  test("only a path rule lifts the check on secrets", () => {
    expect(actionOf("cat .env", { ...AUTO, bash: "allow", read: "allow" })).toBe("ask");
    expect(actionOf("cat .env", { ...AUTO, path: { "*.env": "allow" } })).toBe("allow");
  });

  test("in the home folder everything is outside", () => {
    const project = { absolute: "/home/me", real: "/home/me" };
    expect(actionOf("cat todo.txt", AUTO, { host: { project } })).toBe("ask");
  });
});

describe("a grant", () => {
  const files = {
    "/outside/repo/.git/HEAD": "",
    "/outside/repo/a/b.txt": "",
    "/outside/repo/.env": "",
    "/home/me/todo": "",
  };
  test.each([
    ["git push origin main", "git -C src push", "allow"],
    ["git push origin main", "git push --force", "ask"],
    ["rm -rf build", "rm -rf build", "allow"],
    ["rm -rf build", "cd src && rm -rf build", "ask"],
    ["rm -rf '*'", "rm -rf src", "ask"],
    ["python3 '*'", "python3 src/app.js", "ask"],
    ["python3 -c 'print(1)'", "python3 - <<E\nprint(2)\nE", "allow"],
    ["python3 -c 'print(1)'", "python3 run.py", "ask"],
    ["uv run pytest", "uv run pytest -x tests", "allow"],
    ["uv run pytest", "uv run other", "ask"],
    ["pytest", "python3 -m pytest -x", "allow"],
    ["uv run pytest", ".venv/bin/pytest", "allow"],
    ["python3 run.py", "python run.py", "allow"],
    ["npm test", "npm run test", "allow"],
    ["pnpm run lint", "pnpm lint", "allow"],
    ["npx tsc", "pnpm exec tsc --noEmit", "allow"],
    ["tsc", "./node_modules/.bin/tsc", "ask"],
    ["ruff check", "python -m ruff check", "ask"],
    ["pip list", ".venv/bin/pip list", "ask"],
    ["npm test", "pnpm test", "ask"],
    ["pnpm run add", "pnpm add x", "ask"],
    ["cargo +1.80 test", "cargo +1.80 run", "ask"],
    ["curl https://a.invalid/x", "curl -s https://a.invalid/y", "allow"],
    ["curl https://a.invalid/x", "curl https://a.invalid/x https://b.invalid", "ask"],
    ["cat /outside/repo/a/b.txt", "ls /outside/repo", "allow"],
    ["cat /outside/repo/a/b.txt", "cat /outside/data.txt", "ask"],
    ["cat /outside/repo/a/b.txt", "cat /outside/repo/.env", "ask"],
    ["ls ~", "ls ~", "allow"],
    ["ls ~", "tar -cf /tmp/a.tar ~", "ask"],
    ["cat .env", "head .env", "allow"],
    ["touch .pi/a", "touch .pi/a", "ask"],
  ])("for %s gives %s: %s", (granted, command, expected) => {
    expect(actionOf(command, AUTO, { files, granted: [granted] })).toBe(expected);
  });

  test("answers a specific ask rule only if that rule asked", () => {
    const permission = { ...AUTO, bash: { "*": "auto", "tool deploy --prod *": "ask" } };
    expect(actionOf("tool deploy --prod", permission, { granted: ["tool deploy"] })).toBe("ask");
    expect(actionOf("tool deploy --prod", permission, { granted: ["tool deploy --prod"] })).toBe("allow");
  });

  test.each([
    ["DB_PASSWORD=hunter2 tool", AUTO, ["DB_PASSWORD=xxx tool *"]],
    ["cat ~/.ssh/key", AUTO, ["/home/me/.ssh/key", "/home/me/.ssh/key"]],
    ["mkdir notes", { bash: "allow", write: "ask" }, ["/project/notes/*"]],
  ])("offered for %s is no wider than it looks", (command, permission, patterns) => {
    expect(verdictOf(command, permission).grants.map(({ pattern }) => pattern)).toEqual(patterns);
  });

  test("for inline code lasts only for the session", () => {
    expect(verdictOf("node -e 1", AUTO).grants).toMatchObject([{ sessionOnly: true }]);
  });
});

describe("yolo mode", () => {
  const policy = { yolo: true };
  test.each([
    ['eval "$x"', {}, "allow"],
    ['eval "$x"', { bash: { "rm *": "deny" } }, "deny"],
    ["git $x", { bash: { "git push *": "deny" } }, "deny"],
    ["git $x", { bash: { "git push *": "ask" } }, "allow"],
    ['cat "$x"', { path: { "*.env": "deny" } }, "deny"],
    ["if", {}, "allow"],
  ])("%s under %j: %s", (command, rules, expected) => {
    expect(actionOf(command, { "*": "ask", ...rules }, { policy })).toBe(expected);
  });
});

describe("self-protection", () => {
  const files = {
    "/project/.pi/settings.json": "",
    "/home/me/.pi/agent/settings.json": "->/outside/dots/pi.json",
    "/outside/dots/pi.json": "",
    "/project/stage/a": "",
  };
  test.each([
    ["rm -rf .", "ask"],
    ["mv ~ /tmp/x", "ask"],
    ["find . -name '*.json' -delete", "ask"],
    ["echo x > /outside/dots/pi.json", "ask"],
    ["rm -r /outside/dots", "ask"],
    ["cp -r stage .agents", "ask"],
    ['echo x > ".pi/$name"', "ask"],
    ["touch /opt/gate/src/index.ts", "ask"],
    ["touch .PI/x", "ask"],
    ["find . -name '*.tmp' -delete", "allow"],
    ["rm -rf build", "allow"],
    ["cat .pi/settings.json", "allow"],
    ["tool .", "allow"],
  ])("%s: %s", (command, expected) => {
    expect(actionOf(command, { "*": "allow" }, { files, policy: { yolo: true } })).toBe(expected);
  });
});

describe("a write from the shell", () => {
  test.each([
    ["sed -i s/a/b/ notes.txt", { bash: { "sed *": "allow" } }, "ask"],
    ["sed -i s/a/b/ notes.txt", { bash: { "sed -i *": "allow" } }, "allow"],
    ["mkdir new", { bash: { "mkdir *": "allow" }, write: "deny" }, "allow"],
    ["mkdir new > log", { bash: { "mkdir *": "allow" }, write: "deny" }, "deny"],
    ["echo x > new", { bash: "allow" }, "allow"],
    ["echo x > a.lock", { bash: "allow", write: { "*.lock": "deny" } }, "deny"],
  ])("%s under %j: %s", (command, permission, expected) => expect(actionOf(command, permission)).toBe(expected));
});

test("beside the sandbox, another shell's git asks in the temp folder", () => {
  const git = (folder) => actionOf(["exec_command", { cmd: `git -C ${folder} status` }], AUTO, { sandboxed: true });
  expect([git("/tmp"), git("src")]).toEqual(["ask", "allow"]);
});

test.each([
  [write(`missing/${"a".repeat(250)}/[...slug].ts`), "allow"],
  [`ls /${"?".repeat(30_000)}`, "ask"],
  [`touch ${"bb/".repeat(60_000)}`, "deny"],
  [`tool ${"bb/".repeat(60_000)}`, "ask"],
])("long path %# gets a verdict", (call, expected) => expect(actionOf(call, AUTO)).toBe(expected));

test("a direct MCP tool that is allowed by its own name needs no mcp rule", () => {
  const policy = { mcpServers: ["github"] };
  const actions = ["github_search", "github_merge"].map((tool) =>
    actionOf([tool, {}], { github_search: "allow" }, { policy }),
  );
  expect(actions).toEqual(["allow", "ask"]);
});

test("an untrusted policy can tighten and never loosen", () => {
  const policy = { untrusted: policyOf({ "*": "allow", bash: { "ls *": "deny" } }) };
  expect(["ls", "make", "pwd"].map((command) => actionOf(command, AUTO, { policy }))).toEqual(["deny", "ask", "allow"]);
});

test.each([
  ["x".repeat(2_000_001), "2 MB"],
  [`${"echo $(".repeat(201)}${")".repeat(201)}`, "200 levels"],
  [`${"{ ".repeat(201)}ls${"; }".repeat(201)}`, "200 levels"],
  [`${"nice ".repeat(202)}ls`, "200 levels"],
  [`a=x; ${"a=$a$a; ".repeat(40)}`, "steps"],
  [`f0() { ls; }; ${Array.from({ length: 30 }, (_, i) => `f${i + 1}() { f${i}; f${i}; }`).join("; ")}; f30`, "steps"],
])("command %# is refused, naming the limit", (command, limit) => {
  const { action, findings } = verdictOf(command, { "*": "allow" });
  expect([action, findings[0].effect.why]).toEqual(["deny", expect.stringContaining(limit)]);
});
