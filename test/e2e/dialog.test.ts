// The dialog in real Pi, on a real terminal.

import { execFileSync, spawnSync } from "node:child_process";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, onTestFinished, test } from "vitest";
import { bash, workspace } from "../support/pi.ts";

const hasTmux = spawnSync("tmux", ["-V"]).status === 0;
const PATIENCE = { timeout: 40_000, interval: 100 };
const DONE = "The script has ended.";
/** Longer than the dialog waits, both after it opens and after typing. */
const PAUSE_MS = 1300;

const project = () => workspace({ files: { "mark.sh": "#!/bin/sh\necho x >> marks\n" } });
const marks = (pi) => (pi.exists("marks") ? pi.read("marks").split("x").length - 1 : 0);

let terminals = 0;
function inTerminal(pi, turns, columns = 80) {
  const { argv, cwd, env } = pi.command(turns);
  const server = ["-u", "-f", "/dev/null", "-S", join(pi.root, `tmux-${++terminals}`)];
  const tmux = (...args) => execFileSync("tmux", [...server, ...args], { cwd, env, encoding: "utf8" });
  tmux("new-session", "-d", "-x", String(columns), "-y", "24", ...argv, "go");
  const close = () => void spawnSync("tmux", [...server, "kill-server"]);
  onTestFinished(close);

  const screen = () => tmux("capture-pane", "-p");
  const shows = (text) => expect.poll(screen, PATIENCE).toContain(text);
  return {
    screen,
    shows,
    close,
    keys: (...keys) => tmux("send-keys", ...keys),
    asks: () => shows("Permission Required").then(() => sleep(PAUSE_MS)),
    sentToModel: () => pi.read(env.SCRIPTED_REQUESTS),
  };
}

describe.skipIf(!hasTmux)("the dialog under tmux", { timeout: 90_000 }, () => {
  test("a typed sentence leaves it open, and y y runs the command", async () => {
    const pi = project();
    const terminal = inTerminal(pi, [bash("./mark.sh")]);
    await terminal.asks();
    terminal.keys("the tests pass", "Enter");
    await sleep(PAUSE_MS);
    expect(terminal.screen()).toContain("Permission Required");
    expect(marks(pi)).toBe(0);
    terminal.keys("y", "y");
    await terminal.shows(DONE);
    expect(marks(pi)).toBe(1);
  });

  test("the editor's draft survives it", async () => {
    const terminal = inTerminal(project(), [bash("sleep 3"), bash("./mark.sh")]);
    await terminal.shows("sleep 3");
    terminal.keys("half a thought");
    await terminal.asks();
    expect(terminal.screen()).not.toContain("half a thought");
    terminal.keys("n", "n");
    await terminal.shows(DONE);
    expect(terminal.screen()).toContain("half a thought");
  });

  test("a reason reaches the model", async () => {
    const pi = project();
    const terminal = inTerminal(pi, [bash("./mark.sh")]);
    await terminal.asks();
    terminal.keys("r", "r", "use the other script", "Enter");
    await terminal.shows(DONE);
    expect(terminal.sentToModel()).toContain("use the other script");
    expect(marks(pi)).toBe(0);
  });

  test("an approval for always outlives a restart", async () => {
    const pi = project();
    const first = inTerminal(pi, [bash("./mark.sh")]);
    await first.asks();
    first.keys("a", "a", "Enter");
    await first.shows(DONE);
    first.close();
    await inTerminal(pi, [bash("./mark.sh")]).shows(DONE);
    expect(marks(pi)).toBe(2);
  });

  test.each(["fullscreen", "regular"])("a long command fits 40 columns in %s mode", async (tuiMode) => {
    const pi = project();
    pi.write(join(pi.agentDir, "settings.json"), { tuiMode });
    const terminal = inTerminal(pi, [bash(`${`echo ${"日本語".repeat(9)}\n`.repeat(199)}./mark.sh`)], 40);
    await terminal.asks();
    expect(terminal.screen()).toMatch(/200 \.\/mark\.sh.*more lines.*No, and tell the agent why/s);
    terminal.keys("Escape");
    await terminal.shows(DONE);
    expect(marks(pi)).toBe(0);
  });
});
