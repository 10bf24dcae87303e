// The programs that every Unix has, and their modern kin.

import type { Row } from "../row.ts";
import { ARCHIVE_ROWS } from "./archives.ts";
import { AWK_ROW } from "./awk.ts";
import { BINARY_ROWS } from "./binaries.ts";
import { COPY_ROWS } from "./copies.ts";
import { DATA_ROWS } from "./data.ts";
import { FD_ROW } from "./fd.ts";
import { FILE_ROWS } from "./files.ts";
import { FIND_ROW } from "./find.ts";
import { INSPECT_ROWS } from "./inspect.ts";
import { PARALLEL_ROWS } from "./parallel.ts";
import { RIPGREP_ROW } from "./ripgrep.ts";
import { RTK_ROW } from "./rtk.ts";
import { SEARCH_ROWS } from "./search.ts";
import { SED_ROW } from "./sed.ts";
import { SHELL_ROWS } from "./shells.ts";
import { SYSTEM_ROWS } from "./system.ts";
import { TEXT_ROWS } from "./text.ts";
import { USER_ROWS } from "./users.ts";
import { WRAPPER_ROWS } from "./wrappers.ts";
import { XARGS_ROWS } from "./xargs.ts";

const ROWS: Row[] = [
  ...TEXT_ROWS,
  ...INSPECT_ROWS,
  ...BINARY_ROWS,
  ...SEARCH_ROWS,
  RIPGREP_ROW,
  FIND_ROW,
  FD_ROW,
  SED_ROW,
  AWK_ROW,
  ...DATA_ROWS,
  ...FILE_ROWS,
  ...COPY_ROWS,
  ...ARCHIVE_ROWS,
  ...SYSTEM_ROWS,
  ...WRAPPER_ROWS,
  ...USER_ROWS,
  RTK_ROW,
  ...XARGS_ROWS,
  ...PARALLEL_ROWS,
  ...SHELL_ROWS,
];

/** None of these loads a project's files to describe itself. */
export const BASIC_ROWS: Row[] = ROWS.map((row) => ({ harmlessAlone: "--help --version", ...row }));
