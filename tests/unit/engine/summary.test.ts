import { describe, expect, test } from 'vitest';
import { answersOf, memoryFile, memoryFolder, summarise, verify, type Input } from '../../../src/lib/index.ts';
import { LEDGER } from '../../../src/site/conformance/kit/ledger.ts';
import { testKey } from '../../../src/site/conformance/kit/sign.ts';
import {
  chainOf,
  ENTRIES,
  INTENT,
  jsonFile,
  manifestOf,
  receiptOf,
  storeEntries,
  verdictOf,
} from '../../support/evidence.ts';

type Chain = ReturnType<typeof chainOf>;

const summaryOf = async (inputs: Input[], more = {}) => summarise(await verify({ inputs, ...more }));
const RESULTS = ['PASS', 'FAIL', 'NOT_PROVEN'];

describe('the headline', () => {
  const situations: [string, (chain: Chain) => Input[], string[], number[]][] = [
    ['a whole chain', ({ loose, tree }) => [...loose, tree], RESULTS, [0, 4, 4]],
    ['a verdict alone', ({ files }) => [files.verdict], ['INCOMPLETE', 'FAIL', 'NOT_PROVEN'], [3, 3, 3]],
    [
      'a missing file',
      ({ loose }) => [...loose, memoryFolder('project', ENTRIES.slice(1))],
      Array(3).fill('INCONSISTENT'),
      [1, 1, 1],
    ],
  ];

  test.each(situations)(
    'is the worse answer for %s, and only exit 0 is good or a yes',
    async (_, inputsOf, statuses, exitCodes) => {
      const verified = await Promise.all(
        RESULTS.map((verdict) => verify({ inputs: inputsOf(chainOf({ fields: { verdict } })) })),
      );
      const [summaries, answers] = [verified.map(summarise), verified.map(answersOf)];
      expect(summaries.map(({ status }) => status)).toEqual(statuses);
      expect(summaries.map(({ exitCode }) => exitCode)).toEqual(exitCodes);
      expect(summaries.map(({ tone }) => tone === 'good')).toEqual(exitCodes.map((code) => code === 0));
      expect(answers.map(({ agreement }) => /\byes\b/i.test(agreement.headline))).toEqual(
        exitCodes.map((code) => code === 0),
      );
      expect(answers.map(({ record }) => record.headline)).toEqual(RESULTS);
      for (const { agreement, record, limits } of answers) {
        expect(agreement.detail).not.toMatch(/PASS|FAIL|PROVEN/);
        expect(record.detail).not.toMatch(/agree|consistent/);
        expect(limits.detail).toContain('Nothing is signed');
      }
      expect(JSON.stringify([summaries, answers, verified.map(({ checks }) => checks)])).not.toMatch(
        /trust|authentic|tamper/i,
      );
    },
  );

  test('is FAIL while a FAIL of the same files stands beside a later PASS', async () => {
    const { loose, tree, manifest } = chainOf();
    const fail = jsonFile(
      'fail.json',
      verdictOf(manifest, INTENT, { verdict: 'FAIL', validated_at: '2026-01-01T00:00:00Z' }),
    );
    expect(await summaryOf([...loose, fail, tree])).toMatchObject({ status: 'FAIL', exitCode: 4 });
    expect(await summaryOf([...loose, fail])).toMatchObject({ status: 'FAIL', exitCode: 3 });
  });

  test('counts differences by kind and names the first, after any fault in the evidence itself', async () => {
    const { files, loose } = chainOf();
    const [, ...kept] = ENTRIES;
    const tree = memoryFolder('project', [
      { ...kept[0], content: 'other' },
      ...kept.slice(1),
      { path: 'new', content: '' },
    ]);
    const { lead, lines } = await summaryOf([...loose, tree]);
    const differences =
      'Files differ from the manifest: 1 changed, 1 missing and 1 extra. The PASS that the verdict records does not count.';
    expect(lead).toBe(differences);
    expect(lines.slice(0, 3).map(({ label, text }) => `${label} ${text}`)).toEqual([
      'bin/greet changed',
      'README.md missing',
      'new extra',
    ]);
    const withWrongIntent = await summaryOf([files.verdict, files.manifest, memoryFile('intent.md', 'Other'), tree]);
    expect(withWrongIntent.lead).toBe(`"intent.md": This is not the intent that was judged. ${differences}`);
  });

  test('shows the FAIL that stands, and names another intent’s', async () => {
    const { loose, tree, manifest } = chainOf();
    const findings = [{ id: 'F-1', summary: 'It drops cents', evidence_refs: ['a'] }];
    const fields = { verdict: 'FAIL', findings, validated_at: '2026-01-01T00:00:00Z' };
    const beside = (judged) => [
      ...loose,
      tree,
      memoryFile('sum.md', '# Sum\n'),
      jsonFile('fail.json', verdictOf(judged, '# Sum\n', fields)),
    ];
    const standing = await summaryOf(beside(manifest));
    expect(standing).toMatchObject({
      status: 'FAIL',
      title: 'Sum',
      lead: expect.stringContaining('below still stands'),
    });
    expect((await summaryOf(beside(manifestOf([])))).notes).toEqual([
      'Another intent, "Sum", was last judged FAIL: "It drops cents".',
    ]);
  });

  test('says how many verdicts the files match', async () => {
    const { loose, manifest } = chainOf();
    const second = jsonFile('b.json', verdictOf(manifest, INTENT, { checked: ['all'] }));
    const { lead } = await summaryOf([...loose, second, memoryFolder('project', ENTRIES, ['modes'])]);
    expect(lead).toContain('The files match each of the verdicts');
  });

  test('tells a missing signer from an edit', async () => {
    const { loose, tree } = chainOf();
    expect(await summaryOf([...loose, tree], { signers: '' })).toMatchObject({
      status: 'NO_ALLOWED_SIGNER',
      outcome: 'inconsistent',
      exitCode: 1,
      lead: 'The verdict is intact and records PASS. It counts only once an allowed signer has signed it. The verdict is unsigned.',
    });
    const edited = memoryFolder('project', ENTRIES.slice(1));
    expect((await summaryOf([...loose, edited], { signers: '' })).status).toBe('INCONSISTENT');
  });

  test('tells an edited single file from the judged one', async () => {
    const given = (name, text) => summaryOf([...chainOf().loose, memoryFile(name, text)]);
    expect(await given('README.md', '# Greeter\n')).toMatchObject({ status: 'INCOMPLETE', tone: 'open', notes: [] });
    expect(await given('README (1).md', '# Other\n')).toMatchObject({
      status: 'FILE_DIFFERS',
      tone: 'bad',
      exitCode: 3,
      lead: expect.stringMatching(/^"README \(1\).md" is not the file that was judged/),
    });
  });

  test('gives a FAIL its own next step before asking for more', async () => {
    const { lead } = await summaryOf(chainOf({ fields: { verdict: 'FAIL' } }).loose);
    expect(lead).toMatch(/It needs a fix .* Add the project’s files/);
  });

  test('gives a verdict alone its next step', async () => {
    expect((await summaryOf([chainOf().files.verdict])).lead).toBe(
      'The verdict is intact and records PASS. Add the intent, the manifest and the project’s files to check the rest.',
    );
  });

  test('does not ask for the files where it was given a folder without them', async () => {
    const { lead, notes } = await summaryOf([
      ...chainOf().loose,
      memoryFolder('shop', [{ path: 'other', content: 'x' }]),
    ]);
    expect([lead.includes('Add the'), notes]).toEqual([
      false,
      ['"shop" has none of the paths that the manifest lists.'],
    ]);
  });

  test('does not repeat the result written in an edited verdict', async () => {
    const edited = { ...chainOf({ fields: { verdict: 'FAIL' } }).verdict, verdict: 'PASS' };
    const { lead, lines, facts } = await summaryOf([jsonFile('verdict.json', edited)]);
    expect([lead.includes('PASS'), lines, facts]).toEqual([false, [], []]);
  });
});

