import { execFileSync, spawnSync } from 'node:child_process';
import { mkdirSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import { dirname } from 'node:path';
import { describe, expect, test } from 'vitest';
import { Store, storeVerdict } from '../../src/node/index.ts';
import { DRAFT, expectRefusal, FACTS, NODE, workspace } from '../support/cli.ts';
import { INTENT, sha256 } from '../support/on-disk.ts';

const ADDRESS = `intents/sha256/${sha256(INTENT)}.intent`;

test('an intent is stored as exact bytes, privately, and the same bytes again succeed', () => {
  const { run, succeed, write, path } = workspace();
  const bytes = Buffer.from('\xef\xbb\xbfcaf\xe9\r\n\0', 'latin1');
  write({ 'intent.md': bytes });
  const intent_ref = path(`store/intents/sha256/${sha256(bytes)}.intent`);
  const expected = { acceptance_digest: sha256(bytes), intent_ref };
  expect(succeed('snapshot-intent')).toEqual({ ...expected, idempotent: false });
  const piped = run('snapshot-intent', { source: '-' }, [], { input: bytes });
  expect(JSON.parse(piped.stdout)).toEqual({ ...expected, idempotent: true });
  expect(readFileSync(intent_ref)).toEqual(bytes);
  const modes = [intent_ref, dirname(intent_ref), path('store/intents')].map((each) => statSync(each).mode & 0o777);
  expect(modes).toEqual([0o600, 0o700, 0o700]);
});

test('other content at an address is never replaced', () => {
  const { run, write, path } = workspace();
  write({ [`store/${ADDRESS}`]: 'damaged' });
  expectRefusal(run('snapshot-intent'), /already exists with other content/);
  expect(readFileSync(path(`store/${ADDRESS}`), 'utf8')).toBe('damaged');
});

describe('the evidence root', () => {
  const git = (...args) => execFileSync('git', args, { stdio: 'ignore' });

  test.each([
    ['is absent', () => ({ 'evidence-root': 'nowhere' }), /"nowhere" does not exist/],
    ['is in a work tree', ({ cwd }) => void git('init', cwd), /in the Git repository/],
    ['is a bare repository', ({ path }) => void git('init', '--bare', path('store')), /in the Git repository/],
    ['is in a linked work tree', ({ write }) => void write({ '.git': 'gitdir: elsewhere' }), /in the Git repository/],
    [
      'is a link into a work tree',
      ({ path }) => {
        git('init', path('project'));
        symlinkSync('project/src', path('link'));
        return { 'evidence-root': 'link' };
      },
      /in the Git repository/,
    ],
    ['overlaps declared Git storage', () => ({ 'exclude-git-root': '.' }), /overlaps the Git storage/],
    ['has a link below it', ({ path }) => symlinkSync('../project', path('store/intents')), /is a link/],
    ['is for a dry run', () => ({ 'dry-run': true }), /--dry-run/],
  ])('is refused if it %s', (_, arrange, words) => {
    const space = workspace();
    const flags = arrange(space);
    const before = space.stored();
    expectRefusal(space.run('snapshot-intent', flags), words);
    expect(space.stored()).toEqual(before);
  });
});

describe('concurrent writers', () => {
  const WRITERS = 8;

  test('of one verdict all succeed, and exactly one creates it', async () => {
    const { start, derive, stored, run } = workspace();
    derive();
    const results = await Promise.all(Array.from({ length: WRITERS }, () => start('store-verdict').ended));
    expect(results.map(({ status, stderr }) => [status, stderr])).toEqual(Array(WRITERS).fill([0, '']));
    expect(results.filter(({ stdout }) => !JSON.parse(stdout).idempotent)).toHaveLength(1);
    expect(stored()).toHaveLength(3);
    expect(run('verify', { root: 'project' }, ['store']).status).toBe(0);
  });

  test('of different content to one name leave the one winner’s', async () => {
    const { start, path, stored } = workspace();
    const flags = (index) => ({ exclude: `x${index}`, 'evidence-root': 'store', out: 'm.json' });
    const results = await Promise.all(Array.from({ length: WRITERS }, (_, i) => start('manifest', flags(i)).ended));
    const winners = results.filter(({ status }) => status === 0).map(({ stdout }) => JSON.parse(stdout));
    expect(winners).toEqual([JSON.parse(readFileSync(path('store/m.json'), 'utf8'))]);
    for (const loser of results.filter(({ status }) => status !== 0)) expectRefusal(loser, /already exists/);
    expect(stored()).toEqual(['m.json']);
  });
});

/** Loaded before the command: kills it at its nth write, sync or link, and halfway through if that is a write. */
const killer = (nth) => `
const fs = require('node:fs');
let calls = 0;
for (const name of ['writeFileSync', 'fsyncSync', 'linkSync']) {
  const real = fs[name];
  fs[name] = (first, second) => {
    if (++calls < ${nth}) return real(first, second);
    if (name === 'writeFileSync') real(first, second.subarray(0, second.length / 2));
    process.kill(process.pid, 'SIGKILL');
  };
}
require('node:module').syncBuiltinESMExports();`;

test('a kill at any step of a write leaves nothing broken, and the command can be run again', async () => {
  const { run, derive, write, path, verified } = workspace();
  const request = { manifest: derive(), intent: INTENT, draft: DRAFT, facts: FACTS };
  let kills = 0;
  for (; ; kills++) {
    const flags = { 'evidence-root': `store-${kills}` };
    const verify = () => verified(flags['evidence-root']);
    mkdirSync(path(flags['evidence-root']));
    write({ 'killer.cjs': killer(kills + 1) });
    const env = { ...process.env, NODE_OPTIONS: '--require ./killer.cjs' };
    if (run('store-verdict', flags, [], { env }).signal !== 'SIGKILL') break;
    expect([0, 2], 'a whole chain, or no verdict').toContain(await verify());
    await storeVerdict({ ...request, store: new Store(path(flags['evidence-root'])) });
    expect(await verify()).toBe(0);
  }
  expect(kills).toBeGreaterThanOrEqual(12);
});

test('a write that fails is reported, and leaves no file', () => {
  const { line, write, stored, cwd } = workspace();
  write({ 'intent.md': 'x'.repeat(100_000) });
  const limited = ['-c', 'ulimit -f 8; exec "$@"', 'sh', NODE, ...line('snapshot-intent')];
  expectRefusal(spawnSync('sh', limited, { cwd, encoding: 'utf8' }), /Cannot write ".*\.intent": file too large/);
  expect(stored()).toEqual([]);
});
