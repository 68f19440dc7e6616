import { isAbsolute } from 'node:path';
import { count, shortDigest } from '../../lib/wording.ts';
import { shellLine } from '../../node/process/shell-line.ts';
import { projectStatus, type IntentStatus, type ProjectStatus } from '../../node/workflow/status.ts';
import type { StatusFlags } from '../commands/workflow.ts';
import { shownPath } from '../terminal/ending.ts';
import { Page } from '../terminal/page.ts';
import { printJson, warn } from '../terminal/streams.ts';

const MOST_SHOWN = 10;

function verdictWords({ verdict, covers_files }: IntentStatus): string {
  if (!verdict) return 'none yet';
  const covers = covers_files ? 'covers the files as they are now' : 'does not cover the files as they are now';
  return `${verdict.result} (${shortDigest(verdict.digest)}), which ${covers_files === null ? 'could not be compared with the files' : covers}`;
}

function printStatus({ intents, store }: Omit<ProjectStatus, 'warnings'>, all = false) {
  const page = new Page({ wraps: false });
  if (intents.length === 0) {
    page.line('', 'No intent has been validated or run here yet.');
    page.field('next', 'ao-evidence run INTENT');
  }
  const shown = all ? intents : intents.filter(({ open }) => open).slice(0, MOST_SHOWN);
  for (const each of shown) {
    const stop = each.stop_reason ? `; the last run stopped as ${each.stop_reason.replaceAll('_', ' ')}` : '';
    page.heading(each.title || 'An intent with no title');
    page.field('intent', shownPath(each.intent));
    if (each.intent_edited) page.field('', 'Its own file has been edited since, and is another intent now.');
    page.field('rounds', `${each.rounds_used} of ${each.repair_rounds} repairs used${stop}`);
    page.field('verdict', verdictWords(each));
    page.field('next', shellLine(each.next.map((word) => (isAbsolute(word) ? shownPath(word) : word))));
  }
  page.line('', '');
  const rest = intents.length - shown.length;
  if (rest > 0) page.line('', `--all also lists ${count(rest, 'intent')}: older, merged, or for another branch.`);
  page.line('', `The store is ${store}`, page.colors.dim);
  page.print();
}

export async function run({ json, all, ...request }: StatusFlags) {
  const { warnings, ...status } = await projectStatus(request);
  warnings.forEach(warn);
  if (json) printJson(status);
  else printStatus(status, all);
}
