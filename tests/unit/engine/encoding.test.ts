import { describe, expect, test } from 'vitest';
import { findByteChange } from '../../../src/lib/encoding/byte-changes.ts';
import { parseJson } from '../../../src/lib/encoding/json.ts';
import { webHasher } from '../../../src/lib/index.ts';
import { sha256 } from '../../support/evidence.ts';

const parse = (text: string) => parseJson(Buffer.from(text));
const rulesOf = (text: string) => parse(text).problems.map(({ rule }) => rule);

describe('JSON past 16 MiB', () => {
  const filler = `"${'x'.repeat(2 ** 24)}"`;

  test.each([
    [`{"entries":${filler},"schema_version":"subject-manifest.v1"}`, []],
    [`\ufeff{"schema\\u005fversion" : "subject-manifest.v\\u0031","entries":${filler}}`, []],
    [`{"declared_roots":[],"entries":[${filler},`, ['json.syntax']],
    [`{"entries":${filler},"schema_version":"verdict.v2"}`, ['input.limit']],
    [`{"a":{"schema_version":"subject-manifest.v1"},"entries":${filler}}`, ['input.limit']],
    [`["schema_version","subject-manifest.v1",${filler}]`, ['input.limit']],
  ])('is read only if it is a manifest (%#)', (text, rules) => {
    expect(rulesOf(text)).toEqual(rules);
  });
});

test('too many levels are placed, and brackets in strings or in prose are no levels', () => {
  expect(parse(`{\n"é😀":${'['.repeat(64)}`).problems).toMatchObject([{ rule: 'input.limit', line: 2, column: 70 }]);
  expect(rulesOf(`["\\"${'['.repeat(99)}"]`)).toEqual([]);
  expect(rulesOf(`Prose ${'['.repeat(99)}`)).toEqual(['json.syntax']);
  expect(rulesOf(`[]${'['.repeat(99_999)}`)).toEqual(['json.syntax']);
});

test('a number that parsing changes is noted', () => {
  const texts = ['[1,-20,true,false,"1.5"]', '[1.0]', '[1e2]', '[1E2]', '[9007199254740993]'];
  expect(texts.map((text) => parse(text).lossyNumber)).toEqual([false, true, true, true, true]);
});

describe('a byte change', () => {
  const text = 'Été 😀\nsecond line\n';
  const utf16 = (saved: string) => Buffer.from(`\ufeff${saved}`, 'utf16le');
  const causeOf = (bytes: Uint8Array, wanted: string | Uint8Array, step = bytes.length) => {
    const chunks = Array.from({ length: Math.ceil(bytes.length / step) }, (_, n) =>
      bytes.subarray(n * step, (n + 1) * step),
    );
    return findByteChange(chunks, new Set([sha256(wanted)]), webHasher);
  };

  test.each([text, text.replaceAll('\n', '\r\n'), text.trimEnd()])(
    'is the encoding for %j as UTF-16',
    async (saved) => {
      for (const bytes of [utf16(saved), utf16(saved).swap16()]) {
        for (const step of [1, 3, 100]) expect(await causeOf(bytes, text, step)).toBe('encoding');
        expect(await causeOf(bytes, `\ufeff${text}`)).toBe('encoding');
        expect(await causeOf(bytes, `${text}x`)).toBeUndefined();
      }
    },
  );

  test('is not the encoding without a mark, for broken UTF-16, or where UTF-16 was judged', async () => {
    expect(await causeOf(utf16(text).subarray(2), text)).toBeUndefined();
    expect(await causeOf(utf16('\ud800'), '\ufffd')).toBeUndefined();
    expect(await causeOf(Buffer.concat([utf16(text), Buffer.from('\n')]), utf16(text))).toBe('final-newline');
  });

  test('is found across the pieces of a long file', async () => {
    const long = 'ab\r\n'.repeat(50_000);
    for (const lead of ['', 'x', 'xx', 'xxx'])
      expect(await causeOf(Buffer.from(lead + long), lead + long.replaceAll('\r', ''))).toBe('line-endings');
  });
});
