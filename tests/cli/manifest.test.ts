import { execFileSync } from 'node:child_process';
import { appendFileSync, chmodSync, mkdirSync, openSync, readFileSync, rmSync } from 'node:fs';
import { symlinkSync, truncateSync, writeFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { expectRefusal, workspace } from '../support/cli.ts';
import { FILES, json, manifestOf, sha256 } from '../support/on-disk.ts';

describe('manifest', () => {
  test('is what another implementation derives, and --out stores it in canonical form', () => {
    const { succeed, path } = workspace();
    expect(succeed('manifest', { 'evidence-root': 'store', out: 'a/m.json' })).toEqual(manifestOf());
    expect(readFileSync(path('store/a/m.json'), 'utf8')).toBe(`${json(manifestOf())}\n`);
  });

  test('records execute bits and link targets, follows no link, and sorts by code point', () => {
    const { succeed, path } = workspace({ '😀': '', ｚ: '', run: '', 'dir/a': '', 'dir/__pycache__/x.pyc': '' });
    chmodSync(path('project/run'), 0o645);
    symlinkSync('dir', path('project/link'));
    const { entries } = succeed('manifest', { exclude: '**/__pycache__' });
    expect(entries.map(({ path, kind, executable }) => `${path} ${kind} ${executable}`)).toEqual([
      'dir/a file false',
      'link symlink true',
      'run file true',
      'ｚ file false',
      '😀 file false',
    ]);
    expect(entries[1].digest).toBe(sha256('dir'));
  });

  test('gives the right digests when threads share the work', () => {
    const files = Object.fromEntries(Array.from({ length: 3000 }, (_, i) => [`d${i % 7}/f${i}`, `${i}`.repeat(i)]));
    expect(workspace(files).succeed('manifest')).toEqual(manifestOf(files));
  });

  test('normalises includes, and keeps Git metadata outside the digest', () => {
    const flags = { include: ['./src/', 'src'], 'git-metadata-json': '{"commit":"abc","tag":null}' };
    expect(workspace().succeed('manifest', flags)).toEqual({
      ...manifestOf(FILES, { declared_roots: ['src'] }),
      git_metadata: { commit: 'abc', tag: null },
    });
  });

  test('records deletions against a base', () => {
    const { derive, path } = workspace();
    const base = derive('base.json');
    rmSync(path('project/src/notes.md'));
    const manifest = derive('m.json', { 'base-manifest': 'base.json' });
    expect(manifest.base_manifest_digest).toBe(base.canonical_manifest_digest);
    expect(manifest.entries[0]).toEqual({ path: 'src/notes.md', kind: 'deletion', executable: false });
  });

  test('warns of each include that matches nothing', () => {
    const { status, stderr } = workspace().run('manifest', { include: ['src', 'lib', 'src/*.js'] });
    expect(status).toBe(0);
    expect(stderr.trim().split('\n')).toEqual([
      'warning: --include "lib" matches nothing: there is no such path. [notice]',
      'warning: --include "src/*.js" matches nothing: an include is a literal path, not a pattern. [notice]',
    ]);
  });

  test.each([
    ['a backslash', (root) => writeFileSync(`${root}/a\\b`, ''), /"a\\\\b"/],
    [
      'a name that is not UTF-8',
      (root) => writeFileSync(Buffer.from(`${root}/caf\xe9`, 'latin1'), ''),
      /caf.*not UTF-8/,
    ],
    ['a pipe', (root) => execFileSync('mkfifo', [`${root}/queue`]), /"queue" is a pipe/],
  ])('refuses %s by name, and writes nothing', (_, spoil, words) => {
    const { run, path, stored } = workspace();
    spoil(path('project'));
    expectRefusal(run('manifest', { 'evidence-root': 'store', out: 'm.json' }), words);
    expect(stored()).toEqual([]);
  });

  test.each([
    [{ include: '../x' }, /--include "..\/x"/],
    [{ include: '/etc' }, /--include "\/etc"/],
    [{ root: 'nowhere' }, /--root "nowhere": no such file/],
    [{ out: 'm.json' }, /--out needs --evidence-root/],
    [{ out: '../m.json', 'evidence-root': 'store' }, /--out "..\/m.json"/],
    [{ 'git-metadata-json': '{"a":1}' }, /--git-metadata-json/],
    [{ 'base-manifest': 'draft.json' }, /--base-manifest "draft.json" is not an intact/],
    [{ root: '.', out: 'm.json', 'evidence-root': 'store' }, /in the manifest’s scope/],
  ])('refuses %j', (flags, words) => expectRefusal(workspace().run('manifest', flags), words));

  test('refuses to list the file that its own output goes to', () => {
    const { run, path } = workspace();
    const { status, stderr } = run('manifest', {}, [], { stdio: ['ignore', openSync(path('project/m.json'), 'w')] });
    expect([status, stderr]).toEqual([1, expect.stringContaining('The output goes to "m.json"')]);
  });

  test('refuses a file that changes while it is read', async () => {
    const { start, path } = workspace({ 'log.bin': '' });
    truncateSync(path('project/log.bin'), 2 ** 30);
    const writer = setInterval(() => appendFileSync(path('project/log.bin'), 'x'), 1);
    const result = await start('manifest').ended;
    clearInterval(writer);
    expectRefusal(result, /"log.bin" \(it changed while it was being read\)/);
  });
});

describe('verify-manifest', () => {
  test('passes a tree that matches, and names each difference of one that does not', () => {
    const { derive, succeed, run, write, path } = workspace({ ...FILES, run: '', kind: '' });
    derive();
    expect(succeed('verify-manifest').result).toBe('PASS');
    write({ 'project/src/price.js': FILES['src/price.js'].replace('\n', '\r\n'), 'project/new': 'new' });
    rmSync(path('project/src/notes.md'));
    rmSync(path('project/kind'));
    symlinkSync('run', path('project/kind'));
    chmodSync(path('project/run'), 0o755);
    const result = run('verify-manifest');
    expectRefusal(result, /cause +Line endings/);
    expect(result.stderr.match(/subject\.\w+ +\S+/g).sort()).toEqual([
      'subject.content  src/price.js',
      'subject.executable  run',
      'subject.extra  new',
      'subject.kind  kind',
      'subject.missing  src/notes.md',
    ]);
  });

  test('refuses a root that has come to lead through a link', () => {
    const { derive, run, path } = workspace();
    derive('m.json', { include: ['src', 'lib/price.js'] });
    symlinkSync('src', path('project/lib'));
    expectRefusal(run('verify-manifest'), /"lib\/price.js" leads through the link "lib"/);
  });

  test('needs the very base that the manifest names', () => {
    const { derive, succeed, run } = workspace();
    derive('base.json');
    derive('other.json', { include: 'src' });
    derive('m.json', { 'base-manifest': 'base.json' });
    expectRefusal(run('verify-manifest'), /--base-manifest is missing/);
    expectRefusal(run('verify-manifest', { 'base-manifest': 'other.json' }), /is not the manifest’s base/);
    expect(succeed('verify-manifest', { 'base-manifest': 'base.json' }).result).toBe('PASS');
  });
});

describe('changed', () => {
  function afterAChange(flags = {}) {
    const space = workspace({ ...FILES, run: '', same: '' });
    space.derive('base.json');
    mkdirSync(space.path('project/empty'));
    space.write({ 'project/src/price.js': 'other', 'project/tests/a/b.js': '' });
    rmSync(space.path('project/src/notes.md'));
    chmodSync(space.path('project/run'), 0o755);
    space.derive('m.json', flags);
    return space;
  }

  test.each([{}, { 'base-manifest': 'base.json' }])(
    'lists additions, edits, deletions and modes, given %j',
    (flags) => {
      const { succeed } = afterAChange(flags);
      expect(succeed('changed', { 'write-scope': ['src', 'tests/*.js', 'run'] })).toMatchObject({
        scope_result: 'PASS',
        changed_paths: ['run', 'src/notes.md', 'src/price.js', 'tests/a/b.js'],
      });
      expect(succeed('changed', { 'write-scope': 'src/price.js' })).toMatchObject({
        scope_result: 'FAIL',
        outside_write_scope: ['run', 'src/notes.md', 'tests/a/b.js'],
      });
      expect(succeed('changed').scope_result).toBe('NOT_PROVEN');
    },
  );

  test.each([{ include: 'src' }, { exclude: 'tests' }])('proves nothing if the second manifest has %j', (flags) => {
    const { stdout, stderr } = afterAChange(flags).run('changed', { 'write-scope': '.', print: 'scope_result' });
    expect([stdout, stderr]).toEqual(['NOT_PROVEN\n', expect.stringContaining('do not cover the same paths')]);
  });
});
