import { expect, test, vi } from 'vitest';
import { dispatchOnce } from '../../../src/lib/index.ts';

const packet = (packet_id, ...include) => ({ packet_id, write_scope: { include } });

test('each packet runs once and in turn, and a failure stops no other', async () => {
  class Refused extends Error {}
  const events = [];
  const packets = [
    { ...packet('a', 'a'), task: 1 },
    packet('b', 'b'),
    { id: 'c', write_scope: { include: ['c'], exclude: [] } },
  ];
  const outcomes = await dispatchOnce(packets, async (each) => {
    events.push(each);
    await new Promise(setImmediate);
    events.push('ended');
    if (each.packet_id === 'b') throw new Refused('no');
    return each.task;
  });
  expect(outcomes).toEqual([
    { packet_id: 'a', result: 1 },
    { packet_id: 'b', error: { type: 'Refused', message: 'no' } },
    { packet_id: 'c', result: null },
  ]);
  expect(events).toEqual(packets.flatMap((each) => [each, 'ended']));
  expect(await dispatchOnce([], vi.fn())).toEqual([]);
});

test('with jobs, that many run at once, and the outcomes keep the packets’ order', async () => {
  const finish = {};
  const done = dispatchOnce(
    ['a', 'b', 'c'].map((id) => packet(id, id)),
    ({ packet_id }) => new Promise((resolve) => (finish[packet_id] = resolve)),
    { jobs: 2 },
  );
  await new Promise(setImmediate);
  expect(Object.keys(finish)).toEqual(['a', 'b']);
  finish.b(2);
  await new Promise(setImmediate);
  finish.c(3);
  finish.a(1);
  expect((await done).map(({ result }) => result)).toEqual([1, 2, 3]);
});

test.each([
  ['src', 'src/a.ts'],
  ['src/a/b', 'src/a'],
  ['src/*.ts', 'src/*.md'],
  ['*.md', 'docs'],
  ['src/a?/x', 'src/b'],
  ['src/[ab]', 'src/c'],
  ['SRC/A', 'src/a'],
  ['straße', 'STRASSE'],
  ['caf\u00e9', 'cafe\u0301'],
  ['.', 'a'],
])('%s overlaps %s', async (first, second) => {
  const executor = vi.fn();
  await expect(dispatchOnce([packet('one', first), packet('two', second)], executor)).rejects.toMatchObject({
    code: 'packet.invalid',
    message: `write scopes overlap: one:${first} and two:${second}`,
  });
  expect(executor).not.toHaveBeenCalled();
});

test('scopes are compared by whole segments, and only between packets', async () => {
  expect(await dispatchOnce([packet('a', 'src/a', 'src/a/**'), packet('b', 'src/ab')], () => 1)).toHaveLength(2);
  await expect(dispatchOnce([packet('a', './src//a/'), packet('b', 'src\\a\\b')], () => 1)).rejects.toThrow(
    'a:src/a and b:src/a/b',
  );
});

test.each([
  [packet('ok', 'b'), /duplicate packet_id: ok/],
  [packet(' ', 'b'), /Packet 2 .*packet_id/],
  [packet(7, 'b'), /packet_id/],
  [null, /not an object/],
  [{ packet_id: 'b' }, /write_scope.include/],
  [packet('b'), /write_scope.include/],
  [packet('b', ' '), /write_scope.include/],
  [{ packet_id: 'b', write_scope: { include: 'b' } }, /write_scope.include/],
  [{ packet_id: 'b', write_scope: { include: ['b'], exclude: ['b/c'] } }, /exclude/],
  [packet('b', '/b'), /absolute/],
  [packet('b', 'C:\\b'), /absolute/],
  [packet('b', 'b/../c'), /"\.\."/],
])('%j is refused before anything runs', async (bad, message) => {
  const executor = vi.fn();
  await expect(dispatchOnce([packet('ok', 'a'), bad], executor)).rejects.toThrow(message);
  expect(executor).not.toHaveBeenCalled();
});
