import { gzipSync } from 'node:zlib';
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import {
  exitCodeOf,
  memoryFile,
  memoryFolder,
  openLink,
  reviewLink,
  summarise,
  verify,
  type Input,
} from '../../../src/lib/index.ts';
import { LINK_CHARACTERS, LINK_UNPACKED_BYTES } from '../../../src/lib/inputs/links.ts';
import { unpackFiles } from '../../../src/lib/report/share-url.ts';
import { testKey } from '../../../src/site/conformance/kit/sign.ts';
import {
  chainOf,
  ENTRIES,
  INTENT,
  jsonFile,
  manifestOf,
  problemsOf,
  receiptOf,
  sha256,
  storeEntries,
  verdictOf,
} from '../../support/evidence.ts';
import { runs } from '../../support/runs.ts';

/** Links live on in old reviews, so this one is never to be made anew. */
const FIRST_FORMAT =
  '1.H4sIAAAAAAACA7VUTW8bNxD9KwJ7ldXhN6mb0QZFDwWKpqdmA2VIDi3GEmXsUoIDw_-92F3ZkWO0ARLkuI-zb97MvJl3D6zintiaAQGYzFGSBE-gSQDmrGSCnLjJMhtlQQkZQUWTLVdGK--F8CSDUMGvPg6Hypas0X1ja_bQMYyR7hrWSJtUbmhoHVt3zAmROSWVnUSSmjsgR9yFKAM67mySNugYctSggtTWmAQ2BwKXwQKmji07hn0rGWO7JP7eAmbiY9se-k081LGOTUkT9YxOAXFL8ZZG-F3Hrn-54h17P8J9adQXHPGHjtGpJBoL7ykPc2yjoa1veqI2_3GmnimWHesJh0OdsN_b4q4vtQ2LQ6XV-XU47uY6_7x--7ZjjyPHf6XB3W5OkktNpd5Mb9N3T8O20jBssI2R2MqUc5zWBFC_GSlbaZ-mZP2xVporHw7HPtIT2sqeOva47Fg9tM1FV8Y0Q9zSHjcn6odyrulEfSqxrU5iJjuGjxTbZo-1ZBpeDJKDCOAwJEkySacUpsQtkFbSCNSCNFqlYjbotQeInsdowVkTFedSzA454a4kbJQ2OLMKEOYK_BX4v7lYA6wB_rmMfD3154c5bC7gcgRdZY_L5wX6XmOvSm1U2-cV-mnx22iXRdvS4jhQ39WujnZZLz5MPvrw5BJcTN-l3qxeSnrq7uvdjFgPtUTc_bgJJIo77Clt-sOhnd25mm1JtfWFhvOyXCTWlDAGdATcUZbSxxC9zdmC1TFyQxiTlk5z64zmFqTWTqZkgUBY7_WUmO4pHhuG3WjWjLuBlh27LXWeai4jvuzYHbbthPz15vrXP96s9mn080s9ISdCCuBizsGgNEq6EBMXKaHQiluSMSVpMidLygkUTvmkpRdCC-fCaz2tP35FTij15_Od-FIOBGGIAijlpbROGyd1QGMC6UBaChuAGyEMiuCTDt6rDCojOBe19dl_U3uGPs56VuMUv5SUtQcjpY0qSCtM1o5DzCE4lIEEV9YEbiAYSqOcGAxIJB1Qh5zJ-vT1Dg2f9rtSb1-L2mOps6bJU_dxdxzPzfA_V-h8dq6eF-PEz3v8_l-EXCDiCgcAAA';

const SITE = 'https://site.example/docs/';
const pack = async (inputs: Input[]) => reviewLink(await verify({ inputs }), SITE);
const open = async (link: string) => verify(await openLink(link));
const linkOf = (json: string) => `1.${gzipSync(json).toString('base64url')}`;

