// The judge's settings, from the files of @gotgenes/pi-permission-model-judge.

import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { type ParseError, parse, printParseErrorCode } from "jsonc-parser";

export type JudgeConfig = {
  provider: string;
  model: string;
  instructions: string;
  /** `typos`: only outside paths that `typoPatterns` match. `all`: any ask that they match or, without them, every one. */
  review: "typos" | "all";
  typoPatterns?: string[];
  timeoutMs: number;
  allow: boolean;
};

type Report = (mistake: string) => void;
type Key = { wants: string; accepts(value: unknown): boolean };

const FILE = "extensions/pi-permission-model-judge/config.json";
const MAX_BYTES = 100_000;
const REQUIRED = ["provider", "model", "instructions"] as const;

const TEXT: Key = {
  wants: "text that is not empty",
  accepts: (value) => typeof value === "string" && /\S/.test(value),
};
const KEYS = new Map<string, Key>([
  ...REQUIRED.map((key) => [key, TEXT] as const),
  ["$schema", { wants: "anything", accepts: () => true }],
  ["allow", { wants: "true or false", accepts: (value) => typeof value === "boolean" }],
  ["review", { wants: '"typos" or "all"', accepts: (value) => value === "typos" || value === "all" }],
  ["timeoutMs", { wants: "a number above 0", accepts: (value) => typeof value === "number" && value > 0 }],
  [
    "typoPatterns",
    {
      wants: "a list of strings",
      accepts: (value) => Array.isArray(value) && value.every((each) => typeof each === "string"),
    },
  ],
]);

/** A trusted project's keys replace the global ones. Nothing comes back if either file cannot be used. */
export function readConfig(agentDir: string, project: string | undefined, report: Report): JudgeConfig | undefined {
  const global = join(agentDir, FILE);
  const files = project === undefined ? [global] : [global, join(project, ".pi", FILE)];
  const layers = files.map((file) => {
    try {
      return settingsIn(file, (mistake) => report(`${file}: ${mistake}`));
    } catch (error) {
      return void report(`${file}: ${(error as Error).message}. Every ask is passed on unjudged.`);
    }
  });
  if (layers.includes(undefined)) return undefined;
  const config: JudgeConfig = Object.assign({ timeoutMs: 5000, allow: false }, ...layers);
  // A file written for the other package has neither key. A judge that approves can do nothing with outside paths.
  config.review ??= config.allow ? "all" : "typos";
  const missing = REQUIRED.filter((key) => !config[key]).map((key) => `"${key}"`);
  if (missing.length === 0) return config;
  return void report(`Set ${missing.join(", ")} in ${global}. Until then every ask is passed on unjudged.`);
}

function settingsIn(file: string, report: Report): Partial<JudgeConfig> {
  const settings: Partial<JudgeConfig> = {};
  for (const [name, value] of Object.entries(objectIn(file))) {
    const key = KEYS.get(name);
    if (!key) report(`${JSON.stringify(name)} is ignored. The keys are ${[...KEYS.keys()].join(", ")}.`);
    else if (key.accepts(value)) Object.assign(settings, { [name]: value });
    else throw new Error(`"${name}" must be ${key.wants}`);
  }
  if (settings.typoPatterns) settings.typoPatterns = settings.typoPatterns.filter((each) => compiles(each, report));
  return settings;
}

function objectIn(file: string): object {
  const stats = statSync(file, { throwIfNoEntry: false });
  if (!stats) return {};
  if (!stats.isFile() || stats.size > MAX_BYTES) throw new Error(`it must be a file of at most ${MAX_BYTES} bytes`);
  const text = new TextDecoder().decode(readFileSync(file));
  const errors: ParseError[] = [];
  const value: unknown = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true }) ?? {};
  const [first] = errors;
  if (first) {
    const line = text.slice(0, first.offset).split("\n").length;
    throw new Error(`line ${line} is not valid JSON (${printParseErrorCode(first.error)})`);
  }
  if (typeof value !== "object" || Array.isArray(value)) throw new Error("it does not hold a JSON object");
  return value as object;
}

function compiles(pattern: string, report: Report): boolean {
  try {
    return Boolean(new RegExp(pattern));
  } catch (error) {
    report(`an entry of "typoPatterns" is skipped. ${(error as Error).message}`);
    return false;
  }
}
