// A part of the chain that cannot be read, or does not hold, keeps a PASS from exit 0.
import { describe, expect, test } from 'vitest';
import { BUFFER_BYTES } from '../../../src/lib/limits.ts';
import { memoryFile, memoryFolder, verify } from '../../../src/lib/index.ts';
import { wireStrings } from '../../../src/lib/signatures/wire.ts';
import { armor, testKey } from '../../../src/site/conformance/kit/sign.ts';
import {
  chainOf,
  ENTRIES,
  INTENT,
  jsonFile,
  manifestOf,
  receiptOf,
  sha256,
  storeEntries,
} from '../../support/evidence.ts';
import { edgeOf, ledgerOf } from '../../support/ledger.ts';
import { denying, endOf } from './verified.ts';

const chain = chainOf();
const { loose, tree } = chain;
const LEDGER = ledgerOf([...'abc'].map((id) => edgeOf(id, 'z')));
const storeOf = (...entries) => memoryFolder('store', entries.flat());

describe('the criteria are not known for an intent', () => {
  const utf16 = Buffer.from(`\ufeff${INTENT}AC-2: It is left out.\n`, 'utf16le');

  test.each([
    ['in UTF-16LE', utf16],
    ['in UTF-16BE', Buffer.from(utf16).swap16()],
    ['that is too large to read', Buffer.alloc(BUFFER_BYTES + 1)],
  ])('%s', async (_, intent) => {
    expect(await endOf([...chainOf({ intent }).loose, tree])).toEqual([3, 'unchecked chain.criteria']);
  });
});

test('each loose intent is checked against its name', async () => {
  const [right, wrong] = [sha256(INTENT), sha256('other')].map((name) => memoryFile(`${name}.intent`, INTENT));
  expect(await endOf([...loose, right, wrong, tree])).toEqual([1, 'failed intent.address']);
});

test('a malformed base leaves the deletions unchecked', async () => {
  const base = manifestOf([], { entries: 'none' });
  const { loose } = chainOf({ scope: { base_manifest_digest: base.canonical_manifest_digest } });
  expect(await endOf([...loose, jsonFile('base.json', base), tree])).toEqual([
    1,
    'failed manifest.shape',
    'unchecked chain.base',
  ]);
});

test('a malformed manifest fails in a store as it does loose', async () => {
  const store = storeOf(storeEntries(chainOf({ scope: { exclusions: 'none' } })));
  expect(await endOf([store, tree])).toEqual([1, 'failed manifest.shape', 'unchecked subject.content']);
});

describe('a cited file', () => {
  const citing = (reference) => chainOf({ fields: { evidence_refs: [reference] } }).loose;

  test('is a malformed receipt in a store', async () => {
    const receipt = receiptOf(chain.manifest, { exit_code: 'none' });
    expect(await endOf([...citing(receipt.reference), storeOf(receipt), tree])).toEqual([1, 'failed receipt.shape']);
  });

  const report = `log:out/test.log#sha256=${sha256('passed')}`;
  const logs = storeOf({ path: 'test.log', content: 'failed' });

  test('has only its name in common with one in a folder', async () => {
    expect(await endOf([...citing(report), logs, tree])).toEqual([3, 'unchecked chain.evidence']);
  });

  test('that could not be read is named, and so is a second', async () => {
    const evidence_refs = [`log:a.log#sha256=${sha256('a')}`, report];
    const paths = ['a.log', 'test.log'];
    const store = denying(storeOf(paths.map((path) => ({ path, content: '' }))), ...paths);
    const inputs = [...chainOf({ fields: { evidence_refs } }).loose, store, tree];
    const { checks } = await verify({ inputs });
    expect(checks.filter(({ status }) => status !== 'ok')).toMatchObject(
      paths.map((path) => ({ file: `store/${path}` })),
    );
  });

  test('is a damaged archive, which an intent with an archive’s name is not', async () => {
    const cited = citing(`log:logs.zip#sha256=${sha256('PK')}`);
    expect(await endOf([...cited, memoryFile('logs.zip', 'PK'), tree])).toEqual([1, 'failed archive.integrity']);
    expect(await endOf([...loose.slice(0, 2), memoryFile('intent.zip', INTENT), tree])).toEqual([0]);
  });

  test('may be the one that could not be read', async () => {
    expect(await endOf([...citing(report), denying(logs, 'test.log'), tree])).toEqual([
      3,
      'unchecked input.unreadable',
    ]);
  });
});

