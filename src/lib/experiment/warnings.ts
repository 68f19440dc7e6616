// What a careful reviewer would look at twice, from the facts alone. An ordinary fix with a new test gives nothing.
import type { CheckFactsEntry, Facts, FileFacts } from '../contracts/facts-schema.ts';
import { hasPassed } from '../contracts/receipt-ending.ts';
import { isUsualIntentPath } from '../contracts/store-layout.ts';
import type { Warning } from '../contracts/warning-schema.ts';
import { pathsOf } from '../paths.ts';
import { amount, count, quote, shortDigest, someOf, someQuoted } from '../wording.ts';
import { passedIn, ranIn, whyNotHolding } from './old-tests.ts';
import { listBroken } from './test-summary.ts';

/** A warning without its code. One that names no paths is only its message. */
type Words = Omit<Warning, 'code'> | string;

const named = (texts: readonly string[]) => someQuoted(texts, 5);
const testChecksOf = ({ checks }: Facts) =>
  checks.flatMap(({ tests, ...check }) => (tests ? { ...check, ...tests } : []));

/** One part of a workspace may have no tests, so the runner's words count only where no other part ran any. */
const foundNoTest = ({ head, tests }: CheckFactsEntry) =>
  tests && hasPassed(head) && ranIn(head) === 0 && (head.found_no_test ?? head.counts?.skipped === 0);

const lostAllTests = ({ head, tests }: CheckFactsEntry) =>
  tests && ranIn(tests.base) > 0 && hasPassed(head) && !head.counts && !head.found_no_test;

function noCheck({ checks, skipped_checks }: Facts): Words[] {
  const skipped = skipped_checks.filter(({ blocking }) => blocking);
  const dead = skipped.filter(({ matches_no_file }) => matches_no_file).map(({ id }) => id);
  const unselected = skipped.filter(({ matches_no_file }) => !matches_no_file).map(({ id }) => id);
  const why = unselected.length > 0 ? ` The changed paths do not select ${named(unselected)}.` : '';
  return [
    ...(checks.some(({ blocking }) => blocking) ? [] : [`No blocking check ran on this change.${why}`]),
    ...checks.filter(foundNoTest).map(({ id }) => `The check ${quote(id)} found no test to run.`),
    ...checks
      .filter(lostAllTests)
      .map(({ id }) => `The check ${quote(id)} ran tests before the change, and now reports none.`),
    ...dead.map((id) => `The check ${quote(id)} never runs, since its paths match no file of the project.`),
  ];
}

function inPlace({ place, checks }: Facts): Words[] {
  if (place !== 'in-place' || checks.length === 0) return [];
  return ['The checks ran among the author’s own files, ignored ones included, and the old tests were not run.'];
}

function describeTestChange({ path, change, added, removed }: FileFacts): string {
  if (change !== 'modified') return `${quote(path)} was ${change}`;
  const lost = (removed ?? 0) - (added ?? 0);
  return lost > 0 ? `${quote(path)} lost ${count(lost, 'line')}` : `${quote(path)} changed`;
}

function testsChanged(facts: Facts): Words[] {
  const { files, given_tests, schema_version } = facts;
  const unlisted = files.filter(({ kind, listed }) => kind === 'test' && !listed);
  const hasShrunk = ({ change, added, removed }: FileFacts) => change === 'modified' && (removed ?? 0) > (added ?? 0);
  // Under the first format's rule, whatever such a file tested on the base was never run on the change.
  const given = new Set(schema_version.endsWith('v1') ? given_tests : []);
  const isReplaced = ({ path, change, removed }: FileFacts) => given.has(path) && change !== 'added' && removed !== 0;
  const groups: [FileFacts[], string][] = [
    [brokenOnPurpose(facts).length > 0 ? [] : files.filter(({ listed }) => listed), ', as the intent allows'],
    [unlisted.filter(isReplaced), ', before the agent began'],
    [unlisted.filter((file) => hasShrunk(file) && !isReplaced(file)), ''],
  ];
  return groups
    .filter(([group]) => group.length > 0)
    .map(([group, ending]) => ({
      message: `${someOf(group.map(describeTestChange), 5)}${ending}.`,
      paths: pathsOf(group),
    }));
}

function brokenOnPurpose(facts: Facts): Words[] {
  const paths = pathsOf(facts.files.filter(({ listed }) => listed));
  const withGivenTests = facts.checks.flatMap(({ given, ...check }) => (given ? { ...check, ...given } : []));
  return [...testChecksOf(facts), ...withGivenTests].flatMap((check) => {
    const { id, head, broken, unlisted_tests } = check;
    if (!unlisted_tests || whyNotHolding(head, check)) return [];
    if (broken)
      return {
        message: `${count(broken.total, 'old test no longer passes', 'old tests no longer pass')}, as the intent allows: ${listBroken(broken)}.`,
        paths,
      };
    const why = whyNotHolding(head, { ...check, unlisted_tests: undefined });
    return why
      ? { message: `The old tests of the check ${quote(id)} no longer hold, as the intent allows: ${why}.`, paths }
      : [];
  });
}

