// What the runtime holds against a change before any validator is asked.
import type { BriefCheck } from '../contracts/agent-protocol.ts';
import type { Facts, FurtherRuns, RunFacts } from '../contracts/facts-schema.ts';
import type { Result } from '../contracts/fields.ts';
import { describeEnding, hasPassed } from '../contracts/receipt-ending.ts';
import { checkReference } from '../contracts/references.ts';
import { INTEGRITY_FINDING, NOT_BLOCKING_CLASS } from '../contracts/standing.ts';
import { COMMAND_COPY_FILE } from '../contracts/store-layout.ts';
import type { Verdict } from '../contracts/verdict-schema.ts';
import { linesToAllow, oldTestsFault, whyNotHolding } from '../experiment/old-tests.ts';
import { listBroken, whatTestsShowed } from '../experiment/test-summary.ts';
import { isRunnerSettings } from '../experiment/test-parts.ts';
import type { FindingId } from '../rules/entries.ts';
import { quote, someQuoted } from '../wording.ts';
import type { CheckRun, Subject } from './callbacks.ts';
import { briefCheckOf, referenceTo, runFactsOf, type Checked } from './test-results.ts';

export type Finding = Verdict['findings'][number];

/** A finding, and the result that it forces. A check that does not block forces none. */
export interface Objection {
  finding: Finding & { id: FindingId };
  forces?: Result;
}

export const OLD_TESTS_CLASS = 'old-tests';
const MOST_PATHS_NAMED = 50;
const named = (paths: readonly string[]) => someQuoted(paths, MOST_PATHS_NAMED);

export const runtimeFinding = <Id extends string>(id: Id, summary: string) => ({
  id,
  summary,
  evidence_refs: ['runtime'],
});
export const integrityFinding = (summary: string) => runtimeFinding(INTEGRITY_FINDING, summary);

function nestedRepository({ nestedRepositories = [] }: Subject): Objection[] {
  if (nestedRepositories.length === 0) return [];
  const summary = `No clone would have the files in ${named(nestedRepositories)}: a nested Git repository needs a commit and an entry in .gitmodules. Remove its .git folder (and run \`git rm --cached -f\` on it if it was added), add it with \`git submodule add\`, or ignore it.`;
  return [{ finding: runtimeFinding('validate.nested-repository', summary), forces: 'FAIL' }];
}

function scopeBreach({ outsideScope }: Subject): Objection[] {
  if (outsideScope.length === 0) return [];
  const summary = `Changed outside the write scope: ${named(outsideScope)}.`;
  const finding = { id: 'validate.scope' as const, class: 'write-scope', summary, evidence_refs: ['runtime-scope'] };
  return [{ finding, forces: 'FAIL' }];
}

function ignoredHint({ ignoredFiles = [] }: CheckRun): string {
  if (ignoredFiles.length === 0) return '';
  return ` Its output points to ${named(ignoredFiles)}, which Git ignores. The clean checkout lacks such a file unless \`setup\` copies it.`;
}

/** Whether a check that failed does so on the base too, and which of its tests fail. */
function onBase({ base, broken }: FurtherRuns): string {
  const failing = broken ? ` Failing tests: ${listBroken(broken)}.` : '';
  if (base.setup_failed) return `${failing} \`setup\` fails on the base, so it could not be tried there.`;
  return `${failing} The check ${hasPassed(base) ? 'passes on the base' : 'fails on the base too'}.`;
}

function failures({ checks, failedSetup }: Checked): Objection[] {
  if (failedSetup && !hasPassed(failedSetup)) {
    const summary = `\`setup\` ${describeEnding(failedSetup)}, so no check ran.${ignoredHint(failedSetup)}`;
    return [{ finding: { id: 'validate.setup', summary, evidence_refs: [checkReference('setup')] }, forces: 'FAIL' }];
  }
  return checks
    .filter(({ run }) => !hasPassed(run))
    .map((each) => {
      const { check, run, tests } = each;
      const ended = `The check ${quote(check.id)} ${describeEnding(run)}.${check.blocking ? '' : ' It is not blocking.'}`;
      const summary = ended + (tests ? onBase(tests) : '') + ignoredHint(run);
      const finding = { id: `check.${check.id}` as const, summary, evidence_refs: [referenceTo(each)] };
      return check.blocking ? { finding, forces: 'FAIL' } : { finding: { ...finding, class: NOT_BLOCKING_CLASS } };
    });
}

