import { expect, test } from "vitest";
import { actionOf } from "../support/verdicts.ts";

const files = {
  "/project/.git/HEAD": "ref: refs/heads/main\n",
  "/project/.git/packed-refs": "0a refs/heads/docs\n",
  "/project/.git/config":
    '[include]\n\tpath = more\n[alias]\n\tpf = push --force\n\tship = "!git status && git push"\n',
  "/project/.git/more": "[Alias]\r\n  Undo = reset \\\r\n --hard\r\n[user]\r\n  st = reset --hard\r\n",
  "/home/me/.gitconfig": "[alias]\n  co = checkout\n  lg = log --format=%C(red)%h\n",
};

test.each([
  ["git push * main", "git push origin main v1.0", "deny"],
  ["git push origin main", "git push origin topic main", "deny"],
  ["git push origin main", "git push origin topic other", "allow"],
  ["git branch -D main *", "git branch -D topic main", "deny"],
  ["git push * main", "git push -u origin HEAD", "deny"],
  ["git push * main", "git push", "deny"],
  ["git push * main", "git push --tags", "allow"],
  ["git push * main", "git push --all origin", "ask"],
  ["git push * main", "git checkout -b topic && git push -u origin HEAD", "allow"],
  ["git push * next", "git switch next && git push", "deny"],
  ["git push * main", "git rebase origin/main && git branch -D old && git checkout -- notes.txt && git push", "deny"],
  ["git push * main", "until GIT_TERMINAL_PROMPT=0 git push; do sleep 1; done", "deny"],
  ["git push * next", "git branch -M next && git push -u origin HEAD", "deny"],
  ["git push * next", "git checkout next -- notes.txt && git push", "allow"],
  ["git push * next", 'git checkout "$(cat notes.txt)" && git push origin HEAD', "ask"],
  ["git push * next", 'git co next && git push origin "$(git branch --show-current)"', "ask"],
  ["git push * next", './run.sh; git push origin "$(git branch --show-current)"', "ask"],
  ["git push * next", "git push origin $(git rev-parse next rev-parse --abbrev-ref HEAD)", "ask"],
  ["git checkout -- *", "git checkout docs", "allow"],
  ["git checkout -- *", "git checkout src", "deny"],
  ["git *", "git-cliff", "allow"],
  ["gh api * -X *", "gh api user", "allow"],
  ["git push * next", 'cd "$(cat notes.txt)" && git push', "ask"],
  ["git push *", 'cd "$(cat notes.txt)" && git pf', "ask"],
  ["git push", "git push -v", "deny"],
  ["git push --force *", "git push --all", "allow"],
  ["git push --force *", "git push --mirror", "deny"],
  ["git push --force *", 'git commit -m a && git push origin "$(git branch --show-current)"', "allow"],
  ["git push * main", 'git push origin "$(git rev-parse --abbrev-ref HEAD)"', "deny"],
  ["git push * next", 'git checkout next; git push origin "$(git branch --show-current)"', "ask"],
  ["git checkout -- *", "git checkout HEAD .", "deny"],
  ["git checkout -- *", "git checkout topic", "allow"],
  ["git stash push *", "git stash -u", "deny"],
  ["git stash push *", "git stash list", "allow"],
  ["git pull --rebase *", "git pull -r", "deny"],
  ["git reset --hard *", "/usr/lib/git-core/git-reset --hard", "deny"],

  ["git push --force *", "git pf origin", "deny"],
  ["git push *", "git ship", "deny"],
  ["git reset --hard *", "git undo", "deny"],
  ["git reset --hard *", "git st", "allow"],
  ["git checkout -- *", "git -C src co app.js", "deny"],
  ["git push *", "git lg", "allow"],
  ["git reset --hard *", "git config alias.x 'reset --hard' && git x", "ask"],
])("a deny for %s on %s: %s", (pattern, command, expected) => {
  expect(actionOf(command, { "*": "allow", bash: { "*": "allow", [pattern]: "deny" } }, { files })).toBe(expected);
});

test.each([
  ["git config --global user.name x", "deny"],
  ["git config user.name x", "allow"],
  ["GIT_DIR=/outside/.git git log", "deny"],
  ["go build -o=/outside/x", "deny"],
  ["java -Dlog.dir=/outside -jar a.jar", "deny"],
  ["mvn -Dcontext.path=/api test", "allow"],
  ["unlisted -o../outside/x", "deny"],
  ["java -cp lib:/outside/x.jar Main", "deny"],
  ["cmake -DCMAKE_INSTALL_PREFIX:PATH=/outside .", "deny"],
  ["ssh -oIdentityFile=~/.ssh/key host", "deny"],
  ["socat - FILE:/outside/data.txt", "deny"],
  ["openssl req -subj /CN=localhost", "allow"],
])("with the outside denied, %s: %s", (command, expected) => {
  expect(actionOf(command, { "*": "allow", external_directory: "deny" }, { files })).toBe(expected);
});

test("an alias that is allowed by name is not caught by the rule for all of git", () => {
  const bash = { "git *": "deny", "git lg": "allow", "git pf": "allow", "git push *": "deny" };
  expect(actionOf("git lg", { "*": "allow", bash }, { files })).toBe("allow");
  expect(actionOf("git pf", { "*": "allow", bash }, { files })).toBe("deny");
});
