import { testStatusOf } from '../experiment/old-tests.ts';
import { standingRecords } from './standing-record.ts';
import type { Verification } from './verification.ts';
import { isWaivedByGate } from './waiver.ts';

/**
 * What `ao-evidence verify` exits with: 0 only if everything agrees and every selected verdict is a PASS that stands. `gate pr`
 * also exits 0 for a waiver that it accepts.
 *
 * @example
 * ```ts
 * import { exitCodeOf, verify } from 'agentops-evidence';
 *
 * const mayMerge = exitCodeOf(await verify({ inputs: [] })) === 0;
 * ```
 */
export function exitCodeOf(verification: Verification): 0 | 1 | 2 | 3 | 4 {
  const { outcome } = verification;
  if (isWaivedByGate(verification)) return 0;
  if (outcome !== 'consistent') return ({ inconsistent: 1, unchecked: 2, incomplete: 3 } as const)[outcome];
  if (verification.tested && testStatusOf(verification.tested) === 'TESTS_FAIL') return 4;
  return standingRecords(verification).every(({ verdict }) => verdict?.verdict === 'PASS') ? 0 : 4;
}
