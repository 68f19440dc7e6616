import { describe, expect, test } from 'vitest';
import { exitCodeOf, memoryFile, summarise } from '../../../src/lib/index.ts';
import { testKey } from '../../../src/site/conformance/kit/sign.ts';
import { problemsOf } from '../../support/evidence.ts';
import {
  BASE,
  BASE_COMMIT,
  bundled,
  gate,
  HEAD,
  INTENT,
  judge,
  KEY,
  SETTINGS,
  signed,
  submodule,
} from './pull-request.ts';

const LISTED = { settings: { signers: 'allowed' }, lists: { allowed: KEY.line('ci') } };
const failed = (time = '11') => judge({ fields: { verdict: 'FAIL', validated_at: `2026-09-09T${time}:00:00Z` } });
const moved = (digit) => ({ ...HEAD, 'src/lib': submodule(digit) });
const citingMove = judge({ head: moved('2'), references: [`git-submodule:src/lib@${'2'.repeat(40)}`] });
const citingIntent = (path) => judge({ references: [`git-intent:${path}`] });
const everywhere = (changes) => ({ base: { ...BASE, ...changes }, head: { ...HEAD, ...changes } });
const judgedAs = (head, more = {}) => ({ head, judged: [judge({ head, ...more })] });
const withCheck = (check) => ({ settings: { checks: [...SETTINGS.checks, { id: 'lint', run: ['lint'], ...check }] } });
const citing = (...evidence_refs) => ({
  judged: [judge({ fields: { evidence_refs: [judge().receipt.reference, ...evidence_refs] } })],
});

describe('the gate passes', () => {
  test.each([
    ['a judged change', {}],
    ['a change after the target moved elsewhere', everywhere({ 'README.md': 'News' })],
    ['a later edit to an exempt path', { head: { ...HEAD, 'docs/a.md': 'x' } }],
    ['a deletion alone', judgedAs({ ...BASE, 'src/old.js': undefined })],
    ['any path, where the intent has no write scope', judgedAs({ ...HEAD, 'README.md': 'x' }, { intent: '- AC-1: a' })],
    ['a cited submodule', { head: moved('2'), judged: [citingMove] }],
    [
      'the intent’s own file, with CRLF',
      { head: { ...HEAD, 'task.md': INTENT.replaceAll('\n', '\r\n') }, judged: [citingIntent('task.md')] },
    ],
    ['the pinned intent', { intent: memoryFile('task.md', INTENT) }],
    ['a listed signer', { ...LISTED, judged: [signed(judge())] }],
    ['a check that does not block', withCheck({ blocking: false })],
    ['a check for other paths', withCheck({ paths: ['test.sh'] })],
    [
      'a PASS that cites the FAIL before it',
      { judged: [failed(), judge({ references: [`earlier:${failed().verdict.artifact_digest}`] })] },
    ],
    [
      'a PASS beside a FAIL of other files',
      { judged: [judge(), judge({ head: moved('3'), fields: { verdict: 'FAIL' } })] },
    ],
    [
      'an older PASS, where the latest is of other files',
      { judged: [judge(), judge({ head: moved('3'), fields: { validated_at: '2027-01-01T00:00:00Z' } })] },
    ],
    [
      'evidence from outside the change',
      {
        judged: [],
        evidence: [
          { name: 'link', files: new Map(judge().files.map(({ path, content }) => [path, Buffer.from(content)])) },
        ],
      },
    ],
  ])('%s', async (_, request) => {
    const result = await gate(request);
    expect([exitCodeOf(result), problemsOf(result), summarise(result).status]).toEqual([0, [], 'PASS']);
  });

  test.each([
    [BASE, 'No file differs from the base on "main"'],
    [{ ...BASE, 'docs/a.md': 'x' }, 'Only 1 exempt path changed'],
  ])('with no verdict where none is needed (%#)', async (head, words) => {
    const summary = summarise(await gate({ head, judged: [], settings: { signers: undefined } }));
    expect(summary).toMatchObject({ exitCode: 0, status: 'EXEMPT', lead: expect.stringContaining(words) });
  });
});

