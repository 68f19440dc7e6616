import { expect, test } from 'vitest';
import { parseIntent } from '../../../src/lib/contracts/intent.ts';
import { passageFinder } from '../../../src/lib/contracts/intent/passage.ts';
import { describePassedOver, noCriteriaError } from '../../../src/lib/contracts/intent/wording.ts';
import { readTask, requireCriteria } from '../../../src/lib/loop/fixed-intent.ts';

const read = (text: string) => parseIntent(text).criteria.map(({ id, text }) => `${id}=${text}`);
const passedOver = (text: string) => parseIntent(text).passedOver.map(describePassedOver);

test.each([
  ['a checklist', '## Acceptance\n- [ ] a\n  b\n  - c\n    - d\n- [x] #2 e\n', ['L2=a b\n- c\n  - d', 'L6=#2 e']],
  ['pasted text', 'ACCEPTANCE CRITERIA\n• a\n    - b\n[ ] c\n', ['L2=a', 'L3=b', 'L4=c']],
  [
    'a table',
    '## DoD\n| # | What |\n|-|-|\n| 1 | a | surplus |\n| R2 | b |\n| AC-3 | c |\n',
    ['L4=1 | a | surplus', 'L5=R2 | b', 'AC-3=c'],
  ],
  [
    'EARS rules',
    '### Requirement 1: x\n**User Story:** y\n#### Acceptance Criteria\n1. GIVEN a THEN b\n2. WHEN c THEN d\n3. IF e THEN f\n',
    ['L4=GIVEN a THEN b', 'L5=WHEN c THEN d', 'L6=IF e THEN f'],
  ],
  [
    'steps as items',
    '**Acceptance**:\n- **Given** a\n- **Then** b\n  - c\n- **Given** d\n- **And** e\n- f\n',
    ['L2=Given a\n- Then b\n  - c', 'L5=Given d\n- And e', 'L7=f'],
  ],
  [
    'steps as lines',
    'Acceptance:\n\n**Given** a\n\n**Then** I see:\n- b\n- c\n\nGiven d\nThen e\nGiven f\n\n**Notes**: g\n- h\n',
    ['L3=Given a\nThen I see:\n- b\n- c', 'L9=Given d Then e', 'L11=Given f'],
  ],
  [
    'steps in French',
    '## Tests d’acceptation\nÉtant donné a\nAlors b\n\nÉtant donné c\n',
    ['L2=Étant donné a Alors b', 'L5=Étant donné c'],
  ],
  ['Japanese', '## 受け入れ条件\n・甲\n２、乙\n', ['L2=甲', 'L3=乙']],
  [
    'requirements with scenarios',
    '### Requirement: a\nb\n#### Scenario: c\n- WHEN d\n### Requirement: e\n#### Scenario 2: f\n## REMOVED Requirements\n### Requirement: g\nh\n',
    ['L1=Requirement: a\nb', 'L3=Scenario: c\n- WHEN d', 'L6=Scenario 2: f'],
  ],
  [
    'a Gherkin fence',
    '```gherkin\nFeature: x\n  Scenario: a\n    Given b\n\n  Scenario Outline: c\n    Examples:\n    | d |\n```\n- e\n',
    ['L3=Scenario: a\nGiven b', 'L6=Scenario Outline: c\nExamples:\n| d |'],
  ],
  [
    'ids as headings',
    '### AC-1\nScenario: a\n\n**Example:**\n- b\n- AC-1.1: c\n### Notes\nd\n',
    ['AC-1=Scenario: a\nExample:\n- b', 'AC-1.1=c'],
  ],
  ['ids as lines', '**FR-1: a**\n\nDetail:\n- b\n\nFR-2 c\n\nNotes:\n- d\n', ['FR-1=a\nDetail:\n- b', 'FR-2=c']],
  [
    'prose',
    '## Acceptance\nIt greets.\n## Success criteria\n### Speed\nA second.\n',
    ['L1=It greets.', 'L4=Speed\nA second.'],
  ],
  ['a label that shares its line', 'Mend it.\n**Acceptance criteria:** It greets.\n', ['L2=It greets.']],
  ['bold lines under a label', 'Acceptance:\n**Login**: works\n**Logout**: too\n', ['L1=Login: works Logout: too']],
  ['a label in a task', '- Build it\n  - **Acceptance:**\n    - a\n  - Two days\n', ['L3=a']],
  ['a label in HTML', '<details><summary>Acceptance criteria</summary>\n\n- a\n\n</details>\n', ['L3=a']],
  [
    'a sentence that items complete',
    '**Acceptance**\n\nA guest cannot:\n- print\n- delete\n',
    ['L4=A guest cannot: print', 'L5=A guest cannot: delete'],
  ],
  [
    'an example that is not indented',
    '## Acceptance\n1. It prints:\n```\nhi\n```\n2. b\n',
    ['L2=It prints:\nhi', 'L6=b'],
  ],
  ['a label with no blank line before it', '## Acceptance\n- a\n**Out of scope:**\n- b\n', ['L2=a']],
  ['a rule with no blank line before it', '## Acceptance\nGiven a.\n---\nGiven b.\n', ['L2=Given a.', 'L4=Given b.']],
  [
    'text that looks like markup',
    '- AC-1: --force takes a/**/b, c/**/d and __init__.py\n- AC-2 -1 is ~~not~~ <b>\n- AC-3 (errors): x\n',
    ['AC-1=--force takes a/**/b, c/**/d and __init__.py', 'AC-2=-1 is ~~not~~ <b>', 'AC-3=(errors): x'],
  ],
])('%s', (_, text, expected) => expect(read(text)).toEqual(expected));

