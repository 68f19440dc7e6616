// What the target's settings require to have run, held against the receipts and facts that a PASS cites.
import { receiptReadingOf } from '../checks/cited-files.ts';
import type { CheckFactsEntry, Facts } from '../contracts/facts-schema.ts';
import type { Intent } from '../contracts/intent.ts';
import { pathMatcher } from '../contracts/pattern.ts';
import { hasPassed } from '../contracts/receipt-ending.ts';
import { selectChecks, type CheckSetting, type Settings } from '../contracts/settings.ts';
import type { CitedEvidence } from '../discover/evidence.ts';
import { canonicalJson } from '../encoding/canonical.ts';
import { envDigests } from '../experiment/env-digests.ts';
import { whyNotHolding } from '../experiment/old-tests.ts';
import { isTestCheck, mayRunTests, testFileMatcher } from '../experiment/test-files.ts';
import { mayHoldTests } from '../experiment/test-parts.ts';
import { pathsOf } from '../paths.ts';
import { failed, ok, problemsOrOk, type Check } from '../rules/check.ts';
import { commandLine, count, quote, someQuoted } from '../wording.ts';
import { listedTests, type Difference } from './change.ts';

export interface CitedRuns {
  settings: Settings;
  /** The changed paths that are not exempt. */
  changes: readonly Difference[];
  cited: readonly CitedEvidence[];
  facts?: Facts;
  intent?: Intent;
  /** Every file of the base on which the change was judged. */
  basePaths: () => Promise<readonly string[]>;
}

type CheckCommand = Pick<CheckFactsEntry, 'command' | 'cwd' | 'env'>;

const keyOf = ({ command, cwd, env }: CheckCommand) => canonicalJson({ command, cwd, env });
const keyFor = async ({ run, cwd = '.', env }: CheckSetting) =>
  keyOf({ command: run, cwd, env: await envDigests(env) });

const requiredChecks = ({ settings, changes }: CitedRuns) =>
  selectChecks(settings, pathsOf(changes)).filter(({ blocking }) => blocking);

/** A receipt has no room for a folder or variables. One that the facts do not name ran in the top, with none. */
function passingRuns({ cited, facts }: CitedRuns): CheckCommand[] {
  return cited.flatMap((each) => {
    const receipt = receiptReadingOf(each)?.receipt;
    if (!receipt || !hasPassed(receipt)) return [];
    const named = facts?.checks.filter((check) => check.receipt === each.citation.digest) ?? [];
    const places = named.length > 0 ? named : [{ cwd: '.', env: {} }];
    return places.map(({ cwd, env }) => ({ command: receipt.command, cwd, env }));
  });
}

export async function checkGateChecks(runs: CitedRuns): Promise<Check[]> {
  const [passing, required] = [passingRuns(runs), requiredChecks(runs)];
  const passed = new Set(passing.map(keyOf));
  const problems: Check[] = [];
  for (const check of required) {
    if (passed.has(await keyFor(check))) continue;
    const expected = commandLine(check.run);
    const how = passing.some(({ command }) => commandLine(command) === expected) ? ' with the same cwd and env' : '';
    const message = `The target requires the check ${quote(check.id)}, and the verdict cites no passing run of it${how}.`;
    problems.push(failed('gate.checks', message, { expected }));
  }
  const holds = `${count(required.length, 'required check')}, each with a passing receipt.`;
  return problemsOrOk('gate.checks', problems, holds);
}

/** Why the facts do not show that the check's old tests held on these changed test files, as a clause. */
async function unshown(check: CheckSetting, touched: readonly Difference[], runs: CitedRuns) {
  const { facts, settings } = runs;
  if (!facts) return 'the verdict cites no facts';
  if (facts.place !== 'clean-checkout') return 'the checks ran in place';
  const key = await keyFor(check);
  const sameRuns = facts.checks.filter((each) => each.tests && keyOf(each) === key);
  const entry = sameRuns.find(({ id }) => id === check.id) ?? sameRuns[0];
  if (!entry?.tests) return 'it did not run as a test check';

  // With wider patterns, code would have been put back along with the tests.
  const [isOwnTest, isAnyTest] = [testFileMatcher([check]), testFileMatcher(settings.checks.filter(mayRunTests))];
  const testsPutBack = ({ tests }: CheckFactsEntry) => tests?.put_back.filter((path) => !mayHoldTests(path)) ?? [];
  if (!testsPutBack(entry).every(isOwnTest) || !facts.checks.flatMap(testsPutBack).every(isAnyTest))
    return 'it ran with other patterns for its tests';

  const asBefore = new Set([...(entry.tests.old_tests ? entry.tests.put_back : []), ...facts.given_tests]);
  const isListed = pathMatcher(listedTests(runs.intent));
  // A listed test may need a new helper, which then stays.
  const mayKeepNew = runs.changes.some(({ path }) => isListed(path) && isOwnTest(path));
  const leftAsChanged = touched.filter(({ path, before }) => !asBefore.has(path) && !(mayKeepNew && !before));
  const hadTests = async () => touched.some(({ before }) => before) || (await runs.basePaths()).some(isOwnTest);
  if (leftAsChanged.length > 0 && (await hadTests())) return `${someQuoted(pathsOf(leftAsChanged))} was not put back`;

  // The intent, and not the facts, has the last word on whether anything is listed.
  const unlisted_tests = facts.files.some(({ path }) => isListed(path)) ? entry.tests.unlisted_tests : undefined;
  return whyNotHolding(entry.head, { ...entry.tests, unlisted_tests });
}

export async function checkGateTests(runs: CitedRuns): Promise<Check[]> {
  if (runs.settings.setup === false) return [];
  const isListed = pathMatcher(listedTests(runs.intent));
  const unlisted = runs.changes.filter(({ path }) => !isListed(path));
  const affected = requiredChecks(runs)
    .filter((check) => isTestCheck(check))
    .map((check) => ({ check, isTestFile: testFileMatcher([check]) }))
    .map(({ check, isTestFile }) => ({ check, touched: unlisted.filter(({ path }) => isTestFile(path)) }))
    .filter(({ touched }) => touched.length > 0);
  if (affected.length === 0) return [];

  const problems: Check[] = [];
  for (const { check, touched } of affected) {
    const why = await unshown(check, touched, runs);
    if (!why) continue;
    const message = `A test file changed, and nothing shows that the old tests of the check ${quote(check.id)} held: ${why}.`;
    problems.push(failed('gate.tests', message, { path: touched[0]?.path }));
  }
  return problemsOrOk('gate.tests', problems, 'Test files changed, and the old tests held on the new code.');
}

export function checkGateValidators({ settings, facts }: CitedRuns): Check[] {
  if (settings.agents.second === undefined) return [];
  const { size } = new Set(facts?.validators.map(({ context_id }) => context_id));
  if (size >= 2) return [ok('gate.validators', 'Two validators judged the change.')];
  const shown = facts ? `the facts show ${count(size, 'validator')}` : 'the verdict cites no facts that show them';
  return [failed('gate.validators', `The target requires two validators, and ${shown}.`)];
}
