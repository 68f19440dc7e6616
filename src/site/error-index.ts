// The ids that need an entry in the error index, from the tables that print them.
import { WARNING_CODES } from '../lib/contracts/warning-schema.ts';
import { ERROR_CODES } from '../lib/errors.ts';
import { STOP_REASONS } from '../lib/loop/outcome.ts';
import { CLEAN_STATUSES, STATUSES } from '../lib/report/statuses.ts';
import { entryName, FINDING_IDS } from '../lib/rules/entries.ts';
import { RULE_IDS } from '../lib/rules/table.ts';

const isOfGate = (id: string) => id.startsWith('gate.') || id === 'chain.verdict';
const NEED_NO_ENTRY: string[] = [...CLEAN_STATUSES, 'converged'];

export const ENTRY_GROUPS = Object.entries({
  Tests: FINDING_IDS,
  'The gate': RULE_IDS.filter(isOfGate),
  Warnings: [...WARNING_CODES, 'notice'],
  Headlines: [...STATUSES, 'UNJUDGED'],
  'Why a run stopped': STOP_REASONS,
  Errors: Object.keys(ERROR_CODES),
  'Evidence that does not verify': RULE_IDS.filter((id) => !isOfGate(id)),
}).map(([title, ids]) => ({ title, ids: ids.filter((id) => !NEED_NO_ENTRY.includes(id)) }));

/** By the id of the entry's page. */
export const ENTRY_IDS = new Map(ENTRY_GROUPS.flatMap(({ ids }) => ids.map((id) => [`errors/${entryName(id)}`, id])));

/** Throws unless each id has a page, and each page an id. */
export function requireEveryEntry(pages: readonly { id: string }[]) {
  const written = new Set(pages.flatMap(({ id }) => (id.startsWith('errors/') ? id : [])));
  const problems = [...written.symmetricDifference(ENTRY_IDS)].map(
    (page) => `src/content/docs/${page}.md ${written.has(page) ? 'explains no id that is printed' : 'is missing'}.`,
  );
  if (problems.length > 0) throw new Error(problems.join('\n'));
}