function hiddenByThreshold(facts: Facts): Words[] {
  return testChecksOf(facts).flatMap(({ id, head, partial_runs = [] }) =>
    partial_runs
      .filter(({ run }) => run.missed_threshold && !hasPassed(run))
      // One file that gained counted tests is expected to miss the threshold without them.
      .filter(
        ({ lost_lines, put_back, run }) => lost_lines || put_back.length > 1 || passedIn(run) === head.counts?.passed,
      )
      .map(({ put_back: paths }) => ({
        message: `With ${named(paths)} as before the change, the check ${quote(id)} misses a coverage threshold, so any later part of it did not run.`,
        paths,
      })),
  );
}

function flaky({ checks }: Facts): Words[] {
  const shaky = checks.filter(({ tests, given }) => tests?.flaky ?? given?.flaky);
  return shaky.map(({ id }) => `The old tests of the check ${quote(id)} failed, and then passed on the same files.`);
}

function testsSkipped(facts: Facts): Words[] {
  return testChecksOf(facts).flatMap(({ id, head, base }) => {
    if (!head.counts || !base.counts || head.counts.skipped <= base.counts.skipped) return [];
    const skips = `The check ${quote(id)} skips ${count(head.counts.skipped, 'test')}`;
    return `${skips}, and skipped ${amount(base.counts.skipped)} before.`;
  });
}

function testsPassWithoutChange(facts: Facts): Words[] {
  // The old settings may not name a new test file, which then never ran.
  const passes = testChecksOf(facts).flatMap(({ head, old_code: run }) =>
    run ? !run.setup_failed && hasPassed(run) && passedIn(run) >= passedIn(head) : [],
  );
  const hasNewTests = testChecksOf(facts).some(
    ({ head, base, old_code }) => old_code && (!head.counts || ranIn(head) > ranIn(base)),
  );
  if (!hasNewTests || passes.includes(false)) return [];
  const paths = pathsOf(facts.files.filter(({ kind }) => kind === 'test'));
  return [{ message: 'The change’s tests pass on the old code too, so they do not show that it works.', paths }];
}

function notCompared(facts: Facts): Words[] {
  const messages = testChecksOf(facts).flatMap(({ id, base, old_code }) => [
    base.setup_failed && '`setup` failed on the base, so the tests were not compared with it.',
    !base.setup_failed && base.timed_out && `The check ${quote(id)} timed out on the base, so it was not compared.`,
    old_code?.setup_failed && '`setup` failed on the old code, so the change’s tests were not tried on it.',
  ]);
  return messages.flatMap((message) => message || []);
}

function referencesNotFound({ references_not_found: references }: Facts): Words[] {
  return references.length > 0 ? [`A validator cited what does not exist: ${named(references)}.`] : [];
}

function judgeEdited({ judge_files_changed: paths }: Facts): Words[] {
  if (paths.length === 0) return [];
  const message = `The change edits ${named(paths)}, which a validator’s command names or may load. Each file that it names was taken from before the change.`;
  return [{ message, paths }];
}

function otherIntents({ files, validators }: Facts): Words[] {
  const paths = pathsOf(
    files.filter(({ path, change }) => change === 'added' && path.includes('/') && isUsualIntentPath(path)),
  );
  return paths.length > 0 && validators.length > 0
    ? [{ message: `The change also adds ${named(paths)}, which this verdict did not judge.`, paths }]
    : [];
}

function earlierDoubts({ earlier_doubts: doubts }: Facts): Words[] {
  const listed = (some: typeof doubts) =>
    someOf(some.map(({ result, verdict }) => `${result} in ${quote(shortDigest(verdict))}`));
  const ofFiles = doubts.filter(({ same_files }) => same_files);
  const ofIntent = doubts.filter(({ same_intent }) => !same_intent);
  return [
    ...(ofFiles.length > 0 ? [`A validator did not pass these same files: ${listed(ofFiles)}.`] : []),
    ...(ofIntent.length > 0
      ? [`The intent was edited after a validator did not pass the change: ${listed(ofIntent)}.`]
      : []),
  ];
}

/** The weightiest first. */
const SOURCES: [Warning['code'], (facts: Facts) => Words[]][] = [
  ['earlier-doubt', earlierDoubts],
  ['judge-edited', judgeEdited],
  ['other-intent', otherIntents],
  ['no-check', noCheck],
  ['tests-changed', brokenOnPurpose],
  ['tests-changed', testsChanged],
  ['tests-changed', hiddenByThreshold],
  ['flaky', flaky],
  ['tests-skipped', testsSkipped],
  ['tests-pass-without-change', testsPassWithoutChange],
  ['not-compared', notCompared],
  ['in-place', inPlace],
  ['reference-not-found', referencesNotFound],
];

/** In a message, text from the files stands in double quotes. */
export function warningsFrom(facts: Facts): Warning[] {
  const all = SOURCES.flatMap(([code, source]) =>
    source(facts).map((words) => (typeof words === 'string' ? { code, message: words } : { code, ...words })),
  );
  return [...new Map(all.map((warning) => [warning.message, warning])).values()];
}
