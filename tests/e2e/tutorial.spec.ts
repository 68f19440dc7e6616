import { expect, test } from '@playwright/test';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { codeBlocks, shellIn } from '../support/guide.ts';
import { drop, openVerifier, outcome } from '../support/page.ts';

/** In the tutorial's output, `…` stands for any text. */
const asPattern = (shown) => new RegExp(`^${shown.trim().split('…').map(RegExp.escape).join('[^]*')}$`);

let folder;
test.beforeEach(() => void (folder = mkdtempSync(join(tmpdir(), 'ao-evidence-'))));
test.afterEach(() => rmSync(folder, { recursive: true }));

test('the tutorial’s copy buttons give each command whole', async ({ page }) => {
  await page.goto('/guides/tutorial/');
  // The button holds each newline as a DEL.
  const copied = await page
    .locator('button[data-code]')
    .evaluateAll((buttons) => buttons.map((button) => button.dataset.code.replaceAll('\x7f', '\n')));
  expect(copied).toEqual(codeBlocks('guides/tutorial.md').map(({ code }) => code.trimEnd()));
});

test('the tutorial’s commands print what it shows, and its files verify by a drop', async ({ page }) => {
  const blocks = codeBlocks('guides/tutorial.md');
  const steps = blocks.flatMap(({ language, code }, index) =>
    language === 'sh' ? [{ code, shown: blocks[index + 1]?.language === 'text' ? blocks[index + 1].code : '' }] : [],
  );
  const { stdout } = shellIn(folder)(steps.map(({ code }) => code).join('echo @@@\n'));
  const printed = stdout.split('@@@\n').map((text) => text.trim());
  const demo = printed[steps.findIndex(({ code }) => code.includes('echo "$demo"'))];
  expect(printed).toEqual(
    steps.map(({ code, shown }) => (code.includes('echo "$demo"') ? demo : expect.stringMatching(asPattern(shown)))),
  );

  await openVerifier(page);
  await drop(page, [join(demo, 'evidence.tar.gz'), join(demo, 'project.tar.gz')]);
  await expect(outcome(page)).toHaveAttribute('data-outcome', 'consistent');
  await expect(page.getByText('A slug is lower case').first()).toBeVisible();
  await expect(page.getByText('node test.mjs').first()).toBeVisible();
});
