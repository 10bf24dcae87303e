import { describe, expect, test } from "vitest";
import { bash, call, workspace } from "../support/pi.ts";

const config = {
  permission: {
    "*": "allow",
    bash: { "*": "allow", "mkdir *": "ask", "rm *": { action: "deny", reason: "Nothing is removed here." } },
    path: { "*.env": "deny" },
  },
};
const project = () => workspace({ config, files: { "keep.txt": "kept", ".env": "TOKEN=swordfish" } });

describe.each(["print", "rpc"] as const)("in %s mode", (mode) => {
  test("an allowed command runs, with no dialog", async () => {
    const pi = project();
    const { results, dialogs } = await pi[mode]([bash("echo hello | tee made.txt")]);
    expect(results).toEqual([{ tool: "bash", isError: false, text: "hello\n" }]);
    expect(dialogs).toEqual([]);
    expect(pi.read("made.txt")).toBe("hello\n");
  });

  test("no part of a denied command runs, and the model is told why", async () => {
    const pi = project();
    const { results, dialogs } = await pi[mode]([bash("touch before; mkdir asked; rm keep.txt")]);
    expect(results).toMatchObject([{ isError: true, text: expect.stringContaining("Nothing is removed here.") }]);
    expect(dialogs).toEqual([]);
    expect(["before", "asked", "keep.txt"].filter(pi.exists)).toEqual(["keep.txt"]);
  });

  test("a denied file never reaches the model", async () => {
    const turns = [call("read", { path: ".env" }), bash("cat .env"), call("read", { path: "keep.txt" })];
    const { results, requests } = await project()[mode](turns);
    expect(results.map(({ isError }) => isError)).toEqual([true, true, false]);
    expect(JSON.stringify(requests)).toContain("kept");
    expect(JSON.stringify(requests)).not.toContain("swordfish");
  });
});

describe("an ask", () => {
  test("is refused when there is no UI", async () => {
    const pi = project();
    const { results } = await pi.print([bash("mkdir asked")]);
    expect(results).toMatchObject([{ isError: true, text: expect.stringContaining("mkdir") }]);
    expect(pi.exists("asked")).toBe(false);
  });

  test.each([
    ["Yes", true],
    ["No", false],
    ["Yes, an answer that was not offered", false],
    [undefined, false],
  ])("answered with %j runs: %j", async (answer, runs) => {
    const pi = project();
    const { results, dialogs } = await pi.rpc([bash("mkdir asked")], { answer: () => answer });
    expect(dialogs).toMatchObject([{ method: "select", title: expect.stringContaining("mkdir asked") }]);
    expect(results).toMatchObject([{ isError: !runs }]);
    expect(pi.exists("asked")).toBe(runs);
  });
});
