import { describe, expect, test } from "vitest";
import { effectsOf, memoryHost } from "../support/effects.ts";

const host = memoryHost(undefined, { env: { PATH: "/usr/bin:/bin", HOME: "/home/me", API_TOKEN: "hunter2" } });

/** The files that a script reads, what is unknown in it, and whether it shows a secret. */
const readsOf = (script) =>
  effectsOf(script, { host }).filter((line) => /^(read .*[^?]$|unknown|risk secret)/.test(line));

const table = (name, rows) =>
  describe(name, () => {
    test.each(Object.entries(rows))("%j", (script, expected) => expect(readsOf(script)).toEqual(expected.toSorted()));
  });

const PATH = "unknown path";
const COMMAND = "unknown command";

table("parameter operators on known text", {
  "x=.envrc; cat ${x:0:4}": ["read .env"],
  "x=a.env n=1; cat ${x:n} ${x: -3} ${x:1:-1}": ["read .env", "read env", "read .en"],
  "set -- a b c; cat ${@:2:1} ${@: -1}": ["read b", "read c"],
  "xs=(a b c); i=1; cat ${xs[i]} ${xs[-1]}": ["read b", "read c"],
  "xs=(a b); xs[1]=c; cat ${xs[@]}": ["read a", "read c"],
  "x=a.tar.gz; cat ${x/.*/.md} ${x//[ar]/o} ${x/#a/b} ${x/%gz/xz}": [
    "read a.md",
    "read o.too.gz",
    "read b.tar.gz",
    "read a.tar.xz",
  ],
  "x=ab; cat ${x^} ${x^^}": ["read Ab", "read AB"],
  'x=; cat "${x:-\'a\'}" "${x:-~}"': ["read 'a'", "read ~"],
  "x=1 y=; : ${x:-${y:=a}}; cat ${y:-.env}": ["read .env"],
  "xs=(a .env); r='xs[1]'; cat ${!r}": [PATH],
  "IFS=', '; x='a , b'; set -- $x; cat $2": ["read b"],
  "set -- .e nv; IFS=; x=$*; cat $x": ["read .env"],
  'e=; set -- "$e$@" .env; cat "$1"': ["read .env"],
  "cat ~\\\n/a": ["read /home/me/a"],
  'set -- a $(ls); cat "$1"': ["read a"],
});

table("what a substitution prints", {
  "cat $(echo a; echo b)": ["read a", "read b"],
  "cat $(cd src; pwd)/app.js": ["read src/app.js"],
  "cat $(x=a; echo -n $x && echo b)": ["read ab"],
  "f() { echo $1.txt; }; cat $(f a)": ["read a.txt"],
  "cat $(dirname src/a || echo .)/app.js": ["read src/app.js"],
  "cat $(false || echo a)": ["read a"],
  "n=$(seq 1 || echo 0); echo $((n + 1))": [],
  "for n in $(seq 1 3); do echo $((n * 2)); done": [],
  'while read -r f; do cat "$f"; done < <(find src/sub -type f)': ["read src/sub/{deep.ts}"],
  'while read -r f; do cat "$f"; done < <(ls)': [PATH],
  "ls -t notes.txt *.sh | head -1 | xargs cat": ["read notes.txt", "read run.sh"],
  "ls src | xargs cat": [PATH],
  "find src/sub -type f | sed -n 1,5p | xargs cat": ["read src/sub/{deep.ts}"],
  "find src/sub -type f | sed s/a/b/ | xargs cat": [PATH],
  "cat $(ls || echo a)": [PATH],
  "cat $(echo .env; exit; echo a)": [PATH],
  "cat $(echo -n .env; : $((1/0)); echo a)": [PATH],
  "cat $(echo -n .env; false && echo a)": [PATH],
  "cat $(! echo a || echo .env)": [PATH],
});

