// Puts the operating system's errors into words.
import { getSystemErrorMap } from 'node:util';
import { EvidenceError } from '../lib/errors.ts';

export const codeOf = (error: unknown) => (error as NodeJS.ErrnoException | undefined)?.code;

/** For `catch`: the value where the file is not there, and any other error again. */
export function ifMissing<Value>(value: Value) {
  return (error: unknown): Value => {
    if (codeOf(error) === 'ENOENT') return value;
    throw error;
  };
}

/** The system's words for an error, without Node's call name and path. */
export function reasonOf(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  const [, words] = getSystemErrorMap().get((error as NodeJS.ErrnoException).errno ?? 0) ?? [];
  return words ? `${words}.` : error.message;
}

/** How a message names a path: `label` is a flag, or words such as "the store". */
export const given = (label: string, path: string) => `${label} ${JSON.stringify(path)}`.trim();

const READ_FIXES: Partial<Record<string, string>> = {
  EACCES: 'Give your user permission to read it.',
  EISDIR: 'Name a file, not a folder.',
};

export function cannotRead(label: string, path: string, cause: unknown): EvidenceError {
  if (cause instanceof EvidenceError) return cause;
  const hint = READ_FIXES[codeOf(cause) ?? ''] ?? 'Check the path. A relative one starts at the current folder.';
  return new EvidenceError('file.unreadable', `Cannot read ${given(label, path)}: ${reasonOf(cause)}`, { hint, cause });
}

const WRITE_FIXES: Partial<Record<string, string>> = {
  ENOSPC: 'Free some space, then run the command again.',
  EDQUOT: 'Free some of your quota, then run the command again.',
  EFBIG: 'Raise the limit on file size (`ulimit -f`), then run the command again.',
  ENOENT: 'Create the folder first.',
  EPERM: 'Choose a folder that you can write to, on a file system with hard links.',
  ENOTSUP: 'Choose a folder on a file system with hard links.',
};

/** `what` is how the message names the target. */
export function cannotWrite(path: string, cause: unknown, what = JSON.stringify(path)): EvidenceError {
  if (cause instanceof EvidenceError) return cause;
  const hint = WRITE_FIXES[codeOf(cause) ?? ''] ?? 'Choose a place that you can write to.';
  return new EvidenceError('file.unwritable', `Cannot write ${what}: ${reasonOf(cause)}`, { hint, cause });
}

/** Does the work, and throws as `cannotRead` words it. */
export function reading<Result>(label: string, path: string, work: () => Result): Result {
  try {
    return work();
  } catch (error) {
    throw cannotRead(label, path, error);
  }
}

/** Does the work, and throws as `cannotWrite` words it. */
export function writing<Result>(path: string, work: () => Result, what?: string): Result {
  try {
    return work();
  } catch (error) {
    throw cannotWrite(path, error, what);
  }
}
