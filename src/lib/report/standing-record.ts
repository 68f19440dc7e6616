// Which of the verdicts that were supplied a result is about.
import { hasSameFiles, withdrawnAmong, worstResult } from '../contracts/standing.ts';
import { isSameTime } from './history.ts';
import type { VerdictRecord, Verification } from './verification.ts';

/** The latest selected verdict that is intact, if any is. */
export function latestVerdict({ verdicts }: Verification): VerdictRecord | undefined {
  const selected = verdicts.filter((each) => each.selected);
  return selected.findLast((each) => each.intact) ?? selected.at(-1);
}

/** The selected verdicts that are intact. In place of a PASS that does not stand is the verdict that withdraws it. */
export function standingRecords({ verdicts }: Verification): VerdictRecord[] {
  const intact = new Map(verdicts.filter((record) => record.intact).map((record) => [record.verdict, record]));
  const withdrawn = withdrawnAmong([...intact.keys()].filter((verdict) => verdict !== undefined));
  return [...intact.values()]
    .filter(({ selected }) => selected)
    .map((record) => intact.get(withdrawn.get(record.id)) ?? record);
}

/** The verdict that a summary is about: the worst that stands on the latest files. An older FAIL was repaired. */
export function summarisedVerdict(verification: Verification): VerdictRecord | undefined {
  const latest = latestVerdict(verification);
  const isOfLatestFiles = ({ manifest, verdict }: VerdictRecord) =>
    manifest?.matchesSubject || (verdict && latest?.verdict && hasSameFiles(verdict, latest.verdict));
  const current = standingRecords(verification).filter((each) => isOfLatestFiles(each) || isSameTime(each, latest));
  const result = worstResult(current.map(({ verdict }) => verdict?.verdict));
  const worst = current.filter(({ verdict }) => verdict?.verdict === result);
  return worst.findLast(isOfLatestFiles) ?? worst.at(-1) ?? latest;
}
