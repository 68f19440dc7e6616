// The vectors of tests/unit/conformance.test.ts, without its tests that load the library again.
import { expect, test } from 'vitest';
import { runVector } from '../../src/site/conformance/run.ts';
import { SUITE } from '../../src/site/conformance/suite.ts';

for (const vector of SUITE.vectors) test(vector.id, async () => expect(await runVector(vector)).toEqual([]));
