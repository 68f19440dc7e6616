// A small copy of the site, with only the decision records, for tests that add or break one.
import { execFile } from 'node:child_process';
import { cp, mkdir, mkdtemp, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';

const ROOT = join(import.meta.dirname, '../../..');
const PARTS = [
  'content.config.ts',
  'site/base.ts',
  'site/build/hast.ts',
  'site/decisions',
  'components/decisions',
  'styles/site.css',
  'content/docs/adr',
  'content/docs/decisions',
];
const CONFIG = `
import starlight from '@astrojs/starlight';
import { decisions } from './src/site/decisions/plugin.ts';
export default {
  site: 'https://acme.example',
  base: '/repo',
  cacheDir: '.cache',
  vite: { cacheDir: '.cache/vite' },
  integrations: [starlight({ title: 'Acme', customCss: ['./src/styles/site.css'], plugins: [decisions()] })],
  outDir: 'dist/repo',
};`;

/** Runs `astro <command>` on the real records plus `files`. The copy lies inside the project, to find its packages. */
export async function runAstro(command, files) {
  await mkdir(join(ROOT, '.cache'), { recursive: true });
  const folder = await mkdtemp(join(ROOT, '.cache/records-'));
  for (const part of PARTS) await cp(join(ROOT, 'src', part), join(folder, 'src', part), { recursive: true });
  await writeFile(join(folder, 'astro.config.mjs'), CONFIG);
  for (const [file, text] of Object.entries(files)) await writeFile(join(folder, 'src/content/docs', file), text);

  // Vitest's variables, BASE_URL among them, would override Astro's own.
  const env = { PATH: process.env.PATH, NO_COLOR: '1', ASTRO_TELEMETRY_DISABLED: '1' };
  const result = await new Promise((resolve) =>
    execFile(join(ROOT, 'node_modules/.bin/astro'), [command], { cwd: folder, env }, (error, stdout, stderr) =>
      resolve({ failed: Boolean(error), output: stdout + stderr }),
    ),
  );
  return { ...result, dist: join(folder, 'dist'), remove: () => rm(folder, { recursive: true }) };
}

export function recordText(frontMatter = 'status: accepted', body = '### Do it {#do-it}') {
  return `---\ntitle: T\ndescription: D.\ndate: 2027-01-01\n${frontMatter}\n---\n\n## Decision\n\n${body}\n`;
}
