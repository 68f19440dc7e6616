import { expect, test } from 'vitest';
import { passageNaming } from '../../../src/verifier/worker/passage.ts';

test.each([
  ['a wrapped list item', '- AC-1: one\n  two\n- AC-2: three', '- AC-1: one two'],
  ['the definition, not an earlier mention', 'See AC-1 below.\n\n- **AC-1** — one', '- **AC-1** — one'],
  ['a check box', 'About AC-1.\n\n- [ ] AC-1 one', '- [ ] AC-1 one'],
  ['sub-items', '1. AC-1: one\n   - two\n2. AC-2', '1. AC-1: one\n   - two'],
  ['a section', '## AC-1\n\nOne.\n\n## AC-2\n\nTwo.', '## AC-1\n\nOne.'],
  ['a table row', '| Id | Text |\n| AC-1 | one |\n| AC-2 | two |', '| AC-1 | one |'],
  ['bare lines', 'AC-1: one\nAC-2: two', 'AC-1: one'],
  ['the paragraph around a mention', '# T\nIt must hold,\nas AC-1 says.\n\nOther.', 'It must hold, as AC-1 says.'],
  ['nothing in longer ids', '- AC-10: a\n- AC-1.2: b\n- XAC-1: c\n- AC-1b: d', undefined],
])('finds %s', (_, intent, passage) => {
  expect(passageNaming('AC-1', intent.split('\n'))).toBe(passage);
});

test('an id is plain text, not a pattern', () => {
  expect(passageNaming('(a+', ['- b', '- (a+ one'])).toBe('- (a+ one');
});
