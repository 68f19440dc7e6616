import { gzipSync } from 'node:zlib';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { memoryFile, memoryFolder, toReport, verify, type Input } from '../../../src/lib/index.ts';
import { chainOf, ENTRIES, INTENT, jsonFile, manifestOf, problemsOf, stored } from '../../support/evidence.ts';
import { runs } from '../../support/runs.ts';
import { tarOf, zipOf } from './packing.ts';

const chain = chainOf({ scope: { exclusions: ['*.log', '.agents'] } });
const { files, loose, tree } = chain;
const outcomeOf = async (...inputs: Input[]) => (await verify({ inputs })).outcome;

/** The path to every value in a JSON value. */
const placesIn = (value: any): string[][] =>
  Object.entries(typeof value === 'object' && value ? value : {}).flatMap(([key, inner]) => [
    [key],
    ...placesIn(inner).map((rest) => [key, ...rest]),
  ]);

/** One byte changed, added or removed. */
const byteEdit = fc
  .tuple(fc.nat(), fc.integer({ min: 1, max: 255 }), fc.constantFrom('change', 'add', 'remove'))
  .map(([seed, byte, how]) => (text: string | Uint8Array) => {
    const bytes = [...Buffer.from(text)];
    const at = seed % (bytes.length + Number(how === 'add'));
    if (how === 'change') return Uint8Array.from(bytes.with(at, bytes[at] ^ byte));
    return Uint8Array.from(how === 'add' ? bytes.toSpliced(at, 0, byte) : bytes.toSpliced(at, 1));
  });

test('the chain that these tests damage is consistent', async () => {
  expect(await outcomeOf(...loose, tree)).toBe('consistent');
});

test.each(['verdict', 'manifest'] as const)('a changed, added or removed value in a %s is never consistent', (kind) => {
  const original: any = chain[kind];
  const known = placesIn(original).map((place) => place.reduce((value, key) => value[key], original));
  const values = fc.oneof(fc.constantFrom(undefined, 'FAIL', ...known), fc.jsonValue({ maxDepth: 1 }));
  const places = fc.constantFrom(...placesIn(original), ['note'], ['__proto__'], ['base_manifest_digest']);
  const check = async (place: string[], value: unknown) => {
    const edited = structuredClone(original);
    const parent = place.slice(0, -1).reduce((inner, key) => inner[key], edited);
    Object.defineProperty(parent, place.at(-1)!, { value, enumerable: true });
    fc.pre(JSON.stringify(edited) !== JSON.stringify(original));
    const inputs = Object.values({ ...files, [kind]: jsonFile(`${kind}.json`, edited) });
    expect(await outcomeOf(...inputs, tree)).not.toBe('consistent');
  };
  return fc.assert(fc.property(places, values, check), runs(300));
});

test('git_metadata never matters', () => {
  const check = async (git_metadata: object) => {
    const manifest = jsonFile('manifest.json', { ...chain.manifest, git_metadata });
    expect(await outcomeOf(files.verdict, files.intent, manifest, tree)).toBe('consistent');
  };
  return fc.assert(fc.property(fc.dictionary(fc.string(), fc.option(fc.string())), check), runs(30));
});

test('a changed byte in the intent fails chain.intent', () => {
  const check = async (edit: (text: string) => Uint8Array) => {
    const inputs = [files.verdict, files.manifest, memoryFile('intent.md', edit(INTENT)), tree];
    expect(problemsOf(await verify({ inputs }))).toEqual(['failed chain.intent']);
  };
  return fc.assert(fc.property(byteEdit, check), runs(100));
});

const PACKERS = {
  folder: (entries: typeof ENTRIES) => memoryFolder('project', entries),
  tar: (entries: typeof ENTRIES) => memoryFile('project.tar', tarOf(entries)),
  'tar.gz': (entries: typeof ENTRIES) => memoryFile('project.tar.gz', gzipSync(tarOf(entries))),
  zip: (entries: typeof ENTRIES) => memoryFile('project.zip', zipOf(entries)),
};

test.each(Object.entries(PACKERS))('a changed byte in a %s fails that file and no other', (_, pack) => {
  const check = async (edit: (text: string | Uint8Array) => Uint8Array, index: number) => {
    const entry = ENTRIES[index];
    const subject = pack(ENTRIES.with(index, { ...entry, content: edit(entry.content) }));
    expect(problemsOf(await verify({ inputs: [...loose, subject] }))).toEqual([`failed subject.content ${entry.path}`]);
  };
  return fc.assert(fc.property(byteEdit, fc.nat(2), check), runs(50));
});

test('the order of the input never matters', () => {
  const failing = chainOf({ entries: ENTRIES.slice(1), intent: 'Another intent\n', fields: { verdict: 'FAIL' } });
  const pool = [
    ...loose,
    tree,
    ...failing.loose,
    PACKERS.zip(ENTRIES),
    memoryFolder('project', ENTRIES.slice(1)),
    memoryFolder('store', [stored(chain.verdict), stored(failing.verdict)]),
    jsonFile('other.json', manifestOf([])),
    memoryFile('notes.txt', 'Notes'),
  ];
  const orders = fc
    .subarray(pool)
    .chain((inputs) => fc.tuple(fc.constant(inputs), fc.shuffledSubarray(inputs, { minLength: inputs.length })));
  const summary = async (inputs: Input[]) => {
    const { outcome, verdicts, subject, checks } = toReport(await verify({ inputs }));
    return { outcome, verdicts, subject, checks: checks.map((check) => JSON.stringify(check)).sort() };
  };
  const check = async ([first, second]: Input[][]) => {
    expect(await summary(second)).toEqual(await summary(first));
  };
  return fc.assert(fc.property(orders, check), runs(150));
});

test('white space, key order and the spelling of escapes never matter', () => {
  const check = async (draw: fc.GeneratorValue) => {
    const space = () => draw(fc.constantFrom, '', ' ', '\t', '\r\n', '\n  ');
    const escape = (letter: string) => `\\u${letter.charCodeAt(0).toString(16).padStart(4, '0')}`;
    function write(value: any): string {
      if (typeof value === 'string' && draw(fc.boolean)) return `"${value.replace(/./g, escape)}"`;
      if (typeof value !== 'object' || !value) return space() + JSON.stringify(value) + space();
      if (Array.isArray(value)) return `[${space()}${value.map(write)}]`;
      const keys = Object.keys(value).map((key) => ({ key, rank: draw(fc.nat) }));
      return `{${keys.sort((a, b) => a.rank - b.rank).map(({ key }) => `${write(key)}:${write(value[key])}`)}}${space()}`;
    }
    const written = [chain.verdict, chain.manifest].map((each, n) => memoryFile(`file-${n}`, space() + write(each)));
    expect(await outcomeOf(...written, files.intent, tree)).toBe('consistent');
  };
  return fc.assert(fc.property(fc.gen(), check), runs(50));
});

test.each(['tar', 'tar.gz', 'zip'] as const)('a %s cut at any byte fails archive.integrity', async (format) => {
  const small = chainOf({ entries: ENTRIES.slice(2) });
  const whole = PACKERS[format](ENTRIES.slice(2));
  const bytes = await whole.bytes.read();
  expect(await outcomeOf(...small.loose, whole)).toBe('consistent');
  for (let length = 0; length < bytes.length; length++) {
    const result = await verify({ inputs: [...small.loose, memoryFile(whole.name, bytes.subarray(0, length))] });
    expect(problemsOf(result), `cut at ${length}`).toEqual(['failed archive.integrity', 'unchecked subject.content']);
  }
});
