import type { Answer, Request } from "../../authority/request.ts";
import { remembered } from "../../intent/memo.ts";
import { type Prompt, UNANSWERED } from "./prompt.ts";
import { askBySelect } from "./select.ts";

/** Puts one request before the user. An abort, a reload or the timeout closes the prompt as a no. */
export function askUser(request: Request, prompt: Prompt): Promise<Answer> {
  if (prompt.signal?.aborted) return Promise.resolve(UNANSWERED);
  if (prompt.ctx.mode === "tui") return unlessAborted(request, prompt, askInTerminal);
  const { promptTimeoutMs } = prompt.settings;
  if (promptTimeoutMs === undefined) return unlessAborted(request, prompt, askBySelect);

  const clock = new AbortController();
  const timer = setTimeout(() => clock.abort(), promptTimeoutMs);
  const signal = prompt.signal ? AbortSignal.any([prompt.signal, clock.signal]) : clock.signal;
  return unlessAborted(request, { ...prompt, signal }, askBySelect).finally(() => clearTimeout(timer));
}

async function askInTerminal(request: Request, prompt: Prompt): Promise<Answer> {
  const { askInDialog } = await import("./dialog/dialog.ts");
  return askInDialog(request, prompt);
}

const waitingOn = remembered((signal: AbortSignal) => {
  const waiting = new Set<(answer: Answer) => void>();
  signal.addEventListener("abort", () => {
    for (const giveUp of waiting) giveUp(UNANSWERED);
  });
  return waiting;
});

/** A reload removes Pi's dialogs without settling their promises, so the signal must end the wait itself. */
function unlessAborted(request: Request, prompt: Prompt, ask: typeof askBySelect): Promise<Answer> {
  const waiting = prompt.signal && waitingOn(prompt.signal);
  return new Promise((resolve, reject) => {
    waiting?.add(resolve);
    ask(request, prompt)
      .then(resolve, reject)
      .then(() => waiting?.delete(resolve));
  });
}
