// Each algorithm against another implementation of it.
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { parseJson } from '../../../src/lib/encoding/json.ts';
import { canonicalDigest, canonicalJson, memoryFolder, patternMatcher, webHasher } from '../../../src/lib/index.ts';
import { FolderTree } from '../../../src/lib/sources/folder.ts';
import { findByteChange } from '../../../src/lib/encoding/byte-changes.ts';
import { listScope } from '../../../src/lib/inputs/list-scope.ts';
import { RunContext } from '../../../src/lib/run-context.ts';
import { manifestOf, sha256 } from '../../support/evidence.ts';
import { runs } from '../../support/runs.ts';
import { mapInPython } from './python.ts';

const textOf = (units: Iterable<string>, maxLength = 8) => fc.string({ unit: fc.constantFrom(...units), maxLength });

test('canonical form and its digest are those of Python’s json', async () => {
  const awkward = textOf([...'aB10"\\/\0\b\f\n\x1f\x7f\x85é<&\u2028\ue000\ufeff\uffff😀\u{10000}', '__proto__'], 4);
  const text = fc.oneof(awkward, fc.string({ unit: 'binary' }));
  const scalar = fc.oneof(text, fc.boolean(), fc.constant(null), fc.maxSafeInteger());
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 3 },
      scalar,
      fc.array(tie('value'), { maxLength: 4 }),
      fc.array(fc.tuple(text, tie('value')), { maxLength: 6 }).map(Object.fromEntries),
    ),
  }));
  // Lists of objects with the same keys take a short cut, so these have the same keys or nearly.
  const key = fc.constantFrom('9', '10', '__proto__', 'constructor', 'toJSON', '\uffff', '😀');
  const table = fc.uniqueArray(key, { maxLength: 4 }).chain((keys) => {
    const cell = fc.oneof({ weight: 20, arbitrary: scalar }, value);
    const row = fc
      .shuffledSubarray(keys, { minLength: Math.max(0, keys.length - 1) })
      .chain((own) => fc.tuple(...own.map((each) => fc.tuple(fc.constant(each), cell))));
    return fc.array(row.map(Object.fromEntries), { maxLength: 4 });
  });
  const values = await fc.sample(fc.oneof(value, table), runs(2000));
  const dump = 'json.dumps(x, sort_keys=True, separators=(",", ":"), ensure_ascii=False)';
  const expected = mapInPython(`[${dump}, hashlib.sha256(${dump}.encode()).hexdigest()]`, values);
  for (const [index, each] of values.entries())
    expect([canonicalJson(each), await canonicalDigest(each)]).toEqual(expected[index]);
});

