// Reads the file that a runner wrote about its tests: JUnit XML, or Jest's JSON.
import * as z from 'zod';
import { utf16Encoding } from '../encoding/byte-changes.ts';
import { attempt } from '../errors.ts';
import { addTest, fullName, type NamedTest, type Tally } from './tally.ts';
import { isTestFile } from './tap.ts';

const CUT_SHORT = 'its report is cut short';
const UNKNOWN_FORMAT = 'its report is neither JUnit XML nor Jest’s JSON';

const jestTest = z.object({ ancestorTitles: z.array(z.string()), title: z.string(), status: z.string() });
const jestSchema = z.object({
  testResults: z.array(z.object({ name: z.string(), status: z.string(), assertionResults: z.array(jestTest) })),
});

function readJest(text: string, tally: Tally): string | undefined {
  const report = jestSchema.safeParse(attempt((): unknown => JSON.parse(text))).data;
  if (!report) return /^(?:\{\s*"num|$)/.test(text) ? CUT_SHORT : UNKNOWN_FORMAT;
  for (const file of report.testResults) {
    const failedBefore = tally.failed;
    for (const { ancestorTitles, title, status } of file.assertionResults) {
      const name = fullName(file.name, ...ancestorTitles, title);
      addTest(tally, status === 'passed' || status === 'failed' ? status : 'skipped', name);
    }
    if (file.status === 'failed' && tally.failed === failedBefore) {
      addTest(tally, 'failed', file.name);
      tally.failedOutside++;
    }
  }
}

/** What pytest, Mocha, Node and Bun write where they have no name to give. */
const PLACEHOLDERS = ['pytest', 'Mocha Tests', 'test', '(unhandled error)'];

/** Only `testcase` elements are counted. The totals beside them include pytest's subtests and Surefire's reruns. */
async function readJUnit(text: string, tally: Tally): Promise<string | undefined> {
  const { default: sax } = await import('sax');
  const parser = sax.parser(true);
  const suites: string[] = [];
  let test: (NamedTest & { isTodo?: boolean; isNoTest: boolean }) | undefined;
  let fault = UNKNOWN_FORMAT;

  parser.onerror = (error) => {
    // An entity that a document declares stays as text. So does a terminal's escape code, which XML does not allow.
    if (!error.message.startsWith('Invalid character entity')) throw error;
    parser.resume();
  };
  parser.onopentag = ({ name: tag, attributes }) => {
    const { name = '', classname = '', status, type, message = '' } = attributes as Partial<Record<string, string>>;
    if (fault === UNKNOWN_FORMAT && !/^testsuites?$/.test(tag)) throw new Error(fault);
    fault = 'its report is not well-formed XML';
    if (tag === 'testsuite') suites.push(name);
    if (tag === 'testcase') {
      // Where suites are nested, the class only repeats them.
      const parts = [...new Set([...suites, suites.length > 1 ? '' : classname, name])];
      test = {
        name: fullName(...parts.filter((part) => !PLACEHOLDERS.includes(part))) || name,
        status: status === 'notrun' || status === 'disabled' ? 'skipped' : 'passed',
        isNoTest: name === '(unhandled error)' || (isTestFile(name) && (suites.length === 0 || name === classname)),
      };
    }
    const isFailure = tag === 'failure' || tag === 'error';
    if (!test) tally.hasFailure ||= isFailure;
    else if (tag === 'skipped' && test.status === 'passed')
      Object.assign(test, { status: 'skipped', isTodo: type === 'todo' });
    else if (isFailure && !test.isTodo) {
      test.status = 'failed';
      // pytest lists a failed test a second time if its teardown fails too.
      const isRepeat = message.startsWith('failed on teardown') && tally.named.at(-1)?.name === test.name;
      test.isNoTest ||= isRepeat || message === 'collection failure';
    }
  };
  parser.onclosetag = (tag) => {
    if (tag === 'testsuite') suites.pop();
    if (tag !== 'testcase' || !test) return;
    // Node lists a file that has no test as a test that passed.
    if (!test.isNoTest || test.status !== 'passed') addTest(tally, test.status, test.name);
    if (test.isNoTest && test.status === 'failed') tally.failedOutside++;
    test = undefined;
  };

  try {
    parser.write(text);
    if (fault === UNKNOWN_FORMAT) return CUT_SHORT;
    fault = CUT_SHORT;
    parser.close();
  } catch {
    return fault;
  }
}

/** Adds the report's tests to the tally. If it cannot be read, the result is a clause that says why. */
export async function readReport(bytes: Uint8Array, tally: Tally): Promise<string | undefined> {
  const text = new TextDecoder(utf16Encoding(bytes)).decode(bytes).trim();
  tally.isCounted = true;
  return text.startsWith('<') ? readJUnit(text, tally) : readJest(text, tally);
}
