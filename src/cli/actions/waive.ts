import { count, someOf } from '../../lib/wording.ts';
import { waiveChange } from '../../node/workflow/waive.ts';
import type { WaiveFlags } from '../commands/workflow.ts';
import { abortOnInterrupt } from '../interrupts.ts';
import { addCommandFor, shownPath } from '../terminal/ending.ts';
import { Page } from '../terminal/page.ts';
import { printJson, warn } from '../terminal/streams.ts';

const MOST_PATHS = 20;

export async function run({ json, ...flags }: WaiveFlags) {
  const { verdict, fingerprint, changedPaths, bundle, warnings } = await waiveChange({
    ...flags,
    signal: abortOnInterrupt(),
  });
  warnings.forEach(warn);
  if (json) {
    printJson({ status: 'WAIVED', verdict_digest: verdict.artifact_digest, bundle: shownPath(bundle.file) });
    return;
  }
  const page = new Page({ wraps: false });
  page.line('WAIVED  ', flags.reason, page.colors.bold, page.colors.yellow);
  page.line('  ', `Nothing was checked or judged. The key ${fingerprint} answers for the change.`);
  page.line('  ', `${count(changedPaths.length, 'changed path')}: ${someOf(changedPaths, MOST_PATHS)}`);
  page.line('  ', `Bundle: ${shownPath(bundle.file)}`);
  if (bundle.addFlags) page.line('  ', `Commit it with the change: ${addCommandFor(bundle.file, bundle.addFlags)}`);
  page.print();
}
