// The gate's rules for what a team meets besides a plain PASS: merges, bots, waivers, and changes to the settings.
import { describe, expect, test } from 'vitest';
import { exitCodeOf, memoryFile, summarise } from '../../../src/lib/index.ts';
import { RULES } from '../../../src/lib/rules/table.ts';
import { testKey } from '../../../src/site/conformance/kit/sign.ts';
import { BASE, endOf, gate, HEAD, judge, KEY, MAY_WAIVE, signed, waiver } from './pull-request.ts';

const FILE = 'ao-evidence.json';
const NO_VERDICT = [2, 'unchecked chain.verdict'];

describe('a judged file that the target has edited since', () => {
  const state = (first, last, more = '') => ({ ...BASE, 'src/greet.js': `${first}\nb\nc${more}\nd\n${last}\n` });
  const pass = judge({ base: state('a', 'rude'), head: state('a', 'polite') });
  const merged = { judgedBase: state('a', 'rude'), base: state('fix', 'rude'), head: state('fix', 'polite') };

  test('is covered if the two edits merge cleanly, with a warning', async () => {
    const result = await gate({ ...merged, judged: [pass] });
    expect([exitCodeOf(result), result.warnings]).toMatchObject([0, [{ code: 'merged', paths: ['src/greet.js'] }]]);
  });

  test.each([
    ['the target’s edit was dropped', { head: state('a', 'polite') }],
    ['a conflict was settled by hand', { base: state('a', 'curt'), head: state('a', 'polite') }],
    ['the merge slipped another edit in', { head: state('fix', 'polite', 'evil') }],
    ['the merge base is older than the cited one', { isInHistory: async (_, tip) => tip.startsWith('e') }],
  ])('is not covered if %s', async (_, request) => {
    expect(await endOf({ ...merged, judged: [pass], ...request })).toContain('failed gate.base src/greet.js');
  });

  test('is not covered if it is binary', async () => {
    const [judgedBase, base, head] = [
      state('a', 'rude', '\0'),
      state('fix', 'rude', '\0'),
      state('fix', 'polite', '\0'),
    ];
    const judged = [judge({ base: judgedBase, head: state('a', 'polite', '\0') })];
    expect(await endOf({ judgedBase, base, head, judged })).toContain('failed gate.base src/greet.js');
  });

  test('is not covered once a validator has failed the merged file', async () => {
    const fields = { verdict: 'FAIL', validated_at: '2020-01-01T00:00:00Z' };
    const judged = [pass, judge({ base: merged.base, head: merged.head, fields })];
    expect(await endOf({ ...merged, judged })).toEqual([1, 'failed gate.history']);
  });
});

describe('a bot’s paths', () => {
  const bump = (author, authors, path = 'deps.lock') =>
    endOf({
      head: { ...BASE, [path]: '2' },
      judged: [],
      settings: { bots: { bot: ['*.lock', 'package.json', 'jest.config.js'], Bot: ['*.lock'], other: ['docs'] } },
      author,
      ownCommits: async () => authors.map((author) => ({ author, isMerge: false, paths: async () => [path] })),
    });

  test('may be changed by a second listed name, within its own paths', async () => {
    expect(await bump('bot', ['bot', 'Bot'])).toEqual([0]);
    expect(await bump('bot', ['bot', 'other'])).toEqual(NO_VERDICT);
  });

  test('never include a runner’s settings', async () => {
    expect(await bump('bot', ['bot'], 'jest.config.js')).toEqual(NO_VERDICT);
  });

  test('are exempt only if it opened the pull request and wrote every commit', async () => {
    expect(await bump('bot', ['bot', 'bot'])).toEqual([0]);
    expect(await bump('bot', ['bot'], 'src/a.js')).toEqual(NO_VERDICT);
    expect(await bump('bot', ['bot', 'ana'])).toEqual(NO_VERDICT);
    expect(await bump('bot', [])).toEqual(NO_VERDICT);
    expect(await bump(undefined, ['bot'])).toEqual(NO_VERDICT);
    expect(await bump('constructor', ['constructor'])).toEqual(NO_VERDICT);
  });
});