test('each list that is not read is named, and so is other text among the criteria', () => {
  const text =
    '- a\n## Acceptance\nAll of these:\n- b\n\nIt must be quick.\n### Guests cannot print\n## Not judged\n### Later\n- c\n## Write scope\n- src\n## Edge cases\n\n| d |\n|-|\n| e |\n';
  expect(passedOver(text)).toEqual([
    'the list at line 1',
    'the text under "All of these" (line 6)',
    'the text under "Acceptance" (line 7)',
    'the list under "Not judged" (line 10)',
    'the list under "Edge cases" (line 17)',
  ]);
  expect(passedOver('---\nacceptance_criteria:\n  - a\n---\n')).toEqual([
    'the list under "acceptance_criteria" (line 2)',
  ]);
});

test('in any mix of shapes, an item is in one criterion or under a heading that is named', () => {
  const shapes = [
    '- W',
    '  - W',
    '1. AC-1: W',
    '- Given W',
    '- Then W',
    '• W',
    '| W |',
    'Given x',
    'FR-2 x',
    'Scenario: x',
    'Prose.',
    'Label:',
    '**Bold** x y z a b c',
    '',
    '',
    '## Acceptance',
    '### Part',
    '### AC-3',
    '## Notes',
    '**Acceptance:**',
    '## Out of scope',
    '```\ncode\n```',
    '---',
  ];
  let seed = 1;
  const pick = () => shapes[(seed = (seed * 48271) % 2147483647) % shapes.length] ?? '';
  for (let round = 0; round < 400; round++) {
    const lines = Array.from({ length: 12 }, pick).join('\n').split('\n');
    const text = lines.map((line, at) => line.replace('W', `w${at + 1}w`)).join('\n');
    const intent = parseIntent(text);
    expect(new Set(intent.criteria.map(({ id }) => id)).size).toBe(intent.criteria.length);
    lines.forEach((line, at) => {
      if (!/^(?!\|).*W/.test(line)) return;
      const holders = intent.criteria.filter((criterion) => criterion.text.includes(`w${at + 1}w`));
      const isNamed = intent.passedOver.some((passed) => passed.line <= at + 1);
      expect(holders.length === 1 || (holders.length === 0 && isNamed), text).toBe(true);
    });
  }
});

test('deep nesting hides nothing that follows it', () => {
  const deep = Array.from({ length: 80 }, (_, depth) => `${'  '.repeat(depth)}- w${depth}\n`).join('');
  const { criteria, writeScope } = parseIntent(`## Acceptance\n${deep}- last\n## Write scope\n- src\n`);
  expect([criteria[0]?.text.endsWith('w79'), criteria[1]?.text, writeScope.kind]).toEqual([true, 'last', 'paths']);
  expect(read(`- a\n${'  Out of scope:\n'.repeat(20_000)}\nAC-1: b`)).toEqual(['AC-1=b']);
});

test.each([
  ['# T\n## Done when\n- a\n', 'Not read as criteria: the list under "Done when" (line 3).'],
  ['# T\n## Acceptance\n- [ ]\n', 'None was found under "Acceptance" (line 2).'],
  ['Do this:\n```md\n- AC-1: a\n```\n', 'Those at line 2 are in a code fence'],
  [
    '- AC-1: a\n## Write scop\n- src\n',
    'i.md, line 2: the write scope cannot be read, since "Write scop" is not quite "Write scope".',
  ],
  ['- AC-1: a\n## Tests that may change\n- a and b\n', 'line 3: the list of tests that may change cannot be read'],
])('the refusal of %j names the place', async (text, words) => {
  const refusal = readTask(new TextEncoder().encode(text), 'i.md').then(requireCriteria);
  await expect(refusal).rejects.toThrow(words);
});

test.each([
  ['a criterion, and not an earlier mention', 'AC-1', 'See AC-1 below.\n\n- **AC-1** — one\n  two', 'one two'],
  ['a criterion with no id', 'L2', '## Acceptance\n- one', 'one'],
  ['an item that starts with another id', 'R1', 'See R1.\n\n1. R1 one\n   - two\n2. R2', 'R1 one\n- two'],
  ['a section', 'R1', '## R1\n\nOne.\n\n## R2\n\nTwo.', 'R1\nOne.'],
  ['a table row', 'R1', '| Id | Text |\n|-|-|\n| R1 | one |\n| R2 | two |', 'R1 | one'],
  ['the paragraph around a mention', 'R1', '# T\nIt must hold,\nas R1 says.\n\nOther.', 'It must hold, as R1 says.'],
  ['an id that is no pattern', '(a+', '- b\n- (a+ one', '(a+ one'],
  ['nothing in longer ids', 'R-1', '- R-10: a\n- R-1.2: b\n- XR-1: c\n- R-1b: d', undefined],
])('the passage for %s', (_, id, text, passage) => {
  expect(passageFinder(text, parseIntent(text).criteria)(id)).toBe(passage);
});

test.each([
  ['REQ ids anywhere', '## Notes\n- REQ-001 a\n- SEC-001: b\n', ['REQ-001=a']],
  [
    'any series among requirements',
    '## Requirements\n### Safety\n- **SEC-001**: a\n- b\n## Notes\n- ADR-7: c\n',
    ['SEC-001=a'],
  ],
  ['Korean headings', '## 수락 시나리오\n1. a\n## 완료 조건\n- [ ] b\n', ['L2=a', 'L4=b']],
])('reads %s', (_, text, criteria) => {
  expect(read(text)).toEqual(criteria);
});

test('a refusal names the last of many lists', () => {
  const text = ['A', 'B', 'C', 'D', 'E', 'F', 'Ready'].map((name) => `## ${name}\n- x\n`).join('');
  expect(noCriteriaError(text, parseIntent(text), 'intent.md').message).toContain('"Ready"');
});