table("a count is a number", {
  "n=$(grep -c x a); echo $((n + 1)) $((${n:-0} * 2)); [[ $n -gt 0 ]]": ["read a"],
  "echo $(($(stat -c %s a) + $(jq '.items | length' b) + $(ls | wc -l | tr -d ' ')))": ["read b"],
  "[[ $(curl -s -o /dev/null -w '%{http_code}' localhost) -eq 200 ]]": [],
  'n=$(grep -n x a | head -1 | cut -d: -f1); sed -n "${n},$((n + 20))p" a': ["read a"],
  "echo $(($(grep -c x a || true) + $(rg -c x notes.txt)))": ["read a", "read notes.txt"],
  'rg -n x notes.txt | cut -d: -f1 | while read n; do sed -n "$((n + 1))p" a; done': ["read notes.txt", "read a"],
  'git log --format=%h | while read h; do git show "$h"; done': [],
  "git log --format=%h | while read h; do echo $((h)); done": [COMMAND],
  "echo $(($(rg -c x src/sub)))": ["read src/sub/{deep.ts}", COMMAND],
  "binary=$(cat b); echo $(($(grep -n x a | cut -d: -f1)))": ["read a", "read b", COMMAND],
  'a=(b c); for i in "${!a[@]}"; do cat "${a[i]}"; done': ["read b", "read c"],
  "echo $(($(grep -c x a b)))": ["read a", "read b", COMMAND],
  "echo $(($(grep -n -A1 x a | cut -d: -f1)))": ["read a", COMMAND],
  "echo $(($(grep -n x a | cut -d: -f2)))": ["read a", COMMAND],
  'echo $(($(echo -e "$(grep -n x a)" | cut -d: -f1)))': ["read a", COMMAND],
  "echo $(($(rgrep -n x src/sub | cut -d: -f1)))": ["read src/sub/{deep.ts}", COMMAND],
  'echo $(($(echo "$((1)):$(cat a)" | cut -d: -f1)))': ["read a", COMMAND],
});

table("a command that fails prints nothing", {
  "cat $(wc -l < a).env": ["read a", "read ….env", "read .env"],
  "cat $(wc -l < notes.txt).env": ["read notes.txt", "read ….env"],
  "rm notes.txt; cat $(wc -l < notes.txt).env": ["read notes.txt", "read ….env", "read .env"],
  'n=$(seq 0); a=($n x .env); cat "${a[1]}"': [PATH],
  "n=$(seq 0); cat ${n:+1}.env": [PATH],
  'n=$(seq 0); for f in ${HOME:+"$n"}; do cat $f.env; done': ["read ….env", "read .env"],
  "cat $(nproc | tr -d 0-9).env": [PATH],
  "cat $(grep -cq x a || echo 0).env": ["read a", "read ….env", "read .env"],
  'grep -r "$(git rev-parse HEAD)" src/sub': ["read src/sub/{deep.ts}"],
  "n=$(seq 0); echo $n $n $n $n $n": [],
  'cd "$(seq 0)" && cat a': ["read …/a", "read a"],
  'n=$(seq 0); sed "$@"$n "r .env"': ["read r .env", "read .env", COMMAND],
  "find src -name none | xargs grep -r --include=.env x": ["read src/{}", "read ./{.env}"],
  "cat < $(grep -c x a).env": ["read a", "read ….env", "read .env"],
  "cat $(seq 0).en*": [PATH],
  "cat $!.env": ["read ….env", "read .env"],
  "n=$(seq 0); cat ${n:-.env}": [PATH],
  'for n in "$(seq 0)"; do cat $n.env; done': ["read ….env", "read .env"],
  "cat $(mktemp missing/XXX).env": [PATH],
  "cat $(date -d never +%F).env": [PATH],
  "awk $(seq 0) 'BEGIN { getline < \".env\" }'": ['read BEGIN { getline < ".env" }', "read .env"],
});

table("a hash may begin with a letter", {
  "echo $(($(git rev-parse --short HEAD)))": [COMMAND],
  'sed "$(git rev-parse HEAD)p; touch b" a': ["read a", COMMAND],
});

table("secrets", {
  '[ -n "$API_TOKEN" ] && test -z "${API_TOKEN:-}" && [[ -n $API_TOKEN ]]': [],
  "echo ${API_TOKEN:+set} ${#API_TOKEN}": [],
  '[ "$API_TOKEN" = a ]': ["risk secret"],
  'set -x; [ -n "$API_TOKEN" ]': ["risk secret"],
  "set -x; [[ -n $API_TOKEN ]]": ["risk secret"],
  'test() { echo "$2"; }; test -n "$API_TOKEN"': ["risk secret"],
});

const BRANCHES = "ls && v=1; ls && w=1; ls && y=1; ls && z=1";

table("states that a branch, a jump or an error leaves", {
  "cd src < missing; cat a": ["read missing", "read a", "read src/a"],
  "cd missing/../src; cat a": ["read a", "read src/a"],
  "x=a; exit > docs/no/file; cat $x": ["read a"],
  "f() { cd missing || return; cat a; }; f": ["read missing/a"],
  "x=a; for i in 1 2; do x=b; break; x=c; done; cat $x": ["read b"],
  "for i in a b; do for j in c d; do x=$i$j; continue 2; done; x=e; done; cat $x": ["read bc"],
  "exit; x=a; cat $x": ["read a"],
  "x=a; while true; do x=b; break; done; cat $x": ["read b"],
  "x=.env; : $((1/0)); x=a\ncat $x": ["read .env", "read a"],
  "x=a; : $((1+1)); x=b\ncat $x": ["read b"],
  [`ls && set -f; ${BRANCHES}; cat .en*`]: [PATH],
  [`x=; ls && x=1; ${BRANCHES}; cat \${x:-.env}`]: [PATH],
  "f() { trap 'cat $x' RETURN; local x=.env; }; x=a; f": ["read .env", "read a"],
  [`ls && for ((i=0; i<2; i++)); do :; done; ${BRANCHES}; for ((i=0; i<2; i++)); do :; done`]: [],
  "f() { cd src; }; trap f DEBUG; ls": [COMMAND],
});

