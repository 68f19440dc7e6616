import { readFileSync } from 'node:fs';
import { access, constants } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { citedIntentFile } from '../../lib/contracts/references.ts';
import {
  LOG_END_LENGTH,
  receiptFieldsSchema,
  type LoggedRun,
  type Results,
} from '../../lib/contracts/results-schema.ts';
import { isPass } from '../../lib/contracts/standing.ts';
import { storePath } from '../../lib/contracts/store-layout.ts';
import { testStatusOf } from '../../lib/experiment/old-tests.ts';
import { warningsFrom } from '../../lib/experiment/warnings.ts';
import type { CheckRun } from '../../lib/loop/callbacks.ts';
import { gatherFacts } from '../../lib/loop/facts.ts';
import { objectionsTo } from '../../lib/loop/runtime-findings.ts';
import { testChange } from '../../lib/loop/test-change.ts';
import { withReceipts } from '../../lib/loop/test-results.ts';
import { NOTHING_READ } from '../../lib/policy/judge.ts';
import type { Verification } from '../../lib/report/verification.ts';
import { ok } from '../../lib/rules/check.ts';
import type { FileInput } from '../../lib/sources/input.ts';
import { bundlesApart } from '../change/outline.ts';
import { replaceFile, requireReplaceable } from '../disk/replace.ts';
import { givenBundles } from '../gate/extra-evidence.ts';
import { readResults } from '../gate/results-file.ts';
import { Tail } from '../process/tail.ts';
import type { ReadingContext } from '../project/context.ts';
import { readIntent, type GivenIntent } from '../project/intent-file.ts';
import { cannotWrite } from '../system-errors.ts';
import { requireChecks, testCallbacks } from './callbacks.ts';
import { outFileOf, withCommandContext } from './context.ts';
import { addedIntent, openWithIntent } from './find-intent.ts';
import type { OpenChange } from './open-change.ts';
import type { WorkflowRequest } from './request.ts';
import { aboutOf } from './tested.ts';

export interface TestRequest extends Omit<WorkflowRequest, 'sign' | 'out'> {
  /** Bundles, and text that holds review links. The intent of the latest PASS among them may be used. */
  evidence?: readonly FileInput[];
  /** Where to write the results, whatever they are. */
  out?: string;
}

export interface TestOutcome {
  status: 'HOLD' | 'FAIL';
  results: Results;
  /** The results in the form that `summarise` and `toMarkdown` take. */
  verification: Verification;
  warnings: string[];
}

/** The gate will hold the results to the lists of the PASS, so its intent comes before any other. */
async function intentOfLatestPass(
  change: OpenChange<ReadingContext>,
  evidence: readonly FileInput[],
): Promise<GivenIntent | undefined> {
  const bundles = [...(await bundlesApart(change.start)).added, ...(await givenBundles(evidence, change.warn))];
  const passes = bundles.flatMap(({ verdicts, files }) => verdicts.filter(isPass).map((pass) => ({ pass, files })));
  const { pass, files } =
    passes.sort((a, b) => Date.parse(b.pass.validated_at) - Date.parse(a.pass.validated_at))[0] ?? {};
  const bytes = pass && files?.get(storePath('intent', pass.acceptance_digest));
  if (!pass || !bytes || change.settings.judge !== 'author') return undefined;
  const path = citedIntentFile(pass);
  return { ...(await readIntent(bytes, '')), intentFile: path && join(change.project.top, path) };
}

/** Throws now what writing would throw after all the tests. */
async function checkResultsWritable(file: string) {
  await requireReplaceable(file, 'a file of results', async () => typeof (await readResults(file)) === 'object');
  await access(dirname(file), constants.W_OK).catch((error: unknown) => {
    throw cannotWrite(file, error);
  });
}

function loggedRunOf(run: CheckRun): LoggedRun {
  const log = new Tail(LOG_END_LENGTH);
  log.add(readFileSync(run.log));
  return { ...receiptFieldsSchema.parse(run), log_end: log.text.slice(-LOG_END_LENGTH), altered: run.altered };
}

async function resultsOf(change: OpenChange): Promise<Results> {
  const { intent, signal } = change;
  const subject = await change.subjectIn(change.start);
  const known = {
    schema_version: 'ao-evidence-results.v1',
    about: await aboutOf(change),
    intent_file: subject?.outline.intentFile?.path,
  } as const;
  if (!subject?.outline.needingVerdict.length)
    return { ...known, intent_file: change.ownPaths.intent, findings: [], facts: null, runs: [] };

  await requireChecks(change);
  const tester = { intent, signal, callbacks: testCallbacks(change) };
  const checked = await withReceipts(subject, await testChange(tester, subject));
  return {
    ...known,
    findings: objectionsTo(subject, checked).map(({ finding }) => finding),
    facts: (await gatherFacts(tester, subject, checked, [])) ?? null,
    failed_setup: checked.failedSetup && loggedRunOf(checked.failedSetup),
    runs: checked.checks.map(({ run, refusedRun }) => ({
      head: loggedRunOf(run),
      refused: refusedRun && loggedRunOf(refusedRun),
    })),
  };
}

/**
 * Does what `ao-evidence test` does: runs the checks and the old tests on the change that is in the project now. It
 * needs no agent, key or intent, and stores no verdict.
 *
 * @example
 * ```ts
 * import { testProject } from 'agentops-evidence/node';
 *
 * const { status, results } = await testProject({ base: 'main' });
 * console.log(status, ...results.findings.map(({ summary }) => summary));
 * ```
 */
export function testProject({ out, evidence = [], ...request }: TestRequest = {}): Promise<TestOutcome> {
  return withCommandContext(
    { ...request, writesNoBundle: true },
    async (context): Promise<Omit<TestOutcome, 'warnings'>> => {
      const file = outFileOf(context.project, out);
      if (file) await checkResultsWritable(file);
      // The tests can run with no intent, so several are no reason to stop. No old test may then change.
      const ifSeveral = (names: string) => context.warn(`The change has several intents, so none was used: ${names}.`);
      const find = async (change: OpenChange<ReadingContext>) =>
        (await intentOfLatestPass(change, evidence)) ?? addedIntent(change, ifSeveral);
      const results = await resultsOf(await openWithIntent(context, { ...request, tested: out }, find));
      if (file) replaceFile(file, `${JSON.stringify(results)}\n`);
      const checks = results.facts
        ? []
        : [ok('subject.coverage', 'No file differs from the target, exempt paths aside, so there is nothing to test.')];
      const warnings = results.facts ? warningsFrom(results.facts) : [];
      const verification = { ...NOTHING_READ, outcome: 'consistent' as const, checks, warnings, tested: results };
      return {
        status: testStatusOf(results) === 'TESTS_FAIL' ? 'FAIL' : 'HOLD',
        results,
        verification,
      };
    },
  );
}
