import type { Judged } from './callbacks.ts';
import type { Finding } from './decide.ts';

const NO_CHANGE: Finding = { id: 'run.no-change', summary: 'No file has been changed.', evidence_refs: ['runtime'] };

/** The verdict's findings, and one for each thing that the validator held against the change without making one. */
export function findingsToRepair(judged: Judged | undefined): Finding[] {
  if (!judged) return [NO_CHANGE];
  const { findings, criteria, not_checked, verdict } = judged.verdict;
  if (judged.decidedBy !== 'validator') return findings;
  const unmet = criteria.filter(({ result }) => result !== 'PASS');
  const more = [
    ...unmet
      .filter(({ id, reason }) => reason !== undefined || !findings.some(({ summary }) => summary.includes(id)))
      .map(({ id, result, reason = '' }) => ({
        id: `criterion.${id}`,
        summary: `${id} is ${result}. ${reason}`.trim(),
      })),
    ...not_checked
      .filter((text) => !unmet.some(({ id }) => id === text))
      .map((text, index) => ({ id: `not-checked.${index + 1}`, summary: `The validator could not verify: ${text}` })),
  ];
  if (findings.length + more.length === 0) {
    more.push({ id: 'validate.verdict', summary: `The validator answered ${verdict}, and gave no reason.` });
  }
  return [...findings, ...more.map((finding) => ({ ...finding, evidence_refs: ['validator'] }))];
}
