// For tests of the built site as a whole.
import { expect } from '@playwright/test';
import { readdirSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';

/** Matches once the page's script has taken over. */
export const PICKER = '.verifier[data-ready] input[type=file]:not([webkitdirectory])';

export const filesUnder = (folder) =>
  readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name));

export const exampleFiles = (id) => filesUnder(resolve('dist/examples', id));

/** Every page that is more than an alias. */
export const pageAddresses = () => [
  ...[...readFileSync('dist/sitemap-0.xml', 'utf8').matchAll(/<loc>(.*?)</g)].map(([, url]) => new URL(url).pathname),
  '/404.html',
];

export const expectOutcome = (page, outcome) =>
  expect(page.locator('[data-outcome]')).toHaveAttribute('data-outcome', outcome);

export async function verifyFiles(page, url, files, outcome) {
  await page.goto(url);
  await page.locator(PICKER).first().setInputFiles(files);
  await expectOutcome(page, outcome);
}

/** The links to the pages that search offers first. */
export async function search(page, words) {
  await page.getByRole('button', { name: 'Search' }).click();
  const dialog = page.getByRole('dialog', { name: 'Search' });
  await dialog.getByRole('textbox').fill(words);
  await expect(dialog.locator('.pagefind-ui__message')).toContainText(/\d+ results? for/);
  return dialog.locator('.pagefind-ui__result-link');
}

/** Resolves when the service worker has stored the verifier and serves this page. */
export const storedForOffline = (page) =>
  expect.poll(() => page.evaluate(() => navigator.serviceWorker.controller?.state)).toBe('activated');

const POLYFILL_MARK = 'ReadableStreamDefaultController';

/** The chunks that hold the streams polyfill. */
export function polyfillAddresses() {
  const chunks = filesUnder('dist/_astro').filter((file) => readFileSync(file, 'utf8').includes(POLYFILL_MARK));
  expect(chunks).not.toEqual([]);
  return chunks.map((file) => file.slice('dist'.length));
}
