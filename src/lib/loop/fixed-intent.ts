import type { Brief } from '../contracts/agent-protocol.ts';
import { parseIntent, type Intent } from '../contracts/intent.ts';
import { noCriteriaError, requireReadableLists } from '../contracts/intent/wording.ts';
import type { ByteArray } from '../encoding/bytes.ts';
import { webHasher } from '../encoding/sha256.ts';
import { invalidIntent } from '../errors.ts';
import { listedTests, patternsIn } from '../policy/change.ts';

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
  const text = new TextDecoder().decode(bytes);
  if (text.includes('\0')) throw invalidIntent(`${name} is not UTF-8 text. It may be UTF-16.`, 'Save it as UTF-8.');
  if (text.trim() === '') throw invalidIntent(`${name} is empty.`, 'Write in it what the change must do.');
  const intent = parseIntent(text);
  requireReadableLists(intent, name);
  return { ...intent, bytes, digest: await webHasher.digest(bytes) };
}

export function requireCriteria(intent: FixedIntent, name = 'The intent'): void {
  if (intent.criteria.length > 0) return;
  throw noCriteriaError(new TextDecoder().decode(intent.bytes), intent, name);
}

/** What an intent asks for and allows, as a brief has it. */
export function termsIn(intent: Intent) {
  return {
    criteria: intent.criteria.map(({ id, text }) => ({ id, text })),
    write_scope: patternsIn(intent.writeScope) ?? null,
    tests_that_may_change: listedTests(intent),
  };
}

/** A brief from before any check has run. */
export function briefOf(intent: Intent, subject?: { changedPaths: string[] }): Omit<Brief, 'diff'> {
  return { ...termsIn(intent), changed_paths: subject?.changedPaths ?? [], checks: [], warnings: [] };
}
