export { runCheck, type CheckRequest, type CheckResult } from './create/run-check.ts';
export { snapshotIntent, type Snapshot } from './create/snapshot-intent.ts';
export { storeVerdict, type StoredVerdict, type StoreVerdictRequest } from './create/store-verdict.ts';
export { writeBundle, type WrittenBundle } from './create/write-bundle.ts';
export { findProgram, type ProgramSearch } from './process/find-program.ts';
export { runProgram, type ProgramRequest, type ProgramRun } from './process/run-program.ts';
export { collectEvidence } from './store/collect.ts';
export { Store, type StoreOptions } from './store/store.ts';
