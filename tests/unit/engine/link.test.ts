import { gzipSync } from 'node:zlib';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { memoryFile, verify, type Input } from '../../../src/lib/index.ts';
import { LINK_CHARACTERS, LINK_UNPACKED_BYTES, packLink, unpackLink } from '../../../src/lib/report/share-url.ts';
import { inputOf } from '../../../src/lib/scenario.ts';
import { chainOf, INTENT, problemsOf, sha256 } from '../../support/evidence.ts';
import { runs } from '../../support/runs.ts';

/** Links live on in old reviews, so this one is never to be made anew. */
const FIRST_FORMAT =
  '1.H4sIAAAAAAACA7VUTW8bNxD9KwJ7ldXhN6mb0QZFDwWKpqdmA2VIDi3GEmXsUoIDw_-92F3ZkWO0ARLkuI-zb97MvJl3D6zintiaAQGYzFGSBE-gSQDmrGSCnLjJMhtlQQkZQUWTLVdGK--F8CSDUMGvPg6Hypas0X1ja_bQMYyR7hrWSJtUbmhoHVt3zAmROSWVnUSSmjsgR9yFKAM67mySNugYctSggtTWmAQ2BwKXwQKmji07hn0rGWO7JP7eAmbiY9se-k081LGOTUkT9YxOAXFL8ZZG-F3Hrn-54h17P8J9adQXHPGHjtGpJBoL7ykPc2yjoa1veqI2_3GmnimWHesJh0OdsN_b4q4vtQ2LQ6XV-XU47uY6_7x--7ZjjyPHf6XB3W5OkktNpd5Mb9N3T8O20jBssI2R2MqUc5zWBFC_GSlbaZ-mZP2xVporHw7HPtIT2sqeOva47Fg9tM1FV8Y0Q9zSHjcn6odyrulEfSqxrU5iJjuGjxTbZo-1ZBpeDJKDCOAwJEkySacUpsQtkFbSCNSCNFqlYjbotQeInsdowVkTFedSzA454a4kbJQ2OLMKEOYK_BX4v7lYA6wB_rmMfD3154c5bC7gcgRdZY_L5wX6XmOvSm1U2-cV-mnx22iXRdvS4jhQ39WujnZZLz5MPvrw5BJcTN-l3qxeSnrq7uvdjFgPtUTc_bgJJIo77Clt-sOhnd25mm1JtfWFhvOyXCTWlDAGdATcUZbSxxC9zdmC1TFyQxiTlk5z64zmFqTWTqZkgUBY7_WUmO4pHhuG3WjWjLuBlh27LXWeai4jvuzYHbbthPz15vrXP96s9mn080s9ISdCCuBizsGgNEq6EBMXKaHQiluSMSVpMidLygkUTvmkpRdCC-fCaz2tP35FTij15_Od-FIOBGGIAijlpbROGyd1QGMC6UBaChuAGyEMiuCTDt6rDCojOBe19dl_U3uGPs56VuMUv5SUtQcjpY0qSCtM1o5DzCE4lIEEV9YEbiAYSqOcGAxIJB1Qh5zJ-vT1Dg2f9rtSb1-L2mOps6bJU_dxdxzPzfA_V-h8dq6eF-PEz3v8_l-EXCDiCgcAAA';

const pack = async (inputs: Input[]) => packLink((await verify({ inputs })).verdicts[0]);
const open = async (link: string) => verify({ inputs: (await unpackLink(link)).map(inputOf) });
const linkOf = (json: string) => `1.${gzipSync(json).toString('base64url')}`;

test('a link of format 1 keeps opening', async () => {
  const result = await open(FIRST_FORMAT);
  expect(problemsOf(result)).toEqual(['unchecked subject.content']);
  expect(result.verdicts).toMatchObject([
    { digest: '0e006f1a3e309e05e20aff43d0fd16f3f6470423c04c6f71465499229e3b24b9', intent: { text: INTENT } },
  ]);
});

test('a link gives back the verdict, the manifest and the intent’s exact bytes', () => {
  const text = fc.string({ unit: 'binary' }).map((each) => new TextEncoder().encode(`\ufeff${each}\r\n`));
  const check = async (bytes: Uint8Array) => {
    const { files, verdict, manifest } = chainOf({ fields: { acceptance_digest: sha256(bytes) } });
    const link = await pack([files.verdict, files.manifest, memoryFile('intent', bytes)]);
    expect(link).toMatch(/^1\.[\w-]+$/);
    const [record] = (await open(link)).verdicts;
    expect([record.verdict, record.manifest?.manifest, record.intent?.bytes]).toEqual([verdict, manifest, bytes]);
  };
  return fc.assert(fc.property(fc.oneof(text, fc.uint8Array()), check), runs(50));
});

test('a link cut at any point is called damaged', async () => {
  for (let length = 0; length < FIRST_FORMAT.length; length++)
    await expect(unpackLink(FIRST_FORMAT.slice(0, length))).rejects.toThrow('The link is damaged');
});

test('a link opens at the limit of its unpacked size, and not past it', async () => {
  const json = '[{"name":"a","text":""}]';
  expect(await unpackLink(linkOf(json.padEnd(LINK_UNPACKED_BYTES)))).toEqual([{ name: 'a', text: '' }]);
  await expect(unpackLink(linkOf(json.padEnd(LINK_UNPACKED_BYTES + 1)))).rejects.toThrow('limit of 4 MiB');
});

test.each([
  ['that is too long', '1.'.padEnd(LINK_CHARACTERS + 1, 'A'), 'limit of 60,000 characters'],
  ['of a later format', '2.AAAA', 'newer release'],
  ['with base64 that does not decode', linkOf('[{"name":"a","base64":"AB=="}]'), 'damaged'],
])('a link %s is refused', (_, link, message) => expect(unpackLink(link)).rejects.toThrow(message));

test('files that do not fit make no link', async () => {
  const intent = Array.from({ length: 2000 }, (_, index) => sha256(String(index))).join('');
  await expect(pack(chainOf({ intent }).loose)).rejects.toThrow('do not fit in a link');
});
