import { expect, test } from '@playwright/test';
import { parseHTML } from 'linkedom';
import { randomUUID } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { host } from '../support/host.ts';
import { downloadReport } from '../support/page.ts';
import { EVERY_WAY_OUT, waysOut, withoutPolicy } from '../support/probe.ts';
import { exampleFiles, filesUnder, pageAddresses, search, storedForOffline, verifyFiles } from '../support/site.ts';

/** Policy violations and uncaught errors, in the page and its workers. */
async function faultsOf(page) {
  const faults = [];
  page.on('console', (message) => /Content.Security.Policy/i.test(message.text()) && faults.push(message.text()));
  page.on('pageerror', (error) => faults.push(error.message));
  await page.exposeFunction('noteViolation', (violation) => faults.push(violation));
  await page.addInitScript(() =>
    addEventListener('securitypolicyviolation', (event) =>
      window.noteViolation(`${location.pathname}: ${event.violatedDirective} ${event.blockedURI}`),
    ),
  );
  return faults;
}

test('every page, alias and the 404 page begins with a policy that names no other origin and no eval', () => {
  const files = filesUnder('dist').filter((file) => file.endsWith('.html'));
  expect(files).toEqual(expect.arrayContaining(['dist/404.html', 'dist/adr/17/index.html']));
  const sources = new Set();
  for (const file of files) {
    const tag = parseHTML(readFileSync(file, 'utf8')).document.head.children[1];
    expect(tag.getAttribute('http-equiv'), file).toBe('Content-Security-Policy');
    sources.add(tag.getAttribute('content').replace(/ 'sha256-[^']+'/g, ''));
  }
  const documented = /```text\n(default-src[^`]+)\n```/.exec(
    readFileSync('src/content/docs/reference/privacy.md', 'utf8'),
  );
  expect([...sources]).toEqual([documented[1].replace(" 'sha256-…'", '').replaceAll('\n', ' ')]);
  expect([...sources][0]).not.toMatch(/'unsafe-eval'|https?:|\*|script-src[^;]*unsafe-inline/);
});

test("no reading page breaks its policy, calls another origin or loads the verifier's script", async ({
  page,
  baseURL,
}) => {
  test.setTimeout(600_000);
  const faults = await faultsOf(page);
  const requested = new Set();
  page.on('request', (request) => requested.add(request.url()));
  const scripts = () =>
    [...requested].filter((url) => url.endsWith('.js')).map((url) => readFileSync(`dist${new URL(url).pathname}`));
  // One word from the page's intake and one from the engine.
  const marks = () => ['webkitGetAsEntry', 'artifact_digest'].filter((mark) => scripts().join().includes(mark));

  // The entries of the error index are all made alike, so one stands for them.
  for (const address of pageAddresses())
    if (!/^\/(verify\/|errors\/(?!tests\/).)/.test(address)) await page.goto(address);
  await page.goto('/adr/17/', { waitUntil: 'commit' });
  await page.waitForURL('/adr/0017/');
  expect(faults).toEqual([]);
  expect([...requested].filter((url) => !url.startsWith(baseURL))).toEqual([]);
  expect(marks()).toEqual([]);

  await test.step("a violation and the verifier's script would have been noticed", async () => {
    await page.evaluate(() => document.head.append(Object.assign(document.createElement('script'), { text: '0' })));
    await expect.poll(() => faults).toContain('/adr/0017/: script-src-elem inline');
    await verifyFiles(page, '/verify/', exampleFiles('pass'), 'incomplete');
    expect(marks()).toEqual(['webkitGetAsEntry', 'artifact_digest']);
  });
});

test('search keeps to the policy, and starts no worker that would escape it', async ({ page }) => {
  const faults = await faultsOf(page);
  await page.goto('/');
  const results = await search(page, 'verdict');
  await page.keyboard.press('Enter');
  await expect(results.first()).toBeVisible();
  expect(page.workers()).toEqual([]);
  expect(faults).toEqual([]);
});

test('verifying and downloading the report keep to the policy', async ({ page }) => {
  const faults = await faultsOf(page);
  await verifyFiles(page, '/verify/', exampleFiles('chain'), 'consistent');
  expect((await downloadReport(page)).outcome).toBe('consistent');
  expect(faults).toEqual([]);
});

test('neither the page nor its worker can reach another origin or eval', async ({ page }) => {
  const verify = (origin) => verifyFiles(page, `${origin}/verify/`, exampleFiles('pass'), 'incomplete');
  expect(await waysOut(verify)).toEqual([]);
  expect(await waysOut(verify, withoutPolicy), 'without the policy').toEqual(EVERY_WAY_OUT);
});

test.describe(() => {
  test.use({ serviceWorkers: 'allow' });

  test("verifying asks for the site's own files, sends nothing, and stores only a count", async ({ page, context }) => {
    using site = await host('dist');
    const origins = new Set();
    context.on('request', (request) => origins.add(new URL(request.url()).origin));
    const secret = randomUUID();
    const files = [
      ...exampleFiles('drifted').map((file) => ({ name: basename(file), mimeType: '', buffer: readFileSync(file) })),
      { name: `${secret}.json`, mimeType: '', buffer: Buffer.from(`{"${secret}": 1}`) },
    ];
    await verifyFiles(page, `${site.origin}/verify/`, files, 'inconsistent');
    await storedForOffline(page);
    const stored = await page.evaluate(async () => ({
      cookie: document.cookie,
      local: Object.keys(localStorage).filter((key) => !/^(starlight|sl)-/.test(key)),
      session: Object.entries(sessionStorage).filter(([key]) => !/^(starlight|sl)-/.test(key)),
      databases: await indexedDB.databases(),
    }));
    await page.goto('about:blank');

    expect([...origins]).toEqual([site.origin]);
    const own = filesUnder('dist').map((file) => file.slice('dist'.length).replace(/index\.html$/, ''));
    for (const { method, url, body, headers } of site.requests) {
      expect({ method, body }).toEqual({ method: 'GET', body: '' });
      expect(own).toContain(url.replace(/\?offline$/, ''));
      expect(JSON.stringify(headers)).not.toMatch(new RegExp(`${secret}|[0-9a-f]{64}|slug`));
    }
    expect(site.requests.map(({ url }) => url)).toContain('/verify/');
    expect(stored).toEqual({
      cookie: '',
      local: [],
      session: [['ao-evidence-file-count', String(files.length)]],
      databases: [],
    });
  });
});
