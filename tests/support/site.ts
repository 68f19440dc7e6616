// For tests of the built site as a whole.
import { expect } from '@playwright/test';
import { parseHTML } from 'linkedom';
import { readdirSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';

/** Matches once the page's script has taken over. */
export const PICKER = '.verifier[data-ready] input[type=file]:not([webkitdirectory])';

export const filesUnder = (folder) =>
  readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name));

export const exampleFiles = (id) => filesUnder(resolve('dist/examples', id));

/** A page as it was built, for what can be seen without a browser. */
export const builtPage = (address) => parseHTML(readFileSync(join('dist', address, 'index.html'), 'utf8')).document;

export async function openGraph(request, address) {
  const { document } = parseHTML(await (await request.get(address)).text());
  const tags = [...document.querySelectorAll('meta[property]')];
  return Object.fromEntries(tags.map((tag) => [tag.getAttribute('property'), tag.getAttribute('content')]));
}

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
  const dialog = page.getByRole('dialog', { name: 'Search' });
  if (!(await dialog.isVisible())) await page.getByRole('button', { name: 'Search' }).click();
  await dialog.getByRole('textbox').fill(words);
  await expect(dialog.locator('.pagefind-ui__message')).toHaveText(
    new RegExp(`\\d+ results? for ${RegExp.escape(words)}$`),
  );
  return dialog.locator('.pagefind-ui__result-link');
}

/** For any browser to evaluate. One worker stores the verifier, one adds the slash to its address, and five serve the pages that it links to. */
export const IS_STORED = `navigator.serviceWorker.getRegistrations().then((all) =>
  all.filter(({ active }) => active?.state === 'activated').length === 7 &&
  Boolean(navigator.serviceWorker.controller?.scriptURL.endsWith('/service-worker.js')))`;

/** Resolves when the service worker has stored the verifier and serves this page. */
export const storedForOffline = (page) => expect.poll(() => page.evaluate(IS_STORED), { intervals: [100] }).toBe(true);

const POLYFILL_MARK = 'ReadableStreamDefaultController';

/** The chunks that hold the streams polyfill. */
export function polyfillAddresses() {
  const chunks = filesUnder('dist/_astro').filter((file) => readFileSync(file, 'utf8').includes(POLYFILL_MARK));
  expect(chunks).not.toEqual([]);
  return chunks.map((file) => file.slice('dist'.length));
}
