import { isFailed, type Check } from '../../lib/rules/check.ts';
import { answersOf } from '../../lib/report/answers.ts';
import { toMarkdown } from '../../lib/report/markdown.ts';
import { storiesOf } from '../../lib/report/history.ts';
import type { RuleId } from '../../lib/rules/table.ts';
import type { Input } from '../../lib/sources/input.ts';
import type { VerdictRecord, Verification } from '../../lib/verification.ts';
import { shorten } from '../../lib/wording.ts';
import type { CheckRow, Overview, StepRow } from '../protocol.ts';
import { detailOf, manifestView } from './detail.ts';
import type { Listings } from './listings.ts';

const DIFFERENCES: Partial<Record<RuleId, string>> = {
  'subject.content': 'changed',
  'subject.kind': 'changed',
  'subject.missing': 'missing',
  'subject.extra': 'extra',
  'subject.deletion': 'extra',
  'subject.executable': 'mode',
};
const GROUP_ORDER = ['changed', 'missing', 'extra', 'mode'];
const MOST_OTHER_MANIFESTS = 5;

const groupOf = (check: Check) => DIFFERENCES[check.rule] ?? '';
const clip = (text: string | undefined) => text && shorten(text, 1000);

function rowOf(check: Check): CheckRow {
  const { path, pointer, expected, found, file } = check;
  return {
    ...check,
    group: DIFFERENCES[check.rule],
    file: clip(file),
    path: clip(path),
    pointer: clip(pointer),
    expected: clip(expected),
    found: clip(found),
  };
}

function titleOf({ intent, digest, verdict }: VerdictRecord): string {
  const firstLine = /[^\s#].*/.exec(intent?.text ?? '')?.[0];
  if (firstLine) return shorten(firstLine, 120);
  return digest && verdict ? `Intent ${shorten(verdict.acceptance_digest, 12)}` : 'Not intact';
}

function stepsOf({ verdicts }: Verification): StepRow[] {
  return storiesOf(verdicts).flatMap((steps, story) => {
    const heading = steps[0] ? titleOf(steps[0].record) : '';
    return steps.map(({ record, acceptanceChanged }) => ({
      id: record.id,
      story,
      heading,
      file: record.file,
      digest: record.digest,
      result: record.intact ? record.verdict?.verdict : undefined,
      time: clip(record.verdict?.validated_at),
      intact: record.intact,
      asked: record.asked,
      coversSubject: record.manifest?.matchesSubject ?? false,
      newIntent: acceptanceChanged ? titleOf(record) : undefined,
      follows: record.follows.slice(0, 5),
    }));
  });
}

export function overviewOf(
  verification: Verification,
  listings: Listings,
  idOf: (input: Input) => number,
  site: string,
): Overview {
  const { outcome, checks, asides, inputs, manifests, otherManifests } = verification;
  const list = (items: Check[], group?: (check: Check) => string, pageSize = 25) =>
    listings.add(items, {
      row: rowOf,
      text: (check) => [check.path, check.file, check.rule, check.cause, check.message].join(' '),
      group,
      pageSize,
    });
  const failures = checks.filter(isFailed);
  const open = checks.filter((check) => check.status === 'unchecked');
  const isRefusal = (check: Check) => check.rule.startsWith('input.');
  const isCoverage = (check: Check) => check.rule === 'subject.coverage';
  const detail = detailOf(verification, listings);
  const unshown = [...(verification.verdicts.length > 0 ? [] : manifests), ...otherManifests].filter(
    (record) => record.file !== detail?.manifest?.file,
  );
  return {
    outcome,
    answers: answersOf(verification),
    markdown: toMarkdown(verification, site),
    roles: new Map(
      inputs.map(({ input, ...role }) => [
        idOf(input),
        { ...role, size: input.type === 'file' ? input.bytes.size : undefined },
      ]),
    ),
    problems: list(failures.filter((check) => !groupOf(check) && !isCoverage(check))),
    differences: list(
      GROUP_ORDER.flatMap((group) => failures.filter((check) => groupOf(check) === group)),
      groupOf,
    ),
    unjudged: list(failures.filter(isCoverage)),
    coverage: checks.find((check) => isCoverage(check) && !isFailed(check)),
    refusals: list(open.filter(isRefusal)),
    open: list(open.filter((check) => !isRefusal(check))),
    subjectIsUnclear:
      !verification.subject && (verification.rivals.length > 0 || inputs.some(({ role }) => role === 'tree')),
    asides: list(asides),
    checks: list(checks, (check) => check.status, 50),
    askedCount: verification.verdicts.filter((record) => record.asked).length,
    steps: listings.add(stepsOf(verification), {
      row: (step) => step,
      text: (step) =>
        [
          step.heading,
          step.newIntent,
          step.result,
          step.digest,
          step.time,
          step.file,
          step.coversSubject && 'covers',
        ].join(' '),
      pageSize: 25,
    }),
    detail,
    otherManifests: unshown.slice(0, MOST_OTHER_MANIFESTS).flatMap((record) => manifestView(record, listings) ?? []),
  };
}
