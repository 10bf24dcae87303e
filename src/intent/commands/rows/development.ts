// The rows of the tools that developers work with.

import type { Row } from "../row.ts";
import { GIT } from "./git/git.ts";

export const DEVELOPMENT_ROWS: Row[] = [GIT];
