// How `validate` and `run` end for a person: the summary, the link, why it stopped, and the next command.
import { relative } from 'node:path';
import { shellWords } from '../../lib/loop/shell-words.ts';
import { count, visibleLine } from '../../lib/wording.ts';
import { pathInProject } from '../../node/workflow/project.ts';
import type { WorkflowResult } from '../../node/workflow/request.ts';
import type { WorkflowFlags } from '../commands/workflow-options.ts';
import { Page } from './page.ts';
import type { Style } from './streams.ts';
import { describeVerification } from './verification.ts';

export interface Invocation {
  verb: 'validate' | 'run';
  intent: string;
  flags: WorkflowFlags;
}

/** From the current folder if the file is beneath it, else in full. */
export const shownPath = (file: string) => pathInProject({ top: process.cwd() }, file) || file;

/** The same command again, with the flags that say which change and which store. */
function again({ verb, intent, flags }: Invocation, ...more: string[]): string {
  const { base, baseManifest, evidenceRoot, out, sign } = flags;
  const kept = Object.entries({ base, 'base-manifest': baseManifest, 'evidence-root': evidenceRoot, out, sign });
  const words = kept.flatMap(([name, value]) => (value === undefined ? [] : [`--${name}`, value]));
  return shellWords(['ao-evidence', verb, intent, ...words, ...more]);
}

function nextStep({ stopReason, roundsUsed, bundle, proposalFile }: WorkflowResult, invocation: Invocation) {
  if (bundle?.addFlags) {
    const path = relative('.', bundle.file).replace(/^[-:]/, './$&');
    return ['Commit it with the change:', shellWords(['git', 'add', ...bundle.addFlags, path])];
  }
  if (proposalFile) return ['To run the proposal as it is:', again(invocation, '--accept-plan')];
  if (stopReason === 'converged') return undefined;
  if (stopReason === 'not_converged') return ['Repair the change, and then:', again(invocation)];
  if (stopReason === 'repair_budget_exhausted') {
    return ['To allow one more repair:', again(invocation, '--repair-rounds', String(roundsUsed + 1))];
  }
  const isCutShort = stopReason === 'cancelled' || stopReason === 'timed_out';
  return [isCutShort ? 'To go on from here:' : 'Once the cause is mended:', again(invocation)];
}

export async function describeEnding(result: WorkflowResult, invocation: Invocation, style: Style): Promise<string> {
  const { status, stopReason, detail, roundsUsed, verification, bundle, proposalFile } = result;
  // Paths and commands are copied, so they are never wrapped.
  const page = new Page({ ...style, width: Infinity });
  const repairs = invocation.verb === 'run' ? `, after ${count(roundsUsed, 'repair')}` : '';
  page.heading(`${status}: ${stopReason.replaceAll('_', ' ')}${repairs}`);
  for (const line of detail?.split(/\r?\n/) ?? []) page.line('  ', line);
  if (proposalFile) page.line('  ', `It is saved as ${proposalFile}`);
  if (bundle) page.line('  ', `Bundle: ${shownPath(bundle.file)}`);
  const [words, command] = nextStep(result, invocation) ?? [];
  if (words && command) page.line('  ', `${words} ${command}`);
  return [...(verification ? [describeVerification(verification, style)] : []), page.toString()].join('\n');
}
