import { build } from 'esbuild';
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { compileFunction } from 'node:vm';
import { builtFrom } from './built-from.mjs';
import { commandCopy } from './command-copy.mjs';
import { errorEntries } from './error-entries.mjs';

const ROOT = dirname(dirname(fileURLToPath(import.meta.url)));

/** @satisfies {import('esbuild').BuildOptions} */
const COMMON = {
  absWorkingDir: ROOT,
  tsconfig: 'tsconfig.build.json',
  bundle: true,
  format: 'esm',
  platform: 'node',
  target: 'node20',
  loader: { '.md': 'text', '.css': 'text' },
  logLevel: 'warning',
};

/** @param {string} path */
const read = (path) => readFileSync(join(ROOT, path), 'utf8');

/** The licences of the packages that the files come from. @param {string[]} files */
function noticesFor(files) {
  const folders = new Set(files.flatMap((file) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(file) ?? []));
  const notices = [...folders].sort().map((folder) => {
    const licences = readdirSync(join(ROOT, folder)).filter((name) => /^licen[cs]e/i.test(name));
    const texts = licences.map((name) => read(join(folder, name)).trim());
    return [`# ${folder.split('node_modules/').at(-1)}`, ...texts].join('\n\n');
  });
  return `The command includes code from these packages.\n\n${notices.join('\n\n')}\n`;
}

/** The site's decision records, for src/lib/report/decisions.ts. Node 20 cannot run their reader until it is compiled. */
async function carriedDecisions() {
  const { code } = await compile({ entryPoints: ['scripts/decision-index.ts'], packages: 'external' });
  const module = { exports: { decisionIndex: String } };
  compileFunction(code, ['module', 'require'])(module, createRequire(import.meta.url));
  return { CARRIED_DECISIONS: JSON.stringify(module.exports.decisionIndex(join(ROOT, 'src/content/docs'))) };
}

const HASH_WORKER = 'src/node/disk/hash-worker.ts';

const ERROR_INDEX = 'virtual:error-index';

/** Large, and used by few commands. Each gets a file of its own, which the other commands never have to read. */
const SET_APART = [
  '@clack/prompts',
  'markdown-it',
  'minisearch',
  'sax',
  'sugar-high/core',
  'sugar-high/lang',
  'yaml',
  ERROR_INDEX,
];

/** @param {string} name */
const fileOf = (name) => `parts/${name.replace(/[/:]/, '-')}.js`;

/** @type {import('esbuild').Plugin} */
const setApart = {
  name: 'set-apart',
  setup({ onResolve }) {
    onResolve({ filter: new RegExp(`^(${SET_APART.join('|')})$`) }, ({ path }) => ({ path, external: true }));
  },
};

/** CommonJS starts 20 ms sooner than an ES module. @param {import('esbuild').BuildOptions} options */
async function compile(options) {
  const { outputFiles, metafile } = await build({
    ...COMMON,
    format: 'cjs',
    minify: true,
    // `import()` becomes `require`. With no template literals, no line end or space before one is part of a string.
    supported: { 'dynamic-import': false, 'template-literal': false },
    // jsonc-parser's `main` is a UMD file whose requires cannot be followed.
    mainFields: ['module', 'main'],
    ...options,
    write: false,
    metafile: true,
  });
  return { code: outputFiles.map(({ text }) => text).join(''), inputs: Object.keys(metafile.inputs) };
}

/** esbuild leaves regular expressions as they are. ASCII is quicker to read, and is the same in any encoding. @param {string} code */
const asAscii = (code) =>
  code.replace(/\\[ -~]|\\?([\x80-\uffff])/g, (escape, unit) =>
    unit ? `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}` : escape,
  );

/**
 * A part is one function, which src/cli/start.ts or the one-file copy calls. Its `__filename` is that copy.
 * @param {string} code
 */
const asPart = (code) => `(function (module, require, __filename) {'use strict';\n${asAscii(code)}})`;

/**
 * The command holds its dependencies, since loading their files would double its start-up.
 * @param {string} outdir
 */
export async function bundleCommand(outdir) {
  const worker = await compile({ entryPoints: [HASH_WORKER] });
  const define = {
    ...(await carriedDecisions()),
    BUILT_FROM: JSON.stringify(builtFrom(ROOT)),
    HASH_WORKER_CODE: JSON.stringify(worker.code),
    'import.meta.url': 'undefined',
  };
  /** @param {string} name @param {import('esbuild').BuildOptions} options */
  const part = async (name, options) => ({ name, ...(await compile(options)) });
  const compiled = await Promise.all([
    part('main', { entryPoints: ['src/cli/main.ts'], plugins: [setApart], define }),
    ...SET_APART.map((name) => {
      const value = name === ERROR_INDEX ? JSON.stringify(errorEntries()) : `require('${name}')`;
      return part(name, { stdin: { contents: `module.exports = ${value};`, resolveDir: ROOT } });
    }),
  ]);
  const parts = new Map(compiled.map(({ name, code }) => [name, asPart(code)]));
  const PART_FILES = JSON.stringify(Object.fromEntries(compiled.map(({ name }) => [name, fileOf(name)])));
  const start = await compile({ entryPoints: ['src/cli/start.ts'], define: { PART_FILES } });
  const notices = noticesFor([worker, ...compiled].flatMap(({ inputs }) => inputs));
  const { version } = JSON.parse(read('package.json'));

  mkdirSync(join(outdir, 'parts'), { recursive: true });
  for (const [name, code] of parts) writeFileSync(join(outdir, fileOf(name)), code);
  writeFileSync(join(outdir, 'cli.cjs'), start.code, { mode: 0o755 });
  writeFileSync(join(outdir, 'cli.txt'), commandCopy({ version, parts, licences: `${read('LICENSE')}\n${notices}` }));
  writeFileSync(join(outdir, 'THIRD-PARTY-NOTICES.txt'), notices);
}

/** The library leaves its dependencies to the user's own bundler. @param {string} outdir */
export async function bundleLibrary(outdir) {
  const entryPoints = { index: 'src/lib/index.ts', node: 'src/node/index.ts', 'hash-worker': HASH_WORKER };
  await build({
    ...COMMON,
    entryPoints,
    outdir,
    splitting: true,
    define: await carriedDecisions(),
    packages: 'external',
  });
}
