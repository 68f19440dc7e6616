// The parts of a summary that the terminal, Markdown and the page all show in the same way.
import type { Result } from '../contracts/fields.ts';
import type { SourceLocation } from '../contracts/references.ts';
import type { Warning } from '../contracts/warning-schema.ts';
import { quote, someQuoted } from '../wording.ts';

export type Mark = 'pass' | 'fail' | 'open';

/** A criterion's or a finding's reference, as a reviewer reads it. */
export interface ShownReference {
  /** As the validator wrote it or, for a receipt, the check's command. */
  text: string;
  /** The place in the project that it means, where that can be told. */
  location?: SourceLocation;
  /** The facts record that it does not exist. */
  isMissing?: boolean;
}

/** Any string may be text from the files. */
export interface SummaryLine {
  kind: 'difference' | 'criterion' | 'finding' | 'not checked' | 'check';
  mark: Mark;
  /** A path, an id or a command. */
  label: string;
  text: string;
  /** The reason for a criterion's result, or the cause of a difference. */
  note?: string;
  references?: ShownReference[];
  /** Lines to be copied as they stand, such as those that a finding asks to have added to the intent. */
  verbatim?: string;
}

export const MARK_SYMBOLS: Record<Mark, string> = { pass: '✓', fail: '✗', open: '?' };
export const RESULT_MARKS: Record<Result, Mark> = { PASS: 'pass', FAIL: 'fail', NOT_PROVEN: 'open' };

const MOST_PATHS = 5;

/** A warning's message, and then those of its paths that the message does not name. */
export function warningText({ message, paths = [] }: Warning): string {
  const named = paths.slice(0, MOST_PATHS).map(quote);
  if (named.every((path) => message.includes(path))) return message;
  return `${message} See ${someQuoted(paths, MOST_PATHS)}.`;
}

/** The site's page that lists what no verdict can show. */
export const LIMITS_PAGE = '/guides/what-verification-proves/';
