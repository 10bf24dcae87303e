export const MAX_COMMAND_LENGTH = 2_000_000;
export const MAX_NESTING = 200;
/** An expansion with more words is unknown. Loops are followed value by value for as many rounds in all. */
export const MAX_WORDS = 10_000;
/** No system opens a longer path. */
export const MAX_PATH = 8192;
export const MAX_SWEEP_ENTRIES = 200_000;
/** Functions, loops and variables can make a short command long. This is the work allowed beyond its length. */
export const MAX_EXTRA_STEPS = 200_000;

export const TOO_LONG = "the command is over the limit of 2 MB";
export const PATH_TOO_LONG = `a path is over the limit of ${MAX_PATH} characters`;
export const TOO_DEEP = `the command is nested over the limit of ${MAX_NESTING} levels`;
export const TOO_MUCH_WORK = `the command unfolds past the limit of ${MAX_EXTRA_STEPS} steps`;

/** Ends the reading of a command. A stack overflow is a `RangeError` too, and gets the same refusal. */
export function exceed(limit: string): never {
  throw new RangeError(limit);
}
