import { exitCodeOf } from '../../lib/report/exit-code.ts';
import { toMarkdown } from '../../lib/report/markdown.ts';
import { toReport } from '../../lib/report/report.ts';
import { summarise } from '../../lib/report/summary.ts';
import type { Verification } from '../../lib/report/verification.ts';
import type { Whereabouts } from '../../node/review/git-source.ts';
import type { VerifyFlags } from '../commands/verify.ts';
import { printAnnotation, printJson, toStdout } from './streams.ts';
import { printSummary } from './verification.ts';

interface Circumstances extends Whereabouts {
  /** A folder of the project. The current one unless given. */
  project?: string;
  /** The review link, for Markdown. */
  link?: string;
}

async function decisionsOf(verification: Verification, { project, head }: Circumstances) {
  return (await import('../../node/review/decisions.ts')).decisionsFor([verification], project, head);
}

async function writeHtml(file: string, verification: Verification, where: Circumstances, site?: string) {
  const { sourceAround } = await import('../../node/review/git-source.ts');
  const { writePage } = await import('../../node/review/page.ts');
  const decisions = await decisionsOf(verification, where);
  await writePage(file, verification, await sourceAround(where.project ?? '.', verification, where), {
    site,
    decisions,
  });
}

async function markdownOf(verification: Verification, where: Circumstances, site?: string) {
  const { head, link } = where;
  const forge = head === undefined ? undefined : await (await import('../../node/review/forge.ts')).forgeAt(head);
  return toMarkdown(verification, site, link, forge, await decisionsOf(verification, where));
}

/** Prints in the form that the flags ask for, writes the page if one is asked for, and sets the exit code. */
export async function printVerification(
  verification: Verification,
  flags: Pick<VerifyFlags, 'json' | 'markdown' | 'html' | 'site'>,
  where: Circumstances = {},
) {
  const { json, markdown, html, site } = flags;
  // A page that cannot be written ends the command before it has printed a result that its exit code would belie.
  if (html !== undefined) await writeHtml(html, verification, where, site);
  process.exitCode = exitCodeOf(verification);
  if (json) printJson(toReport(verification));
  else if (markdown) toStdout(await markdownOf(verification, where, site));
  else printSummary(verification);
}

/** GitHub shows ten errors for a step, and fifty for a job. */
const MOST_ANNOTATIONS = 50;

export function annotate(verification: Verification) {
  const { problems, differences, notChecked, exitCode, status, lead, warnings, lines } = summarise(verification);
  const checks = [...problems, ...differences, ...notChecked].slice(0, MOST_ANNOTATIONS);
  for (const { rule, path, message, hint = '' } of checks)
    printAnnotation('error', { file: path, title: rule }, `${message} ${hint}`);
  const findings = verification.tested ? lines.filter(({ kind }) => kind === 'finding') : [];
  for (const { label, text, verbatim = '' } of findings)
    printAnnotation('error', { title: label }, `${text}\n${verbatim}`);
  if (exitCode !== 0 && checks.length + findings.length === 0) printAnnotation('error', { title: status }, lead);
  // A job that passes on a waiver looks like any other, but for this.
  for (const { code, message, paths } of warnings)
    printAnnotation('warning', { file: paths?.[0], title: code }, message);
}