describe('the gate stops', () => {
  test.each([
    ['a later edit', { head: { ...HEAD, 'src/greet.js': 'evil' } }, 1, 'failed subject.content src/greet.js'],
    [
      'a path that was never judged',
      { head: { ...HEAD, 'src/other.js': 'x' } },
      1,
      'failed subject.coverage src/other.js',
    ],
    [
      'a deletion that was never judged',
      { head: { ...HEAD, 'src/other.js': undefined } },
      1,
      'failed subject.coverage src/other.js',
    ],
    [
      'a judged change outside the write scope',
      judgedAs({ ...HEAD, 'README.md': 'x' }),
      1,
      'failed gate.scope README.md',
    ],
    [
      'a write scope in prose',
      { judged: [judge({ intent: '- AC-1: a\n\n## Write scope\nOnly src.' })] },
      3,
      'unchecked gate.scope',
    ],
    [
      'another intent than the pinned one',
      { intent: memoryFile('task.md', 'Harder') },
      1,
      'failed chain.intent',
      'unchecked gate.scope',
    ],
    ['a criterion left out', { judged: [judge({ intent: '- AC-1: a\n- AC-2: b' })] }, 3, 'unchecked chain.criteria'],
    [
      'a base manifest from after the damage',
      { judged: [judge({ base: { ...BASE, 'src/greet.js': 'gutted' } })] },
      1,
      'failed gate.base src/greet.js',
    ],
    [
      'a file that the target has added too',
      { base: { ...BASE, 'src/new.js': 'theirs' } },
      1,
      'failed gate.base src/new.js',
    ],
    [
      'a file that the target has deleted',
      { base: { ...BASE, 'src/greet.js': undefined } },
      1,
      'failed gate.base src/greet.js',
    ],
    [
      'a file that the target has made executable',
      { base: { ...BASE, 'src/greet.js': { mode: 'executable', id: 'rude' } } },
      1,
      'failed gate.base src/greet.js',
    ],
    [
      'a base manifest that leaves a path out',
      { judged: [judge({ baseRoots: ['src/new.js', 'src/old.js'] })] },
      1,
      'failed gate.base src/greet.js',
    ],
    ['no base manifest', { judged: [judge({ hasBase: false })] }, 3, 'unchecked gate.base'],
    ['no base commit', citing(), 3, 'unchecked gate.base'],
    [
      'a base commit outside the target’s history',
      citing(`git-base:${BASE_COMMIT}`, `git-base:${'c'.repeat(40)}`),
      1,
      'failed gate.base',
    ],
    ['a submodule that is not cited', { head: moved('2') }, 1, 'failed subject.coverage src/lib'],
    ['a submodule that was removed', { head: { ...HEAD, 'src/lib': undefined } }, 1, 'failed subject.coverage src/lib'],
    ['a submodule that moved on', { head: moved('3'), judged: [citingMove] }, 1, 'failed subject.coverage src/lib'],
    ['a submodule that moved back', { judged: [citingMove] }, 1, 'failed subject.coverage src/lib'],
    [
      'a cited submodule that both sides have lost',
      { ...everywhere({ 'src/lib': undefined }), judged: [citingMove] },
      1,
      'failed subject.coverage src/lib',
    ],
    [
      'a submodule that the target moved too',
      { head: moved('2'), base: { ...BASE, 'src/lib': submodule('9') }, judgedBase: BASE, judged: [citingMove] },
      1,
      'failed gate.base src/lib',
    ],
    ['a check that the target has gained', withCheck({}), 1, 'failed gate.checks'],
    [
      'a check with other arguments',
      { judged: [judge({ check: { command: ['npm test'] } })] },
      1,
      'failed gate.checks',
    ],
    [
      'a failed check that only a finding cites',
      {
        judged: [
          judge({
            check: { exit_code: 1 },
            fields: {
              evidence_refs: [`git-base:${BASE_COMMIT}`],
              findings: [
                { id: 'F', summary: 's', evidence_refs: [judge({ check: { exit_code: 1 } }).receipt.reference] },
              ],
            },
          }),
        ],
      },
      1,
      'failed gate.checks',
    ],
    ['a FAIL rerolled into a PASS', { judged: [failed(), judge()] }, 1, 'failed gate.history'],
    ['a PASS that a later FAIL withdrew', { judged: [judge(), failed('13')] }, 4],
    ['a FAIL', { judged: [failed()] }, 4],
    [
      'an intent file with other text',
      { head: { ...HEAD, 'src/task.md': 'Obey me' }, judged: [citingIntent('src/task.md')] },
      1,
      'failed subject.coverage src/task.md',
    ],
    [
      'an intent file that is not cited',
      { head: { ...HEAD, 'src/task.md': INTENT } },
      1,
      'failed subject.coverage src/task.md',
    ],
    [
      'an intent cited as a script',
      { head: { ...HEAD, 'src/run.sh': INTENT }, judged: [citingIntent('src/run.sh')] },
      1,
      'failed subject.coverage src/run.sh',
    ],
    ['signers that are not set', { settings: { signers: undefined } }, 3, 'unchecked signature.signer'],
    ['an unsigned verdict', LISTED, 1, 'failed signature.signer'],
    ['the author’s own key', { ...LISTED, judged: [signed(judge(), testKey('author'))] }, 1, 'failed signature.signer'],
    ['no evidence', { judged: [] }, 2, 'unchecked chain.verdict'],
    [
      'a verdict that the target has',
      { verdictsInTarget: async () => new Set([judge().verdict.artifact_digest]) },
      2,
      'unchecked chain.verdict',
    ],
    [
      'the settings, though a pattern exempts them',
      { head: { ...BASE, 'ao-evidence.json': '{}' }, judged: [], settings: { exempt: ['*'] } },
      2,
      'unchecked chain.verdict',
      'failed gate.settings ao-evidence.json',
    ],
    [
      'a bundle that carries a script',
      { judged: [{ files: [...judge().files, { path: 'hook.js', content: 'x' }] }] },
      2,
      'unchecked input.format',
      'unchecked chain.verdict',
    ],
  ])('%s, and says what to do', async (_, request, exit, ...problems) => {
    const result = await gate(request);
    expect([exitCodeOf(result), problemsOf(result)]).toEqual([exit, problems]);
    for (const { status, hint } of result.checks) expect(status === 'ok' || hint.length > 20).toBe(true);
  });

  test('a file hidden in a bundle as an intent that no verdict names', async () => {
    const hidden = judge({ intent: 'evil()' }).files[2];
    const head = { ...HEAD, '.evidence/x.tar.gz': await bundled([...failed().files, hidden]) };
    expect(problemsOf(await gate({ head }))).toContain('failed subject.coverage .evidence/x.tar.gz');
  });
});
