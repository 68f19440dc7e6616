import { curatePage } from '../../../node/memory/curate.ts';
import type { CurateFlags } from '../../commands/memory.ts';
import { abortOnInterrupt } from '../../interrupts.ts';
import { pathInSettings } from '../../nearby-settings.ts';
import { Page } from '../../terminal/page.ts';
import { progress } from '../../terminal/progress.ts';
import { printJson, styleOf, toStdout } from '../../terminal/streams.ts';

const OUTCOMES = {
  applied: [0, 'Applied.'],
  no_change: [0, 'No change.'],
  not_drafted: [4, 'Not applied: there is no draft.'],
  invalid_draft: [4, 'Not applied: the draft is not valid.'],
  not_passed: [4, 'Not applied: the draft did not pass.'],
} as const;

export async function run(words: string[], { json, ...flags }: CurateFlags) {
  const result = await curatePage({
    ...flags,
    topic: words.join(' ').trim(),
    memory: flags.memory ?? (await pathInSettings('memory')),
    observer: progress({ rounds: false }),
    signal: abortOnInterrupt(),
  });
  const { outcome, detail, verdict, bundle, draft } = result;
  process.exitCode = OUTCOMES[outcome][0];
  if (json) {
    printJson(result);
    return;
  }
  const page = new Page(styleOf(process.stdout));
  page.heading(OUTCOMES[outcome][1]);
  for (const line of detail.split('\n')) page.line('', line);
  for (const { id, result, reason } of verdict?.criteria ?? []) {
    if (result !== 'PASS') page.line('  - ', `${id} is ${result}. ${reason ?? ''}`);
  }
  for (const { summary } of verdict?.findings ?? []) page.line('  - ', summary);
  const fields = {
    page: result.page,
    review: bundle,
    draft: bundle ? undefined : draft,
    verdict: verdict?.artifact_digest,
  };
  for (const [label, text] of Object.entries(fields)) page.field(label, text, '  ');
  if (draft && !bundle)
    page.line('', 'To go on by hand, edit a copy of the draft and give it to `memory curate --draft`.');
  toStdout(page.toString());
}
