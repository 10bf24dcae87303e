import { remembered } from "../memo.ts";
import type { Usage } from "./row.ts";

/** Rows leave out most fields. With all of them there, in one order, reading one is several times quicker. */
export const uniform = remembered((usage: Usage): { [Field in keyof Required<Usage>]: Usage[Field] } => ({
  flags: usage.flags,
  values: usage.values,
  risks: usage.risks,
  riskyWith: usage.riskyWith,
  implies: usage.implies,
  harmlessAlone: usage.harmlessAlone,
  operands: usage.operands,
  stopAtOperand: usage.stopAtOperand,
  raw: usage.raw,
  noAbbreviations: usage.noAbbreviations,
  subcommands: usage.subcommands,
  optional: usage.optional,
  runsUnlisted: usage.runsUnlisted,
  unlisted: usage.unlisted,
  sharedOptions: usage.sharedOptions,
  passive: usage.passive,
  removes: usage.removes,
  grantOperands: usage.grantOperands,
  effects: usage.effects,
}));
