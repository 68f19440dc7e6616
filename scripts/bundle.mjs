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
  return `cli.cjs and packages/ include code from these packages.\n\n${notices.join('\n\n')}\n`;
}

const HASH_WORKER = { 'hash-worker': 'src/node/disk/hash-worker.ts' };

/** Large, and used by few commands. Each gets a file of its own, which the other commands never have to parse. */
const SET_APART = ['@clack/prompts', 'markdown-it', 'minisearch', 'yaml'];
/** @param {string} name */
const fileOf = (name) => `./packages/${name.replace('/', '-')}.cjs`;

/** @type {import('esbuild').Plugin} */
const setApart = {
  name: 'set-apart',
  setup({ onResolve }) {
    const filter = new RegExp(`^(${SET_APART.join('|')})$`);
    onResolve({ filter }, ({ path }) => ({ path: fileOf(path), external: true }));
  },
};

/**
 * The command holds its dependencies, since loading their files would double its start-up, and is CommonJS, which saves
 * another 20 ms.
 * @param {string} outdir
 */
export async function bundleCommand(outdir) {
  /** @satisfies {import('esbuild').BuildOptions} */
  const options = { ...COMMON, format: 'cjs', minify: true, metafile: true };
  const command = build({
    ...options,
    entryPoints: { cli: 'src/cli/main.ts', ...HASH_WORKER },
    outExtension: { '.js': '.cjs' },
    outdir,
    plugins: [setApart],
    // Turns `import()` into `require`, which needs no ES module loader.
    supported: { 'dynamic-import': false },
    // jsonc-parser's `main` is a UMD file whose requires cannot be followed.
    mainFields: ['module', 'main'],
    define: { 'import.meta.url': 'ownUrl', BUILT_FROM: JSON.stringify(builtFrom(ROOT)) },
    banner: { js: "'use strict'; const ownUrl = require('node:url').pathToFileURL(__filename).href;" },
  });
  const packages = SET_APART.map((name) => {
    const stdin = { contents: `module.exports = require('${name}');`, resolveDir: ROOT };
    return build({ ...options, stdin, outfile: join(outdir, fileOf(name)) });
  });
  const files = (await Promise.all([command, ...packages])).flatMap(({ metafile }) => Object.keys(metafile.inputs));
  writeFileSync(join(outdir, 'THIRD-PARTY-NOTICES.txt'), noticesFor(files));
}

/** The library leaves its dependencies to the user's own bundler. @param {string} outdir */
export async function bundleLibrary(outdir) {
  const entryPoints = { index: 'src/lib/index.ts', node: 'src/node/index.ts', ...HASH_WORKER };
  await build({ ...COMMON, entryPoints, outdir, splitting: true, packages: 'external' });
}
