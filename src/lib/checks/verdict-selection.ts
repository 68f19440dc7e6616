// The checks on the verdicts themselves: are they intact, is the expected one there, and do reports and test results
// agree with them.
import { uniqueBy } from '../collections.ts';
import type { RpiReport } from '../contracts/rpi-report-schema.ts';
import { isPass } from '../contracts/standing.ts';
import { BUNDLE_FOLDER, PROJECT_STORE, STORE_FOLDERS } from '../contracts/store-layout.ts';
import type { Verdict } from '../contracts/verdict-schema.ts';
import { checkVerdictAddress } from '../contracts/verdict.ts';
import { sealedAmong, selectedAmong, type SuppliedVerdict } from '../discover/evidence.ts';
import { testStatusOf } from '../experiment/old-tests.ts';
import { inFile, isOfKind, type Document } from '../inputs/load-files.ts';
import { failed, isOk, ok, problemsOrOk, unchecked, type Check } from '../rules/check.ts';
import { count, shorten } from '../wording.ts';

/** The checks that need nothing but the verdict's own files. */
export function checkVerdictFiles({ files, reading }: SuppliedVerdict): Check[] {
  return files.flatMap((file, index) =>
    inFile(file, [...(index === 0 ? reading.checks : []), ...checkVerdictAddress(file.name, reading)]),
  );
}

/** Whether the verdict, in at least one of its files, passes every rule of its own. */
export function isIntact({ files, reading }: SuppliedVerdict): boolean {
  return reading.checks.every(isOk) && files.some((file) => checkVerdictAddress(file.name, reading).every(isOk));
}

export function checkPresence(verdicts: readonly SuppliedVerdict[], hasTrees: boolean): Check {
  if (verdicts.length > 0) return ok('chain.verdict', `${count(verdicts.length, 'verdict')} supplied.`);
  const folders = `${STORE_FOLDERS.verdict}/ or ${PROJECT_STORE}/${STORE_FOLDERS.verdict}/`;
  const where = ` In a folder or archive, one counts at the top, under ${folders}, or in a bundle in ${BUNDLE_FOLDER}/.`;
  return unchecked('chain.verdict', `No verdict was supplied.${hasTrees ? where : ''}`);
}

export function checkExpected(verdicts: readonly SuppliedVerdict[], pin: string | undefined): Check[] {
  if (pin === undefined) return [];
  const expected = shorten(pin, 100);
  if (verdicts.length === 0)
    return [unchecked('chain.expected', 'The expected verdict has not been supplied.', { expected })];
  const pinned = verdicts.find((each) => each.selected);
  const file = (pinned ?? (verdicts.length === 1 ? verdicts[0] : undefined))?.files[0];
  if (pinned?.reading.digest === pin && isIntact(pinned))
    return [ok('chain.expected', 'This is the expected verdict.', { file: file?.label })];
  const message = pinned
    ? 'The file that claims to be the expected verdict is not intact.'
    : `${file ? 'This is not' : 'None of the verdicts is'} the expected verdict.`;
  const found = pinned ? undefined : file?.reading.stated;
  return [failed('chain.expected', message, { file: file?.label, expected, found })];
}

function compareReport(report: RpiReport, verdict: Verdict): Check[] {
  const recorded = {
    status: verdict.verdict,
    acceptance_digest: verdict.acceptance_digest,
    subject_manifest_digest: verdict.subject_manifest_digest,
  };
  const problems = Object.entries(recorded).flatMap(([field, expected]) => {
    const found = report[field as keyof typeof recorded];
    // A null digest states nothing, so it contradicts nothing.
    if (found === null || found === expected) return [];
    return [
      failed('chain.report', `The report’s ${field} is not that of the verdict it names.`, {
        pointer: `/${field}`,
        expected,
        found,
      }),
    ];
  });
  return problemsOrOk('chain.report', problems, 'The report agrees with the verdict that it names.');
}

export function checkReports(verdicts: readonly SuppliedVerdict[], reports: readonly Document[]): Check[] {
  return uniqueBy(reports.filter(isOfKind('report')), (file) => file.digest).flatMap((file) => {
    const { report } = file.reading;
    if (!report) return [];
    const expected = report.verdict_digest;
    if (!expected) {
      const hint = 'A report proves nothing by itself. Leave it out to check the rest.';
      return inFile(file, [
        unchecked('chain.report', `The report says ${report.status} and names no verdict.`, { hint }),
      ]);
    }
    const verdict = verdicts.find((each) => each.reading.digest === expected)?.reading.verdict;
    if (verdict) return inFile(file, compareReport(report, verdict));
    return inFile(file, [
      unchecked('chain.report', 'The verdict that the report names is not here, or is not intact.', { expected }),
    ]);
  });
}

export function checkResults(verdicts: readonly SuppliedVerdict[], files: readonly Document[]): Check[] {
  const selected = sealedAmong(selectedAmong(verdicts));
  return files.filter(isOfKind('results')).flatMap((file) => {
    const { results } = file.reading;
    if (!results) return [];
    const verdict = selected.find((each) => each.subject_manifest_digest === results.facts?.subject_manifest_digest);
    if (!verdict)
      return inFile(file, [unchecked('chain.results', 'No verdict on the files that were tested is here.')]);
    return inFile(file, [
      isPass(verdict) && testStatusOf(results) === 'TESTS_FAIL'
        ? failed('chain.results', 'The verdict is PASS, but in these results the tests fail on the same files.')
        : ok('chain.results', 'The results agree with the verdict on the same files.'),
    ]);
  });
}

/** The results to show where there is no verdict: those that fail, if any do. */
export function resultsToShow(files: readonly Document[]) {
  const all = files.filter(isOfKind('results')).flatMap(({ reading }) => reading.results ?? []);
  return all.find((results) => testStatusOf(results) === 'TESTS_FAIL') ?? all[0];
}
