import type { Verification } from './verification.ts';

/**
 * What `ao-evidence verify` exits with: 0 only if everything agrees and every selected verdict is PASS.
 *
 * @example
 * ```ts
 * import { exitCodeOf, verify } from 'agentops-evidence';
 *
 * const mayMerge = exitCodeOf(await verify({ inputs: [] })) === 0;
 * ```
 */
export function exitCodeOf({ outcome, verdicts }: Verification): 0 | 1 | 2 | 3 | 4 {
  if (outcome !== 'consistent') return ({ inconsistent: 1, unchecked: 2, incomplete: 3 } as const)[outcome];
  return verdicts.every((record) => !record.selected || record.verdict?.verdict === 'PASS') ? 0 : 4;
}
