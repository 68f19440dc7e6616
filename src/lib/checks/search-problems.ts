import { uniqueBy } from '../collections.ts';
import type { Discovery } from '../discover/resolve.ts';
import { fileName } from '../paths.ts';
import { isIn, isOk, type Check } from '../rules/check.ts';

/** A file that the search could not read matters only while something that it could have been is lacking. */
export function searchProblems({ evidence, problems }: Discovery, checks: readonly Check[]): Check[] {
  const isLacking = checks.some((check) => isIn(check, 'part') && !isOk(check));
  const cited = evidence.verdicts.flatMap((each) => (each.selected ? each.cited : []));
  const lackingNames = new Set(cited.filter(({ found }) => !found).map(({ citation }) => citation.name));
  return uniqueBy(problems, (problem) => problem.file).filter(
    (problem) => isLacking || lackingNames.has(fileName(problem.file ?? '')),
  );
}