test.each([
  'leads',
  'tools/judge.sh',
  'tools/prompt.md',
  'tools',
  'second.py',
  '.github/workflows/ao-evidence.yml',
  '.github/ao-evidence/cli.txt',
])('%s is never exempt', async (path) => {
  const agents = { validate: ['sh', '-c', 'cd tools && ./judge.sh < prompt.md'], second: ['python', './second.py'] };
  const settings = { exempt: ['*'], waivers: 'leads', agents };
  const exitFor = async (changed) => (await endOf({ head: { ...BASE, [changed]: 'x' }, judged: [], settings }))[0];
  expect([await exitFor(path), await exitFor('tools/other.sh')]).toEqual([2, 0]);
});

describe('a waiver', () => {
  const waived = { ...MAY_WAIVE, judged: [signed(waiver())] };

  test('passes as WAIVED with its reason and signer, whatever else a PASS would need', async () => {
    const settings = { ...MAY_WAIVE.settings, signers: 'gone', agents: { second: 'codex' } };
    const judged = [...waived.judged, judge()];
    const summary = summarise(await gate({ ...waived, judged, settings, intent: memoryFile('task.md', 'Other') }));
    expect(summary).toMatchObject({ exitCode: 0, status: 'WAIVED', tone: 'open', warnings: [{ code: 'waived' }] });
    expect(summary.lead).toMatch(/"lead".*"The model is down"/);
  });

  test('gives way to a PASS that is enough', async () => {
    expect(summarise(await gate({ ...waived, judged: [judge(), ...waived.judged] })).status).toBe('PASS');
  });

  test.each([
    ['the target accepts none', { settings: {} }, 'failed gate.waiver'],
    ['the target lacks the list', { lists: {} }, 'failed gate.waiver'],
    ['it is unsigned', { judged: [waiver()] }, 'failed gate.waiver'],
    ['its key is not listed', { judged: [signed(waiver(), testKey('author'))] }, 'failed gate.waiver'],
    [
      'its key may only sign verdicts',
      { settings: { signers: 'leads', waivers: 'few' }, lists: { ...MAY_WAIVE.lists, few: testKey('x').line('x') } },
      'failed gate.waiver',
    ],
    [
      'the target has touched a path and put it back',
      { touchedSince: async () => ['src/new.js'] },
      'failed gate.waiver src/new.js',
    ],
    ['the target differs at a path', { tip: HEAD, touchedSince: async () => [] }, 'failed gate.waiver src/new.js'],
    ['another path changed', { head: { ...HEAD, 'README.md': 'x' } }, 'failed subject.coverage README.md'],
    ['its base cannot be placed', { isInHistory: async () => undefined }, 'unchecked gate.base'],
  ])('is refused, and does not read as accepted, where %s', async (_, request, problem) => {
    expect(await endOf({ ...waived, ...request })).toContain(problem);
    const { exitCode, status } = summarise(await gate({ ...waived, ...request }));
    expect([exitCode === 0, status === 'WAIVED']).toEqual([false, false]);
  });

  test('is not a signed NOT_PROVEN', async () => {
    expect(await endOf({ ...waived, judged: [signed(judge({ fields: { verdict: 'NOT_PROVEN' } }))] })).toEqual([4]);
  });

  test('is suggested by no rule’s hint', () => {
    expect(Object.values(RULES).filter(({ hint }) => /waive/i.test(hint))).toEqual([]);
  });
});

