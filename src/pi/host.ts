/**
 * What the entry hands over. Pi's packages come this way, because a bundle that imports one of them
 * is transpiled whole at every cold start.
 */
export type PiHost = {
  /** The entry file, which is what a child session must load. */
  entry: string;
  /** The package's folder. */
  root: string;
  tui(): Promise<typeof import("@earendil-works/pi-tui")>;
  agent(): Promise<typeof import("@earendil-works/pi-coding-agent")>;
};
