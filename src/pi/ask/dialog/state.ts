// The dialog's behaviour: keys and time go in, and the next state, which may hold the answer, comes out.

import type { Answer, Lifetime } from "../../../authority/request.ts";
import { shown } from "../../../intent/effects.ts";
import type { Grant } from "../../../policy/types.ts";
import { visible } from "../../../policy/wording.ts";
import {
  ALLOWED,
  type Choice,
  canBeSaved,
  DENIED,
  granting,
  inBothDirections,
  soleDirection,
  UNANSWERED,
} from "../prompt.ts";

/** Keys this soon after the dialog appears were meant for the editor. */
const OPENING_MS = 400;
/** Different keys this close together are typing. */
const QUICK_MS = 500;
/** Typing has stopped after this long. */
const PAUSE_MS = 1000;
/** A hotkey acts only if no key follows within this time, because "ssh" begins with `s s`. */
const SETTLE_MS = 250;
/** A held key has begun to repeat by this time. */
const FIRST_REPEAT_MS = 1000;

/** What stays the same while the dialog is open. */
type Setup = Readonly<{
  keys: Readonly<Record<Choice, string>>;
  doublePress: boolean;
  subagent: boolean;
  covers(grants: Grant[]): boolean;
}>;

type Step =
  | { name: "menu" }
  | { name: "lifetime"; among: readonly Lifetime[]; grants: Grant[]; cursor: number }
  | { name: "reason"; refused?: boolean }
  | { name: "pattern"; index: number; refused?: boolean }
  | { name: "everything"; top: number };

export type State = Readonly<{
  setup: Setup;
  grants: Grant[];
  step: Step;
  /** The selected option of the menu. Typing leaves none selected. */
  cursor?: number;
  shownAt: number;
  /** The hotkey that has been pressed once. */
  armed?: Choice;
  /** The hotkey that will act at that time. */
  settling?: { choice: Choice; at: number };
  /** `leadsToEnter`: it moved down or opened a step, so a quick Enter is no sign of typing. */
  lastLetter?: { name: string; at: number; leadsToEnter?: boolean };
  typingUntil?: number;
  deadline?: number;
  answer?: Answer;
}>;

type Key = {
  /** A character, or a name such as `enter`, `pageUp` or `ctrl+o`. */
  name: string;
  at: number;
  /** The terminal says that the key is being held. */
  repeat?: boolean;
  /** What the text field holds. */
  text?: string;
  /** The rows in one page of the full view, and its last top row. */
  scroll?: { page: number; last: number };
};

const MENU: Step = { name: "menu" };
const MOVES = new Map(Object.entries({ up: -1, k: -1, down: 1, j: 1 }));

export function open(setup: Setup, grants: Grant[], at: number, timeoutMs?: number): State {
  return { setup, grants, step: MENU, cursor: 0, shownAt: at, deadline: timeoutMs && at + timeoutMs };
}

export function choicesOf({ grants }: State): Choice[] {
  const offered: [Choice, unknown][] = [
    ["approve", true],
    ["approveSession", grants.length],
    ["approveSessionBoth", soleDirection(grants)],
    ["approveAlways", canBeSaved(grants)],
    ["editPattern", grants.length],
    ["deny", true],
    ["denyWithReason", true],
  ];
  return offered.filter(([, isOffered]) => isOffered).map(([choice]) => choice);
}

export const hasField = ({ step }: State): boolean => step.name === "reason" || step.name === "pattern";

export const editableText = (grant: Grant): string => visible(shown(grant.pattern));

/** When `tick` next changes the state. */
export const nextTick = ({ settling, typingUntil, deadline }: State): number =>
  Math.min(settling?.at ?? Infinity, typingUntil ?? Infinity, deadline ?? Infinity);

