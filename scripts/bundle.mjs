import { build } from 'esbuild';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { builtFrom } from './built-from.mjs';

const ROOT = dirname(dirname(fileURLToPath(import.meta.url)));

/** @satisfies {import('esbuild').BuildOptions} */
const COMMON = {
  absWorkingDir: ROOT,
  tsconfig: 'tsconfig.build.json',
  bundle: true,
  format: 'esm',
  platform: 'node',
  target: 'node20',
  loader: { '.md': 'text' },
  logLevel: 'warning',
};

/** The licences of the packages that the files come from. @param {string[]} files */
function noticesFor(files) {
  const folders = new Set(files.flatMap((file) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(file) ?? []));
  const notices = [...folders].sort().map((folder) => {
    const licences = readdirSync(join(ROOT, folder)).filter((name) => /^licen[cs]e/i.test(name));
    const texts = licences.map((name) => readFileSync(join(ROOT, folder, name), 'utf8').trim());
    return [`# ${folder.split('node_modules/').at(-1)}`, ...texts].join('\n\n');
  });
  return `cli.cjs includes code from these packages.\n\n${notices.join('\n\n')}\n`;
}

const HASH_WORKER = { 'hash-worker': 'src/node/disk/hash-worker.ts' };

/**
 * The command holds its dependencies, since loading their files would double its start-up, and is CommonJS, which saves
 * another 20 ms.
 * @param {string} outdir
 */
export async function bundleCommand(outdir) {
  const { metafile } = await build({
    ...COMMON,
    entryPoints: { cli: 'src/cli/main.ts', ...HASH_WORKER },
    format: 'cjs',
    outExtension: { '.js': '.cjs' },
    outdir,
    minify: true,
    metafile: true,
    // jsonc-parser's `main` is a UMD file whose requires cannot be followed.
    mainFields: ['module', 'main'],
    define: { 'import.meta.url': 'ownUrl', BUILT_FROM: JSON.stringify(builtFrom(ROOT)) },
    banner: { js: "'use strict'; const ownUrl = require('node:url').pathToFileURL(__filename).href;" },
  });
  writeFileSync(join(outdir, 'THIRD-PARTY-NOTICES.txt'), noticesFor(Object.keys(metafile.inputs)));
}

/** The library leaves its dependencies to the user's own bundler. @param {string} outdir */
export async function bundleLibrary(outdir) {
  const entryPoints = { index: 'src/lib/index.ts', node: 'src/node/index.ts', ...HASH_WORKER };
  await build({ ...COMMON, entryPoints, outdir, splitting: true, packages: 'external' });
}
