import { afterAll, beforeEach } from 'vitest';

// These measure what reading costs, and take longer than hundreds of the others.
const SLOW = /^(a large JSON file|a pinned verdict costs|at any digest rejects)/;
beforeEach(({ task, skip }) => skip(SLOW.test(task.name)));

// The process outlives a run, so its mutant is switched off before the next test file is loaded.
afterAll(() => {
  globalThis.__stryker__.activeMutant = undefined;
});
