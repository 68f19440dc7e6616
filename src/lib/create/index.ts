export { createBundle, type Bundle } from './bundle.ts';
export { confirmSubject, deriveManifest } from './folder.ts';
export { createManifest, type ManifestRequest, type ManifestResult } from './manifest.ts';
export type { ArgumentNames, CreateOptions } from './options.ts';
export { createReceipt, type CheckFacts, type ReceiptResult } from './receipt.ts';
export type { StoredFile } from './stored-files.ts';
export { createVerdict, type RuntimeFacts, type VerdictRequest, type VerdictResult } from './verdict.ts';
export { judgeChanges, outsideWriteScope, type ScopeJudgment } from './write-scope.ts';
