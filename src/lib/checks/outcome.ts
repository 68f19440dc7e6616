import { isFailed, isOk, type Check } from '../rules/check.ts';

export type Outcome = 'inconsistent' | 'unchecked' | 'incomplete' | 'consistent';

export function outcomeOf(checks: readonly Check[], hasEvidence: boolean): Outcome {
  if (checks.some(isFailed)) return 'inconsistent';
  if (!hasEvidence) return 'unchecked';
  return checks.every(isOk) ? 'consistent' : 'incomplete';
}
