import { expect, test } from '@playwright/test';
import { expectAccessibleInBothLayouts, expectAccessibleOnPhone, tooWide } from '../support/accessibility.ts';
import { readingOptions } from '../support/browser.ts';
import { pageAddresses, search } from '../support/site.ts';

/** One page of each kind. */
const IN_BOTH_LAYOUTS = [
  '/',
  '/404.html',
  '/architecture/',
  '/adr/',
  '/adr/0014/',
  '/contracts/verdict/',
  '/guides/',
  '/guides/host-it/',
  '/guides/tutorial/',
  '/reference/cli/',
  '/reference/performance/',
  '/reference/rules/',
  '/reference/conformance/',
  '/reference/privacy/',
  '/verify/',
];
/** Pages with diagrams and generated tables, where nothing may scroll sideways. */
const MUST_FIT = /^\/($|architecture\/|contracts\/|guides\/what-verification-proves|reference\/(rules|report)\/)/;
const ON_A_PHONE = [
  '/errors/',
  '/errors/tests/',
  '/adr/',
  '/adr/0016/#no-such-clause',
  '/decisions/0001/',
  '/guides/link-an-adr/',
  '/guides/host-it/',
];

test.use({ ...readingOptions, viewport: { width: 360, height: 800 } });

for (const address of new Set([
  ...IN_BOTH_LAYOUTS,
  ...ON_A_PHONE,
  ...pageAddresses().filter((one) => MUST_FIT.test(one)),
])) {
  test(address, async ({ page }) => {
    expect((await page.goto(address)).status()).toBe(200);
    if (MUST_FIT.test(address)) expect(await tooWide(page)).toEqual([]);
    await (IN_BOTH_LAYOUTS.includes(address) ? expectAccessibleInBothLayouts : expectAccessibleOnPhone)(page);
  });
}

for (const example of ['warning', 'chain', 'history', 'drifted', 'edited', 'crlf']) {
  test(`the result of the example ${example}`, async ({ page }) => {
    await page.goto(`/verify/#example=${example}`);
    await page.locator('[data-outcome]').waitFor();
    await page.locator('main details').evaluateAll((all) => all.forEach((details) => (details.open = true)));
    await expectAccessibleInBothLayouts(page);
  });
}

test('search results', async ({ page }) => {
  await page.goto('/404.html');
  await expect((await search(page, 'verdict')).first()).toBeVisible();
  await expect(page.locator('.pagefind-ui__loading')).toHaveCount(0);
  await expectAccessibleInBothLayouts(page);
});
