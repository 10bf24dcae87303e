// Connects the dialog to Pi's terminal: its keys, its clock and its screen.

import { basename } from "node:path";
import type { Theme } from "@earendil-works/pi-coding-agent";
import type { TUI } from "@earendil-works/pi-tui";
import type { Answer, Request } from "../../../authority/request.ts";
import { rememberingLast } from "../../../intent/memo.ts";
import { clip, visible } from "../../../policy/wording.ts";
import { offeredGrants, type Prompt, titleOf, UNANSWERED } from "../prompt.ts";
import { changeOf } from "./change.ts";
import { type Content, callSections, reasonSections } from "./content.ts";
import { editableText, hasField, nextTick, open, press, type State, tick } from "./state.ts";
import type { Canvas } from "./text.ts";
import { draw, type Frame, MARGINS, scrollOf } from "./view.ts";

/** Pi's status line and footer need these. In fullscreen, it cuts off what is taller. */
const ROWS_LEFT_TO_PI = 4;
const PASTE = /^\x1b\[200~(.*)\x1b\[201~$/s;

export async function askInDialog(request: Request, prompt: Prompt): Promise<Answer> {
  const { ctx, host, settings, signal } = prompt;
  const [tui, change] = await Promise.all([host.tui(), changeOf(request, host)]);
  if (signal?.aborted) return UNANSWERED;
  const content = { request, change, fieldWidth: settings.promptFieldMaxWidth };
  const blocked = { kind: "permission", message: titleOf(request) } as const;

  return new Promise((resolve, reject) => {
    const shown = ctx.ui.custom<Answer>(
      (screen, theme, _keybindings, done) => {
        screen.terminal.write(notifications(request, prompt));
        const dialog = component(content, prompt, { tui, theme, screen }, done);
        const close = () => done(UNANSWERED);
        signal?.addEventListener("abort", close);
        return Object.assign(dialog, {
          // A reload disposes of the dialog and never settles `shown`. After an answer, that settles first.
          dispose() {
            dialog.stopClock();
            signal?.removeEventListener("abort", close);
            setImmediate(resolve, UNANSWERED);
          },
        });
      },
      { blocked },
    );
    shown.then(resolve, reject);
  });
}

type Display = { tui: Canvas["tui"]; theme: Theme; screen: TUI };

function component(content: Content, { settings, covers }: Prompt, display: Display, done: (answer: Answer) => void) {
  const { tui, screen } = display;
  const { request } = content;
  const { permissionDialogKeys: keys, doublePressToConfirm: doublePress } = settings;
  const setup = { keys, doublePress, subagent: !!request.subagent, covers };
  const field = new tui.Input();
  let state = open(setup, offeredGrants(request), performance.now(), settings.promptTimeoutMs);
  let frame: Frame | undefined;
  let timer: NodeJS.Timeout | undefined;
  // Pi draws the whole screen again for each step of a spinner.
  const drawn = rememberingLast(draw);

  function update(next: State) {
    if (fieldOf(next) !== fieldOf(state)) field.setValue(initialText(next));
    state = next;
    clearTimeout(timer);
    if (state.answer) return done(state.answer);
    // At least once a second, for the countdown.
    const wait = nextTick(state) - performance.now();
    if (wait < Infinity) timer = setTimeout(() => update(tick(state, performance.now())), Math.min(wait, 1000));
    screen.requestRender();
  }
  update(state);

  return {
    get capturesViewportInput() {
      return state.step.name === "everything" || hasField(state);
    },
    get focused() {
      return field.focused;
    },
    // Keys that were meant for a dialog above this one must not answer it either.
    set focused(focused: boolean) {
      if (focused && !field.focused) state = { ...state, shownAt: performance.now() };
      field.focused = focused;
    },
    handleInput(data: string) {
      if (hasField(state)) field.handleInput(data.replace(PASTE, (_, text) => `\x1b[200~${oneLine(text)}\x1b[201~`));
      const name = keyName(data, tui);
      if (!name) return;
      const scroll = frame && scrollOf(state, frame);
      update(
        press(state, { name, at: performance.now(), repeat: tui.isKeyRepeat(data), text: field.getValue(), scroll }),
      );
    },
    render(columns: number) {
      const width = columns - MARGINS;
      const height = Math.min(settings.promptMaxRows, screen.terminal.rows - ROWS_LEFT_TO_PI);
      if (frame?.canvas.width !== width || frame.height !== height)
        frame = layOut(content, { ...display, width }, height);
      const secondsLeft = state.deadline && Math.ceil((state.deadline - performance.now()) / 1000);
      return drawn(state, frame, hasField(state) ? field.render(width).join("") : "", secondsLeft);
    },
    invalidate() {
      frame = undefined;
    },
    stopClock: () => clearTimeout(timer),
  };
}

function layOut(content: Content, canvas: Canvas, height: number): Frame {
  return { content, canvas, height, call: callSections(content, canvas), reasons: reasonSections(content, canvas) };
}

const fieldOf = ({ step }: State) => (step.name === "pattern" ? step.index : step.name);

function initialText({ step, grants }: State): string {
  const grant = step.name === "pattern" && grants[step.index];
  return grant ? editableText(grant) : "";
}

const oneLine = (text: string) => visible(text.replace(/[\r\n\t]+/g, " "));

/** Nothing for the terminal's own reports, which are no keys. */
function keyName(data: string, tui: Canvas["tui"]): string | undefined {
  if (PASTE.test(data)) return "paste";
  if (/^\P{Cc}+$/u.test(data)) return textKey(data);
  // parseKey misses the forms of these two that tmux sends.
  const edge = (["home", "end"] as const).find((name) => tui.matchesKey(data, name));
  return edge ?? tui.decodePrintableKey(data) ?? tui.parseKey(data);
}

/** An input method sends several characters at once, and they could spell the name of a key. */
const textKey = (text: string) => ([...text].length === 1 ? text : "paste");

function notifications({ call }: Request, { ctx, settings }: Prompt): string {
  const plain = (text: string) => visible(clip(text, 100)).replaceAll(";", ",");
  const title = plain(`pi — ${ctx.sessionManager.getSessionName() || basename(ctx.cwd)}`);
  const body = plain(`Permission Required: ${call.tool}`);
  const codes = { bell: "\x07", osc9: `\x1b]9;${title}: ${body}\x07`, osc777: `\x1b]777;notify;${title};${body}\x07` };
  return settings.promptNotifications.map((kind) => codes[kind]).join("");
}
