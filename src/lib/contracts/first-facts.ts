// Reads `ao-evidence-facts.v1` as today's facts. Its old tests held by an earlier rule, and must still hold by today's.
import type { CheckFactsEntry, Facts } from './facts-schema.ts';
import { hasPassed } from './receipt-ending.ts';

function migrateCheck(check: CheckFactsEntry, { files, given_tests }: Facts): CheckFactsEntry {
  const { head, tests } = check;
  if (!tests) return check;
  const { put_back, old_tests } = tests;
  const listed = files.filter((file) => file.listed);
  const onlyGrew = files.filter(({ change, removed }) => change === 'added' || removed === 0).map(({ path }) => path);
  const intact = new Set(onlyGrew.filter((path) => !given_tests.includes(path)));

  // That rule took a failure with no failed test for a coverage threshold, unless the change had only rewritten tests.
  const passed = old_tests?.counts?.passed ?? 0;
  const hasNewTests = (head.counts?.passed ?? 0) > passed;
  const rewritten = put_back.filter((path) => !intact.has(path));
  const isCounted = tests.base.counts && old_tests?.counts?.failed === 0 && (listed.length === 0 || passed > 0);
  const isThreshold =
    isCounted && !hasPassed(old_tests) && (rewritten.length === 0 || (hasNewTests && listed.length === 0));
  const run = isThreshold ? { ...old_tests, missed_threshold: true as const } : old_tests;
  // It warned of these files, as a partial run does today.
  const doubtful = hasNewTests ? rewritten : put_back;
  const partial_runs =
    run?.missed_threshold && doubtful.length > 0 ? [{ put_back: doubtful, lost_lines: true, run }] : [];
  // It never put back a listed file, so its one run was that of the unlisted tests.
  const settings_listed = listed.some(({ kind }) => kind !== 'test');
  const unlisted_tests = listed.length > 0 ? { put_back, run, settings_listed } : undefined;
  return { ...check, tests: { ...tests, old_tests: run, unlisted_tests, partial_runs } };
}

export const fromFirstFacts = (facts: Facts): Facts => ({
  ...facts,
  checks: facts.checks.map((check) => migrateCheck(check, facts)),
});
