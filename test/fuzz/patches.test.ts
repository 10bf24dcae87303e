import assert from "node:assert/strict";
import * as fc from "fast-check";
import { singleQuoted } from "../shell/grammar.ts";
import { fuzz, joined, mutated, oneOf } from "./fuzz.ts";
import { checkedAction } from "./oracles.ts";

const MARKS = [..."*-+@ \t\n\r\"'\\/.:X", "*** ", "--- ", "+++ ", " b/", "../", "diff --git ", "*** Add File:"];
const NAMES = ["notes.txt", "src/app.js", "a b", "/dev/null", '"q\\"r"', "../up", "@a", "", "~/a"];
const HEADERS = [
  ...["*** Add File: ", "*** Update File: ", "*** Delete File: ", "*** Move to: ", "--- a/", "+++ b/", "*** a/"],
  ...["Index: ", "diff --git a/x b/", "rename to ", "copy from ", "+", "-", " ", "@@ -1 +1 @@ ", "*** End Patch"],
];
const line = fc.tuple(oneOf(HEADERS), oneOf(NAMES)).map((parts) => parts.join(""));
const noise = mutated(joined(line, "\n", 5), MARKS);

const codex = (name) => `*** Update File: ${name}\n@@\n-a\n+b`;
const unified = (name, stamp) => `--- a/${name}${stamp}\n+++ b/${name}${stamp}\n@@ -1 +1 @@\n-a\n+b`;
const piped = (program) => (text) => `${program} <<< ${singleQuoted(text.replaceAll("\0", ""))}`;

/** A section that changes a file, and the call that carries the whole text. */
const CARRIERS = {
  tool: [codex, (input) => ["apply_patch", { input }]],
  apply_patch: [codex, piped("apply_patch")],
  patch: [unified, piped("patch -p1")],
  git: [unified, piped("git apply")],
  file: [unified, () => "git apply change.diff"],
};

const patches = fc.record({
  carrier: oneOf(Object.keys(CARRIERS)),
  before: noise,
  after: noise,
  name: oneOf([".env", "docs/shortcut", "src/../.env", "a\u2028b.env"]),
  stamp: oneOf(["", "\t", "\tMon Jan 1", " 2020-01-01 00:00:00 +0000"]),
  ending: oneOf(["\n", "\r\n"]),
});

fuzz("the patch and diff readers", 300, patches, ({ carrier, before, after, name, stamp, ending }) => {
  const [section, callWith] = CARRIERS[carrier];
  const actionOn = (text, permission) =>
    checkedAction(callWith(text), permission, { files: { "/project/change.diff": `\n${text}` } });
  actionOn(after, { "*": "auto" });
  const text = ["*** Begin Patch", before, section(name, stamp).replaceAll("\n", ending), after, "*** End Patch"].join(
    ending,
  );
  assert.notEqual(actionOn(text, { "*": "allow", path: { "*.env": "deny" } }), "allow", "noise hides a denied file");
});
