import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { addPolicy } from '../../../src/site/build/policy.ts';
import { page, siteOf } from './folder.ts';

function withPolicy(html) {
  const home = siteOf({ 'index.html': html }).pages.get('/');
  addPolicy(home);
  return readFileSync(home.file, 'utf8');
}
const hashes = (body) => withPolicy(page(body)).match(/sha256-[^']+/g) ?? [];

test('an inline script is allowed by its hash, once', () => {
  // The hash is from `openssl sha256 -binary | base64`.
  const script = "<script>alert('Hello, world.');</script>";
  expect(hashes(script + script)).toEqual(['sha256-qznLcsROx4GACP2dm0UCKCzCG+HiZ1guq6ZZDob/Tng=']);
});

test('line endings are hashed as a browser reads them', () => {
  expect(hashes('<script>a\r\nb</script>')).toEqual(hashes('<script>a\nb</script>'));
});

test('data, files and the text of an example get no hash', () => {
  const body = '<script type="application/json">{}</script><script src="a.js"></script>&lt;script>a&lt;/script>';
  expect(hashes(body)).toEqual([]);
});

test.each(['<script>a</script><meta charset="utf-8">', '<title>No charset</title>'])(
  'a head of %s, where the policy could not come first, is an error',
  (head) => {
    expect(() => withPolicy(`<html><head>${head}</head></html>`)).toThrow('/ must begin its <head> with');
  },
);
