import { expect, test } from "vitest";
import { WINDOWS } from "../../src/intent/paths.ts";
import { intentOf, stepsOf } from "../../src/intent/tools/intent.ts";
import { memoryHost, NOTHING_DECLARED, notation } from "../support/effects.ts";

const place = (path) => ({ absolute: path, real: path });
const host = memoryHost({}, { flavour: WINDOWS, project: place("C:\\work"), home: place("C:\\Users\\me"), env: {} });
const call = (command) => ({ tool: "powershell", input: { command } });
const steps = (command) => stepsOf(call(command), host, NOTHING_DECLARED);
const intent = (command) => intentOf(call(command), host, NOTHING_DECLARED);

test.each([
  ["GIT.EXE status; npm.cmd test", "git status ; npm test"],
  ["git fetch &&\r\n git status || git log # ; rm a", "git fetch && git status || git log"],
  ["git log |\n Select-Object -First 5", "git log | cat"],
  ["& 'C:\\Program Files\\Git\\git.exe' push", "'c:/program files/git/git' push"],
  [".\\tools\\Build.ps1 a\\b", "./tools/build.ps1 'a\\b'"],
  ["7z l a.zip", "7z l a.zip"],
  ["git commit -m 'it''s $5; rm a'", "git commit -m 'it'\\''s $5; rm a'"],
  ['git pu"sh" --format=a,b', "git push '--format=a,b'"],
  ["git add src\\*.ts '*.md'", "git add src/*.ts '*.md'"],
  ["git diff > out\\a.txt 2>&1", "git diff > out/a.txt"],
  ["git diff *>> a 2>$null", "git diff >> a"],
  ["type .\\.env", "cat ./.env"],
  ["get-content -Tail 5 -LiteralPath '~\\a b'", "cat ~/'a b'"],
  ["gc a, 'b,c' -ea SilentlyContinue", "cat a 'b,c'"],
  ["gc '-a'", "cat ./-a"],
  ["dir src\\*.ts -Rec", "ls -R src/."],
  ["ls", "ls"],
  ["Remove-Item -Force -Recurse build", "rm -r -f build"],
  ["copy -Destination b a", "cp a b"],
  ["Move-Item ..\\a", "mv ../a ."],
  ["Set-Content a .env", "tee a"],
  ["echo .env | Out-File -Append -FilePath a", "echo .env | tee -a a"],
  ["New-Item -ItemType Directory a", "mkdir a"],
  ["ni a; md b -Force", "touch a ; mkdir -p b"],
  ["sls .env a.txt", "grep -e '' a.txt"],
  ["gc a | sls x", "cat a | grep -e ''"],
  ["cd D:\\data; pwd", "cd D:/data ; pwd"],
])("%s is %s", (command, text) => {
  expect(steps(command).filter((step) => !step.passive)).toMatchObject([{ command: text }]);
});

test.each([
  "gc $file",
  'gc "$HOME\\a"',
  "gc .e`nv",
  "gc (echo .env)",
  "gc @arguments",
  "gc *",
  "gc '.en[v]'",
  "gc Env:TOKEN",
  "gci env:",
  "gc \u2018.env\u2019",
  "rm \u2013Recurse a",
  "gc -Unheard a",
  "gc -T a b",
  "gc a b",
  "gc 'a'b",
  "gc 'a",
  "gci | gc",
  "echo .. | gci",
  "find.exe KEY .env",
  "gci | Remove-Item",
  "gci | sort | sls KEY",
  "New-Item -ItemType SymbolicLink a -Value .env",
  "'.env' | gc",
  "[IO.File]::ReadAllText('.env')",
  "$env:PATH = 'tools'",
  "git --% %NAME%",
  "git log 'a\" --output=\"b'",
  "git log a>b",
  "git log >",
  "git log &",
  "git log\u00a0--output=a",
  "git log <# a #>",
  "echo ([char]97)",
  "echo a | sort { rm a }",
  "cd..",
  "D:",
  "Invoke-Expression 'git push'",
  "Start-Process git push",
  "Microsoft.PowerShell.Management\\Rename-Item a b",
  "cmd.exe /c git push",
  "pwsh -e ZwBpAHQA",
  ". .\\profile.ps1",
])("%s is unknown", (command) => {
  expect(steps(command).filter((step) => !step.passive)).toMatchObject([{ kind: "unknown", of: "command" }]);
});

test.each([
  "if ($a) { GIT push }",
  "gc $a; git push",
  "echo $(git push)",
  "foreach ($a in 1..2) {\n git push\n}",
  "$a = git push",
])("a rule still finds the command in %j", (command) =>
  expect(intent(command).effects).toContainEqual(expect.objectContaining({ words: ["git", "push"] })),
);

test("a rule can name the cmdlet behind an alias", () => {
  const words = ["Remove-Item", "-Recurse"];
  expect(intent("RI -r a").effects).toContainEqual(expect.objectContaining({ words, passive: true, risks: [] }));
});

test("paths follow the location and Windows' spellings", () => {
  expect(notation(intent("cd C:\\Work\\src; echo a > ..\\.ENV.").effects, host)).toContain("write .env");
});

test("the user is shown the text that will run", () => {
  const { command, effects } = intent("type a");
  expect(command).toBe("type a");
  expect(effects.filter((effect) => effect.span)).toEqual([]);
});

test("a script past the limit is refused", () => {
  expect(intent("gc a;".repeat(30_000)).effects).toContainEqual(expect.objectContaining({ of: "limit" }));
});
