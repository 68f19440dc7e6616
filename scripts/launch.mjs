// Behind every npm script: gets a Node that Astro runs on, the packages and the programs, then runs the task.
// It has to start on Node 20 before anything is installed, so it is plain JavaScript with no dependencies.
import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { run, runAside, together } from './jobs.mjs';
import { findProgram, installFromCondaForge, installPrograms, reportMissing } from './programs.mjs';
import { testUnderWine } from './wine.mjs';

const ROOT = dirname(dirname(fileURLToPath(import.meta.url)));
const ACTIONLINT = join(ROOT, '.cache', 'actionlint');
const ACT = join(ROOT, '.cache', 'act');

/** The folder of a Node that Astro 7 accepts. */
async function nodeFolder() {
  const [major = 0, minor = 0] = process.versions.node.split('.').map(Number);
  if (major >= 24 || (major === 22 && minor >= 23)) return dirname(process.execPath);
  const prefix = join(ROOT, '.cache', 'node');
  if (!existsSync(join(prefix, 'bin', 'node'))) {
    if (!findProgram('micromamba')) {
      throw new Error(`Install Node 24 to build the site: this is Node ${process.versions.node}.`);
    }
    await installFromCondaForge(run, prefix, 'nodejs=24');
  }
  return join(prefix, 'bin');
}

async function installPackages() {
  const stamp = join('node_modules', '.installed-from');
  const lock = createHash('sha256').update(readFileSync('package-lock.json')).digest('hex');
  if (existsSync(stamp) && readFileSync(stamp, 'utf8') === lock) return;
  await run('npm', 'ci', '--include=dev', '--ignore-scripts', '--no-audit', '--no-fund');
  writeFileSync(stamp, lock);
}

async function installActionlint() {
  if (findProgram('actionlint')) return;
  if (findProgram('micromamba')) await installFromCondaForge(runAside, ACTIONLINT, 'actionlint');
  else reportMissing('The workflows cannot be checked: put actionlint on the PATH, or micromamba to install it.');
}

const buildPackage = () => runAside('node', 'scripts/build-package.mjs');
const build = () => together(buildPackage(), run('astro', 'build'));

/** It needs the types that Astro writes for the content. */
async function lint() {
  const workflows = readdirSync('.github/workflows').map((name) => `.github/workflows/${name}`);
  await together(
    runAside('eslint', '.'),
    runAside('astro', 'check', '--noSync', '--minimumSeverity', 'warning'),
    runAside('prettier', '--check', '.'),
    findProgram('actionlint') ? runAside('actionlint', ...workflows) : Promise.resolve(),
  );
}

/** Each part starts when what it needs is there, so no core waits. */
async function testEverything(/** @type {{ withLint: boolean }} */ { withLint }) {
  const programs = installPrograms(runAside, 'unit', 'browser');
  const built = together(build(), installActionlint());
  const ready = together(programs, built);
  await together(
    built.then(() => (withLint ? lint() : undefined)),
    ready.then(() => together(runAside('vitest', 'run'), run('playwright', 'test'))),
  );
}

/** @type {Record<string, (args: string[]) => Promise<void>>} */
const TASKS = {
  async start(args) {
    await build();
    await run('node', 'scripts/preview.mjs', ...args);
  },
  dev: (args) => run('astro', 'dev', ...args),
  build,
  async addresses() {
    process.env.ADD_ADDRESSES = '1';
    // `dist/` may hold a build with a sub-path and signers, which this one would lack.
    await run('astro', 'build', '--outDir', join('.cache', 'addresses'));
  },
  test: (args) => testEverything({ withLint: args.includes('--lint') }),
  async 'test:unit'(args) {
    await together(installPrograms(runAside, 'unit'), installActionlint(), buildPackage());
    await run('vitest', 'run', ...args);
  },
  async 'test:e2e'(args) {
    await together(installPrograms(runAside, 'unit', 'browser'), build());
    await run('playwright', 'test', ...args);
  },
  async 'test:act'() {
    process.env.PATH = [process.env.PATH, join(ACT, 'bin')].join(delimiter);
    if (!findProgram('act')) await installFromCondaForge(run, ACT, 'act');
    await together(installPrograms(runAside, 'unit'), buildPackage());
    await run('node', 'tests/act/workflows.ts');
  },
  async 'test:wine'(args) {
    await buildPackage();
    await testUnderWine(args);
  },
  async check() {
    await together(run('astro', 'sync'), installActionlint());
    await lint();
  },
  format: () => run('prettier', '--write', '--log-level', 'warn', '.'),
  async bench(args) {
    await together(installPrograms(runAside, 'unit', 'bench'), build());
    await run('node', 'tests/bench/run.ts', ...args);
  },
  async mutation(args) {
    await together(installPrograms(runAside, 'unit'), buildPackage());
    await run('stryker', 'run', ...args);
  },
};

try {
  const [name = '', ...args] = process.argv.slice(2);
  const task = TASKS[name];
  if (!task) throw new Error(`Unknown task "${name}". The tasks are: ${Object.keys(TASKS).join(', ')}.`);
  process.chdir(ROOT);
  // The tests run the packed command on the Node that the user has, which may be older than the one Astro gets.
  process.env.LAUNCH_NODE = process.execPath;
  const folders = [join(ROOT, 'node_modules', '.bin'), await nodeFolder(), process.env.PATH, join(ACTIONLINT, 'bin')];
  process.env.PATH = folders.join(delimiter);
  process.env.ASTRO_TELEMETRY_DISABLED = '1';
  await installPackages();
  await task(args);
} catch (error) {
  console.error(`\n${error instanceof Error ? error.message : error}`);
  process.exitCode = 1;
}
