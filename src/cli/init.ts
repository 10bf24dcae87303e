// `tollgate init`: writes a first config.

import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname, join, relative, sep } from "node:path";
import { didYouMean, quoted } from "../config/mistakes.ts";
import { configPlaces } from "../config/places.ts";
import { visible } from "../policy/wording.ts";
import { type GateOptions, hostAt } from "./gate.ts";
import { report } from "./output.ts";
import { isProjectTrusted } from "./pi-files.ts";
import { PRESET_NAMES, PRESETS } from "./presets.ts";

type Options = GateOptions & { project?: boolean; print?: boolean };

const configText = (preset: keyof typeof PRESETS, schema: string): string =>
  `// pi-tollgate, from the preset "${preset}". Edits apply at the next call.
// Check this file with "tollgate doctor", and try a call with "tollgate explain".
{
  "$schema": ${JSON.stringify(schema.split(sep).map(encodeURI).join("/"))},
  "permission": {
${PRESETS[preset].replace(/^(?=.)/gm, "    ")}
  }
}`;

function create(file: string, text: string): void {
  mkdirSync(dirname(file), { recursive: true });
  try {
    writeFileSync(file, `${text}\n`, { flag: "wx" });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "EEXIST") throw error;
    throw new Error(`${file} exists already and was not changed. --print shows the preset.`);
  }
}

export function init([name = "default"]: string[], options: Options): Promise<number> {
  const preset = PRESET_NAMES.find((each) => each === name.toLowerCase());
  if (!preset) {
    throw new Error(
      `Unknown preset ${quoted(name)}. ${didYouMean(name, PRESET_NAMES, `Use ${PRESET_NAMES.join(", ")}.`)}`,
    );
  }
  const host = hostAt(options.cwd);
  const [peers = "", file = ""] = configPlaces({ agentDir: host.agentDir, cwd: host.project.absolute, trusted: true })
    .filter(({ origin }) => origin === (options.project ? "project" : "global"))
    .map(({ path }) => path);
  const text = configText(preset, relative(dirname(file), join(options.root, "schema/config.schema.json")));
  if (options.print) return report(options.json, { preset, text }, () => [text]);
  create(file, text);
  const notes = [
    ...(existsSync(peers) ? [`${peers} is read too. Where the two differ, the new file wins.`] : []),
    ...(options.project && !isProjectTrusted(host)
      ? ["Until you trust the project in Pi, this file can only tighten."]
      : []),
  ];
  return report(options.json, { preset, file, notes }, () => [`Wrote ${file}`, ...notes].map(visible));
}
