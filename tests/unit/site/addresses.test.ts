import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { addAddresses, checkAddresses, unlistedAddresses } from '../../../src/site/build/addresses.ts';
import { alias, page, siteOf } from './folder.ts';

function siteListing(text) {
  const site = siteOf({
    'list.txt': text,
    '404.html': page(''),
    'adr/0017/index.html': page('<h3 id="clause">A</h3><svg><g id="node1"></g></svg><input id="filter">'),
    'adr/17/index.html': alias('/adr/0017/'),
    'adr/index.json': '{}',
    'schemas/verdict.v2.schema.json': '{}',
    '_astro/page.1234.js': '',
  });
  return [site, join(site.folder, 'list.txt')];
}

test('pages, aliases, anchors, schemas and indexes are offered, and nothing else', () => {
  expect(unlistedAddresses(...siteListing(''))).toEqual([
    '/adr/0017/',
    '/adr/0017/#clause',
    '/adr/17/',
    '/adr/index.json',
    '/schemas/verdict.v2.schema.json',
  ]);
});

test('a list saved with a byte order mark and CRLF is read', () => {
  const listed = siteListing('\ufeff# A comment\r\n/adr/0017/#clause\r\n\r\n/adr/17/#clause\r\n');
  expect(() => checkAddresses(...listed)).not.toThrow();
  expect(unlistedAddresses(...listed)).not.toContain('/adr/0017/#clause');
});

test.each(['/adr/0018/', '/adr/18/', '/adr/0017/#reworded', '/adr/0018/#clause', '/schemas/gone.schema.json'])(
  'losing %s is an error that says what to do',
  (entry) => {
    expect(() => checkAddresses(...siteListing(`/adr/0017/\n${entry}\n`))).toThrow(
      `would break:\n  ${entry}\nPut each one back.`,
    );
  },
);

test('adding keeps every old entry, in order, and leaves nothing unlisted', () => {
  const [site, list] = siteListing('/gone/\n/adr/17/\n');
  addAddresses(list, unlistedAddresses(site, list));
  expect(readFileSync(list, 'utf8')).toContain('/adr/0017/#clause\n/adr/17/\n/adr/index.json\n/gone/\n');
  expect(unlistedAddresses(site, list)).toEqual([]);
});
