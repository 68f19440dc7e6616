import { intentOfRequest } from '../../lib/contracts/request.ts';
import { reviewLink } from '../../lib/create/review-link.ts';
import { hasCode } from '../../lib/errors.ts';
import type { Verification } from '../../lib/report/verification.ts';
import { memoryFile } from '../../lib/sources/memory.ts';
import { gatePullRequest } from '../../node/gate/pull-request.ts';
import { indexHead } from '../../node/git/differences.ts';
import { resolveCommit } from '../../node/git/revisions.ts';
import type { Whereabouts } from '../../node/review/git-source.ts';
import { readArgument, readEvidenceArguments, readRequestArgument } from '../arguments.ts';
import type { GatePrFlags } from '../commands/gate.ts';
import { siteAddress } from '../site.ts';
import { annotate, printVerification } from '../terminal/result.ts';
import { runOptions, warn } from '../terminal/streams.ts';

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

async function intentOf({ intent, request }: GatePrFlags) {
  const text = await readRequestArgument(request);
  if (text !== undefined) return memoryFile('the request', intentOfRequest(text));
  return intent === undefined ? undefined : memoryFile(intent, await readArgument('--intent', intent));
}

export async function run(flags: GatePrFlags) {
  const { base, head, staged, author, tested, kept } = flags;
  const evidence = await readEvidenceArguments(flags.evidence);
  const intent = await intentOf(flags);
  const result = await gatePullRequest({ base, head, staged, author, evidence, intent, tested, kept }, runOptions());
  result.warnings.forEach(warn);
  const named = flags.site || result.site;
  const site = named ? siteAddress(named) : undefined;
  const link = site && flags.markdown ? await linkFor(result.verification, site) : undefined;
  await printVerification(result.verification, { ...flags, site }, { link, ...headOf(flags) });
  if (flags.githubAnnotations) annotate(result.verification);
}