test('a link of format 1 keeps opening', async () => {
  const result = await open(`#files=${FIRST_FORMAT}`);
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
    expect(link).toMatch(/^https:\/\/site\.example\/docs\/verify\/#verdict=\w{64}&files=1\.[\w-]+$/);
    const [record] = (await open(link)).verdicts;
    expect([record.verdict, record.manifest?.manifest, record.intent?.bytes]).toEqual([verdict, manifest, bytes]);
  };
  return fc.assert(fc.property(fc.oneof(text, fc.uint8Array()), check), runs(50));
});

test('a link cut at any point is called damaged', async () => {
  for (let length = 0; length < FIRST_FORMAT.length; length++)
    await expect(unpackFiles(FIRST_FORMAT.slice(0, length))).rejects.toThrow('The link is damaged');
});

test('a link opens at the limit of its unpacked size, and not past it', async () => {
  const json = '[{"name":"a","text":""}]';
  expect(await unpackFiles(linkOf(json.padEnd(LINK_UNPACKED_BYTES)))).toEqual([{ name: 'a', text: '' }]);
  await expect(unpackFiles(linkOf(json.padEnd(LINK_UNPACKED_BYTES + 1)))).rejects.toThrow('limit of 4 MiB');
});

test.each([
  ['that is too long', '1.'.padEnd(LINK_CHARACTERS + 1, 'A'), 'limit of 60,000 characters'],
  ['of a later format', '2.AAAA', 'newer release'],
  ['with base64 that does not decode', linkOf('[{"name":"a","base64":"AB=="}]'), 'damaged'],
])('a link %s is refused', (_, link, message) => expect(unpackFiles(link)).rejects.toThrow(message));

test('files that do not fit make no link', async () => {
  const intent = Array.from({ length: 2000 }, (_, index) => sha256(String(index))).join('');
  await expect(pack(chainOf({ intent }).loose)).rejects.toThrow('does not fit in a link');
});

