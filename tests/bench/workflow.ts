// Times `validate`, with instant checks and agents, against one pass of Git over the same files.
import { randomBytes } from 'node:crypto';
import { appendFileSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { remember } from '../../src/lib/collections.ts';
import { writeFiles } from '../support/on-disk.ts';
import { makeTree, unevenSize } from './data.ts';
import { measure, type Work } from './measure.ts';
import { built, command, NODE, run, timed } from './programs.ts';

export const INTENT = '# Edit the files\n\n- AC-1: They are edited.\n';
const ANSWER = { verdict: 'PASS', criteria: [{ id: 'AC-1', result: 'PASS', evidence_refs: ['test'] }], findings: [] };
export const SETTINGS = {
  signers: false,
  checks: [{ id: 'test', run: ['true'] }],
  agents: { validate: ['echo', JSON.stringify(ANSWER)] },
};
export const COMMIT = `git init -q -b main; git -c core.looseCompression=0 add -A
git -c user.name=bench -c user.email=bench@example.org -c gc.auto=0 -c maintenance.auto=false commit -qm base; sync`;

export function makeRepository(home: string, count: number, bytesEach: number | typeof unevenSize) {
  const top = join(home, 'project');
  mkdirSync(home);
  const paths = Object.keys(makeTree(top, count, bytesEach).digests);
  writeFileSync(join(top, 'ao-evidence.json'), JSON.stringify(SETTINGS));
  writeFileSync(join(home, 'intent.md'), INTENT);
  run(['sh', '-ec', COMMIT], { cwd: top });
  return { home, top, paths };
}

/** With `editsEachRun`, no run finds the changed files in the clean checkout already. */
function sides({ home, top, paths }: ReturnType<typeof makeRepository>, changed: number, editsEachRun = false) {
  function edit() {
    for (const path of paths.slice(0, changed)) appendFileSync(join(top, path), 'An edit.\n');
    run(['sync']);
  }
  run(['git', 'checkout', '-q', '.'], { cwd: top });
  edit();
  const flags = ['--evidence-root', join(home, 'store'), '--out', join(home, 'evidence.tar.gz')];
  const env = { ...process.env, XDG_CACHE_HOME: join(home, 'cache') };
  const validate = timed(command('validate', '../intent.md', ...flags), { cwd: top, env });
  // The first run fills the clean checkout, which later runs find warm.
  run(command('validate', '../intent.md', ...flags), { cwd: top, env });
  return {
    ours() {
      for (const name of ['store/runs', 'evidence.tar.gz']) rmSync(join(home, name), { recursive: true, force: true });
      if (editsEachRun) edit();
      return validate();
    },
    baseline: timed(['sh', '-c', 'git ls-files | git hash-object --stdin-paths'], { cwd: top }),
  };
}

/** The least that Node can do for a change: hash both sides of each file, while Git writes the diff. It keeps no copy. */
const BAREST = `const { execFileSync, spawn } = require('child_process'), fs = require('fs'), crypto = require('crypto');
  const raw = execFileSync('git', ['diff-files', '--raw', '--no-abbrev'], { encoding: 'utf8', maxBuffer: 1e9 });
  const rows = raw.trim().split('\\n').map((row) => row.split(/\\s/));
  spawn('git', ['diff-files', '-p'], { stdio: ['ignore', fs.openSync('../barest.diff', 'w')] });
  const [before, hash] = [spawn('git', ['cat-file', '--batch', '--buffer']), crypto.createHash('sha256')];
  before.stdin.end(rows.map((row) => row[2]).join('\\n'));
  before.stdout.on('data', (chunk) => hash.update(chunk));
  for (const row of rows) crypto.hash('sha256', fs.readFileSync(row[5]));`;

/** A store with many intents, beside a change with and without a large new file. */
function statusSides(home: string, intents: number) {
  const { top, paths } = makeRepository(home, 100, 2000);
  const env = { ...process.env, XDG_CACHE_HOME: join(home, 'cache'), AO_EVIDENCE_ROOT: join(home, 'store') };
  appendFileSync(join(top, paths[0]), 'An edit.\n');
  const script = `const { validateProject } = await import(process.argv[1]);
    for (let i = 0; i < ${intents}; i++) await validateProject({ intent: Buffer.from(process.argv[2] + '\\n'.repeat(i)), out: '../e.tar.gz' });`;
  run([NODE, '--input-type=module', '-e', script, built('node.js'), INTENT], { cwd: top, env });
  const status = timed(command('status'), { cwd: top, env });
  const large = join(top, 'large.bin');
  return {
    ours() {
      writeFileSync(large, randomBytes(20_000_000));
      return status().finally(() => rmSync(large));
    },
    baseline: status,
  };
}

/** A change that deletes every file of one folder. */
function deletions(home: string, folder: string) {
  const top = join(home, 'project');
  const files = Array.from({ length: 10_000 }, (_, i) => [`app/${folder}/page-${i}.js`, String(i)]);
  writeFiles(top, { ...Object.fromEntries(files), 'ao-evidence.json': JSON.stringify(SETTINGS) });
  writeFiles(home, { 'intent.md': INTENT });
  run(['sh', '-ec', `${COMMIT}; rm -r app`], { cwd: top });
  const env = { ...process.env, XDG_CACHE_HOME: join(home, 'cache'), AO_EVIDENCE_ROOT: join(home, 'store') };
  return timed(command('validate', '../intent.md', '--out', '../evidence.tar.gz'), { cwd: top, env });
}

export function benchWorkflow(dataFolder: string, runs: number, only?: string) {
  const made = new Map();
  const repository = (count: number, bytesEach: number) =>
    remember(made, count, () => makeRepository(join(dataFolder, `workflow-${count}`), count, bytesEach));
  const uneven = () => remember(made, 'uneven', () => makeRepository(join(dataFolder, 'uneven'), 10_000, unevenSize));
  const works: Work[] = [
    {
      name: 'validate, 1 change in 10,000 files (200 MB), against git hash-object',
      atMost: 2,
      prepare: () => sides(repository(10_000, 20_000), 1),
    },
    {
      name: 'validate, 5,000 changes in 10,000 files, against git hash-object',
      atMost: 5,
      prepare: () => sides(repository(10_000, 20_000), 5000),
    },
    {
      name: 'validate, 5,000 changes in 10,000 files of very uneven size, against git hash-object',
      atMost: 5,
      prepare: () => sides(uneven(), 5000),
    },
    {
      name: 'the barest Node program, those uneven changes, against git hash-object',
      prepare: () => ({ ...sides(uneven(), 5000), ours: timed([NODE, '-e', BAREST], { cwd: uneven().top }) }),
    },
    {
      name: 'validate, 5,000 changes that the clean checkout lacks, against git hash-object',
      prepare: () => sides(repository(10_000, 20_000), 5000, true),
    },
    {
      name: 'validate, 1 change in 100,000 files (200 MB), against git hash-object',
      prepare: () => sides(repository(100_000, 2000), 1),
    },
    {
      name: 'validate, 10,000 deletions under app/[locale], against a plain name',
      atMost: 1.5,
      prepare: () => ({
        ours: deletions(join(dataFolder, 'brackets'), '[locale]'),
        baseline: deletions(join(dataFolder, 'plain'), 'locale'),
      }),
    },
    {
      name: 'status, 200 intents and a new 20 MB file, against none',
      atMost: 1.5,
      prepare: () => statusSides(join(dataFolder, 'status'), 200),
    },
  ];
  return measure(works, runs, only);
}
