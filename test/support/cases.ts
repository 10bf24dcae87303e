// Lays out the cases of `test/cases` on the real disk.

import * as fs from "node:fs";
import { dirname, join } from "node:path";
import { localHost } from "../../src/config/host.ts";
import { openConfig } from "../../src/config/load.ts";
import { judge } from "../../src/policy/decide.ts";
import { throwawayFolder } from "./scratch.ts";

const FOLDER = join(import.meta.dirname, "../cases");
const CONFIG = "extensions/pi-permission-system/config.json";
const read = (name) => fs.readFileSync(join(FOLDER, name), "utf8");
const POLICIES = JSON.parse(read("policies.json"));
const FIXTURE = JSON.parse(read("fixture.json"));

export const CASES = fs
  .globSync("*.jsonl", { cwd: FOLDER })
  .flatMap((name) => read(name).trim().split("\n"))
  .map((line) => JSON.parse(line));

/** Call this inside a test. `judge` gives a call's verdict there, with the case's approvals given. */
export function layOut({ policy, configText, projectConfig, trusted = true, files, symlinks, granted = [] }) {
  const root = throwawayFolder();
  const withRoot = (value) => JSON.parse(JSON.stringify(value).replaceAll("{ROOT}", root));
  const place = (path) => {
    fs.mkdirSync(dirname(join(root, path)), { recursive: true });
    return join(root, path);
  };
  const base = typeof policy === "object" ? {} : FIXTURE;
  const contents = {
    ...base.files,
    ...files,
    [`home/.pi/agent/${CONFIG}`]: configText ?? (typeof policy === "string" ? POLICIES[policy] : policy),
    [`project/.pi/${CONFIG}`]: projectConfig,
  };
  for (const folder of ["project", "home/.pi/agent", "outside"]) fs.mkdirSync(join(root, folder), { recursive: true });
  for (const [path, content] of Object.entries(withRoot(contents))) {
    fs.writeFileSync(place(path), typeof content === "string" ? content : JSON.stringify(content));
  }
  for (const [path, target] of Object.entries({ ...base.symlinks, ...symlinks })) fs.symlinkSync(target, place(path));

  const [cwd, home, agentDir] = ["project", "home", "home/.pi/agent"].map((folder) => join(root, folder));
  const env = { PATH: "/usr/local/bin:/usr/bin:/bin", HOME: home };
  const host = localHost(cwd, { agentDir, env, home: { absolute: home, real: home } });
  const config = openConfig({ agentDir, cwd, trusted }).current();
  const grants = [];
  const judgeCall = ({ tool, input }, more = {}) =>
    judge({ tool, input: withRoot(input) }, { host, policy: config.policy, grants: () => grants, ...more });
  for (const call of granted) grants.push(judgeCall(call).grants);
  return { root, cwd, home, agentDir, withRoot, host, config, judge: judgeCall };
}
