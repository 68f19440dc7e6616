import type { Brief } from '../contracts/agent-protocol.ts';
import { parseIntent, type Intent } from '../contracts/intent.ts';
import { noCriteriaError, requireReadableLists } from '../contracts/intent/wording.ts';
import type { ByteArray } from '../encoding/bytes.ts';
import { webHasher } from '../encoding/sha256.ts';
import { EvidenceError } from '../errors.ts';

/** An intent, fixed as exact bytes. */
export interface FixedIntent extends Intent {
  bytes: ByteArray;
  digest: string;
}

/**
 * Fixes an intent for the loop. It throws if the intent is empty, or if one of its lists of paths cannot be read.
 *
 * @example
 * ```ts
 * import { readTask } from 'agentops-evidence';
 *
 * const task = await readTask(new TextEncoder().encode('# Greet\n\n- AC-1: It says hello.\n'), 'intent.md');
 * ```
 */
export async function readTask(bytes: ByteArray, name = 'The intent'): Promise<FixedIntent> {
  const invalid = (message: string, hint: string) => new EvidenceError('intent.invalid', message, { hint });
  const text = new TextDecoder().decode(bytes);
  if (text.includes('\0')) throw invalid(`${name} is not UTF-8 text. It may be UTF-16.`, 'Save it as UTF-8.');
  if (text.trim() === '') throw invalid(`${name} is empty.`, 'Write in it what the change must do.');
  const intent = parseIntent(text);
  requireReadableLists(intent, name);
  return { ...intent, bytes, digest: await webHasher.digest(bytes) };
}

/** For a command that needs no intent. It allows any path, and lets no test change. */
export async function emptyIntent(): Promise<FixedIntent> {
  const bytes = new Uint8Array();
  return { ...parseIntent(''), bytes, digest: await webHasher.digest(bytes) };
}

export function requireCriteria(intent: FixedIntent, name = 'The intent'): void {
  if (intent.criteria.length > 0) return;
  throw noCriteriaError(new TextDecoder().decode(intent.bytes), intent, name);
}

/** The paths and patterns under "Tests that may change". */
export function listedTests({ testsThatMayChange }: Intent): string[] {
  return testsThatMayChange.kind === 'paths' ? testsThatMayChange.patterns : [];
}

/** The part of every brief that comes from the intent. */
export function briefOf(intent: FixedIntent): Pick<Brief, 'criteria' | 'write_scope' | 'tests_that_may_change'> {
  const { criteria, writeScope } = intent;
  return {
    criteria: criteria.map(({ id, text }) => ({ id, text })),
    write_scope: writeScope.kind === 'paths' ? writeScope.patterns : null,
    tests_that_may_change: listedTests(intent),
  };
}
