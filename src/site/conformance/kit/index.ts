// All that a vector or an example is made with.
export * from './about.ts';
export * from './archives.ts';
export * from './evidence.ts';
export * from './files.ts';
export * from './ledger.ts';
export * from './sign.ts';
