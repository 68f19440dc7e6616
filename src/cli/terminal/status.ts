import { commandLine, shortDigest } from '../../lib/wording.ts';
import type { IntentStatus, ProjectStatus } from '../../node/workflow/status.ts';
import { shownPath } from './ending.ts';
import { Page } from './page.ts';
import type { Style } from './streams.ts';

function verdictWords({ verdict, covers_files }: IntentStatus): string {
  if (!verdict) return 'none yet';
  const covers = covers_files ? 'covers the files as they are now' : 'does not cover the files as they are now';
  return `${verdict.result} (${shortDigest(verdict.digest)}), which ${covers_files === null ? 'could not be compared with the files' : covers}`;
}

export function describeStatus({ intents, store }: Omit<ProjectStatus, 'warnings'>, style: Style): string {
  const page = new Page({ ...style, width: Infinity });
  if (intents.length === 0) {
    page.line('', 'No intent has been validated or run here yet.');
    page.field('next', 'ao-evidence run intent.md', '  ');
  }
  for (const each of intents) {
    const stop = each.stop_reason ? `; the last run stopped as ${each.stop_reason.replaceAll('_', ' ')}` : '';
    page.heading(each.title || 'An intent with no title');
    page.field('intent', shownPath(each.intent), '  ');
    page.field('rounds', `${each.rounds_used} of ${each.repair_rounds} repairs used${stop}`, '  ');
    page.field('verdict', verdictWords(each), '  ');
    page.field('next', commandLine(each.next.map((word) => (word === each.intent ? shownPath(word) : word))), '  ');
  }
  page.line('', '');
  page.line('', `The store is ${store}`, page.colors.dim);
  return page.toString();
}
