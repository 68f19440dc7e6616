import { expect, test } from '@playwright/test';
import { readFileSync } from 'node:fs';
import { search } from '../support/site.ts';

// At this width the dialog covers the page. Blurring what is behind it, with no GPU, takes most of a test's time.
test.use({ viewport: { width: 600, height: 700 } });

const firstResult = (page) => page.locator('.pagefind-ui__result').first();

test('a number puts its record first, once, however it is spelled', async ({ page }) => {
  const records = ['adr', 'decisions'].flatMap(
    (series) => JSON.parse(readFileSync(`dist/${series}/index.json`)).records,
  );
  const spellings = [
    ['0017', 'ADR-0017'],
    ['ADR 17', 'ADR-0017'],
    ['ADR-017', 'ADR-0017'],
    ['ADR-001', 'ADR-0001'],
    ['ADR 3', 'ADR-0003'],
    ['AO-ADR-7', 'ADR-0007'],
  ];
  await page.goto('/adr/');
  for (const [query, id] of [...spellings, ...records.map(({ id }) => [id, id])]) {
    await search(page, query);
    await expect(firstResult(page).getByRole('link').first(), query).toHaveText(new RegExp(`^${id}: .* \\(.*\\)$`));
    await expect(page.locator(`dialog a[href$="/${id.slice(4)}/"]`, { hasText: id }), query).toHaveCount(1);
  }
});

test('the first result for a rule, a cause or a field lands on its definition', async ({ page }) => {
  await page.goto('/contracts/');
  for (const [query, address] of [
    ['verdict.pass.not-checked', '/contracts/verdict/#verdict.pass.not-checked'],
    ['json.duplicate-key', '/contracts/canonical-json/#json.duplicate-key'],
    ['chain.intent', '/contracts/chain/#chain.intent'],
    ['subject.extra', '/contracts/subject/#subject.extra'],
    ['manifest.order', '/contracts/subject-manifest/#manifest.order'],
    ['lfs-pointer', '/contracts/subject/#cause.lfs-pointer'],
    ['freshness_attestation', '/contracts/verdict/#field.freshness_attestation'],
    ['base_manifest_digest', '/contracts/subject-manifest/#field.base_manifest_digest'],
    ['attester_identity', '/contracts/verdict/#field.freshness_attestation.attester_identity'],
    ['verdict_ref', '/contracts/rpi-report/#field.verdict_ref'],
    ['matches_subject', '/reference/report/#field.verdicts.matches_subject'],
  ]) {
    await search(page, query);
    const link = firstResult(page).locator(`a[href="${address}"]`);
    await expect(link, query).toBeVisible();
    await link.click();
    await page.waitForURL(address);
    await expect(page.locator('h3:target')).toBeInViewport();
  }
});

test('a record that does not exist is said not to, and nothing else is offered', async ({ page }) => {
  await page.goto('/');
  await search(page, 'ADR 9');
  await page.getByRole('textbox').fill('ADR 99');
  await expect(page.getByRole('dialog').getByRole('status')).toHaveText('There is no record ADR-0099 on this site.');
  await expect(firstResult(page)).toBeHidden();
  await page.getByRole('textbox').fill('');
  await expect((await search(page, 'ADR 9')).first()).toBeVisible();
});

test('a newcomer’s words find the tutorial, and a clause’s id its clause', async ({ page }) => {
  await page.goto('/');
  for (const [query, address] of [
    ['get started', '/guides/tutorial/'],
    ['quickstart', '/guides/tutorial/'],
    ['no-self-halt', '/adr/0007/#no-self-halt'],
    ['#fold-scope', '/adr/0018/#fold-scope'],
    ['ADR 17#repair-phase', '/adr/0017/#repair-phase'],
    ['upstream-form', '/decisions/0003/#upstream-form'],
  ]) {
    await search(page, query);
    await expect(firstResult(page).locator(`a[href="${address}"]`), query).toBeVisible();
  }
});

