// The words that every form of an audit shares. Text from the repository stands in double quotes.
import { warningText } from '../report/summary-line.ts';
import { amount, count, quote } from '../wording.ts';
import { AUDIT_RESULTS, type Audit, type AuditedChange } from './audit.ts';

export const shortId = (commit = '') => commit.slice(0, 8);

export const dayOf = ({ committed_at }: AuditedChange) => committed_at.slice(0, 10);

/** The last commit, and how many come before it in the same change. */
export const commitsOf = ({ commits }: AuditedChange) =>
  shortId(commits.at(-1)) + (commits.length > 1 ? ` +${amount(commits.length - 1)}` : '');

export function headlineOf({ branch, since, changes, totals }: Audit): string {
  const where = `${quote(branch)} since ${quote(shortId(since))}`;
  if (changes.length === 0) return `No change has reached ${where}.`;
  const all = count(changes.length, 'change');
  if (totals.UNJUDGED > 0) return `${amount(totals.UNJUDGED)} of ${all} reached ${where} unjudged.`;
  return `${all} reached ${where}, each judged, waived or exempt.`;
}

export const totalsOf = ({ totals }: Audit) => AUDIT_RESULTS.map((result) => `${amount(totals[result])} ${result}`);

/** Who judged the change, and who signed for it. */
export function whoOf({ validators, signer, verdict }: AuditedChange): string[] {
  const named = validators.map(({ program, model }) => quote(model ? `${program} (${model})` : program));
  return [
    ...(named.length > 0 ? [`judged by ${named.join(' and ')}`] : []),
    ...(verdict ? [signer ? `signed by ${quote(signer)}` : 'unsigned'] : []),
  ];
}

/** The result says already that a change was waived. */
export const remarksOf = ({ reason, note, warnings }: AuditedChange): string[] =>
  [reason ?? [], note ?? [], warnings.filter(({ code }) => code !== 'waived').map(warningText)].flat();

export const failureOf = ({ kind, name, intents }: Audit['failed_most'][number]) =>
  `The ${kind} ${quote(name)}, in ${count(intents, 'intent')}`;
