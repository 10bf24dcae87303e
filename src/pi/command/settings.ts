// The switches: auto-approve for this session, and the settings that are saved in the global file.

import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { settingsFile } from "../../config/places.ts";
import { resetSettings, saveSetting, TOGGLES } from "../../config/save.ts";
import { SETTINGS } from "../../config/schema.ts";
import { visible } from "../../policy/wording.ts";
import { type Session, showStatus } from "../session.ts";
import { onOff } from "./reports.ts";
import { pick, say } from "./screen.ts";

type Toggle = (typeof TOGGLES)[number];

const TITLE = "Permission settings";
const LABELS: Record<Toggle, string> = {
  yoloMode: "YOLO mode",
  permissionReviewLog: "Permission review log",
  debugLog: "Debug logging",
  doublePressToConfirm: "Double-press to confirm",
};

export function autoApprove(session: Session, ctx: ExtensionContext, typed: string): void {
  const word = typed.toLowerCase();
  if (word === "on" || word === "off") {
    session.autoApprove = word === "on";
    showStatus(session, session.config());
  } else if (word !== "" && word !== "status") {
    const usage =
      "Usage: /tollgate auto-approve [on|off|status]. It holds for the whole session, and has no narrower scope.";
    say(ctx, [usage], word === "help" ? "info" : "warning");
    return;
  }
  const meaning = session.autoApprove ? " Asks are answered with yes until this session ends. Denies still hold." : "";
  say(ctx, [`Auto-approve is ${onOff(session.autoApprove)}.${meaning}`]);
}

/** Saves a value, and says so if another file overrules it. */
async function save(key: Toggle, value: boolean, session: Session, ctx: ExtensionContext): Promise<void> {
  const file = settingsFile(session.host.agentDir);
  try {
    await saveSetting(file, key, value);
    if (session.config().settings[key] === value) return;
    const message = `${key} is saved in ${file}, but another config file keeps it ${onOff(!value)}.`;
    say(ctx, [visible(message)], "warning");
  } catch (error) {
    say(ctx, [visible((error as Error).message)], "error");
  }
}

export async function showSettings(session: Session, ctx: ExtensionContext): Promise<void> {
  if (ctx.mode === "tui") return showList(session, ctx);
  const { settings } = session.config();
  const items = TOGGLES.map((key) => ({ key, label: `${LABELS[key]}: ${onOff(settings[key])}` }));
  if (!ctx.hasUI)
    return say(
      ctx,
      items.map(({ label }) => label),
    );
  const chosen = await pick(ctx, TITLE, items);
  if (!chosen) return;
  await save(chosen.key, !settings[chosen.key], session, ctx);
  await showSettings(session, ctx);
}

async function showList(session: Session, ctx: ExtensionContext): Promise<void> {
  const [tui, agent] = await Promise.all([session.piHost.tui(), session.piHost.agent()]);
  const inForce = (key: Toggle) => onOff(session.config().settings[key]);
  const items = TOGGLES.map((id) => {
    const { description } = SETTINGS[id];
    return { id, label: LABELS[id], description, currentValue: inForce(id), values: ["on", "off"] };
  });
  await ctx.ui.custom<void>((screen, theme, _keybindings, done) => {
    async function change(id: string, value: string) {
      await save(id as Toggle, value === "on", session, ctx);
      list.updateValue(id, inForce(id as Toggle));
      screen.requestRender();
    }
    const list = new tui.SettingsList(items, items.length, agent.getSettingsListTheme(), change, () => done());
    const border = new agent.DynamicBorder((text) => theme.fg("border", text));
    const title = new tui.Text(theme.fg("accent", `${TITLE}, for every project`), 1, 1);
    const frame = new tui.Container();
    for (const child of [border, title, list, border]) frame.addChild(child);
    return Object.assign(frame, { handleInput: (data: string) => list.handleInput(data) });
  });
}

export async function reset(session: Session, ctx: ExtensionContext): Promise<void> {
  const file = settingsFile(session.host.agentDir);
  await resetSettings(file);
  showStatus(session, session.config());
  say(ctx, [`The four switches in ${visible(file)} are back at their defaults. The rules are unchanged.`]);
}
