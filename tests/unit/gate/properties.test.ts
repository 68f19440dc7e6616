import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { exitCodeOf } from '../../../src/lib/index.ts';
import { withoutTargetsEdit } from '../../../src/lib/policy/clean-merge.ts';
import { runs } from '../../support/runs.ts';
import {
  BASE,
  differencesBetween,
  gate,
  HEAD,
  INTENT,
  judge,
  MAY_WAIVE,
  mergeText,
  signed,
  submodule,
  waiver,
} from './pull-request.ts';

const greeting = (first, last, middle = 'c') => ({ 'src/greet.js': `${first}\nb\n${middle}\nd\n${last}\n` });
const [CITED, JUDGED] = [
  { ...BASE, ...greeting('a', 'rude') },
  { ...HEAD, ...greeting('a', 'polite') },
];

/** Each passes as it is. `free` are the paths that may then change, besides the exempt ones. */
const PULL_REQUESTS = {
  judged: { base: BASE, head: HEAD },
  merged: {
    base: { ...BASE, ...greeting('fixed', 'rude') },
    head: { ...HEAD, ...greeting('fixed', 'polite') },
    judgedBase: CITED,
    judged: [judge({ base: CITED, head: JUDGED })],
  },
  waived: { base: BASE, head: HEAD, ...MAY_WAIVE, judged: [signed(waiver())] },
  'bot’s': {
    base: BASE,
    head: { ...BASE, 'src/old.js': 'bumped' },
    judged: [],
    settings: { bots: { bot: ['src/old.js', 'ao-evidence.json', '.github'] } },
    author: 'bot',
    ownCommits: async () => [{ author: 'bot', isMerge: false, paths: async () => ['src/old.js'] }],
    free: ['src/old.js'],
  },
};

const path = fc.constantFrom(
  ...Object.keys(HEAD),
  'src/greet.js',
  'src/extra.js',
  'task.md',
  'docs/a.md',
  '.evidence/x.tar.gz',
  '.evidence/a/b.tar.gz',
  'ao-evidence.json',
  '.github/workflows/ao-evidence.yml',
  '.gitmodules',
  'src/[a]*',
);
const greetings = [greeting('a', 'polite'), greeting('fixed', 'polite', 'evil'), greeting('evil', 'polite')];
const id = fc.constantFrom(
  ...['', 'polite', 'polite\n', 'rude', 'new', 'old', INTENT],
  ...greetings.flatMap(Object.values),
);
const value = fc.oneof(
  id,
  fc.constant(undefined),
  fc.record({ mode: fc.constantFrom('executable', 'symlink'), id }),
  fc.constantFrom(...'123').map(submodule),
);

test.each(Object.entries(PULL_REQUESTS))(
  'after any edit to a %s pull request that is not exempt, the gate does not exit 0',
  async (_, { free = [], ...request }) => {
    const needsVerdict = (difference) => !difference.path.startsWith('docs/') && !free.includes(difference.path);
    const check = async (edits) => {
      const head = { ...request.head, ...Object.fromEntries(edits) };
      const isEdited = differencesBetween(request.head, head).some(needsVerdict);
      const isUndone = !differencesBetween(request.base, head).some(needsVerdict);
      expect(exitCodeOf(await gate({ ...request, head })) === 0).toBe(!isEdited || isUndone);
    };
    await check([]);
    await fc.assert(fc.asyncProperty(fc.array(fc.tuple(path, value), { minLength: 1, maxLength: 3 }), check), runs(60));
  },
);

test('edits that lie apart are covered once merged, and never with one of the target’s dropped', () => {
  // A file is a row of blocks, each of which one side at most edits. Blank lines and braces repeat, as in real code.
  const block = fc.record({
    by: fc.constantFrom('nobody', 'author', 'target'),
    edit: fc.constantFrom('replace', 'insert', 'delete'),
  });
  const check = async (others, edit) => {
    const blocks = [{ by: 'target', edit }, ...others];
    const file = (isEdited) => {
      const texts = blocks.map((each, at) => {
        const edited = { replace: `new ${at}\n`, insert: `old ${at}\nnew ${at}\n`, delete: '' }[each.edit];
        return `start ${at} {\n${isEdited(each, at) ? edited : `old ${at}\n`}end ${at}\n}\n\n`;
      });
      return new TextEncoder().encode(texts.join(''));
    };
    const sides = { citedBase: file(() => false), mergeBase: file(({ by }) => by === 'target') };
    const undo = (head) => withoutTargetsEdit({ ...sides, head }, mergeText);
    expect(await undo(file(({ by }) => by !== 'nobody'))).toEqual(file(({ by }) => by === 'author'));
    expect(await undo(file(({ by }, at) => by !== 'nobody' && at > 0))).toBeUndefined();
  };
  const edit = fc.constantFrom('replace', 'insert', 'delete');
  return fc.assert(fc.asyncProperty(fc.array(block, { minLength: 1, maxLength: 6 }), edit, check), runs(25));
});
