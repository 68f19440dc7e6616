import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { onTestFinished } from 'vitest';
import { readSite } from '../../../src/site/build/built-site.ts';

export const ROOT = 'https://acme.example/repo/';

export const page = (body, head = '') =>
  `<!doctype html><html><head><meta charset="utf-8">${head}</head><body><main><div class="sl-markdown-content">${body}</div></main></body></html>`;

export const alias = (address) => page('', `<link rel="canonical" href="${ROOT}${address.slice(1)}">`);

/** A built site of these files, served from a sub-path. */
export function siteOf(files) {
  const folder = mkdtempSync(join(tmpdir(), 'site-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
  }
  return readSite(folder, new URL(ROOT));
}
