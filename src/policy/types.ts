import type { Declared, Effect, Risk } from "../intent/effects.ts";

export type Action = "allow" | "ask" | "deny";

export type Origin = "global" | "project" | "subagent" | "agent" | "project-agent" | "baseline" | "builtin";

export type Rule = Readonly<{
  /** A pattern over surface names. `*` alone marks the fallback. */
  surface: string;
  pattern: string;
  action: Action | "auto";
  reason?: string;
  /** It stands for what a mistaken pattern was meant to be, so it lifts no deny. */
  mended?: boolean;
  origin: Origin;
  file?: string;
  line?: number;
}>;

/** All that decides a verdict. It is never changed in place: compiled rules are kept by its identity. */
export type Policy = Declared &
  Readonly<{
    /** Weakest first. With no fallback among them, the fallback is ask. */
    rules: readonly Rule[];
    /** Answer asks with yes. */
    yolo: boolean;
    /** More folders or patterns that Pi's reading tools may open outside the project. */
    readPaths: readonly string[];
    /** The real paths of the files that this policy comes from. Changing one always asks. */
    files: readonly string[];
    /** A config file does not parse, so every call asks under this rule. */
    broken?: Rule;
    /** This policy with an untrusted project's files added. The stricter of the two verdicts holds. */
    untrusted?: Policy;
  }>;

/** What one "yes, and again" covers. */
export type Grant = Readonly<{
  /** `bash`, `mcp`, `skill`, a tool's name, or a path surface with its direction. */
  surface: string;
  pattern: string;
  /**
   * `same`: whatever would be granted under this very text. `under`: the folder before the final `/*`, and all in it.
   * `wildcard`: a pattern as in a rule. Only the user writes those, so text from a call never becomes one.
   */
  match: "same" | "under" | "wildcard";
  /** The risks that the user saw. A call with another one asks again. */
  risks?: readonly Risk[];
  /** The pattern of the specific ask rule that it answers. */
  rule?: string;
  /** It covers any inline code, so it is never saved. */
  sessionOnly?: boolean;
}>;

export type Finding = {
  effect: Effect;
  /** The surface on which the effect was judged. */
  surface: string;
  action: Action;
  rule: Rule;
  /** In plain words, where the rule does not say it all: "runs code", "outside the project". */
  why?: string;
  /** What the agent may do instead. */
  advice?: string;
  /** What turned an ask into an allow. */
  answeredBy?: "grant" | "yolo" | "infrastructure";
  /** For an ask, what would answer it next time. After `answeredBy: "grant"`, what did. */
  grant?: Grant;
  /** Only a person may answer: no grant, mode or chain link. */
  guarded?: boolean;
  /** It rests on what is known only at run time, so no grant answers it. */
  uncertain?: boolean;
  /** What is unknown here could be something that a rule denies, so no mode or chain link may say yes. */
  mayHideDeny?: boolean;
  /** It touches a secret. */
  secret?: boolean;
};

export type Verdict = {
  action: Action;
  /** The shell text that the effects' spans point into. */
  command?: string;
  findings: Finding[];
  /** What "yes, and again" would add. */
  grants: Grant[];
};
