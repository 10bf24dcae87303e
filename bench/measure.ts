// Timing, and the tables that report it.

import { setImmediate } from "node:timers/promises";

/** Our figure and the peer's, in microseconds unless a unit is given. */
export type Figure = { ours: number; peer?: number; unit?: string };
export type Figures = Record<string, Figure>;

export function quantile(samples: number[], share = 0.5): number {
  if (samples.length === 0) throw new Error("There are no samples.");
  return samples.toSorted((a, b) => a - b)[Math.floor((samples.length - 1) * share)];
}

export async function timed<Result>(work: () => Result) {
  const start = performance.now();
  const result = await work();
  return { micros: (performance.now() - start) * 1000, result };
}

/** Each side's samples. The sides take turns at going first, so that a busy moment hits all alike. */
export async function interleaved<Side>(
  sides: Side[],
  rounds: number,
  sample: (side: Side, round: number) => Promise<number>,
): Promise<number[][]> {
  const samples = sides.map((): number[] => []);
  for (let round = 0; round < rounds; round++) {
    // Lets timers and signals through, as between real calls.
    await setImmediate();
    for (const offset of sides.keys()) {
      const index = (round + offset) % sides.length;
      samples[index].push(await sample(sides[index], round));
    }
  }
  return samples;
}

/** The median, without the first fifth of the samples, which warm up. */
export const settled = (samples: number[]) => quantile(samples.slice(Math.ceil(samples.length / 5)));

const rounded = (value: number) => Number(value.toPrecision(3)).toLocaleString("en");
const ratio = (a?: number, b?: number) => (a > 0 && b > 0 ? `${(a / b).toFixed(1)}×` : "–");

function amount(value: number | undefined, unit?: string): string {
  if (value === undefined) return "–";
  if (unit) return `${rounded(value)} ${unit}`;
  return Math.abs(value) < 1000 ? `${rounded(value)} µs` : `${rounded(value / 1000)} ms`;
}

export function table(usual: Figures, tenfold: Figures): string {
  const hasPeer = Object.values(usual).some(({ peer }) => peer !== undefined);
  const heads = (size: string) => [`Ours${size}`, ...(hasPeer ? [`Peer${size}`, "Lead"] : [])];
  const cells = ({ ours, peer, unit }: Figure) => [
    amount(ours, unit),
    ...(hasPeer ? [amount(peer, unit), ratio(peer, ours)] : []),
  ];
  const head = ["Case", ...heads(""), ...heads(" at 10×"), "Our growth"];
  const rows = Object.entries(usual).map(([name, figure]) => [
    name,
    ...cells(figure),
    ...cells(tenfold[name]),
    ratio(tenfold[name].ours, figure.ours),
  ]);
  const rule = head.map((_, column) => (column === 0 ? "---" : "--:"));
  return [head, rule, ...rows].map((row) => `| ${row.join(" | ")} |`).join("\n");
}