table("attributes and scope", {
  "x=.env; local x=a; cat $x": [PATH],
  "declare -i x; unset x; x=.env; cat $x": ["read .env"],
  "declare -i x; f() { local x=.env; cat $x; }; f": ["read .env"],
  "declare -i x; declare +i x": [COMMAND],
  "xs=(a .env); for xs in b; do cat ${xs[1]}; done": ["read .env"],
  "unset RANDOM": [COMMAND],
  "f() { local x=a; declare -g x=.env; }; f": [COMMAND],
  "x=a; x=.env :; cat $x": ["read a", "read .env"],
  "x=; x=${x:=.env} ls; cat $x": ["read .env"],
  "x=; ls <<< ${x:=a}; cat ${x:-.env}": [PATH],
  "x=a; x=.env true; cat $x": ["read a"],
  "IFS=, bash -c 'x=a,b; cat $x'": ["read a,b"],
  "f() { cd ..; }; export -f f; bash -c f": [COMMAND],
  "export x=a; env -i bash -c 'cat .env$x'": [PATH],
  "env -u HOME bash -c 'cat .env$HOME'": [PATH],
  "export x=a; env y=b bash -c 'cat $x $y'": ["read a", "read b"],
  "BASH_ENV=a bash -c ls": [COMMAND],
  "alias a=ls\nf() { a; }\nalias a=pwd\nf": [COMMAND],
});

table("a sweep's names", {
  'find src -name app.js | while IFS= read -r f; do cat "$f"; done': ["read src/{app.js}"],
  'find src -name app.js | while IFS=s read -r f; do cat "$f"; done': [PATH],
  'set -- $(find src); cat "$2"': [PATH],
  "find src -name app.js | { exec <<< .env; xargs cat; }": ["read src/{app.js}", COMMAND],
});

table("braces and globs", {
  "cat {x}y,.env}": ["read x}y", "read .env"],
  "cat {a} a,b} {}.. '{'c,d}": ["read {a}", "read a,b}", "read {}..", "read {c,d}"],
  "shopt -s extglob\ncat !(a)": [PATH],
  "cat .en*$$": [PATH],
  "cat .[[=e=]]nv .[[.e.]]nv": ["read .env"],
  "cat .[[=e=]nv": ["unknown path"],
  'cat .["!"e]nv': ["read .env"],
  [`cat .[${"e".repeat(300)}]nv`]: [PATH],
});

table("other shells' syntax", {
  "sh -c '((ls))'": [COMMAND],
  "sh -c 'echo &>/dev/null ls'": [COMMAND],
  "sh -c '[[ a || ls ]]'": [COMMAND],
  "sh -c 'echo $((1 + 1)) &>/dev/null; [[ -n a ]]'": [],
  "=ls": [COMMAND],
  "echo *(e:ls:)": ["unknown syntax"],
  "echo ${(e)x}": [COMMAND],
});

test.each([
  "print(1",
  "echo $a\\\nb",
  'echo "$\\\na"',
  "echo $[1",
  "echo ${ a",
  "git 2\\\n>a push",
  "for 1 in a; do :; done",
  "f (a",
  "echo $(f(a)",
  "echo `f(a`",
  "f() { g(a; }",
  "cat <<'a\nb",
  "a | | b",
  "echo $(if a)",
])("%j does not parse", (script) => expect(effectsOf(script)).toContain("unknown syntax"));

// A step that took quadratic time would run into the test's time limit.
test.each([
  ["brackets", `echo ${"[".repeat(200_000)}`],
  ["backslashes in a bracket", `x='[${"\\".repeat(200)}'; echo \${x#$x}`],
  ["a long sum", `echo $((${Array.from({ length: 20_000 }, (_, index) => `v${index}`).join("+")}))`],
  ["a long pipeline", `${"echo | ".repeat(20_000)}echo`],
  ["a long array", `xs=(${"a ".repeat(100_000)}); echo "\${xs[*]}"`],
  ["many branches", `if ls; then :; ${"elif ls; then :; ".repeat(10_000)}fi`],
  ["a declaration", `declare '${"[".repeat(200_000)}'`],
])("a command with %s is read to its end", (_, script) => expect(effectsOf(`${script}; cat a`)).toContain("read a"));
