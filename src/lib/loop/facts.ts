// Gathers what the runtime measured into the record that a verdict cites.
import type { CheckFactsEntry, Facts, FileFacts } from '../contracts/facts-schema.ts';
import { pathMatcher } from '../contracts/pattern.ts';
import { parseCitation } from '../contracts/references.ts';
import { isDoubt } from '../contracts/standing.ts';
import type { Verdict } from '../contracts/verdict-schema.ts';
import { envDigests } from '../experiment/env-digests.ts';
import { isTestCheck, testFileMatcher } from '../experiment/test-files.ts';
import { listedTests } from '../policy/change.ts';
import type { Measurements, Subject } from './callbacks.ts';
import type { FixedIntent } from './fixed-intent.ts';
import type { Tester } from './loop.ts';
import { runFactsOf, type Checked, type RanCheck } from './test-results.ts';

/** It keeps the record well under the limit on a JSON file's size. */
const MOST_FILES = 20_000;

function describeFiles(measured: Measurements['files'], intent: FixedIntent, checks: readonly RanCheck[]) {
  const testChecks = checks.filter(({ check, run, tests }) =>
    isTestCheck(check, Boolean(run.counts ?? tests?.base.counts)),
  );
  const isTestFile = testFileMatcher(testChecks.map(({ check }) => check));
  const isListed = pathMatcher(listedTests(intent));
  const all = measured.map(({ isExempt, ...file }): FileFacts => {
    const otherKind = isExempt ? 'exempt' : 'code';
    return { ...file, kind: isTestFile(file.path) ? 'test' : otherKind, listed: isListed(file.path) };
  });
  const rank = ({ listed, kind }: FileFacts) => Number(!listed) + Number(kind !== 'test');
  const kept = new Set(all.toSorted((a, b) => rank(a) - rank(b)).slice(0, MOST_FILES));
  return { files: all.filter((file) => kept.has(file)), files_left_out: all.length - kept.size };
}

async function describeCheck({ check, run, receipt, tests, given }: RanCheck): Promise<CheckFactsEntry> {
  return {
    id: check.id,
    command: run.command,
    cwd: check.cwd ?? '.',
    env: await envDigests(check.env),
    blocking: check.blocking,
    receipt: (receipt && parseCitation(receipt.reference)?.digest) ?? null,
    head: runFactsOf(run),
    tests,
    ...(given && { given }),
  };
}

function describeDoubts(earlier: readonly Verdict[], intent: FixedIntent, { manifest }: Subject) {
  return earlier.filter(isDoubt).map((doubt) => ({
    verdict: doubt.artifact_digest,
    result: doubt.verdict,
    same_files: doubt.subject_manifest_digest === manifest.canonical_manifest_digest,
    same_intent: doubt.acceptance_digest === intent.digest,
  }));
}

/** The facts before any validator is asked. Undefined where the caller measures nothing. */
export async function gatherFacts(
  { intent, callbacks }: Tester,
  subject: Subject,
  { checks, isInPlace, isFromCi }: Checked,
  earlier: readonly Verdict[],
): Promise<Facts | undefined> {
  if (!callbacks.measure) return undefined;
  const { files, ...others } = await callbacks.measure(subject);
  return {
    schema_version: 'ao-evidence-facts.v2',
    acceptance_digest: intent.digest,
    subject_manifest_digest: subject.manifest.canonical_manifest_digest,
    place: isInPlace ? 'in-place' : 'clean-checkout',
    ...(isFromCi && { tested_in_ci: true }),
    ...describeFiles(files, intent, checks),
    ...others,
    checks: await Promise.all(checks.map(describeCheck)),
    validators: [],
    references_not_found: [],
    earlier_doubts: describeDoubts(earlier, intent, subject),
  };
}
