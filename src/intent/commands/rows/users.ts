// Programs that start a command as another user. Each is also judged in its own right.

import { UNKNOWN } from "../../effects.ts";
import type { Args, Does, Row } from "../row.ts";
import { startWithVariables } from "./wrappers.ts";

function asAnotherUser(args: Args, does: Does): void {
  if (args.has("-e")) for (const file of args.operands) does.as("edit", file);
  else if (args.has("-s", "-i") && args.operands.length === 0) does.script(does.stdin);
  else startWithVariables(args.operands, does, { cwd: args.has("-i") ? UNKNOWN : args.values("-D").at(-1) });
  if (args.unclear) does.unknown("command", `what ${args.program} starts cannot be told`);
  does.grant("exact");
}

export const USER_ROWS: Row[] = [
  {
    names: "sudo doas",
    flags: `-A|--askpass -b|--background -E --preserve-env? -e|--edit -H|--set-home -i|--login -k -K -l|--list -S|--stdin
      -n|--non-interactive -P -s|--shell -v|--validate`,
    values: { text: "-u|--user -g|--group -p|--prompt -C -D|--chdir -T" },
    risks: ["privileged"],
    stopAtOperand: true,
    effects: asAnotherUser,
    examples: {
      "sudo -u root cat a": ["read a", "risk privileged", "run cat a"],
      "sudo -e a": ["read a", "risk privileged", "write a"],
      "cat a | sudo -s": ["read a", "risk privileged", "run cat a", "unknown command"],
      "doas --odd cat a": ["read a", "risk privileged", "run cat a", "unknown command"],
    },
  },
  {
    names: "su runuser",
    flags: "-l|--login -m|-p|--preserve-environment -P|--pty -f",
    values: { text: "-c|--command -g|--group -u|--user", program: "-s|--shell" },
    risks: ["privileged"],
    effects(args, does) {
      const cwd = args.has("-l") || args.operands[0] === "-" ? UNKNOWN : undefined;
      if (args.has("-u")) does.start(args.operands);
      else if (args.unclear || args.operands.filter((word) => word !== "-").length > 1) does.start([UNKNOWN]);
      else does.script(args.values("-c").at(-1) ?? does.stdin, { cwd });
      does.grant("exact");
    },
    examples: {
      "su root -c 'cat a'": ["read a", "risk privileged", "run cat a"],
      "cat a | su": ["read a", "risk privileged", "run cat a", "unknown command"],
    },
  },
  {
    names: "chroot gchroot",
    values: { text: "--userspec --groups -u -g -G" },
    risks: ["privileged"],
    stopAtOperand: true,
    effects({ operands: [root = "", ...words] }, does) {
      does.list(root);
      does.unknown("path", "paths mean something else under another root");
      if (words.length > 0) does.start(words);
      else does.script(does.stdin);
    },
    examples: {
      "chroot src cat a": ["list src", "read a", "risk privileged", "run cat a", "unknown path"],
      "cat a | chroot src": ["list src", "read a", "risk privileged", "run cat a", "unknown command", "unknown path"],
    },
  },
];
