import type { Flavour } from "./paths.ts";

export type EntryKind = "file" | "folder" | "link" | "other";
export type Entry = { name: string; kind: EntryKind };

/** What `list` gives for a folder that is there but cannot be read. */
export const UNLISTABLE: readonly Entry[] = [];

/** The engine's only view of the file system. No method throws: what cannot be had is `undefined` or empty. */
export type Disk = {
  /** What is at a path, without following a final link. */
  kind(path: string): EntryKind | undefined;
  /** Where an existing path really is, in the letter case that the disk uses. */
  real(path: string): string | undefined;
  /** The target, if a link is there. */
  link(path: string): string | undefined;
  /** It may be the very list that was given before, if the folder has not changed. */
  list(folder: string): readonly Entry[];
  /** The text of a small regular file. */
  read(path: string): string | undefined;
};

/** A folder as it is named and where it really is. */
export type Place = { absolute: string; real: string };

/** Everything that the engine knows of the machine. It reads no global. */
export type Host = {
  disk: Disk;
  flavour: Flavour;
  /** The variables that a shell would inherit. */
  env: Readonly<Record<string, string | undefined>>;
  /** Pi's working folder. */
  project: Place;
  home: Place;
  /** The system's temp folders, Pi's own first. */
  temp: Place[];
  agentDir: string;
  /** The gate's installed files and its socket folder. */
  ownFolders: string[];
  /** Where Pi and global packages are installed. */
  piFolders: string[];
  /** The skills that Pi has listed. */
  skills: { name: string; folder: string }[];
  /** Pi's `shellCommandPrefix`, which runs before every `bash` call. */
  shellPrefix?: string;
};