describe('a store', () => {
  const entries = storeEntries(chain);
  const lost = { path: `verdicts/sha256/${sha256('lost')}.json`, content: '{' };
  const unreadable = denying(storeOf(entries, lost), lost.path);
  const pin = { expect: chain.verdict.artifact_digest };

  test('with a verdict that cannot be read is unchecked, unless another is pinned', async () => {
    expect(await endOf([unreadable, tree])).toEqual([3, 'unchecked input.unreadable']);
    const { outcome, asides } = await verify({ inputs: [unreadable, tree], ...pin });
    expect([outcome, asides.map(({ rule }) => rule)]).toEqual(['consistent', ['input.unreadable']]);
  });

  test('says why the pinned verdict is not there', async () => {
    const request = { expect: sha256('lost') };
    expect(await endOf([unreadable], request)).toEqual([1, 'unchecked input.unreadable', 'failed chain.expected']);
    expect(await endOf([storeOf(entries, lost)], request)).toEqual([1, 'failed json.syntax', 'failed chain.expected']);
  });

  test('with an edited copy of the pinned verdict’s intent fails, though the right one is loose', async () => {
    const edited = entries.with(2, { ...entries[2], content: 'Edited' });
    expect(await endOf([storeOf(edited), chain.files.intent, tree], pin)).toEqual([1, 'failed intent.address']);
  });

  test('in a project is unchecked while one of the project’s bundles is damaged', async () => {
    const files = chainOf({ scope: { exclusions: ['.agents', '.evidence'] } });
    const own = storeEntries(files).map((entry) => ({ ...entry, path: `.agents/ao/${entry.path}` }));
    const project = memoryFolder('project', [...ENTRIES, ...own, { path: '.evidence/a.tar.gz', content: '' }]);
    expect(await endOf([project])).toEqual([3, 'unchecked input.format']);
  });

  test('does not excuse a wrong loose intent by an unpinned verdict that lacks its own', async () => {
    const [other] = storeEntries(chainOf({ intent: 'Other' }));
    const inputs = [storeOf(entries, other), memoryFile('intent.md', 'Wrong'), tree];
    expect(await endOf(inputs, pin)).toEqual([1, 'failed chain.intent']);
  });

  test('does not excuse a loose copy of an unpinned verdict under a wrong address', async () => {
    const other = chainOf({ fields: { verdict: 'FAIL' } });
    const inputs = [storeOf(entries, storeEntries(other)[0]), jsonFile(`${sha256('wrong')}.json`, other.verdict), tree];
    expect(await endOf(inputs, pin)).toEqual([1, 'failed verdict.address']);
  });
});

test('a signature that cannot be checked meets no list of signers', async () => {
  const signature = armor(wireStrings('ssh-dss'), 'agentops-verdict', 'sha512', wireStrings('ssh-dss', ''));
  const inputs = [...loose, memoryFile('verdict.json.sig', signature), tree];
  expect(await endOf(inputs, { signers: testKey('ana').line('ana') })).toEqual([
    3,
    'unchecked signature.valid',
    'unchecked signature.signer',
  ]);
});

describe('beside a sound one', () => {
  const { acceptance_digest, subject_manifest_digest, artifact_digest } = chain.verdict;
  const sound = {
    ...{ schema_version: 'rpi-report.v1', status: 'PASS', intent_ref: 'intent.md', verdict_ref: 'verdict.json' },
    ...{ acceptance_digest, subject_manifest_digest, verdict_digest: artifact_digest, checked: [], not_checked: [] },
  };

  test.each([
    [{ status: 'FAIL' }, 1, 'failed chain.report'],
    [{ status: 'NOT_BUILT', verdict_ref: null, verdict_digest: null }, 3, 'unchecked chain.report'],
  ])('a report with %j is checked too', async (fields, ...end) => {
    const reports = [jsonFile('a.json', sound), jsonFile('b.json', { ...sound, ...fields })];
    expect(await endOf([...loose, ...reports, tree])).toEqual(end);
  });

  test('a broken ledger is checked too', async () => {
    const ledgers = [memoryFile('a.jsonl', LEDGER), memoryFile('b.jsonl', LEDGER.replace(/\n.*/, ''))];
    expect(await endOf([...loose, ...ledgers, tree])).toEqual([1, 'failed ledger.chain']);
  });
});

test('a ledger that can be read only once is unchecked', async () => {
  const ledger = memoryFile('a.jsonl', LEDGER);
  const stream = () => {
    throw new Error('It is gone.');
  };
  const inputs = [...loose, { ...ledger, bytes: { ...ledger.bytes, stream } }, tree];
  expect(await endOf(inputs)).toEqual([3, 'unchecked input.unreadable']);
});