describe('the sender’s answer against the recipient’s', () => {
  const base = manifestOf(ENTRIES.slice(1));
  const manifest = manifestOf(ENTRIES, { base_manifest_digest: base.canonical_manifest_digest });
  const intent = '# Greet\n\n- AC-1: It greets.\n';
  const key = testKey('sender');
  const project = memoryFolder('project', ENTRIES);

  const situation = fc.record({
    result: fc.constantFrom('PASS', 'PASS', 'FAIL', 'NOT_PROVEN'),
    exitCode: fc.constantFrom(0, 0, 0, 1),
    criterion: fc.constantFrom('AC-1', 'AC-1', 'AC-1', 'AC-9'),
    inStore: fc.boolean(),
    absent: fc.subarray(['intents', 'manifests', 'base', 'receipts'], { maxLength: 1 }),
    extras: fc.subarray(
      ['intent', 'ticket', 'named', 'edited', 'fail', 'v3', 'cut', 'manifest', 'signature', 'forged', 'notes'],
      { maxLength: 2 },
    ),
    tree: fc.constantFrom('none', 'same', 'same', 'changed'),
    isPinned: fc.boolean(),
    hasSigners: fc.constantFrom(false, false, false, true),
  });

  function requestOf({ result, exitCode, criterion, inStore, absent, extras, tree, isPinned, hasSigners }) {
    const receipt = receiptOf(manifest, { exit_code: exitCode });
    const criteria = [{ id: criterion, result: 'PASS', evidence_refs: ['t'] }];
    const verdict = verdictOf(manifest, intent, { verdict: result, criteria, evidence_refs: [receipt.reference] });
    const entries = [
      ...storeEntries({ verdict, manifest, intent }),
      receipt,
      { path: 'base.json', content: JSON.stringify(base) },
    ]
      .map(({ path, content }) => ({ path, content }))
      .filter(({ path }) => !absent.some((part) => path.startsWith(part)));
    const signatureName = `${verdict.artifact_digest}.json.sig`;
    const others = {
      intent: memoryFile('intent (1).md', 'Other'),
      ticket: memoryFile('ticket.md', `${intent}- AC-2: More.\n`),
      named: memoryFile('named.md', 'Named'),
      edited: jsonFile('edited.json', { ...verdict, checked: ['all'] }),
      fail: jsonFile(
        'fail.json',
        verdictOf(manifest, intent, { verdict: 'FAIL', validated_at: '2026-09-09T10:00:00Z' }),
      ),
      v3: jsonFile('next.json', { ...verdict, schema_version: 'verdict.v3' }),
      cut: memoryFile('cut.json', '{"a":'),
      manifest: jsonFile('other.json', manifestOf([])),
      signature: memoryFile(signatureName, key.sign(storeEntries({ verdict, manifest, intent })[0].content)),
      forged: memoryFile(signatureName, key.sign('other')),
      notes: memoryFile('notes.txt', 'A secret'),
    };
    const trees = { none: [], same: [project], changed: [memoryFolder('project', ENTRIES.slice(1))] };
    const evidence = inStore
      ? [memoryFolder('store', entries)]
      : entries.map(({ path, content }) => memoryFile(path.split('/').at(-1), content));
    return {
      inputs: [...evidence, ...extras.map((name) => others[name]), ...trees[tree]],
      intent: extras.includes('named') ? others.named : undefined,
      expect: isPinned ? verdict.artifact_digest : undefined,
      signers: hasSigners ? key.line('sender') : undefined,
    };
  }

  test('a link never opens better, and is refused only for what it cannot hold', () => {
    const WORST_FIRST = ['INCONSISTENT', 'NO_ALLOWED_SIGNER', 'FAIL', 'NOT_PROVEN', 'UNCHECKED', 'INCOMPLETE', 'PASS'];
    const rank = (verification) => WORST_FIRST.indexOf(summarise(verification).status);
    const check = async (drawn) => {
      const sender = await verify(requestOf(drawn));
      const link = await reviewLink(sender, SITE).catch((error) => void expect(error.code).toBe('link.unavailable'));
      const cannotHold = sender.checks.some(
        ({ rule, status }) => status === 'failed' && /^subject\.|^signature\.signer/.test(rule),
      );
      expect(link === undefined).toBe(cannotHold);
      if (!link) return;
      const request = await openLink(link);
      const recipient = await verify(request);
      expect(rank(recipient)).toBeLessThanOrEqual(rank(sender));
      expect(recipient.outcome === 'inconsistent').toBe(sender.outcome === 'inconsistent');
      expect(request.inputs.map(({ name }) => name)).not.toContain('notes.txt');
      // With the same project, the recipient passes it exactly if the sender did.
      if (drawn.tree === 'same')
        expect(exitCodeOf(await verify({ ...request, subject: project })) === 0).toBe(exitCodeOf(sender) === 0);
    };
    return fc.assert(fc.asyncProperty(situation, check), runs(80));
  });
});

test('a result that is not headed PASS gives no link that is', async () => {
  const { loose } = chainOf();
  const unrelated = memoryFolder('other', [{ path: 'other.txt', content: 'x' }]);
  expect(summarise(await verify({ inputs: [...loose, unrelated] })).headline).toBe('INCOMPLETE');
  await expect(pack([...loose, unrelated])).rejects.toMatchObject({ code: 'link.unavailable' });
});

test('an edited intent that is sent in a folder with its verdict fails, in a link too', async () => {
  const { verdict, manifest, intent, tree } = chainOf();
  const entries = [
    { path: 'verdict.json', content: JSON.stringify(verdict) },
    { path: 'manifest.json', content: JSON.stringify(manifest) },
    { path: 'intent.md', content: `${intent}More.\n` },
  ];
  for (const more of [[], [{ path: 'first-intent.md', content: intent }]]) {
    const inputs = [memoryFolder('sent', [...entries, ...more]), tree];
    expect(problemsOf(await verify({ inputs }))).toContain('failed chain.intent');
    expect((await open(await pack(inputs))).outcome).toBe('inconsistent');
  }
});
