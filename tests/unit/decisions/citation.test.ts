import * as fc from 'fast-check';
import { markdownToMdast } from 'satteri';
import { expect, test } from 'vitest';
import { citation, markdownLink } from '../../../src/site/decisions/citation.ts';
import { runs } from '../../support/runs.ts';

const record = { id: 'ADR-0008', title: 'Title', status: 'accepted', force: 'in-force', series: {} };

test('a citation gives the force only where it differs', () => {
  expect(citation(record)).toBe('ADR-0008: Title (Accepted)');
  expect(citation({ ...record, status: 'superseded', force: 'lapsed' })).toBe('ADR-0008: Title (Superseded)');
  expect(citation({ ...record, force: 'lapsed' })).toBe('ADR-0008: Title (Accepted, no longer in force)');
  expect(citation(record, { title: 'Rule', force: 'in-force' })).toBe('ADR-0008: Title (Accepted) § Rule');
  expect(citation(record, { title: 'Rule', force: 'lapsed' })).toBe(
    'ADR-0008: Title (Accepted) § Rule (no longer in force)',
  );
});

test("a digest's citation dates each force that it states, and names later amendments", () => {
  const digest = { ...record, series: { baseline: { date: '2026-09-09' } } };
  const later = { title: 'Change', force: 'later', date: '2026-10-03' };
  expect(citation({ ...digest, force: 'partly' }, { title: 'Rule', force: 'in-force' })).toBe(
    'ADR-0008: Title (Accepted, partly in force as of 2026-09-09) § Rule (in force as of 2026-09-09)',
  );
  expect(citation({ ...digest, clauses: [later] }, later)).toBe(
    'ADR-0008: Title (Accepted; amended 2026-10-03) § Change (after the baseline)',
  );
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
