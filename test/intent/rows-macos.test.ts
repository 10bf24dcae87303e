import { expect, test } from "vitest";
import { effectsOf, FILES, memoryHost } from "../support/effects.ts";

const files = { ...FILES, "/project/docs/away": "->/outside", "/project/a": "" };
const linux = memoryHost(files);
const macos = memoryHost({ ...files, "/System/Library/.keep": "" });

test.each([
  ["cp a --suffix .env src", ["read .env", "write src/.env"]],
  ["cp a -t src build", ["read src", "write build/a", "write build/src"]],
  ["cp -r docs c", ["read docs/{away/data.txt,guide.md,shortcut}", "write c/{away/data.txt,guide.md,shortcut}"]],
  ["mv a -S .env src", ["read .env", "write .env", "write src/.env"]],
  ["install -D src a b", ["write b"]],
  ["touch a -d /outside/b", ["write /outside/b"]],
  ["truncate -s 0 a -s .env", ["write .env"]],
  ["mkdir b -m /outside/c", ["write /outside/c"]],
  ["chmod 777 a --reference .env", ["write .env"]],
  ["sed 'w /outside/b' a -e p", ["read p", "write /outside/b"]],
  ["sed -i s/a/b/ 'w /outside/b'", ["write /outside/b"]],
  ["sed -i .bak -e p a", ["write a.bak"]],
  ["awk -bF 1 .env", ["unknown command"]],
  ["tar -cf c.tar a --exclude .env", ["read .env"]],
  ["cp -R docs c", []],
  ["cp a b -v", []],
  ["gcp -r docs c", []],
  ["mkdir -p b/c", []],
  ["sed -i '' -e /a/d -e /b/d a", []],
  ["sed -i s/a/b/ notes.txt", []],
  ["sed -n 1,5p a", []],
  ["awk -F - -v n=1 -- 1 a", []],
  ["tar -czf c.tgz --exclude sub -C src .", []],
])("on macOS, %s also has %j", (command, more) => {
  const usual = effectsOf(command, { host: linux });
  expect(effectsOf(command, { host: macos }).filter((line) => !usual.includes(line))).toEqual(more);
});
