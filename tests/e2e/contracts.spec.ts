import { execFileSync } from 'node:child_process';
import AxeBuilder from '@axe-core/playwright';
import { expect, test } from '@playwright/test';
import Ajv from 'ajv/dist/2020.js';
import addFormats from 'ajv-formats';
import { CAUSES } from '../../src/lib/rules/causes.ts';
import { RULE_IDS, ruleAddress } from '../../src/lib/rules/table.ts';

const addressOf = (slug) => `/contracts/${slug}/`;
const withSchema = ['verdict', 'subject-manifest', 'rpi-report', 'receipts'].map(addressOf);
const formats = [...withSchema, ...['intent', 'canonical-json', 'scope-patterns', 'evidence-store'].map(addressOf)];
const everyPage = [
  '/contracts/',
  ...formats,
  ...['deprecated', 'inputs', 'chain', 'subject'].map(addressOf),
  '/guides/what-verification-proves/',
  '/reference/rules/',
  '/reference/report/',
];

test('a reader goes from the home page to a field, and on to its PASS rule', async ({ page }) => {
  await page.goto('/');
  await page.getByRole('main').getByRole('link', { name: 'Read the contracts', exact: true }).click();
  await page.getByRole('table').getByRole('link', { name: 'verdict.v2', exact: true }).click();
  await page.getByRole('table').getByRole('link', { name: 'criteria[].result' }).click();
  await expect(page).toHaveURL('/contracts/verdict/#field.criteria.result');
  const row = page.locator('tr:has(:target)');
  await expect(row).toContainText(/PASS, FAIL or NOT_PROVEN.*In a PASS/s);
  await row.getByRole('link', { name: 'PASS', exact: true }).click();
  await expect(page.getByRole('heading', { name: 'verdict.pass.criteria' })).toBeInViewport();
});

