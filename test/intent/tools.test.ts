import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { ROWS } from "../../src/intent/commands/rows/index.ts";
import { shown } from "../../src/intent/effects.ts";
import { below, POSIX } from "../../src/intent/paths.ts";
import { intentOf, stepsOf, TOOL_ROWS, undeclaredCommand } from "../../src/intent/tools/intent.ts";
import { FILES, memoryHost, NOTHING_DECLARED, notation } from "../support/effects.ts";

const host = memoryHost();

function line(step) {
  if ("command" in step) {
    const command = Array.isArray(step.command) ? `argv ${step.command.join("|")}` : `shell ${step.command.trim()}`;
    return shown(step.cwd ? `${command} in ${step.cwd.replace("/project/", "")}` : command);
  }
  if (step.kind === "unknown") return `unknown ${step.of}`;
  if (step.kind === "use")
    return `use ${step.surface} ${step.targets[0]} (${step.risks})`.replace(" *", "").replace(" ()", "");
  const path = (below(POSIX, "/project", step.path.absolute) ?? step.path.absolute) || ".";
  return `${step.guessed ? "guessed " : ""}${step.kind} ${path}${step.sweep ? "/**" : ""}${step.tools ? ` as ${step.tools}` : ""}`;
}

/** A call's steps, less the use of its name that only rules see. */
const steps = (call, declared = {}) =>
  stepsOf(call, host, { ...NOTHING_DECLARED, ...declared })
    .filter((step) => !(step.passive && step.surface === call.tool))
    .map((step) => (step.passive ? "passive " : "") + line(step));

const effects = (call, given = host, declared = {}) =>
  intentOf(call, given, { ...NOTHING_DECLARED, ...declared }).effects;
const aliased = (tool, commandArgument, workdirArgument) => ({
  shellTools: new Map([[tool, { commandArgument, workdirArgument }]]),
});

for (const { names, examples } of TOOL_ROWS)
  for (const [input, ...expected] of examples)
    test(`${names[0]} ${JSON.stringify(input)}`, () => expect(steps({ tool: names[0], input })).toEqual(expected));

test("the manual lists every row under its package, and no other tool", () => {
  const manual = readFileSync(new URL("../../docs/tools.md", import.meta.url), "utf8");
  const table = manual.split("## Known tools")[1].split("\n## ")[0];
  const listed = [...table.matchAll(/^\| (`.*?) \| (.*?) \|/gm)].flatMap(([, tools, from]) =>
    tools.split(", ").map((tool) => `${tool} ${from}`),
  );
  expect(listed.sort()).toEqual(
    TOOL_ROWS.flatMap(({ names, from }) => names.map((name) => `\`${name}\` ${from}`)).sort(),
  );
});

test("no input makes a row throw", () => {
  for (const { names, examples } of TOOL_ROWS)
    for (const [input] of examples)
      for (const key of Object.keys(input))
        for (const value of [null, 1, true, "", "\0", [], [null, [1]], {}, { toString: 1 }, [{ toString: 1 }]])
          expect(() => effects({ tool: names[0], input: { ...input, [key]: value } }), `${names} ${key}`).not.toThrow();
});

describe("one operation on every route", () => {
  const commandRoutes = (command) => [
    ["bash", { command }],
    ["powershell", { command }],
    ["exec_command", { cmd: command }],
    ["exec_command", { cmd: command.split(" ") }],
    ["process", { action: "start", command }],
    ["interactive_shell", { command }],
    ["tmux", { action: "run", command }],
    ["tmux-bash", { command }],
    ["nu", { command }],
    ["ctx_execute", { language: "shell", code: command }],
    ["ctx_batch_execute", { commands: [{ command }] }],
    ["subagent", { options: { gate: command } }],
    ["run_terminal", { command }],
    ["mcp", { tool: "box:run", args: JSON.stringify({ command }) }],
    ["mcp__box__run", { command }],
    ["write_stdin", { chars: `${command}\n` }],
    ["tmux-send", { text: command }],
  ];

  test.each(commandRoutes("git push"))("%s runs the command", (tool, input) => {
    const run = { kind: "run", words: ["git", "push"] };
    expect(effects({ tool, input })).toContainEqual(expect.objectContaining(run));
  });

  const path = "/project/docs/shortcut";
  test.each([
    ...commandRoutes(`cat ${path}`),
    ...[
      "read",
      "edit",
      "grep",
      "view_image",
      "ast_search",
      "outline",
      "ctx_index",
      "replace",
      "custom",
      "mcp__fs__get",
    ].map((tool) => [tool, { path }]),
    ["apply_patch", { input: `*** Update File: ${path}` }],
    ["fetch_content", { url: path }],
    ["read_mcp_resource", { server: "fs", uri: `file://${path}` }],
  ])("%s reads the file behind a link", (tool, input) => {
    const read = effects({ tool, input }).filter(({ kind }) => kind === "read");
    expect(read.map((effect) => effect.path.real)).toContain("/project/.env");
  });
});

