import type { Row } from "../row.ts";
import { BASIC_ROWS } from "./basic.ts";
import { BUILTIN_ROWS } from "./builtins.ts";
import { DEVELOPMENT_ROWS } from "./development.ts";

export const ROWS: readonly Row[] = [...BUILTIN_ROWS, ...BASIC_ROWS, ...DEVELOPMENT_ROWS];

const BY_NAME = new Map(ROWS.flatMap((row) => row.names.split(" ").map((name) => [name.toLowerCase(), row] as const)));

/** `python3.12` is a `python3`. */
export const rowOf = (name: string): Row | undefined => BY_NAME.get(name) ?? BY_NAME.get(name.replace(/\.\d+$/, ""));
