import { expect, test } from 'vitest';
import { describeDecision, findDecisions, onSite } from '../../../src/lib/report/decisions.ts';

const found = (text) => findDecisions(text).map(({ start, end, address }) => [text.slice(start, end), address]);

test.each([
  ['ADR-0017', '/adr/0017/'],
  ['adr-17', '/adr/0017/'],
  ['ADR 17', '/adr/0017/'],
  ['ADR\u00a0#17', '/adr/0017/'],
  ['ADR\u20110017', '/adr/0017/'],
  ['ADR17', '/adr/0017/'],
  ['AO-ADR-7', '/adr/0007/'],
  ['DEC-4', '/decisions/0004/'],
  ['Dec 0004', '/decisions/0004/'],
  ['DEC-0004#Store-verdicts', '/decisions/0004/#store-verdicts'],
  ['ADR-17#amendment-2026-09-09', '/adr/0017/#amendment-2026-09-09'],
])('%s is found in prose', (typed, address) => {
  for (const text of [typed, `See ${typed}.`, `(\`${typed}\`'s rule)`, `😀 _${typed}_`, `参见${typed}的`]) {
    expect(found(text), text).toEqual([[typed, address]]);
  }
});

test('several are found in order', () => {
  expect(findDecisions('ADR-4/ADR-11,\nDEC-2').map(({ id }) => id)).toEqual(['ADR-0004', 'ADR-0011', 'DEC-0002']);
});

test.each([
  ...['Dec 4', 'DEC 4', 'Dec-04', '01-DEC-2026', '1 DEC-26', 'DEC-2026', 'dec-4-2026', 'dec2', 'codec-2', 'ADR\n17'],
  ...['docs/adr-17', 'ADR-0017-postgres.md', 'https://a.example/ADR-17', 'TEAM-ADR-17', 'ADR-12345', 'ADR-0', 'ADR-1b'],
])('%j names no decision', (text) => expect(found(text)).toEqual([]));

test.each([
  ['https://acme.example/docs/', 'https://acme.example/docs/adr/0017/#a'],
  ['https://acme.example', 'https://acme.example/adr/0017/#a'],
  ['/', '/adr/0017/#a'],
])('on the site %s the address is %s', (site, url) => {
  expect(onSite(site, findDecisions('ADR 17#a')[0].address)).toBe(url);
});

test('a look-up tells a record, a clause and the two mistakes apart', () => {
  const clauses = [{ id: 'a', title: 'A', force: 'lapsed', status: 'Ended' }];
  const index = [{ id: 'ADR-0017', title: 'Loop', force: 'in-force', status: 'In force', clauses }];
  const results = findDecisions('ADR-17 ADR-17#a ADR-17#constructor ADR-99#a').map((each) =>
    describeDecision(index, each),
  );
  expect(results).toMatchObject([
    { title: 'Loop', isInForce: true },
    { title: 'Loop: A', status: 'Ended', isInForce: false },
    { status: 'It has no such clause', isInForce: false },
    undefined,
  ]);
});
