import { AxeBuilder } from '@axe-core/playwright';
import { expect, test } from '@playwright/test';
import { search } from '../support/site.ts';

/** One page of each kind. */
const PAGES = [
  '/',
  '/404.html',
  '/architecture/',
  '/adr/',
  '/adr/0014/',
  '/contracts/verdict/',
  '/guides/host-it/',
  '/guides/tutorial/',
  '/reference/cli/',
  '/reference/performance/',
  '/reference/rules/',
  '/reference/conformance/',
  '/reference/privacy/',
  '/verify/',
];
const EXAMPLES = ['chain', 'history', 'drifted', 'edited', 'crlf'];

async function violations(page) {
  const { violations } = await new AxeBuilder({ page }).analyze();
  return violations.flatMap(({ id, nodes }) => nodes.map(({ target }) => `${id}: ${target}`));
}

// Each theme at another width covers both themes and both layouts in two runs.
for (const [colorScheme, width] of [
  ['light', 1280],
  ['dark', 360],
]) {
  test.describe(`${colorScheme}, ${width} px`, () => {
    test.use({ colorScheme, viewport: { width, height: 800 }, reducedMotion: 'reduce' });

    async function expectAccessible(page) {
      await expect(page.locator('html')).toHaveAttribute('data-theme', colorScheme);
      expect(await violations(page)).toEqual([]);
      expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(width);
    }

    for (const address of PAGES) {
      test(address, async ({ page }) => {
        expect((await page.goto(address)).status()).toBe(200);
        await expectAccessible(page);
      });
    }

    for (const example of EXAMPLES) {
      test(`the result of the example ${example}`, async ({ page }) => {
        await page.goto(`/verify/#example=${example}`);
        await page.locator('[data-outcome]').waitFor();
        await page.locator('main details').evaluateAll((all) => all.forEach((details) => (details.open = true)));
        await expectAccessible(page);
      });
    }

    test('search results', async ({ page }) => {
      await page.goto('/404.html');
      await expect((await search(page, 'verdict')).first()).toBeVisible();
      await expectAccessible(page);
    });
  });
}
