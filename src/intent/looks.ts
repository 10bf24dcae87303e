// Notes what a piece of work asks of the machine. Meanwhile each question reaches the machine only once.

import type { Disk, Host } from "./host.ts";

/** A question about a path or a variable, with its answer at the time. */
export type Look = { ask(subject: string): unknown; subject: string; answer: unknown };

export const isStillSo = ({ ask, subject, answer }: Look): boolean => ask(subject) === answer;

/** `looksOf` gives all that `work` asks of the host that comes with it. */
export function watch(machine: Host): { host: Host; looksOf(work: () => void): Look[] } {
  let looks: Map<string, Look> | undefined;
  const noted =
    <Answer>(tag: string, ask: (subject: string) => Answer) =>
    (subject: string): Answer => {
      if (!looks) return ask(subject);
      const key = tag + subject;
      const known = looks.get(key);
      if (known) return known.answer as Answer;
      const answer = ask(subject);
      looks.set(key, { ask, subject, answer });
      return answer;
    };
  const { kind, real, link, list, read } = machine.disk;
  const disk: Disk = {
    kind: noted("k", kind),
    real: noted("p", real),
    link: noted("l", link),
    list: noted("e", list),
    read: noted("t", read),
  };
  const variable = noted("v", (name) => machine.env[name]);
  const env = new Proxy(machine.env, { get: (_, name) => variable(String(name)) });

  function looksOf(work: () => void): Look[] {
    looks = new Map();
    try {
      work();
      return [...looks.values()];
    } finally {
      looks = undefined;
    }
  }
  return { host: { ...machine, disk, env }, looksOf };
}
