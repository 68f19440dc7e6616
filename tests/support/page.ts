// Drives /verify/ as a person does.
import { readFile } from 'node:fs/promises';

export async function openVerifier(page, fragment = '', base = '/') {
  await page.goto(`${base}verify/${fragment}`);
  await page.locator('.verifier[data-ready]').waitFor();
}

/** A real drop of files and folders from the disk. `setInputFiles` would pass the drop code by. */
export async function drop(page, paths) {
  const devtools = await page.context().newCDPSession(page);
  const { width } = page.viewportSize();
  for (const type of ['dragEnter', 'dragOver', 'drop']) {
    const data = { items: [], files: paths, dragOperationsMask: 1 };
    await devtools.send('Input.dispatchDragEvent', { type, x: width / 2, y: 300, data });
  }
  await devtools.detach();
}

export const outcome = (page) => page.locator('[data-outcome]');

export async function downloadReport(page) {
  const saved = page.waitForEvent('download');
  await page.getByRole('button', { name: 'Download JSON' }).click();
  return JSON.parse(await readFile(await (await saved).path(), 'utf8'));
}
