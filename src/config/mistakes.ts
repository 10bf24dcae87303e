export type Mistake = {
  file: string;
  line?: number;
  message: string;
  suggestion?: string;
  /** A notice needs no repair: the file is valid, but part of it does less than it may seem to. */
  level: "mistake" | "notice";
};

/** Records a mistake in the file being read. */
export type Report = (line: number | undefined, message: string, suggestion: string, level?: Mistake["level"]) => void;

const LONGEST_QUOTE = 80;

/** Text from a file, fit for a message. */
export const quoted = (text: string): string =>
  JSON.stringify(text.length > LONGEST_QUOTE ? `${text.slice(0, LONGEST_QUOTE)}…` : text);

/** One line, with nothing in it that a terminal would obey. */
export function describeMistake({ file, line, message, suggestion }: Mistake): string {
  const text = `${file}${line ? `:${line}` : ""}: ${message}${suggestion ? ` ${suggestion}` : ""}`;
  return text.replace(/[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu, (hidden) => `\\u{${hidden.codePointAt(0)?.toString(16)}}`);
}

/** Whether so many added, dropped, changed or swapped letters turn one word into the other. */
function isWithin(a: string, b: string, slips: number): boolean {
  if (a === b) return true;
  if (slips === 0 || Math.abs(a.length - b.length) > slips) return false;
  let same = 0;
  while (a[same] === b[same]) same++;
  const rest = (skipA: number, skipB: number) => isWithin(a.slice(same + skipA), b.slice(same + skipB), slips - 1);
  const swapped = a[same] === b[same + 1] && a[same + 1] === b[same];
  return rest(1, 1) || rest(1, 0) || rest(0, 1) || (swapped && rest(2, 2));
}

/** The known word that is the fewest slips away. Letter case is no slip. */
export function nearest(word: string, known: readonly string[], mostSlips = 2): string | undefined {
  for (let slips = 0; slips <= mostSlips; slips++) {
    const found = known.find((name) => isWithin(word.toLowerCase(), name.toLowerCase(), slips));
    if (found) return found;
  }
  return undefined;
}

export function didYouMean(word: string, known: readonly string[], otherwise: string): string {
  const meant = nearest(word, known);
  return meant ? `Did you mean "${meant}"?` : otherwise;
}
