// The rows of the tools that developers work with.

import type { Row } from "../row.ts";
import { AGENT_ROWS } from "./agents.ts";
import { BUILDERS } from "./builders.ts";
import { CONTAINERS } from "./containers.ts";
import { DATABASES } from "./databases.ts";
import { ENVIRONMENTS } from "./environments.ts";
import { FORGES } from "./forges.ts";
import { GIT } from "./git/git.ts";
import { HTTP } from "./http.ts";
import { INTERPRETERS } from "./interpreters.ts";
import { JAVASCRIPT } from "./javascript.ts";
import { NETWORK } from "./network.ts";
import { PACKAGES } from "./packages.ts";
import { PYTHON } from "./python.ts";
import { SERVICES } from "./services.ts";
import { TOOLCHAINS } from "./toolchains.ts";

export const DEVELOPMENT_ROWS: Row[] = [
  ...AGENT_ROWS,
  GIT,
  ...FORGES,
  ...HTTP,
  ...NETWORK,
  ...CONTAINERS,
  ...SERVICES,
  ...DATABASES,
  ...INTERPRETERS,
  ...JAVASCRIPT,
  ...PYTHON,
  ...TOOLCHAINS,
  ...PACKAGES,
  ...BUILDERS,
  ...ENVIRONMENTS,
];
