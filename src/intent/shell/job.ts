/** One command that a tool hands to a shell. */
export type ShellJob = {
  /** Shell text, or the arguments of a program that is started directly. */
  command: string | readonly string[];
  /** The folder to run in, as the tool was given it. It is itself judged. `UNKNOWN` for a live shell's. */
  cwd?: string;
  /** Shell text that runs first and is the user's own: it is not judged, but it may set variables. */
  prefix?: string;
  /** Only ask and deny rules that name something in it apply, as for an undeclared tool's `command`. */
  passive?: boolean;
  /** The sandbox does not confine it. */
  unconfined?: boolean;
};