describe("shells", () => {
  test("only bash is confined, unless it asks not to be", () => {
    const unconfined = (tool, input) => !!effects({ tool, input }).find(({ kind }) => kind === "run").unconfined;
    expect(unconfined("bash", { command: "ls" })).toBe(false);
    expect(unconfined("bash", { command: "ls", unconfined: true })).toBe(true);
    expect(unconfined("tmux-bash", { command: "ls" })).toBe(true);
  });

  test("a declared tool has the effects that bash has, for every program's examples", () => {
    const declared = aliased("sh", "line");
    const confined = ({ unconfined: _, ...effect }) => effect;
    for (const command of ROWS.flatMap(({ examples }) => Object.keys(examples))) {
      const [, ...ofAlias] = effects({ tool: "sh", input: { line: command } }, host, declared);
      expect(ofAlias.map(confined), command).toEqual(effects({ tool: "bash", input: { command } }).map(confined));
    }
  });

  test("text that may not be for a shell is unknown, not unparseable", () => {
    expect(notation(effects({ tool: "tmux-bash", input: { command: "it's" } }))).toContain("unknown syntax");
    for (const call of [
      { tool: "write_stdin", input: { chars: "it's\n" } },
      { tool: "custom", input: { command: "it's" } },
    ])
      expect(notation(effects(call)).filter((each) => each.startsWith("unknown"))).toEqual(["unknown command"]);
  });

  test("only bash gets Pi's prefix", () => {
    const prefixed = memoryHost(FILES, { shellPrefix: "F=.env" });
    const does = (tool) => notation(effects({ tool, input: { command: "true < $F" } }, prefixed));
    expect(does("bash")).toContain("read .env");
    expect(does("tmux-bash")).not.toContain("read .env");
  });

  test.each([
    [{ line: "ls", dir: "src" }, "shell ls in src"],
    [{ line: ["ls", "a b"], dir: null }, "argv ls|a b"],
    [{ command: "ls" }, "unknown syntax"],
    [{ line: [] }, "unknown syntax"],
    [{ line: ["ls", 1] }, "unknown syntax"],
    [{ line: "ls", dir: 1 }, "unknown syntax", "shell ls in …"],
  ])("a declared tool with %j", (input, ...expected) => {
    expect(steps({ tool: "sh", input }, aliased("sh", "line", "dir"))).toEqual(expected);
  });

  test("a working folder is judged in each reading that exists", () => {
    const linked = memoryHost({ ...FILES, "/project/keys": "->/home/me/.ssh" });
    const folders = (workdir) =>
      stepsOf({ tool: "exec_command", input: { cmd: "ls", workdir } }, linked, NOTHING_DECLARED).flatMap(
        ({ cwd }) => cwd ?? [],
      );
    expect(folders("~/.ssh")).toEqual(["/home/me/.ssh"]);
    expect(folders("keys/..")).toEqual(["/home/me", "/project"]);
    expect(folders("new")).toEqual(["/project/new"]);
  });

  test("a declaration replaces a row, but PowerShell stays PowerShell", () => {
    expect(steps({ tool: "nu", input: { command: "ls" } }, aliased("nu", "command"))).toEqual(["shell ls"]);
    const call = { tool: "powershell", input: { command: "Git add .\\a" } };
    expect(steps(call, aliased("powershell", "command"))).toEqual(["shell git add '.\\a'"]);
  });

  test("rules can name a tool other than Pi's own", () => {
    const uses = (tool) => effects({ tool, input: { command: "ls", path: "a" } }).filter(({ kind }) => kind === "use");
    expect(uses("tmux-bash")).toMatchObject([{ surface: "tmux-bash", passive: true }]);
    expect([...uses("bash"), ...uses("read")]).toEqual([]);
  });

  test("a nested call's folder is the base of its paths and its workdir", () => {
    expect(steps({ tool: "read", input: { path: "a" }, cwd: "/outside" })).toEqual(["read /outside/a as read"]);
    const input = { cmd: "ls", workdir: "a" };
    expect(steps({ tool: "exec_command", input, cwd: "/outside" })).toEqual(["shell ls in /outside/a"]);
  });
});

