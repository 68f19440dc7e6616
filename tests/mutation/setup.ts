// The process outlives a run, so its mutant is switched off before the next run's test files are loaded.
import { afterAll } from 'vitest';

afterAll(() => {
  globalThis.__stryker__.activeMutant = undefined;
});
