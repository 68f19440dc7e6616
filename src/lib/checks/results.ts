// The check between loose test results and the verdicts that came with them.
import { isPass } from '../contracts/standing.ts';
import { sealedAmong, selectedAmong, type SuppliedVerdict } from '../discover/evidence.ts';
import { testStatusOf } from '../experiment/test-status.ts';
import { inFile, isOfKind, type Document } from '../inputs/load-files.ts';
import { failed, ok, unchecked, type Check } from '../rules/check.ts';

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
