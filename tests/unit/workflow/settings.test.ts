import Ajv from 'ajv/dist/2020.js';
import addFormats from 'ajv-formats';
import { expect, test } from 'vitest';
import { exemptMatcher, readSettings, selectChecks } from '../../../src/lib/contracts/settings.ts';
import { jsonSchemaOf } from '../../../src/site/contracts/json-schemas.ts';

const read = (text: string) => readSettings(Buffer.from(text));
const TEXT = `{
  // What tests a change.
  "checks": [{ "id": "test", "run": ["npm", "test"], "paths": ["./src/"] },],
  "agents": { "validate": "codex" }
}`;

test('comments, a trailing comma, CRLF and a byte order mark change nothing', () => {
  const check = { id: 'test', run: ['npm', 'test'], paths: ['src'], timeout: 600, blocking: true, tier: 'fast' };
  expect(read(TEXT)).toMatchObject({ checks: [check], repair_rounds: 2 });
  expect(read(`\ufeff${TEXT.replaceAll('\n', '\r\n')}`)).toEqual(read(TEXT));
});

test.each([
  ['{\n  "repairRounds": 1 }', /line 2, column 3: There is no setting "repairRounds".*repair_rounds/],
  ['{ "checks": [{ "id": "a", "run": ["x"], "path": [] }] }', /no setting "path".*paths/],
  ['{ "checks": [{ "id": "a", "run": "npm test" }] }', /column 34: checks\[0\]\.run must be .*\["npm", "test"\]/],
  ['{ "checks": [{ "id": "a" }] }', /checks\[0\]\.run is missing/],
  ['{ "checks": [{ "id": "a", "run": ["x"] }, { "id": "a", "run": ["y"] }] }', /check id "a" is used twice/],
  ['{ "checks": [], "checks": [] }', /key "checks" is used twice/],
  ['{ "agents": { "validate": "cluade" } }', /agents\.validate must be "claude"/],
  ['{ "exempt": ["docs\\\\*"] }', /exempt\[0\] must be a path/],
  ['{ "signers": true }', /signers must be/],
  ['{ "site": "javascript:alert(1)" }', /site must be/],
  ['{ "__proto__": {} }', /no setting "__proto__"/],
  ['{\r\n"a": 1\r\n"b": 2 }', /line 3, column 1: This is not JSON: comma expected/],
  ['[]', /must be an object/],
  ['', /not JSON/],
])('%j is refused with its place', (text, words) => {
  expect(() => read(text)).toThrow(words);
});

test('UTF-16 is named', () => {
  expect(() => readSettings(Buffer.from('\ufeff{}', 'utf16le'))).toThrow('UTF-16');
});

test('a changed path selects a check, unless it is exempt', () => {
  const checks = [
    { id: 'all' },
    { id: 'page', paths: ['[id].tsx'] },
    { id: 'md', paths: ['*.md'] },
    { id: 'slow', tier: 'full' },
  ];
  const settings = read(
    JSON.stringify({ checks: checks.map((check) => ({ ...check, run: ['x'] })), exempt: ['docs'] }),
  );
  const selected = (...paths) => selectChecks(settings, paths).map(({ id }) => id);
  expect(selected('[id].tsx', 'docs/a.md')).toEqual(['all', 'page']);
  expect(selected('src/a.md')).toEqual(['all', 'md']);
});

test('the settings and the signers file are never exempt', () => {
  const isExempt = exemptMatcher({ exempt: ['*'], signers: 'keys' });
  expect(['a', 'keys', 'ao-evidence.json'].filter(isExempt)).toEqual(['a']);
});

test('the published schema asks for no field that has a default, and refuses an unknown key', () => {
  const validate = addFormats(new Ajv()).compile(jsonSchemaOf('ao-evidence-settings.v1'));
  expect(validate({ checks: [{ id: 'a', run: ['x'] }], agents: { validate: ['sh', 'x'] }, signers: false })).toBe(true);
  expect(validate({ check: [] })).toBe(false);
});
