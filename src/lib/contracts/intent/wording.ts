// What a user is told of an intent: what was passed over, and why one is refused.
import { EvidenceError, invalidIntent } from '../../errors.ts';
import { quote, shorten, someOf } from '../../wording.ts';
import { parseBlocks, parseIntent, type Intent, type PassedOver } from '../intent.ts';
import { LIST_NAMES, type ListName } from './names.ts';
import { outlineOf, sectionsUnder } from './outline.ts';

/** Such as `the list under "Notes" (line 12)`. */
export function describePassedOver({ kind, heading, line }: PassedOver): string {
  return heading ? `the ${kind} under ${quote(shorten(heading, 80))} (line ${line})` : `the ${kind} at line ${line}`;
}

const EXAMPLES: Record<ListName, string> = { writeScope: 'src', testsThatMayChange: 'test/greet.test.js' };

/** Throws if either list of paths cannot be read. `name` is what the user calls the intent. */
export function requireReadableLists(intent: Intent, name: string): void {
  for (const list of ['writeScope', 'testsThatMayChange'] as const) {
    const read = intent[list];
    if (read.kind !== 'unreadable') continue;
    const what = list === 'writeScope' ? 'the write scope' : 'the list of tests that may change';
    throw invalidIntent(
      `${name}, line ${read.line}: ${what} cannot be read, since ${quote(read.text)} ${read.fault}.`,
      `Under the heading "${LIST_NAMES[list]}", give a list with one path or pattern to an item and no other words, such as: - \`${EXAMPLES[list]}\``,
    );
  }
}

/** Enough of a fence to tell whether it holds criteria. */
const SAMPLE_LENGTH = 2 ** 16;

/** A sentence for each place where the author seems to have meant criteria. */
function nearMisses(markdown: string, { passedOver }: Intent): string[] {
  const { blocks } = parseBlocks(markdown);
  const head = sectionsUnder(outlineOf(blocks)).find(({ topic }) => topic.kind === 'criteria')?.head;
  const fence = blocks.find(
    ({ kind, text }) => kind === 'code' && parseIntent(text.slice(0, SAMPLE_LENGTH)).criteria[0],
  );
  return [
    head && `None was found under ${quote(head.text)} (line ${head.line}).`,
    fence && `Those at line ${fence.line} are in a code fence, where none counts.`,
    passedOver.length > 0 && `Not read as criteria: ${someOf(passedOver.map(describePassedOver), 100)}.`,
  ].flatMap((sentence) => sentence || []);
}

/** The refusal of an intent that has no criteria. `intent` is what was read from `markdown`. */
export function noCriteriaError(markdown: string, intent: Intent, name: string): EvidenceError {
  return invalidIntent(
    [`${name} has no acceptance criteria.`, ...nearMisses(markdown, intent)].join(' '),
    'List them under a heading "## Acceptance criteria", one to an item, such as: - AC-1: An empty name is refused.',
  );
}
