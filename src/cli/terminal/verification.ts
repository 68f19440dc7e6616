// Renders a verification's summary for a person at a terminal.
import { answersOf } from '../../lib/report/answers.ts';
import { describeSize } from '../../lib/report/changed-files.ts';
import type { HistoryEntry, RelatedVerdicts } from '../../lib/report/history.ts';
import { headlineText } from '../../lib/report/statuses.ts';
import { MARK_SYMBOLS, warningText, type SummaryLine } from '../../lib/report/summary-line.ts';
import { summarise, type Summary } from '../../lib/report/summary.ts';
import type { Verification } from '../../lib/report/verification.ts';
import type { Check } from '../../lib/rules/check.ts';
import { amount, count } from '../../lib/wording.ts';
import { addChecks } from './checks.ts';
import { Page, type Paint } from './page.ts';

const MOST_PER_RULE = 20;
const MOST_LINES = 50;
const MOST_FILES = 20;
const TONE_COLORS = { good: 'green', bad: 'red', open: 'yellow' } as const;

function addLine(page: Page, { mark, label, text, note, references = [], verbatim }: SummaryLine, isGood: boolean) {
  const { red, yellow, green } = page.colors;
  // Only what exits 0 is green.
  const paint: Paint = { fail: red, open: yellow, pass: isGood ? green : String }[mark];
  page.line(`${MARK_SYMBOLS[mark]} `, `${label}  ${text}`.trimEnd(), String, paint);
  const cited = references.map((each) => each.text + (each.isMissing ? ' (not found)' : '')).join(', ');
  if (note || cited) page.line('    ', [note, cited].filter(Boolean).join('  '), page.colors.dim);
  // Lines that are to be copied into the intent must start at the margin.
  for (const line of verbatim ? ['', ...verbatim.split('\n'), ''] : []) page.unwrapped('', line);
}

function addHeadline(page: Page, summary: Summary) {
  const { tone, title, warnings, lead, notes, lines, files, facts } = summary;
  const status = headlineText(summary);
  const { bold, yellow, dim } = page.colors;
  page.line(title ? `${status}  ` : status, title ?? '', bold, (text) => bold(page.colors[TONE_COLORS[tone]](text)));
  for (const warning of warnings) page.unwrapped('! warning: ', `${warningText(warning)} [${warning.code}]`, yellow);
  page.line('', lead);
  for (const note of notes) page.line('! ', note, String, yellow);
  for (const line of lines.slice(0, MOST_LINES)) addLine(page, line, tone === 'good');
  if (lines.length > MOST_LINES) page.line('  ', `And ${amount(lines.length - MOST_LINES)} more.`, dim);
  const sizes = files.slice(0, MOST_FILES).map((file) => `${file.path} ${describeSize(file)}`);
  if (files.length > MOST_FILES) sizes.push(`and ${amount(files.length - MOST_FILES)} more`);
  if (sizes.length > 0) page.line('', sizes.join(' · '));
  if (facts.length > 0) page.line('', facts.join(' · '), dim);
}

function addSection(page: Page, title: string, checks: readonly Check[]) {
  if (checks.length === 0) return;
  page.heading(`${title} (${amount(checks.length)})`);
  addChecks(page, checks, MOST_PER_RULE);
}

function addEntry(page: Page, { result, digest, file, time, labels, newIntent }: HistoryEntry) {
  const lead = `  ${(result ?? 'not intact').padEnd(12)}`;
  page.line(lead, result && digest ? digest : file, String, result === 'PASS' ? String : page.colors.red);
  const notes = [time, newIntent !== undefined && 'the intent changed', ...labels].filter(Boolean);
  if (notes.length > 0) page.line(' '.repeat(lead.length), notes.join(', '), page.colors.dim);
}

function addHistories(page: Page, histories: readonly RelatedVerdicts[]) {
  for (const { title, entries } of histories.slice(0, MOST_PER_RULE)) {
    page.heading(`History, oldest first: ${title}`);
    const earlier = entries.length - MOST_PER_RULE;
    if (earlier > 0) page.line('  ', `${count(earlier, 'earlier verdict')}, then:`, page.colors.dim);
    for (const entry of entries.slice(-MOST_PER_RULE)) addEntry(page, entry);
  }
  const rest = histories.length - MOST_PER_RULE;
  if (rest > 0) page.heading(`And the verdicts on ${count(rest, 'older intent')}. --json lists every verdict.`);
}

export function printSummary(verification: Verification) {
  const summary = summarise(verification);
  const failed = [...summary.problems, ...summary.differences];
  const page = new Page();
  addHeadline(page, summary);
  addSection(page, 'Failed', failed);
  addSection(page, 'Not checked', summary.notChecked);
  addHistories(page, summary.histories);
  addSection(page, 'Other files, which do not change the result', summary.otherFiles);
  // A pass that lists its files need not say again what it covers. Whatever else it leaves open is still shown.
  const isPassing = summary.tone === 'good';
  const repeated = isPassing && summary.files.length > 0 && answersOf(verification).limits.coverage;
  const notVerified = summary.notVerified.filter((sentence) => sentence !== repeated);
  if (notVerified.length > 0) page.heading('Not verified');
  for (const sentence of notVerified) page.line('  ', sentence);
  const digests = isPassing ? [] : summary.digests;
  if (digests.length > 0) page.heading('Digests');
  for (const [name, digest] of digests) page.field(name, digest);
  page.learnMore(summary.entries);
  page.print();
}
