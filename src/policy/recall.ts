// Agents repeat their commands, and an ask is judged again once it is answered. The engine sees the world only through
// the host and the approvals, so a verdict still holds if all that it looked at is as it was.

import type { ToolCall } from "../intent/effects.ts";
import type { Host } from "../intent/host.ts";
import { isStillSo, type Look, watch } from "../intent/looks.ts";
import type { Situation } from "./context.ts";
import { judge } from "./decide.ts";
import type { Grant, Verdict } from "./types.ts";

type Grants = readonly (readonly Grant[])[];

/** `grants` is absent if none was looked for. */
type Judged = { verdict: Verdict; situation: Situation; skills: Host["skills"]; grants?: Grants; looks: Look[] };

/** In characters, roughly. When there is more, all is forgotten. */
const MAX_SIZE = 1_000_000;
const PART_SIZE = 50;

/** Gives a host, and a `judge` that recalls its verdicts on that host. They are shared, and must not be changed. */
export function withRecall(machine: Host): { host: Host; judge: typeof judge } {
  const { host, looksOf } = watch(machine);
  const memory = new Map<string, Judged>();
  let size = 0;

  function judgeAnew(call: ToolCall, situation: Situation): Judged {
    const { policy, autoApprove, sandboxed } = situation;
    let verdict: Verdict | undefined;
    let grants: Grants | undefined;
    const notedGrants = () => (grants ??= situation.grants?.() ?? []);
    const looks = looksOf(() => {
      verdict = judge(call, { host, policy, sandboxed, grants: notedGrants, autoApprove });
    });
    return { verdict: verdict as Verdict, situation, skills: host.skills, grants, looks };
  }

  function recall(call: ToolCall, situation: Situation): Verdict {
    // The other tools are judged about as quickly as they would be looked up.
    if (call.tool !== "bash" || situation.host !== host) return judge(call, situation);
    const key = JSON.stringify(call);
    const known = memory.get(key);
    if (known && holds(known, situation)) return known.verdict;
    const judged = judgeAnew(call, situation);
    memory.set(key, judged);
    size += key.length + sizeOf(judged);
    if (size > MAX_SIZE) {
      memory.clear();
      size = 0;
    }
    return judged.verdict;
  }
  return { host, judge: recall };
}

const holds = ({ situation: then, skills, grants, looks }: Judged, now: Situation) =>
  then.policy === now.policy &&
  then.sandboxed === now.sandboxed &&
  then.autoApprove === now.autoApprove &&
  skills === now.host.skills &&
  (!grants || areSame(grants, now.grants?.() ?? [])) &&
  looks.every(isStillSo);

const areSame = (a: Grants, b: Grants) => a.length === b.length && a.every((list, index) => list === b[index]);

const sizeOf = ({ verdict, looks }: Judged) =>
  looks.reduce(
    (size, { subject, answer }) => size + subject.length + ((answer as ArrayLike<unknown>)?.length ?? 0),
    verdict.findings.reduce(
      (size, { effect }) => size + PART_SIZE * (1 + ("words" in effect ? effect.words.length : 0)),
      0,
    ),
  );
