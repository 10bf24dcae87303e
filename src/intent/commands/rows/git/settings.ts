// What git's settings add to a command: a credential to show, an alias, or a file.

import { rememberedByText } from "../../../memo.ts";
import { CREDENTIAL } from "../../../variables.ts";
import type { Does } from "../../row.ts";
import { gitFolder } from "./repository.ts";

const MAX_FILES = 20;

export const globalSettings = ({ host: { env, home } }: Does): string =>
  env.GIT_CONFIG_GLOBAL ?? `${home.absolute}/.gitconfig`;
export const systemSettings = ({ host: { env } }: Does): string => env.GIT_CONFIG_SYSTEM ?? "/etc/gitconfig";

/** The text of each file of settings, and whether that is all of them. */
function readSettings(does: Does): { texts: string[]; whole: boolean } {
  const { env, home, disk, flavour } = does.host;
  const { resolve, dirname } = flavour.path;
  const folder = gitFolder(does) ?? does.cwd ?? "/";
  const files = [
    resolve(folder, disk.read(resolve(folder, "commondir"))?.trim() ?? ".", "config"),
    resolve(folder, "config.worktree"),
    globalSettings(does),
    resolve(home.absolute, env.XDG_CONFIG_HOME || ".config", "git/config"),
    systemSettings(does),
  ];
  const texts: string[] = [];
  for (const file of files) {
    const text = disk.read(file) ?? "";
    if (texts.push(text) > MAX_FILES) return { texts, whole: false };
    for (const [, included = ""] of text.matchAll(/^[ \t]*path[ \t]*=[ \t]*"?([^"\r\n]+)/gim))
      files.push(resolve(dirname(file), included.trim().replace(/^~/, home.absolute)));
  }
  return { texts, whole: !env.GIT_CONFIG_COUNT && !env.GIT_CONFIG_PARAMETERS };
}

/** Settings are mostly dull, so showing them is a risk only where they do hold a credential. */
export function showsSettings(does: Does): void {
  const { texts, whole } = readSettings(does);
  if (!whole || texts.some((text) => CREDENTIAL.test(text))) does.risk("secret");
}

const aliasesIn = rememberedByText((text) => {
  const sections = text.replace(/\\\r?\n/g, "").split(/^[ \t]*(?=\[)/m);
  const entries = sections
    .filter((section) => /^\[alias\]/i.test(section))
    .flatMap((section) => [...section.matchAll(/^(?:\[alias\])?[ \t]*([\w-]+)[ \t]*=(.*)/gim)]);
  return new Map(
    entries.map(([, key = "", value = ""]) => [key.toLowerCase(), value.trim().replace(/\\(["\\])|"/g, "$1")]),
  );
}, MAX_FILES);

/** Shows ask and deny rules what an alias stands for. */
export function followAlias([name = "", ...rest]: readonly string[], does: Does): void {
  const key = name.toLowerCase();
  const setInCall = does.lastRun(({ operands }) => operands[1]?.text.toLowerCase() === `alias.${key}`);
  const { texts, whole } = readSettings(does);
  if (setInCall || !whole || does.cwd === undefined || does.env.some((entry) => entry.startsWith("GIT_CONFIG")))
    does.unknown("command", `git ${name} may be an alias that cannot be looked up beforehand`);
  for (const alias of texts.flatMap((text) => aliasesIn(text).get(key) ?? [])) {
    const words = alias.match(/(?:'[^']*'|\S)+/g)?.map((word) => word.replaceAll("'", "")) ?? [];
    if (alias[0] === "!") does.script(`${alias.slice(1)} "$@"`, { args: ["sh", ...rest], passive: true });
    else does.start(["git", ...words, ...rest], { passive: true });
    does.grant([name]);
  }
}

const NAMES_FILE = /^GIT_(?:DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|OBJECT_DIRECTORY|CONFIG(?:_GLOBAL|_SYSTEM)?)=(.*)/s;

export function followVariables(does: Does): void {
  for (const entry of does.env) does.read(NAMES_FILE.exec(entry)?.[1] ?? "");
}
