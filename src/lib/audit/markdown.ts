import { code, prose, sentence, type SiteRecords } from '../report/markdown-text.ts';
import type { Audit, AuditedChange } from './audit.ts';
import { commitsOf, dayOf, failureOf, headlineOf, remarksOf, totalsOf, whoOf } from './wording.ts';

/** A list and no table, in which a `|` or a backslash from a title could break out of its cell. */
function itemOf(change: AuditedChange, records: SiteRecords): string {
  const what = `**${change.result}** ${dayOf(change)} ${code(commitsOf(change))} ${prose(change.title, records)}`;
  const remarks = remarksOf(change).map((remark) => `  - ${sentence(remark)}`);
  return [`- ${[what, ...whoOf(change).map(sentence)].join(' · ')}`, ...remarks].join('\n');
}

export function auditMarkdown(audit: Audit, records: SiteRecords): string {
  const failures = audit.failed_most.map((each) => `- ${sentence(failureOf(each))}`);
  const blocks = [
    `### ${sentence(headlineOf(audit))}`,
    totalsOf(audit).join(' · '),
    audit.changes.map((change) => itemOf(change, records)).join('\n'),
    ...(failures.length > 0 ? ['**What failed most**', failures.join('\n')] : []),
  ];
  return `${blocks.filter(Boolean).join('\n\n')}\n`;
}
