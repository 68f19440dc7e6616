import { expect, test } from 'vitest';
import { assetsOf } from '../../../src/site/offline/assets.ts';
import { page, siteOf } from './folder.ts';

test("the verifier's assets include its worker and lazy chunks, and no other page's", () => {
  const site = siteOf({
    'verify/index.html': page('<script src="/repo/_astro/page.a1.js"></script>'),
    'adr/index.html': page('<script src="/repo/_astro/filter.b2.js"></script>'),
    '_astro/page.a1.js': 'new URL("/repo/_astro/worker.c3.js")',
    '_astro/worker.c3.js': 'import("./lazy.d4.js")',
    '_astro/lazy.d4.js': 'import "./worker.c3.js"',
    '_astro/filter.b2.js': '',
  });
  expect(assetsOf(site, '/verify/')).toEqual(['/_astro/page.a1.js', '/_astro/worker.c3.js', '/_astro/lazy.d4.js']);
});
