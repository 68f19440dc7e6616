import { expect, test } from '@playwright/test';
import { spawn, spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { stripVTControlCharacters } from 'node:util';
import { expectOutcome, filesUnder, verifyFiles } from '../support/site.ts';

// One worker runs them all, so the server of `npm start` starts once.
test.describe.configure({ mode: 'default' });

let server;
let origin;
test.beforeAll(async () => {
  const args = ['scripts/preview.mjs', '--port', '0', '--host', '127.0.0.1'];
  server = spawn(process.execPath, args, { stdio: ['ignore', 'pipe', 'inherit'] });
  for await (const line of createInterface(server.stdout)) {
    origin = /http:\/\/127\.0\.0\.1:\d+/.exec(stripVTControlCharacters(line))?.[0];
    if (origin) break;
  }
  expect(origin).toBeDefined();
});
test.afterAll(() => server.kill());

test('every download has its exact bytes', async () => {
  const files = [...filesUnder('dist/examples'), ...filesUnder('dist/schemas'), 'dist/conformance/suite.json'];
  expect(files).toContain('dist/examples/chain/slug.tar.gz');
  for (const file of files) {
    const response = await fetch(origin + file.slice('dist'.length));
    expect(Buffer.from(await response.arrayBuffer()).equals(readFileSync(file)), file).toBe(true);
  }
});

test('the files that a contract offers, saved by a browser, verify as consistent', async ({ page }) => {
  await page.goto(`${origin}/contracts/verdict/`);
  const saved = [];
  for (const link of await page.locator('.example-files a, main a[href^="/schemas/"]').all()) {
    const [download] = await Promise.all([page.waitForEvent('download'), link.click()]);
    saved.push(test.info().outputPath(download.suggestedFilename()));
    await download.saveAs(saved.at(-1));
  }
  expect(saved.pop()).toMatch(/verdict\.v2\.schema\.json$/);
  await page.getByRole('link', { name: 'Open in the verifier' }).click();
  await expectOutcome(page, 'consistent');
  await page.goto('about:blank');
  await verifyFiles(page, `${origin}/verify`, saved, 'consistent');
  expect(new URL(page.url()).pathname).toBe('/verify/');
});

test('an unknown address gets the 404 page', async () => {
  for (const path of ['/nowhere/', '/examples/nowhere.tar.gz']) {
    const response = await fetch(origin + path);
    expect([response.status, await response.text()]).toEqual([404, expect.stringContaining('Page not found')]);
  }
});

test('a wrong argument gets the usage', () => {
  const { status, stderr } = spawnSync(process.execPath, ['scripts/preview.mjs', '--port', 'x'], { encoding: 'utf8' });
  expect([status, stderr]).toEqual([2, expect.stringContaining('Usage: npm start')]);
});
