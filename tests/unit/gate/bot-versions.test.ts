import { expect, test } from 'vitest';
import { changesWhatRuns } from '../../../src/lib/experiment/test-parts.ts';

const devDependencies = { tape: '^5.0.0', old: 'npm:@a/b@1' };
const before = { version: '1.0.0', main: 'a.js', devDependencies };

test.each([
  [{ version: '1.0.1', devDependencies: { tape: '^5.1.0', old: 'npm:@a/b@2', more: '1' } }, false],
  [{ devDependencies: { ...devDependencies, tape: 'npm:true@1' } }, true],
  [{ devDependencies: { ...devDependencies, old: 'npm:@a/c@1' } }, true],
  [{ overrides: { tape: 'file:./fake' } }, true],
  [{ nyc: { 'check-coverage': false } }, true],
  [{ main: 'b.js' }, true],
])('a bot’s edit %j to package.json needs a verdict: %s', (edit, expected) => {
  expect(changesWhatRuns('package.json', JSON.stringify(before), JSON.stringify({ ...before, ...edit }))).toBe(
    expected,
  );
});
