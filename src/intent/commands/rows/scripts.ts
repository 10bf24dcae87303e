// What the readers of sed and awk scripts share.

import { isKnown, UNKNOWN } from "../../effects.ts";
import { isSecretName } from "../../variables.ts";
import type { Does } from "../row.ts";

/** Something that a script does. Without `text`, its file, command or variable is known only at run time. */
export type ScriptUse = { role: "read" | "write" | "shell" | "variable"; text?: string };

export function applyUse({ role, text }: ScriptUse, program: string, does: Does): void {
  if (role === "variable") revealVariable(text, does);
  else if (role === "shell" && text === undefined) does.unknown("command", `${program}'s script builds a command`);
  else if (role === "shell") does.script(text ?? "", { stdin: UNKNOWN, bulk: true });
  else if (role === "read") does.read(text ?? UNKNOWN);
  else does.write(text ?? UNKNOWN, { option: "script" });
}

/** The program prints an inherited variable, or all of them. */
export function revealVariable(name: string | undefined, does: Does): void {
  if (name === undefined || !isKnown(name) || isSecretName(name)) does.risk("secret");
}

/** Moves through text with sticky patterns. */
export function scanner(text: string) {
  let at = 0;
  return {
    at: () => at,
    take(sticky: RegExp): string | undefined {
      sticky.lastIndex = at;
      const taken = sticky.exec(text)?.[0];
      at += taken?.length ?? 0;
      return taken;
    },
    moveTo(place: number | undefined): boolean {
      at = place ?? at;
      return place !== undefined;
    },
  };
}

const CLASS = /\[\^?\]?(?:\[:\w+:\]|\[[.=][^\n\]]{1,9}[.=]\]|\[(?![:.=])|[^\n[\]])*\]/y;

/** The place after the delimiter that ends a regular expression or a replacement. In a class it ends nothing. */
export function endOfRegex(text: string, start: number, delimiter: string, classes: boolean): number | undefined {
  for (let at = start; at < text.length && text[at] !== "\n"; at++) {
    if (text[at] === delimiter) return at + 1;
    if (text[at] === "\\") at++;
    else if (classes && text[at] === "[") {
      CLASS.lastIndex = at;
      if (!CLASS.test(text)) return undefined;
      at = CLASS.lastIndex - 1;
    }
  }
  return undefined;
}
