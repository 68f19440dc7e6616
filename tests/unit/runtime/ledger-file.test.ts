import {
  appendFileSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  statSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { addToLedger, defaultLedger, readLedger, recordVerdict } from '../../../src/node/ledger/file.ts';
import { lockFile } from '../../../src/node/disk/lock.ts';
import { scratchFolder } from '../../support/cli.ts';
import { edgeOf, ledgerOf } from '../../support/ledger.ts';
import { verdictOf } from '../../support/on-disk.ts';

const [FIRST, SECOND] = [edgeOf('a', 'b'), edgeOf('b', 'c')];

function ledgerWith(text, mode = 0o644) {
  const file = join(scratchFolder(), 'ledger.jsonl');
  writeFileSync(file, text, { mode });
  return file;
}

test('an edge is added once, whatever its time, and after a last line with no newline', async () => {
  const file = ledgerWith(ledgerOf([FIRST]).trimEnd());
  const additions = await addToLedger(file, [{ ...FIRST, ts: '2030-01-01T00:00:00Z' }, SECOND, SECOND]);
  expect(additions.map(({ added, record }) => [added, record.ts])).toEqual(
    [false, true, false].map((added) => [added, FIRST.ts]),
  );
  expect(readFileSync(file, 'utf8')).toBe(ledgerOf([FIRST, SECOND]));
  expect(readdirSync(dirname(file))).toEqual(['ledger.jsonl']);
});

test('a link stays a link, and a private ledger private', async () => {
  const file = ledgerWith('', 0o600);
  symlinkSync(file, `${file}.link`);
  await addToLedger(`${file}.link`, [FIRST]);
  expect([lstatSync(`${file}.link`).isSymbolicLink(), statSync(file).mode & 0o777]).toEqual([true, 0o600]);
  expect((await readLedger(file)).records).toBe(1);
});

test.each([
  ['an edited record', ledgerOf([FIRST, SECOND]).replace('"a"', '"z"'), /line 1/],
  ['half a last line', ledgerOf([FIRST, SECOND]).slice(0, -9), /line 2/],
  ['another kind of file', 'notes\n', /line 1/],
])('%s is refused and left as it is', async (_, text, message) => {
  const file = ledgerWith(text);
  await expect(addToLedger(file, [edgeOf('c', 'd')])).rejects.toMatchObject({
    code: 'ledger.broken',
    message: expect.stringMatching(message),
  });
  expect([readFileSync(file, 'utf8'), readdirSync(dirname(file))]).toEqual([text, ['ledger.jsonl']]);
});

test('a writer that stalls loses its lock, and cannot then undo what others added', async () => {
  const file = ledgerWith('');
  const stalled = await lockFile(file, 0o644);
  await stalled.next.writeFile(ledgerOf([SECOND]));
  await stalled.next.utimes(0, 0);
  await addToLedger(file, [FIRST]);
  expect(await stalled.publish()).toBe(false);
  await stalled.release();
  expect(readFileSync(file, 'utf8')).toBe(ledgerOf([FIRST]));
});

test('an old claim from another machine and AgentOps’s own lock file hold no writer up', async () => {
  const file = ledgerWith('');
  const entry = `${file}.writing/${'0'.repeat(12)}-1-00`;
  mkdirSync(dirname(entry));
  for (const path of [entry, `${file}.lock`]) writeFileSync(path, '');
  utimesSync(entry, 0, 0);
  await Promise.all(Array.from({ length: 16 }, (_, index) => addToLedger(file, [edgeOf('a', `b${index}`)])));
  expect(await readLedger(file)).toMatchObject({ records: 16 });
});

test('a verdict is recorded once, and what goes wrong is only a warning', async () => {
  const [file, verdict] = [join(scratchFolder(), 'new/ledger.jsonl'), verdictOf()];
  expect((await recordVerdict(file, verdict)).warnings).toEqual([expect.stringMatching(/new one was started/)]);
  expect((await recordVerdict(file, verdict)).warnings).toEqual([]);
  expect((await readLedger(file)).recent.map(({ from_id, to_id }) => [from_id, to_id])).toEqual([
    [verdict.artifact_digest, verdict.acceptance_digest],
    [verdict.artifact_digest, verdict.subject_manifest_digest],
  ]);
  appendFileSync(file, '{');
  expect((await recordVerdict(file, verdict)).warnings).toEqual([expect.stringMatching(/not recorded.*line 3/)]);
  expect((await recordVerdict(dirname(file), verdict)).warnings).toEqual([expect.stringMatching(/not a regular file/)]);
});

test.each([[['.git']], [['docs', 'schemas']]])('the default ledger is under the nearest folder with %j', (marks) => {
  const top = scratchFolder();
  for (const name of [...marks, 'src/docs']) mkdirSync(join(top, name), { recursive: true });
  expect(defaultLedger(join(top, 'src'))).toBe(join(top, 'docs/provenance/ledger.jsonl'));
});
