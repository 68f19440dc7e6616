import { reviewLink } from '../../lib/create/review-link.ts';
import { hasCode } from '../../lib/errors.ts';
import { summarise } from '../../lib/report/summary.ts';
import type { Verification } from '../../lib/report/verification.ts';
import { memoryFile } from '../../lib/sources/memory.ts';
import { gatePullRequest } from '../../node/gate/pull-request.ts';
import { indexHead } from '../../node/git/differences.ts';
import { resolveCommit } from '../../node/git/revisions.ts';
import type { Whereabouts } from '../../node/review/git-source.ts';
import { readArgument, readEvidenceArguments } from '../arguments.ts';
import type { GatePrFlags } from '../commands/gate.ts';
import { siteAddress } from '../site.ts';
import { printVerification } from '../terminal/result.ts';
import { printAnnotation, runOptions, warn } from '../terminal/streams.ts';

/** GitHub shows ten errors for a step, and fifty for a job. */
const MOST_ANNOTATIONS = 50;

function annotate(verification: Verification) {
  const { problems, differences, notChecked, exitCode, status, lead, warnings } = summarise(verification);
  const checks = [...problems, ...differences, ...notChecked].slice(0, MOST_ANNOTATIONS);
  for (const { rule, path, message, hint = '' } of checks)
    printAnnotation('error', { file: path, title: rule }, `${message} ${hint}`);
  if (exitCode !== 0 && checks.length === 0) printAnnotation('error', { title: status }, lead);
  // A job that passes on a waiver looks like any other, but for this.
  for (const { code, message, paths } of warnings)
    printAnnotation('warning', { file: paths?.[0], title: code }, message);
}

/** A refusal often has none, since a link cannot show the pull request and would read better than the gate. */
function linkFor(verification: Verification, site: string) {
  return reviewLink(verification, site).catch((error: unknown) => {
    if (hasCode(error, 'link.unavailable')) return undefined;
    throw error;
  });
}

/** What is staged is in no commit, so no line of it has an address on the forge. */
function headOf({ head = 'HEAD', staged }: GatePrFlags): Whereabouts {
  if (!staged) return { head };
  return {
    async folders(repository) {
      const { tree } = await indexHead(repository, await resolveCommit(repository, 'HEAD'));
      return [tree.asFolder('the index')];
    },
  };
}

export async function run(flags: GatePrFlags) {
  const { base, head, staged, author } = flags;
  const evidence = await readEvidenceArguments(flags.evidence);
  const intent =
    flags.intent === undefined ? undefined : memoryFile(flags.intent, await readArgument('--intent', flags.intent));
  const result = await gatePullRequest({ base, head, staged, author, evidence, intent }, runOptions());
  result.warnings.forEach(warn);
  const named = flags.site || result.site;
  const site = named ? siteAddress(named) : undefined;
  const link = site && flags.markdown ? await linkFor(result.verification, site) : undefined;
  await printVerification(result.verification, { ...flags, site }, { link, ...headOf(flags) });
  if (flags.githubAnnotations) annotate(result.verification);
}
