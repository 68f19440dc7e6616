import { expect } from '@playwright/test';
import { LEDGER } from '../../src/site/conformance/kit/ledger.ts';
import { testKey } from '../../src/site/conformance/kit/sign.ts';
import { chainFiles, INTENT, json, manifestOf, manifestOfDigests, sha256, verdictOf } from '../support/on-disk.ts';
import { downloadReport, drop, openVerifier, outcome } from '../support/page.ts';
import { clipboard, part, rows, saved, test, unfold } from '../support/verifier-test.ts';

test.beforeEach(({ page }) => openVerifier(page));

async function paste(page, text) {
  await page.evaluate((copied) => navigator.clipboard.writeText(copied), text);
  await page.getByRole('textbox', { name: /^Paste/ }).focus();
  await page.keyboard.press('ControlOrMeta+V');
}

test('one verdict alone reads calmly, and the page asks for the rest where the verdict says it was', async ({
  page,
  disk,
}) => {
  await expect(outcome(page)).toHaveCount(0);
  await drop(page, disk.files({ 'verdict.json': json(verdictOf()) }));
  await expect(outcome(page)).toHaveAttribute('data-outcome', 'incomplete');
  await expect(outcome(page)).toContainText(/^INCOMPLETE The verdict is intact.*unsigned · what no verdict can show$/);
  await expect(rows(page, 'Not verified').first()).toContainText('Nothing is signed');
  await expect(page.getByRole('status')).toContainText('records PASS');
  await expect(part(page, 'Intent')).toContainText(/Not supplied.*intent:tickets\/42\.md/);
  await expect(part(page, 'Manifest')).toContainText('subject-manifest:out/m.json');
  await expect(part(page, 'Subject')).toContainText('git:0123abc');
  expect((await downloadReport(page)).verdicts).toMatchObject([
    { digest: verdictOf().artifact_digest, result: 'PASS' },
  ]);
});

test('files add up over drops and picks, each with its role, and can be removed', async ({ page, disk }) => {
  const [verdict, intent, manifest, stray] = disk.files({ ...chainFiles(), 'photo.bin': 'x' });
  await drop(page, [intent, stray]);
  await expect(outcome(page)).toHaveAttribute('data-outcome', 'unchecked');
  await drop(page, [verdict]);
  await page.getByLabel('Choose files').setInputFiles(manifest);
  await expect(rows(page, 'Files').locator('.tag')).toHaveText(['intent', 'ignored', 'verdict', 'manifest']);
  await expect(outcome(page)).toContainText('belongs to this intent and this manifest');
  await expect(outcome(page)).toContainText('"photo.bin" matches nothing');
  await page.getByRole('button', { name: 'Remove: task.md' }).click();
  await expect(part(page, 'Intent')).toContainText('Not supplied');
  await expect(part(page, 'Manifest')).toContainText('Holds');
});

test('a criterion stands beside the passage that names it, or says that none does', async ({ page, disk }) => {
  const criteria = ['AC-1', 'AC-2'].map((id) => ({ id, result: 'PASS', evidence_refs: ['t'] }));
  await drop(page, disk.files(chainFiles(manifestOf(), { criteria })));
  await expect(page.locator('.criterion blockquote')).toHaveText([
    /1\.005 rounds to 1\.01\.$/,
    /No passage names this id/,
  ]);
  await unfold(page, 'The intent');
  await expect(page.getByRole('group', { name: 'The intent’s text' })).toHaveText(INTENT);
});

test('a paste keeps its CRLF, and shows its digest and stored name', async ({ page }) => {
  const intent = INTENT.replaceAll('\n', '\r\n');
  await paste(page, json(verdictOf(manifestOf(), {}, intent)));
  await expect(part(page, 'Verdict')).toContainText('Holds');
  await paste(page, intent);
  await expect(part(page, 'Intent')).toContainText('Holds');
  await unfold(page, /^Files/);
  await rows(page, 'Files')
    .last()
    .getByRole('button', { name: /\.intent: copy/ })
    .click();
  expect(await clipboard(page)).toBe(`${sha256(intent)}.intent`);
});

test('typed text is tried as the intent, and removing it empties the box', async ({ page, disk }) => {
  await drop(page, disk.files({ 'v.json': json(verdictOf()) }));
  const box = page.getByRole('textbox', { name: /^Paste/ });
  await box.fill(INTENT.trimEnd());
  await expect(rows(page, 'problems')).toContainText('Final newline');
  await box.press('Enter');
  await expect(part(page, 'Intent')).toContainText('Holds');
  await unfold(page, /^Files/);
  await page.getByRole('button', { name: 'Remove: typed.txt' }).click();
  await expect(box).toHaveValue('');
});

test('“Use as intent” makes an unrelated file the one that is tried', async ({ page, disk }) => {
  await drop(page, disk.files({ ...chainFiles(), 'other.md': 'Something else\n' }));
  await page.getByRole('button', { name: 'Use as intent: other.md' }).click();
  await expect(outcome(page)).toHaveAttribute('data-outcome', 'inconsistent');
  await page.getByRole('button', { name: 'Use as intent: other.md' }).click();
  await expect(outcome(page)).toHaveAttribute('data-outcome', 'incomplete');
});

