// `gate.tested`: CI's own run of the tests, in place of the author's word that they ran.
import type { Results } from '../contracts/results-schema.ts';
import { selectChecks, SETTINGS_FILE, type Settings } from '../contracts/settings.ts';
import { canonicalJson } from '../encoding/canonical.ts';
import { canonicalDigest } from '../encoding/sha256.ts';
import { testStatusOf } from '../experiment/old-tests.ts';
import { warningsFrom } from '../experiment/warnings.ts';
import { pathsOf } from '../paths.ts';
import type { Verification } from '../report/verification.ts';
import { failed, isOk, problemsOrOk, withHint, type Check } from '../rules/check.ts';
import { quote } from '../wording.ts';
import { isSettingsFile, listedTests, outlineChange, patternsIn, type Difference, type PathLists } from './change.ts';
import { outsideScope } from './gate-rules.ts';
import { settingsOnceMerged } from './gate-settings.ts';
import type { PullRequest } from './pull-request.ts';

type About = Results['about'];

/** What results for this change must be about. `differences` leave out the bundles. */
export async function aboutChange(
  base: string,
  differences: readonly Difference[],
  { setup, checks }: Settings,
  intent?: PathLists,
): Promise<About> {
  return {
    base,
    changed_files: await canonicalDigest(
      differences.map(({ path, after }) => [path, after?.mode ?? '', after?.id ?? '']),
    ),
    checks: await canonicalDigest(JSON.stringify([setup, checks])),
    write_scope: patternsIn(intent?.writeScope) ?? null,
    tests_that_may_change: listedTests(intent),
  };
}

const OTHER: Record<keyof About, string> = {
  base: 'another base',
  changed_files: 'other changed files',
  checks: 'other checks or another `setup`',
  write_scope: 'another write scope',
  tests_that_may_change: 'another list of tests that may change',
};

/** Why the results are not for this change, as a sentence. Undefined if they are. */
export function whyNotAbout({ about }: Results, expected: About): string | undefined {
  const field = (Object.keys(OTHER) as (keyof About)[]).find(
    (key) => canonicalJson(about[key]) !== canonicalJson(expected[key]),
  );
  return field && `The results are about ${OTHER[field]}.`;
}

/** The results come from a job that ran the change's code, so whatever Git can tell is worked out again. */
async function faultsOf(
  results: Results,
  needingVerdict: readonly Difference[],
  request: PullRequest,
): Promise<string[]> {
  const { about, facts } = results;
  if (testStatusOf(results) === 'TESTS_FAIL') return ['The tests fail in CI.'];
  const { judge, checks } = request.settings;
  if (judge === 'none' && !checks.some(({ blocking }) => blocking) && !needingVerdict.every(isSettingsFile))
    return [
      `Nothing tests or judges this change. Add a blocking check to ${SETTINGS_FILE}, in a pull request of its own.`,
    ];
  const outside = await outsideScope(needingVerdict, about.write_scope, request);
  const required = needingVerdict.length > 0 ? selectChecks(request.settings, pathsOf(needingVerdict)) : [];
  const missing = required.filter(
    ({ id, blocking }) => blocking && !facts?.checks.some((ran) => ran.id === id && ran.blocking),
  );
  return [
    ...outside.map(({ path }) => `${quote(path)} is outside the write scope.`),
    ...missing.map(({ id }) => `The results lack the check ${quote(id)}.`),
  ];
}

const TEST_AGAIN =
  'Run `ao-evidence test --out FILE` again, with the same target and intent. It tests uncommitted and untracked files too, while the gate reads only commits. A first `setup` needs a pull request of its own.';

/** These are about the tests, so CI's take the place of the author's. */
const OF_TESTS = /^(?:tests-|no-check|in-place|flaky|not-compared)/;

/** Adds the rule to what the gate has decided. `intent` gives the lists that the results must be about, if any does. */
export async function withTested(
  decided: Verification,
  differences: readonly Difference[],
  request: PullRequest,
  intent?: PathLists,
): Promise<Verification> {
  const { tested: results, commits, settings } = request;
  const adding = (checks: Check[], more?: Partial<Verification>) => {
    const all = [...decided.checks, ...checks.map(withHint)];
    return {
      ...decided,
      ...more,
      checks: all,
      outcome: checks.every(isOk) ? decided.outcome : ('inconsistent' as const),
    };
  };
  if (!results) return decided;
  if (typeof results === 'string') return adding([failed('gate.tested', results)]);

  const { write_scope, tests_that_may_change } = results.about;
  // A first `setup` counts only by itself. Beside code, it could be one that keeps the old tests from running.
  const { needingVerdict } = outlineChange(differences, settings, results.intent_file);
  const merged = needingVerdict.every(isSettingsFile) && (await settingsOnceMerged(request));
  const setup = settings.setup ?? (typeof merged === 'object' ? merged.setup : undefined);
  const expected = await aboutChange(commits.mergeBase, differences, { ...settings, setup }, intent);
  const other = whyNotAbout(results, intent ? expected : { ...expected, write_scope, tests_that_may_change });
  if (other) return adding([failed('gate.tested', other, { hint: TEST_AGAIN })]);
  const problems = (await faultsOf(results, needingVerdict, request)).map((fault) => failed('gate.tested', fault));
  const warnings = [
    ...(results.facts ? warningsFrom(results.facts) : []),
    ...decided.warnings.filter(({ code }) => !OF_TESTS.test(code)),
  ];
  return adding(
    problemsOrOk(
      'gate.tested',
      problems,
      testStatusOf(results) === 'NOT_TESTED' ? 'No blocking check ran in CI.' : 'The tests hold in CI.',
    ),
    { tested: results, warnings },
  );
}
