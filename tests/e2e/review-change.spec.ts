// What a reviewer sees of a change, on the site and in the file that the command writes.
import { expect } from '@playwright/test';
import { execFileSync, spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expectAccessibleInBothLayouts } from '../support/accessibility.ts';
import { changeOf, factsOn, linesLike, noise } from '../support/change.ts';
import { writeFiles } from '../support/on-disk.ts';
import { openVerifier, outcome } from '../support/page.ts';
import { sourceLinks } from '../support/source-link.ts';
import { test } from '../support/verifier-test.ts';

async function openChange(page, before, after, references = ['check:test']) {
  const { whole } = await sourceLinks(changeOf({ before, after, references, ...factsOn(before, after) }));
  await openVerifier(page, whole);
}

const heads = (page) => page.locator('.change .file-head');

test('an edit at the end of a long line is shown', async ({ page }) => {
  const file = (word) => ({ 'flags.js': `${'item, '.repeat(566)}${word}\n` });
  await openChange(page, file('false'), file('true'));
  await expect(page.locator('.change mark')).toHaveText(['false', 'true']);
  await expect(page.locator('.change ins')).toContainText('unchanged characters left out');
});

test('a loosened test is in the result itself, in colour, and is no warning', async ({ page }) => {
  const file = (lines) => ({ 'a.test.js': `test('old', () => {\n${lines}});\n` });
  await openChange(page, file("  const a = 'one'; // Why\n  equal(a, Big);\n"), file("  let a = 'two'; // How\n"));
  await expect(outcome(page).locator('del')).toHaveText(["const a = 'one'; // Why", 'equal(a, Big);']);
  await expect(outcome(page).locator('.warning')).toHaveCount(0);
  const keyword = outcome(page).locator('del .keyword');
  const colourOf = (node) => node.evaluate((element) => getComputedStyle(element).color);
  expect(await colourOf(keyword)).not.toBe(await colourOf(outcome(page).locator('del').first()));
  await expectAccessibleInBothLayouts(page);
});

test('a full link has the cited file and an edited lock file, and names what it left out', async ({ page }) => {
  const lock = noise('lock', 700);
  const others = Object.fromEntries(Array.from({ length: 29 }, (_, n) => [`other${n}`, noise(`${n}`, 40)]));
  const after = { ...others, cited: noise('cited', 200), lock: `2\n${lock}` };
  await openChange(page, { lock: `1\n${lock}` }, after, ['cited:1', 'lock:1']);
  await expect(outcome(page).locator('.excerpt')).toHaveCount(2);
  await expect(heads(page).filter({ hasText: 'lock' })).toHaveText('lock +1 −1');
  await expect(page.locator('.why').first()).toContainText('left out of the link');
  await expect(page.locator('.change')).not.toContainText('link --files');
});

test('many edits have Git’s counts, and a rename is one file', async ({ page }) => {
  const before = { many: linesLike(2000, (n) => `${n}`), old: noise('old', 80) };
  const after = { many: linesLike(2000, (n) => `${n}${n % 3 === 2 ? '!' : ''}`), renamed: `${before.old}more\n` };
  await openChange(page, before, after);
  await expect(heads(page)).toHaveText(['many +666 −666', 'old → renamed renamed +1']);
});

test('the gate’s page has every file, whatever the result', async ({ page }) => {
  const home = mkdtempSync(join(tmpdir(), 'ao-gate-page-'));
  const options = {
    cwd: join(home, 'project'),
    env: { PATH: '/usr/bin:/bin', HOME: home, GIT_CONFIG_NOSYSTEM: '1', NODE: process.execPath },
  };
  const cli = join(process.cwd(), 'build/cli.cjs');
  const sh = (script) =>
    execFileSync('sh', ['-ec', `ao() { "$NODE" "${cli}" "$@"; }; ${script}`], { ...options, stdio: 'pipe' });
  async function expectPage(headline, files, ...flags) {
    sh('git add -A; git commit -q --allow-empty -m Work');
    spawnSync(process.execPath, [cli, 'gate', 'pr', '--html', '../page.html', ...flags], options);
    await page.goto(pathToFileURL(join(home, 'page.html')).href);
    await expect(page.locator('.status')).toHaveText(headline);
    await expect(heads(page).filter({ hasNotText: '.evidence/' })).toHaveText(files);
    await expect(page.locator('script')).toHaveCount(0);
  }
  const criteria = [{ id: 'AC-1', result: 'PASS', evidence_refs: ['a.js:1'] }];
  const settings = {
    checks: [{ id: 'test', run: ['true'] }],
    agents: { validate: ['sh', '-c', 'cp "$HOME/answer.json" "$AO_RESULT"'] },
    ...{ signers: false, waivers: 'waivers', exempt: ['*.md'] },
  };
  try {
    writeFiles(home, {
      '.gitconfig': '[user]\nname = Test\nemail = test@example.org\n',
      'answer.json': JSON.stringify({ verdict: 'PASS', criteria, findings: [] }),
      'intent.md': '# Add a\n\n## Acceptance\n\n- AC-1: It is there.\n',
    });
    writeFiles(options.cwd, { 'ao-evidence.json': JSON.stringify(settings) });
    sh('ssh-keygen -qt ed25519 -N "" -f ../key; echo "test@example.org $(cat ../key.pub)" > waivers');
    sh('git init -q -b main; git add -A; git commit -qm Base; git switch -qc work; echo Read > notes.md');
    const notes = 'notes.md newexempt +1';
    await expectPage('EXEMPT', [notes]);
    sh('echo "const a = 1;" > a.js');
    await expectPage('UNCHECKED', ['a.js new not judged +1', notes]);
    sh('ao test --out ../results.json');
    await expectPage('UNCHECKED', ['a.js new not judged +1', notes], '--tested', '../results.json');
    sh('ao validate ../intent.md');
    await expectPage('PASS', ['a.js new +1', notes]);
    sh('echo "let late;" > late.js');
    await expectPage('INCONSISTENT', ['a.js new +1', 'late.js new not judged +1', notes]);
    await expect(page.locator('.change ins .keyword')).toHaveText(['const', 'let']);
    sh('ao waive --reason Urgent --sign ../key');
    await expectPage('WAIVED', ['a.js new not judged +1', 'late.js new not judged +1', notes]);
  } finally {
    rmSync(home, { recursive: true, force: true });
  }
});