test('a failure gives the file, the place, both values, the fix and its rule, and loses no other file', async ({
  page,
  disk,
}) => {
  const edited = json({ ...manifestOf(), exclusions: ['*.log'] });
  await drop(page, disk.files({ ...chainFiles(), 'm.json': edited, 'cut.json': '{\n  "a": [1,\n  }' }));
  const syntax = rows(page, 'problems').filter({ hasText: 'json.syntax' });
  await expect(syntax).toContainText(/cut\.json line 3, column 3.*Expected.*Found.*What to do/);
  await expect(syntax.getByRole('link')).toHaveAttribute('href', '/contracts/canonical-json/#json.syntax');
  const digest = rows(page, 'problems').filter({ hasText: 'manifest.digest' });
  await expect(digest).toContainText('m.json at /canonical_manifest_digest');
  await digest.getByRole('button').first().click();
  expect(await clipboard(page)).toBe(manifestOf().canonical_manifest_digest);
  await expect(part(page, 'Intent')).toContainText('Holds');
  await expect(part(page, 'Manifest')).toContainText('Broken');
});

test('text from files stays text, and what would hide or reorder it is spelled out', async ({ page, disk }) => {
  const markup = '<img src=x onerror=alert(1)><a href="javascript:alert(2)">x</a>';
  const criteria = [{ id: markup, result: 'PASS', reason: markup, evidence_refs: ['https://example.com/'] }];
  const verdict = verdictOf(manifestOf(), { criteria, checked: ['gpj.\u202eexe'], author_context_id: markup }, markup);
  await drop(page, disk.files({ '<b>v.json': json(verdict), 'i.md': markup }));
  await expect(page.locator('.criterion h4')).toHaveText(markup);
  await expect(rows(page, 'checked items')).toHaveText('gpj.\\u{202e}exe');
  await expect(page.locator('.verifier').locator('img, b, a:not([href^="/"])')).toHaveCount(0);
});

test('a manifest of 100,000 entries shows a page at a time and can be filtered', async ({ page, disk }) => {
  const digests = Object.fromEntries(Array.from({ length: 100_000 }, (_, i) => [`data/${i}.txt`, 'a'.repeat(64)]));
  await drop(page, disk.files({ 'm.json': json(manifestOfDigests(digests)) }));
  await expect(page.getByText('1–25 of 100,000')).toBeVisible();
  await page.getByRole('button', { name: 'Next' }).click();
  await expect(page.getByText('26–50 of 100,000')).toBeVisible();
  await page.getByRole('searchbox', { name: 'Filter entries' }).fill('/99999.');
  await expect(rows(page, 'entries').locator('.name')).toHaveText(['data/99999.txt']);
});

for (const [title, expected, words] of [
  ['A PASS', 'consistent', '4 tests pass (3 before)'],
  ['A warning', 'consistent', 'Warning: 1 old test no longer passes'],
  ['An intact FAIL', 'incomplete', 'FAIL'],
  ['An edited verdict', 'inconsistent', 'INCONSISTENT'],
  ['An intent saved with CRLF', 'inconsistent', 'CRLF'],
  ['A complete chain', 'consistent', 'evidence intact'],
  ['A signed PASS', 'consistent', 'signed by'],
  ['A repaired history', 'incomplete', '1 PASS, 1 FAIL'],
]) {
  test(`the example “${title}” is ${expected}, and so are its downloaded files`, async ({ page, disk }) => {
    await page.getByRole('button', { name: new RegExp(`^${title}`) }).click();
    await expect(outcome(page)).toHaveAttribute('data-outcome', expected);
    await expect(outcome(page)).toContainText(words);
    const files = {};
    await unfold(page, /^Files/);
    for (const button of await page.getByRole('button', { name: /^Download:/ }).all()) {
      const { name, bytes } = await saved(page, button);
      files[name] = bytes;
    }
    await drop(page, disk.files(files));
    await expect(page.getByRole('button', { name: 'Clear all' })).toBeVisible();
    await expect(outcome(page)).toHaveAttribute('data-outcome', expected);
    await expect(outcome(page)).toContainText(words);
  });
}

test('an example is never mixed with the visitor’s files, which come back afterwards', async ({ page, disk }) => {
  await drop(page, disk.files({ 'mine.json': json(verdictOf()) }));
  await expect(outcome(page)).toHaveAttribute('data-outcome', 'incomplete');
  await page.evaluate(() => (location.hash = '#example=chain'));
  await expect(outcome(page)).toHaveAttribute('data-outcome', 'consistent');
  await page.getByRole('button', { name: 'Close example' }).click();
  await expect(rows(page, 'Files').locator('.name')).toHaveText(['mine.json']);
  await expect(page).toHaveURL(/\/verify\/$/);
});

