// Picks the few rules that would remove the most asks.

import type { Proposal } from "./proposals.ts";

/** Asks that need the same rules, all of them, to go away. */
type Need = { value: Proposal[]; count: number };

export type Chosen = Proposal & { asks: number };

export const keyOf = ({ surface, patterns }: Proposal): string => `${surface} ${patterns[0]}`;

const total = (needs: Need[]) => needs.reduce((sum, { count }) => sum + count, 0);

/** A folder's rule also answers for the folders in it. */
const answers = (rule: Proposal, needed: Proposal): boolean =>
  keyOf(rule) === keyOf(needed) || (rule.patterns.length > 1 && keyOf(needed).startsWith(`${keyOf(rule)}/`));

/** The rules that remove the most asks for their number. One ask is no habit. */
function bestOf(needs: Need[], room: number): Proposal[] {
  const groups = Map.groupBy(needs, ({ value }) => value.map(keyOf).join("\n"));
  const [best] = [...groups.values()]
    .map((group) => ({ value: group[0]?.value ?? [], count: total(group) }))
    .filter(({ value, count }) => count > value.length && value.length <= room)
    .sort((a, b) => b.count / b.value.length - a.count / a.value.length);
  return best?.value ?? [];
}

export function choose(needs: Need[], limit: number): Chosen[] {
  let chosen: Chosen[] = [];
  let open = needs;
  for (let next = bestOf(open, limit); next.length > 0; next = bestOf(open, limit - chosen.length)) {
    for (const rule of next) {
      const left = open.map(({ value, count }) => ({ value: value.filter((each) => !answers(rule, each)), count }));
      open = left.filter(({ value }) => value.length > 0);
      const replaced = chosen.filter((each) => answers(rule, each));
      const asks = replaced.reduce((sum, each) => sum + each.asks, total(left) - total(open));
      chosen = [...chosen.filter((each) => !replaced.includes(each)), { ...rule, asks }];
    }
  }
  return chosen.sort((a, b) => b.asks - a.asks);
}