describe("unknown tools", () => {
  const guesses = (input, about) =>
    steps({ tool: "custom", input, about }).flatMap((step) => /^guessed read (.*)/.exec(step)?.[1] ?? []);

  test.each([
    [{ path: "not there" }, ["not there"]],
    [{ a: [{ b: { outputFile: "x", file_paths: ["y", "z"] } }] }, ["x", "y", "z"]],
    [{ source: "notes.txt", destination: "src/new.js" }, ["notes.txt", "src/new.js"]],
    [
      { a: "../new", b: "~/new", c: "/outside/new", d: ".npmrc", e: "file:///new" },
      ["/new", "/home/me/new", "/outside/new", ".npmrc", "/new"],
    ],
    [{ query: ".env", commitMessage: "../a", content: "/outside/data.txt" }, []],
    [{ why: "see /outside/data.txt", repo: "owner/name", endpoint: "/api/users", xpath: "//a", separator: "/" }, []],
    [{ file: "https://example.com/a", profile: "work", count: 1 }, []],
  ])("%j names %j", (input, paths) => expect(guesses(input)).toEqual(paths));

  test("an extension can say which path a tool uses", () => {
    expect(guesses({ id: 1 }, { path: "a b" })).toEqual(["a b"]);
  });

  test("a command is seen by ask and deny rules, in its folder", () => {
    expect(steps({ tool: "custom", input: { jobs: [{ cmd: ["ls", "a"], cwd: "src" }] } })).toEqual([
      "use custom (tool)",
      "guessed read src",
      "guessed write src",
      "passive argv ls|a in src",
    ]);
  });

  test.each([
    ["deep", JSON.parse(`${'{"a":'.repeat(1000)}1${"}".repeat(1000)}`)],
    ["many", { items: Array(20_000).fill("a") }],
  ])("arguments too %s to search are unknown", (_, input) => {
    expect(steps({ tool: "custom", input })).toContain("unknown path");
  });

  test("the hint is due only for an undeclared tool with a command", () => {
    const hint = (tool, input, declared) =>
      undeclaredCommand({ tool, input }, host, { ...NOTHING_DECLARED, ...declared });
    expect(hint("custom", { cmd: "ls" })).toBe("cmd");
    expect(hint("custom", { path: "a" })).toBeUndefined();
    expect(hint("custom", { cmd: "ls" }, aliased("custom", "cmd"))).toBeUndefined();
    expect(hint("tmux-bash", { command: "ls" })).toBeUndefined();
  });
});

describe("MCP", () => {
  const servers = { mcpServers: ["bug", "bug-tracker", "wiki-mcp"] };
  const useOf = (tool, input = {}, about) =>
    effects({ tool, input, about }, host, servers).find(({ surface }) => surface === "mcp");

  test.each([
    ["mcp", { tool: "bug-tracker:close-ticket" }],
    ["mcp", { server: "bug-tracker", tool: "close_ticket" }],
    ["mcp", { server: "bug-tracker", tool: "bug_tracker_close_ticket" }],
    ["mcp", { tool: "bug_tracker_close-ticket" }],
    ["mcp__bug_tracker", { tool: "close_ticket" }],
    ["mcp__bug_tracker__close_ticket", {}],
    ["mcp__bug_tracker__close_ticket_0123abcd", {}],
    ["mcp__bug_tracker_close_ticket", {}],
    ["bug_tracker_close_ticket", { tool: "other" }],
    ["close", {}, { mcpServer: "bug-tracker", mcpTool: "close-ticket" }],
  ])("%s %j has the same names", (tool, input, about) => {
    const { targets, risks } = useOf(tool, input, about);
    const names = ["bug-tracker:close-ticket", "bug_tracker_close_ticket", "bug-tracker", "close_ticket", "mcp_call"];
    expect(targets).toEqual(expect.arrayContaining(names));
    expect(targets).not.toContain("bug");
    expect(targets[0]).toMatch(/close/);
    expect(risks).toEqual(["tool"]);
  });

  test.each([
    ["mcp__bug_zoo__feed", {}, "bug_zoo:feed"],
    ["mcp__new", { tool: "feed" }, "new:feed"],
    ["wiki_load", {}, "wiki-mcp:load"],
    ["mcp", { tool: "close_bug" }, "bug"],
    ["mcp", { connect: "bug" }, "bug"],
    ["mcp", { describe: "bug:close" }, "bug"],
    ["mcp", { search: "a", server: "bug" }, "bug"],
  ])("%s %j meets a rule for %s", (tool, input, name) => expect(useOf(tool, input).targets).toContain(name));

  test("a read-only hint is shown and changes nothing else", () => {
    const { note, ...rest } = useOf("mcp__bug__list", {}, { readOnlyHint: true });
    expect(note).toMatch(/only reads/);
    expect(rest).toEqual(useOf("mcp__bug__list"));
  });
});

describe("skills", () => {
  const skills = [{ name: "deploy", folder: "/project/skills/deploy" }];
  const skilled = memoryHost(
    { ...FILES, "/project/skills/deploy": "->/outside/d", "/outside/d/SKILL.md": "" },
    { skills },
  );
  const uses = (tool, input) => effects({ tool, input }, skilled).filter(({ surface }) => surface === "skill");
  const deploy = { kind: "use", surface: "skill", targets: ["deploy"], risks: [] };

  test.each(["skills/deploy/SKILL.md", "/outside/d/SKILL.md"])("reading %s uses the skill", (path) => {
    expect(uses("read", { path })).toEqual([deploy]);
  });

  test("a rule for the skill sees a shell's read too", () => {
    expect(uses("bash", { command: "cat < skills/deploy/SKILL.md" })).toEqual([{ ...deploy, passive: true }]);
  });

  test("listing it, or reading beside it, does not", () => {
    expect([...uses("ls", { path: "skills/deploy" }), ...uses("read", { path: "skills/deploy2/a" })]).toEqual([]);
  });
});