test('the index leads to every rule and cause, at the address that findings link to', async ({ page }) => {
  test.slow();
  await page.goto('/reference/rules/');
  const links = page.getByRole('table').getByRole('link');
  const addresses = await links.evaluateAll((all) => all.map((link) => link.getAttribute('href')));
  const causes = Object.keys(CAUSES).map((cause) => `/contracts/subject/#cause.${cause}`);
  expect(addresses).toEqual([...RULE_IDS.map(ruleAddress), ...causes]);
  for (const address of addresses.sort()) {
    await page.goto(address);
    await expect(page.locator('h3:target')).toHaveText(address.replace(/.*#(cause\.)?/, ''));
    await expect(page.locator('h3:target')).toBeInViewport();
  }
});

for (const [query, address] of [
  ['verdict.pass.not-checked', '/contracts/verdict/#verdict.pass.not-checked'],
  ['json.duplicate-key', '/contracts/canonical-json/#json.duplicate-key'],
  ['chain.intent', '/contracts/chain/#chain.intent'],
  ['subject.extra', '/contracts/subject/#subject.extra'],
  ['manifest.order', '/contracts/subject-manifest/#manifest.order'],
  ['lfs-pointer', '/contracts/subject/#cause.lfs-pointer'],
  ['freshness_attestation', '/contracts/verdict/#field.freshness_attestation'],
  ['attester_identity', '/contracts/verdict/#field.freshness_attestation.attester_identity'],
  ['base_manifest_digest', '/contracts/subject-manifest/#field.base_manifest_digest'],
  ['verdict_ref', '/contracts/rpi-report/#field.verdict_ref'],
  ['matches_subject', '/reference/report/#field.verdicts.matches_subject'],
]) {
  test(`the first search result for ${query} lands on its definition`, async ({ page }) => {
    await page.goto('/contracts/');
    await page.getByRole('button', { name: 'Search' }).click();
    await page.getByRole('dialog').getByPlaceholder('Search').fill(query);
    await page.locator('.pagefind-ui__result').first().locator(`a[href="${address}"]`).click({ timeout: 20_000 });
    await expect(page.locator('h3:target')).toBeInViewport();
  });
}

for (const address of formats) {
  test(`the commands on ${address}, copied and run, print what the page shows`, async ({ page }) => {
    await page.goto(address);
    const blocks = await page.locator('.contract-worked').all();
    expect(blocks.length).toBeGreaterThan(0);
    for (const block of blocks) {
      // Parallel tests may share one clipboard, so the page's write is caught instead.
      await page.evaluate(() => (navigator.clipboard.writeText = async (text) => void (window.copied = text)));
      await block.getByRole('button').first().click();
      const shown = async (index) =>
        (await block.locator('pre').nth(index).locator('.code').allTextContents()).map((line) => line.trimEnd());
      const commands = await page.evaluate(() => window.copied);
      expect(commands.split('\n')).toEqual(await shown(0));
      const printed = execFileSync('sh', ['-e'], { input: `${commands}\n`, encoding: 'utf8' });
      expect(printed).toMatch(/[0-9a-f]{64}/);
      expect(printed.trimEnd().split('\n')).toEqual(await shown(1));
    }
  });
}

for (const address of withSchema) {
  test(`the schema linked from ${address} accepts that page's example, and no extra field`, async ({ page }) => {
    await page.goto(address);
    const link = await page.locator('main a[href^="/schemas/"]').getAttribute('href');
    const schema = await (await page.request.get(link)).json();
    expect(new URL(schema.$id).pathname).toBe(link);
    const validate = addFormats(new Ajv({ allowUnionTypes: true })).compile(schema);
    const example = JSON.parse(
      (await page.locator('.contract-example').first().locator('.code').allTextContents()).join('\n'),
    );
    expect([validate(example), validate({ ...example, note: '' })]).toEqual([true, false]);
  });
}

test('an example opens in the verifier, whose finding links back to its rule', async ({ page }) => {
  await page.goto('/contracts/subject/');
  await page.getByRole('link', { name: 'Open in the verifier' }).click();
  await expect(page.locator('[data-outcome]')).toHaveAttribute('data-outcome', 'inconsistent');
  await expect(page.locator(`a[href="${ruleAddress('subject.extra')}"]`).first()).toBeAttached();
});

test('the files of an example can be downloaded', async ({ page }) => {
  await page.goto('/contracts/verdict/');
  const download = page.waitForEvent('download');
  await page.getByRole('link', { name: 'intent.md' }).click();
  const sum = execFileSync('sha256sum', [await (await download).path()], { encoding: 'utf8' });
  await expect(page.locator('.contract-example')).toContainText(`"acceptance_digest": "${sum.slice(0, 64)}"`);
});

test('a contract loads no script of the verifier', async ({ page }) => {
  const scripts = [];
  page.on('response', (response) => response.request().resourceType() === 'script' && scripts.push(response.text()));
  await page.goto('/contracts/verdict/', { waitUntil: 'networkidle' });
  expect(scripts.length).toBeGreaterThan(0);
  expect((await Promise.all(scripts)).filter((text) => /artifact_digest|data-outcome/.test(text))).toEqual([]);
  await expect(page.locator('astro-island')).toHaveCount(0);
});

for (const colorScheme of ['light', 'dark'] as const) {
  test.describe(`on a phone, ${colorScheme}`, () => {
    test.use({ colorScheme, viewport: { width: 360, height: 740 } });

    for (const address of everyPage) {
      test(`${address} is accessible and fits the screen`, async ({ page }) => {
        await page.goto(address);
        const tooWide = await page
          .locator('html, table, pre')
          .evaluateAll((all) => all.filter((one) => one.scrollWidth > one.clientWidth).map((one) => one.innerText));
        expect(tooWide.map((text) => text.slice(0, 80))).toEqual([]);
        expect((await new AxeBuilder({ page }).analyze()).violations).toEqual([]);
      });
    }
  });
}
