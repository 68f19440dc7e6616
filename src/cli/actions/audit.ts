import { auditMarkdown } from '../../lib/audit/markdown.ts';
import { auditBranch } from '../../node/gate/audit.ts';
import { readEvidenceArguments } from '../arguments.ts';
import type { AuditFlags } from '../commands/gate.ts';
import { describeAudit } from '../terminal/audit.ts';
import { printJson, styleOf, toStdout, warn } from '../terminal/streams.ts';

export async function run(branch: string | undefined, flags: AuditFlags) {
  const evidence = await readEvidenceArguments(flags.evidence);
  const { audit, warnings } = await auditBranch({ branch, since: flags.since, evidence });
  warnings.forEach(warn);
  if (flags.html !== undefined) await (await import('../../node/gate/audit-page.ts')).writeAuditPage(flags.html, audit);
  process.exitCode = audit.totals.UNJUDGED > 0 ? 1 : 0;
  if (flags.json) printJson({ ...audit, changes: audit.changes.map((each) => ({ ...each, verification: undefined })) });
  else toStdout(flags.markdown ? auditMarkdown(audit) : describeAudit(audit, styleOf(process.stdout)));
}
