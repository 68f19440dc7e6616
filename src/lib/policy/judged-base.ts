import { citedBases, citedBaseTree } from '../contracts/references.ts';
import { isPass } from '../contracts/standing.ts';
import type { Verdict } from '../contracts/verdict-schema.ts';
import type { PullRequest } from './pull-request.ts';

export type BaseFinder = Pick<PullRequest, 'isInHistory' | 'oldestWithTree'>;

/**
 * The commit in the history of `tip` that the change was judged on. Squashing the parent of a stack replaces that
 * commit with one that has the same files, which serves a PASS equally well.
 */
export async function judgedBase(verdict: Verdict, request: BaseFinder, tip: string): Promise<string | undefined> {
  const [cited = ''] = citedBases(verdict);
  if (await request.isInHistory(cited, tip)) return cited;
  const tree = citedBaseTree(verdict);
  const squashed = tree && isPass(verdict) && (await request.oldestWithTree?.(tree));
  return squashed && (await request.isInHistory(squashed, tip)) ? squashed : undefined;
}