test('criteria, findings and checks come worst first, with the intent’s words', async () => {
  const intent =
    '# Reject empty names\n\n- AC-1: A name is greeted\n- AC-2: An empty name throws\n- AC-3: It is quick\n';
  const receipt = receiptOf(manifestOf(ENTRIES), { exit_code: 1 });
  const { loose, tree } = chainOf({
    intent,
    fields: {
      verdict: 'FAIL',
      criteria: [
        { id: 'AC-1', result: 'PASS', evidence_refs: [] },
        { id: 'AC-2', result: 'FAIL', evidence_refs: [], reason: 'It returns' },
      ],
      findings: [
        { id: 'F-1', summary: 'An empty name slips through', evidence_refs: ['src/greet.js:1', receipt.reference] },
      ],
    },
  });
  const { title, lines, facts } = await summaryOf([...loose, tree, memoryFile('r.json', receipt.content)]);
  expect([
    title,
    ...lines.map(({ mark, label, text, note, references = [] }) =>
      [mark, label, text, note ?? [], references.map((each) => each.text)].flat().join('|'),
    ),
  ]).toEqual([
    'Reject empty names',
    'fail|AC-2|An empty name throws|It returns',
    'fail|F-1|An empty name slips through|src/greet.js:1|npm test',
    'fail|npm test|exited 1',
    'open|AC-3|It is quick|not judged',
    'pass|AC-1|A name is greeted',
  ]);
  expect(facts).toEqual([
    '4 files in the manifest',
    'judged by "validator" (no program or model known)',
    'unsigned',
    'evidence intact',
    'no write scope, so any path may change',
  ]);
});

