import { expect, test } from 'vitest';
import { withRecordIds } from '../../../src/site/search/terms.ts';

test.each([
  ['ADR-017', 'ADR-0017'],
  ['ADR-001', 'ADR-0001'],
  ['adr 3', 'ADR-0003'],
  ['ADR10', 'ADR-0010'],
  ['ADR #3', 'ADR-0003'],
  ['ADR–3', 'ADR-0003'],
  ['AO-ADR-7', 'ADR-0007'],
  ['dec-2 subject', 'DEC-0002 subject'],
  [' 17 ', '0017'],
  ['017', '0017'],
])('%j is searched for as %s', (query, term) => expect(withRecordIds(query)).toBe(term));

test.each(['ADR', 'ADR-00', 'ADR-12345', '256', 'exit 2', 'codec 2'])('%j is left as it is', (query) =>
  expect(withRecordIds(query)).toBe(query),
);
