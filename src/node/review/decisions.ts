// The decision records that the command can know of: those that the project holds, and then those that it carries.
import { groupBy } from '../../lib/collections.ts';
import { carriedDecisions, FORCE_LABELS, isForce, type DecisionIndex } from '../../lib/report/decisions.ts';
import { summarise } from '../../lib/report/summary.ts';
import type { Verification } from '../../lib/report/verification.ts';
import { tryGit } from '../git/command.ts';

const PLACES = ['adr/*', 'adrs/*', '*decisions/*', 'adr-*', 'dec-*'].map((place) => `:(top,glob,icase)**/${place}.md`);

/** It reads this site's front matter, and the usual "# Title" with a "Status" line or section. */
function recordsIn(file: string, text: string): DecisionIndex {
  const [, prefix, digits] = /\/(adr|dec)?-?(\d{1,4})(?!\d|-\d\d-)[^/]*$/i.exec(`/${file}`) ?? [];
  if (!digits) return [];
  const field = (pattern: string) => new RegExp(`^${pattern}["']?(.{1,200}?)["']?(?: +# .*)?$`, 'im').exec(text)?.[1];
  const title = field('title: +') ?? field(String.raw`# +(?:(?:adr|dec)?\W?\d+[^\w\n]+)?`) ?? '';
  const written = field('force: +') ?? field(String.raw`[#*\- ]*status[*: ]*[:\n][*\s]*`) ?? 'unknown';
  const force = /^accepted[\W\d]*$/i.test(written) ? 'in-force' : written;
  const standing = isForce(force)
    ? { force, status: FORCE_LABELS[force] }
    : { force: 'unknown' as const, status: written };
  // A folder called `decisions` holds ADRs, except in a copy of this site.
  const series = prefix?.toUpperCase() ?? (file.includes('content/docs/decisions/') ? 'DEC' : 'ADR');
  return [{ id: `${series}-${digits.padStart(4, '0')}`, title, ...standing, file }];
}

/** With no `head` it reads the working tree, in which `git grep` follows no link and skips what is ignored. */
export async function decisionsFor(verifications: Verification[], top = '.', head?: string): Promise<DecisionIndex> {
  const carried = carriedDecisions();
  if (!verifications.some((each) => summarise(each).decisions.length > 0)) return carried;
  const grep = 'grep -zI --full-name --no-color --no-line-number --no-column --no-recurse-submodules -e ^'.split(' ');
  const { stdout } = await tryGit({ top, env: process.env }, [...grep, head ?? '--untracked', '--', ...PLACES]).catch(
    () => ({ stdout: '' }),
  );
  const files = groupBy([...String(stdout).matchAll(/^(.*)\0(.*)/gm)], ([, name = '']) =>
    name.replace(`${head ?? ''}:`, ''),
  );
  const own = [...files].flatMap(([file, rows]) => recordsIn(file, rows.map((row) => row[2]).join('\n')));
  // In a copy of this site, a record that the command carries too keeps its link.
  return [
    ...own.filter(({ id, title }) => !carried.some((each) => each.id === id && each.title === title)),
    ...carried,
  ];
}
