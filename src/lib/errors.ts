import type { Check } from './rules/check.ts';

/** Every code that an `EvidenceError` can carry, with its meaning. Codes are public, as rule ids are. */
export const ERROR_CODES = {
  'request.invalid': 'An argument or option is missing, misspelt or of the wrong form.',
  'file.unreadable': 'A file or folder could not be read.',
  'file.unwritable': 'A file could not be written whole.',
  'file.conflict': 'A file is already there with other content, and is never replaced.',
  'intent.invalid': 'The intent has no criteria, or one of its lists of paths cannot be read.',
  'manifest.invalid': 'A manifest is not intact, or lists nothing.',
  'manifest.base': 'The base manifest is missing, or is not the one that the manifest names.',
  'subject.unsupported': 'A path cannot be recorded in a manifest.',
  'subject.changed': 'The files do not match the manifest.',
  'draft.invalid': 'A validator’s draft is malformed.',
  'receipt.invalid': 'A cited receipt is damaged, or is about other files.',
  'store.location': 'The store does not exist, or lies where evidence may not be written.',
  'store.incomplete': 'The store or bundle lacks a part of the verdict’s evidence, or a part is damaged.',
  'program.not-found': 'A program to run was not found.',
  'program.not-runnable': 'A program was found and could not be started.',
  'link.damaged': 'A review link cannot be read whole.',
  'link.unavailable': 'The evidence does not fit in a link, or a link would hide what is wrong with it.',
  'settings.invalid': 'The settings are missing or wrong.',
  'git.failed': 'Git is missing, or one of its commands failed.',
  'git.target': 'The target branch, a revision or the merge base is missing or ambiguous.',
  'change.empty': 'Nothing has changed.',
  'change.out-of-scope': 'Paths outside the write scope had changed before the run began.',
  'run.locked': 'Another run is under way in the same working tree.',
  'signing.failed': '`ssh-keygen` made no valid signature.',
  'signers.invalid': 'The allowed-signers file is malformed.',
  'memory.unavailable': 'No memory folder is set, or it cannot be read.',
  'ledger.broken': 'The ledger’s chain is broken, so it cannot be extended or exported.',
  'ledger.locked': 'Another writer did not release the ledger, a page or a bundle.',
  'packet.invalid': 'A packet is malformed, or its write scope overlaps another’s.',
  'callback.invalid': 'A callback returned a value that its contract does not allow.',
} as const;

export type ErrorCode = keyof typeof ERROR_CODES;

/**
 * What the library throws when it cannot do what was asked. Match on `code`; the wording may change.
 *
 * @example
 * ```ts
 * import { EvidenceError, verify } from 'agentops-evidence';
 *
 * try {
 *   await verify({ inputs: [] });
 * } catch (error) {
 *   if (error instanceof EvidenceError) console.error(error.code, error.message, error.hint);
 * }
 * ```
 */
export class EvidenceError extends Error {
  override readonly name = 'EvidenceError';
  readonly code: ErrorCode;
  /** What to do about it. Backticks mark code. */
  readonly hint: string | undefined;
  /** The failed checks behind it, if any. */
  readonly checks: readonly Check[];

  constructor(
    code: ErrorCode,
    message: string,
    { hint, checks = [], cause }: { hint?: string; checks?: readonly Check[]; cause?: unknown } = {},
  ) {
    super(message, { cause });
    this.code = code;
    this.hint = hint;
    this.checks = checks;
  }
}

/** A function that makes errors with this code. `usualHint` is for those that give none of their own. */
export const errorMaker =
  (code: ErrorCode, usualHint?: string) =>
  (message: string, hint = usualHint) =>
    new EvidenceError(code, message, { hint });

/** The error for an argument or option that is wrong. */
export const invalidRequest = errorMaker('request.invalid');
export const invalidIntent = errorMaker('intent.invalid');
export const invalidSettings = errorMaker('settings.invalid');
export const fileConflict = errorMaker('file.conflict');
export const signingFailed = errorMaker('signing.failed');
export const unsupportedSubject = errorMaker('subject.unsupported');
export const incompleteStore = errorMaker('store.incomplete');

/** Whether it is an `EvidenceError` with one of these codes. */
export const hasCode = (error: unknown, ...codes: ErrorCode[]): error is EvidenceError =>
  error instanceof EvidenceError && codes.includes(error.code);

/** For a `catch` that can deal only with an `EvidenceError`. Any other error is thrown again. */
export function ownError(error: unknown): EvidenceError {
  if (error instanceof EvidenceError) return error;
  throw error;
}

/** The result, or undefined if the work throws. It is for work where every kind of failure means the same. */
export function attempt<Result>(work: () => Result): Result | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}
