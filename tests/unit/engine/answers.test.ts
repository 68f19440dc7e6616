import { describe, expect, test } from 'vitest';
import { answersOf, exitCodeOf, memoryFile, memoryFolder, verify, type Input } from '../../../src/lib/index.ts';
import { storiesOf } from '../../../src/lib/report/history.ts';
import { chainOf, ENTRIES, INTENT, jsonFile, manifestOf, verdictOf } from '../../support/evidence.ts';

type Chain = ReturnType<typeof chainOf>;

describe('the three answers', () => {
  const situations: [string, (chain: Chain) => Input[], string, number[]][] = [
    ['a whole chain', ({ loose, tree }) => [...loose, tree], 'Yes, everything agrees', [0, 4, 4]],
    ['a verdict alone', ({ files }) => [files.verdict], 'So far, yes: the verdict is intact', [3, 3, 3]],
    [
      'a missing file',
      ({ loose }) => [...loose, memoryFolder('project', ENTRIES.slice(1))],
      'No, they do not agree',
      [1, 1, 1],
    ],
  ];

  test.each(situations)('stay apart for %s', async (_, inputsOf, headline, exitCodes) => {
    const results = ['PASS', 'FAIL', 'NOT_PROVEN'];
    const verified = await Promise.all(
      results.map((verdict) => verify({ inputs: inputsOf(chainOf({ fields: { verdict } })) })),
    );
    const answers = verified.map(answersOf);
    expect(verified.map(exitCodeOf)).toEqual(exitCodes);
    expect(answers.map(({ record }) => record.headline)).toEqual(results);
    for (const { agreement, record, limits } of answers) {
      expect({ agreement, limits }).toEqual({ agreement: answers[0].agreement, limits: answers[0].limits });
      expect(agreement.headline).toBe(headline);
      expect(agreement.detail).not.toMatch(/PASS|FAIL|PROVEN/);
      expect(record.detail).not.toMatch(/agree|consistent/);
      expect(limits.detail).toContain('Nothing is signed');
    }
    expect(JSON.stringify([answers, verified.map(({ checks }) => checks)])).not.toMatch(/trust|authentic|tamper/i);
  });

  test('count differences by kind, after any fault in the evidence itself', async () => {
    const { files, loose } = chainOf();
    const [, ...kept] = ENTRIES;
    const tree = memoryFolder('project', [
      { ...kept[0], content: 'other' },
      ...kept.slice(1),
      { path: 'new', content: '' },
    ]);
    const detail = async (...inputs: Input[]) => answersOf(await verify({ inputs })).agreement.detail;
    const differences = 'Files differ from the manifest: 1 changed, 1 missing and 1 extra.';
    expect(await detail(...loose, tree)).toBe(differences);
    const withWrongIntent = await detail(files.verdict, files.manifest, memoryFile('intent.md', 'Other'), tree);
    expect(withWrongIntent).toMatch(/^"intent.md": /);
    expect(withWrongIntent.endsWith(differences)).toBe(true);
  });

  test('give a verdict alone its next step', async () => {
    const { agreement } = answersOf(await verify({ inputs: [chainOf().files.verdict] }));
    expect(agreement.detail).toBe('Add the intent, the manifest and the files to check the rest.');
  });

  test('do not repeat the result written in an edited verdict', async () => {
    const edited = { ...chainOf({ fields: { verdict: 'FAIL' } }).verdict, verdict: 'PASS' };
    const { record } = answersOf(await verify({ inputs: [jsonFile('verdict.json', edited)] }));
    expect(JSON.stringify(record)).not.toContain('PASS');
  });

  test('say what the manifest covers', async () => {
    const scope = { declared_roots: ['src'], exclusions: ['*.log'] };
    const { limits } = answersOf(await verify({ inputs: chainOf({ entries: ENTRIES.slice(2), scope }).loose }));
    expect(limits.coverage).toBe('The manifest covers 2 files: only "src", except "*.log". Nothing else was judged.');
  });
});

describe('stories', () => {
  const judged = (name: string, intent: string, time: string) =>
    verdictOf(manifestOf(ENTRIES), intent, { author_context_id: name, validated_at: `2026-09-09T${time}` });
  const first = judged('first', INTENT, '12:00:00+02:00');
  const second = judged('second', INTENT, '11:00:00.0001Z');
  const repairIntent = `Answers ${second.artifact_digest}.\n`;
  const repair = judged('repair', repairIntent, '13:00:00Z');
  const apart = judged('apart', 'Something else\n', '11:00:00.0002Z');

  async function tell(verdicts: object[], ...others: Input[]) {
    const result = await verify({ inputs: [...verdicts.map((each, n) => jsonFile(`${n}.json`, each)), ...others] });
    return storiesOf(result.verdicts).map((story) =>
      story.map((step) => `${step.record.verdict?.author_context_id}${step.acceptanceChanged ? ', new intent' : ''}`),
    );
  }

  test('join verdicts of one intent in time order, and the latest story comes first', async () => {
    expect(await tell([second, repair, apart, first])).toEqual([['repair'], ['apart'], ['first', 'second']]);
  });

  test('go on through an intent that quotes an earlier verdict', async () => {
    expect(await tell([second, repair, apart, first], memoryFile('repair.md', repairIntent))).toEqual([
      ['first', 'second', 'repair, new intent'],
      ['apart'],
    ]);
  });

  test('leave an edited verdict alone', async () => {
    expect(await tell([first, { ...second, author_context_id: 'edited' }])).toEqual([['edited'], ['first']]);
  });
});
