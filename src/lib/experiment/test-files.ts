// Which checks run tests, and which files are their tests.
import { pathMatcher } from '../contracts/pattern.ts';
import type { CheckSetting } from '../contracts/settings-schema.ts';

type Check = Pick<CheckSetting, 'id' | 'blocking' | 'cwd' | 'tests'>;

const TEST_FOLDER = /(?:^|\/)(?:test|tests|__tests__|__mocks__|testdata|spec|[^/]*\.Tests)\//;
const TEST_NAME =
  /(?:^|\/)(?:(?:tests?\.|test_)[^/]*|[^/]*(?:_test|\.test|\.test-d|\.spec)\.[^/]*|[^/]*\.snap|conftest\.py)$/;

/** Whether the check may prove to be a test check once it has run. */
export const mayRunTests = ({ blocking, tests }: Check) => blocking && tests?.length !== 0;

/** `reportsTests` is whether it did so on the head or the base. The gate runs nothing, and so goes without that. */
export function isTestCheck(check: Check, reportsTests = false): boolean {
  return mayRunTests(check) && (check.tests !== undefined || /test/i.test(check.id) || reportsTests);
}

function testFilesOf({ tests, cwd = '.' }: Check): (path: string) => boolean {
  const folder = cwd === '.' ? '' : `${cwd}/`;
  if (!tests) return (path) => path.startsWith(folder) && (TEST_FOLDER.test(path) || TEST_NAME.test(path));
  // Patterns that were written from `cwd` would otherwise match nothing, and so turn the old tests off.
  const matches = pathMatcher(tests);
  return (path) => matches(path) || (path.startsWith(folder) && matches(path.slice(folder.length)));
}

/** A test for whether a path is a test file of any of the checks. */
export function testFileMatcher(checks: readonly Check[]): (path: string) => boolean {
  const matchers = checks.map(testFilesOf);
  return (path) => matchers.some((matches) => matches(path));
}
