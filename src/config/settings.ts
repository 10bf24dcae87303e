import type * as z from "zod/mini";
import english from "zod/v4/locales/en.js";
import type { CommandEffect, ShellTool } from "../intent/effects.ts";
import { didYouMean, quoted, type Report } from "./mistakes.ts";
import { BUILT_IN_TOOLS } from "./rules.ts";
import { commandEffect, DIALOG_KEYS, type DialogKeys, type GivenEffect, SETTINGS, shellTool } from "./schema.ts";
import { child, type Node, plain } from "./tree.ts";

/** Validates a value, and reports each fault at its own line with what follows from it. */
function check<T>(type: z.ZodMiniType<T>, node: Node, name: string, outcome: string, report: Report) {
  const result = type.safeParse(plain(node), { error: (issue) => english().localeError(issue) });
  const known = Object.keys((type as Partial<z.ZodMiniObject>).shape ?? {});
  const faulty = new Set<PropertyKey | undefined>();
  for (const issue of result.error?.issues ?? []) {
    const at = issue.path.reduce((parent: Node, key) => child(parent, key) ?? parent, node);
    const where = quoted([name, ...issue.path].join("."));
    if (issue.code !== "unrecognized_keys") {
      faulty.add(issue.path[0]);
      report(at.line, `${where} is not valid, so ${outcome}.`, `${issue.message.replace("Invalid input: e", "E")}.`);
      continue;
    }
    const lines = new Map(at.entries?.map(({ key, line }) => [key, line]));
    for (const key of issue.keys) {
      faulty.add(issue.path[0] ?? key);
      report(
        lines.get(key),
        `Unknown key ${quoted(key)} in ${where}, so ${outcome}.`,
        didYouMean(key, known, "Remove it."),
      );
    }
  }
  return { value: result.data, faulty };
}

/** Why a character cannot be a hotkey, if it cannot. */
function unfitKey(key: string): string | undefined {
  if (!/^[^\p{C}\p{Z}\p{M}]$/u.test(key)) return "is not one printable character";
  if (key !== key.toLowerCase()) return "is a capital";
  return key === "j" || key === "k" ? "moves the cursor" : undefined;
}

function readDialogKeys(given: Partial<DialogKeys>, node: Node, report: Report): DialogKeys {
  const chosen = new Map(Object.entries(given));
  const refuse = (choice: string, why: string) => {
    const message = `The key ${quoted(chosen.get(choice) ?? "")} for "${choice}" ${why}, so the default stays.`;
    report(child(node, choice)?.line, message, "Choose an unused lower-case letter, digit or sign.");
    chosen.delete(choice);
  };
  for (const [choice, key] of chosen) {
    const why = unfitKey(key);
    if (why) refuse(choice, why);
  }
  const { approveAlways, editPattern, ...common } = DIALOG_KEYS;
  // Going back to one default can cause the next clash.
  for (;;) {
    const keys = { ...common, ...Object.fromEntries(chosen) };
    const taken = Object.values(keys);
    const clashes = [...chosen].filter(([, key]) => taken.indexOf(key) !== taken.lastIndexOf(key));
    for (const [choice] of clashes) refuse(choice, "is used twice");
    if (clashes.length > 0) continue;
    // A map written for pi-permission-system may use our two extra letters, and then they give way.
    const free = (letters: string) => [...letters].find((letter) => !taken.includes(letter)) as string;
    return { approveAlways: free(`${approveAlways}wlvuzxq`), editPattern: free(`${editPattern}ptcdfgh`), ...keys };
  }
}

/** A setting's value, less the parts that are not valid. If it is not valid as a whole, its default. */
export function readSetting(key: keyof typeof SETTINGS, node: Node, report: Report): unknown {
  const { type, initial } = SETTINGS[key];
  // Most files set only switches, and building the first zod type is a good part of start-up.
  if (typeof initial === "boolean" && typeof node.scalar === "boolean") return node.scalar;
  const { faulty } = check<unknown>(type(), node, key, "it is ignored", report);
  // The sandbox merges by field, and a mistake must not switch it off.
  if (faulty.has(undefined)) return key === "sandbox" ? {} : initial;
  const value = plain({
    ...node,
    entries: node.entries?.filter((entry) => !faulty.has(entry.key)),
    items: node.items?.filter((_, index) => !faulty.has(index)),
  });
  return key === "permissionDialogKeys" ? readDialogKeys(value as DialogKeys, node, report) : value;
}

function entriesOf(node: Node, example: string, report: Report): Node[] {
  if (!node.entries) report(node.line, `${quoted(node.key)} must map names to entries.`, `For example: ${example}.`);
  return node.entries ?? [];
}

/** No call can name this argument, so a tool with a faulty entry fails closed instead of going ungated. */
const NEVER_FOUND: ShellTool = { commandArgument: `invalid entry ${Math.random()}` };

export function readShellTools(node: Node, report: Report): [string, ShellTool][] {
  const listed = (node.items ?? [node]).flatMap((item) => (typeof item.scalar === "string" ? [item.scalar] : []));
  const tools = listed.map((name): [string, ShellTool] => [name, NEVER_FOUND]);
  const type = shellTool();
  for (const entry of entriesOf(node, '{ "exec_command": { "commandArgument": "cmd" } }', report)) {
    if (BUILT_IN_TOOLS.includes(entry.key)) {
      report(entry.line, `"${entry.key}" is one of Pi's own tools, so this entry is ignored.`, "Remove it.");
      continue;
    }
    const { value } = check(
      type,
      entry,
      `shellTools.${entry.key}`,
      "no call of that tool is let through unasked",
      report,
    );
    tools.push([entry.key, value ?? NEVER_FOUND]);
  }
  return tools.filter(([name]) => !BUILT_IN_TOOLS.includes(name));
}

function toCommandEffect(given: NonNullable<GivenEffect["subcommands"]>[string]): CommandEffect {
  if (typeof given === "string" || Array.isArray(given)) return { effects: [given].flat() };
  const { effects, unlessOption, subcommands } = given;
  return {
    ...(effects && toCommandEffect(effects)),
    ...(unlessOption && { unlessOption }),
    ...(subcommands && {
      subcommands: new Map(Object.entries(subcommands).map(([name, entry]) => [name, toCommandEffect(entry)])),
    }),
  };
}

/** A faulty entry has no value: it withdraws what a weaker scope says of the program. */
export function readCommandEffects(node: Node, report: Report): [string, CommandEffect | undefined][] {
  const type = commandEffect();
  return entriesOf(node, '{ "bat": { "effects": "read" } }', report).map((entry) => {
    const { value } = check(type, entry, `commandEffects.${entry.key}`, "the entry is ignored", report);
    return [entry.key, value && toCommandEffect(value)];
  });
}
