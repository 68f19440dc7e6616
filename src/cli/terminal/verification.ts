// What `verify` prints for a person.
import type { CitedFile } from '../../lib/checks/evidence.ts';
import { isFailed, isOk, type Check } from '../../lib/rules/check.ts';
import { uniqueBy } from '../../lib/collections.ts';
import type { Result } from '../../lib/contracts/fields.ts';
import { answersOf } from '../../lib/report/answers.ts';
import { exitCodeOf } from '../../lib/report/report.ts';
import { storiesOf, type Step } from '../../lib/report/history.ts';
import type { VerdictRecord, Verification } from '../../lib/verification.ts';
import { amount, count, shorten } from '../../lib/wording.ts';
import { addChecks } from './checks.ts';
import { Page, type Paint } from './page.ts';
import type { Style } from './streams.ts';

const MOST_PER_RULE = 20;
const LONGEST_TEXT = 600;

const OUTCOME_COLORS = { consistent: 'green', inconsistent: 'red', incomplete: 'yellow', unchecked: 'yellow' } as const;
const RESULT_COLORS = { PASS: 'green', FAIL: 'red', NOT_PROVEN: 'yellow' } as const;

const paintOf = (page: Page, result?: Result): Paint => (result ? page.colors[RESULT_COLORS[result]] : String);

function addAnswers(page: Page, verification: Verification) {
  const { agreement, record, limits } = answersOf(verification);
  const { outcome } = verification;
  page.heading('Do the files agree?');
  page.line('  ', `${agreement.headline} (${outcome})`, page.colors[OUTCOME_COLORS[outcome]]);
  page.line('  ', agreement.detail);
  page.heading('What does the verdict record?');
  // A green PASS beside files that disagree would read as a pass.
  page.line('  ', record.headline, paintOf(page, outcome === 'inconsistent' ? undefined : record.result));
  page.line('  ', record.detail);
  page.heading('What can no check show?');
  page.line('  ', `${limits.headline}. ${limits.detail}`);
  page.line('  ', limits.coverage);
}

function addSection(page: Page, title: string, checks: readonly Check[]) {
  if (checks.length === 0) return;
  page.heading(`${title} (${amount(checks.length)})`);
  addChecks(page, checks, MOST_PER_RULE);
}

function describeCited({ file, receipt }: CitedFile): string {
  if (!receipt) return file;
  const end = receipt.timed_out ? 'timed out' : (receipt.signal ?? `exit ${String(receipt.exit_code)}`);
  return `${shorten(receipt.command.join(' '), LONGEST_TEXT)} (${end}, ${receipt.finished_at})`;
}

function addVerdict(page: Page, { verdict, cited }: VerdictRecord, title: string) {
  if (!verdict) return;
  const field = (label: string, text: string) => page.field(label, shorten(text, LONGEST_TEXT), '  ');
  page.heading(title);
  field('digest', verdict.artifact_digest);
  field('intent', verdict.acceptance_digest);
  field('manifest', verdict.subject_manifest_digest);
  field('judged', `${verdict.validated_at} by ${verdict.validator_context_id ?? 'no named validator'}`);
  field('author', verdict.author_context_id ?? 'not named');
  for (const { id, result, reason } of verdict.criteria)
    field('criterion', `${id}: ${result}${reason ? `. ${reason}` : ''}`);
  for (const { id, summary } of verdict.findings) field('finding', `${id}: ${summary}`);
  for (const omitted of verdict.not_checked) field('left out', omitted);
  for (const each of cited) field(each.receipt ? 'receipt' : 'cited', describeCited(each));
}

function addStep(page: Page, { record, acceptanceChanged }: Step) {
  const verdict = record.intact ? record.verdict : undefined;
  const notes = [
    verdict?.validated_at,
    acceptanceChanged && 'the intent changed',
    record.manifest?.matchesSubject && 'matches the files',
    !record.asked && 'history only',
  ].filter(Boolean);
  const lead = `  ${(verdict?.verdict ?? 'not intact').padEnd(12)}`;
  page.line(lead, verdict?.artifact_digest ?? record.file, String, paintOf(page, verdict?.verdict));
  if (notes.length > 0) page.line(' '.repeat(lead.length), notes.join(', '), page.colors.dim);
}

function addStories(page: Page, verdicts: readonly VerdictRecord[]) {
  const stories = storiesOf(verdicts);
  stories.slice(0, MOST_PER_RULE).forEach((story, index) => {
    page.heading(`Story ${index + 1} of ${amount(stories.length)}: ${count(story.length, 'verdict')}, oldest first`);
    for (const step of story) addStep(page, step);
  });
  const rest = stories.length - MOST_PER_RULE;
  if (rest > 0) page.heading(`And ${count(rest, 'older story', 'older stories')}. --json lists every verdict.`);
}

function addIgnored(page: Page, { inputs }: Verification) {
  const ignored = inputs.filter(({ role }) => role === 'ignored');
  if (ignored.length > 0) page.heading('Ignored, as no evidence refers to them');
  for (const { input, sha256 = '' } of ignored) page.line('  ', `${input.name} ${sha256}`);
}

export function describeVerification(verification: Verification, style: Style): string {
  const { checks, verdicts, asides, outcome } = verification;
  const page = new Page(style);
  const failed = checks.filter(isFailed);
  const open = uniqueBy(
    checks.filter((check) => check.status === 'unchecked'),
    (check) => JSON.stringify({ ...check, verdict: undefined }),
  );
  const asked = verdicts.filter((record) => record.asked);
  const newest = asked.at(-1);

  addAnswers(page, verification);
  addSection(page, 'Failed', failed);
  addSection(page, 'Not checked', open);
  if (newest?.intact) addVerdict(page, newest, asked.length > 1 ? 'The newest verdict says' : 'The verdict says');
  if (verdicts.length > 1) addStories(page, verdicts);
  addSection(page, 'Outside the question, with no effect on the outcome', asides);
  addIgnored(page, verification);
  const tally = `${amount(checks.filter(isOk).length)} ok, ${amount(failed.length)} failed, ${amount(open.length)} unchecked`;
  page.heading(`${outcome}: ${tally}. Exit code ${exitCodeOf(verification)}.`);
  return page.toString();
}
