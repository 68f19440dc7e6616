import { mkdtempSync, readdirSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { writing } from '../system-errors.ts';

const remove = (folder: string) => rmSync(folder, { recursive: true, force: true });

const inTemporaryFolder = <Result>(write: (folder: string) => Result) =>
  writing(tmpdir(), () => write(tmpdir()), `in the temporary folder ${JSON.stringify(tmpdir())}`);

/** Calls `use` with a new private folder, and removes that afterwards. */
export async function withScratch<Result>(prefix: string, use: (folder: string) => Promise<Result>) {
  const folder = inTemporaryFolder((parent) => realpathSync(mkdtempSync(join(parent, prefix))));
  try {
    return await use(folder);
  } finally {
    remove(folder);
  }
}

/** Removes the folders that killed processes left. The caller must hold a lock that keeps others from this prefix. */
export function removeLeftScratch(prefix: string) {
  inTemporaryFolder((parent) => {
    for (const name of readdirSync(parent)) if (name.startsWith(prefix)) remove(join(parent, name));
  });
}
