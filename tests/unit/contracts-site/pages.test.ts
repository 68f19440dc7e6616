import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { toReport } from '../../../src/lib/report/report.ts';
import { RULE_IDS, RULES } from '../../../src/lib/rules/table.ts';
import { requestOf } from '../../../src/lib/inputs/scenario.ts';
import { verify } from '../../../src/lib/verify.ts';
import { fieldsOf } from '../../../src/site/contracts/fields.ts';
import { EXAMPLES } from '../../../src/site/examples/scenarios.ts';

const folder = 'src/content/docs/contracts';
const pages = readdirSync(folder).map((name) => ({
  id: `contracts/${name.replace('.mdx', '')}`,
  body: readFileSync(`${folder}/${name}`, 'utf8'),
}));

test.each(RULE_IDS)('%s appears once on the page that its findings link to', (rule) => {
  const { body } = pages.find(({ id }) => id === `contracts/${RULES[rule].page}`);
  expect(body.split(`\n<Rule id="${rule}"`)).toHaveLength(2);
});

test.each([
  ['verdict.v2', 'author_context_id', 'non-empty string or null', false],
  ['verdict.v2', 'freshness_attestation.source', '`runtime` or `caller`', false],
  ['verdict.v2', 'criteria', 'non-empty array of objects', false],
  ['verdict.v2', 'findings[].class', 'non-blank string', true],
  ['verdict.v2', 'findings[].evidence_refs', 'non-empty array of non-empty strings', false],
  ['subject-manifest.v1', 'entries[].kind', '`file`, `symlink` or `deletion`', false],
  ['subject-manifest.v1', 'entries[].digest', 'digest', true],
  ['subject-manifest.v1', 'git_metadata', 'object of strings or nulls', true],
  ['rpi-report.v1', 'verdict_digest', 'digest or null', false],
  ['ao-evidence-check.v1', 'stdout.bytes', 'integer, 0 or more', false],
  ['ao-evidence-check.v1', 'started_at', 'time', false],
])('%s describes %s', (format, name, type, optional) => {
  expect(fieldsOf(format).find((field) => field.name === name)).toMatchObject({ type, optional });
});

test('every PASS rule is shown beside a field', () => {
  const shown = new Set(fieldsOf('verdict.v2').flatMap((field) => Object.keys(field.inPass ?? {})));
  expect([...shown].sort()).toEqual(RULE_IDS.filter((id) => id.startsWith('verdict.pass.')).sort());
});

test.each([
  ['respelled', 'consistent', []],
  ['facts', 'consistent', []],
  ['manifest', 'incomplete', []],
  ['report', 'consistent', []],
  ['judgment', 'consistent', []],
  ['snapshot', 'consistent', []],
  ['history', 'incomplete', []],
  ['excluded', 'consistent', []],
  ['chain', 'consistent', []],
  ['crlf', 'inconsistent', [['chain.intent', 'line-endings']]],
  [
    'drifted',
    'inconsistent',
    [
      ['subject.content', 'line-endings'],
      ['subject.missing', 'letter-case'],
      ['subject.extra', undefined],
    ],
  ],
])('the example "%s" verifies as its notes say', async (id, outcome, failures) => {
  const report = toReport(await verify(requestOf(EXAMPLES[id])));
  const failed = report.checks.filter(({ status }) => status === 'failed');
  expect(report.outcome).toBe(outcome);
  expect(failed.map(({ rule, cause }) => [rule, cause])).toEqual(failures);
});
