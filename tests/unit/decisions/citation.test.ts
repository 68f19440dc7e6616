import * as fc from 'fast-check';
import { markdownToMdast } from 'satteri';
import { expect, test } from 'vitest';
import { citation, markdownLink } from '../../../src/site/decisions/citation.ts';

const record = { id: 'ADR-0008', title: 'Title', status: 'accepted', force: 'in-force' };

test('a citation gives the force only where it differs', () => {
  expect(citation(record)).toBe('ADR-0008: Title (Accepted)');
  expect(citation({ ...record, status: 'superseded', force: 'lapsed' })).toBe('ADR-0008: Title (Superseded)');
  expect(citation({ ...record, force: 'lapsed' })).toBe('ADR-0008: Title (Accepted, no longer in force)');
  expect(citation(record, { title: 'Rule', force: 'in-force' })).toBe('ADR-0008: Title (Accepted) § Rule');
  expect(citation(record, { title: 'Rule', force: 'lapsed' })).toBe(
    'ADR-0008: Title (Accepted) § Rule (no longer in force)',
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
    { numRuns: 1000 },
  );
});
