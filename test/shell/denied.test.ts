import * as fc from "fast-check";
import { expect, test } from "vitest";
import { actionOf } from "../support/verdicts.ts";
import { doubleQuoted, singleQuoted } from "./grammar.ts";

const RULES = { "*": "allow", bash: { "*": "allow", "forbidden *": "deny" } };

const SPELLINGS = [
  (name) => name,
  singleQuoted,
  (name) => `\\${name}`,
  (name) => `/usr/bin/${name}`,
  (name) => `${name.slice(0, 2)}""${name.slice(2)}`,
  (name) => `${name.slice(0, 2)}\\\n${name.slice(2)}`,
  (name) => `$'\\x${name.charCodeAt(0).toString(16)}'${name.slice(1)}`,
  (name) => `{${name},a}`,
  (name) => `$(echo ${name})`,
  (name) => `\${HOME:+${name}}`,
];

const WRAPPERS = ["env", "env A=1", "command", "exec", "time", "timeout 5", "nice -n 1", "nohup", "sudo", "setsid"]
  .concat("stdbuf -oL", "xargs", "flock lock", "ionice -c 3", "doas")
  .map((wrapper) => (command) => `${wrapper} ${command}`);

const NESTINGS = [
  ...["{ @\n}", "( @\n)", ": $( @\n)", ': "$( @\n)"', ": <( @\n)", "x=$( @\n)", ": ${x:-$( @\n)}", "true && { @\n}"],
  ...["if @\nthen :; fi", "if false; then @\nfi", "for i in 1; do @\ndone", "while @\ndo break; done", "{ @\n} &"],
  ...["case a in a) @\n;; esac", "f() { @\n}; f", "ls | { @\n}", "[[ -n $( @\n) ]]", ": $(( $( @\n) ))"],
  ...["coproc { @\n}", "xs=($( @\n))", ": > $( @\n)", "! { @\n}", "exit; @"],
]
  .map((form) => (script) => form.replace("@", () => script))
  .concat(
    ["eval @", "bash -c @", "sh -ec @", "trap @ EXIT", "echo @ | sh", "bash <<< @", 'x=@; eval "$x"', "watch @"]
      .concat("find . -exec sh -c @ \\;", "ls | xargs sh -c @", "source /dev/stdin <<< @", "alias a=@\na")
      .flatMap((form) =>
        [singleQuoted, doubleQuoted].map((quote) => (script) => form.replace("@", () => quote(script))),
      ),
  );

const some = (steps, maxLength) => fc.array(fc.constantFrom(...steps), { maxLength });
const disguises = fc
  .tuple(fc.constantFrom(...SPELLINGS), some(WRAPPERS, 3), some(NESTINGS, 4))
  .map(([spell, ...steps]) => steps.flat().reduce((text, step) => step(text), `${spell("forbidden")} now`));

test("wrapping, quoting or nesting a denied command never yields allow", async () => {
  const [numRuns, seed] = [Number(process.env.BASH_SCRIPTS ?? 1000), Number(process.env.BASH_SEED ?? 1)];
  await fc.assert(
    fc.property(disguises, (script) => actionOf(script, RULES) !== "allow"),
    { numRuns, seed },
  );
});

test.each([...WRAPPERS, ...NESTINGS].map((step) => [step("forbidden now"), step("permitted now")]))(
  "%j is denied, and only for the command in it",
  (denied, twin) => {
    expect(actionOf(denied, RULES)).toBe("deny");
    expect(actionOf(twin, RULES)).not.toBe("deny");
  },
);

test.each([
  [
    "git push --force *",
    "deny",
    ["git -C src push origin -f", '/usr/bin/git push "--force"'],
    ['git commit -m "git push --force"'],
  ],
  ["rm -rf /*", "deny", ["rm -fr /etc", "rm --recursive --force /"], ["rm -rf build"]],
  ["curl * | sh", "deny", ["curl -s example.com | sh"], ["curl -s example.com"]],
  ["cat *", "allow", ["cat a", "/bin/cat a", "timeout 5 cat a"], ["./tools/cat a", "PATH=tools cat a"]],
])("the manual's rule %j matches what the manual says", (pattern, action, matched, others) => {
  const isDecided = (command) =>
    actionOf(command, { "*": "allow", bash: { "*": "ask", [pattern]: action } }) === action;
  expect([...matched, ...others].filter(isDecided)).toEqual(matched);
});
