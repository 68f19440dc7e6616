import { about } from '../kit/about.ts';
import {
  CRITERION,
  FILES,
  intentFile,
  MANIFEST,
  manifestFile,
  OTHER_DIGEST,
  project,
  verdictFile,
  wholeChain,
} from '../kit/evidence.ts';
import { crlf, file, loose, sha256, stored } from '../kit/files.ts';

const evidence = about('chain.evidence');
const shape = about('receipt.shape');
const receipt = about('chain.receipt');

const LOG = '1 test passed\n';
const REFERENCE = `log:/evidence/logs/test.log#sha256=${sha256(LOG)}`;
const CITING = { evidence_refs: [REFERENCE] };
const RECEIPT = {
  schema_version: 'ao-evidence-check.v1',
  command: ['npm', 'test'],
  exit_code: 0,
  signal: null,
  timed_out: false,
  started_at: '2026-09-09T11:58:00Z',
  finished_at: '2026-09-09T11:59:00Z',
  stdout: { sha256: sha256(LOG), bytes: LOG.length },
  stderr: { sha256: sha256(''), bytes: 0 },
  subject_manifest_digest: MANIFEST.canonical_manifest_digest,
};

const withLog = (text: string, name = 'test.log') => [...wholeChain(CITING), loose(name, text)];
const withLogInTree = (text: string) => [
  verdictFile(CITING),
  intentFile,
  manifestFile,
  project([...FILES, file('out/test.log', text)]),
];

function citingReceipt(fields = {}, saved = stored) {
  const reference = `check-receipt:/evidence/receipt.json#sha256=${sha256(stored({ ...RECEIPT, ...fields }))}`;
  return [...wholeChain({ evidence_refs: [reference] }), loose('receipt.json', saved({ ...RECEIPT, ...fields }))];
}

export const citedVectors = [
  evidence.ok('loose', 'A cited file with its digest', withLog(LOG), 'consistent'),
  evidence.ok('in-tree', 'A cited file, found by its name in a tree', withLogInTree(LOG), 'consistent'),
  evidence.ok(
    'from-criterion',
    'A file that a criterion cites',
    [...wholeChain({ criteria: [{ ...CRITERION, ...CITING }] }), loose('test.log', LOG)],
    'consistent',
  ),
  evidence.none('absent', 'Without the file, a reference stays a claim', wholeChain(CITING), 'consistent'),
  evidence.none('other-name', 'Another file is no stand-in', withLog('1 test failed\n', 'build.log'), 'consistent'),
  evidence.none(
    'no-digest',
    'A reference with no digest binds nothing',
    [...wholeChain({ evidence_refs: ['log:test.log'] }), loose('test.log', LOG)],
    'consistent',
  ),
  evidence.fails('edited', 'A file with the cited name and other bytes', withLog('1 test failed\n')),
  evidence.fails('crlf', 'A cited file saved with CRLF', withLog(crlf(LOG))),
  evidence.fails(
    'reindented',
    'A cited receipt is hashed as bytes, not as canonical JSON',
    citingReceipt({}, (value) => JSON.stringify(value, null, 2)),
  ),

  shape.ok('exited', 'A receipt of a check that exited', citingReceipt(), 'consistent'),
  shape.ok(
    'timed-out',
    'A receipt of a check that timed out',
    citingReceipt({ exit_code: null, signal: 'SIGKILL', timed_out: true }),
    'consistent',
  ),
  shape.fails('command-string', 'A command as one string', citingReceipt({ command: 'npm test' }), {
    pointer: '/command',
  }),
  shape.fails('fractional-exit', 'An exit code that is no integer', citingReceipt({ exit_code: 0.5 }), {
    pointer: '/exit_code',
  }),
  shape.fails('missing-field', 'No stderr', citingReceipt({ stderr: undefined })),
  shape.fails('unknown-field', 'A receipt that gives a result', citingReceipt({ result: 'PASS' })),

  receipt.ok('same-subject', 'A receipt made for the judged manifest', citingReceipt(), 'consistent'),
  receipt.ok('failed-check', 'A receipt’s exit code is not judged', citingReceipt({ exit_code: 1 }), 'consistent'),
  receipt.fails(
    'other-subject',
    'A receipt made for another manifest',
    citingReceipt({ subject_manifest_digest: OTHER_DIGEST }),
  ),
];