export function tick(state: State, now: number): State {
  if (state.answer || now < nextTick(state)) return state;
  if (state.deadline !== undefined) return { ...state, answer: UNANSWERED };
  if (state.settling) return choose({ ...state, settling: undefined }, state.settling.choice);
  return { ...state, typingUntil: undefined };
}

export function press(before: State, key: Key): State {
  if (before.answer) return before;
  const state = { ...before, deadline: undefined };
  const opening = key.at < state.shownAt + OPENING_MS;
  if (key.name === "ctrl+c") return opening ? state : { ...state, answer: { ...DENIED, stopRun: true } };
  if (key.repeat && !MOVES.has(key.name) && !key.name.startsWith("page")) return state;
  if (hasField(state)) return inField(state, key);
  if (isTyping(state, key, opening)) return typed(state, key);

  const lastLetter = isLetter(key) ? { name: key.name, at: key.at } : undefined;
  if (opening || awaitsPause(state, key)) return { ...state, lastLetter };
  return act({ ...state, lastLetter, typingUntil: undefined }, key);
}

const isLetter = ({ name }: Key) => [...name].length === 1;

/** Keys that no text is made of. They wait for typing to pause, but do not prolong it. */
const NAVIGATION = new Set(["up", "down", "escape", "ctrl+o", "pageUp", "pageDown", "home", "end"]);

function isTyping(state: State, key: Key, opening: boolean): boolean {
  if (NAVIGATION.has(key.name)) return false;
  if (state.settling || awaitsPause(state, key)) return true;
  if (key.name === "enter" ? opening : !MOVES.has(key.name) && !hotkey(state, key)) return true;
  return continuesWord(state, key);
}

const awaitsPause = ({ typingUntil = 0 }: State, { at }: Key) => at < typingUntil;

function continuesWord({ lastLetter }: State, { name, at }: Key): boolean {
  if (!lastLetter || at - lastLetter.at >= QUICK_MS) return false;
  if (name === "enter") return !lastLetter.leadsToEnter;
  return name !== lastLetter.name && !(MOVES.has(name) && MOVES.has(lastLetter.name));
}

/** Typing clears the selection, because a writer may stop to think before the Enter that ends a sentence. */
function typed(state: State, key: Key): State {
  const step = state.step.name === "lifetime" ? MENU : state.step;
  return { ...state, step, cursor: undefined, armed: undefined, settling: undefined, typingUntil: key.at + PAUSE_MS };
}

function hotkey(state: State, { name }: Key): Choice | undefined {
  if (state.step.name === "lifetime") return undefined;
  return choicesOf(state).find((choice) => state.setup.keys[choice] === name);
}

function act(state: State, key: Key): State {
  const choice = hotkey(state, key);
  if (choice) return onHotkey({ ...state, step: MENU, cursor: choicesOf(state).indexOf(choice) }, choice, key);

  const calm = { ...(key.name === "j" ? leadingToEnter(state) : state), armed: undefined, settling: undefined };
  const { step } = state;
  if (step.name === "menu") return inMenu(calm, key);
  if (key.name === "escape") return { ...calm, step: MENU };
  if (step.name === "lifetime") return inLifetime(calm, step, key);
  return step.name === "everything" ? inEverything(calm, step.top, key) : calm;
}

const leadingToEnter = (state: State): State => ({
  ...state,
  lastLetter: state.lastLetter && { ...state.lastLetter, leadsToEnter: true },
});

function onHotkey(state: State, choice: Choice, key: Key): State {
  const { doublePress } = state.setup;
  if (doublePress && state.armed !== choice) return { ...state, armed: choice };
  const fired = { ...state, armed: undefined };
  // These only open a step, and the user goes straight on to type in it.
  if (doublePress && ["approveAlways", "editPattern", "denyWithReason"].includes(choice))
    return choose(leadingToEnter(fired), choice);
  return { ...fired, settling: { choice, at: key.at + SETTLE_MS } };
}

const moved = (cursor: number, key: Key, count: number) => (cursor + (MOVES.get(key.name) ?? 0) + count) % count;