describe('what was supplied and not used is named', () => {
  const { loose, tree, verdict, manifest } = chainOf();
  const fail = verdictOf(manifestOf([]), INTENT, { verdict: 'FAIL' });
  test.each([
    [memoryFile('notes.txt', 'x'), 'matches nothing'],
    [jsonFile('m.json', manifestOf([])), 'is a manifest that the verdict does not name'],
    [jsonFile('fail.json', fail), 'is not the expected verdict'],
    [memoryFile('r.json', receiptOf(manifest, { exit_code: 1 }).content), 'does not cite ("npm test": exited 1)'],
    [memoryFile('README.md', '# Greeter\n'), 'is, byte for byte, the file that the manifest lists as "README.md"'],
    [
      memoryFile('greet.ts', 'edited'),
      'is not the file that was judged: its bytes differ from those of "src/greet.ts"',
    ],
    [memoryFolder('photos', [{ path: 'a.jpg', content: 'x' }]), 'is not the subject'],
    [
      memoryFolder('old', storeEntries({ verdict: fail, manifest: manifestOf([]), intent: 'x' })),
      'holds only other verdicts',
    ],
  ])('$0.name', async (input, words) => {
    const { notes } = await summaryOf([...loose, tree, input], { expect: verdict.artifact_digest });
    expect(notes).toEqual([expect.stringContaining(words)]);
    expect(notes[0].startsWith(`"${input.name}" `)).toBe(true);
  });

  test('once, where the lead names it already', async () => {
    const other = jsonFile('v.json', { ...verdict, schema_version: 'verdict.w2' });
    const { lead, notes } = await summaryOf([...loose, tree, other], { expect: verdict.artifact_digest });
    expect([lead, notes]).toEqual([expect.stringContaining('"v.json"'), []]);
  });

  test('but not a second copy of what was used', async () => {
    const copies = [
      memoryFile('copy.json', JSON.stringify(verdict, null, 2)),
      jsonFile('m2.json', manifest),
      memoryFile('a.md', INTENT),
    ];
    expect((await summaryOf([...loose, tree, ...copies])).notes).toEqual([]);
  });

  test('and so is a FAIL of the same files that a pin leaves out', async () => {
    const store = memoryFolder(
      'store',
      [verdict, verdictOf(manifest, INTENT, { verdict: 'FAIL' })].map(
        (each) => storeEntries({ verdict: each, manifest, intent: INTENT })[0],
      ),
    );
    const summary = await summaryOf([...loose, tree, store], { expect: verdict.artifact_digest });
    expect(summary).toMatchObject({ status: 'FAIL', exitCode: 4, lead: expect.stringContaining('still stands') });
  });
});

