import { describe, expect, test } from "vitest";
import { actionOf } from "../support/verdicts.ts";

const RULES = { "*": "allow", bash: { "*": "allow", "forbidden *": "deny" } };

// `%` stands for the payload's words, and `@` for the payload as one word.
const WRAPPERS = [
  "env A=1 %",
  "env =a %",
  "env - -u A %",
  "env -S @",
  "command %",
  "builtin eval @",
  "exec %",
  "time %",
  "/usr/bin/time -p %",
  "timeout -k 1 5 %",
  "nice -n 5 %",
  "ionice -c 3 %",
  "taskset -c 0 %",
  "nohup %",
  "busybox %",
  "arch -arm64 %",
  "caffeinate -i %",
  "sudo -u root %",
  "doas %",
  "su root -c @",
  "setsid -w %",
  "stdbuf -oL %",
  "strace -f %",
  "script -qc @ log",
  "hyperfine @",
  "watch -n 1 %",
  "watch -x %",
  "flock lock %",
  "flock lock -c @",
  "entr %",
  "echo a | xargs %",
  "echo a | xargs -I {} % {}",
  "echo a | gargs @",
  "echo a | rush @",
  "parallel % ::: a",
  "parallel ::: @",
  "parallel -- true @",
  "rust-parallel -j 2 % ::: a",
  "echo @ | rust-parallel env",
  "find src -exec % {} +",
  "find src -execdir % {} \\;",
  "fd . src -x %",
  "fd . src -X %",
  "rtk %",
  "rtk proxy %",
  "rtk proxy @",
  "rtk err %",
  "rtk run --command @",
  "trap @ EXIT",
  "eval @",
  "source /dev/stdin <<< @",
  "sh -c @",
  "bash -lc @",
  "zsh -c @",
  "bash <<END\n%\nEND",
  "echo @ | sh",
  "echo @ | dash -sc true",
  "tmux new -d @",
];

const RUNNERS = [
  "npx -y %",
  "npx -c @",
  "bunx %",
  "pnpx %",
  "npm exec -- %",
  "pnpm exec %",
  "pnpm -F web dlx %",
  "yarn exec %",
  "yarn dlx %",
  "bun x %",
  "corepack %",
  "uv run --frozen %",
  "uv tool run %",
  "uvx %",
  "poetry run %",
  "pipenv run %",
  "pipx run %",
  "conda run -n ml %",
  "bundle exec %",
  "composer exec %",
  "rustup run stable %",
  "mise exec node@24 -- %",
  "mise x -c @",
  "direnv exec . %",
  "dotenv -- %",
  "cross-env A=1 %",
  "pyenv exec %",
  "nix develop -c %",
  "nix-shell --run @",
  "xcrun --sdk macosx %",
  "xvfb-run -a %",
  "valgrind --leak-check=full %",
];

const around = (wrapper, words, word) => wrapper.replace(/%|(?<!\w)@/, (mark) => (mark === "%" ? words : word));

describe.each([...WRAPPERS, ...RUNNERS])("%s", (wrapper) => {
  test.each([
    ["an allowed payload runs", "permitted a", "'permitted a'", "allow"],
    ["a denied payload is denied", "forbidden a", "'forbidden a'", "deny"],
    ["an unreadable payload asks", "$(cat notes.txt) a", '"$(cat notes.txt)"', "ask"],
  ])("%s", (_, words, word, action) => expect(actionOf(around(wrapper, words, word), RULES)).toBe(action));
});

test.each([
  ...[...WRAPPERS, ...RUNNERS]
    .filter((wrapper) => /^(?!command|exec|time |valgrind)[\w/-]+ (-\S+ )+(\d )?%$/.test(wrapper))
    .map((wrapper) => wrapper.replace(" ", " --unheard-of value ").replace("%", "forbidden a")),
  "parallel {} ::: 'forbidden a'",
  "rust-parallel -r value forbidden a ::: b",
  "ltrace -x value forbidden a",
  "echo forbidden a | xargs -I {} -n 2 env",
])("a payload whose place is in doubt does not run unasked: %s", (command) => {
  expect(actionOf(command, RULES)).not.toBe("allow");
});

test.each(["echo a | sad forbidden b", "fselect forbidden from src", "runiq forbidden"])(
  "%s starts nothing",
  (command) => expect(actionOf(command, RULES)).toBe("allow"),
);
