import type { Audit } from '../../lib/audit/audit.ts';
import { auditMarkdown } from '../../lib/audit/markdown.ts';
import { commitsOf, dayOf, failureOf, headlineOf, remarksOf, totalsOf, whoOf } from '../../lib/audit/wording.ts';
import { auditBranch } from '../../node/gate/audit.ts';
import { decisionsFor } from '../../node/review/decisions.ts';
import { readEvidenceArguments } from '../arguments.ts';
import type { AuditFlags } from '../commands/gate.ts';
import { knownSite } from '../site.ts';
import { Page } from '../terminal/page.ts';
import { printJson, toStdout, warn } from '../terminal/streams.ts';

const RESULT_COLORS = { PASS: 'green', WAIVED: 'yellow', EXEMPT: 'dim', UNJUDGED: 'red' } as const;

/** A row for each change, and the totals last, where they stay in view. */
function printAudit(audit: Audit) {
  const page = new Page();
  const { dim, yellow } = page.colors;
  const widest = audit.changes.reduce((most, change) => Math.max(most, commitsOf(change).length), 0);
  for (const change of audit.changes) {
    const lead = `${change.result.padEnd(10)}${dayOf(change)}  ${commitsOf(change).padEnd(widest)}  `;
    page.line(lead, change.title, String, page.colors[RESULT_COLORS[change.result]]);
    const [indent, who] = [' '.repeat(10), whoOf(change)];
    if (who.length > 0) page.line(indent, who.join(' · '), dim);
    for (const remark of remarksOf(change)) page.line(`${indent}! `, remark, String, yellow);
  }
  if (audit.failed_most.length > 0) page.heading('What failed most');
  for (const failure of audit.failed_most) page.line('  ', failureOf(failure));
  page.heading(headlineOf(audit));
  page.line('', totalsOf(audit).join(' · '));
  if (audit.totals.UNJUDGED > 0) page.learnMore(['UNJUDGED']);
  page.print();
}

async function recordsOf({ changes, branch }: Audit, { site }: AuditFlags) {
  const verifications = changes.flatMap(({ verification }) => verification ?? []);
  return { site: await knownSite(site), decisions: await decisionsFor(verifications, '.', branch) };
}

export async function run(branch: string | undefined, flags: AuditFlags) {
  const evidence = await readEvidenceArguments(flags.evidence);
  const { audit, warnings } = await auditBranch({ branch, since: flags.since, evidence });
  warnings.forEach(warn);
  const records = flags.html || flags.markdown ? await recordsOf(audit, flags) : {};
  if (flags.html !== undefined)
    await (await import('../../node/review/page.ts')).writeAuditPage(flags.html, audit, records);
  process.exitCode = audit.totals.UNJUDGED > 0 ? 1 : 0;
  if (flags.json) printJson({ ...audit, changes: audit.changes.map((each) => ({ ...each, verification: undefined })) });
  else if (flags.markdown) toStdout(auditMarkdown(audit, records));
  else printAudit(audit);
}
