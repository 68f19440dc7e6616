import { receipt as exampleReceipt } from '../../examples/project.ts';
import {
  about,
  CRITERION,
  crlf,
  FAIL,
  file,
  FILES,
  FINDING,
  judged,
  loose,
  MANIFEST,
  NONE_INTACT,
  OTHER_DIGEST,
  project,
  sha256,
  stored,
  wholeChain,
} from '../kit/index.ts';

const evidence = about('chain.evidence');
const shape = about('receipt.shape');
const receipt = about('chain.receipt');
const passed = about('verdict.pass.receipts');

const LOG = '1 test passed\n';
const REFERENCE = `log:/evidence/logs/test.log#sha256=${sha256(LOG)}`;
const CITING = { evidence_refs: [REFERENCE] };
const RECEIPT = {
  ...exampleReceipt,
  command: ['npm', 'test'],
  started_at: '2026-09-09T11:58:00Z',
  finished_at: '2026-09-09T11:59:00Z',
  stdout: { sha256: sha256(LOG), bytes: LOG.length },
  subject_manifest_digest: MANIFEST.canonical_manifest_digest,
};

const withLog = (text: string, name = 'test.log') => [...wholeChain(CITING), loose(name, text)];
const withLogInTree = (text: string) => wholeChain(CITING, [...FILES, file('out/test.log', text)]);

const RED = { exit_code: 1 };
const TIMED_OUT = { exit_code: null, signal: 'SIGKILL', timed_out: true };

const referenceTo = (fields = {}) =>
  `check-receipt:/evidence/receipt.json#sha256=${sha256(stored({ ...RECEIPT, ...fields }))}`;

const citingReceipt = (fields = {}, verdictFields = {}, saved = stored) => [
  ...wholeChain({ evidence_refs: [referenceTo(fields)], ...verdictFields }),
  loose('receipt.json', saved({ ...RECEIPT, ...fields })),
];

const SHARING_NAME = [...FILES, file('src/test.log', 'A sample\n')];

export default [
  evidence.ok('loose', 'A cited file with its digest', withLog(LOG)),
  evidence.ok('in-tree', 'A cited file, found by its name in a tree', withLogInTree(LOG)),
  evidence.ok('from-criterion', 'A file that a criterion cites', [
    ...wholeChain({ criteria: [{ ...CRITERION, ...CITING }] }),
    loose('test.log', LOG),
  ]),
  evidence.none('absent', 'Without the file, a reference adds no check', wholeChain(CITING)),
  evidence.none('other-name', 'A file with another name is not taken for it', withLog('1 test failed\n', 'build.log')),
  evidence.none('no-digest', 'A reference with no digest binds nothing', [
    ...wholeChain({ evidence_refs: ['log:test.log'] }),
    loose('test.log', LOG),
  ]),
  evidence.fails('edited', 'A file with the cited name and other bytes', withLog('1 test failed\n')),
  evidence.fails('crlf', 'A cited file saved with CRLF', withLog(crlf(LOG))),
  evidence.fails(
    'reindented',
    'A cited receipt is hashed as bytes, not as canonical JSON',
    citingReceipt({}, {}, (value) => JSON.stringify(value, null, 2)),
  ),

  evidence.unchecked('receipt-absent', 'A cited check receipt that is nowhere', citingReceipt().slice(0, -1)),
  evidence.unchecked(
    'receipt-digest-cut',
    'A receipt’s reference with half a digest',
    wholeChain({ evidence_refs: [referenceTo().slice(0, -32)] }),
  ),
  evidence.none('entry-name', 'A judged file that only shares the cited name', [
    ...judged(SHARING_NAME, {}, CITING),
    project(SHARING_NAME),
  ]),

  passed.ok('exit-0', 'A PASS that cites a passing check', citingReceipt()),
  passed.none(
    'in-finding',
    'A finding may cite a failed check',
    citingReceipt(RED, { evidence_refs: ['t'], findings: [{ ...FINDING, evidence_refs: [referenceTo(RED)] }] }),
  ),
  passed.fails('exit-1', 'A PASS that cites a failed check', citingReceipt(RED), NONE_INTACT),
  passed.fails('timed-out', 'A PASS that cites a check that timed out', citingReceipt(TIMED_OUT)),
  passed.fails('exit-0-late', 'A check that exited 0 after its time ran out', citingReceipt({ timed_out: true })),
  passed.fails(
    'in-criterion',
    'A criterion that cites a failed check',
    citingReceipt(RED, {
      evidence_refs: ['t'],
      criteria: [{ ...CRITERION, evidence_refs: [referenceTo(RED)] }],
    }),
  ),
  passed.unchecked(
    'other-format',
    'A check receipt in a format that is not read',
    citingReceipt({ schema_version: 'check-receipt.v1', ...RED }),
  ),

  shape.ok('exited', 'A receipt of a check that exited', citingReceipt()),
  shape.ok('timed-out', 'A receipt of a check that timed out', citingReceipt(TIMED_OUT, FAIL)),
  shape.fails('command-string', 'A command as one string', citingReceipt({ command: 'npm test' }), {
    pointer: '/command',
  }),
  shape.fails('fractional-exit', 'An exit code that is no integer', citingReceipt({ exit_code: 0.5 }), {
    pointer: '/exit_code',
  }),
  shape.fails('missing-field', 'No stderr', citingReceipt({ stderr: undefined })),
  shape.fails('unknown-field', 'A receipt that gives a result', citingReceipt({ result: 'PASS' })),

  receipt.ok('same-subject', 'A receipt made for the judged manifest', citingReceipt()),
  receipt.ok('failed-check', 'A FAIL that cites a failed check', citingReceipt(RED, FAIL)),
  receipt.fails(
    'other-subject',
    'A receipt made for another manifest',
    citingReceipt({ subject_manifest_digest: OTHER_DIGEST }),
  ),
];