test('a pasted message finds its entry first, and a plain word its page of the manual', async ({ page }) => {
  await page.goto('/');
  for (const [query, address] of [
    ['…and brings no verdict', '/errors/chain-verdict/'],
    [
      'The change touches "lib/a.py", "lib/b.py" and 3 more, and brings no verdict. Run it again.',
      '/errors/chain-verdict/',
    ],
    ['The old tests do not hold', '/errors/tests/'],
    [
      '✗ tests.unit The old tests of the check "unit" do not hold with "t.py" as before the change: 2 failed.',
      '/errors/tests/',
    ],
    ['! warning: "t.py" lost 9 lines. [tests-changed]', '/errors/tests-changed/'],
    ['chain.verdict', '/errors/chain-verdict/'],
    ['check.unit', '/errors/check/'],
    ['tests-changed', '/errors/tests-changed/'],
    ['warning: main has no ao-evidence.json yet, so the working copy’s settings are used.', '/errors/notice/'],
    ['manifest', '/contracts/subject-manifest/'],
    ['NOT TESTED', '/errors/not-tested/'],
    ['troubleshooting', '/errors/'],
    ['install', '/reference/cli/'],
    ['facts', '/contracts/facts/'],
    ['intent', '/contracts/intent/'],
  ]) {
    await search(page, query);
    await expect(firstResult(page).getByRole('link').first(), query).toHaveAttribute('href', address);
  }
  await search(page, 'and brings no verdict');
  await expect(firstResult(page).getByRole('link')).toHaveText(
    'The change touches "src/slug.js", and brings no verdict',
  );
});

test('search works in a browser that is never idle', async ({ context }) => {
  const page = await context.newPage();
  await page.addInitScript(() => (window.requestIdleCallback = () => 0));
  await page.goto('/');
  await expect((await search(page, 'verdict')).first()).toBeVisible();
  await page.close();
});

test('a name that many pages use finds its contract among the first three', async ({ page }) => {
  await page.goto('/');
  for (const [words, address] of [
    ['validator_context_id', '/contracts/verdict/'],
    ['declared_roots', '/contracts/subject-manifest/'],
    ['subject.executable', '/contracts/subject/'],
    ['chain.expected', '/contracts/chain/'],
  ]) {
    await search(page, words);
    await expect(page.locator(`.pagefind-ui__result:nth-child(-n + 3) a[href="${address}"]`), words).toBeVisible();
  }
});

test('a clause that is not in force is marked, and one that is in force is not', async ({ page }) => {
  await page.goto('/');
  await search(page, 'risky paths second model family');
  await expect(page.locator('dialog a[href="/adr/0017/#cross-family"]')).toHaveText(
    'Risky paths need a second model family (no longer in force as of 2026-09-09)',
  );
  await expect(page.locator('.pagefind-ui__result-tag')).toHaveCount(0);
  await search(page, '"bounded repair phase"');
  await expect(page.locator('dialog a[href="/adr/0017/#repair-phase"]')).toHaveText('RPI has a bounded repair phase');
});

for (const [part, pattern] of [
  ['its script', /pagefind\.js/],
  ['its engine', /\/wasm\./],
  ['a piece of the index', /\.pf_index/],
  ['a result', /\.pf_fragment/],
]) {
  test(`search says when ${part} cannot be fetched, and works once it can`, async ({ page }) => {
    await page.route(pattern, (route) => route.abort());
    await page.goto('/');
    await page.getByRole('button', { name: 'Search' }).click();
    await page.getByRole('textbox').fill('ADR 3');
    await expect(page.getByRole('alert')).toContainText('Search could not be loaded');
    await expect(page.locator('.pagefind-ui__message')).toBeHidden();

    await page.unroute(pattern);
    // An attempt that began before the network came back may still fail.
    const found = page.getByRole('link', { name: 'ADR-0003' }).first();
    await expect(async () => {
      await page.evaluate(() => document.querySelector('.search-failure button')?.click());
      expect(await found.isVisible()).toBe(true);
    }).toPass({ intervals: [200] });
    await expect(page.getByRole('alert')).toHaveCount(0);
    await expect(page.getByRole('textbox')).toBeFocused();
  });
}

test('search says when its box cannot be fetched', async ({ page }) => {
  await page.route(/\/ui-core\./, (route) => route.abort());
  await page.goto('/');
  await page.getByRole('button', { name: 'Search' }).click();
  await expect(page.getByRole('alert')).toContainText('reload the page');
});
