// Pi's own tools, and the shapes that extensions give them when they replace them.
import { patchedFiles } from "./patch.ts";
import {
  type Access,
  type Call,
  EDITS,
  each,
  field,
  file,
  type Input,
  isGiven,
  type Step,
  shell,
  type ToolRow,
  unreadable,
  use,
} from "./row.ts";

const from = "Pi";

const finds = (kind: "read" | "list", tool: string): Access => ({
  lookup: "existing",
  touches: [{ kind, tools: [tool] }],
});
const READ = finds("read", "read");
const WRITE: Access = { lookup: "new", touches: [{ kind: "write", tools: ["write"] }] };
const EDIT: Access = { lookup: "existing", touches: [{ kind: "read" }, { kind: "write", tools: ["edit"] }] };

const searches = (access: Access) => (input: Input, call: Call) =>
  file(call, isGiven(input.path) ? input.path : ".", access);

/** The files of a Codex patch, or of a script that has a `[path]` line for each. */
function scripted(call: Call, text: unknown): Step[] {
  if (typeof text !== "string") return [unreadable("patch")];
  const sections = text.split("\n").flatMap((line) => /^\[(.+)\]\s*$/.exec(line)?.[1]?.trim() ?? []);
  const paths = [...(patchedFiles(text) ?? []), ...sections];
  return paths.length > 0 ? paths.flatMap((path) => file(call, path, EDITS)) : [unreadable("patch")];
}

function edit(input: Input, call: Call): Step[] {
  const paths = [input, ...each(input.multi), ...each(input.edits)].map((part) => field(part, "path"));
  const steps = [
    ...[...new Set(each(paths))].flatMap((path) => file(call, path, EDIT)),
    ...each([input.text, input.patch]).flatMap((text) => scripted(call, text)),
  ];
  return steps.length > 0 ? steps : [unreadable("path")];
}

export const PI_TOOLS: ToolRow[] = [
  {
    names: ["read"],
    from,
    does: (input, call) => file(call, input.path, READ),
    examples: [
      [{ path: "src/../.env" }, "read .env as read"],
      [{ path: "~/notes" }, "read /home/me/notes as read"],
      [{ path: "file:///project/%2Eenv" }, "read .env as read"],
      [{ path: "@a" }, "read @a as read", "read a as read"],
      [{ path: ["a"] }, "unknown syntax"],
    ],
  },
  {
    names: ["write"],
    from,
    does: (input, call) => file(call, input.path, WRITE),
    examples: [
      [{ path: "a", content: "cat .env" }, "write a as write"],
      [{}, "unknown syntax"],
    ],
  },
  {
    names: ["edit"],
    from,
    does: edit,
    examples: [
      [{ path: "a", edits: [{ oldText: ".env", newText: "" }] }, "read a", "write a as edit"],
      [{ path: "a", edits: [{ set_line: { anchor: "1:ab" } }] }, "read a", "write a as edit"],
      [{ path: "a", multi: [{}, { path: "b" }] }, "read a", "write a as edit", "read b", "write b as edit"],
      [{ text: "[a]\n@REPLACE\n-[x]\n+[y]" }, "read a", "write a as write,edit"],
      [{ patch: "*** Begin Patch\n*** Delete File: a\n*** End Patch" }, "read a", "write a as write,edit"],
      [{ text: "no file here" }, "unknown syntax"],
      [{ edits: [] }, "unknown syntax"],
    ],
  },
  {
    names: ["grep"],
    from,
    // No sweep: the lines of protected files are taken out of its result.
    does: searches(finds("read", "grep")),
    examples: [
      [{ pattern: ".env", path: "src" }, "read src as grep"],
      [{ pattern: "a", path: "" }, "read . as grep"],
    ],
  },
  {
    names: ["find"],
    from,
    does: searches(finds("list", "find")),
    examples: [[{ pattern: "*.env" }, "list . as find"]],
  },
  {
    names: ["ls"],
    from,
    does: searches(finds("list", "ls")),
    examples: [[{ path: ".." }, "list / as ls"]],
  },
  {
    names: ["bash"],
    from,
    does: (input, call) => shell(call, input.command),
    examples: [
      [{ command: "ls", background: true }, "shell ls"],
      [{ cmd: "ls" }, "unknown syntax"],
    ],
  },
  {
    // A script's inner calls each come to the gate.
    names: ["codemode", "tool_search"],
    from,
    does: (_, call) => [use(call.tool)],
    examples: [[{ code: "await tools.read({ path: '.env' })" }, "use codemode"]],
  },
];
