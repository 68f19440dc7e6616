import * as fc from 'fast-check';
import { markdownToMdast } from 'satteri';
import { expect, test } from 'vitest';
import { catalogue } from '../../../src/site/decisions/catalogue.ts';
import { citation, indexEntry, markdownLink } from '../../../src/site/decisions/present.ts';
import { nameOfFile } from '../../../src/site/decisions/series.ts';
import { runs } from '../../support/runs.ts';

const RULE = { id: 'rule', title: 'Rule', force: 'in-force' };
const written = (file, fields = {}) => ({
  ...nameOfFile(file),
  ...{ title: 'Title', status: 'accepted', force: 'in-force', clauses: [RULE] },
  ...{ supersedes: [], amends: [], buildsOn: [], cites: [] },
  ...fields,
});
const adr = (fields) => written('adr/0008.md', fields);
const ours = (number, fields) => written(`decisions/000${number}.md`, fields);

/** The citations of the first record and of its first clause. */
function cited(...records) {
  const [record] = catalogue(records);
  return [citation(record), citation(record, record.clauses[0]).slice(citation(record).length)];
}

test('a citation gives the force only where it differs', () => {
  expect(cited(ours(1))).toEqual(['DEC-0001: Title (Accepted)', ' § Rule']);
  expect(cited(ours(1, { status: 'deprecated', force: 'lapsed' }))[0]).toBe('DEC-0001: Title (Deprecated)');
  expect(cited(ours(1, { force: 'lapsed' }))[0]).toBe('DEC-0001: Title (Accepted, no longer in force)');
  expect(cited(ours(1, { clauses: [{ ...RULE, force: 'lapsed' }] }))[1]).toBe(' § Rule (no longer in force)');
});

const LATER = { id: 'change', title: 'Change', force: 'later', date: '2026-10-03' };

test("a digest's citation dates each force that it states, and names later amendments", () => {
  expect(cited(adr({ force: 'partly' }))).toEqual([
    'ADR-0008: Title (Accepted, partly in force as of 2026-09-09)',
    ' § Rule (in force as of 2026-09-09)',
  ]);
  expect(cited(adr({ clauses: [LATER] }))).toEqual([
    'ADR-0008: Title (Accepted; amended 2026-10-03)',
    ' § Change (after the baseline)',
  ]);
});

const SUPERSEDES = { supersedes: ['ADR-0008'] };

test.each([
  ['in force', [adr({ clauses: [RULE, LATER] }), ours(1, SUPERSEDES)]],
  ['partly in force', [adr({ status: 'superseded', force: 'partly' }), ours(1, SUPERSEDES)]],
  [
    'by a decision that has since been replaced',
    [adr(), ours(1, { ...SUPERSEDES, status: 'superseded', force: 'lapsed' }), ours(2, { supersedes: ['DEC-0001'] })],
  ],
])('an ADR that a team supersedes (%s) has lapsed, with every clause', (_, records) => {
  expect(cited(...records)).toEqual(['ADR-0008: Title (Superseded by DEC-0001)', ' § Rule']);
  const [record, successor] = catalogue(records);
  const entry = indexEntry(record);
  for (const each of [entry, ...entry.clauses]) {
    expect(each).toMatchObject({ force: 'lapsed', status: 'Superseded by DEC-0001' });
  }
  expect(successor.related.supersedes[0].force).toBe('lapsed');
});

test('an amended ADR says by what, on itself and on each clause that has not lapsed', () => {
  const clauses = [RULE, { ...RULE, force: 'lapsed' }, LATER];
  const records = [adr({ clauses }), ours(1, { amends: ['ADR-0008'] })];
  expect(cited(...records)[0]).toBe('ADR-0008: Title (Accepted; amended 2026-10-03 and by DEC-0001)');
  expect(indexEntry(catalogue(records)[0]).clauses.map(({ status }) => status)).toEqual([
    'In force as of 2026-09-09; amended 2026-10-03 and by DEC-0001',
    'No longer in force as of 2026-09-09',
    'After the baseline; amended by DEC-0001',
  ]);
});

test.each([
  { ...SUPERSEDES, status: 'proposed', force: 'not-adopted' },
  { amends: ['ADR-0008'], status: 'rejected', force: 'not-adopted' },
  { amends: ['ADR-0008'], status: 'deprecated', force: 'lapsed' },
])('%j leaves the ADR as it was', (fields) => {
  expect(cited(adr(), ours(1, fields))[0]).toBe('ADR-0008: Title (Accepted)');
});

test('any text stays the text of one link', () => {
  const pieces = fc.constantFrom(...'[]()\\`*_~<>&|$!#"a', '](x)', '&amp;', '<b>', 'a b', '😀');
  fc.assert(
    fc.property(fc.string({ unit: pieces, minLength: 1 }), (text) => {
      const [paragraph] = markdownToMdast(markdownLink(text, 'https://a.example/x)/#y')).children;
      expect(paragraph.children).toMatchObject([
        { type: 'link', url: 'https://a.example/x%29/#y', children: [{ type: 'text', value: text }] },
      ]);
    }),
    runs(1000),
  );
});
