import { join } from 'node:path';
import { EvidenceError } from '../../../lib/errors.ts';
import { shortDigest } from '../../../lib/wording.ts';
import { recallFor, WITHHELD, type Recall } from '../../../node/memory/recall.ts';
import { isFile } from '../../../node/paths.ts';
import { readArgument } from '../../arguments.ts';
import type { RecallFlags } from '../../commands/memory.ts';
import { pathInSettings } from '../../nearby-settings.ts';
import { Page } from '../../terminal/page.ts';
import { printJson, styleOf, toStdout, warn } from '../../terminal/streams.ts';

const OUTCOMES = {
  match: [0, 'Reviewed for support and disclosure. No lesson here is a proven benefit.'],
  no_match: [0, 'No match: no reviewed page applies.'],
  no_location: [2, 'No location: name a folder that exists with --memory, or as "memory" in ao-evidence.json.'],
  denied: [3, 'Access denied: the memory folder, or a part of it, may not be read. A page there might apply.'],
} as const;

async function textOf(words: string[], intent?: string): Promise<string> {
  const [first = ''] = words;
  const file =
    intent ??
    (words.length === 1 && (first === '-' || (/\.(md|intent|txt)$/i.test(first) && isFile(first)))
      ? words.pop()
      : undefined);
  const text = [...words, file === undefined ? '' : (await readArgument('the intent', file)).toString()].join(' ');
  if (text.includes('\0'))
    throw new EvidenceError('request.invalid', 'The intent is not UTF-8 text.', { hint: 'Save it as UTF-8.' });
  if (text.trim()) return text;
  throw new EvidenceError('request.invalid', 'There is no text to recall for.', {
    hint: 'Give a few words, or `--intent FILE`.',
  });
}

function show(folder: string, { outcome, pages, withheld }: Recall) {
  const page = new Page(styleOf(process.stdout));
  for (const each of pages) {
    page.heading(each.title);
    const fields = {
      page: join(folder, each.path) + (each.stale ? ' (past its stale_after date)' : ''),
      applies: each.applicability,
      claim: each.claim,
      action: each.action,
      support: each.support.join('\n'),
      limits: each.limitations,
      review: `PASS ${shortDigest(each.review.verdict_digest)} in ${each.review.bundle}`,
    };
    for (const [label, text] of Object.entries(fields)) {
      text
        .split('\n')
        .filter(Boolean)
        .forEach((line, index) => page.field(index ? '' : label, line, '  '));
    }
  }
  page.heading(OUTCOMES[outcome][1]);
  for (const { path, reason } of withheld) page.line('  ', `Not offered: ${path}. ${WITHHELD[reason]}`);
  toStdout(page.toString());
}

export async function run(words: string[], flags: RecallFlags) {
  const text = await textOf(words, flags.intent);
  const folder = flags.memory ?? (await pathInSettings('memory'));
  const result = await recallFor(folder, text, { limit: flags.limit });
  result.warnings.forEach(warn);
  if (flags.json) printJson(result);
  else show(folder ?? '', result);
  process.exitCode = OUTCOMES[result.outcome][0];
}
