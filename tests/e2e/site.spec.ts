import { expect, test } from '@playwright/test';
import { verdictSchema } from '../../src/lib/contracts/verdict-schema.ts';
import { RULE_IDS, ruleAddress } from '../../src/lib/rules/table.ts';
import { hasAnchor, readSite } from '../../src/site/build/built-site.ts';
import { pageAddresses, search } from '../support/site.ts';

for (const [words, address] of [
  ['validator_context_id', '/contracts/verdict/'],
  ['declared_roots', '/contracts/subject-manifest/'],
  ['subject.executable', '/contracts/subject/'],
  ['chain.expected', '/contracts/chain/'],
  ['ADR-0017', '/adr/0017/'],
  ['ADR 17', '/adr/0017/'],
]) {
  test(`a search for ${words} leads to ${address}`, async ({ page }) => {
    await page.goto('/');
    const links = await search(page, words);
    const firstPages = async () => {
      const paths = await links.evaluateAll((links) => links.map((link) => link.pathname));
      return [...new Set(paths)].slice(0, 3);
    };
    await expect.poll(firstPages).toContain(address);
  });
}

test('every rule has the anchor that findings link to', () => {
  const site = readSite('dist', new URL('http://localhost:4321/'));
  expect(RULE_IDS.map(ruleAddress).filter((address) => !hasAnchor(site, ...address.split('#')))).toEqual([]);
});

test('llms.txt lists every reading page as Markdown, and each record with its status', async ({ request }) => {
  const index = await (await request.get('/llms.txt')).text();
  const listed = [...index.matchAll(/\]\((http[^)]+)\)/g)].map(([, url]) => new URL(url).pathname);
  const pages = pageAddresses().filter((address) => !['/verify/', '/404.html'].includes(address));
  expect(listed).toEqual(expect.arrayContaining(pages.map((address) => `${address}index.md`)));
  expect(listed).toEqual(expect.arrayContaining(['/schemas/verdict.v2.schema.json', '/adr/index.json']));
  expect(index).toMatch(/^- \[ADR-0014: .*\(Superseded\)\]/m);
  expect(await (await request.get('/adr/0014/index.md')).text()).toMatch(/Upstream status\s+Superseded/);
});

test('the full text has the generated fields and rules, and no markup', async ({ request }) => {
  const text = await (await request.get('/llms-full.txt')).text();
  const verdictPage = await (await request.get('/contracts/verdict/index.md')).text();
  expect(text.includes(verdictPage)).toBe(true);
  expect(Object.keys(verdictSchema.shape).filter((field) => !verdictPage.includes(`\`${field}\``))).toEqual([]);
  expect(RULE_IDS.filter((id) => !text.includes(id))).toEqual([]);
  expect(text.match(/<(div|span|svg|script)\b|^import .*\.astro/gm)).toBeNull();
});

test('the 404 page leads back to the three uses', async ({ page }) => {
  await page.goto('/404.html');
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('Page not found');
  for (const address of ['/verify/', '/contracts/', '/adr/']) {
    await expect(page.locator(`main a[href="${address}"]`)).toBeVisible();
  }
});
