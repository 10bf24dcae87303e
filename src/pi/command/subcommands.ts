// The slash command's subcommands, one row each.

import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { didYouMean, quoted } from "../../config/mistakes.ts";
import { settingsFile } from "../../config/places.ts";
import { judge } from "../../policy/decide.ts";
import { explain } from "../../policy/explain.ts";
import { visible } from "../../policy/wording.ts";
import { type Session, situationOf } from "../session.ts";
import { revokeById, showApprovals } from "./approvals.ts";
import { onOff, recentReport, rulesReport } from "./reports.ts";
import { paintFor, pick, say } from "./screen.ts";
import { autoApprove, reset, showSettings } from "./settings.ts";

type Subcommand = {
  name: string;
  takes?: string;
  about: string;
  run(session: Session, ctx: ExtensionContext, rest: string): void | Promise<void>;
};

const SUBCOMMANDS: Subcommand[] = [
  {
    name: "show",
    about: "The rules in force, with their origins",
    run: (session, ctx) => say(ctx, rulesReport(session.config(), session, paintFor(ctx))),
  },
  { name: "explain", takes: "<command>", about: "The verdict on a command, without running it", run: explainCommand },
  {
    name: "recent",
    about: "The latest decisions and their reasons",
    run: (session, ctx) => say(ctx, recentReport(session, paintFor(ctx))),
  },
  { name: "approvals", about: "List and revoke approvals", run: showApprovals },
  { name: "revoke", takes: "<id>", about: "Revoke one approval", run: revokeById },
  { name: "auto-approve", takes: "on|off", about: "Answer asks with yes in this session", run: autoApprove },
  { name: "settings", about: "Switch saved settings on and off", run: showSettings },
  { name: "reset", about: "Put those settings back to their defaults", run: reset },
  {
    name: "path",
    about: "The global config file",
    run: ({ host }, ctx) => say(ctx, [`permission-system config: ${visible(settingsFile(host.agentDir))}`]),
  },
  { name: "help", about: "This list", run: (_session, ctx) => say(ctx, usage()) },
];

const usage = (): string[] => [
  "Usage: /tollgate [subcommand]",
  ...SUBCOMMANDS.map(({ name, takes = "", about }) => `  ${`${name} ${takes}`.padEnd(21)}${about}`),
];

export async function run(typed: string, session: Session, ctx: ExtensionContext): Promise<void> {
  const [word = ""] = typed.split(/\s/, 1);
  const name = word.toLowerCase();
  const rest = typed.slice(word.length).trim();
  if (name === "menu") return showMenu(session, ctx);
  if (name === "approvals" && /^revoke\b/.test(rest)) return run(rest, session, ctx);
  const found = SUBCOMMANDS.find((each) => each.name === name);
  if (!found || (rest && !found.takes)) {
    const names = SUBCOMMANDS.map((each) => each.name);
    const fault = found
      ? `"${name}" takes no argument.`
      : `Unknown subcommand ${quoted(word)}. ${didYouMean(word, names, "")}`;
    return say(ctx, [visible(fault), ...usage()], "warning");
  }
  try {
    await found.run(session, ctx, rest);
  } catch (error) {
    say(ctx, [visible((error as Error).message)], "error");
  }
}

async function showMenu(session: Session, ctx: ExtensionContext): Promise<void> {
  if (!ctx.hasUI) return say(ctx, usage());
  const opposite = onOff(!session.autoApprove);
  const chosen = await pick(ctx, "pi-tollgate", [
    { label: "Rules in force", typed: "show" },
    { label: "Approvals", typed: "approvals" },
    { label: "Recent decisions", typed: "recent" },
    { label: "Explain a command", typed: "explain" },
    { label: "Settings", typed: "settings" },
    { label: `Turn auto-approve ${opposite} for this session`, typed: `auto-approve ${opposite}` },
  ]);
  if (chosen) await run(chosen.typed, session, ctx);
}

async function explainCommand(session: Session, ctx: ExtensionContext, typed: string): Promise<void> {
  if (!typed && !ctx.hasUI) return say(ctx, usage(), "warning");
  const given = typed || (await ctx.ui.input("The command to explain. It is not run."));
  if (!given) return;
  // Quotes around the whole command are a habit from the shell. Kept, they would make it one program's name.
  const command = /^(["'])((?:(?!\1).)*)\1$/s.exec(given)?.[2] ?? given;
  const situation = { ...situationOf(session), autoApprove: session.autoApprove };
  say(ctx, explain(judge({ tool: "bash", input: { command } }, situation), paintFor(ctx)));
}

/** `prefix` is what the command's name already says. */
export function complete(prefix: string, typed: string) {
  const words = SUBCOMMANDS.flatMap(({ name, about }) =>
    (name === "auto-approve" ? [`${name} on`, `${name} off`] : [name]).map((text) => ({ text, about })),
  );
  const items = words
    .filter(({ text }) => text.startsWith(prefix + typed) && text !== prefix + typed)
    .map(({ text, about }) => ({
      value: text.slice(prefix.length),
      label: text.slice(prefix.length),
      description: about,
    }));
  return items.length > 0 ? items : null;
}
