import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { addressOfFileLink } from '../../../src/site/build/markdown-plugins.ts';
import { brokenLinks, checkLinks } from '../../../src/site/build/links.ts';
import { alias, page, siteOf } from './folder.ts';

const siteWith = (html) =>
  siteOf({
    'guide/index.html': page(`<h2 id="own">Own</h2>${html}`),
    'index.html': page(''),
    'adr/0017/index.html': page('<h3 id="clause">A</h3><h3 id="café">B</h3><p id="json.syntax">C</p>'),
    'adr/17/index.html': alias('/adr/0017/'),
    'verify/index.html': page('<h1 id="_top">Verify</h1>'),
    'examples/pass.json': '{}',
    'conformance/vectors/a.b-1.json': '{}',
    'a b.png': '',
  });

test.each([
  '/repo',
  '/repo/',
  '/repo/adr/0017',
  '/repo/adr/0017/index.html',
  '/repo/adr/0017/?from=chat#clause',
  '/repo/adr/0017/#caf%C3%A9',
  '/repo/adr/0017/#json.syntax',
  '/repo/adr/17#clause',
  '../adr/0017/#clause',
  '#own',
  '/repo/a%20b.png',
  '/repo/verify/#_top',
  '/repo/verify/#example=pass',
  '/repo/verify/#vector=a.b-1',
  '/repo/verify/#verdict=abc',
  'https://acme.example/repo/adr/0017/#clause',
  'https://acme.example/another-repo/',
  'https://other.example/repo/missing/',
  'mailto:a@acme.example',
])('a link to %s resolves', (target) => {
  expect(brokenLinks(siteWith(`<a href="${target}">link</a>`))).toEqual([]);
});

test.each([
  ['/repo/adr/0099/', 'there is no such page or file'],
  ['/repo/ADR/0017/', 'there is no such page or file'],
  ['/repo/100%/', 'there is no such page or file'],
  ['adr/0017/', 'there is no such page or file'],
  ['https://acme.example/repo/missing/', 'there is no such page or file'],
  [
    '0099-gone.md',
    "no page has that file. Give the file's present name, or the page's address, such as /decisions/0001/",
  ],
  ['/adr/0017/', 'it lacks the base path /repo/'],
  ['/repository/', 'it lacks the base path /repo/'],
  ['/repo/adr/0017/#gone', '/adr/0017/ has no such anchor'],
  ['/repo/adr/17/#gone', '/adr/17/ has no such anchor'],
  ['/repo/adr/0017/#example=pass', '/adr/0017/ has no such anchor'],
  ['#gone', '/guide/ has no such anchor'],
  ['/repo/verify/#gone', '/verify/ has no such anchor'],
  ['/repo/verify/#example=gone', 'there is no example "gone"'],
  ['/repo/verify/#verdict=abc&vector=pass', 'there is no vector "pass"'],
  ['https://', 'it is not a URL'],
])('a link to %s is broken', (target, fault) => {
  expect(brokenLinks(siteWith(`<a href="${target}">link</a>`))).toEqual([`${target}: ${fault} (on /guide/)`]);
});

test.each([
  '<img src="TARGET">',
  '<img srcset="/repo/a%20b.png 1x, TARGET 2x">',
  '<script src="TARGET"></script>',
  '<link rel="stylesheet" href="TARGET">',
  '<svg><image xlink:href="TARGET"></image></svg>',
  '<astro-island component-url="TARGET"></astro-island>',
])('%s must name a file of this site', (html) => {
  const broken = (target) => brokenLinks(siteWith(html.replace('TARGET', target)));
  expect(broken('/repo/a%20b.png')).toEqual([]);
  expect(broken('/repo/gone')).toEqual([expect.stringContaining('no such page or file')]);
  expect(broken('//other.example/a')).toEqual([expect.stringContaining('nothing from another origin')]);
});

test('a link that is broken on every page is reported once', () => {
  const site = siteOf(Object.fromEntries([...'abcde'].map((name) => [`${name}/index.html`, page('<a href="../x/">')])));
  expect(() => checkLinks(site)).toThrow(
    new Error('These links are broken:\n  ../x/: there is no such page or file (on /a/, /b/, /c/ and 2 more)'),
  );
});

test.each([
  ['0002-two words.md', '/decisions/0002/'],
  ['./0002-two%20words.md#rule', '/decisions/0002/#rule'],
  ['../adr/0017-loop.md', '/adr/0017/'],
  ['../guides/index.mdx', '/guides/'],
  ['../index.mdx', '/'],
  ['0002-renamed.md', undefined],
  ['#rule', undefined],
  ['https://acme.example/0001.md', undefined],
])('a link to the file %s leads to %s', (target, address) => {
  const files = [
    'decisions/0001.md',
    'decisions/0002-two words.md',
    'adr/0017-loop.md',
    'guides/index.mdx',
    'index.mdx',
  ];
  const docs = pathToFileURL(`${siteOf(Object.fromEntries(files.map((file) => [file, '']))).folder}/`);
  expect(addressOfFileLink(target, new URL(files[0], docs), docs)).toBe(address);
});