describe('a change to the settings', () => {
  const ANY_PATH = '- AC-1: a';
  const base = { ...BASE, [FILE]: '{"signers":false}' };

  test.each([
    ['a key that is not known', { [FILE]: '{"signers":false,"exmept":[]}' }, FILE],
    ['no signers', { [FILE]: '{}' }, FILE],
    ['no settings', { [FILE]: undefined }, FILE],
    ['a list that is not there', { [FILE]: '{"signers":"keys"}' }, 'keys'],
    ['a list with no key', { [FILE]: '{"signers":false,"waivers":"keys"}', keys: '# later\n' }, 'keys'],
    ['a list with a mistake', { [FILE]: '{"signers":"keys"}', keys: `${KEY.line('a')}\noops\n` }, 'keys'],
    ['only an expired key', { [FILE]: '{"signers":"keys"}', keys: KEY.line('a valid-before="20200101"') }, 'keys'],
  ])('is stopped for %s, judged or waived', async (_, edits, path) => {
    const head = { ...base, ...edits };
    const stopped = [1, `failed gate.settings ${path}`];
    expect(await endOf({ base, head, judged: [judge({ base, head, intent: ANY_PATH })] })).toEqual(stopped);
    expect(await endOf({ base, head, ...MAY_WAIVE, judged: [signed(waiver({ base, head }))] })).toEqual(stopped);
  });

  test.each([
    ['only `setup`', '{"signers":false,"setup":[]}', {}, [0]],
    ['more than `setup`', '{"signers":false,"setup":[],"exempt":["*"]}', {}, [1, `failed gate.scope ${FILE}`]],
    [
      'another `setup` than the target has',
      '{"signers":false,"setup":false}',
      { setup: [] },
      [1, `failed gate.scope ${FILE}`],
    ],
  ])('outside the write scope, that adds %s', async (_, text, settings, end) => {
    const head = { ...base, [FILE]: text };
    expect(await endOf({ base, head, settings, judged: [judge({ base, head })] })).toEqual(end);
  });

  test('a file of `init` is within any write scope only on a branch from before the settings', async () => {
    const adding = (from) => {
      const head = { ...from, '.github/allowed_signers': 'x' };
      return endOf({ base: from, head, judged: [judge({ base: from, head })] });
    };
    expect([await adding(BASE), await adding(base)]).toEqual([[0], [1, 'failed gate.scope .github/allowed_signers']]);
  });
});

test.each([
  [false, '`ao-evidence validate INTENT`'],
  ['keys', '`ao-evidence validate INTENT --sign KEY`'],
])('where signers is %s, a change with no verdict is told to run %s', async (signers, advice) => {
  const { checks } = await gate({ judged: [], settings: { signers }, lists: { keys: KEY.line('ana') } });
  expect(checks.find(({ rule }) => rule === 'chain.verdict').hint).toContain(advice);
});

test.each(['.github/workflows/ao-evidence.yml', '.github/ao-evidence/cli.txt'])(
  'a PASS that edits %s gets a warning',
  async (path) => {
    const head = { ...HEAD, [path]: 'edited' };
    const result = await gate({ head, judged: [judge({ head, intent: '# Edit\n\n- AC-1: It greets.\n' })] });
    expect([exitCodeOf(result), result.warnings]).toMatchObject([0, [{ code: 'gate-edited', paths: [path] }]]);
  },
);

describe('the first keys', () => {
  const keys = KEY.line('ana');
  const adding = (edits, settings = { signers: 'keys' }, lists = { keys: '# Add a key\n' }) =>
    endOf({ head: { ...BASE, ...edits }, judged: [], settings, lists });

  test('need no verdict while the target has none', async () => {
    expect(await adding({ keys })).toEqual([0]);
    expect(await adding({ keys }, undefined, {})).toEqual([0]);
    expect(await adding({ [FILE]: '{"signers":"new"}', new: keys }, { signers: undefined })).toEqual([0]);
    expect(await adding({ [FILE]: '{"signers":false}' })).toEqual([0]);
    expect(await adding({ keys: '# Still none\n' })).toEqual([1, 'failed gate.settings keys']);
  });

  test('come with a warning that names the list, since nobody judged them', async () => {
    const { warnings } = await gate({ head: { ...BASE, keys }, judged: [], settings: { signers: 'keys' } });
    expect(warnings).toMatchObject([{ code: 'gate-edited', paths: ['keys'] }]);
  });

  test.each([
    ['anything else changes', { keys, 'src/a.js': 'x' }],
    ['the target lists a key', { keys }, undefined, { keys: testKey('bo').line('bo') }],
    ['the target’s list has a mistake', { keys }, undefined, { keys: `${keys}\noops` }],
    ['someone may waive', { keys }, { signers: 'keys', waivers: 'leads' }, MAY_WAIVE.lists],
    ['the target says false', { [FILE]: '{"signers":"keys"}', keys }, { signers: false }],
  ])('need one where %s', async (_, ...request) => {
    expect(await adding(...request)).toEqual(NO_VERDICT);
  });
});