describe('patterns', () => {
  test('match as Python’s fnmatchcase does', async () => {
    const set = textOf('abz!^-]\\😀', 6).map((body) => `[${body}]`);
    const pattern = fc
      .array(fc.oneof(set, fc.constantFrom(...'**??ab/[]!{,.\n😀')), { minLength: 1, maxLength: 4 })
      .map((parts) => parts.join(''))
      .filter((each) => /[*?[]/.test(each));
    const cases = await fc.sample(
      fc.tuple(pattern, fc.array(textOf('aabz/!^-[]\\.\n😀', 3), { minLength: 8 })),
      runs(3000),
    );
    const expected = mapInPython('[fnmatch.fnmatchcase(path, x[0]) for path in x[1]]', cases);
    const differing = cases.filter(
      ([each, paths], index) => String(paths.map(patternMatcher([each]))) !== String(expected[index]),
    );
    expect(differing).toEqual([]);
    expect(expected.flat().filter(Boolean).length).toBeGreaterThan(cases.length / 4);
  });

  test('do not backtrack without end', () => {
    expect(patternMatcher([`${'*a'.repeat(50)}*b`])('a'.repeat(5000))).toBe(false);
  });
});

test('a repeated key is found exactly where Python finds one', async () => {
  const key = fc.constantFrom('"a"', '"b"', '":"', '"{"', '""', '"__proto__"');
  const { text } = fc.letrec((tie) => ({
    text: fc.oneof(
      { maxDepth: 3 },
      fc.oneof(key, fc.constantFrom('null', '[]', '{}')),
      fc.array(tie('text'), { maxLength: 3 }).map((items) => `[${items}]`),
      fc.array(fc.tuple(key, tie('text')), { maxLength: 3 }).map((pairs) => `{${pairs.map((pair) => pair.join(':'))}}`),
    ),
  }));
  const texts = await fc.sample(text, runs(2000));
  const hook = 'lambda pairs: found.append(len(dict(pairs)) < len(pairs))';
  const expected = mapInPython(`(lambda found: [json.loads(x, object_pairs_hook=${hook}), any(found)][1])([])`, texts);
  expect(texts.map((each) => parseJson(Buffer.from(each)).problems.length > 0)).toEqual(expected);
  expect(new Set(expected).size).toBe(2);
});

test('strict JSON accepts what JSON.parse accepts, and gives the same value', () => {
  const pieces = [...'{}[]",:\\ \t\n\r\v\f\0\u00a0\u2028/*-+.01eEux', 'true', 'null', '\\u0041', '//', '""', 'NaN'];
  const edited = fc
    .tuple(fc.json({ maxDepth: 2 }), fc.nat(), fc.nat(2), textOf(pieces, 2))
    .map(([text, at, cut, put]) => text.slice(0, at % text.length) + put + text.slice((at % text.length) + cut));
  const check = async (text: string) => {
    const bytes = Buffer.from(text);
    const { value, problems } = parseJson(bytes);
    let expected;
    try {
      expected = JSON.parse(bytes.toString());
    } catch {
      const opensAsUtf16 = ['\0{', '{\0'].includes(text.slice(0, 2));
      expect(problems.at(-1)?.rule).toBe(opensAsUtf16 ? 'json.encoding' : 'json.syntax');
    }
    expect(JSON.stringify(value)).toBe(JSON.stringify(expected));
  };
  return fc.assert(fc.property(fc.oneof(edited, textOf(pieces)), check), runs(4000));
});

test('scope is what a plain recursive walk reaches', async () => {
  const folder = fc.array(fc.constantFrom('a', 'b', 'ab', '[a]'), { maxLength: 3 });
  const file = fc.tuple(folder, fc.constantFrom('x', 'y.log')).map((parts) => parts.flat().join('/'));
  const place = fc.oneof(file, ...[1, 2].map((depth) => folder.map((parts) => parts.slice(0, depth).join('/') || '.')));
  const exclusion = fc.oneof(place, fc.constantFrom('*.log', '**/b', '**/*.log', 'a*b', '?', 'a/?', '*/x'));
  const lists = [
    fc.uniqueArray(file, { minLength: 6, maxLength: 20 }),
    fc.uniqueArray(place, { minLength: 1, maxLength: 3 }),
    fc.uniqueArray(exclusion, { maxLength: 3 }),
  ] as const;
  const check = async (paths: string[], roots: string[], exclusions: string[]) => {
    const isExcluded = (path: string) =>
      exclusions.some((each) =>
        /[*?[]/.test(each) ? patternMatcher([each])(path) : each === '.' || `${path}/`.startsWith(`${each}/`),
      );
    const input = memoryFolder(
      'tree',
      paths.map((path) => ({ path, content: '' })),
    );
    const reached = new Set(roots.filter((root) => paths.includes(root) && !isExcluded(root)));
    async function visit(above: string) {
      for (const { name, kind } of await input.list(above)) {
        const path = above ? `${above}/${name}` : name;
        if (isExcluded(path)) continue;
        if (kind === 'folder') await visit(path);
        else reached.add(path);
      }
    }
    for (const root of roots) await visit(root === '.' ? '' : root);
    const place = { tree: new FolderTree(input), top: '' };
    const { found } = await listScope(place, manifestOf([], { declared_roots: roots, exclusions }), new RunContext());
    expect(new Set(found.keys())).toEqual(reached);
  };
  await fc.assert(fc.property(...lists, check), runs(500));
});

test('a running hash and its copy are Node’s SHA-256 at every length and split', async () => {
  const bytes = Uint8Array.from({ length: 130 }, (_, index) => index * 7);
  for (let length = 0; length <= bytes.length; length++) {
    const digests = new Set([await webHasher.digest(bytes.slice(0, length))]);
    for (let split = 0; split <= length; split++) {
      const hash = await webHasher.begin();
      hash.update(bytes.subarray(0, split));
      digests.add(hash.digest(bytes.subarray(split, length)));
      const copy = hash.copy();
      hash.update(bytes);
      copy.update(bytes.subarray(split, length));
      digests.add(copy.digest());
    }
    expect([...digests]).toEqual([sha256(bytes.subarray(0, length))]);
  }
});

test('a byte change is named as whole-text replacement would name it, at every chunk split', async () => {
  const endings = (text: string) => [text, text.replace(/\r?\n$/, ''), `${text}\n`, `${text}\r\n`];
  const marks = (text: string) => [text, text.startsWith('\ufeff') ? text.slice(1) : `\ufeff${text}`];
  const lines = (text: string) => ['\n', '\r\n'].map((newline) => text.replace(/\r?\n/g, newline));
  const check = async (text: string, pick: number) => {
    const byCause = {
      'final-newline': endings(text),
      bom: marks(text).flatMap(endings),
      'line-endings': lines(text).flatMap(marks).flatMap(endings),
    };
    const others = [...new Set([...Object.values(byCause).flat(), `${text}x`])].filter((each) => each !== text);
    const wanted = others[pick % others.length];
    const expected = Object.entries(byCause).find(([, texts]) => texts.includes(wanted))?.[0];
    const bytes = new TextEncoder().encode(text);
    const splits = Array.from({ length: bytes.length + 1 }, (_, at) => [bytes.slice(0, at), bytes.slice(at)]);
    for (const chunks of [...splits, Array.from(bytes, (byte) => Uint8Array.of(byte))])
      expect(await findByteChange(chunks, new Set([sha256(wanted)]), webHasher)).toBe(expected);
  };
  await fc.assert(fc.property(textOf(['a', '\n', '\r\n', '\rb', '\ufeff']), fc.nat(), check), runs(300));
});
