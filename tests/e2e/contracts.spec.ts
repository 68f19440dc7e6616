import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { expect, test } from '@playwright/test';
import Ajv from 'ajv/dist/2020.js';
import addFormats from 'ajv-formats';
import { CAUSES } from '../../src/lib/rules/causes.ts';
import { RULE_IDS, ruleAddress } from '../../src/lib/rules/table.ts';
import { assetsOf } from '../../src/site/offline/assets.ts';
import { readingOptions } from '../support/browser.ts';
import { builtPage, filesUnder } from '../support/site.ts';

test.use(readingOptions);

const addressOf = (slug) => `/contracts/${slug}/`;
const withSchema = ['verdict', 'subject-manifest', 'rpi-report', 'receipts'].map(addressOf);
const formats = [...withSchema, ...['intent', 'canonical-json', 'scope-patterns', 'evidence-store'].map(addressOf)];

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
  const links = builtPage('/reference/rules/').querySelectorAll('main table a');
  const addresses = [...links].map((link) => link.getAttribute('href'));
  const causes = Object.keys(CAUSES).map((cause) => `/contracts/subject/#cause.${cause}`);
  expect(addresses).toEqual([...RULE_IDS.map(ruleAddress), ...causes]);
  for (const [path, anchors] of Map.groupBy(addresses, (address) => address.split('#')[0])) {
    await page.goto(path);
    const ids = anchors.map((address) => address.split('#')[1]);
    const landings = await page.evaluate(
      (ids) =>
        ids.map((id) => {
          location.replace(`#${id}`);
          const heading = document.querySelector('h3:target');
          const { top, bottom } = heading.getBoundingClientRect();
          return { text: heading.textContent.trim(), inView: top >= 0 && bottom <= innerHeight };
        }),
      ids,
    );
    expect(landings).toEqual(ids.map((id) => ({ text: id.replace('cause.', ''), inView: true })));
  }
});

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
  test(`the schema linked from ${address} accepts that page's example, and no extra field`, async ({ request }) => {
    const document = builtPage(address);
    const link = document.querySelector('main a[download][href^="/schemas/"]').getAttribute('href');
    const schema = await (await request.get(link)).json();
    expect(new URL(schema.$id).pathname).toBe(link);
    const validate = addFormats(new Ajv({ allowUnionTypes: true })).compile(schema);
    const lines = document.querySelector('.contract-example').querySelectorAll('.code');
    const example = JSON.parse([...lines].map((line) => line.textContent).join('\n'));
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

test('a contract can load no script of the verifier', () => {
  const files = new Map(filesUnder('dist/_astro').map((file) => [file.slice('dist'.length), file]));
  files.set('/contracts/verdict/', 'dist/contracts/verdict/index.html');
  const scripts = assetsOf({ files }, '/contracts/verdict/').filter((address) => address.endsWith('.js'));
  expect(scripts.length).toBeGreaterThan(0);
  expect(
    scripts.filter((address) => /artifact_digest|data-outcome/.test(readFileSync(`dist${address}`, 'utf8'))),
  ).toEqual([]);
  expect(builtPage('/contracts/verdict/').querySelector('astro-island')).toBeNull();
});