test('the keyboard alone opens an example and copies its summary, at 360 px with nothing off the side', async ({
  page,
}) => {
  await page.setViewportSize({ width: 360, height: 700 });
  async function tabTo(name) {
    const button = page.getByRole('button', { name });
    await button.waitFor();
    for (
      let presses = 0;
      presses < 40 && !(await button.evaluate((node) => node === document.activeElement));
      presses++
    ) {
      await page.keyboard.press('Tab');
    }
    await page.keyboard.press('Enter');
  }
  await tabTo('A complete chain');
  await tabTo('Copy for review');
  expect(await clipboard(page)).toMatch(/^### PASS/m);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
});

test('without WebCrypto the page says so before any drop, and gives no outcome', async ({ page, disk }) => {
  await page.addInitScript(() => delete Crypto.prototype.subtle);
  await page.reload();
  await expect(page.getByRole('alert')).toContainText('HTTPS');
  await drop(page, disk.files({ 'v.json': json(verdictOf()) }));
  await expect(rows(page, 'Files')).toHaveCount(1);
  await expect(outcome(page)).toHaveCount(0);
});

test('coming back to the page says that the files are gone', async ({ page, disk }) => {
  await drop(page, disk.files(chainFiles()));
  await expect(outcome(page)).toBeVisible();
  await page.goto('/guides/verify/');
  await openVerifier(page);
  await expect(page.getByText('You had added 3 files or folders')).toBeVisible();
});

for (const [example, headline, lastLine] of [
  ['signed', 'PASS', 'AC-2'],
  ['fail', 'FAIL not compared with your files', 'AC-1'],
  ['drifted', 'INCONSISTENT', 'AC-2'],
]) {
  test(`${headline} leads the first screen at 390 px, and only a PASS is green`, async ({ page }) => {
    await page.setViewportSize({ width: 390, height: 844 });
    await openVerifier(page, `#example=${example}`);
    await expect(outcome(page).getByRole('heading')).toHaveText(`${headline} Make slugs safe for addresses`);
    await expect(rows(page, 'criteria, findings and checks').last()).toContainText(lastLine);
    await expect(rows(page, 'criteria, findings and checks').first()).toBeInViewport({ ratio: 1 });
    const isGreen = await page
      .locator('.verifier .good')
      .evaluateAll((all) =>
        all
          .map((node) => ['--tone-text', '--good-text'].map((name) => getComputedStyle(node).getPropertyValue(name)))
          .map(([own, green]) => own === green),
      );
    expect(new Set(isGreen)).toEqual(new Set([headline === 'PASS']));
  });
}

test('long names do not widen the page', async ({ page, disk }) => {
  await page.setViewportSize({ width: 390, height: 844 });
  const long = 'a'.repeat(64);
  const verdict = verdictOf(manifestOf(), { validator_context_id: long }, `# ${long}`);
  await drop(
    page,
    disk.files({
      [`${verdict.artifact_digest}.json`]: json(verdict),
      [`${long}.md`]: `# ${long}`,
      [`${long}.json`]: '{',
      [long]: 'x',
    }),
  );
  await expect(outcome(page)).toBeVisible();
  await page.locator('main details').evaluateAll((all) => all.forEach((details) => (details.open = true)));
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
});

test('only the page’s own control supplies a list of signers', async ({ page, disk }) => {
  const [key, verdict] = [testKey('page'), verdictOf()];
  const [own, other] = disk.files({ own: key.line('ci@example.org'), other: testKey('other').line('lead') }, 'lists');
  await drop(page, [...disk.files({ ...chainFiles(), 'verdict.json.sig': key.sign(`${json(verdict)}\n`) }), own]);
  await expect(outcome(page)).toContainText(`signed by an unknown key "${key.fingerprint}"`);
  await expect(outcome(page)).toContainText('"own" is a list of allowed signers');
  await unfold(page, /^Allowed signers/);
  await page.getByLabel('Choose a signers file').setInputFiles(own);
  await expect(outcome(page)).toContainText('signed by "ci@example.org"');
  await page.getByLabel('Choose a signers file').setInputFiles(other);
  await expect(rows(page, 'problems')).toContainText('signature.signer');
});

test('a ledger shows what led to a node, and an edited one its line', async ({ page, disk }) => {
  await drop(page, disk.files({ 'ledger.jsonl': LEDGER.join('') }));
  await expect(rows(page, 'Nodes, earliest first')).toHaveCount(4);
  await expect(page.getByRole('region', { name: 'Result' })).toContainText('cut off its end');
  await page.getByRole('button', { name: 'decision use-slugs' }).click();
  await expect(rows(page, 'Nodes, earliest first')).toHaveText(['decision use-slugs', 'artifact src/slug.js']);
  await drop(page, disk.files({ 'ledger.jsonl': LEDGER.join('').replace('keep-accents', 'drop-accents') }, 'edited'));
  await expect(rows(page, 'problems')).toContainText(/line 2.*ledger\.chain/);
  await page.getByLabel('What led to').fill('drop-accents');
  await page.keyboard.press('Enter');
  await expect(page.getByText('No record before the break names this node')).toBeVisible();
});
