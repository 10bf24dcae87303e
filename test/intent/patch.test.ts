import { expect, test } from "vitest";
import { patchedFiles } from "../../src/intent/tools/patch.ts";

const patch = (...lines) => ["*** Begin Patch", ...lines, "*** End Patch"].join("\n");

test.each([
  [
    "every header",
    patch("*** Add File: a", "+x", "*** Delete File: b", "*** Update File: c", "*** Move to: d"),
    ["a", "b", "c", "d"],
  ],
  ["CRLF", patch("*** Delete File: a b").replaceAll("\n", "\r\n"), ["a b"]],
  ["a here-document wrapper", `<<'EOF'\n${patch("*** Delete File: a")}\nEOF`, ["a"]],
  ["white space around a header", patch("\x85\t *** Delete File:  a \u00a0\x85"), ["a"]],
  ["added and removed lines", patch("*** Update File: a", "+*** Add File: b", "-*** Add File: c"), ["a"]],
  ["a leading @", patch("*** Delete File: @.env"), ["@.env", ".env"]],
  ["quotes", patch('*** Delete File: "@.env"'), ['"@.env"', "@.env", ".env"]],
  ["quotes after an @", patch("*** Delete File: @'.env'"), expect.arrayContaining(["@'.env'", ".env"])],
  ["an empty name", patch("*** Add File: a", "*** Delete File: "), undefined],
  ["no section", patch(), undefined],
  ["a unified diff", "--- a\n+++ b\n@@\n-x\n+y", undefined],
])("%s", (_, text, files) => {
  expect(patchedFiles(text)).toEqual(files);
});