function inMenu(state: State, key: Key): State {
  const choices = choicesOf(state);
  if (key.name === "escape") return choose(state, "deny");
  if (key.name === "ctrl+o") return { ...state, step: { name: "everything", top: 0 } };
  if (state.cursor === undefined) return { ...state, cursor: 0 };
  if (key.name !== "enter") return { ...state, cursor: moved(state.cursor, key, choices.length) };
  const choice = choices[state.cursor] ?? "deny";
  // An Enter that answered the dialog before may still be held. Most terminals show that only by its repeats.
  const mayBeHeld = choice === "approve" && key.at < state.shownAt + FIRST_REPEAT_MS;
  return mayBeHeld ? { ...state, settling: { choice, at: key.at + SETTLE_MS } } : choose(state, choice);
}

function choose(state: State, choice: Choice): State {
  const pick = (among: Lifetime[], grants: Grant[]): State => ({
    ...state,
    step: { name: "lifetime", among, grants, cursor: 0 },
  });
  const forSession = (grants: Grant[]): State =>
    state.setup.subagent ? pick(["subagent", "session"], grants) : { ...state, answer: granting(grants, "session") };
  switch (choice) {
    case "approve":
      return { ...state, answer: ALLOWED };
    case "approveSession":
      return forSession(state.grants);
    case "approveSessionBoth":
      return forSession(inBothDirections(state.grants));
    case "approveAlways":
      return pick(["project", "everywhere"], state.grants);
    case "editPattern":
      return { ...state, step: { name: "pattern", index: 0 } };
    case "deny":
      return { ...state, answer: DENIED };
    case "denyWithReason":
      return { ...state, step: { name: "reason" } };
  }
}

function inLifetime(state: State, step: Step & { name: "lifetime" }, key: Key): State {
  const lifetime = step.among[step.cursor];
  if (key.name === "enter" && lifetime) return { ...state, answer: granting(step.grants, lifetime) };
  return { ...state, step: { ...step, cursor: moved(step.cursor, key, step.among.length) } };
}

function inEverything(state: State, top: number, key: Key): State {
  if (key.name === "ctrl+o" || key.name === "enter") return { ...state, step: MENU };
  const { page, last } = key.scroll ?? { page: 0, last: 0 };
  const jumps: Record<string, number> = { pageUp: -page, pageDown: page, home: -last, end: last };
  const next = Math.min(top, last) + (MOVES.get(key.name) ?? jumps[key.name] ?? 0);
  return { ...state, step: { name: "everything", top: Math.max(0, Math.min(next, last)) } };
}

function inField(before: State, key: Key): State {
  const state = { ...before, lastLetter: undefined };
  const { step } = state;
  if (key.name === "escape") return { ...state, step: MENU };
  if (step.name !== "pattern" && step.name !== "reason") return state;
  if (key.name !== "enter") return { ...state, step: { ...step, refused: undefined } };

  const text = key.text?.trim();
  const accepted = text && (step.name === "reason" ? withReason(state, text) : withPattern(state, step.index, text));
  return accepted || { ...state, step: { ...step, refused: true } };
}

const withReason = (state: State, reason: string): State => ({ ...state, answer: { ...DENIED, reason } });

/** A pattern left as it was keeps its way of matching, so that text from the call never becomes a wildcard. */
function withPattern(state: State, index: number, pattern: string): State | undefined {
  const grant = state.grants[index];
  const changed = grant && pattern !== editableText(grant).trim();
  const grants = changed ? state.grants.with(index, { ...grant, pattern, match: "wildcard" }) : state.grants;
  if (changed && !state.setup.covers(grants)) return undefined;
  const step: Step = index + 1 < grants.length ? { name: "pattern", index: index + 1 } : MENU;
  return { ...state, grants, step, cursor: choicesOf(state).indexOf("approveSession") };
}
