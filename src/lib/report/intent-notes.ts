// What a summary says of the intent itself: how much of it was judged, and what was not read.
import type { Result } from '../contracts/fields.ts';
import { criteriaLeftOut } from '../contracts/intent.ts';
import { describePassedOver } from '../contracts/intent/wording.ts';
import { isRequest } from '../contracts/request.ts';
import { isWaiver } from '../contracts/standing.ts';
import { someOf } from '../wording.ts';
import type { VerdictRecord } from './verification.ts';

const MOST_PASSED_OVER = 50;

const passedOverIn = (intent: VerdictRecord['intent']) =>
  isRequest({ criteria: intent?.criteria ?? [] }) ? [] : (intent?.passedOver ?? []);

/** Whether the verdict is known to judge all that its intent lists. */
function judgesAll({ verdict, intent }: VerdictRecord): boolean {
  const { criteria = [] } = intent ?? {};
  if (!verdict || criteria.length === 0 || passedOverIn(intent).length > 0) return false;
  return criteriaLeftOut({ criteria }, verdict.criteria).length === 0;
}

/** What a result means, in a sentence. `record` is the verdict that has it. */
export function meaningOf(result: Result, record: VerdictRecord | undefined): string {
  if (result === 'FAIL') return 'The change was found not to meet its intent.';
  if (result === 'NOT_PROVEN') return 'It could not be established that the change meets its intent.';
  return record && judgesAll(record)
    ? 'The validator found every criterion met.'
    : 'The validator passed the criteria that it judged.';
}

export function intentNotes(record: VerdictRecord | undefined): string[] {
  const { writeScope } = record?.intent ?? {};
  const passedOver = passedOverIn(record?.intent);
  return [
    passedOver.length > 0 && `Not read as criteria: ${someOf(passedOver.map(describePassedOver), MOST_PASSED_OVER)}.`,
    writeScope?.kind === 'unreadable' && `The intent’s write scope cannot be read, at line ${writeScope.line}.`,
  ].flatMap((note) => note || []);
}

/** Many intents have no write scope, so that is a fact to state and no warning. */
export const scopeFact = (record: VerdictRecord | undefined) =>
  record?.intent?.writeScope?.kind === 'any' &&
  !(record.verdict && isWaiver(record.verdict)) &&
  'no write scope, so any path may change';
