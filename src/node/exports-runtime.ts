export { addToLedger, recordVerdict, type Addition } from './ledger/add.ts';
export { readLedger } from './ledger/file.ts';
