// Other extensions' tools that read, search, edit or upload files.
import type { Sweep } from "../effects.ts";
import { guessed } from "./guess.ts";
import { patchedFiles } from "./patch.ts";
import {
  BY_EDITING,
  BY_READING,
  type Call,
  decoded,
  EDITS,
  each,
  field,
  file,
  files,
  type Input,
  isGiven,
  named,
  READS,
  type Step,
  swept,
  type ToolRow,
  unreadable,
  use,
} from "./row.ts";

/** A search whose result the gate cannot filter. */
const CODE_SEARCH: Sweep = { skipHidden: true, ignoreFiles: [".gitignore", ".ignore"] };

function applyPatch(input: Input, call: Call): Step[] {
  const patches = each([input.input, input.patch, input.patchText]);
  return (patches.length > 0 ? patches : [""]).flatMap((text) => {
    const paths = typeof text === "string" && patchedFiles(text);
    return paths ? files(call, paths, EDITS) : [unreadable("patch")];
  });
}

/** An anchor stands for a line of some file that was read before, and only the tool knows which. */
function byAnchor(input: Input, call: Call): Step[] {
  const { path, ...rest } = input;
  const unseen: Step = { kind: "unknown", of: "path", access: "write", why: "it edits by anchor and names no file" };
  const edited = isGiven(path) ? file(call, path, EDITS) : [named("write"), named("edit"), unseen];
  // `copy` and `move` have a second file, and another package's tools of these names have their own.
  return [...edited, ...guessed(call, rest)];
}

const GLOB = /[*?[{]/;

function outline({ path }: Input, call: Call): Step[] {
  if (typeof path !== "string" || !GLOB.test(path)) return swept(call, isGiven(path) ? path : ".", CODE_SEARCH);
  const folder = path.slice(0, path.replaceAll("\\", "/").lastIndexOf("/", path.search(GLOB)) + 1);
  const pattern = path.slice(folder.length);
  if (pattern.includes(".."))
    return [{ kind: "unknown", of: "path", access: "read", why: "its glob leaves its folder" }];
  const name = pattern.split(/[\\/]/).at(-1) ?? "";
  // A name with brackets, as in `app/[id].ts`, may also be meant as it stands.
  const literal = pattern.includes("*") ? [] : swept(call, path, CODE_SEARCH);
  return [...literal, ...swept(call, folder || ".", /[[\]{}]/.test(pattern) || !name ? {} : { only: { name } })];
}

function fetches(input: Input, call: Call): Step[] {
  const requested = each(decoded(input.requests)).map((request) => field(request, "url") ?? request);
  const urls = [...each(input.url), ...each(input.urls), ...requested];
  const local = urls.filter((url) => typeof url !== "string" || /^(\.{0,2}[\\/]|file:\/\/|[a-z]:[\\/])/i.test(url));
  return [use(call.tool, "network"), ...files(call, local, READS)];
}

const patch = (...lines: string[]) => ["*** Begin Patch", ...lines, "*** End Patch"].join("\n");

export const FILE_TOOLS: ToolRow[] = [
  {
    names: ["apply_patch"],
    from: "@howaboua/pi-codex-conversion",
    ways: BY_EDITING,
    does: applyPatch,
    examples: [
      [
        { input: patch("*** Update File: a", "*** Move to: b") },
        "read a",
        "write a as write,edit",
        "read b",
        "write b as write,edit",
      ],
      [{ patchText: patch("*** Add File: a", "+*** Add File: b") }, "read a", "write a as write,edit"],
      [{ input: "--- a\n+++ b" }, "unknown syntax"],
      [{}, "unknown syntax"],
    ],
  },
  {
    names: ["view_image"],
    from: "@howaboua/pi-codex-conversion",
    ways: BY_READING,
    does(input, call) {
      const paths = each([input.path, input.file_path, input.image_path]);
      return paths.length > 0 ? files(call, paths, READS) : [unreadable("path")];
    },
    examples: [
      [{ image_path: "a.png" }, "read a.png as read"],
      [{}, "unknown syntax"],
    ],
  },
  {
    names: ["ast_search", "sg"],
    from: "pi-hashline-readmap",
    ways: BY_READING,
    does: (input, call) => swept(call, isGiven(input.path) ? input.path : ".", CODE_SEARCH),
    examples: [
      [{ pattern: "f($A)" }, "read ./** as read"],
      [{ pattern: "f($A)", path: "a.ts" }, "read a.ts as read"],
    ],
  },
  {
    names: ["replace", "replace_match", "insert", "copy", "move"],
    from: "pi-hashline-edit-pro",
    ways: BY_EDITING,
    does: byAnchor,
    examples: [
      [{ path: "a", remove_from: "aB3", remove_to: "cD4", text: ".env" }, "read a", "write a as write,edit"],
      [{ remove_from: "aB3", remove_to: "cD4", text: "" }, "passive use write", "passive use edit", "unknown path"],
      [{ path: "a", to_path: "b" }, "read a", "write a as write,edit", "guessed read b", "guessed write b"],
    ],
  },
  {
    names: ["undo_last_change"],
    from: "pi-hashline-edit-pro",
    ways: BY_EDITING,
    does: (input, call) => file(call, input.path, EDITS),
    examples: [[{ path: "a" }, "read a", "write a as write,edit"]],
  },
  {
    names: ["outline"],
    from: "pi-hashline-edit-pro",
    ways: BY_READING,
    does: outline,
    examples: [
      [{ path: "a.ts" }, "read a.ts as read"],
      [{ path: "src" }, "read src/** as read"],
      [{ path: "src/**/*.ts" }, "read src/** as read"],
      [{ path: "src/[id].ts" }, "read src/[id].ts as read", "read src/** as read"],
      [{ path: "src/*/../../.env" }, "unknown path"],
    ],
  },
  {
    names: ["fetch_content"],
    from: "pi-web-access",
    does: fetches,
    examples: [
      [{ url: "https://example.com/.env" }, "use fetch_content (network)"],
      [
        { urls: ["./a.mp4", "file:///home/%62"] },
        "use fetch_content (network)",
        "read a.mp4 as read",
        "read /home/b as read",
      ],
    ],
  },
  {
    names: ["ctx_fetch_and_index"],
    from: "context-mode",
    does: fetches,
    examples: [[{ requests: [{ url: "https://example.com" }] }, "use ctx_fetch_and_index (network)"]],
  },
];
