import { expect, test } from "vitest";
import { isFullyDenied } from "../../src/policy/reachable.ts";
import { GLOBAL, load, PROJECT, setup } from "../config/setup.ts";

const TOOLS = "bash read write edit grep exec_command tmux apply_patch view_image mcp mcp__docs mcp__docs__purge other";
const denied = ({ policy }) =>
  TOOLS.split(" ")
    .filter((tool) => isFullyDenied(tool, policy))
    .join(" ");

test.each([
  [{ "*": "ask" }, ""],
  [{ "*": "auto" }, ""],
  [{ "*": "deny" }, TOOLS],
  [{ bash: "deny" }, "bash exec_command"],
  [{ bash: { "*": "deny", "git status": "ask" } }, ""],
  [{ bash: { "git status": "allow", "*": "deny", "rm *": "deny" } }, "bash exec_command"],
  [{ exec_command: "deny", "oth*": "deny" }, "exec_command other"],
  [{ write: "deny" }, "write apply_patch"],
  [{ edit: { "*": "deny", "docs/*": "allow" } }, ""],
  [{ read: "deny" }, "read view_image"],
  [{ path_write: "deny" }, "write edit apply_patch"],
  [{ mcp: "deny" }, "mcp mcp__docs mcp__docs__purge"],
  [{ mcp: { "*": "allow", "docs:purge": "deny" } }, "mcp__docs__purge"],
  [{ mcp: { "*": "deny", docs: "allow" } }, ""],
  [{ mcp: { "*": "deny", "docs:search": "allow" } }, "mcp__docs__purge"],
  [{ "*": "deny", bash: "allow", read: "allow", mcp: "ask" }, "write edit grep apply_patch other"],
])("under %j nothing can allow: %s", (permission, expected) => {
  expect(denied(load({ permission }))).toBe(expected);
});

test("a declared shell tool follows the bash rules", () => {
  const shellTools = { other: { commandArgument: "line" } };
  expect(denied(load({ permission: { "*": "deny", bash: "ask" }, shellTools }))).not.toContain("other");
  expect(denied(load({ permission: { bash: "deny" }, shellTools }))).toContain("other");
});

test("an untrusted project can take a tool away, and cannot bring one back", () => {
  const files = {
    [GLOBAL]: { permission: { read: "deny" } },
    [PROJECT]: { permission: { read: "allow", other: "deny" } },
  };
  expect(denied(setup(files, { trusted: false }).current())).toBe("read view_image other");
});
