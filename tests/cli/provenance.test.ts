import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { CLI, expectRefusal, NODE, workspace } from '../support/cli.ts';
import { edgeOf, ledgerOf } from '../support/ledger.ts';

function project(files = {}) {
  const space = workspace();
  space.write({ 'ao-evidence.json': '{"ledger": "l.jsonl"}', ...files });
  const run = (...args) => space.run('provenance', {}, args);
  return { ...space, run, json: (...args) => space.succeed('provenance', {}, [...args, '--json']) };
}

test('the commands have AgentOps’s flags and keys', () => {
  const first = edgeOf('z', 'b');
  const second = edgeOf('b', 'a&b', {
    relation: 'resolves',
    evidence_ref: 'pr 7',
    trust_tier: 'mined',
    from_type: 'pr',
    to_type: 'commit',
  });
  const { run, json, path } = project({ 'l.jsonl': ledgerOf([first]) });
  const add = [
    'add',
    'b',
    'a&b',
    ...'--relation resolves --from-type pr --to-type commit --trust-tier mined'.split(' '),
    '--evidence',
    'pr 7',
  ];
  expect(run(...add, '--dry-run').stdout).toMatch(/not written/);
  const record = json(...add, '--ts', second.ts);
  expect(run(...add).stdout).toMatch(/already present/);
  expect(readFileSync(path('l.jsonl'), 'utf8')).toBe(ledgerOf([first, second]));

  const { hash, relation, ts } = record;
  expect(json('list', '--from-id', 'b', '--relation', 'resolves')).toEqual([record]);
  expect(json('position')).toEqual({
    total_edges: 2,
    tip_hash: hash,
    latest: { from_id: 'b', to_id: 'a&b', relation, hash },
  });
  expect(json('show', 'a&b')).toEqual({
    node_id: 'a&b',
    total_records: 2,
    relationships: [
      {
        record: 2,
        direction: 'inbound',
        counterpart: 'b',
        counterpart_type: 'pr',
        relation,
        evidence_ref: 'pr 7',
        trust_tier: 'mined',
        ts,
        hash,
      },
    ],
  });
  expectRefusal(run('show', 'a'), /not present/);
  expect(json('verify')).toEqual({ Pass: true, RecordCount: 2, FirstBrokenLine: 0, Message: '' });
  expect(run('export').stdout).toBe(ledgerOf([second, first]));
});

test('a broken chain fails, is neither extended nor exported, and is listed with a warning', () => {
  const { run } = project({
    'other.jsonl': ledgerOf([edgeOf('a', 'b'), edgeOf('b', 'c')]).replace('"c"', '"\\u001b[2J"'),
  });
  const on = (...args) => run(...args, '--ledger', 'other.jsonl');
  const { status, stdout } = on('verify', '--json');
  expect([status, JSON.parse(stdout)]).toMatchObject([1, { Pass: false, RecordCount: 2, FirstBrokenLine: 2 }]);
  expectRefusal(on('add', 'c', 'd', '--relation', 'resolves'), /line 2/);
  expectRefusal(on('export', '--verify'), /line 2/);
  expect(on('list')).toMatchObject({
    status: 0,
    stderr: expect.stringMatching(/line 2/),
    stdout: expect.stringContaining('\\u{1b}[2J'),
  });
});

test('a missing ledger is an empty one, and a bad edge creates none', () => {
  const { run, path } = project();
  expect(run('verify')).toMatchObject({ status: 0, stderr: expect.stringMatching(/no file at/) });
  expectRefusal(run('add', ' ', 'b', '--relation', 'resolves'), /from_id/);
  expectRefusal(run('add', 'a', 'b'), /--relation/);
  expect(existsSync(path('l.jsonl'))).toBe(false);
});

test('after a writer is killed in the middle of writing, sixteen at once lose nothing', async () => {
  const before = ledgerOf(Array.from({ length: 5 }, (_, index) => edgeOf('old', `n${index}`)));
  const { start, json, path, cwd } = project({ 'l.jsonl': before });
  // The writer kills itself half way through the new record.
  const script = `
    import { open } from 'node:fs/promises';
    import { addToLedger } from ${JSON.stringify(join(dirname(CLI), 'node.js'))};
    const handles = Object.getPrototypeOf(await open('l.jsonl'));
    const { writeFile } = handles;
    handles.writeFile = async function (data) {
      if (typeof data !== 'string') return writeFile.call(this, data);
      await writeFile.call(this, data.slice(0, 99));
      process.kill(process.pid, 'SIGKILL');
    };
    await addToLedger('l.jsonl', [${JSON.stringify(edgeOf('lost', 'x'))}]);`;
  expect(await once(spawn(NODE, ['--input-type=module', '-e', script], { cwd }), 'close')).toEqual([null, 'SIGKILL']);
  expect([readFileSync(path('l.jsonl'), 'utf8'), readdirSync(path('l.jsonl.writing')).length]).toEqual([before, 1]);

  const names = Array.from({ length: 16 }, (_, index) => `w${index}`);
  const ends = await Promise.all(
    names.map((name) => start('provenance', {}, ['add', 'new', name, '--relation', 'resolves']).ended),
  );
  expect(ends.map(({ status, stderr }) => [status, stderr])).toEqual(names.map(() => [0, '']));
  expect(json('verify')).toMatchObject({ Pass: true, RecordCount: 21 });
  expect(
    json('list', '--from-id', 'new')
      .map(({ to_id }) => to_id)
      .sort(),
  ).toEqual(names.sort());
  expect(existsSync(path('l.jsonl.writing'))).toBe(false);
});
