// Pi itself, and the editors that an agent opens for its user.

import type { Row, Usage } from "../row.ts";
import { each, showsSecret } from "./tooling.ts";

const changesPi: Usage = {
  risks: ["code", "network"],
  flags: "-l|--local",
  effects: (args, does) => does.write(`${args.has("-l") ? ".pi" : does.host.agentDir}/settings.json`),
};

export const AGENT_ROWS: Row[] = [
  {
    names: "pi",
    risks: ["code"],
    flags: "-ne|--no-extensions -p|--print",
    values: { text: "--model --provider --mode --tools --thinking" },
    sharedOptions: true,
    noAbbreviations: true,
    subcommands: { ...each("install remove uninstall update config", changesPi), auth: showsSecret() },
    effects(_, does) {
      if (does.words.some((word) => /^(-ne|--no-extensions)$/.test(word)))
        does.unknown("command", "this Pi runs without the gate");
    },
    examples: {
      "pi install -l npm:x": ["risk code", "risk network", "write .pi/settings.json"],
      "pi -p go -ne": ["risk code", "unknown command"],
    },
  },
  {
    names: "code codium zed subl",
    risks: ["code"],
    effects({ operands }, does) {
      for (const operand of operands) does.guess(operand, ["read"]);
    },
    examples: { "code notes.txt": ["risk code", "read notes.txt?", "grant code *"] },
  },
];