test('it says who signed: a listed principal, an unknown key, or nobody', async () => {
  const chain = chainOf();
  const key = testKey('summary');
  const signature = (text) => memoryFile('verdict.json.sig', key.sign(text));
  const signed = [...chain.loose, signature(storeEntries(chain)[0].content)];
  const who = async (inputs, more = {}) => (await summaryOf(inputs, more)).facts[2];
  expect(await who(signed, { signers: key.line('ci@example.org') })).toBe('signed by "ci@example.org"');
  expect(await who(signed)).toBe(`signed by an unknown key "${key.fingerprint}"`);
  expect(await who([...chain.loose, signature('other')], { signers: key.line('ci') })).toBe('signature not valid');
  expect(await who(chain.loose)).toBe('unsigned');
});

test('it says what the manifest covers', async () => {
  const scope = { declared_roots: ['src'], exclusions: ['*.log'] };
  const { notVerified } = await summaryOf(chainOf({ entries: ENTRIES.slice(2), scope }).loose);
  expect(notVerified).toContain('The manifest covers 2 files: only "src", except "*.log". Nothing else was judged.');
});

describe('histories', () => {
  const judged = (name: string, intent: string, time: string) =>
    verdictOf(manifestOf(ENTRIES), intent, { author_context_id: name, validated_at: `2026-09-09T${time}` });
  const first = judged('first', INTENT, '12:00:00+02:00');
  const second = judged('second', INTENT, '11:00:00.0001Z');
  const repairIntent = `Answers ${second.artifact_digest}.\n`;
  const repair = judged('repair', repairIntent, '13:00:00Z');
  const apart = judged('apart', 'Something else\n', '11:00:00.0002Z');

  async function tell(verdicts: any[], ...others: Input[]) {
    const { histories } = await summaryOf([
      ...verdicts.map((each) => jsonFile(`${each.author_context_id}.json`, each)),
      ...others,
    ]);
    return histories.map(({ entries }) =>
      entries.map(({ file, newIntent, labels }) =>
        [file.replace('.json', ''), ...(newIntent ? ['new intent'] : []), ...labels].join(', '),
      ),
    );
  }

  test('join verdicts of one intent in time order, with the latest group first', async () => {
    expect(await tell([second, repair, apart, first])).toEqual([['repair, latest'], ['apart'], ['first', 'second']]);
  });

  test('go on through an intent that quotes an earlier verdict', async () => {
    expect(await tell([second, repair, apart, first], memoryFile('repair.md', repairIntent))).toEqual([
      ['first', 'second', 'repair, new intent, latest'],
      ['apart'],
    ]);
  });

  test('leave an edited verdict alone', async () => {
    expect(await tell([first, { ...second, author_context_id: 'edited' }])).toEqual([['edited'], ['first, latest']]);
  });

  test('show times in one zone, and call no verdict the latest in a tie', async () => {
    const { histories } = await summaryOf([
      jsonFile('a.json', first),
      jsonFile('b.json', judged('tie', INTENT, '10:00:00Z')),
    ]);
    const entry = { time: '2026-09-09 10:00:00 UTC', labels: ['same time as another, order unknown'] };
    expect(histories[0].entries).toMatchObject([entry, entry]);
  });

  test('say which verdict the differences are from', async () => {
    const inputs = [
      jsonFile('a.json', first),
      jsonFile('b.json', verdictOf(manifestOf(ENTRIES.slice(1)), INTENT)),
      jsonFile('m.json', manifestOf(ENTRIES.slice(1))),
    ];
    const { notes } = await summaryOf([...inputs, chainOf().tree]);
    const digest = verdictOf(manifestOf(ENTRIES.slice(1)), INTENT).artifact_digest;
    expect(notes).toEqual([`The differences are from verdict "${digest.slice(0, 12)}…".`]);
  });
});

test('a ledger alone gives its tip, and is no PASS', async () => {
  const { lead, exitCode } = await summaryOf([memoryFile('ledger.jsonl', LEDGER.join(''))]);
  expect(lead).toContain(`is ${JSON.parse(LEDGER.at(-1)).hash}. A ledger holds no verdict`);
  expect(exitCode).toBe(3);
});
