export { addToLedger, recordVerdict, type Addition } from './ledger/add.ts';
export { readLedger } from './ledger/file.ts';
export { checkPageFile } from './memory/folder.ts';
export { recallFor, type Recall, type RecalledPage } from './memory/recall.ts';
export { mineStore, type Mining } from './memory/mine.ts';
export { curatePage, type CurateRequest, type Curation } from './memory/curate.ts';
export { retirePage } from './memory/write.ts';