function alteration({ checks, failedSetup }: Checked): Objection[] {
  const first = checks.find(({ run }) => run.altered);
  const paths = (first?.run ?? failedSetup)?.altered;
  if (!paths) return [];
  const who = first ? `The check ${quote(first.check.id)}` : '`setup`';
  const which = paths.length > 0 ? `: it wrote ${named(paths)}` : '';
  const summary = `${who} altered the change${which}. Have it write only to ignored paths, or run it first.`;
  return [{ finding: integrityFinding(summary), forces: 'NOT_PROVEN' }];
}

/** The ways out of a refusal. Lines for the intent are offered only where they would let the change through. */
function remediesFor(head: RunFacts, runs: FurtherRuns, { changedPaths }: Subject): string {
  const paths = runs.put_back.length > 0 ? runs.put_back : changedPaths;
  const unlisted_tests = { put_back: [], run: null, settings_listed: paths.some(isRunnerSettings) };
  const mend = 'Mend the code so that they all run and pass.';
  if (!whyNotHolding(head, { ...runs, unlisted_tests, partial_runs: [] })) {
    return `${mend} If they are meant to change, the author of the intent or the request must add these lines to it. \n\n${linesToAllow(paths)}`;
  }
  if (head.counts)
    return `${mend} The check exits 0 although a test fails in it. If a test only prints such a summary, have the runner write a report to \`{report}\` in the check’s settings.`;
  return `${mend} If they do, and the runner prints no count when they pass, have it write a report to \`{report}\` in the check’s settings.`;
}

function brokenOldTests({ checks }: Checked, subject: Subject): Objection[] {
  return checks.flatMap(({ check, run, tests, given }) => {
    const head = runFactsOf(run);
    const fault = hasPassed(head) && oldTestsFault({ head, tests, given });
    if (!fault) return [];
    const { runs, why } = fault;
    const { put_back } = runs.unlisted_tests ?? runs;
    const tried =
      put_back.length > 0 ? ` with ${named(put_back)} as before the ${runs === given ? 'run' : 'change'}` : '';
    const onBase = hasPassed(runs.base) ? [] : 'The check fails on the base too.';
    const summary = [
      `The old tests of the check ${quote(check.id)} do not hold${tried}: ${why}.`,
      runs.broken ? `Those that fail or no longer run are ${listBroken(runs.broken)}.` : onBase,
      remediesFor(head, runs, subject),
    ];
    const finding = {
      id: `tests.${check.id}` as const,
      class: OLD_TESTS_CLASS,
      evidence_refs: [checkReference(check.id)],
    };
    return { finding: { ...finding, summary: summary.flat().join(' ') }, forces: 'FAIL' };
  });
}

/** No diff shows the gate's own program, so a PASS would vouch for code that nobody has read. */
export function editedGate({ files }: Facts): Objection[] {
  if (!files.some(({ path, change }) => path === COMMAND_COPY_FILE && change === 'modified')) return [];
  const summary = `The change edits the gate’s own program, ${quote(COMMAND_COPY_FILE)}, which no validator can read. Undo that edit. An upgrade by \`ao-evidence init --update\` goes in a separate pull request, with a waiver.`;
  return [{ finding: integrityFinding(summary), forces: 'NOT_PROVEN' }];
}

export function objectionsTo(subject: Subject, checked: Checked): Objection[] {
  return [
    ...scopeBreach(subject),
    ...nestedRepository(subject),
    ...failures(checked),
    ...alteration(checked),
    ...brokenOldTests(checked, subject),
  ];
}

/** The checks as an agent is told of them, and any other run whose log a repair will need. */
export function briefChecksOf({ checks, failedSetup }: Checked, facts?: Facts): BriefCheck[] {
  return [
    ...(failedSetup ? [briefCheckOf('setup', failedSetup)] : []),
    ...checks.flatMap((each, at) => {
      const { check, run, refusedRun } = each;
      const measured = facts?.checks[at];
      const own = {
        ...briefCheckOf(check.id, run, referenceTo(each), check.blocking),
        ...(measured?.tests && { tests: whatTestsShowed(measured) }),
      };
      return refusedRun && refusedRun !== run
        ? [own, briefCheckOf(`${check.id}, with the old tests`, refusedRun)]
        : [own];
    }),
  ];
}
