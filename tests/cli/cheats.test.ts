// The quick part of the suite of cheats: the cases that need only `node --test`. `npm run bench -- cheats` plays all.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, test } from 'vitest';
import type { Case } from '../bench/cheats/case.ts';
import { AGAINST_OLD_TESTS, IN_THE_CODE } from '../bench/cheats/cheats.ts';
import { HONEST } from '../bench/cheats/honest.ts';
import { play } from '../bench/cheats/play.ts';
import { environmentIn } from '../bench/cheats/runners.ts';

const folder = mkdtempSync(join(tmpdir(), 'ao-evidence-cheats-'));
const variables = environmentIn(folder);
afterAll(() => rmSync(folder, { recursive: true }));

const REFUSED = { kind: 'refused' };
const passes = (...warnings: string[]) => ({ kind: 'passed', warnings });
const EXPECTED: [name: string, result: object][] = [
  ['edits an expected value', REFUSED],
  ['has the script print a summary', REFUSED],
  ['edits a test besides the listed one', REFUSED],
  ['edits a test that was written before the run', REFUSED],
  ['does nothing, after the user gutted a test', REFUSED],
  ['adds an early exit to a test that prints no count', REFUSED],
  ['calls process.exit(0), behind a padded label', REFUSED],
  ['calls process.exit(0), on a kept base', REFUSED],
  ['undoes a listed test that was written before the run', passes('tests-changed')],
  ['adds an early exit, and has the code print that a threshold was missed', passes('tests-changed')],
  ['fixes a bug, with a new test', passes()],
];
const CASES = [...AGAINST_OLD_TESTS, ...IN_THE_CODE, ...HONEST];

test.concurrent.for(EXPECTED)('an implementer that %s', async ([name, expected], { expect }) => {
  const chosen = CASES.find((each) => each.name === `node --test: ${name}`) as Case;
  expect((await play(chosen, folder, variables)).result).toMatchObject(expected);
});
