const HEADER = /^\*\*\* (?:(?:Add|Delete|Update) File|Move to):(.*)$/is;

// Rust's parser and JavaScript's disagree on what is white space, so both kinds go.
const trimmed = (text: string) => text.replaceAll("\x85", " ").trim();

/**
 * Every file that a Codex patch changes, in each spelling that a parser may take it in.
 * `undefined` if the text is not such a patch, or a name is empty.
 */
export function patchedFiles(text: string): string[] | undefined {
  // Parsers trim a line before they look for a header, so even one that is indented like context counts.
  const names = text.split("\n").flatMap((line) => HEADER.exec(trimmed(line))?.slice(1).map(trimmed) ?? []);
  const spellings = names.flatMap((name) => [
    name,
    unquoted(name),
    unquoted(name).replace(/^@/, ""),
    unquoted(name.replace(/^@/, "")),
  ]);
  return names.length > 0 && !spellings.includes("") ? [...new Set(spellings)] : undefined;
}

const unquoted = (name: string) => name.replace(/^["']|["']$/g, "");
