import { readFileSync, statSync } from 'node:fs';
import { readEvidence } from '../../lib/contracts/reading.ts';
import type { Results } from '../../lib/contracts/results-schema.ts';
import { isOk } from '../../lib/rules/check.ts';
import { quote } from '../../lib/wording.ts';
import { nodeHasher } from '../disk/hasher.ts';

const MOST_BYTES = 2 ** 24;

/** The results in a file, or a sentence on why there are none. The file comes from a job that ran a change's code. */
export async function readResults(file: string): Promise<Results | string> {
  const stats = statSync(file, { throwIfNoEntry: false });
  if (!stats?.isFile()) return `There are no results at ${quote(file)}, so the tests did not run to their end.`;
  const reading = stats.size <= MOST_BYTES ? await readEvidence(readFileSync(file), nodeHasher) : undefined;
  if (reading?.kind === 'results' && reading.results) return reading.results;
  const why = reading ? (reading.checks.find((check) => !isOk(check))?.message ?? '') : 'It is over 16 MiB.';
  return `${quote(file)} is not a file of results from \`ao-evidence test\`. ${why}`.trim();
}
