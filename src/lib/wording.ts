// Not `Intl.NumberFormat`: loading its data would add some 15 ms to every command.
export const amount = (value: number) => String(value).replace(/\B(?=(\d{3})+$)/g, ',');

/** "a, b and c". */
export const allOf = (items: readonly string[]) => new Intl.ListFormat('en-GB').format(items);

/** `count(2, 'file')` is "2 files". */
export function count(value: number, singular: string, plural = `${singular}s`): string {
  return `${amount(value)} ${value === 1 ? singular : plural}`;
}

export function byteSize(bytes: number): string {
  if (bytes < 1024) return count(bytes, 'byte');
  const power = Math.min(3, Math.floor(Math.log2(bytes) / 10));
  return `${(bytes / 1024 ** power).toFixed(1).replace(/\.0$/, '')} ${'KMG'.charAt(power - 1)}iB`;
}

export function shortDigest(digest: string): string {
  return `${digest.slice(0, 12)}…`;
}

export function shorten(text: string, length: number): string {
  // The cut must not leave half of a surrogate pair behind.
  return text.length > length ? `${text.slice(0, length).replace(/[\ud800-\udbff]$/, '')}…` : text;
}

/** A file's own text inside a message: in quotes, escaped, and of bounded length. */
export function quote(text: string): string {
  return JSON.stringify(shorten(text, 200));
}

/** A message's own words and what it has in `quote`s, in order. Quotes inside backticks are part of that code. */
export function splitQuoted(message: string): { text: string; isQuoted: boolean }[] {
  const parts = message.match(/"(?:[^"\\]|\\.)*"|(?:`[^`]*`|[^"])+|"/gs) ?? [];
  return parts.map((part) => {
    const isQuoted = part.length > 1 && part.startsWith('"');
    return { text: isQuoted ? part.slice(1, -1).replace(/\\(["\\])/g, '$1') : part, isQuoted };
  });
}

/** The first few items, and how many more there are. */
export function someOf(items: readonly string[], shown = 3): string {
  const rest = items.length - shown;
  return items.slice(0, shown).join(', ') + (rest > 0 ? ` and ${amount(rest)} more` : '');
}

/** As `someOf`, with each item in quotes. */
export const someQuoted = (items: readonly string[], shown?: number) => someOf(items.map(quote), shown);

/** Control characters, direction overrides, invisible characters and stray surrogates; not tab, newline or joiners. */
const HIDDEN = /[^\P{Cc}\t\n]|[^\P{Cf}\u200c\u200d]|[\p{Cs}\p{Zl}\p{Zp}]/gu;
export const asEscape = (character: string) => `\\u{${(character.codePointAt(0) ?? 0).toString(16)}}`;

/** Text from a file with every character that could hide or rearrange what is around it spelled out. */
export function visibleText(text: string): string {
  return text.replace(HIDDEN, asEscape);
}

/** As `visibleText`, on one line. */
export function visibleLine(text: string): string {
  return visibleText(text).replaceAll('\n', '\\n').replaceAll('\t', '\\t');
}

export function errorMessage(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** A program and its arguments on one line, as a person can paste them into a POSIX shell. */
export const commandLine = (command: readonly string[]) =>
  command
    .map((word) => (/^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", String.raw`'\''`)}'`))
    .join(' ');
