import { about, BOM, CRITERION, crlf, FAIL, loose, manifestFile, project, sha256, verdictFile } from '../kit/index.ts';

const criteria = about('chain.criteria');

const TWO =
  '# Greet\n\n## Acceptance\n\n- [ ] **AC-1:** greets\n- [x] _AC-2_ — trims\n\n## Notes\n\n- ADR-7: applies\n';

const MIXED = '## Acceptance\n\n- AC-1: greets\n- It trims\n';

function judging(intent: string, ids = ['AC-1'], fields = {}) {
  const judged = { acceptance_digest: sha256(intent), criteria: ids.map((id) => ({ ...CRITERION, id })), ...fields };
  return [verdictFile(judged), loose('intent.md', intent), manifestFile(), project()];
}

export default [
  criteria.ok(
    'all',
    'Both criteria are judged, and an id outside their section is none',
    judging(TWO, ['AC-1', 'AC-2']),
  ),
  criteria.ok('more', 'A PASS may judge more than the intent lists', judging(TWO, ['AC-1', 'AC-2', 'AC-3'])),
  criteria.ok(
    'code-fence',
    'A list in a code fence is no criterion',
    judging('- AC-1: greets\n\n```\n- AC-2: a sample\n```\n'),
  ),
  criteria.ok('no-id', 'A criterion with no id may be named in any way', judging(MIXED, ['AC-1', 'trims'])),
  criteria.ok(
    'not-judged',
    'Nothing counts under “Not judged”',
    judging('- AC-1: greets\n\n## Not judged\n\n- AC-2: the owner approves\n'),
  ),
  criteria.none(
    'checklist',
    'No criterion has an id of its own',
    judging('## Acceptance\n\n- [ ] It greets\n', ['greets']),
  ),
  criteria.unchecked('as-typed', 'An id needs no hyphen and no colon', judging('- AC-1: greets\n- **AC2** trims\n')),
  criteria.unchecked(
    'requirements',
    'A requirement’s id counts outside the criteria section',
    judging('## Requirements\n\n- **FR-001**: greets\n\n## Success criteria\n\n- **SC-001**: is quick\n', ['SC-001']),
  ),
  criteria.none('prose', 'An intent that lists no criteria', judging('Make it greet.\n')),
  criteria.none('fail', 'A FAIL need not judge them all', judging(TWO, ['AC-1'], FAIL)),
  criteria.unchecked('left-out', 'One of two criteria is judged', judging(TWO)),
  criteria.unchecked('invented', 'Only a criterion that the intent lacks is judged', judging(TWO, ['AC-9'])),
  criteria.unchecked('windows', 'CRLF and a byte order mark hide no criterion', judging(BOM + crlf(TWO))),
  criteria.unchecked(
    'own-ids',
    'Any id counts under a heading with “criteria”',
    judging('## Required criteria\n\n1. T0RS-1. a\n2. T0RS-2) b\n', ['T0RS-1']),
  ),
  criteria.unchecked(
    'headings',
    'Criteria may be headings',
    judging('### AC-1: acceptance of a name\n\n### AC-2 - trims\n'),
  ),
];
