// How `validate` and `run` end for a person: the summary, the link, why it stopped, and the next command.
import { relative, sep } from 'node:path';
import { isDoubt } from '../../lib/contracts/standing.ts';
import { reviewLink } from '../../lib/create/review-link.ts';
import { ownError } from '../../lib/errors.ts';
import { longLinkNote } from '../../lib/report/share-url.ts';
import type { Verification } from '../../lib/report/verification.ts';
import { count } from '../../lib/wording.ts';
import { pathWithin } from '../../node/paths.ts';
import { shellLine } from '../../node/process/shell-line.ts';
import type { WorkflowResult } from '../../node/workflow/request.ts';
import type { RunFlags, ValidateFlags } from '../commands/workflow.ts';
import { siteAddress } from '../site.ts';
import { Page } from './page.ts';
import { printLine } from './streams.ts';
import { printSummary } from './verification.ts';

export interface Invocation {
  verb: 'validate' | 'run';
  intent?: string;
  flags: RunFlags & ValidateFlags;
}

/** From the current folder if the file is beneath it, else in full. */
export const shownPath = (file: string) => pathWithin(process.cwd(), file) || file;

export const addCommandFor = (file: string, flags: readonly string[]) =>
  shellLine(['git', 'add', ...flags, relative('.', file).replaceAll(sep, '/').replace(/^[-:]/, './$&')]);

/** The same command again, with the flags that say which change and which store. */
function again({ verb, intent, flags }: Invocation, ...more: string[]): string {
  const { base, baseManifest, evidenceRoot, out, sign, request, tested } = flags;
  const kept = Object.entries({
    base,
    'base-manifest': baseManifest,
    'evidence-root': evidenceRoot,
    out,
    sign,
    request,
    tested,
  });
  const words = kept.flatMap(([name, value]) =>
    value === false ? [`--no-${name}`] : value === undefined ? [] : [`--${name}`, value],
  );
  return shellLine(['ao-evidence', verb, ...(intent ? [intent] : []), ...words, ...more]);
}

function nextStep(result: WorkflowResult, invocation: Invocation) {
  const { status, stopReason, roundsUsed, verdict, bundle, proposalFile } = result;
  if (bundle?.addFlags) return ['Commit it with the change:', addCommandFor(bundle.file, bundle.addFlags)];
  if (proposalFile) return ['To run the proposal as it is:', again(invocation, '--accept-plan')];
  if (status === 'PASS') return undefined;
  if (invocation.verb === 'validate' && verdict && isDoubt(verdict) && status === 'NOT_PROVEN') {
    return ['Add what would show it, or ask once more:', again(invocation, '--again')];
  }
  if (stopReason === 'not_converged') return ['Repair the change, and then:', again(invocation)];
  if (stopReason === 'repair_budget_exhausted') {
    return ['To allow one more repair:', again(invocation, '--repair-rounds', String(roundsUsed + 1))];
  }
  const isCutShort = stopReason === 'cancelled' || stopReason === 'timed_out';
  return [isCutShort ? 'To go on from here:' : 'Once the cause is mended:', again(invocation)];
}

async function addLink(page: Page, verification: Verification, site: string) {
  page.heading('Review link');
  try {
    const link = await reviewLink(verification, siteAddress(site));
    const note = longLinkNote(link);
    page.line('  ', link);
    if (note) page.line('  ', `${note} Send the page there instead.`, page.colors.dim);
  } catch (error) {
    page.line('  ', `There is none. ${ownError(error).message}`);
  }
}

export async function printEnding(result: WorkflowResult, invocation: Invocation) {
  const { status, stopReason, detail, advice, roundsUsed, verification, bundle, proposalFile } = result;
  const page = new Page({ wraps: false });
  const site = invocation.flags.site || result.site;
  if (verification && site) await addLink(page, verification, site);
  const repairs = invocation.verb === 'run' && roundsUsed > 0 ? `, after ${count(roundsUsed, 'repair')}` : '';
  page.heading(`${status}: ${stopReason.replaceAll('_', ' ')}${repairs}`);
  for (const line of detail?.split(/\r?\n/) ?? []) page.line('  ', line);
  const isInSummary = verification && result.verdict?.findings.some(({ summary }) => summary === advice);
  // Lines that are to be copied into the intent must start at the margin.
  for (const line of advice && !isInSummary ? ['', ...advice.split('\n'), ''] : []) page.line('', line.trimEnd());
  if (proposalFile) page.line('  ', `It is saved as ${proposalFile}`);
  if (result.page) page.line('  ', `Page with the diff: ${result.page}`);
  if (bundle) page.line('  ', `Bundle: ${shownPath(bundle.file)}`);
  const [words, command] = nextStep(result, invocation) ?? [];
  if (words && command) page.line('  ', `${words} ${command}`);
  // The summary explains a verdict, but not why a run ended.
  if (status !== 'PASS' && (invocation.verb === 'run' || !verification)) page.learnMore([stopReason]);
  if (verification) {
    printSummary(verification);
    printLine('');
  }
  page.print();
}
