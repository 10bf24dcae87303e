/** A word as a shell would need it written. */
export const quote = (word: string): string =>
  /^[\w@%+=:,./\0-\x02-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
