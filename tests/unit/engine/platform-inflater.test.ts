// An archive on the disk is inflated by Node's zlib, and one in memory by the portable inflater. They must agree.
import { createHash } from 'node:crypto';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { deflateRawSync, gzipSync } from 'node:zlib';
import * as fc from 'fast-check';
import { afterAll, expect, test, vi } from 'vitest';
import { collect } from '../../../src/lib/encoding/bytes.ts';
import { memoryFile, verify } from '../../../src/lib/index.ts';
import { RunContext } from '../../../src/lib/run-context.ts';
import { Inflater } from '../../../src/lib/sources/archive/inflate.ts';
import { nodeInflater } from '../../../src/node/disk/inflater.ts';
import { diskInput } from '../../../src/node/disk/input.ts';
import { chainOf, ENTRIES, sha256 } from '../../support/evidence.ts';
import { runs } from '../../support/runs.ts';
import { tarOf, zipOf } from './packing.ts';

const scratch = mkdtempSync(join(tmpdir(), 'inflater-'));
afterAll(() => rmSync(scratch, { recursive: true }));

function onDisk(name: string, bytes: Uint8Array) {
  writeFileSync(join(scratch, name), bytes);
  return diskInput(join(scratch, name), name);
}

async function expectSameAnswer(name: string, bytes: Uint8Array, loose) {
  const fromDisk = await verify({ inputs: [...loose, onDisk(name, bytes)] });
  expect(fromDisk.checks).toEqual((await verify({ inputs: [...loose, memoryFile(name, bytes)] })).checks);
  return fromDisk.outcome;
}

const flipped = (bytes: Buffer, at: number) => Uint8Array.from(bytes).with(at, bytes.at(at) ^ 0x10);

test.each(['gzip', 'deflate'] as const)(
  'zlib accepts just the %s that the portable one does, in any chunks',
  (format) => {
    const pack = format === 'gzip' ? gzipSync : deflateRawSync;
    const part = fc.constantFrom(
      pack('Some text'),
      pack(''),
      pack('More').subarray(0, -1),
      Buffer.of(0),
      Buffer.of(0x1f),
    );
    const outcome = (chunks) => collect(chunks).then(sha256, () => 'refused');
    const check = async (parts: Buffer[], step: number) => {
      const whole = Buffer.concat([pack('First'), ...parts]);
      const even = Array.from({ length: Math.ceil(whole.length / step) }, (_, n) =>
        whole.subarray(n * step, (n + 1) * step),
      );
      const expected = await outcome(new Inflater(format, new RunContext()).inflate([whole]));
      for (const chunks of [even, [pack('First'), ...parts]])
        expect(await outcome(nodeInflater.inflate(format, chunks))).toBe(expected);
    };
    return fc.assert(fc.property(fc.array(part, { maxLength: 3 }), fc.integer({ min: 1, max: 60 }), check), runs(100));
  },
);

test.each([
  ['a.tgz', gzipSync(tarOf(ENTRIES))],
  ['twice.tgz', gzipSync(gzipSync(tarOf(ENTRIES)))],
  ['a.zip', zipOf(ENTRIES)],
])('a damaged %s gets the same answer from the disk as from memory', async (name, whole) => {
  const { loose } = chainOf();
  expect(await expectSameAnswer(name, whole, loose)).toBe('consistent');
  const place = fc.noBias(fc.nat(whole.length - 1));
  const damaged = fc.oneof(
    fc.tuple(place, place).map(([first, second]) => flipped(Buffer.from(flipped(whole, first)), second)),
    place.map((at) => flipped(whole, at)),
    place.map((at) => whole.subarray(0, at)),
    fc.uint8Array({ max: 1, maxLength: 3 }).map((more) => Buffer.concat([whole, more])),
  );
  const check = async (bytes: Uint8Array) => void (await expectSameAnswer(name, bytes, loose));
  await fc.assert(fc.property(damaged, check), runs(80));
});

test('a zip’s member is refused for data after its stream, or a wrong length', async () => {
  const { loose } = chainOf();
  for (const change of [(packed) => Buffer.concat([packed, Buffer.of(0)]), () => deflateRawSync('x'.repeat(9999))]) {
    const entries = ENTRIES.map((entry) => ({ ...entry, packed: change(deflateRawSync(entry.content)) }));
    // A file that may be evidence is read at once, and any other later, with the rest.
    for (const members of [entries, [{ ...entries[0], path: 'a.json' }]])
      expect(await expectSameAnswer('a.zip', zipOf(members), loose)).toBe('inconsistent');
  }
});

const noise = createHash('shake128', { outputLength: 3 * 2 ** 20 }).digest();
const LARGE = [...ENTRIES, { path: 'large.bin', content: Buffer.concat([noise, Buffer.alloc(14 * 2 ** 20)]) }];

test.each([
  ['large.tgz', () => gzipSync(tarOf(LARGE), { level: 1 })],
  ['large.zip', () => zipOf(LARGE)],
])('%s needs the portable inflater only once it is damaged', async (name, pack) => {
  const [{ loose }, whole] = [chainOf({ entries: LARGE }), pack()];
  const portable = vi.spyOn(Inflater.prototype, 'inflate');
  const padded = onDisk(name, Buffer.concat([whole, Buffer.alloc(2 ** 20)]));
  expect((await verify({ inputs: [...loose, padded] })).outcome).toBe('consistent');
  expect(portable).not.toHaveBeenCalled();
  portable.mockRestore();
  expect(await expectSameAnswer(name, flipped(whole, 2.5 * 2 ** 20), loose)).toBe('inconsistent');
});

test('where the platform gives up part of the way, the portable inflater goes on from there', async () => {
  const file = memoryFile('a.tgz', gzipSync(tarOf(ENTRIES)));
  async function* inflate() {
    yield tarOf(ENTRIES).subarray(0, 700);
    throw new Error('Out of memory');
  }
  const input = { ...file, bytes: { ...file.bytes, inflater: { ...nodeInflater, inflate } } };
  expect((await verify({ inputs: [...chainOf().loose, input] })).outcome).toBe('consistent');
});
