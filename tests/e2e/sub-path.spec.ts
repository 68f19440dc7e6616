import { expect, test } from '@playwright/test';
import { execFile } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { host } from '../support/host.ts';
import { exampleFiles, expectOutcome, filesUnder, search, storedForOffline, verifyFiles } from '../support/site.ts';

const SITE_URL = 'https://acme.example';
const BASE_PATH = '/docs/repo';

// One worker runs them all, so the site is built once.
test.describe.configure({ mode: 'default' });
test.use({ serviceWorkers: 'allow' });

let folder;
test.beforeAll(async () => {
  test.setTimeout(600_000);
  // Inside the project, because Astro moves files there by renaming them.
  mkdirSync('.cache', { recursive: true });
  folder = mkdtempSync('.cache/sub-path-');
  const env = { PATH: process.env.PATH, ASTRO_TELEMETRY_DISABLED: '1', SITE_URL, BASE_PATH };
  await promisify(execFile)('node_modules/.bin/astro', ['build', '--outDir', join(folder, BASE_PATH)], { env });
});
test.afterAll(() => rmSync(folder, { recursive: true }));

const outsideBase = (site) => site.requests.map(({ url }) => url).filter((url) => !url.startsWith(`${BASE_PATH}/`));

test('search leads to a page, and its Markdown links stay under the base path', async ({ page }) => {
  using site = await host(folder);
  await page.goto(`${site.origin}${BASE_PATH}/`);
  await (await search(page, 'ADR-0004')).first().click();
  await expect(page).toHaveURL(`${site.origin}${BASE_PATH}/adr/0004/`);
  await page.getByRole('main').getByRole('link', { name: 'ADR-0013', exact: true }).click();
  await expect(page).toHaveURL(`${site.origin}${BASE_PATH}/adr/0013/`);
  expect(outsideBase(site)).toEqual([]);
});

test('an alias keeps the fragment', async ({ page }) => {
  using site = await host(folder);
  await page.goto(`${site.origin}${BASE_PATH}/adr/ADR-0018#fold-scope`);
  await expect(page).toHaveURL(`${site.origin}${BASE_PATH}/adr/0018/#fold-scope`);
  await expect(page.locator(':target')).toHaveText('Fold scope into plan');
});

test('the verifier links to its rules, and works offline', async ({ page }) => {
  using site = await host(folder);
  const verifier = `${site.origin}${BASE_PATH}/verify/`;
  await page.goto(`${verifier}#example=drifted`);
  await expectOutcome(page, 'inconsistent');
  const paths = await page.locator('main a[href]').evaluateAll((links) => links.map((link) => link.href));
  expect(paths).toContain(`${site.origin}${BASE_PATH}/contracts/subject/#subject.extra`);
  expect(paths.filter((url) => url.startsWith(site.origin) && !url.includes(BASE_PATH))).toEqual([]);
  await storedForOffline(page);
  expect(outsideBase(site)).toEqual([]);

  site[Symbol.dispose]();
  await page.goto('about:blank');
  await verifyFiles(page, verifier, exampleFiles('chain'), 'consistent');
});

test('llms.txt, the Markdown pages, the sitemap and the JSON files name addresses that exist', () => {
  const urls = filesUnder(folder)
    .filter((file) => /\.(txt|md|xml|json)$/.test(file))
    .flatMap((file) => readFileSync(file, 'utf8').match(/https:\/\/acme\.example\/[\w./-]*[\w/]/g) ?? []);
  expect(urls).toContain(`${SITE_URL}${BASE_PATH}/llms-full.txt`);
  expect([...new Set(urls)].filter((url) => !existsSync(join(folder, new URL(url).pathname)))).toEqual([]);
});
