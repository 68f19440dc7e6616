import { getSystemErrorMap } from 'node:util';
import type { Check } from '../lib/rules/check.ts';

/** Ends a command with what is wrong and what to do about it. */
export class Failure extends Error {
  readonly hint: string | undefined;
  readonly checks: readonly Check[];
  /** In place of the command's usual code for an error. */
  exitCode?: number;

  constructor(message: string, hint?: string, checks: readonly Check[] = []) {
    super(message);
    this.hint = hint;
    this.checks = checks;
  }
}

export const codeOf = (error: unknown) => (error as NodeJS.ErrnoException | undefined)?.code;

/** The system's words for an error, without Node's call name and path. */
export function reasonOf(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  const [, words] = getSystemErrorMap().get((error as NodeJS.ErrnoException).errno ?? 0) ?? [];
  return words ? `${words}.` : error.message;
}

/** How a message names a path that the user gave. */
export const given = (flag: string, path: string) => `${flag} ${JSON.stringify(path)}`.trim();

const READ_FIXES: Partial<Record<string, string>> = {
  EACCES: 'Give your user permission to read it.',
  EISDIR: 'Name a file, not a folder.',
};

export function cannotRead(flag: string, path: string, error: unknown): Failure {
  if (error instanceof Failure) return error;
  const hint = READ_FIXES[codeOf(error) ?? ''] ?? 'Check the path. A relative one starts at the current folder.';
  return new Failure(`Cannot read ${given(flag, path)}: ${reasonOf(error)}`, hint);
}
